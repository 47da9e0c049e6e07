#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cpu/host.h"
#include "cuda/cuda_backend.h"
#include "scene/loader.h"
#include "support/text.h"

namespace larmor {
namespace {

std::string capabilityOf(const CudaDevice& device) {
    return fmt::format("{}.{}", device.architecture / 10, device.architecture % 10);
}

void printJson(const CudaStatus& cuda) {
    using Json = nlohmann::ordered_json;
    Json devices = Json::array();
    for (const CudaDevice& device : cuda.devices) {
        devices.push_back({{"name", device.name},
                           {"compute_capability", capabilityOf(device)},
                           {"multiprocessors", device.multiprocessors},
                           {"memory_bytes", Count(device.memoryBytes)}});
    }
    const Json info{{"version", LARMOR_VERSION},
                    {"cpu", {{"name", cpuName()}, {"cores", cpuCores()}, {"simd", simdLevel()}}},
                    {"cuda", {{"available", cuda.available()}, {"reason", cuda.whyUnavailable}, {"devices", devices}}},
                    {"scenes", builtInSceneNames()}};
    fmt::print("{}\n", info.dump());
}

}  // namespace

void infoCommand(bool json) {
    const CudaStatus& cuda = cudaStatus();
    if (json) {
        printJson(cuda);
        return;
    }
    fmt::print("Larmor {}\ncpu: {}, {}, {}\n", LARMOR_VERSION, cpuName(), counted(cpuCores(), "core"), simdLevel());
    if (!cuda.available()) fmt::print("cuda: unavailable, because {}\n", cuda.whyUnavailable);
    for (std::size_t i = 0; i < cuda.devices.size(); ++i) {
        const CudaDevice& device = cuda.devices[i];
        fmt::print("cuda {}: {}, compute capability {}, {}, {}\n", i, device.name, capabilityOf(device),
                   counted(device.multiprocessors, "multiprocessor"), withPrefix(device.memoryBytes, "B"));
    }
    fmt::print("scenes: {}\n", fmt::join(builtInSceneNames(), ", "));
}

}  // namespace larmor
