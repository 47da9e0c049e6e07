#include "cuda/device_poisson.h"

#include <cufft.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include "cuda/buffers.h"
#include "cuda/charge_kernels.h"
#include "cuda/shared_library.h"

namespace larmor {
namespace {

struct Cufft {
    static void* open() {
        const std::string name = fmt::format("libcufft.so.{}", CUFFT_VER_MAJOR);
        for (const std::string& path : {name, LARMOR_CUDA_LIBRARY_DIR "/" + name}) {
            if (void* found = dlopen(path.c_str(), RTLD_NOW)) return found;
        }
        throw Error("space charge on a GPU needs the CUDA Toolkit's " + name +
                    ", which was not found; install it, or use the CPU");
    }

    static const Cufft& api() {
        static const Cufft own;
        return own;
    }

    static void check(cufftResult result) {
        if (result == CUFFT_ALLOC_FAILED)
            throw Error("the GPU has too little memory for the grid of space charge; lower run.space_charge_nodes");
        if (result != CUFFT_SUCCESS) throw Error(fmt::format("cuFFT failed with the code {}", int(result)));
    }

    void* library = open();
    decltype(&cufftPlan3d) plan = LARMOR_FIND(cufftPlan3d);
    decltype(&cufftDestroy) destroy = LARMOR_FIND(cufftDestroy);
    decltype(&cufftSetStream) setStream = LARMOR_FIND(cufftSetStream);
    decltype(&cufftExecR2C) forward = LARMOR_FIND(cufftExecR2C);
    decltype(&cufftExecC2R) backward = LARMOR_FIND(cufftExecC2R);
};

}  // namespace

DevicePoisson::Plan::Plan(const Queue& queue, const GridShape& shape, bool forward) {
    cudaStream_t stream = queue.use();
    Cufft::check(Cufft::api().plan(&handle, 2 * shape.z, 2 * shape.y, 2 * shape.x, forward ? CUFFT_R2C : CUFFT_C2R));
    Cufft::check(Cufft::api().setStream(handle, stream));
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has already opened the library
DevicePoisson::Plan::~Plan() {
    Cufft::api().destroy(handle);
}

DevicePoisson::DevicePoisson(const Queue& queue, const GridShape& shape)
    : queue_(queue),
      last_{shape},
      padded_(makeDeviceBuffer(queue, twice(shape).size() * sizeof(float))),
      result_(makeDeviceBuffer(queue, twice(shape).size() * sizeof(float))),
      waves_(makeDeviceBuffer(queue, wavesOf(shape).size() * sizeof(float2))),
      green_(makeDeviceBuffer(queue, wavesOf(shape).size() * sizeof(float))),
      forward_(queue, shape, true),
      backward_(queue, shape, false) {
    queue.zero(padded_->data(), twice(shape).size() * sizeof(float));
}

void DevicePoisson::solve(const PoissonProblem& problem, const unsigned long long* sums, float* potential) {
    auto *padded = reinterpret_cast<float*>(padded_->data()), *result = reinterpret_cast<float*>(result_->data());
    auto* green = reinterpret_cast<float*>(green_->data());
    auto* waves = reinterpret_cast<float2*>(waves_->data());
    if (std::exchange(last_, problem) != problem) {
        launchGreen(queue_, problem, reinterpret_cast<double*>(waves), result);
        Cufft::check(Cufft::api().forward(forward_.handle, result, waves));
        launchKeepGreen(queue_, problem, waves, green);
    }
    launchPad(queue_, problem.shape, sums, padded);
    Cufft::check(Cufft::api().forward(forward_.handle, padded, waves));
    launchMultiply(queue_, problem.shape, green, waves);
    Cufft::check(Cufft::api().backward(backward_.handle, waves, result));
    launchCrop(queue_, problem.shape, result, potential);
}

}  // namespace larmor
