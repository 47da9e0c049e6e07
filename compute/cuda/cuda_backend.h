#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backend/backend.h"

namespace larmor {

struct CudaDevice {
    std::string name;
    int architecture;  ///< 90 for compute capability 9.0
    int multiprocessors;
    double memoryBytes;
};

struct CudaStatus {
    std::vector<CudaDevice> devices;
    std::string whyUnavailable;  ///< empty if the back end can run

    bool available() const { return whyUnavailable.empty(); }
};

/// Looks for a driver, devices and NVRTC, the first time it is called.
const CudaStatus& cudaStatus();

/// Throws if the device is too old for this build.
CudaDevice requireRecent(const CudaDevice& device);

std::unique_ptr<Backend> makeCudaBackend(int device);

}  // namespace larmor
