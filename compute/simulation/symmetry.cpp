#include "simulation/symmetry.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernel/math/random.h"
#include "simulation/field_sampler.h"
#include "simulation/field_slopes.h"

namespace larmor {

// With ξ the motion and χ = ξ·A, the momentum ξ·mu + qχ is constant if ∇χ = ξ × B, ∂χ/∂t = −ξ·E and ξ·g = 0.
std::optional<Symmetry> findSymmetry(const Model& model, const Plan& plan) {
    constexpr int trials = 24;
    constexpr double tolerance = 1e-4;
    const VectorNode& nodes = model.potentials.vector;
    FieldSampler sampler(model);
    Evaluator potential(model.field.graph, nodes, model.parameters);
    const auto conserves = [&](const Symmetry& symmetry) {
        const auto chi = [&](const Vec3d& point, double time) {
            potential.evaluate(point, time);
            return dot(symmetry.at(point), Vec3d{potential[nodes[0]], potential[nodes[1]], potential[nodes[2]]});
        };
        ParticleRandom random(0, 0, 0);
        int tried = 0;
        for (int i = 0; i < 20 * trials && tried < trials; ++i) {
            const Vec3d point = plan.extent.center + (plan.extent.radius / 2) * sampleNormals(random);
            const double time = plan.dt * double(plan.steps) * random();
            const double moment = plan.dt / 100;
            const FieldValue field = sampler.at(point, time);
            if (sampler.wasOffMap()) continue;
            ++tried;
            const Vec3d motion = symmetry.at(point);
            const Slopes slopes = Slopes::of([&](const Vec3d& at) { return Vec3d{chi(at, time), 0, 0}; }, point,
                                             1e-6 * plan.extent.radius);
            const Vec3d gradient{slopes.along[0].x, slopes.along[1].x, slopes.along[2].x};
            const double rate = (chi(point, time + moment) - chi(point, time - moment)) / (2 * moment);
            const double allowed = tolerance * length(motion);
            if (length(gradient - cross(motion, field.magnetic)) > allowed * length(field.magnetic) ||
                std::abs(rate + dot(motion, field.electric)) > allowed * length(field.electric) ||
                std::abs(dot(motion, field.gravity)) > allowed * length(field.gravity))
                return false;
        }
        return tried > trials / 4;
    };
    const auto found = std::ranges::find_if(model.potentials.candidates, conserves);
    if (found == model.potentials.candidates.end()) return std::nullopt;
    return *found;
}

std::string describe(const Symmetry& symmetry) {
    const Vec3d axis = symmetry.shift + symmetry.spin;
    const std::string name = axis.x == 1   ? "x"
                             : axis.y == 1 ? "y"
                             : axis.z == 1 ? "z"
                                           : fmt::format("({:.3g}, {:.3g}, {:.3g})", axis.x, axis.y, axis.z);
    return (symmetry.spin == Vec3d{} ? "along " : "about ") + name;
}

}  // namespace larmor
