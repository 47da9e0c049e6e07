// Highway compiles this file once for each instruction set, and picks one at run time. The loops over a block's
// particles are plain C++ round the shared physics, which the compiler vectorises.
#include "cpu/simd_push.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "cpu/block_stages.h"
#include "cpu/simd_centres.h"
#include "kernel/motion/legs.h"
#include "kernel/motion/own_steps.h"
#include "kernel/motion/step_loop.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd_push.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

#include "cpu/block_lanes.h"
#include "cpu/block_observer.h"
#include "cpu/lanes.h"
#include "cpu/watched_push.h"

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

/// Stores the live particles of a block that have stayed finite, and lists the others.
template <class Real>
void storeBlock(const ParticleArrays<Real> block, const ParticleArrays<Real> arrays, ParticleRange range,
                std::vector<Count>& failed) {
    int unusual = 0;
#pragma GCC ivdep
    for (int i = 0; i < range.count; ++i)
        unusual += int(!isFinite(block.load(i))) + int(arrays.status[range.first + i] != Status::Alive);
    if (unusual == 0) {
#pragma GCC ivdep
        for (int i = 0; i < range.count; ++i) arrays.store(range.first + i, block.load(i));
        return;
    }
    for (int i = 0; i < range.count; ++i) {
        if (arrays.status[range.first + i] != Status::Alive) continue;
        isFinite(block.load(i)) ? arrays.store(range.first + i, block.load(i)) : failed.push_back(range.first + i);
    }
}

/// Returns the particles that failed, which are left as they were.
template <class Real>
std::vector<Count> pushFreely(const BlockJob<Real>& job) {
    const PushArguments<Real>& arguments = job.arguments;
    const StepConstants<Real> constants = arguments.constants;
    BlockLanes<Real, false> lanes(job);
    std::vector<Count> failed;
    for (Count first = arguments.range.first; first < arguments.range.end(); first += Row<Real>::size) {
        const ParticleRange block = arguments.range.within({first, Row<Real>::size});
        const Status* status = arguments.arrays.status + first;
        if (std::find(status, status + block.count, Status::Alive) == status + block.count) continue;
        lanes.startWith(first, int(block.count));
        if (arguments.shears.steps > 0) {
            advanceByShears(lanes.particles(), lanes.count(), arguments.shears, Real(arguments.dt));
        } else {
            withMover(job, [&](const auto mover) {
                lanes.each([=](Lane<Real>& lane) {
                    lane.p.x = constants.inverseLengthScale * lane.p.x;
                    lane.inverseGamma = mover.inverseGammaOf(lane.p.u);
                });
                takeSteps(lanes, mover, FreeLegs<Real>{constants.drift}, CompiledProcesses<Real>{}, NoObserver());
            });
            lanes.each([=](Lane<Real>& lane) { lane.p.x = constants.lengthScale * lane.p.x; });
        }
        storeBlock(lanes.particles(), arguments.arrays, block, failed);
    }
    return failed;
}

template <class Real>
void push(const BlockJob<Real>& job) {
    const PushArguments<Real>& arguments = job.arguments;
    if (job.kernel.ownTimes) return OwnTimePush<Real>(job).run();
    const bool free = !job.kernel.isWatched() && !job.kernel.field.hasEdge() && !job.recorder;
    const std::vector<Count> failed = free ? pushFreely(job) : std::vector<Count>();
    if (free && failed.empty()) return;
    WatchedPush<Real> watched(job);
    const auto flush = [&] {
        watched.run([&](const auto& member, const Particle<Real>& p) {
            arguments.arrays.store(member.id, arguments.scaledUp(p));
        });
    };
    const auto add = [&](Count id) {
        watched.members.push_back({id, arguments.scaledDown(arguments.arrays.load(id))});
        if (watched.members.size() == Row<Real>::size) flush();
    };
    std::ranges::for_each(failed, add);
    for (Count id = arguments.range.first; !free && id < arguments.range.end(); ++id) {
        if (arguments.arrays.status[id] == Status::Alive) add(id);
    }
    flush();
}

void pushFloat32(const BlockJob<float>& job) {
    push(job);
}

void pushFloat64(const BlockJob<double>& job) {
    push(job);
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(pushFloat32);
HWY_EXPORT(pushFloat64);

void pushBlocks(const BlockJob<float>& job) {
    job.kernel.ofCentres ? pushCentres(job) : HWY_DYNAMIC_DISPATCH(pushFloat32)(job);
}

void pushBlocks(const BlockJob<double>& job) {
    job.kernel.ofCentres ? pushCentres(job) : HWY_DYNAMIC_DISPATCH(pushFloat64)(job);
}

}  // namespace larmor
#endif
