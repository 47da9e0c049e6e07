#include "solvers/electrode_solution.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "support/error.h"
#include "support/text.h"

namespace larmor {
namespace {

struct Charged {
    Boundary boundary;
    std::vector<double> densities;
};

std::vector<double> densitiesOn(const Boundary& boundary, const Assembly& assembly) {
    std::vector<double> sides;
    for (int group = 0; group < assembly.groupCount; ++group) {
        for (const auto& patch : boundary.patches()) {
            for (const Vec3d& node : patch->nodes) sides.push_back(assembly.wanted(group, patch->conductor, node));
        }
    }
    return boundary.solver()->solve(sides, assembly.axial ? 1e-8 : 1e-5);
}

/// The roughest patches are split, until there are `mostNodes`. Returns nothing if none is over the tolerance.
SurfacePatch::List refined(const Charged& charged, double tolerance, int mostNodes) {
    const auto& [boundary, densities] = charged;
    const SurfacePatch::List& patches = boundary.patches();
    std::vector<SurfacePatch::Roughness> roughness(patches.size());
    for (std::size_t i = 0; i < patches.size(); ++i) {
        for (std::size_t first = boundary.firstNodeOf(i); first < densities.size(); first += boundary.nodeCount()) {
            const SurfacePatch::Roughness own = patches[i]->roughnessOf(std::span(densities).subspan(first));
            if (own.volts > roughness[i].volts) roughness[i] = own;
        }
    }
    std::vector<std::size_t> order(patches.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return roughness[i].volts; });
    // Patches that are alike by symmetry are split together, or the field would lose that symmetry.
    double least = roughness[order[0]].volts;
    if (least <= tolerance) return {};
    for (int nodes = boundary.nodeCount(); const std::size_t i : order) {
        nodes += int(patches[i]->nodes.size());
        if (nodes > mostNodes || roughness[i].volts <= tolerance) break;
        least = roughness[i].volts;
    }
    SurfacePatch::List finer;
    for (std::size_t i = 0; i < patches.size(); ++i) {
        const SurfacePatch::List parts = roughness[i].volts >= 0.99 * least ? patches[i]->split(roughness[i].coordinate)
                                                                            : SurfacePatch::List{patches[i]};
        finer.insert(finer.end(), parts.begin(), parts.end());
    }
    return finer;
}

Charged chargesOf(const Assembly& assembly, const SolveProgress& progress) {
    constexpr int mostRounds = 16, nodeLimit = 16'000;
    const bool axial = assembly.axial;
    Charged charged{{assembly.patches(), axial}};
    requireFewEnough(charged.boundary, nodeLimit);
    const int goal = std::clamp(2 * charged.boundary.nodeCount(), axial ? 3000 : 5000, nodeLimit);
    for (int round = 1;; ++round) {
        const int nodes = charged.boundary.nodeCount();
        progress(std::min(1.0, double(nodes) / goal * nodes / goal) / 2);
        charged.densities = densitiesOn(charged.boundary, assembly);
        if (round == mostRounds || nodes > 0.85 * goal) return charged;
        SurfacePatch::List finer = refined(charged, axial ? 3e-5 : 3e-4, std::min(goal, nodes * 8 / 5));
        if (finer.empty()) return charged;
        charged.boundary = {std::move(finer), axial};
    }
}

double surfaceErrorOf(const Charged& charged, const Assembly& assembly) {
    std::vector<Vec3d> points;
    std::vector<int> owners;
    for (const auto& patch : charged.boundary.patches()) {
        if (patch->width < assembly.conductors[patch->conductor].scale() / 50) continue;
        points.push_back(patch->trialPoint());
        owners.push_back(patch->conductor);
    }
    const std::vector<double> found = charged.boundary.potentialsAt(points, charged.densities);
    std::vector<double> errors(points.size() + 1);
    for (std::size_t i = 0; i < found.size(); ++i) {
        const std::size_t point = i % points.size();
        const double wanted = assembly.wanted(int(i / points.size()), owners[point], points[point]);
        errors[point] = std::max(errors[point], std::abs(found[i] - wanted));
    }
    std::ranges::sort(errors);
    return errors[errors.size() * 95 / 100];
}

std::vector<GradedAxis> checkedAxesFor(const Assembly& assembly) {
    constexpr double bytesLimit = 4e9;
    std::vector<GradedAxis> axes = axesFor(assembly, assembly.axial ? 4e5 : 1e6);
    double nodes = 1;
    for (const GradedAxis& axis : axes) nodes *= axis.coefficients();
    const double bytes = nodes * (100 + 16 * assembly.groupCount);
    if (bytes <= bytesLimit) return axes;
    throw InputError(
        {.key = "wall"},
        fmt::format("the electrodes need a grid of {} nodes and {} of memory, which is past the limit of {}; "
                    "use fewer, or line their faces up",
                    withSeparators(Count(nodes)), withPrefix(bytes, "B"), withPrefix(bytesLimit, "B")));
}

}  // namespace

void requireFewEnough(const Boundary& boundary, int mostNodes) {
    if (boundary.nodeCount() <= mostNodes) return;
    throw InputError({.key = "wall"},
                     fmt::format("the electrodes need {} unknowns, which is past the limit of {}; use fewer",
                                 withSeparators(boundary.nodeCount()), withSeparators(mostNodes)));
}

ElectrodeSolution::ElectrodeSolution(const Assembly& assembly, const SolveProgress& progress)
    : capacitances(assembly.groupCount) {
    if (assembly.isFlat()) return;
    std::vector<GradedAxis> axes = checkedAxesFor(assembly);
    const Charged charged = chargesOf(assembly, progress);
    const Boundary& boundary = charged.boundary;
    unknowns = boundary.nodeCount();
    surfaceError = surfaceErrorOf(charged, assembly);
    for (std::size_t i = 0; const auto& patch : boundary.patches()) {
        const int group = assembly.groups[patch->conductor];
        const double* density = &charged.densities[group * unknowns + boundary.firstNodeOf(i++)];
        for (const PatchPoint& point : patch->fromAfar) {
            capacitances[group] +=
                4 * constants::pi * constants::vacuumPermittivity * assembly.size *
                std::inner_product(density, density + patch->nodes.size(), point.shares.begin(), 0.0);
        }
    }
    maps = {std::move(axes), assembly, boundary, charged.densities, [&](double share) { progress((1 + share) / 2); }};
}

}  // namespace larmor
