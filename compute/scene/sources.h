#pragma once

#include <string>
#include <vector>

#include "scene/positions.h"
#include "scene/species.h"

namespace larmor {

/// What a source gives off a second. At most one number is above 0.
struct Flow {
    double power = 0;
    double rate = 0;         ///< of particles
    bool isCurrent = false;  ///< that was given as one

    bool operator==(const Flow&) const = default;
};

/// The particles of one source.
struct Population {
    SourceSpec spec;
    double charge;
    double mass;
    double emissionTime = 0;
    bool respawn = false;
    Density density;
    std::shared_ptr<const ParticleFile> file;  ///< if it lists the particles
    Flow flow;
    bool fullOrbit = false;
    double bunch = 0;  ///< the real particles that it stands for, if it gives their total charge

    bool hasWeights() const { return file && !file->weights.empty(); }

    /// What one row's weight is multiplied by, so that a sample of a file stands for all of it.
    double weightFactor() const { return hasWeights() ? double(spec.listing.rows) / double(spec.range.count) : 1; }
    double weightOf(Count id) const {
        return hasWeights() ? weightFactor() * file->weights[RowChoice{spec.range, spec.listing.rows}(id)] : 1;
    }

    /// Whether a life may begin after time 0, or before.
    bool bearsLate() const { return emissionTime > 0 || respawn || spec.listing.starts != nullptr; }

    bool operator==(const Population&) const = default;
};

/// Checks a source and works out its numbers. The caller fills in where its particles stand among the others. A
/// density is added to `graph`.
Population resolveSource(const Source& source, const Quantities& quantities, bool relativistic,
                         std::span<const PlacedFile> files, Graph& graph);

/// What to call a source in a legend.
std::string labelOf(const Source& source, std::size_t index);

/// Sets the sources' counts to add up to `total`, in the proportions of `weights`.
void shareOutParticles(Scene& scene, Count total, const std::vector<Count>& weights);

}  // namespace larmor
