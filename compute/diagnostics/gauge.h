#pragma once

#include <map>
#include <span>
#include <string>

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
    double error = 0;  ///< statistical, where it is known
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

    struct Last {
        Count life;
        double time;
        double measured;
    };

    bool isOfTheMoment() const {
        return measure_.statistic == Statistic::Mean || measure_.statistic == Statistic::Least;
    }

    Values evaluate(const Sighting& seen) const;
    void add(Count id, const Values& values, double weight);
    double standardError() const;
    bool isSampled() const;
    void keepIfLeast(const Values& values);

    /// Adds the change since the same life was last seen.
    void addChange(const Sighting& seen);

    Simulation& simulation_;
    Measure measure_;
    MeasureModel model_;
    std::optional<std::size_t> source_, wall_;
    Count startStep_;
    std::map<Count, Last> last_;
    mutable std::vector<double> inputs_;
    mutable Evaluator evaluator_;
    std::optional<TallySet> tallies_;
    bool everyParticle_ = false;
    /// Particles are dealt into batches, whose scatter gives the error even where one particle is seen many times.
    std::array<double, 64> batchSums_{}, batchWeights_{};
    Count seen_ = 0;
    Values sums_{};
    double weight_ = 0;
    double doubtfulWeight_ = 0;  ///< of turns so large that whole ones may have been missed
};

/// A lost fraction and its standard error.
struct LostFraction {
    double value;
    double error;

    /// The error is half of Wilson's interval, which unlike √(p(1 − p)/n) is not 0 when none or all are lost.
    static LostFraction withError(double share, double trials);

    /// By weight, where particles have one.
    static LostFraction of(Simulation& simulation);
};

}  // namespace larmor
