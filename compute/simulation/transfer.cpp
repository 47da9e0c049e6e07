// The part of Simulation that saves and restores its state.
#include <algorithm>
#include <cmath>

#include "simulation/simulation.h"

namespace larmor {
namespace {

constexpr Count particlesPerTransfer = 1 << 20;

bool isPlausible(const Counters& counters, Count particles) {
    const auto most = static_cast<unsigned long long>(particles);
    return counters.losses.particles <= most && counters.started <= most &&
           counters.absorbed <= counters.losses.particles && counters.losses.offMap <= counters.losses.particles &&
           counters.respawned < 1ULL << 62;
}

}  // namespace

void Simulation::transfer(Archive& archive) {
    Counters total = counters();
    Count dropped = ranks().sum(droppedHits_);
    archive(step_, originStep_, originTime_, seen_, total, dropped);
    archive.expect(0 <= originStep_ && originStep_ <= step_ && step_ <= stepLimit && std::isfinite(originTime_) &&
                   0 <= dropped && dropped < Count(1) << 62 && isPlausible(total, model().particles()));
    if (archive.restoring()) {
        total.logged = 0;  // the log itself is not saved
        // Only their sums count, so one process takes them all.
        backend().setCounters(ranks().leads() ? total : Counters{});
        reborn_ = ranks().leads() ? Count(total.respawned) : 0;
        droppedHits_ = ranks().leads() ? dropped : 0;
    }
    const ParticleLayout& layout = store_.layout;
    for (int i = 0; i < 6; ++i) transferArray(archive, layout.componentOffset(i), layout.realBytes());
    transferArray(archive, layout.componentOffset(6), sizeof(double));
    transferArray(archive, layout.statusOffset(), sizeof(Status));
    if (archive.restoring()) archive.expect(ranks().sum(Count(!holdsPlausibleParticles())) == 0);
}

/// A status and a step of birth are used as indices and counts.
bool Simulation::holdsPlausibleParticles() {
    const ParticleLayout& layout = store_.layout;
    for (Count first = 0; first < layout.count(); first += particlesPerTransfer) {
        std::vector<Status> statuses(std::min(particlesPerTransfer, layout.count() - first));
        std::vector<double> births(statuses.size());
        store_.memory().copyOut(statuses.data(), layout.statusOffset() + first, statuses.size());
        store_.memory().copyOut(births.data(), layout.componentOffset(6) + first * sizeof(double),
                                births.size() * sizeof(double));
        for (std::size_t i = 0; i < statuses.size(); ++i) {
            const Status status = statuses[i];
            if (status == Status::Spent || status == Status::Reborn || wallOf(status) >= std::ssize(model().walls))
                return false;
            if (!isLost(status) && !(births[i] >= 0 && births[i] <= double(stepLimit))) return false;
        }
    }
    return true;
}

void Simulation::transferArray(Archive& archive, std::size_t offset, std::size_t itemBytes) {
    const ParticleRange share = store_.layout.range();
    for (Count first = 0; first < model().particles(); first += particlesPerTransfer) {
        const ParticleRange chunk{first, std::min(particlesPerTransfer, model().particles() - first)};
        const ParticleRange own = chunk.within(share);
        const std::size_t place = offset + (own.first - share.first) * itemBytes;
        std::vector<std::byte> bytes((archive.restoring() ? chunk : own).count * itemBytes);
        if (!archive.restoring()) {
            if (own.count > 0) store_.memory().copyOut(bytes.data(), place, bytes.size());
            bytes = ranks().gather(std::move(bytes));
        }
        archive.bytes(bytes.data(), bytes.size());
        if (archive.restoring() && own.count > 0)
            store_.memory().copyIn(&bytes[(own.first - first) * itemBytes], place, own.count * itemBytes);
    }
}

}  // namespace larmor
