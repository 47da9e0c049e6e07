#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backend/backend.h"
#include "backend/devices.h"

namespace larmor {

/// Looks for a driver, devices and NVRTC, the first time it is called.
const CudaStatus& cudaStatus();

/// Throws if the device is too old for this build.
CudaDevice requireRecent(const CudaDevice& device);

std::unique_ptr<Backend> makeCudaBackend(int device);

}  // namespace larmor
