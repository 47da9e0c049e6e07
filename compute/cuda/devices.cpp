#include <fmt/format.h>
#include <algorithm>

#include "cuda/check.h"
#include "cuda/cuda_backend.h"
#include "cuda/nvrtc.h"

namespace larmor {
namespace {

std::vector<CudaDevice> findDevices() {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "ask for the driver's version");
    if (driver == 0) throw Error("no NVIDIA driver is installed");
    if (driver / 1000 < CUDART_VERSION / 1000) {
        throw Error(fmt::format("the NVIDIA driver supports CUDA {}, and this build needs {}", driver / 1000,
                                CUDART_VERSION / 1000));
    }
    int count = 0;
    check(cudaGetDeviceCount(&count), "find a device");
    std::vector<CudaDevice> devices;
    for (int device = 0; device < count; ++device) {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, device), "describe a device");
        devices.push_back({properties.name, 10 * properties.major + properties.minor, properties.multiProcessorCount,
                           double(properties.totalGlobalMem)});
    }
    return devices;
}

constexpr int oldestArchitecture = CUDART_VERSION >= 13000 ? 75 : 70;  // Volta brought large kernel arguments

}  // namespace

CudaDevice requireRecent(const CudaDevice& device) {
    if (device.architecture >= oldestArchitecture) return device;
    throw Error(fmt::format("the {} is older than compute capability {}.{}", device.name, oldestArchitecture / 10,
                            oldestArchitecture % 10));
}

const CudaStatus& cudaStatus() {
    static const CudaStatus status = [] {
        CudaStatus found;
        const auto note = [&](const auto& need) {
            try {
                need();
            } catch (const Error& error) {
                found.whyUnavailable += (found.whyUnavailable.empty() ? "" : ", and ") + std::string(error.what());
            }
        };
        note([&] {
            found.devices = findDevices();
            if (found.devices.empty()) throw Error("there is no CUDA device");
            requireRecent(*std::ranges::max_element(found.devices, {}, &CudaDevice::architecture));
        });
        note(requireNvrtc);
        return found;
    }();
    return status;
}

}  // namespace larmor
