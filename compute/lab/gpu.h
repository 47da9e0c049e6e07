#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "backend/buffer.h"
#include "cuda/kernel_source.h"
#include "lab/kernels/column_matrix.h"
#include "lab/report.h"

namespace larmor::lab {

class Kernel {
public:
    Kernel() = default;
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;
    virtual ~Kernel() = default;

    /// Queues the kernel. The arguments must have exactly the types of its parameters.
    template <class... Arguments>
    void launch(const Launch& shape, Arguments... arguments) const {
        std::array<void*, sizeof...(Arguments)> addresses{static_cast<void*>(&arguments)...};
        launchWith(shape, addresses.data());
    }

    /// A sentence, if the device cannot make this launch.
    virtual std::string whyNot(const Launch& shape) const = 0;

    /// Fills in the registers and the occupancy, for the row's launch.
    virtual void describe(Row& row) const = 0;

    /// Asks for as much L1 as the device can give, at the cost of shared memory; or withdraws that.
    virtual void preferL1(bool prefer) const = 0;
    virtual void* variable(const char* symbol) const = 0;

private:
    virtual void launchWith(const Launch& shape, void** arguments) const = 0;
};

/// As much of a CUDA device as the studies need, with no CUDA header. All work goes to one stream.
class Gpu {
public:
    Gpu() = default;
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    virtual ~Gpu() = default;

    virtual void describe(Machine& machine) const = 0;
    virtual double freeBytes() const = 0;
    virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;

    /// Locks host memory in place for as long as the result lives.
    virtual std::shared_ptr<void> pin(void* memory, std::size_t bytes) = 0;

    /// In any direction.
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
    virtual void fill(void* memory, int byte, std::size_t bytes) = 0;
    virtual void wait() = 0;

    /// By CUDA events round what `work` queues. Waits for it.
    virtual double secondsOf(const std::function<void()>& work) = 0;

    /// Compiled the first time that it is asked for.
    virtual const Kernel& kernel(const KernelSource& source) = 0;

    /// Readies CUB's column sum, which picks its own launch: that goes into the row. The result queues it.
    virtual std::function<void()> cubColumnSum(const Matrix& matrix, float* sums, Row& row) = 0;
};

/// Throws if CUDA is unavailable. A checked kernel needs its arrays `spaced` apart.
std::unique_ptr<Gpu> openGpu(int device, bool spaced = false);

/// Throws, with the compiler's message, unless it compiles. This needs no GPU.
void checkCompiles(const KernelSource& source);

/// A kernel in one of the files of `lab/kernels`.
inline KernelSource kernelIn(const std::string& file, const std::string& name) {
    return {"#include \"lab/kernels/" + file + "\"\nusing namespace larmor::lab;\n", name};
}

}  // namespace larmor::lab
