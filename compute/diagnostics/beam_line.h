#pragma once

#include <deque>

#include "diagnostics/table.h"
#include "simulation/simulation.h"

namespace larmor {

/// The size, the emittance and the transmission of a beam, against the distance along the axis that it starts out on.
/// Particles that start together give a station at each look. Those that start one after another are sliced.
class BeamLine {
public:
    explicit BeamLine(Simulation& simulation);

    void look();
    void transfer(Archive& archive);
    Table tableOf(BeamPlot plot) const;

private:
    struct Station {
        double distance;
        std::array<double, 2> sizes, emittances;
        double flow;  ///< in any unit
    };

    struct Member {
        Particle<double> state;  ///< in the beam's axes, with v in place of u
        double weight;
    };

    /// How far a particle has come, along the beam.
    struct Reach {
        double distance, weight;
        bool ended, returns;
    };

    static Station stationOf(std::span<const Member> members, double distance);
    std::vector<Member> members(std::vector<Reach>& reaches);
    bool respawns() const;
    void setSurvival(std::vector<Reach> reaches);
    void slice(std::vector<Member> members);

    Simulation& simulation_;
    int axis_ = 2;
    double sense_ = 1;  ///< of the beam, along it
    bool sliced_;
    std::vector<Station> stations_;
    double fullest_ = 0;  ///< the most particles that any look has sliced
};

/// The times at which particles reach a wall.
class FlightTimes {
public:
    struct Arrival {
        double time, source;
        double weight = 1;
    };

    void add(double time, std::size_t source, double weight);
    void transfer(Archive& archive);
    Table tableOf(const Scene& scene, bool normalized) const;

private:
    std::deque<Arrival> arrivals_;
};

}  // namespace larmor
