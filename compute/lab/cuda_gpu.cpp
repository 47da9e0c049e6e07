#include <fmt/format.h>

#include <map>
#include <vector>

#include "cuda/buffers.h"
#include "cuda/checked_kernel.h"
#include "cuda/cuda_backend.h"
#include "cuda/loaded_kernel.h"
#include "lab/cub.h"
#include "lab/gpu.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

void describeKernel(const Queue& queue, const KernelTraits& kernel, Row& row) {
    const int blockSize = int(row.launch.block.volume());
    row.registers = kernel.registers();
    row.occupancy = occupancyOf(queue, kernel.residentBlocks(blockSize), blockSize);
}

class CudaKernel final : public Kernel {
public:
    CudaKernel(const Queue& queue, const KernelSource& source, int architecture, const AccessLedger& arrays)
        : queue_(queue),
          stream_(queue.use()),
          loaded_((source.checked ? compileChecked : compileKernel)(source, architecture)),
          arrays_(source.checked ? &arrays : nullptr) {}

    std::string whyNot(const Launch& shape) const override {
        const auto past = [](Count asked, const char* what, Count limit) {
            return fmt::format("{} {} are past this device's limit of {}", withSeparators(asked), what,
                               withSeparators(limit));
        };
        if (const int most = loaded_.traits().largestBlock(); shape.block.volume() > most) {
            return past(shape.block.volume(), "threads a block", most);
        }
        if (const int most = queue_.attribute(cudaDevAttrMaxGridDimX); shape.grid.x > most) {
            return past(shape.grid.x, "blocks", most);
        }
        const int most = queue_.attribute(cudaDevAttrMaxGridDimY);
        return shape.grid.y > most ? past(shape.grid.y, "blocks along y", most) : "";
    }

    void describe(Row& row) const override { describeKernel(queue_, loaded_.traits(), row); }

    void preferL1(bool prefer) const override {
        check(cudaFuncSetAttribute(loaded_.traits().function(), cudaFuncAttributePreferredSharedMemoryCarveout,
                                   prefer ? cudaSharedmemCarveoutMaxL1 : cudaSharedmemCarveoutDefault),
              "set a preference for L1");
    }

    void* variable(const char* symbol) const override { return loaded_.variable(symbol); }

private:
    void launchWith(const Launch& shape, void** arguments) const override {
        if (arrays_ == nullptr) return enqueue(shape, arguments);
        AccessLedger ledger = *arrays_;
        void* onDevice = variable("accessLedger");
        check(cudaMemcpyAsync(onDevice, &ledger, sizeof ledger, cudaMemcpyDefault, stream_), "copy");
        enqueue(shape, arguments);
        check(cudaMemcpyAsync(&ledger, onDevice, sizeof ledger, cudaMemcpyDefault, stream_), "run the kernel");
        queue_.wait();
        if (const std::string fault = faultIn(ledger); !fault.empty()) throw Error(fault);
    }

    void enqueue(const Launch& shape, void** arguments) const {
        const auto dimensions = [](const Triple& extent) { return dim3(extent.x, extent.y, extent.z); };
        check(cudaLaunchKernel(loaded_.traits().function(), dimensions(shape.grid), dimensions(shape.block), arguments,
                               0, stream_),
              "launch a kernel");
    }

    const Queue& queue_;
    cudaStream_t stream_;  ///< kept, so that a timed launch is one call
    LoadedKernel loaded_;
    const AccessLedger* arrays_;  ///< null unless it is checked
};

class CudaGpu final : public Gpu {
public:
    CudaGpu(int device, bool spaced)
        : device_(cudaStatus().devices.at(device)), queue_(device), spacing_(spaced ? AccessLedger::spacing : 0) {}

    void describe(Machine& machine) const override {
        machine.gpu = device_.name;
        machine.architecture = device_.architecture;
        machine.multiprocessors = device_.multiprocessors;
        machine.threadsPerMultiprocessor = queue_.attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
        machine.gpuMemoryBytes = device_.memoryBytes;
        machine.l2Bytes = queue_.attribute(cudaDevAttrL2CacheSize);
    }

    double freeBytes() const override { return queue_.freeBytes(); }
    std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
        std::unique_ptr<Buffer> buffer = makeDeviceBuffer(queue_, bytes + spacing_);
        newest_.arrays[allocations_++ % AccessLedger::capacity] = {reinterpret_cast<std::uintptr_t>(buffer->data()),
                                                                   bytes};
        return buffer;
    }

    std::shared_ptr<void> pin(void* memory, std::size_t bytes) override {
        if (bytes == 0) return nullptr;
        check(cudaHostRegister(memory, bytes, cudaHostRegisterDefault), "pin host memory");
        return {memory, CudaDeleter<cudaHostUnregister>()};
    }

    void copy(void* to, const void* from, std::size_t bytes) override {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue_.use()), "copy");
    }

    void fill(void* memory, int byte, std::size_t bytes) override {
        check(cudaMemsetAsync(memory, byte, bytes, queue_.use()), "fill memory");
    }

    void wait() override { queue_.wait(); }
    double secondsOf(const std::function<void()>& work) override { return queue_.secondsOf(work); }

    const Kernel& kernel(const KernelSource& source) override {
        const std::pair key(source.text + source.name, source.checked);
        return kernels_.try_emplace(key, queue_, source, device_.architecture, newest_).first->second;
    }

    std::function<void()> cubColumnSum(const Matrix& matrix, float* sums, Row& row) override {
        std::vector<long long> hostStarts(matrix.columns + 1);
        for (Count column = 0; column <= matrix.columns; ++column) hostStarts[column] = column * matrix.pitch;
        const std::shared_ptr<Buffer> starts = allocate(hostStarts.size() * sizeof(long long));
        copy(starts->data(), hostStarts.data(), hostStarts.size() * sizeof(long long));
        const auto call = [=, stream = queue_.use()](void* scratch, std::size_t bytes) {
            check(queueCub(matrix, sums, reinterpret_cast<const long long*>(starts->data()), scratch, bytes, stream),
                  "run CUB");
            return bytes;
        };
        const std::size_t bytes = call(nullptr, 0);
        const std::shared_ptr<Buffer> scratch = allocate(bytes);
        std::function<void()> run = [=] { call(scratch->data(), bytes); };
        describeLaunchOf(run, row);
        return run;
    }

private:
    /// Captures the launch as a graph, to see the kernel that a library chose.
    void describeLaunchOf(const std::function<void()>& run, Row& row) {
        cudaGraph_t graph = nullptr;
        check(cudaStreamBeginCapture(queue_.use(), cudaStreamCaptureModeRelaxed), "capture a launch");
        run();
        check(cudaStreamEndCapture(queue_.use(), &graph), "capture a launch");
        const CudaOwner<cudaGraph_t, cudaGraphDestroy> owner(graph);
        cudaGraphNode_t node = nullptr;
        std::size_t nodes = 1;
        check(cudaGraphGetNodes(graph, &node, &nodes), "read a captured launch");
        if (nodes == 0) return;
        cudaKernelNodeParams launch{};
        check(cudaGraphKernelNodeGetParams(node, &launch), "read a captured launch");
        row.launch = {{launch.gridDim.x}, {launch.blockDim.x}};
        describeKernel(queue_, KernelTraits(launch.func), row);
    }

    CudaDevice device_;
    Queue queue_;
    std::size_t spacing_;
    AccessLedger newest_{};  ///< no study has more arrays at once than this holds
    std::size_t allocations_ = 0;
    std::map<std::pair<std::string, bool>, CudaKernel> kernels_;
};

}  // namespace

void checkCompiles(const KernelSource& source) {
    constexpr int withNoCard = 90;
    compileKernel(source, cudaStatus().devices.empty() ? withNoCard : cudaStatus().devices[0].architecture);
}

std::unique_ptr<Gpu> openGpu(int device, bool spaced) {
    return std::make_unique<CudaGpu>(device, spaced);
}

}  // namespace larmor::lab
