#include "simulation/launch_settings.h"

#include <fmt/format.h>

#include "cpu/cpu_backend.h"
#include "cuda/cuda_backend.h"
#include "support/error.h"
#include "support/text.h"

namespace larmor {

const CudaStatus& machineGpus() {
    return cudaStatus();
}

OpenedBackend openBackend(const LaunchSettings& settings) {
    if (settings.backend == BackendChoice::Cpu) return {makeCpuBackend()};
    const CudaStatus& status = cudaStatus();
    if (status.available() && settings.device >= std::ssize(status.devices)) {
        throw InputError(fmt::format("there is no CUDA device {}: this machine has {}, numbered from 0",
                                     settings.device, counted(std::ssize(status.devices), "device")));
    }
    try {
        if (!status.available()) throw Error(status.whyUnavailable);
        return {makeCudaBackend(settings.device)};
    } catch (const Error& error) {
        if (settings.backend == BackendChoice::Auto) return {makeCpuBackend(), error.what()};
        throw Error(fmt::format("the CUDA back end is unavailable: {}", error.what()));
    }
}

}  // namespace larmor
