#include "output/openpmd_iteration.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>
#include <stdexcept>

#include <fmt/chrono.h>
#include "formats/openpmd/file.h"

namespace larmor {
namespace {

using hdf5::Object;
using hdf5::Type;

constexpr std::size_t rowsPerWrite = 1 << 16;
constexpr std::size_t nameLengthLimit = 64;
constexpr std::array components{"x", "y", "z"};
constexpr std::array axisMembers{&Vec3d::x, &Vec3d::y, &Vec3d::z};

/// Powers of the SI base units, and of the weight for a macroparticle.
struct Dimension {
    double length = 0, mass = 0, time = 0, current = 0;
    double weight = 0;
};

/// Distinct, and of the characters that the standard allows.
std::vector<std::string> groupNames(const std::vector<SeriesSource>& sources) {
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (const SeriesSource& source : sources) {
        std::string stem;
        for (const char c : source.name.substr(0, nameLengthLimit)) {
            const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
            if (plain || (!stem.empty() && stem.back() != '_')) stem += plain ? c : '_';
        }
        if (stem.ends_with('_')) stem.pop_back();
        if (stem.empty()) stem = "source";
        std::string name = stem;
        for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}_{}", stem, copy);
        names.push_back(name);
    }
    return names;
}

Object asRecord(Object object, const Dimension& dimension, bool macroWeighted = false) {
    object.setList("unitDimension", {dimension.length, dimension.mass, dimension.time, dimension.current, 0, 0, 0});
    object.set("timeOffset", 0.0);
    object.set("macroWeighted", macroWeighted ? 1.0 : 0.0, Type::UInt32);
    object.set("weightingPower", dimension.weight);
    return object;
}

Object addColumn(const Object& parent, const std::string& name, Type type, Count rows) {
    Object column = parent.addDataset(name, type, rows);
    column.set("unitSI", 1.0);
    return column;
}

Object addConstant(const Object& parent, const std::string& name, double value, Count rows) {
    Object constant = parent.addGroup(name);
    constant.set("value", value);
    constant.setList("shape", {double(rows)}, Type::UInt64);
    constant.set("unitSI", 1.0);
    return constant;
}

}  // namespace

Object createOpenPmdSeries(const std::filesystem::path& path, const std::filesystem::path& shownName,
                           const SeriesHeader& header) {
    Object root = Object::createFile(path.string(), shownName.string());
    root.set("openPMD", "1.1.0");
    root.set("openPMDextension", 0.0, Type::UInt32);
    root.set("basePath", "/data/%T/");
    root.set("particlesPath", "particles/");
    root.set("iterationEncoding", "groupBased");
    root.set("iterationFormat", "/data/%T/");
    root.set("software", openpmd::softwareName);
    root.set("softwareVersion", LARMOR_VERSION);
    root.set("date", fmt::format("{:%F %T} +0000", fmt::gmtime(std::time(nullptr))));
    root.set(openpmd::unitsAttribute, header.normalized ? "normalized" : "SI");
    root.set("comment", fmt::format("The dataset /{} is the scene that made this file.{}", openpmd::sceneDataset,
                                    header.normalized ? " Its units are normalized: unitSI has no meaning." : ""));
    root.addGroup("data");
    return root;
}

OpenPmdIteration::OpenPmdIteration(const Object& root, const SeriesHeader& header, const SnapshotMoment& moment,
                                   std::span<const Count> rows)
    : header_(header), rows_(rows.begin(), rows.end()), names_(groupNames(header.sources)) {
    if (rows_.size() != names_.size()) throw std::logic_error("a snapshot needs a count for each source");
    const Object iteration = root.child("data").addGroup(std::to_string(moment.step));
    iteration.set("time", moment.time);
    iteration.set("dt", header.dt);
    iteration.set("timeUnitSI", 1.0);
    particles_ = iteration.addGroup("particles");
    if (!rows_.empty()) openSpecies();
}

void OpenPmdIteration::write(std::span<const ParticleRow> rows) {
    while (!rows.empty()) {
        const unsigned source = rows.front().source;
        std::size_t run = 1;
        while (run < std::min(rows.size(), rowsPerWrite) && rows[run].source == source) ++run;
        advanceTo(source);
        if (!species_ || source != source_ || species_->written + Count(run) > rows_[source])
            throw std::logic_error("a snapshot has rows that it did not announce");
        append(rows.first(run));
        rows = rows.subspan(run);
    }
}

void OpenPmdIteration::finish() {
    advanceTo(rows_.size());
}

void OpenPmdIteration::advanceTo(std::size_t source) {
    while (species_ && source_ < source) {
        closeSpecies();
        if (++source_ < rows_.size()) openSpecies();
    }
}

void OpenPmdIteration::openSpecies() {
    const SeriesSource& source = header_.sources[source_];
    const Count rows = rows_[source_];
    Object group = particles_->addGroup(names_[source_]);
    group.set(openpmd::sourceAttribute, source.name);
    group.set("sourceIndex", double(source_), Type::UInt32);
    asRecord(addConstant(group, "charge", source.charge, rows), {.time = 1, .current = 1, .weight = 1});
    asRecord(addConstant(group, "mass", source.mass, rows), {.mass = 1, .weight = 1});
    const Object offset = asRecord(group.addGroup("positionOffset"), {.length = 1});
    const Object position = asRecord(group.addGroup("position"), {.length = 1});
    const Object momentum = asRecord(group.addGroup("momentum"), {.length = 1, .mass = 1, .time = -1, .weight = 1});
    for (const char* axis : components) addConstant(offset, axis, 0, rows);

    std::vector<Object> reals;
    for (const Object* record : {&position, &momentum}) {
        for (const char* axis : components) reals.push_back(addColumn(*record, axis, Type::Double, rows));
    }
    reals.push_back(asRecord(addColumn(group, "weighting", Type::Double, rows), {.weight = 1}, true));
    reals.push_back(asRecord(addColumn(group, "time", Type::Double, rows), {.time = 1}));
    reals.back().set("comment", "The time of the snapshot, or of the particle's loss or stop.");
    Object id = asRecord(addColumn(group, "id", Type::UInt64, rows), {});
    Object status = asRecord(addColumn(group, "status", Type::UInt8, rows), {});
    status.set("comment",
               fmt::format("{}: alive; {}: not finite; {}: waiting to be emitted; {}: stopped; {}: too many steps; {}: "
                           "left a field map; "
                           "{} + k: absorbed by wall k, counted from 0.",
                           int(Status::Alive), int(Status::NotFinite), int(Status::Waiting), int(Status::Stopped),
                           int(Status::TooManySteps), int(Status::OffMap), int(Status::Absorbed)));
    species_ = Species{std::move(group), std::move(id), std::move(status), std::move(reals)};
    if (header_.guidingCentres) {
        species_->centre = asRecord(addColumn(species_->group, "centre", Type::UInt8, rows), {});
        species_->centre->set("comment", "1: the guiding centre; 0: the particle itself.");
    }
    species_->low.fill(HUGE_VAL);
    species_->high.fill(-HUGE_VAL);
}

void OpenPmdIteration::append(std::span<const ParticleRow> rows) {
    Species& species = *species_;
    const auto put = [&](const Object& column, auto& buffer, const auto& valueOf) {
        std::ranges::transform(rows, buffer.begin(), valueOf);
        column.write(species.written, buffer);
    };
    std::vector<double> reals(rows.size());
    const double mass = header_.sources[source_].mass;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        put(species.reals[axis], reals, [&](const ParticleRow& row) { return row.state.x.*axisMembers[axis]; });
        for (const double x : reals) {
            if (!std::isfinite(x)) continue;
            species.low[axis] = std::min(species.low[axis], x);
            species.high[axis] = std::max(species.high[axis], x);
        }
        put(species.reals[3 + axis], reals,
            [&](const ParticleRow& row) { return mass * row.state.u.*axisMembers[axis]; });
    }
    put(species.reals[6], reals, &ParticleRow::weight);
    put(species.reals[7], reals, &ParticleRow::time);
    std::vector<std::uint64_t> integers(rows.size());
    put(species.id, integers, &ParticleRow::id);
    put(species.status, integers, [](const ParticleRow& row) { return std::uint64_t(row.statusCode()); });
    if (species.centre) put(*species.centre, integers, &ParticleRow::centre);
    species.written += std::ssize(rows);
}

/// Adds one patch, round all the particles.
void OpenPmdIteration::closeSpecies() {
    const Species& species = *species_;
    if (species.written != rows_[source_]) throw std::logic_error("a snapshot lacks rows that it announced");
    const Object patches = species.group.addGroup("particlePatches");
    for (const auto& [name, value] : {std::pair{"numParticles", species.written}, {"numParticlesOffset", 0}})
        asRecord(addColumn(patches, name, Type::UInt64, 1), {}).write(0, std::array{std::uint64_t(value)});
    const Object offset = asRecord(patches.addGroup("offset"), {.length = 1});
    const Object extent = asRecord(patches.addGroup("extent"), {.length = 1});
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool any = species.low[axis] <= species.high[axis];
        const double low = any ? species.low[axis] : 0;
        // The upper bound is outside the patch, even after rounding.
        const double width = any ? std::nextafter(std::nextafter(species.high[axis], HUGE_VAL) - low, HUGE_VAL) : 0;
        addColumn(offset, components[axis], Type::Double, 1).write(0, std::array{low});
        addColumn(extent, components[axis], Type::Double, 1).write(0, std::array{width});
    }
    species_.reset();
}

}  // namespace larmor
