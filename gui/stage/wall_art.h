#pragma once

#include <optional>
#include <span>
#include <vector>

#include "simulation/simulation.h"
#include "support/stopwatch.h"
#include "view/picture.h"

namespace larmor {

/// The meshes of a picture, and the loads that are painted on its walls.
class WallArt {
public:
    /// Unless it must be `current`, a load is read only a few times a second, and less often if that is slow.
    void update(Simulation& simulation, const std::vector<model::Solid>& solids, bool current);

    /// Adds the key to its colours.
    void describe(Lettering& words) const { words.load = key_; }

    const std::vector<Facets>& facets() const { return facets_; }

private:
    void paintLoads(Simulation& simulation);

    std::vector<model::Solid> solids_;
    int epoch_ = 0;
    unsigned long long hits_ = 0;
    Count step_ = 0;
    std::vector<Facets> facets_;
    std::optional<LoadKey> key_;
    Stopwatch sinceUpdate_;
    double cost_ = 0;  ///< of the last update, in seconds
};

}  // namespace larmor
