#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace larmor {

/// Called with the share of some work that is done, on the thread that asked for it. It may throw to cancel.
using SolveProgress = std::function<void(double share)>;

/// A square system with no zeros to speak of.
class DenseSolver {
public:
    /// `fillRow` may be called from any thread. The unknowns before each of the `blockEnds` are strongly coupled.
    DenseSolver(std::span<const int> blockEnds, const std::function<void(int row, std::span<double>)>& fillRow);
    DenseSolver(const DenseSolver&) = delete;
    DenseSolver& operator=(const DenseSolver&) = delete;
    ~DenseSolver();

    /// For right-hand sides that follow one another. It stops when no residual is over `tolerance` of its side, or when
    /// they cease to fall. One block is solved directly.
    std::vector<double> solve(std::span<const double> sides, double tolerance = 0) const;

private:
    struct Factors;

    std::unique_ptr<Factors> factors_;
};

}  // namespace larmor
