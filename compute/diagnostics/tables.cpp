// The part of Diagnostics that lays out what was measured.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "diagnostics/diagnostics.h"
#include "diagnostics/symmetry.h"
#include "scene/walls.h"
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
    return model.potentials.complete && !graph[model.potentials.electric].usesTime &&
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

}  // namespace

Table Diagnostics::tableOf(PlotKind kind) const {
    switch (kind) {
        case PlotKind::EnergyHistogram: return histogramOf(EnergyAxis);
        case PlotKind::PitchHistogram: return histogramOf(PitchAxis);
        case PlotKind::PhaseSpace: return phaseSpace();
        case PlotKind::Section: return section();
        default: return historyOf(kind);
    }
}

Table Diagnostics::historyOf(PlotKind kind) const {
    const Model& model = simulation_.model();
    const std::optional<Symmetry<double>>& symmetry = observatory_->symmetry();
    const bool magnetic = std::ranges::any_of(std::span(model.field.components).last(3), std::identity());
    Table table{.columns = {timeColumn(model)}};
    std::vector<std::function<double(const Moment&)>> lines;
    const auto add = [&](const TableColumn& column, auto line) {
        table.columns.push_back(column);
        lines.emplace_back(line);
    };
    const auto addMean = [&](Observable what) {
        add(observatory_->columnOf(what),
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
        table.values.push_back(moment.time);
        for (const auto& line : lines) table.values.push_back(line(moment));
    }
    for (std::size_t i = 0; i < gauges_.size() && kind == PlotKind::Lost && !history_.empty(); ++i) {
        const double theory = measures_[i].statistic == Statistic::Lost ? gauges_[i].reading().theory : NAN;
        if (std::isfinite(theory))
            table.marks.push_back({"theory", {{history_.front().time, theory}, {history_.back().time, theory}}});
    }
    return table;
}

Table Diagnostics::histogramOf(CensusAxis axis) const {
    const bool energy = axis == EnergyAxis;
    Table table{energy ? "Kinetic energies" : "Pitch angles",
                "",
                Table::Drawn::Histogram,
                "",
                {observatory_->columnOf(energy ? Observable::Energy : Observable::Pitch),
                 particlesColumn(simulation_.model())}};
    if (census_.bins.empty()) return table;
    const auto bins = std::span(census_.bins).subspan(energy ? 0 : histogramBins, histogramBins);
    if (std::reduce(bins.begin(), bins.end()) == 0) {
        table.note = energy ? "No particle is in flight." : "No particle is in a magnetic field.";
        return table;
    }
    for (int bin = 0; bin < histogramBins; ++bin)
        table.values.insert(table.values.end(), {census_.ranges[axis].at((bin + 0.5) / histogramBins), bins[bin]});
    if (const std::optional<double> cone = simulation_.model().cone; cone && !energy) {
        const double angle = observatory_->toShown(Observable::Pitch) * *cone;
        const double back = observatory_->toShown(Observable::Pitch) * (constants::pi - *cone);
        const double top = std::ranges::max(bins);
        table.marks = {{"loss cone", {{angle, 0}, {angle, top}}}, {"", {{back, 0}, {back, top}}}};
    }
    return table;
}

Table Diagnostics::phaseSpace() const {
    Table table{"Phase space",
                "",
                Table::Drawn::Density,
                "",
                {observatory_->columnOf(settings_.phaseSpace[0]), observatory_->columnOf(settings_.phaseSpace[1]),
                 particlesColumn(simulation_.model())}};
    for (int row = 0; row < phaseSpaceBins && !census_.bins.empty(); ++row) {
        for (int column = 0; column < phaseSpaceBins; ++column) {
            table.values.insert(table.values.end(), {census_.ranges[AcrossAxis].at((column + 0.5) / phaseSpaceBins),
                                                     census_.ranges[UpAxis].at((row + 0.5) / phaseSpaceBins),
                                                     census_.bins[2 * histogramBins + row * phaseSpaceBins + column]});
        }
    }
    addLandmarks(table, settings_.phaseSpace, simulation_.model());
    return table;
}

Table Diagnostics::section() const {
    Table table{"Poincaré section",
                "Add a wall that is a plane and counts.",
                Table::Drawn::Points,
                "",
                {observatory_->columnOf(settings_.section[0]),
                 observatory_->columnOf(settings_.section[1]),
                 {"id", "particle", ""},
                 timeColumn(simulation_.model())}};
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
