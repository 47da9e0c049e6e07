#include "solvers/boundary.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <numeric>

#include "solvers/coulomb_sums.h"

namespace larmor {
namespace {

/// Stops at parts that are far from all targets. Its state is how many of those are still near.
class WalkToward final : public PatchWalk {
public:
    WalkToward(std::span<const Vec3d> targets, bool axial) : targets_(targets.begin(), targets.end()), axial_(axial) {}

    /// Returns the quadrature of a patch, for all targets.
    const std::vector<PatchPoint>& over(const SurfacePatch& patch) {
        // What lies nearer than this to a target is left out, which is as if the surface were moved by as much.
        least_ = patch.width * (axial_ ? 0x1p-20 : 0x1p-11);
        points.clear();
        patch.walk(*this, int(targets_.size()));
        return points;
    }

    int look(const Vec3d& center, double size, int state) override {
        int near = 0;
        bool tooNear = false;
        for (int i = 0; i < state; ++i) {
            const double distance2 = dot(targets_[i] - center, targets_[i] - center);
            tooNear |= !SurfacePatch::isFar(size, distance2);
            // A half may lie nearer to a target than the whole does.
            if (!SurfacePatch::isFar(1.3 * size, distance2)) std::swap(targets_[i], targets_[near++]);
        }
        return !tooNear ? taken : size < least_ ? dropped : near;
    }

private:
    std::vector<Vec3d> targets_;
    bool axial_;
    double least_ = 0;
};

/// Orders points so that each run of a tile's length lies close together.
void sortIntoTiles(std::span<int> order, std::span<const Vec3d> points) {
    if (order.size() <= targetsInATile) return;
    // Far points crowd together, so that they do not draw every cut to themselves.
    const auto seen = [&](int i) { return inverseSqrt(4 + dot(points[i], points[i])) * points[i]; };
    Vec3d low = seen(order[0]), high = low;
    for (std::size_t i = 0; i < order.size(); i += order.size() / 256 + 1) {
        low = lowerOf(low, seen(order[i]));
        high = higherOf(high, seen(order[i]));
    }
    const auto axis =
        std::ranges::max({&Vec3d::x, &Vec3d::y, &Vec3d::z}, {}, [&](auto own) { return high.*own - low.*own; });
    const std::size_t half = (order.size() / 2 + targetsInATile - 1) / targetsInATile * targetsInATile;
    std::ranges::nth_element(order, order.begin() + std::ptrdiff_t(half), {}, [&](int i) { return points[i].*axis; });
    tbb::parallel_invoke([&] { sortIntoTiles(order.first(half), points); },
                         [&] { sortIntoTiles(order.subspan(half), points); });
}

}  // namespace

Boundary::Boundary(SurfacePatch::List patches, bool axial) : patches_(std::move(patches)), axial_(axial) {
    for (const auto& patch : patches_) firstNodes_.push_back(firstNodes_.back() + int(patch->nodes.size()));
}

std::vector<Vec3d> Boundary::nodes() const {
    std::vector<Vec3d> all;
    for (const auto& patch : patches_) all.insert(all.end(), patch->nodes.begin(), patch->nodes.end());
    return all;
}

void Boundary::fillRow(const Vec3d& node, std::span<double> row) const {
    WalkToward walk({&node, 1}, axial_);
    const auto potentialOf = [&](const Vec3d& at) {
        return axial_ ? meanInverseDistance(at.x, node.x, at.z - node.z) : 1 / length(at - node);
    };
    for (std::size_t i = 0; i < patches_.size(); ++i) {
        const SurfacePatch& patch = *patches_[i];
        const bool far = SurfacePatch::isFar(patch.size, dot(node - patch.center, node - patch.center));
        std::array<double, mostPatchNodes> sums{};
        for (const auto& [at, shares] : far ? patch.fromAfar : walk.over(patch)) {
            const double potential = potentialOf(at);
            for (int k = 0; k < mostPatchNodes; ++k) sums[k] += potential * shares[k];
        }
        std::copy_n(sums.begin(), patch.nodes.size(), row.begin() + firstNodes_[i]);
    }
}

std::unique_ptr<DenseSolver> Boundary::solver(bool direct) const {
    constexpr int mostInABlock = 800;
    std::vector<int> blockEnds;
    for (std::size_t i = 1; i < patches_.size() && !direct; ++i) {
        if (patches_[i]->conductor != patches_[i - 1]->conductor ||
            firstNodes_[i] - (blockEnds.empty() ? 0 : blockEnds.back()) > mostInABlock)
            blockEnds.push_back(firstNodes_[i]);
    }
    blockEnds.push_back(nodeCount());
    const std::vector<Vec3d> all = nodes();
    return std::make_unique<DenseSolver>(blockEnds, [&](int row, std::span<double> values) {
        fillRow(all[row], values);
        if (direct) values[row] *= 1.001;  // or two faces in one place could take any charges that cancel
    });
}

std::vector<double> Boundary::potentialsAt(std::span<const Vec3d> points, std::span<const double> densities,
                                           const SolveProgress& progress) const {
    const std::size_t solutions = densities.size() / nodeCount();
    const auto add = [&](std::size_t patch, std::span<const PatchPoint> quadrature, Charges& charges) {
        const std::size_t nodes = patches_[patch]->nodes.size();
        for (const auto& [at, shares] : quadrature) {
            charges.places.push_back(at);
            for (std::size_t solution = 0; solution < solutions; ++solution) {
                const double* density = &densities[solution * nodeCount() + firstNodes_[patch]];
                charges.values.push_back(std::inner_product(density, density + nodes, shares.begin(), 0.0));
            }
        }
    };
    std::vector<Charges> fromAfar(patches_.size());
    for (std::size_t i = 0; i < patches_.size(); ++i) add(i, patches_[i]->fromAfar, fromAfar[i]);
    std::vector<int> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    sortIntoTiles(order, points);
    std::vector<double> potentials(solutions * points.size());
    const auto sumTile = [&](std::span<const int> own, Charges& charges) {
        std::vector<Vec3d> targets;
        Vec3d low = points[own[0]], high = low;
        for (const int i : own) {
            targets.push_back(points[i]);
            low = lowerOf(low, points[i]);
            high = higherOf(high, points[i]);
        }
        WalkToward walk(targets, axial_);
        charges.places.clear();
        charges.values.clear();
        for (std::size_t i = 0; i < patches_.size(); ++i) {
            const SurfacePatch& patch = *patches_[i];
            const Vec3d gap = higherOf(low, lowerOf(high, patch.center)) - patch.center;
            if (SurfacePatch::isFar(patch.size, dot(gap, gap))) {
                charges.places.insert(charges.places.end(), fromAfar[i].places.begin(), fromAfar[i].places.end());
                charges.values.insert(charges.values.end(), fromAfar[i].values.begin(), fromAfar[i].values.end());
            } else {
                add(i, walk.over(patch), charges);
            }
        }
        std::vector<double> sums(solutions * targetsInATile);
        addCoulombSums(charges, axial_, targets, sums);
        for (std::size_t solution = 0; solution < solutions; ++solution) {
            for (std::size_t i = 0; i < own.size(); ++i)
                potentials[solution * points.size() + own[i]] = sums[solution * targetsInATile + i];
        }
    };
    constexpr std::size_t tilesInARound = 512;
    const std::size_t tiles = (points.size() + targetsInATile - 1) / targetsInATile;
    for (std::size_t first = 0; first < tiles; first += tilesInARound) {
        if (progress) progress(double(first) / double(tiles));
        tbb::parallel_for(tbb::blocked_range(first, std::min(first + tilesInARound, tiles)), [&](const auto& range) {
            Charges charges;
            for (std::size_t tile = range.begin(); tile < range.end(); ++tile) {
                const std::span<const int> rest = std::span(order).subspan(tile * targetsInATile);
                sumTile(rest.first(std::min<std::size_t>(rest.size(), targetsInATile)), charges);
            }
        });
    }
    return potentials;
}

}  // namespace larmor
