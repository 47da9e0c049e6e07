#include "diagnostics/watch_list.h"

#include <cmath>

namespace larmor {
namespace {

/// A root mean square of changes over that of sizes.
struct Ratio {
    double changes = 0;
    double sizes = 0;

    void add(double change, double size, double weight) {
        if (!std::isfinite(change + size)) return;
        changes = std::hypot(changes, std::sqrt(weight) * change);
        sizes = std::hypot(sizes, std::sqrt(weight) * size);
    }

    double value() const { return changes / sizes; }
};

}  // namespace

Sighting WatchList::sight(Count id, const Life& life, const Particle<double>& state, double time) {
    const Population& source = simulation_.sourceOf(id);
    Sighting seen{source.spec.index, id, life.number, time, observatory_.observe(source, state, time)};
    seen.weight = source.weightOf(id);
    if (const auto known = first_.find(id); known != first_.end() && known->second.life == life.number) {
        seen.atBirth = known->second.atBirth;
        seen.age = known->second.age + (time - known->second.time);
    } else {
        const Birth birth = simulation_.birthOf(id, life);
        seen.atBirth = observatory_.observe(source, birth.state, birth.time);
        seen.age = time - birth.time;
    }
    return seen;
}

std::vector<Sighting> WatchList::aliveAmong(const IdSeries& ids) {
    std::vector<ParticleRecord> records(ids.count);
    if (!records.empty()) simulation_.read(ids.first, records, ids.stride);
    std::vector<Sighting> alive;
    for (Count i = 0; i < ids.count; ++i) {
        if (records[i].status == Status::Alive)
            alive.push_back(sight(ids[i], records[i].life, records[i].state, simulation_.time()));
    }
    return alive;
}

const std::vector<Sighting>& WatchList::look() {
    latest_.clear();
    for (const Population& source : simulation_.model().sources) {
        for (const Sighting& seen : aliveAmong(sampleOf(simulation_.model(), source, size))) {
            latest_.push_back(seen);
            Sighting& first = first_.try_emplace(seen.id, seen).first->second;
            // A file's particle becomes a centre only with its first step.
            const bool unconverted = first.age == 0 && source.file && simulation_.model().guidingCentres;
            if (first.life != seen.life || unconverted) first = seen;
        }
    }
    return latest_;
}

void WatchList::transfer(Archive& archive) {
    archive.table("watched", first_, [](Sighting& seen, const auto& member) {
        member("born_at", seen.life);
        member("time", seen.time);
        member("age", seen.age);
        for (std::size_t i = 0; i < observableCount; ++i) {
            member("now/" + observables()[i].name, seen.now.values[i]);
            member("at_birth/" + observables()[i].name, seen.atBirth.values[i]);
        }
    });
}

Drifts WatchList::drifts() const {
    using enum Observable;
    Ratio energy, moment, momentum;
    const Symmetry symmetry = observatory_.symmetry().value_or(Symmetry{});
    for (const Sighting& seen : latest_) {
        const Observation& now = seen.now;
        const Observation& then = first_.at(seen.id).now;
        const double mass = simulation_.model().sources[seen.source].mass;
        const double kinetic = std::max(now[Energy], then[Energy]);
        energy.add(now[TotalEnergy] - then[TotalEnergy], kinetic, seen.weight);
        moment.add(now[MagneticMoment] - then[MagneticMoment], std::max(now[MagneticMoment], then[MagneticMoment]),
                   seen.weight);
        momentum.add(now[CanonicalMomentum] - then[CanonicalMomentum],
                     length(symmetry.at({now[X], now[Y], now[Z]})) * mass *
                         properSpeed(kinetic / mass, simulation_.model().inverseC2()),
                     seen.weight);
    }
    return {energy.value(), moment.value(), momentum.value()};
}

}  // namespace larmor
