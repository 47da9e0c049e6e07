#include "maps/spline.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace larmor {
namespace {

/// The spline's second derivatives at the nodes, in cells. Not-a-knot ends fix the second and the last but one.
std::vector<Vec3d> bendsOf(std::span<const Vec3d> f) {
    const int n = int(f.size());
    std::vector<Vec3d> bend(n);
    if (n < 3) return bend;
    for (int i = 1; i < n - 1; ++i) bend[i] = f[i - 1] - 2.0 * f[i] + f[i + 1];
    if (n == 3) return std::vector(3, bend[1]);
    std::vector<double> upper(n);
    for (int i = 2; i < n - 2; ++i) {
        upper[i] = 1 / (4 - upper[i - 1]);
        bend[i] = upper[i] * (6.0 * bend[i] - bend[i - 1]);
    }
    for (int i = n - 3; i >= 2; --i) bend[i] = bend[i] - upper[i] * bend[i + 1];
    bend[0] = 2.0 * bend[1] - bend[2];
    bend[n - 1] = 2.0 * bend[n - 2] - bend[n - 3];
    return bend;
}

/// Turns values into coefficients. The line's two end places hold none, and take the extra ones.
void fitLine(std::span<Vec3d> line) {
    const auto missing = [](const Vec3d& value) { return std::isnan(value.x); };
    const auto last = line.end() - 1;
    for (auto start = line.begin() + 1; (start = std::find_if_not(start, last, missing)) != last;) {
        const std::span run(start, std::find_if(start, last, missing));
        const std::vector<Vec3d> bend = bendsOf(run);
        for (std::size_t i = 0; i < run.size(); ++i) run[i] = run[i] - (1.0 / 6) * bend[i];
        if (start == line.begin() + 1) line.front() = bend.front() + 2.0 * line[1] - line[2];
        start += std::ssize(run);
        if (start == last) line.back() = bend.back() + 2.0 * last[-1] - last[-2];
    }
}

}  // namespace

Grid splineThrough(const Grid& grid) {
    std::array<std::size_t, 3> size{}, margin{};
    for (int axis = 0; axis < 3; ++axis) {
        margin[axis] = std::size_t(axis < grid.rank);
        size[axis] = grid.nodes[axis] + 2 * margin[axis];
    }
    Grid spline{grid.rank, grid.nodes, std::vector(size[0] * size[1] * size[2], notANumber<double>()), true};
    for (std::size_t row = 0; row < grid.values.size() / grid.nodes[0]; ++row) {
        const std::size_t j = row % grid.nodes[1] + margin[1], k = row / grid.nodes[1] + margin[2];
        std::copy_n(&grid.values[row * grid.nodes[0]], grid.nodes[0], &spline.values[1 + size[0] * (j + size[1] * k)]);
    }
    std::size_t stride = 1;
    for (int axis = 0; axis < grid.rank; stride *= size[axis++]) {
        tbb::parallel_for(std::size_t(0), spline.values.size() / size[axis], [&](std::size_t index) {
            Vec3d* first = &spline.values[index % stride + index / stride * stride * size[axis]];
            std::vector<Vec3d> line(size[axis]);
            for (std::size_t i = 0; i < line.size(); ++i) line[i] = first[i * stride];
            fitLine(line);
            for (std::size_t i = 0; i < line.size(); ++i) first[i * stride] = line[i];
        });
    }
    return spline;
}

}  // namespace larmor
