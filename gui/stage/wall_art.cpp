#include "stage/wall_art.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "kernel/walls/wall_hits.h"
#include "scene/flows.h"

namespace larmor {
namespace {

/// A mesh has no role to say so. If it surrounds the sources, the side that faces them is opaque and the other is
/// glass.
Facets::Opaque opaqueSideOfMesh(const model::Solid& solid, const Simulation& simulation) {
    constexpr int rays = 128;
    int hits = 0, fronts = 0;
    for (int ray = 0; ray < rays; ++ray) {
        const Vec3d start = simulation.birthOf(simulation.model().particles() * ray / rays).state.x;
        const double z = (2 * (ray * 37 % rays) + 1.0) / rays - 1, across = std::sqrt(1 - z * z), angle = 2.39996 * ray;
        const Vec3d move = (length(start - solid.shape.center) + solid.shape.radius) *
                           Vec3d{across * std::cos(angle), across * std::sin(angle), z};
        const Contact<double> contact = contactWith(solid.shape, start, move);
        hits += int(contact.share <= 1);
        fronts += int(contact.share <= 1 && dot(contact.normal, move) < 0);
    }
    using enum Facets::Opaque;
    if (hits <= rays / 2) return Both;
    const int side = fronts > 0.9 * hits ? 1 : fronts < 0.1 * hits ? -1 : 0;
    // A vessel with a thickness turns the same side to the eye as to its particles.
    return side == 0 || side == solid.mesh->winding() ? Neither : side > 0 ? Front : Back;
}

Facets::Opaque opaqueSideOf(const model::Solid& solid, const Simulation& simulation) {
    using enum Facets::Opaque;
    const model::Wall& wall = solid.shape;
    const bool plane = wall.shape == WallShape::Plane;
    if (solid.look == Look::Glass || wall.action >= WallAction::Periodic || (plane && wall.radius == 0)) return Neither;
    if (solid.mesh) return solid.look == Look::Steel ? opaqueSideOfMesh(solid, simulation) : Both;
    return plane || wall.side > 0 ? Both : Back;
}

/// Up to the peak. It is logarithmic if the loads span more than a decade, and then over about two.
ColorScale scaleFor(std::span<const WallLoad> loads, double peak) {
    double least = peak;
    for (const WallLoad& load : loads) {
        for (const double density : load.density) least = density > 0 ? std::min(least, density) : least;
    }
    return ColorScale::round(std::max(least, peak / 100), peak, true);
}

}  // namespace

void WallArt::update(Simulation& simulation, const std::vector<model::Solid>& solids, bool current) {
    const bool loaded = simulation.loads() != nullptr && givesFlow(simulation.model());
    const bool changed = std::exchange(epoch_, simulation.epoch()) != simulation.epoch() || solids != solids_;
    if (!changed) {
        // A picture of the same step is one of a pause, which must not stay behind.
        const bool paused = std::exchange(step_, simulation.step()) == simulation.step();
        if (!loaded || !(current || paused || sinceUpdate_.seconds() > std::max(0.2, 10 * cost_))) return;
    }
    const Counters counters = loaded ? simulation.counters() : Counters{};
    const auto hits = std::reduce(std::begin(counters.hits), std::end(counters.hits), counters.respawned);
    if (std::exchange(hits_, hits) == hits && !changed) return;
    sinceUpdate_.lap();
    if (changed) {
        solids_ = solids;
        facets_.clear();
        for (const model::Solid& solid : solids) {
            if (solid.mesh || (loaded && std::ranges::count(simulation.model().walls, solid.shape) > 0))
                facets_.push_back({solid.shape, solid.mesh ? facesOf(solid.shape, 0) : PlacedMesh(),
                                   opaqueSideOf(solid, simulation)});
        }
    }
    key_.reset();
    if (loaded) paintLoads(simulation);
    cost_ = sinceUpdate_.lap();
}

void WallArt::paintLoads(Simulation& simulation) {
    const std::vector<model::Wall>& walls = simulation.model().walls;
    std::vector<WallLoad> loads(facets_.size());
    WallLoad::Peak peak;
    for (std::size_t i = 0; i < facets_.size(); ++i) {
        const auto wall = std::ranges::find(walls, facets_[i].shape);
        if (wall != walls.end()) loads[i] = simulation.loads()->read(wall - walls.begin());
        if (loads[i].peak.density > peak.density) peak = loads[i].peak;
    }
    const ColorScale scale = scaleFor(loads, peak.density);
    for (std::size_t i = 0; i < facets_.size(); ++i) {
        if (!loads[i].faces.mesh) continue;
        std::vector<float> places(loads[i].density.size());
        std::ranges::transform(loads[i].density, places.begin(), [&](double density) {
            return density > 0 ? float(std::clamp(scale.placeOf(density), 0.0, 1.0)) : -1.0F;
        });
        facets_[i].coverage = 1 - float(std::ranges::count(places, -1.0F)) / float(places.size());
        facets_[i].faces = loads[i].faces;
        facets_[i].places = std::make_shared<std::vector<float>>(std::move(places));
        key_ = LoadKey{scale, peak.density, peak.error, peak.isNoisy()};
    }
}

}  // namespace larmor
