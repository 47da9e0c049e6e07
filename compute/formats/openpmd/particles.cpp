#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/openpmd/file.h"
#include "formats/openpmd/openpmd.h"
#include "kernel/math/constants.h"
#include "support/text.h"

namespace larmor {
namespace {

using namespace openpmd;
using hdf5::Object;

constexpr Count unstoredLimit = 1'000'000;  // particles that a file may describe by constants alone
constexpr double sameness = 1e-5;           // float32 values, divided by float32 weights

Object chooseSpecies(const Object& root, const Object& iteration, const std::string& wanted) {
    std::vector<Object> species = speciesOf(root, iteration);
    if (species.empty()) iteration.fail("this snapshot has no particles");
    if (wanted.empty() && species.size() == 1) return std::move(species.front());
    std::vector<std::string> names;
    std::vector<Object*> bySource;
    for (Object& one : species) {
        if (one.name() == wanted) return std::move(one);
        if (!wanted.empty() && (one.text(sourceAttribute) == wanted || speciesNameOf(one) == wanted))
            bySource.push_back(&one);
        names.push_back(one.name());
    }
    if (bySource.size() == 1) return std::move(*bySource.front());
    const std::string problem =
        wanted.empty() || bySource.size() > 1 ? "there are several species" : "there is no species '" + wanted + "'";
    iteration.fail(fmt::format("{}; set group to {}", problem, listAlternatives(names)));
}

/// One number of every particle.
struct Column {
    Component data;
    double power = 0;  ///< the values are those of a real particle times its weight to this power
};

/// A column that adds to one coordinate of the states.
struct StateColumn {
    Column column;
    Vec3d Particle<double>::* vector;
    double Vec3d::* axis;
};

/// Reads a column at a time, so that each chunk of the file is decompressed once.
class SpeciesReader {
public:
    SpeciesReader(const Object& species, bool fromLarmor, const ImportOptions& options, ParticleList& list)
        : species_(species), list_(list), report_(list.report), fromLarmor_(fromLarmor) {
        openVector("position", &Particle<double>::x, options.lengthUnit, true);
        if (states_.empty()) species.child("position").fail("it has no components");
        openVector("positionOffset", &Particle<double>::x, options.lengthUnit, false);
        openVector("momentum", &Particle<double>::u, std::nullopt, true);
        openVector("momentumOffset", &Particle<double>::u, std::nullopt, false);
        weighting_ = openScalar("weighting");
        const bool inCoulombs = !weighting_;
        if (inCoulombs) weighting_ = openScalar("weight");
        if (inCoulombs && weighting_) {
            weighting_->data.factor /= constants::elementaryCharge;
            report_.facts.emplace_back("Each weight is the particle's charge, counted in e.");
        }
        for (const char* name : {"time", "timeOffset"}) {
            if (std::optional<Column> time = openScalar(name)) times_.push_back(std::move(*time));
        }
        charge_ = openScalar("charge");
        mass_ = openScalar("mass");
        status_ = openScalar(fromLarmor ? "status" : "particleStatus");
        if (fromLarmor) centre_ = openScalar("centre");
        if (!anyStored_ && count_ > unstoredLimit)
            species.fail(fmt::format("it claims {}, but stores none", counted(count_, "particle")));
        noteConventions();
    }

    void read(const ImportProgress& progress) {
        Meter meter(progress, double(count_) * columns_);
        kept_.assign(count_, true);
        if (status_) readStatus(meter);
        if (weighting_) readWeights(meter);
        list_.states.resize(count_);
        for (const StateColumn& state : states_) {
            forEachKept(state.column, meter, [&](Count i, double value) {
                double& sum = list_.states[i].*state.vector.*state.axis;
                sum += value;
                if (!std::isfinite(sum))
                    state.column.data.object.fail(fmt::format("the value of particle {} is too large", i));
            });
        }
        if (!times_.empty()) list_.times.resize(count_);
        for (const Column& time : times_) {
            forEachKept(time, meter, [&](Count i, double value) {
                list_.times[i] += value;
                if (!std::isfinite(list_.times[i]))
                    time.data.object.fail(fmt::format("the value of particle {} is too large", i));
            });
        }
        if (centre_) {
            forEachKept(*centre_, meter, [&](Count, double flag) { list_.centres.push_back(flag != 0 ? 1 : 0); });
        }
        if (charge_) list_.charge = commonValue(*charge_, meter);
        if (mass_) list_.mass = commonValue(*mass_, meter);
        if (list_.mass && *list_.mass <= 0) mass_->data.object.fail("the mass is not positive");
        compact();
        meter.finish();
    }

private:
    Column open(const Object& record, Object object, std::optional<double> unit, const std::string& key) {
        Column column{Component(std::move(object))};
        Component& data = column.data;
        if (data.shape.size() != 1) data.object.fail(fmt::format("its rank is {}, not 1", data.shape.size()));
        if (columns_++ == 0) count_ = data.shape[0];
        if (data.shape[0] != count_) {
            data.object.fail(
                fmt::format("it has {}, but position has {}", counted(data.shape[0], "value"), withSeparators(count_)));
        }
        if (count_ == 0) species_.fail("this species has no particles");
        if (count_ > listedParticleLimit) {
            data.object.fail(fmt::format("its {} are past the limit of {}", counted(count_, "particle"),
                                         withSeparators(listedParticleLimit)));
        }
        if (!data.constant) {
            data.object.checkStored();
            if (data.object.isComplex()) data.object.fail("the values are complex");
            anyStored_ = true;
        }
        data.takeUnit(unit, key, report_);
        if (record.name() != "weighting" && record.number("macroWeighted").value_or(0) != 0) {
            const std::optional<double> power = record.number("weightingPower");
            if (!power) record.fail("it is macroWeighted, but has no weightingPower");
            column.power = *power;
            if (*power != 0 && !species_.find("weighting"))
                report_.assume("Some records are macroWeighted, but there is no weighting; it is taken as 1.");
            dividesByWeight_ = dividesByWeight_ || *power != 0;
        }
        return column;
    }

    std::optional<Column> openScalar(const std::string& name) {
        const std::optional<Object> record = species_.find(name);
        if (!record) return std::nullopt;
        return open(*record, species_.child(name), std::nullopt, "");
    }

    void openVector(const std::string& name, Vec3d Particle<double>::* vector, std::optional<double> unit,
                    bool expected) {
        const std::optional<Object> record = species_.find(name);
        if (!record) {
            if (expected) report_.assume(fmt::format("The file has no {}, which is taken as 0.", name));
            return;
        }
        if (record->isDataset() || record->has("value")) record->fail("this is not a vector: it has no components");
        const std::string key = vector == &Particle<double>::x ? "length_unit" : "";
        for (const auto& [letter, axis] : {std::pair{"x", &Vec3d::x}, {"y", &Vec3d::y}, {"z", &Vec3d::z}}) {
            if (std::optional<Object> component = record->find(letter)) {
                states_.push_back({open(*record, std::move(*component), unit, key), vector, axis});
            } else if (record->find("r")) {
                record->fail("the components are cylindrical; only x, y and z are read");
            } else if (expected) {
                report_.assume(fmt::format("The file has no {} along {}, which is taken as 0.", name, letter));
            }
        }
    }

    void noteConventions() {
        const std::optional<Object> momentum = species_.find("momentum");
        if (!momentum) return;
        if (species_.find("weighting") && !momentum->has("macroWeighted"))
            report_.assume("The momentum has no macroWeighted, and is taken to be that of one real particle.");
        if (momentum->number("timeOffset").value_or(0) != species_.child("position").number("timeOffset").value_or(0))
            report_.assume("Position and momentum differ in timeOffset, but are taken to be of the same instant.");
    }

    /// Visits the value for one real particle.
    template <class Visit>
    void forEachKept(const Column& column, Meter& meter, const Visit& visit) const {
        const bool divide = column.power != 0 && !list_.weights.empty();
        const auto visitRun = [&](Count first, std::span<const double> values) {
            for (Count i = first; i < first + std::ssize(values); ++i) {
                if (!kept_[i]) continue;
                const double value = values[i - first] / (divide ? std::pow(list_.weights[i], column.power) : 1);
                if (!std::isfinite(value))
                    column.data.object.fail(fmt::format("the value of particle {} is not finite", i));
                visit(i, value);
            }
        };
        column.data.read(visitRun, meter);
    }

    void noteLeftOut(Count count, const char* why) {
        if (count > 0) report_.facts.push_back(fmt::format("Left out: {} {}.", counted(count, "particle"), why));
    }

    void readStatus(Meter& meter) {
        // BeamPhysics has 1 for a particle in flight and 0 for one on the cathode; probes and losses have other codes.
        const double alive = fromLarmor_ ? double(Status::Alive) : 1;
        Count lost = 0, waiting = 0, onCathode = 0;
        forEachKept(*status_, meter, [&](Count i, double code) {
            if (code == alive) return;
            kept_[i] = !fromLarmor_ && code == 0;
            ++(kept_[i] ? onCathode : fromLarmor_ && code == double(Status::Waiting) ? waiting : lost);
        });
        noteLeftOut(lost, fromLarmor_ ? "already lost or stopped" : "already lost, or a probe");
        noteLeftOut(waiting, "waiting to be emitted");
        if (onCathode > 0)
            report_.facts.push_back(fmt::format("On the cathode, and kept: {}.", counted(onCathode, "particle")));
        if (lost + waiting == count_) species_.fail("every particle is lost or waiting; choose another snapshot");
    }

    void readWeights(Meter& meter) {
        const Object& object = weighting_->data.object;
        list_.weights.resize(count_);
        Count weightless = 0;
        forEachKept(*weighting_, meter, [&](Count i, double weight) {
            if (weight < 0) object.fail(fmt::format("the weight of particle {} is negative", i));
            list_.weights[i] = weight;
            if (weight > 0 || !dividesByWeight_) return;
            kept_[i] = false;
            ++weightless;
        });
        if (std::ranges::count(list_.weights, 0.0) == count_) object.fail("every weight is 0");
        noteLeftOut(weightless, "of weight 0, whose weighted records say nothing");
    }

    std::optional<double> commonValue(const Column& column, Meter& meter) {
        std::optional<double> common;
        bool varies = false;
        forEachKept(column, meter, [&](Count, double value) {
            if (!common) common = value;
            varies = varies || std::abs(value - *common) > sameness * std::abs(*common);
        });
        if (!varies) return common;
        report_.assume(fmt::format("The {} differs between particles, and is not used.", column.data.object.name()));
        return std::nullopt;
    }

    void compact() {
        Count next = 0;
        for (Count i = 0; i < count_; ++i) {
            if (!kept_[i]) continue;
            if (weighting_) list_.weights[next] = list_.weights[i];
            if (!times_.empty()) list_.times[next] = list_.times[i];
            list_.states[next++] = list_.states[i];
        }
        list_.states.resize(next);
        if (!times_.empty()) list_.times.resize(next);
        if (weighting_) list_.weights.resize(next);
    }

    const Object& species_;
    ParticleList& list_;
    ImportReport& report_;
    bool fromLarmor_;
    std::vector<StateColumn> states_;
    std::vector<Column> times_;  ///< which add up
    std::optional<Column> weighting_, charge_, mass_, status_, centre_;
    Count count_ = 0;
    int columns_ = 0;
    bool anyStored_ = false;
    bool dividesByWeight_ = false;
    std::vector<bool> kept_;
};

}  // namespace

ParticleList readOpenPmdParticles(const std::string& path, const ImportOptions& options,
                                  const ImportProgress& progress) {
    const Object root = openRoot(path);
    ParticleList list{.motion = ParticleList::Motion::Momentum, .report = {formatOf(root)}};
    const Moments iterations(root, "basePath");
    if (iterations.empty()) root.fail("this file has no iterations");
    const Object species = chooseSpecies(root, iterations.choose(options.snapshot, list.report), options.group);
    list.report.facts.push_back(fmt::format("The species is {}.", speciesNameOf(species)));
    list.species = species.text("speciesType");
    const bool fromLarmor = root.text("software") == softwareName;
    if (fromLarmor && root.text(unitsAttribute) == "normalized")
        list.report.assume("The file is in normalized units; its numbers are taken as they stand.");
    if (options.velocityUnit) list.report.assume("The file holds momenta, so velocity_unit is not used.");
    SpeciesReader(species, fromLarmor, options, list).read(progress);
    return list;
}

}  // namespace larmor
