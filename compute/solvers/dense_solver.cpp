#include "solvers/dense_solver.h"

#include <tbb/parallel_for.h>

#include <Eigen/LU>

namespace larmor {

struct DenseSolver::Factors {
    using Matrix = Eigen::MatrixXd;

    /// The blocks alone, solved.
    Matrix precondition(const Matrix& sides) const {
        Matrix result(sides.rows(), sides.cols());
        tbb::parallel_for(std::size_t(0), blocks.size(), [&](std::size_t i) {
            const Matrix own = sides.middleRows(starts[i], blocks[i].rows());
            const Matrix solved = blocks[i].solve(own);
            result.middleRows(starts[i], blocks[i].rows()) = solved;
        });
        return result;
    }

    /// In fixed strips, so that no result depends on the threads.
    Matrix times(const Matrix& vectors) const {
        constexpr Eigen::Index strip = 256;
        Matrix result(vectors.rows(), vectors.cols());
        tbb::parallel_for(Eigen::Index(0), vectors.rows(), strip, [&](Eigen::Index first) {
            const Eigen::Index count = std::min(strip, vectors.rows() - first);
            result.middleRows(first, count).noalias() = transposed.middleCols(first, count).transpose() * vectors;
        });
        return result;
    }

    Matrix transposed;
    std::vector<int> starts;
    std::vector<Eigen::PartialPivLU<Matrix>> blocks;
};

DenseSolver::DenseSolver(std::span<const int> blockEnds, const std::function<void(int, std::span<double>)>& fillRow)
    : factors_(std::make_unique<Factors>()) {
    auto& [transposed, starts, blocks] = *factors_;
    const int size = blockEnds.back();
    transposed.resize(size, size);
    tbb::parallel_for(0, size,
                      [&](int row) { fillRow(row, {factors_->transposed.col(row).data(), std::size_t(size)}); });
    starts = {0};
    starts.insert(starts.end(), blockEnds.begin(), blockEnds.end());
    blocks.resize(blockEnds.size());
    tbb::parallel_for(std::size_t(0), blocks.size(), [&own = *factors_](std::size_t i) {
        const int first = own.starts[i], count = own.starts[i + 1] - first;
        const Factors::Matrix block = own.transposed.block(first, first, count, count).transpose();
        own.blocks[i].compute(block);
    });
    if (blocks.size() == 1) transposed = Factors::Matrix();
}

DenseSolver::~DenseSolver() = default;

// Generalised conjugate residuals. Eigen's own iterations take one side at a time, and would read the matrix for each.
std::vector<double> DenseSolver::solve(std::span<const double> sides, double tolerance) const {
    using Matrix = Factors::Matrix;
    constexpr std::size_t mostIterations = 200;
    const Eigen::Index size = factors_->starts.back();
    Matrix residual = Eigen::Map<const Matrix>(sides.data(), size, std::ssize(sides) / size);
    const Eigen::ArrayXd goals = tolerance * residual.colwise().norm().transpose();
    const bool direct = factors_->blocks.size() == 1;
    Matrix solution = direct ? factors_->precondition(residual) : Matrix::Zero(size, residual.cols());
    std::vector<std::pair<Matrix, Matrix>> searched;  // directions, and what the matrix makes of them
    while (!direct && searched.size() < mostIterations &&
           (residual.colwise().norm().transpose().array() > goals).any()) {
        Matrix direction = factors_->precondition(residual);
        Matrix image = factors_->times(direction);
        for (Eigen::Index side = 0; side < residual.cols(); ++side) {
            for (const auto& [earlier, itsImage] : searched) {
                const double overlap = itsImage.col(side).dot(image.col(side));
                direction.col(side) -= overlap * earlier.col(side);
                image.col(side) -= overlap * itsImage.col(side);
            }
            const double norm = image.col(side).norm();
            const double scale = norm > 0 && residual.col(side).norm() > goals[side] ? 1 / norm : 0;
            direction.col(side) *= scale;
            image.col(side) *= scale;
            const double step = image.col(side).dot(residual.col(side));
            solution.col(side) += step * direction.col(side);
            residual.col(side) -= step * image.col(side);
        }
        searched.emplace_back(std::move(direction), std::move(image));
    }
    return {solution.data(), solution.data() + solution.size()};
}

}  // namespace larmor
