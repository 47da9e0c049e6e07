#pragma once

#include <map>
#include <vector>

#include "simulation/observatory.h"
#include "simulation/simulation.h"

namespace larmor {

/// A particle at one moment of its life.
struct Sighting {
    std::size_t source;
    Count id;
    Count life;  ///< its number
    double time;
    Observation now;
    Observation atBirth;
    double age;
    double weight;
};

/// How far single particles have strayed from their invariants: root mean squares, as shares of a typical value.
struct Drifts {
    double energy, magneticMoment, canonicalMomentum;
};

/// Follows a few hundred particles on the host, for what needs each one's past.
class WatchList {
public:
    static constexpr Count size = 512;

    /// Serves until the simulation's fields change.
    WatchList(Simulation& simulation, Observatory& observatory) : simulation_(simulation), observatory_(observatory) {}

    /// Those that are alive now.
    const std::vector<Sighting>& look();

    /// Since each was first seen, as of the last look.
    Drifts drifts() const;

    void transfer(Archive& archive);

    /// These need not be on the list.
    std::vector<Sighting> aliveAmong(const IdSeries& ids);
    Sighting sight(Count id, const Life& life, const Particle<double>& state, double time);

private:
    Simulation& simulation_;
    Observatory& observatory_;
    std::map<Count, Sighting> first_;
    std::vector<Sighting> latest_;
};

}  // namespace larmor
