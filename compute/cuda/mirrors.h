#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "backend/buffer.h"
#include "cuda/check.h"
#include "formula/program.h"
#include "kernel/walls/profile.h"

namespace larmor {

/// The device's copies of what the host never changes. Each is made at its first use, and goes after its original.
class Mirrors {
public:
    explicit Mirrors(const Queue& queue) : queue_(queue) {}

    const void* of(const std::shared_ptr<const void>& host, std::size_t bytes);

    /// Profiles last as long as the program.
    const Profile* of(const Profile* profile);

    /// The bytes of a kernel's SceneProgram, or of its address, which holds until the next call. For float and double.
    template <class Real>
    std::vector<std::byte> fieldArgument(const ProgramCode& code, std::span<const double> fixed);

private:
    struct Mirror {
        std::weak_ptr<const void> owner;
        const void* host;
        std::size_t bytes;  ///< tells a grid's two precisions apart
        std::unique_ptr<Buffer> copy;
    };

    const void* find(const std::shared_ptr<const void>& host, std::size_t bytes,
                     const std::function<void(Buffer&)>& fill);

    const Queue& queue_;
    std::vector<Mirror> mirrors_;
    std::unique_ptr<Buffer> largeField_;
    std::size_t largeFieldBytes_ = 0;
};

}  // namespace larmor
