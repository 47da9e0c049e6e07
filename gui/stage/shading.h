#pragma once

#include "simulation/simulation.h"
#include "view/color_scale.h"

namespace larmor {

/// A box in one or two observables, in the units that are shown.
using Highlight = std::vector<std::pair<Observable, Interval>>;

/// Has the back end work out a byte for each particle: its place on the colour bar, or whether it is highlighted.
class Shading {
public:
    explicit Shading(Simulation& simulation) : simulation_(simulation) {}

    /// Marks the particles that are in the box now. They stay marked, wherever they go. An empty box marks none.
    void highlight(const Highlight& box);
    bool highlights() const { return highlighted_ == simulation_.generation(); }

    /// Up to date for that scale; null if it needs none.
    Buffer* shadesFor(const ColorScale& scale);

    /// In the unit that is shown.
    double valueOf(Observable what, const Probe& probe);

private:
    void forgetEarlierEpoch();
    Observatory& observatory();
    TallySet programOf(const std::function<Symbol(const std::function<Symbol(Observable)>& shown)>& shade);
    void write(TallySet& program);

    Simulation& simulation_;
    std::optional<Observatory> observatory_;
    int epoch_ = -1;
    std::optional<TallySet> placing_;
    ColorScale placed_;     ///< its scale
    Count step_ = -1;       ///< that the shades are of
    int highlighted_ = -1;  ///< the generation
    std::unique_ptr<Buffer> shades_;
    Count size_ = 0;
};

}  // namespace larmor
