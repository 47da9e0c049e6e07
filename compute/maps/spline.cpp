#include "maps/spline.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace larmor {
namespace {

/// The nodes of each hard edge: a bend that is too sharp for the grid, with a quiet stretch beside it where ringing
/// would show. Noise and rounding have no such stretch, or are too small, so the spline still passes through them.
std::vector<bool> roughNodesOf(std::span<const double> second, double peak) {
    constexpr double sharpness =
        1.5;  // the fourth difference over the second: 3 at a step, 2 at a kink, 1.5 in a wave of 4.8 nodes
    constexpr double contrast = 50, leastShare = 1e-3;
    constexpr double largeShare = 0.4;  // of the peak; a smaller edge needs a stretch that is quieter in proportion
    constexpr int stretch = 3;
    const int n = int(second.size());
    const auto bendAt = [&](int i) { return second[std::clamp(i, 1, n - 2)]; };
    const auto mostFrom = [&](int first) {
        return std::max({std::abs(bendAt(first)), std::abs(bendAt(first + 1)), std::abs(bendAt(first + 2))});
    };
    const auto stretchFrom =
        [&](int first) {  // One that an end cuts short may be quiet by chance, so it must be exactly straight.
            return (first >= 1 && first + stretch < n) || mostFrom(first) == 0 ? mostFrom(first) : HUGE_VAL;
        };
    std::vector<bool> rough(n);
    for (int i = 1; i < n - 1; ++i) {
        const double most = mostFrom(i - 1);
        if (most <= leastShare * peak || std::abs(bendAt(i - 1) - 2 * bendAt(i) + bendAt(i + 1)) <= sharpness * most)
            continue;
        for (int gap = 1; gap <= stretch; ++gap)
            rough[i] = rough[i] || contrast * std::max(1.0, largeShare * peak / most) *
                                           std::min(stretchFrom(i + gap), stretchFrom(i - gap - stretch + 1)) <
                                       most;
    }
    return rough;
}

/// The spline's second derivatives at the nodes, in cells. Not-a-knot ends fix the second and the last but one.
std::vector<double> bendsOf(std::span<const double> f, Edges edges, double peak) {
    const int n = int(f.size());
    std::vector<double> bend(n);
    if (n < 3) return bend;
    for (int i = 1; i < n - 1; ++i) bend[i] = f[i - 1] - 2 * f[i] + f[i + 1];
    if (n == 3) return std::vector(3, bend[1]);

    const std::vector<bool> rough = edges == Edges::MayBeHard ? roughNodesOf(bend, peak) : std::vector<bool>(n);
    for (int i = 1; i < n - 1; ++i) bend[i] = rough[i] ? 0 : bend[i];
    std::vector<double> upper(n);
    for (int i = 2; i < n - 2; ++i) {
        upper[i] = rough[i] ? 0 : 1 / (4 - upper[i - 1]);
        bend[i] = upper[i] * (6 * bend[i] - bend[i - 1]);
    }
    for (int i = n - 3; i >= 2; --i) bend[i] -= upper[i] * bend[i + 1];
    bend[0] = 2 * bend[1] - bend[2];
    bend[n - 1] = 2 * bend[n - 2] - bend[n - 3];
    return bend;
}

/// Turns values into coefficients. Each run of values needs one more at either end, where the line has none. `peak` is
/// that of the whole vector along it.
void fitLine(std::span<double> line, Edges edges, double peak) {
    const auto missing = [](double value) { return std::isnan(value); };
    double* lastGhost = nullptr;
    for (auto start = line.begin(); (start = std::find_if_not(start, line.end(), missing)) != line.end();) {
        const std::span run(start, std::find_if(start, line.end(), missing));
        const std::vector<double> bend = bendsOf(run, edges, peak);
        const std::size_t last = run.size() - 1, next = std::min<std::size_t>(1, last);
        for (std::size_t i = 0; i <= last; ++i) run[i] -= bend[i] / 6;
        const double before = bend[0] + 2 * run[0] - run[next];
        start[-1] = &start[-1] == lastGhost ? (start[-1] + before) / 2 : before;
        start += std::ssize(run);
        *(lastGhost = &*start++) = bend[last] + 2 * run[last] - run[last - next];
    }
}

}  // namespace

Grid splineThrough(const Grid& grid, Edges edges) {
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
            std::vector<double> line(size[axis]);
            double peak = 0;
            for (std::size_t i = 0; i < line.size(); ++i) peak = std::fmax(peak, length(first[i * stride]));
            for (double Vec3d::* channel : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
                for (std::size_t i = 0; i < line.size(); ++i) line[i] = first[i * stride].*channel;
                fitLine(line, edges, peak);
                for (std::size_t i = 0; i < line.size(); ++i) first[i * stride].*channel = line[i];
            }
        });
    }
    return spline;
}

}  // namespace larmor
