#pragma once

#include "simulation/simulation.h"

namespace larmor {

/// Makes density images of a simulation, which must outlive it. Once the same view has been asked for twice, the steps
/// draw it as they go, which saves a pass over the particles.
class Splatter {
public:
    /// Drawing while stepping needs a second kernel, which is not worth compiling for fewer particles.
    static constexpr Count usualFewest = 200'000'000;

    explicit Splatter(Simulation& simulation, Count fewest = usualFewest) : simulation_(simulation), fewest_(fewest) {}

    /// `specs` has one for each source. The steps may write to `cells` until the next call, or until forget().
    DensityHistogram draw(const std::vector<SplatSpec>& specs, Buffer& cells);

    /// A view that keeps changing can be drawn by the steps only if they wait for it. If they could draw the last
    /// image, this leaves `steps` for the next draw() to call, and returns true. It drops any that were left before.
    bool defer(std::function<void()> steps);

    /// Call before the cells are freed, or the depths of the solids change.
    void forget();

    /// Whether the steps had already drawn the last image.
    bool drewWhileStepping() const { return drewWhileStepping_; }

private:
    void standBy(const std::vector<SplatSpec>& specs, Buffer& cells);
    bool isCrowded(const DensityHistogram& histogram) const;

    Simulation& simulation_;
    Count fewest_;
    std::vector<SplatSpec> lastSpecs_;
    std::shared_ptr<StandingImage> standing_;
    std::function<void()> deferred_;
    bool stepsCouldDraw_ = false;
    bool drewWhileStepping_ = false;
};

}  // namespace larmor
