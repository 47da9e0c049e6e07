#pragma once

#include <vector>

#include "backend/backend.h"
#include "cpu/simd_rows.h"

namespace larmor {

/// Tallies a range on this thread, in slots of its own, and then adds those to the shared ones.
template <class Real>
void tallyBlocks(const ParticleArrays<Real>& arrays, ParticleRange range, const SnapshotLaunch& launch,
                 const BlockProgram& program) {
    const std::vector<Tally<Real>> tallies = launch.observer.talliesIn<Real>();
    const std::vector<Real> timed(launch.observer.timeTable.begin(), launch.observer.timeTable.end());
    BlockValues<Real> values(program, launch.observer.fixed, range.count);
    std::vector<ExactSum> own(launch.slotCount);
    std::vector<Count> ones(launch.slotCount);  // most entries are plain counts
    for (Count first = range.first; first < range.end(); first += Row<Real>::size) {
        const int count = int(std::min<Count>(Row<Real>::size, range.end() - first));
        for (int i = 0; i < count; ++i) {
            const Particle<Real> p = arrays.load(first + i);
            values.particles().store(i, {Real(1 / launch.lengthScale) * p.x, p.u});
        }
        values.run(timed.data(), count);
        for (int i = 0; i < count && launch.shades != nullptr; ++i) {
            const Real weight = entryOf<Real>(OutputsOfLane<Real>{values.outputs(), i}, 0).weight;
            launch.shades[first + i] = arrays.status[first + i] == Status::Alive ? shadeOf(weight) : 0;
        }
        for (int k = 0; k < launch.code.shape.tallies && launch.shades == nullptr; ++k) {
            const Tally<Real> tally = tallies[k];
            for (int i = 0; i < count; ++i) {
                if (arrays.status[first + i] != Status::Alive) continue;
                tally.enter(entryOf<Real>(OutputsOfLane<Real>{values.outputs(), i}, k), [&](int slot, Real weight) {
                    const double amount = launch.weigher.unrounded(first + i) * weight;
                    amount == 1 ? void(++ones[slot]) : own[slot].template add<false>(amount);
                });
            }
        }
    }
    for (int slot = 0; slot < launch.slotCount; ++slot) {
        own[slot].template add<false>(double(ones[slot]));
        for (int word = 0; word < ExactSum::size; ++word) tallies[0].totals[slot].addAt(word, own[slot].words[word]);
    }
}

}  // namespace larmor
