#pragma once

#include "scene/particle_formulas.h"

namespace larmor {
namespace model {

/// Its nodes are in the graph of some ParticleFormulas.
struct Tally {
    struct Axis {
        NodeId of;
        int bins;
        std::optional<Interval> range;   ///< in the unit that is shown
        std::optional<Observable> like;  ///< it is shown in that one's unit; or else as a bare SI number
        bool logarithmic = false;
    };

    std::vector<Axis> axes;
    NodeId weight = Graph::one;
    int wall = -1;  ///< whose hits it counts, if any

    /// Of an observable. One that has bounds at both ends takes them as its range.
    static Axis axisOf(Observable what, int bins, ParticleFormulas& formulas);
};

}  // namespace model

std::vector<model::Tally> resolveTallies(const Scene& scene, const Quantities& quantities, ParticleFormulas& formulas);

/// Those that are built in, and then the scene's tallies.
std::vector<std::string> plotNamesOf(const Scene& scene);

std::optional<BeamPlot> beamPlotNamed(const std::string& plot, const Scene& scene);

/// The same, and then a histogram of each further observable, such as "vz-histogram".
std::vector<std::string> plotChoicesOf(const Scene& scene);

/// The observable of one of those further histograms.
std::optional<Observable> histogramNamed(const std::string& plot, const Scene& scene);

}  // namespace larmor
