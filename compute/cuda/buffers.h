#pragma once

#include <memory>

#include "backend/buffer.h"
#include "cuda/check.h"

namespace larmor {

// The queue must outlive these buffers.
std::unique_ptr<Buffer> makeDeviceBuffer(const Queue& queue, std::size_t bytes);

/// Registers an OpenGL buffer. Its context must be current for every use, destruction included.
std::unique_ptr<Buffer> makeInteropBuffer(const Queue& queue, unsigned openGlBuffer);

}  // namespace larmor
