#pragma once

#include <string>
#include <vector>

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

}  // namespace larmor
