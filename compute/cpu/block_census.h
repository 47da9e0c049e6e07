#pragma once

#include <vector>

#include "backend/backend.h"
#include "cpu/simd_rows.h"

namespace larmor {

/// A census of a range on this thread. The field is worked out a block at a time.
template <class Real>
Census countBlocks(const ParticleArrays<Real>& arrays, ParticleRange range, const CensusLaunch& launch,
                   const BlockProgram& program) {
    const CensusSpec<Real> spec = launch.specIn<Real>();
    BlockValues<Real> values(program, launch.fixed, range.count);
    Row<Real>* rows = values.rows();
    const std::vector<Real> timed(launch.timed.begin(), launch.timed.end());
    const NamedRows<Surroundings<Real>, Real> fieldOf(values.outputs());
    Census census;
    CensusTotals<Real> totals;
    for (Count first = range.first; first < range.end(); first += Row<Real>::size) {
        const int count = int(std::min<Count>(Row<Real>::size, range.end() - first));
        for (int i = 0; i < count; ++i) {
            const Vec3<Real> position = spec.inverseLengthScale * arrays.load(first + i).x;
            rows[0].lane[i] = position.x;
            rows[1].lane[i] = position.y;
            rows[2].lane[i] = position.z;
        }
        values.run(timed.data(), count);
        for (int i = 0; i < count; ++i) {
            if (arrays.status[first + i] != Status::Alive) continue;
            const Count weight = spec.weightOf(first + i);
            totals.add(spec, arrays.load(first + i), fieldOf(i), weight, [&](int bin) { census.bins[bin] += weight; });
        }
    }
    census.totals.merge(totals);
    return census;
}

}  // namespace larmor
