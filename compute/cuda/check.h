#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <type_traits>

#include "support/error.h"

namespace larmor {

/// `action` completes "CUDA could not ...".
inline void check(cudaError_t result, const char* action) {
    if (result == cudaSuccess) return;
    cudaGetLastError();  // or the next call would report it again
    throw Error(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(result));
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
    explicit Queue(int device) : device_(device) {
        check(cudaSetDevice(device_), "open the device");
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
        stream_.reset(stream);
    }

    /// Makes the device current on this thread, and returns the stream.
    cudaStream_t use() const {
        check(cudaSetDevice(device_), "select the device");
        return stream_.get();
    }

    void wait() const { check(cudaStreamSynchronize(use()), "finish a kernel"); }

    int attribute(cudaDeviceAttr which) const {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, which, device_), "describe the device");
        return value;
    }

private:
    int device_;
    CudaOwner<cudaStream_t, cudaStreamDestroy> stream_;
};

}  // namespace larmor
