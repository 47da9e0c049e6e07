#pragma once

#include <map>
#include <span>
#include <string>

#include "diagnostics/tapered_integral.h"
#include "diagnostics/watch_list.h"

namespace larmor {

/// Up to this many, a run's host looks at every particle for the measures that need it.
constexpr Count measuredParticleLimit = 10'000'000;

/// One measure as it stands. A value is not a number until there is one.
struct Reading {
    std::string name;
    std::string unit;
    double measured;
    double theory;
    double error = 0;  ///< of a sample, and of a rate that has not settled
    Count sample = 0;  ///< the particles that it rests on; 0 if it takes in all of them
};

/// "12.5 km/s", or a dash.
std::string shown(double value, const std::string& unit);

/// The measured value, with its error if it has one: "1.68 ± 0.09 keV".
std::string shown(const Reading& reading);

/// Works out one of a scene's measures from what it is shown.
class Gauge {
public:
    /// Serves until the simulation's fields change.
    Gauge(Simulation& simulation, const Observatory& observatory, std::size_t index);

    /// A mean that needs nothing of a particle's past is a tally on the back end. Returns whether this is one.
    bool tallyEveryParticle();

    /// Whether it is of the particles as they are now, yet only the host can work it out.
    bool needsEveryParticle() const { return isOfTheMoment() && !tallies_; }

    /// Whether it must see the particles often on their way.
    bool isRate() const { return measure_.statistic == Statistic::Rate; }

    /// The periodic box through whose sides it follows a place, or null.
    const model::Wall* box() const { return box_ ? &*box_ : nullptr; }

    /// Of a rate whose quantity wraps, as an angle does, or a place in a periodic box: the r.m.s. share of a whole turn
    /// that it made between the last two looks. Nothing for any other measure.
    std::optional<double> stride() const;

    /// Takes all that the same measure has seen of another simulation.
    void takeOver(const Gauge& other);

    /// The size of the sample whose hits it takes.
    Count particlesAtWall() const;

    /// Starts a look at the particles that are alive, which `see` then takes in any number of parts.
    void beginLook(bool everyParticle);
    void see(std::span<const Sighting> alive);

    bool wants(const Hit& hit) const;
    void seeHit(const Sighting& hit);

    Reading reading() const;

    void transfer(Archive& archive, const std::string& group);

private:
    struct Values {
        double measured;
        double theory;
    };

    /// A weighted mean. Particles are dealt into batches, whose scatter gives the error even where one particle is seen
    /// many times.
    struct Mean {
        Values sums{};
        double weight = 0;
        Count seen = 0;
        std::array<double, 64> batchSums{}, batchWeights{};
        double doubt = 0;  ///< of a rate: the sum of what a gentler taper would change

        void add(Count id, const Values& values, double share);
        double standardError() const;
    };

    /// One life of a particle, as far as it has been seen. A rate is its mean under a taper, because lives tend to
    /// begin and end at the same phases of a gyration, whose errors would not cancel between particles.
    struct Track {
        Count life;
        double time;
        double measured;
        Vec3d place = notANumber<double>();
        double weight = 0;
        double span = 0;  ///< since it was first seen
        TaperedIntegral change{}, theory{}, elapsed{};

        void addRateTo(Mean& mean, Count id) const;
    };

    bool isOfTheMoment() const {
        return measure_.statistic == Statistic::Mean || measure_.statistic == Statistic::Least;
    }

    Values evaluate(const Sighting& seen) const;
    bool isKnown(const Values& values) const;
    void add(const Sighting& seen);
    bool isSampled() const;
    void keepIfLeast(const Values& values);

    /// Adds the change since the same life was last seen.
    void addChange(const Sighting& seen);

    Simulation& simulation_;
    Measure measure_;
    MeasureModel model_;
    std::optional<std::size_t> source_, wall_;
    Count startStep_;
    std::map<Count, Track> tracks_;
    mutable std::vector<double> inputs_;
    mutable Evaluator evaluator_;
    std::optional<TallySet> tallies_;
    bool everyParticle_ = false;
    std::optional<model::Wall> box_;     ///< a periodic one, if this is the rate of a formula of x, y or z
    std::array<bool, 3> movesAlong_{};   ///< which of those
    double strides2_ = 0, strides_ = 0;  ///< the sum of their squares, and their number
    Mean mean_;                          ///< of a rate, without the lives that are still among the tracks
    double doubtfulWeight_ = 0;          ///< of turns so large that whole ones may have been missed
};

/// A lost fraction and its standard error.
struct LostFraction {
    double value;
    double error;

    /// The error is half of Wilson's interval, which unlike √(p(1 − p)/n) is not 0 when none or all are lost.
    static LostFraction withError(double share, double trials);

    /// By weight, where particles have one.
    static LostFraction of(Simulation& simulation);

    /// The part of that which ended on one wall. The wall must absorb, and no source may respawn.
    static LostFraction on(std::size_t wall, Simulation& simulation);
};

}  // namespace larmor
