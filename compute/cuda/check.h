#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>

#include "support/error.h"

namespace larmor {

/// `action` completes "CUDA could not ...".
inline void check(cudaError_t result, const char* action) {
    if (result == cudaSuccess) return;
    cudaGetLastError();  // or the next call would report it again
    // These spoil the process's context for good.
    constexpr std::array lasting{cudaErrorLaunchFailure,     cudaErrorLaunchTimeout,      cudaErrorIllegalAddress,
                                 cudaErrorMisalignedAddress, cudaErrorIllegalInstruction, cudaErrorECCUncorrectable};
    const bool spoilt = std::ranges::find(lasting, result) != lasting.end();
    throw Error(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(result) +
                (spoilt ? ". To use the card, start Larmor again; the CPU back end still works" : ""));
}

template <auto Destroy>
struct CudaDeleter {
    template <class Handle>
    void operator()(Handle handle) const {
        if (Destroy(handle) != cudaSuccess) cudaGetLastError();
    }
};

/// Owns a CUDA handle, which `Destroy` releases.
template <class Handle, auto Destroy>
using CudaOwner = std::unique_ptr<std::remove_pointer_t<Handle>, CudaDeleter<Destroy>>;

/// A stream on one device.
class Queue {
public:
    /// The blocks of an `urgent` one start ahead of those that others have waiting.
    explicit Queue(int device, bool urgent = false) : device_(device) {
        check(cudaSetDevice(device_), "open the device");
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent ? -1 : 0), "create a stream");
        stream_.reset(stream);
    }

    /// Makes the device current on this thread, and returns the stream.
    cudaStream_t use() const {
        check(cudaSetDevice(device_), "select the device");
        return stream_.get();
    }

    void wait() const { check(cudaStreamSynchronize(use()), "finish a kernel"); }

    bool isBusy() const {
        const cudaError_t state = cudaStreamQuery(use());
        if (state != cudaErrorNotReady) check(state, "finish a kernel");
        return state == cudaErrorNotReady;
    }

    void zero(void* memory, std::size_t bytes) const {
        check(cudaMemsetAsync(memory, 0, bytes, use()), "clear memory");
    }

    /// The device's time, by CUDA events, over what `work` queues here. Waits for it.
    double secondsOf(const std::function<void()>& work) const {
        cudaStream_t stream = use();
        const Event start = makeEvent();
        const Event stop = makeEvent();
        check(cudaEventRecord(start.get(), stream), "start a timer");
        work();
        check(cudaEventRecord(stop.get(), stream), "stop a timer");
        wait();
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "read a timer");
        return 1e-3 * milliseconds;
    }

    double freeBytes() const {
        use();
        std::size_t available = 0;
        std::size_t total = 0;
        check(cudaMemGetInfo(&available, &total), "ask for the free memory");
        return double(available);
    }

    int attribute(cudaDeviceAttr which) const {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, which, device_), "describe the device");
        return value;
    }

private:
    using Event = CudaOwner<cudaEvent_t, cudaEventDestroy>;

    static Event makeEvent() {
        cudaEvent_t event = nullptr;
        check(cudaEventCreate(&event), "create a timer");
        return Event(event);
    }

    int device_;
    CudaOwner<cudaStream_t, cudaStreamDestroy> stream_;
};

}  // namespace larmor
