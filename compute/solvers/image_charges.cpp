#include "solvers/image_charges.h"

#include <algorithm>

#include "solvers/electrode_solution.h"

namespace larmor {
namespace {

/// Endless planes have no size, so the particles give them one.
Assembly assemblyRound(std::vector<Conductor> conductors, const ImageCharges::Focus& focus) {
    double size = focus.radius;
    for (const Conductor& each : conductors)
        size = std::max(size, std::abs(dot(focus.center - each.shape.center, each.shape.axis)));
    return {std::move(conductors), false, focus.center, size > 0 ? size : 1};
}

/// Patches are split until none is long beside its conductor's scale, or beside its distance from a focus.
SurfacePatch::List patchesNear(const Assembly& assembly, std::span<const ImageCharges::Focus> foci) {
    constexpr std::size_t nodeGoal = 1800;
    const auto excessOf = [&](const SurfacePatch& patch) {
        const Conductor& own = assembly.conductors[patch.conductor];
        double room = own.isEndless() ? HUGE_VAL : (own.mesh ? 0.25 : 3) * own.scale();
        for (const auto& [center, radius] : foci)
            room = std::min(room, std::max({length(assembly.toOwn(center) - patch.center), radius / assembly.size,
                                            own.scale() / 200}));
        return patch.size * (own.mesh ? 3 : 1) / room;
    };
    for (SurfacePatch::List patches = assembly.patches();;) {
        std::size_t nodes = 0;
        double worst = 0;
        for (const auto& patch : patches) {
            nodes += patch->nodes.size();
            worst = std::max(worst, excessOf(*patch));
        }
        if (nodes >= nodeGoal || worst < 0.8) return patches;
        SurfacePatch::List finer;
        for (const auto& patch : patches) {
            const SurfacePatch::List parts =
                excessOf(*patch) > 0.9 * worst ? patch->split() : SurfacePatch::List{patch};
            finer.insert(finer.end(), parts.begin(), parts.end());
        }
        patches = std::move(finer);
    }
}

}  // namespace

ImageCharges::ImageCharges(std::vector<Conductor> conductors, std::span<const Focus> foci)
    : assembly_(assemblyRound(std::move(conductors), foci.front())), boundary_(patchesNear(assembly_, foci), false) {
    requireFewEnough(boundary_, 8000);
    solver_ = boundary_.solver(true);
    const auto& [x, y, z] = assembly_.axes;
    for (const Vec3d& node : boundary_.nodes())
        nodes_.push_back(assembly_.origin + assembly_.size * (node.x * x + node.y * y + node.z * z));
}

std::vector<double> ImageCharges::potentialsAt(std::vector<Vec3d> points, std::span<const double> atNodes) const {
    for (Vec3d& point : points) point = assembly_.toOwn(point);
    std::vector<double> densities = solver_->solve(atNodes);
    for (double& density : densities) density = -density;
    return boundary_.potentialsAt(points, densities);
}

}  // namespace larmor
