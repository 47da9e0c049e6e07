#pragma once

#include "backend/backend.h"
#include "cuda/check.h"

namespace larmor {

/// Solves PoissonProblems of one shape with cuFFT, which is opened at run time. Pointers are the device's.
class DevicePoisson {
public:
    /// Throws if cuFFT or the memory is lacking.
    DevicePoisson(const Queue& queue, const GridShape& shape);

    const GridShape& shape() const { return last_.shape; }
    void solve(const PoissonProblem& problem, const unsigned long long* sums, float* potential);

private:
    struct Plan {
        Plan(const Queue& queue, const GridShape& shape, bool forward);
        Plan(const Plan&) = delete;
        Plan& operator=(const Plan&) = delete;
        ~Plan();

        int handle = 0;
    };

    const Queue& queue_;
    PoissonProblem last_;
    std::unique_ptr<Buffer> padded_;  ///< all but its first octant stays 0
    std::unique_ptr<Buffer> result_, waves_, green_;
    Plan forward_, backward_;
};

}  // namespace larmor
