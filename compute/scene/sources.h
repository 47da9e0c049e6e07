#pragma once

#include <string>
#include <vector>

#include "physics/sampling.h"
#include "scene/quantities.h"

namespace larmor {

struct Species {
    std::string name;
    double charge;
    double mass;
};

const std::vector<Species>& namedSpecies();

/// The particles of one source.
struct Population {
    SourceSpec spec;
    double charge;
    double mass;

    bool operator==(const Population&) const = default;
};

/// Checks a source and works out its numbers. The caller fills in where its particles stand among the others.
Population resolveSource(const Source& source, const Quantities& quantities, bool relativistic);

/// What to call a source in a legend.
std::string labelOf(const Source& source, std::size_t index);

/// Sets the sources' counts to add up to `total`, in the proportions of `weights`.
void shareOutParticles(Scene& scene, Count total, const std::vector<Count>& weights);

}  // namespace larmor
