#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backend/backend.h"
#include "backend/devices.h"
#include "simulation/communicator.h"

namespace larmor {

enum class BackendChoice { Auto, Cpu, Cuda };
inline const std::vector<std::string> backendNames{"auto", "cpu", "cuda"};

constexpr int blockSizeLimit = 1024;
constexpr int stepsPerLaunchLimit = 1'000'000;

/// How a scene runs on this machine. None of it is saved with the scene.
struct LaunchSettings {
    BackendChoice backend = BackendChoice::Auto;
    int device = 0;
    LaunchShape shape;
    int stepsPerLaunch = 1000;
    const Communicator* ranks = &alone;
    bool resumable = false;  ///< perhaps on another card, so the precision must not depend on this one

    bool operator==(const LaunchSettings&) const = default;
};

struct OpenedBackend {
    std::unique_ptr<Backend> backend;
    std::string whyNotCuda;  ///< set if Auto fell back on the CPU
};

/// The GPUs that a setting may name, or why there is none.
const CudaStatus& machineGpus();

OpenedBackend openBackend(const LaunchSettings& settings);

}  // namespace larmor
