// The part of Simulation that saves and restores its state.
#include <algorithm>
#include <cmath>

#include "simulation/simulation.h"

namespace larmor {
namespace {

constexpr Count particlesPerTransfer = 1 << 20;

bool isPlausible(const Counters& counters, Count particles) {
    const auto most = static_cast<unsigned long long>(particles);
    return counters.losses.particles <= most && counters.stopped <= most - counters.losses.particles &&
           std::abs(Count(counters.started)) <= particles && counters.absorbed <= counters.losses.particles &&
           counters.losses.offMap <= counters.losses.particles && counters.respawned < 1ULL << 62;
}

void transferCounters(Archive& archive, Counters& counters) {
    archive("counters/lost", counters.losses.particles);
    archive("counters/steps_taken", counters.losses.stepsTaken);
    archive("counters/left_map", counters.losses.offMap);
    archive("counters/lost_weight", counters.losses.weight);
    archive("counters/lost_squares", counters.losses.squares);
    archive("counters/absorbed", counters.absorbed);
    archive("counters/stopped", counters.stopped);
    archive("counters/exhausted", counters.exhausted);
    archive("counters/became_orbits", counters.becameOrbits);
    archive("counters/became_centres", counters.becameCentres);
    archive("counters/last_end", counters.lastEnd);
    archive("counters/started", counters.started);
    archive("counters/respawned", counters.respawned);
    archive("counters/respawned_off_map", counters.respawnedOffMap);
    archive("counters/hits", counters.hits);
    archive("counters/hit_weights", counters.hitWeights);
}

void transferExtremes(Archive& archive, Extremes& extremes) {
    archive("extremes/gyro_angle", extremes.gyroAngle);
    archive("extremes/change_angle", extremes.changeAngle);
    archive("extremes/speed", extremes.speed);
    archive("extremes/steps_rounded_away", extremes.stepsRoundedAway);
    archive("extremes/plasma_angle", extremes.plasmaAngle);
    archive("extremes/velocity_spread", extremes.velocitySpread);
    archive("extremes/coarse_cells", extremes.coarseCells);
}

/// Empty for a column that the scene has no need of.
template <class Item>
std::vector<Item> chunkOf(const ParticleStore& store, std::string_view name, Count first) {
    const ParticleColumn* column = store.layout.find(name);
    std::vector<Item> items(column != nullptr ? std::min(particlesPerTransfer, store.layout.count() - first) : 0);
    if (column != nullptr) store.memory().copyOut(items.data(), column->offsetOf(first), items.size() * sizeof(Item));
    return items;
}

template <class Item, class Test>
bool holdsForAll(const ParticleStore& store, std::string_view name, const Test& test) {
    for (Count first = 0; first < store.layout.count(); first += particlesPerTransfer) {
        if (!std::ranges::all_of(chunkOf<Item>(store, name, first), test)) return false;
    }
    return true;
}

/// Of the live particles that have a time of their own, in steps. It is empty, the wrong way round, if there is none.
Interval ownTimesIn(const ParticleStore& store) {
    Interval all{HUGE_VAL, -HUGE_VAL};
    for (Count first = 0; first < store.layout.count(); first += particlesPerTransfer) {
        const std::vector<Status> statuses = chunkOf<Status>(store, "status", first);
        const std::vector<Pace> paces = chunkOf<Pace>(store, "pace", first);
        const std::vector<double> times = chunkOf<double>(store, "loss_time", first);
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (statuses[i] != Status::Alive || paces[i].stints == 0) continue;
            all = {std::isnan(times[i]) ? -HUGE_VAL : std::min(all.low, times[i]), std::max(all.high, times[i])};
        }
    }
    return all;
}

/// These numbers are used as indices and counts, or say that another column is.
bool holdsPlausibleParticles(const ParticleStore& store, std::size_t walls) {
    const auto isPlausible = [&, lateBirths = store.layout.find("born_at") != nullptr](Status status) {
        return status == Status::Alive || status == Status::NotFinite || status == Status::TooManySteps ||
               status == Status::Stopped || status == Status::OffMap || (status == Status::Waiting && lateBirths) ||
               (status == Status::Absorbed && walls > 0);
    };
    return holdsForAll<Status>(store, "status", isPlausible) &&
           holdsForAll<unsigned char>(store, "wall", [&](unsigned char wall) { return wall < walls; }) &&
           holdsForAll<Count>(store, "born_at", [](Count step) { return step >= 0 && step <= stepLimit; }) &&
           holdsForAll<float>(store, "centre_step", [](float step) { return std::isfinite(step); }) &&
           holdsForAll<double>(store, "birth_time", [](double time) { return std::isfinite(time); });
}

}  // namespace

void Simulation::transfer(Archive& archive) {
    Counters total = counters();
    Count dropped = ranks().sum(droppedHits_);
    archive("clock/step", step_);
    archive("clock/own_steps", ownSteps_);
    archive("clock/origin_step", originStep_);
    archive("clock/origin_time", originTime_);
    archive("clock/shortfall", shortfall_);
    archive.expect(shortfall_ >= 0 && shortfall_ < 1 && (shortfall_ == 0 || step_ > 0));
    transferExtremes(archive, seen_);
    transferCounters(archive, total);
    archive("counters/dropped_hits", dropped);
    archive.expect(0 <= ownSteps_ && ownSteps_ <= step_ && 0 <= originStep_ && originStep_ <= step_ &&
                   step_ <= stepLimit && std::isfinite(originTime_) && 0 <= dropped && dropped < Count(1) << 62 &&
                   isPlausible(total, model().particles()));
    if (archive.restoring()) {
        total.logged = 0;  // the log itself is not saved
        total.unfinished = total.orbiting = 0;
        // Only their sums count, so one process takes them all.
        passed_ = ranks().leads() ? total : Counters{};
        backend().setCounters(passed_);
        droppedHits_ = ranks().leads() ? dropped : 0;
    }
    if (tallies_) tallies_->transfer(archive);
    if (loads_) loads_->transfer(archive);
    for (const ParticleColumn& column : store_.layout.columns()) transferColumn(archive, column);
    if (!archive.restoring()) return;
    archive.expect(ranks().sum(Count(!holdsPlausibleParticles(store_, model().walls.size()))) == 0);
    if (!archive.savedSize("particles/birth_time")) restoreBirthTimes();
    const Interval own = ownTimesIn(store_);
    archive.expect(ranks().sum(Count(own.low < double(step_ - 1))) == 0);
    if (ranks().sum(Count(own.low <= own.high && !plan().ownTimes)) > 0)
        throw InputError("the particles of this checkpoint are amid steps of their own; go on with dt = \"auto\"");
    if (purpose_ == Purpose::Numbers &&
        ranks().sum(Count(own.high > double(plan().steps) - plan().shortfall + 1e-6)) > 0)
        throw InputError("some particles of this checkpoint are already beyond the run's end; give it a later one");
}

/// In format 1, each life began at the whole step that is its number.
void Simulation::restoreBirthTimes() {
    const ParticleColumn* column = store_.layout.find("birth_time");
    if (column == nullptr) return;
    for (Count first = 0; first < store_.layout.count(); first += particlesPerTransfer) {
        const std::vector<Count> steps = chunkOf<Count>(store_, "born_at", first);
        std::vector<double> times(steps.size());
        std::ranges::transform(steps, times.begin(), [&](Count step) { return double(step) * plan().dt; });
        store_.memory().copyIn(times.data(), column->offsetOf(first), times.size() * sizeof(double));
    }
}

/// The leader saves all particles, and each rank restores its own.
void Simulation::transferColumn(Archive& archive, const ParticleColumn& column) {
    const ParticleRange share = store_.layout.range();
    const auto particles = std::size_t(model().particles());
    const std::string name = "particles/" + std::string(column.name);
    if (archive.restoring() && !archive.savedSize(name)) return;
    for (Count first = 0; first < model().particles(); first += particlesPerTransfer) {
        const ParticleRange chunk{first, std::min(particlesPerTransfer, model().particles() - first)};
        const ParticleRange own = chunk.within(share);
        const std::size_t place = column.offsetOf(own.first - share.first);
        std::vector<std::byte> bytes(own.count * bytesOf(column.type));
        if (!archive.restoring()) {
            if (own.count > 0) store_.memory().copyOut(bytes.data(), place, bytes.size());
            archive.transfer({name, column.type, particles, std::size_t(first), std::size_t(chunk.count)},
                             ranks().gather(std::move(bytes)).data());
        } else if (own.count > 0) {
            archive.transfer({name, column.type, particles, std::size_t(own.first), std::size_t(own.count)},
                             bytes.data());
            store_.memory().copyIn(bytes.data(), place, bytes.size());
        }
    }
}

}  // namespace larmor
