#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "diagnostics/beam_line.h"
#include "diagnostics/census.h"
#include "diagnostics/gauge.h"

namespace larmor {

constexpr std::size_t sectionPointLimit = 100'000;

/// Everything that is measured as a simulation runs. It follows the simulation through edits and restarts.
class Diagnostics {
public:
    /// `allHits`, if given, takes the hits of every particle. The simulation must outlive this.
    explicit Diagnostics(Simulation& simulation, HitSink allHits = {});
    Diagnostics(const Diagnostics&) = delete;
    Diagnostics& operator=(const Diagnostics&) = delete;
    ~Diagnostics();

    /// Call after the scene has changed, before any more steps. With no `plots`, only the measures are kept up, and for
    /// pictures the losses.
    void follow(bool plots);

    /// Brings the measures up to date and, with plots, takes a census and adds a row to the history.
    void sample();

    /// Takes the means and the least values again, of every particle, unless there are too many for the host.
    void measureEveryParticle(const std::function<void()>& meanwhile);

    /// Whether `sample` must be called on the way for the plots, or for a measure. Otherwise it serves once, at the
    /// end.
    bool hasPlots() const { return plots_; }
    bool hasRates() const;

    /// Takes the rates from a second simulation of their sample alone, which it runs from the scene's start and sees
    /// every so many steps. To stop the whole so often would change its particles' steps, and so their collisions.
    void measureRatesApart(Count period, const std::function<void()>& meanwhile);

    /// Saves or restores what has been measured.
    void transfer(Archive& archive);

    std::vector<Reading> readings() const;
    Table tableOf(PlotKind kind) const;

    /// One of `plotNamesOf` the scene, or of those that it shows.
    Table tableOf(const std::string& plot) const;

private:
    struct Moment {
        double time;
        std::array<double, invariants.size()> means;
        Drifts drifts;
        double lost;  ///< like the hits, in particles or their weight
        std::vector<double> hits;
    };

    struct SectionPoint {
        double across, up, id, time;
    };

    void seeHits(std::span<const Hit> hits);

    /// Fills in its time, its losses and its hits.
    void addToHistory(Moment moment);
    Table historyOf(PlotKind kind) const;
    Table histogramOf(std::size_t histogram) const;
    Table tallyOf(std::size_t index) const;
    Table section() const;

    Simulation& simulation_;
    HitSink allHits_;
    bool plots_ = false;
    int generation_ = 0;
    int epoch_ = 0;
    DiagnosticsSettings settings_;
    std::vector<Measure> measures_;

    std::optional<Observatory> observatory_;
    std::optional<CensusTaker> censusTaker_;
    std::optional<WatchList> watchList_;
    std::vector<Gauge> gauges_;

    std::vector<Observable> moreHistograms_;
    Census census_;
    std::vector<double> talliedSince_;  ///< for each of the scene's tallies
    std::vector<Moment> history_;
    int thinning_ = 1;  ///< the history keeps one sample in this many, and the latest
    Count samples_ = 0;
    std::deque<SectionPoint> section_;
    std::optional<BeamLine> beamLine_;  ///< like the next, only if a plot needs it
    std::optional<FlightTimes> flightTimes_;
};

}  // namespace larmor
