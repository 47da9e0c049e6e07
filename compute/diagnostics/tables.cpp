// The part of Diagnostics that lays out what was measured.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "diagnostics/columns.h"
#include "diagnostics/diagnostics.h"
#include "scene/walls.h"
#include "simulation/symmetry.h"
#include "support/text.h"

namespace larmor {
namespace {

TableColumn particlesColumn(const Model& model) {
    return {"particles", model.weighted() ? "weight" : "particles", ""};
}

bool conservesEnergy(const Model& model) {
    const Graph& graph = model.field.graph;
    const bool periodic = std::ranges::count(model.walls, WallAction::Periodic, &model::Wall::action) > 0;
    if (periodic && (model.potentials.electric != Graph::zero || model.potentials.gravity != Graph::zero)) return false;
    return !model.spaceCharge && model.potentials.complete && !graph[model.potentials.electric].usesTime &&
           !graph[model.potentials.gravity].usesTime;
}

/// Adds the limiter to a cut through a torus, and the cone to a plot of velocities.
void addLandmarks(Table& table, const std::array<Observable, 2>& axes, const Model& model) {
    using enum Observable;
    table.toScale = axes == std::array{AxisDistance, Z} || axes == std::array{ParallelVelocity, PerpendicularVelocity};
    if (const Profile* limiter = model.limiter(); limiter != nullptr && axes == std::array{AxisDistance, Z}) {
        TableMark& outline = table.marks.emplace_back();
        for (int i = 0; i <= limiter->corners; ++i)
            outline.points.push_back(
                {limiter->corner[i % limiter->corners].r, limiter->corner[i % limiter->corners].z});
    }
    if (model.cone && axes == std::array{ParallelVelocity, PerpendicularVelocity}) {
        double speed = 0;
        for (std::size_t row = 0; row < table.rows(); ++row) speed = std::max(speed, table.at(row, 1));
        const double along = speed * std::cos(*model.cone), across = speed * std::sin(*model.cone);
        table.marks.push_back({"loss cone", {{-along, across}, {0, 0}, {along, across}}});
    }
}

/// A row for each bin: its middle along each axis, and its total. The table comes with its columns.
void addBins(Table& table, const model::Tally& tally, std::span<const Interval> ranges, std::span<const double> bins) {
    table.drawn = tally.axes.size() == 1 ? Table::Drawn::Histogram : Table::Drawn::Density;
    for (std::size_t i = 0; i < tally.axes.size(); ++i) {
        table.columns[i].bins = tally.axes[i].bins;
        table.columns[i].logarithmic = tally.axes[i].logarithmic;
    }
    if (std::ranges::any_of(ranges, [](const Interval& range) { return range.low >= range.high; })) return;
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        for (std::size_t i = 0, rest = bin; const model::Tally::Axis& axis : tally.axes) {
            const double middle =
                ranges[i++].at((double(std::exchange(rest, rest / axis.bins) % axis.bins) + 0.5) / axis.bins);
            table.values.push_back(axis.logarithmic ? std::pow(10.0, middle) : middle);
        }
        table.values.push_back(bins[bin]);
    }
}

/// Says what a tally has left out.
std::string missesOf(const TallyResult& result, const Table& table, std::span<const Interval> ranges) {
    std::string note;
    if (result.outside != 0) {
        note = fmt::format(" {:g}% is outside the bins", roundedToDigits(100 * result.outsideShare(), 2));
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            const TableColumn& axis = table.columns[i];
            const auto shownOf = [&](double value) {
                return withPrefix(axis.logarithmic ? std::pow(10.0, value) : value, axis.unit);
            };
            const auto [low, high] = result.extent[i];
            if (low < ranges[i].low || high > ranges[i].high)
                note += fmt::format("; {} spans {} to {}", axis.name, shownOf(low), shownOf(high));
        }
        note += ".";
    }
    if (result.weightless > 0)
        note += fmt::format(" The weight was not a number, or was past 1e38, {}.", counted(result.weightless, "time"));
    return note;
}

}  // namespace

Table Diagnostics::tableOf(PlotKind kind) const {
    switch (kind) {
        case PlotKind::EnergyHistogram: return histogramOf(Census::Energies);
        case PlotKind::PitchHistogram: return histogramOf(Census::Pitches);
        case PlotKind::PhaseSpace: return histogramOf(Census::PhaseSpace);
        case PlotKind::Section: return section();
        default: return historyOf(kind);
    }
}

Table Diagnostics::tableOf(const std::string& plot) const {
    if (const auto what = histogramNamed(plot, simulation_.scene()))
        return histogramOf(Census::More + (std::ranges::find(moreHistograms_, *what) - moreHistograms_.begin()));
    if (const std::optional<BeamPlot> own = beamPlotNamed(plot, simulation_.scene())) {
        if (own == BeamPlot::TimeOfFlight)
            return flightTimes_.value_or(FlightTimes()).tableOf(simulation_.scene(), simulation_.model().normalized);
        return beamLine_ ? beamLine_->tableOf(*own) : BeamLine(simulation_).tableOf(*own);
    }
    const std::vector<std::string> names = plotNamesOf(simulation_.scene());
    const std::size_t index = std::ranges::find(names, plot) - names.begin();
    return index < plotNames.size() ? tableOf(PlotKind(index)) : tallyOf(index - plotNames.size());
}

Table Diagnostics::historyOf(PlotKind kind) const {
    const Model& model = simulation_.model();
    const std::optional<Symmetry>& symmetry = observatory_->symmetry();
    const bool magnetic = std::ranges::any_of(std::span(model.field.components).last(3), std::identity());
    Table table{.columns = {columnOf(Observable::Time, *observatory_)}};
    std::vector<std::function<double(const Moment&)>> lines;
    const auto add = [&](const TableColumn& column, auto line) {
        table.columns.push_back(column);
        lines.emplace_back(line);
    };
    const auto addMean = [&](Observable what) {
        add(columnOf(what, *observatory_),
            [=](const Moment& m) { return m.means[int(what) - int(Observable::Energy)]; });
    };
    const auto name = [&](const std::string& title, const std::string& valueLabel, const std::string& note = "") {
        table.title = title;
        table.valueLabel = valueLabel;
        table.note = note;
    };
    if (kind == PlotKind::Energy) {
        name("Energy", "mean energy",
             model.potentials.complete ? "" : "The scene gives no potential, so there is no total.");
        addMean(Observable::Energy);
        if (model.potentials.electric != Graph::zero || model.potentials.gravity != Graph::zero)
            addMean(Observable::TotalEnergy);
    } else if (kind == PlotKind::EnergyDrift) {
        name("Drift of the energy", "energy drift",
             conservesEnergy(model) ? "The r.m.s. of single particles, over their kinetic energy. It should be 0."
                                    : "These fields can do work, so this need not be 0.");
        add({"energy_drift", "energy", ""}, [](const Moment& m) { return m.drifts.energy; });
    } else if (kind == PlotKind::MagneticMoment) {
        name("Magnetic moment", "mean moment", magnetic ? "" : "There is no magnetic field.");
        if (magnetic) addMean(Observable::MagneticMoment);
        if (magnetic && !history_.empty() && std::isfinite(history_.back().drifts.magneticMoment))
            table.note = fmt::format("Single particles have changed by {:.2g}% r.m.s.",
                                     100 * history_.back().drifts.magneticMoment);
    } else if (kind == PlotKind::CanonicalMomentum) {
        name("Canonical momentum" + (symmetry ? " " + describe(*symmetry) : ""), "mean momentum",
             symmetry ? "" : "No symmetry was found. A typed B needs its potential A.");
        if (symmetry) addMean(Observable::CanonicalMomentum);
        if (symmetry && !history_.empty() && std::isfinite(history_.back().drifts.canonicalMomentum))
            table.note = fmt::format("Single particles have changed by {:.2g}% r.m.s.",
                                     100 * history_.back().drifts.canonicalMomentum);
    } else if (kind == PlotKind::Lost) {
        name("Fraction lost", "lost",
             std::ranges::any_of(model.sources, &Population::respawn) ? "Those that respawn are not counted." : "");
        add({"lost", "lost", "%"}, [&](const Moment& m) { return 100 * m.lost / simulation_.weights().total; });
    } else {
        name("Hits on each wall", model.weighted() ? "weight so far" : "hits so far",
             model.walls.empty() ? "The scene has no walls." : "");
        for (std::size_t i = 0; i < model.walls.size(); ++i)
            add({fmt::format("wall_{}", i), labelOf(simulation_.scene().walls[i], i), ""},
                [=](const Moment& m) { return m.hits[i]; });
    }
    for (const Moment& moment : lines.empty() ? std::span<const Moment>() : history_) {
        // A live plot starts where it was first measured.
        if (table.values.empty() && simulation_.purpose() == Purpose::Pictures && std::isnan(lines[0](moment)))
            continue;
        table.values.push_back(moment.time);
        for (const auto& line : lines) table.values.push_back(line(moment));
    }
    for (std::size_t i = 0; i < gauges_.size() && kind == PlotKind::Lost && !history_.empty(); ++i) {
        const bool ofAll = measures_[i].statistic == Statistic::Lost && measures_[i].wall.text.empty();
        const double theory = ofAll ? gauges_[i].reading().theory : NAN;
        if (std::isfinite(theory))
            table.marks.push_back({"theory", {{history_.front().time, theory}, {history_.back().time, theory}}});
    }
    return table;
}

Table Diagnostics::histogramOf(std::size_t histogram) const {
    const Model& model = simulation_.model();
    Table table{std::array{"Kinetic energies", "Pitch angles", "Phase space",
                           "Histogram"}[std::min<std::size_t>(histogram, Census::More)]};
    if (!censusTaker_) return table;
    const std::vector<double>& bins = census_.bins[histogram];
    const model::Tally& tally = censusTaker_->tallyOf(histogram);
    for (const model::Tally::Axis& axis : tally.axes) {
        table.columns.push_back(columnOf(*axis.like, *observatory_));
        table.present.push_back(*axis.like);
    }
    table.columns.push_back(particlesColumn(model));
    if (histogram != Census::PhaseSpace && std::reduce(bins.begin(), bins.end()) == 0) {
        table.note = histogram != Census::Pitches ? "No particle is in flight." : "No particle is in a magnetic field.";
        return table;
    }
    addBins(table, tally, census_.ranges[histogram], bins);
    if (histogram == Census::PhaseSpace) addLandmarks(table, settings_.phaseSpace, model);
    if (model.cone && histogram == Census::Pitches) {
        const double angle = observatory_->toShown(Observable::Pitch) * *model.cone;
        const double back = observatory_->toShown(Observable::Pitch) * (constants::pi - *model.cone);
        const double top = std::ranges::max(bins);
        table.marks = {{"loss cone", {{angle, 0}, {angle, top}}}, {"", {{back, 0}, {back, top}}}};
    }
    return table;
}

Table Diagnostics::tallyOf(std::size_t index) const {
    const Model& model = simulation_.model();
    const scene::Tally& typed = simulation_.scene().tallies[index];
    const model::Tally& tally = model.tallies[index];
    Table table{typed.name.text};
    std::vector<Observable> plain;
    for (std::size_t i = 0; i < tally.axes.size(); ++i) {
        const model::Tally::Axis& axis = tally.axes[i];
        const bool isObservable = axis.like && model.formulas.inputAt(axis.of) == int(*axis.like);
        if (isObservable && !axis.logarithmic) plain.push_back(*axis.like);
        table.columns.push_back(isObservable ? columnOf(*axis.like, *observatory_)
                                             : TableColumn{fmt::format("axis_{}", i), typed.axes[i].of.text,
                                                           axis.like ? observatory_->unitOf(*axis.like) : ""});
    }
    const bool ofHits = tally.wall >= 0, counts = tally.weight == Graph::one;
    table.columns.push_back({"total",
                             counts ? (!ofHits            ? "time spent"
                                       : model.weighted() ? "weight"
                                                          : "hits")
                                    : fmt::format("{} {}{}", ofHits ? "sum of" : "time integral of", typed.weight.text,
                                                  model.normalized ? "" : ", in SI"),
                             counts && !ofHits ? observatory_->unitOf(Observable::Time) : ""});
    TallyResult result = simulation_.tallies()->read(index);
    const std::vector<Interval>& ranges = simulation_.tallies()->rangesOf(index);
    const double entry = ofHits ? 1 : std::abs(simulation_.plan().dt);
    for (double& bin : result.bins) bin *= entry;
    result.outside *= entry;
    addBins(table, tally, ranges, result.bins);
    table.note = missesOf(result, table, ranges);
    table.leavesSomeOut = !table.note.empty();
    if (std::isnan(result.outsideShare()))
        table.note += ofHits ? " No particle has hit this wall." : " Nothing has been counted.";
    if (talliedSince_[index] != 0)
        table.note +=
            fmt::format(" Since t = {}.", withPrefix(talliedSince_[index], observatory_->unitOf(Observable::Time)));
    table.note = trimmed(table.note);
    if (tally.axes.size() == 2 && plain.size() == 2) addLandmarks(table, {plain[0], plain[1]}, model);
    return table;
}

Table Diagnostics::section() const {
    Table table{"Poincaré section",
                "Add a wall that is a plane and counts.",
                Table::Drawn::Points,
                "",
                {columnOf(settings_.section[0], *observatory_),
                 columnOf(settings_.section[1], *observatory_),
                 {"id", "particle", ""},
                 columnOf(Observable::Time, *observatory_)}};
    if (const std::optional<std::size_t> wall = sectionWallOf(simulation_.scene())) {
        if (simulation_.model().walls[*wall].action != WallAction::Detect) table.title = "Hits";
        table.note =
            fmt::format("{}{} at {}, coloured by particle.", section_.size() == sectionPointLimit ? "The latest " : "",
                        counted(std::ssize(section_), "hit"), labelOf(simulation_.scene().walls[*wall], *wall));
    }
    const bool weighted = simulation_.model().weighted();
    if (weighted) table.columns.push_back({"weight", "weight", ""});
    for (const auto& [across, up, id, time] : section_) {
        table.values.insert(table.values.end(), {across, up, id, time});
        if (weighted) table.values.push_back(simulation_.sourceOf(Count(id)).weightOf(Count(id)));
    }
    addLandmarks(table, settings_.section, simulation_.model());
    return table;
}

}  // namespace larmor
