#pragma once

#include <complex>
#include <vector>

#include "kernel/charge/charge_grid.h"

namespace larmor {

/// Solves a PoissonProblem on the CPU. It keeps the transform of the last one's Green function.
class OpenPoisson {
public:
    void solve(const PoissonProblem& problem, const unsigned long long* charges, float* potential);

private:
    void prepare(const PoissonProblem& problem);

    PoissonProblem problem_{};
    std::vector<float> green_;  ///< it is real and even, so this has one node more than the grid along each axis
    std::vector<std::complex<float>> waves_;
};

}  // namespace larmor
