#pragma once

#include <map>
#include <span>
#include <string>

#include "diagnostics/watch_list.h"

namespace larmor {

/// One measure as it stands. A value is not a number until there is one.
struct Reading {
    std::string name;
    std::string unit;
    double measured;
    double theory;
    double error = 0;  ///< statistical, where it is known
};

/// "12.5 km/s", or a dash.
std::string shown(double value, const std::string& unit);

/// Works out one of a scene's measures from what it is shown.
class Gauge {
public:
    /// Serves until the simulation's fields change.
    Gauge(Simulation& simulation, std::size_t index);

    void see(std::span<const Sighting> alive);

    bool wants(const Hit& hit) const;
    void seeHit(const Sighting& hit);

    Reading reading() const;

    void transfer(Archive& archive) { archive(startStep_, last_, sums_, weight_, doubtfulWeight_); }

private:
    struct Values {
        double measured;
        double theory;
    };

    struct Last {
        Count bornAt;
        double time;
        double measured;
    };

    Values evaluate(const Sighting& seen) const;
    void add(const Values& values, double weight);
    void keepIfLeast(const Values& values);

    /// Adds the change since the same life was last seen.
    void addChange(const Sighting& seen);

    Simulation& simulation_;
    Measure measure_;
    MeasureModel model_;
    std::optional<std::size_t> source_, wall_;
    Count startStep_;
    std::map<Count, Last> last_;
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
