#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>
#include <utility>

#include "formats/tables/columns.h"
#include "formats/tables/rows.h"
#include "formats/tables/tables.h"
#include "kernel/motion/kinematics.h"
#include "support/text.h"

namespace larmor {
namespace {

struct ParticleColumns {
    VectorColumns position, motion;
    std::optional<ColumnWithUnit> time;
    std::optional<std::size_t> weight, id, source, status, energy, charge, mass, centre;
};

/// What one snapshot's rows hold.
struct Snapshot {
    std::vector<Particle<double>> states;
    std::vector<double> weights, times;
    std::vector<unsigned char> centres;
    std::vector<std::string_view> sources;  ///< the first few
    Count notAlive = 0;
    std::optional<std::pair<double, double>> chargeAndMass;
};

ParticleColumns chooseColumns(const TableLayout& layout, const ImportOptions& options, ParticleList& list) {
    using enum ColumnKind;
    TableColumns columns(layout, options, list.report);
    const ColumnKind motion = columns.hasAny(Velocity, "xyz")    ? Velocity
                              : columns.hasAny(GammaBeta, "xyz") ? GammaBeta
                                                                 : Momentum;
    if (!columns.hasAny(Position, "xyz") || !columns.hasAny(motion, "xyz")) {
        throw InputError(layout.placeOf(0),
                         "a table of particles needs the columns x, y, z and either vx, vy, vz or "
                         "px, py, pz; name the columns in `columns`");
    }
    for (const ColumnKind kind : {Position, motion}) {
        if (columns.hasAny(kind, "r") && !columns.hasAny(kind, "xy"))
            throw InputError(layout.placeOf(*columns.find(kind, 'r')),
                             "particles must be given along x, y and z, not r");
    }
    if (motion == Momentum && options.velocityUnit) {
        throw InputError({.file = layout.file, .key = "velocity_unit"},
                         "the table holds momenta; give their unit in `columns`, as in \"px [MeV/c]\"");
    }
    ParticleColumns chosen{columns.takeVector(Position, "xyz"), columns.takeVector(motion, "xyz")};
    columns.reportZeros(Position, "xyz", chosen.position);
    columns.reportZeros(motion, "xyz", chosen.motion);
    if (motion == Velocity && options.restEnergy > 0) chosen.energy = columns.take(Energy);
    if (motion == GammaBeta) std::tie(chosen.charge, chosen.mass) = std::pair(columns.take(Charge), columns.take(Mass));
    list.motion = motion == Momentum                     ? ParticleList::Motion::Momentum
                  : motion == GammaBeta || chosen.energy ? ParticleList::Motion::ProperVelocity
                                                         : ParticleList::Motion::Velocity;
    chosen.weight = columns.take(Weight);
    chosen.centre = columns.take(Centre);
    chosen.source = columns.take(Source);
    chosen.status = columns.take(ColumnKind::Status);
    chosen.time = columns.takeVector(Time, std::string(1, 0))[0];
    // A bare list's ids may come in any order, and mark no snapshots.
    if (chosen.status || chosen.time) chosen.id = columns.take(Id);
    columns.reportUnused();
    if (!options.group.empty() && !chosen.source)
        throw InputError({.file = layout.file, .key = "group"}, "the table has no source column to pick from");
    return chosen;
}

/// Near c, the digits of v no longer tell γ. An energy that agrees with them does.
Vec3d properVelocityIn(TableRows& rows, const ParticleColumns& columns, const ImportOptions& options) {
    const Vec3d v = rows.vector(columns.motion);
    const double c = options.lightSpeed, beta2 = dot(v, v) / (c * c);
    const double gamma = 1 + pointNumber(rows.cell(*columns.energy)).value_or(0) / options.restEnergy;
    if (beta2 > 0.5 && std::abs(1 - beta2 - 1 / (gamma * gamma)) < 4e-15)
        return c * std::sqrt(gamma * gamma - 1) * unit(v);
    if (beta2 >= 1)
        throw InputError(rows.placeOf(0),
                         fmt::format("this particle moves at {:.4g} times the speed of light", std::sqrt(beta2)));
    return properVelocity(v, 1 / (c * c));
}

void addRow(TableRows& rows, const ParticleColumns& columns, const ImportOptions& options, Snapshot& snapshot) {
    if (columns.source) {
        constexpr std::size_t sourcesKept = 16;
        const std::string_view source = rows.cell(*columns.source);
        if (snapshot.sources.size() < sourcesKept && std::ranges::count(snapshot.sources, source) == 0)
            snapshot.sources.push_back(source);
        if (!options.group.empty() && source != options.group) return;
    }
    if (columns.status && !equalIgnoringCase(rows.cell(*columns.status), "alive")) {
        ++snapshot.notAlive;
        return;
    }
    if (std::ssize(snapshot.states) == listedParticleLimit)
        throw InputError(rows.placeOf(0),
                         fmt::format("the table is past the limit of {}", counted(listedParticleLimit, "particle")));
    snapshot.states.push_back({rows.vector(columns.position), columns.energy ? properVelocityIn(rows, columns, options)
                                                                             : rows.vector(columns.motion)});
    if (columns.charge && columns.mass) {
        const std::pair own(rows.finiteNumber(*columns.charge), rows.finiteNumber(*columns.mass));
        if (std::exchange(snapshot.chargeAndMass, own).value_or(own) != own)
            throw InputError(rows.placeOf(*columns.charge),
                             "this row is of another species; give each a file of its own");
    }
    if (columns.time) snapshot.times.push_back(columns.time->inSi * rows.finiteNumber(columns.time->index));
    if (columns.centre) {
        const double flag = rows.finiteNumber(*columns.centre);
        if (flag != 0 && flag != 1)
            throw InputError(rows.placeOf(*columns.centre), "expected 1 for a guiding centre, or 0 for a particle");
        snapshot.centres.push_back(flag == 1 ? 1 : 0);
    }
    if (!columns.weight) return;
    snapshot.weights.push_back(rows.finiteNumber(*columns.weight));
    if (snapshot.weights.back() < 0) throw InputError(rows.placeOf(*columns.weight), "a weight cannot be negative");
}

void checkSnapshot(const Snapshot& snapshot, const std::string& file, const std::string& group) {
    std::vector<std::string> sources(snapshot.sources.size());
    std::ranges::transform(snapshot.sources, sources.begin(), excerpt);
    if (group.empty() && sources.size() > 1)
        throw InputError({file}, fmt::format("the table holds the sources {}; pick one with `group`", listed(sources)));
    if (snapshot.states.empty() && snapshot.notAlive == 0) {
        throw InputError({.file = file, .key = "group"},
                         fmt::format("no row has the source {}; the table holds {}", excerpt(group), listed(sources)));
    }
    if (snapshot.states.empty())
        throw InputError({file}, fmt::format("no particle is alive among the {} of this snapshot; if the status column "
                                             "means something else, skip it with \"-\" in `columns`",
                                             counted(snapshot.notAlive, "row")));
    if (!snapshot.weights.empty() && std::ranges::max(snapshot.weights) == 0)
        throw InputError({file}, "every weight is 0");
}

}  // namespace

ParticleList readParticleTable(std::string_view text, const std::string& name, const ImportOptions& options,
                               const ImportProgress& progress) {
    const TableLayout layout = layoutOf(text, name, options);
    ParticleList list{.report = {.format = layout.formatName()}};
    const ParticleColumns columns = chooseColumns(layout, options, list);

    Snapshot snapshot;
    Count current = 0;
    double lastId = -std::numeric_limits<double>::infinity();
    std::unordered_set<double> ids;
    TableRows rows(layout, options.decimal, progress);
    while (rows.next()) {
        if (columns.id) {
            const double id = rows.finiteNumber(*columns.id);
            // Larmor's own tables, which have a status, are in order of id. Others need not be.
            if (columns.status ? id <= lastId : !ids.insert(id).second) {
                ids = {id};
                ++current;
                if (!options.snapshot) snapshot = {};
            }
            lastId = id;
        }
        if (options.snapshot.value_or(current) == current) addRow(rows, columns, options, snapshot);
    }
    const Count chosen = options.snapshot.value_or(current);
    if (chosen < 0 || chosen > current) {
        throw InputError({.file = name, .key = "snapshot"},
                         fmt::format("there is no snapshot {}: the table holds {}, counted from 0", chosen,
                                     counted(current + 1, "snapshot")));
    }
    checkSnapshot(snapshot, name, options.group);

    ImportReport& report = list.report;
    rows.describe(report);
    if (current > 0 && options.snapshot) {
        report.facts.push_back(fmt::format("The table holds {}; number {}, counted from 0, is used.",
                                           counted(current + 1, "snapshot"), chosen));
    } else if (current > 0) {
        report.assume(fmt::format("The table holds {}; the last is used.", counted(current + 1, "snapshot")),
                      "snapshot");
    }
    if (!options.group.empty())
        report.facts.push_back(fmt::format("Only the rows of source {} are used.", excerpt(options.group)));
    if (snapshot.notAlive > 0)
        report.facts.push_back(
            fmt::format("Left out {} whose status is not alive.", counted(snapshot.notAlive, "row")));
    if (snapshot.chargeAndMass) std::tie(list.charge, list.mass) = *snapshot.chargeAndMass;
    list.states = std::move(snapshot.states);
    list.weights = std::move(snapshot.weights);
    list.times = std::move(snapshot.times);
    list.centres = std::move(snapshot.centres);
    if (progress) progress(1);
    return list;
}

}  // namespace larmor
