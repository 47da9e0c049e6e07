#include "simulation/splatter.h"

#include <algorithm>

#include "simulation/pacer.h"

namespace larmor {

DensityHistogram Splatter::draw(const std::vector<SplatSpec>& specs, Buffer& cells) {
    Backend& backend = simulation_.backend();
    const int size = specs.front().projection.width * specs.front().projection.height;
    const Coloring& coloring = specs.front().coloring;
    const bool fromSteps =
        coloring.shades == nullptr && coloring.quantity != ColorBy::Fate && specs.front().marks.quanta == 0;
    if (const std::function<void()> steps = std::exchange(deferred_, nullptr)) {
        forget();
        if (fromSteps) standBy(specs, cells);
        steps();
    }
    const bool repeated = std::exchange(lastSpecs_, specs) == specs;
    const std::pair now(simulation_.epoch(), simulation_.step());
    const std::shared_ptr<StandingImage> last = std::exchange(standing_, nullptr);
    drewWhileStepping_ = last && repeated && last->cells == &cells && last->shows == now;
    if (!drewWhileStepping_) {
        backend.clearImage(cells, size);
        Pacer pacer(backend, false);
        for (const Population& source : simulation_.model().sources) {
            pacer.run(source.spec.range, Pacer::projectionCost, [&](ParticleRange part) {
                backend.splat(simulation_.store(), part, specs[source.spec.index], cells);
            });
        }
    }
    const DensityHistogram histogram = backend.histogram(cells, size);
    stepsCouldDraw_ = fromSteps && simulation_.model().particles() >= fewest_ && !isCrowded(histogram);
    if (repeated && stepsCouldDraw_) standBy(specs, cells);
    return histogram;
}

bool Splatter::defer(std::function<void()> steps) {
    deferred_ = stepsCouldDraw_ ? std::move(steps) : nullptr;
    return bool(deferred_);
}

void Splatter::standBy(const std::vector<SplatSpec>& specs, Buffer& cells) {
    lastSpecs_ = specs;
    standing_ = std::make_shared<StandingImage>(specs, &cells, simulation_.generation());
    simulation_.drawWhileStepping(standing_);
}

void Splatter::forget() {
    standing_.reset();
    lastSpecs_.clear();
}

/// The steps add each particle on its own, and adds to one cell take turns.
bool Splatter::isCrowded(const DensityHistogram& histogram) const {
    constexpr double largestShare = 1.0 / 256;
    const auto most = unsigned(std::clamp(largestShare * double(simulation_.model().particles()), 1.0, 1e9));
    return std::any_of(histogram.begin() + densityBin(most) + 1, histogram.end(), std::identity());
}

}  // namespace larmor
