// Highway compiles this file once for each instruction set, and picks one at run time. The loops over a block's
// particles are plain C++ round the shared physics, which the compiler vectorises.
#include "cpu/simd_push.h"

#include <algorithm>
#include <cstring>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd_push.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

#include "cpu/lanes.h"

/// Out of line, so that nothing else competes for the registers.
template <class Real, int Vectors>
HWY_NOINLINE void stepByShears(Gyration<Lanes<Real>> (&gyrations)[Vectors], const Shears<Real>& shears) {
    Gyration<Lanes<Real>> own[Vectors];
#pragma GCC unroll 4
    for (int i = 0; i < Vectors; ++i) own[i] = gyrations[i];
    for (int step = 0; step < shears.steps; ++step) {
#pragma GCC unroll 4
        for (auto& gyration : own) shears.step(gyration);
    }
#pragma GCC unroll 4
    for (int i = 0; i < Vectors; ++i) {
        gyrations[i].now = own[i].now;
        gyrations[i].sum = own[i].sum;
    }
}

/// Takes a few vectors of particles at a time through all their steps, in registers.
template <class Real>
HWY_FLATTEN void advanceByShears(const ParticleArrays<Real>& block, int lanes, const Shears<Real> shears, Real dt) {
    using Vector = Lanes<Real>;
    constexpr int width = vectorBytes / sizeof(Real);
    constexpr int vectors = vectorBytes == 64 ? 4 : 2;  // each takes six of the 32 or 16 registers
    const std::array rows{block.x, block.y, block.z, block.ux, block.uy, block.uz};
    for (int first = 0; first < lanes; first += vectors * width) {
        Vector state[6][vectors];
        for (int row = 0; row < 6; ++row) std::memcpy(state[row], rows[row] + first, sizeof state[row]);
        Gyration<Vector> gyrations[vectors];
#pragma GCC unroll 4
        for (int i = 0; i < vectors; ++i)
            gyrations[i] = shears.enter(Vec3<Vector>{state[3][i], state[4][i], state[5][i]});
        stepByShears(gyrations, shears);
        const ParticleArrays<Vector> arrays{state[0], state[1], state[2], state[3], state[4], state[5]};
#pragma GCC unroll 4
        for (int i = 0; i < vectors; ++i) {
            Particle<Vector> p = arrays.load(i);
            shears.leave(gyrations[i], dt, p);
            arrays.store(i, p);
        }
        for (int row = 0; row < 6; ++row) std::memcpy(rows[row] + first, state[row], sizeof state[row]);
    }
}

template <class Real, bool Relativistic, bool Electric, Pusher Scheme>
class BlockPusher {
public:
    BlockPusher(const BlockJob<Real>& job, const Mover<Real, Relativistic, Electric, Scheme>& mover)
        : job_(job), mover_(mover), arguments_(job.arguments), storage_(job.program.rows + extraRows) {
        fillRows(rows() + FieldCode::firstFixed, job.fixed, lanesFor(arguments_.range.count));
    }

    void run() {
        for (Count first = arguments_.range.first; first < arguments_.range.end(); first += Row<Real>::size) {
            const int count = int(std::min<Count>(Row<Real>::size, arguments_.range.end() - first));
            const Status* status = arguments_.arrays.status + first;
            const int alive = int(std::count(status, status + count, Status::Alive));
            if (alive == 0) continue;
            load(first, count);
            if (arguments_.shears.steps > 0) {
                advanceByShears(block(), count, arguments_.shears, Real(arguments_.dt));
            } else {
                advance(0, arguments_.steps, lanesFor(count));
            }
            if (alive == count && allFinite(count)) {
                storeAll(first, count);
            } else {
                storeOrReplay(first, count);
            }
        }
    }

private:
    // Before the program's rows, which start with x, y and z, come u and 1/γ.
    static constexpr int extraRows = 4;

    static int lanesFor(Count count) { return Row<Real>::lanesFor(count); }

    Row<Real>* rows() { return storage_.data() + extraRows; }

    ParticleArrays<Real> block() {
        Row<Real>* r = storage_.data();
        return {r[4].lane, r[5].lane, r[6].lane, r[0].lane, r[1].lane, r[2].lane, nullptr, nullptr};
    }

    void load(Count first, int count) {
        const ParticleArrays<Real> from = arguments_.arrays;
        const ParticleArrays<Real> to = block();
#pragma GCC ivdep
        for (int i = 0; i < count; ++i) copy(from, first + i, to, i);
        for (int i = count; i < lanesFor(count); ++i) copy(to, 0, to, i);
    }

    void storeAll(Count first, int count) {
        const ParticleArrays<Real> from = block();
        const ParticleArrays<Real> to = arguments_.arrays;
#pragma GCC ivdep
        for (int i = 0; i < count; ++i) copy(from, i, to, first + i);
    }

    bool allFinite(int count) {
        const ParticleArrays<Real> state = block();
        int failed = 0;
#pragma GCC ivdep
        for (int i = 0; i < count; ++i) failed += isFinite(state.load(i)) ? 0 : 1;
        return failed == 0;
    }

    /// Stores the live particles that stayed finite. The others start again and take one step at a time, to find the
    /// last state that was.
    void storeOrReplay(Count first, int count) {
        const ParticleArrays<Real>& arrays = arguments_.arrays;
        std::vector<int> failed;
        for (int i = 0; i < count; ++i) {
            if (arrays.status[first + i] != Status::Alive) continue;
            if (isFinite(block().load(i))) {
                copy(block(), i, arrays, first + i);
            } else {
                failed.push_back(i);
            }
        }
        const Interpreter<Real> field(job_.kernel.field, job_.fixed);
        for (int step = 0; step < arguments_.steps && !failed.empty(); ++step) {
            const int left = int(failed.size());
            for (int i = 0; i < lanesFor(left); ++i) copy(arrays, first + failed[i < left ? i : 0], block(), i);
            advance(step, 1, lanesFor(left));
            for (int i = 0; i < left; ++i) {
                const Count id = first + failed[i];
                if (isFinite(block().load(i))) {
                    copy(block(), i, arrays, id);
                } else {
                    arguments_.markFailed(id, step, field.isOffMap(mover_.middleOfStep(arrays.load(id)), nullptr));
                }
            }
            std::erase_if(failed, [&](int i) { return arrays.status[first + i] != Status::Alive; });
        }
    }

    void advance(int firstStep, int steps, int lanes) {
        const FieldCode& code = job_.kernel.field;
        const auto mover = mover_;
        Real* inverseGamma = storage_[3].lane;
        forEachLane(lanes, [=](Particle<Real>& p, int i) {
            inverseGamma[i] = mover.inverseGammaOf(p);
            mover.begin(p, inverseGamma[i]);
        });
        const FieldRows<Real> fieldOf(job_.program, rows());
        for (int step = firstStep; step < firstStep + steps; ++step) {
            fillRows(rows() + code.firstTimed(),
                     std::span(arguments_.timeTable + step * code.timedCount, code.timedCount), lanes);
            const Real share = step + 1 < firstStep + steps ? 1 : 0.5;
            if (code.isUniform()) {
                const ScaledField<Real> field = fieldOf(0);
                if constexpr (Relativistic) {
                    forEachLane(lanes, [=](Particle<Real>& p, int i) { mover.step(p, field, inverseGamma[i], share); });
                } else {
                    const auto kick = UniformKick<Real>::in(field);
                    forEachLane(lanes, [=](Particle<Real>& p, int /*lane*/) { mover.step(p, kick, share); });
                }
            } else {
                runRows(job_.program, rows(), lanes);
                forEachLane(lanes,
                            [=](Particle<Real>& p, int i) { mover.step(p, fieldOf(i), inverseGamma[i], share); });
            }
        }
        forEachLane(lanes, [=](Particle<Real>& p, int /*lane*/) { mover.end(p); });
    }

    template <class Function>
    __attribute__((flatten)) void forEachLane(int lanes, Function function) {
        const ParticleArrays<Real> state = block();
        lanes &= -Row<Real>::widestVector;
#pragma GCC ivdep
        for (int i = 0; i < lanes; ++i) {
            Particle<Real> p = state.load(i);
            function(p, i);
            state.store(i, p);
        }
    }

    static void copy(const ParticleArrays<Real>& from, Count i, const ParticleArrays<Real>& to, Count j) {
        to.store(j, from.load(i));
    }

    const BlockJob<Real>& job_;
    Mover<Real, Relativistic, Electric, Scheme> mover_;
    const PushArguments<Real>& arguments_;
    std::vector<Row<Real>> storage_;
};

void pushFloat32(const BlockJob<float>& job) {
    withMover(job, [&](const auto& mover) { BlockPusher(job, mover).run(); });
}

void pushFloat64(const BlockJob<double>& job) {
    withMover(job, [&](const auto& mover) { BlockPusher(job, mover).run(); });
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(pushFloat32);
HWY_EXPORT(pushFloat64);

void pushBlocks(const BlockJob<float>& job) {
    HWY_DYNAMIC_DISPATCH(pushFloat32)(job);
}

void pushBlocks(const BlockJob<double>& job) {
    HWY_DYNAMIC_DISPATCH(pushFloat64)(job);
}

}  // namespace larmor
#endif
