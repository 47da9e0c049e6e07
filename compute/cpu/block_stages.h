#pragma once

#include "cpu/simd_push.h"
#include "kernel/motion/mover.h"
#include "kernel/walls/careful_leg.h"
#include "processes/process_kind.h"

// The parts of the step loop that the GPU compiles for its scene. The CPU looks them up, once for a block.
namespace larmor {

template <class Real>
struct WallList {
    static constexpr bool present = true;
    static constexpr bool slackShowsFailure = false;

    const Wall<Real>* each;
    int count;

    static WallShape among(WallShape shape) { return shape; }

    template <class Visit>
    LARMOR_INLINE void forEach(const Visit& visit) const {
        using enum WallShape;
        for (const Wall<Real>* wall = each; wall != each + count; ++wall) {
            switch (wall->shape) {
                case Box: visit(ShapeTag<Box>(), *wall); break;
                case Sphere: visit(ShapeTag<Sphere>(), *wall); break;
                case Cylinder: visit(ShapeTag<Cylinder>(), *wall); break;
                case Torus: visit(ShapeTag<Torus>(), *wall); break;
                case Plane: visit(ShapeTag<Plane>(), *wall); break;
                case Revolved: visit(ShapeTag<Revolved>(), *wall); break;
                case Mesh: visit(ShapeTag<Mesh>(), *wall); break;
                case Tube: visit(ShapeTag<Tube>(), *wall); break;
            }
        }
    }
};

template <class Real>
using HostObserver = Observer<Real, Interpreter<Real>, ObserverShape>;

// Compiled once, and not for each instruction set.
#define LARMOR_CAREFUL_LEG(Real)                                                                                     \
    template Lane<Real> takeLegWithCare(const PushArguments<Real>&, const Interpreter<Real>&, const WallList<Real>&, \
                                        HostObserver<Real>, Pusher, int, Lane<Real>, Whereabouts, Real)
extern LARMOR_CAREFUL_LEG(float);
extern LARMOR_CAREFUL_LEG(double);

template <class Real>
struct BlockProcesses {
    static constexpr bool mayBePresent = true;

    const BlockJob<Real>& job;

    bool arePresent() const { return !job.kernel.processes.empty(); }

    template <class Lanes>
    void actForHalfAStep(Lanes& lanes, bool second) const {
        Dice dice[Row<Real>::size];
        for (int i = 0; i < lanes.count(); ++i) {
            const Whereabouts at = lanes.whereIs(i);
            dice[i] = job.arguments.dice().of(at.id, at.tempo.timeOf(at.step));
        }
        act({lanes.count(),
             lanes.velocities(),
             lanes.outputs() + fieldOutputs,
             lanes.shares(),
             dice,
             {.dt = Real(job.arguments.dt / 2), .inverseC2 = job.arguments.constants.inverseC2, .second = second}});
    }

    void act(ProcessBlock<Real> block) const {
        for (const ProcessKind* process : job.kernel.processes) {
            std::get<void (*)(const ProcessBlock<Real>&)>(process->onCpu)(block);
            block.inputs += process->inputCount;
            ++block.step.dice.stage;
        }
    }
};

/// Calls `function` with the Mover that the job's kernel names.
template <class Real, class Function>
void withMover(const BlockJob<Real>& job, const Function& function) {
    const KernelSpec& kernel = job.kernel;
    const Real inverseC2 = job.arguments.constants.inverseC2;
#define LARMOR_CASE(scheme, ...) \
    if (kernel.pusher == Pusher::scheme) return function(Mover<Real, true, true, Pusher::scheme>{inverseC2});
    LARMOR_OTHER_PUSHERS(LARMOR_CASE)
#undef LARMOR_CASE
    if (kernel.relativistic && kernel.changesEnergy()) return function(Mover<Real, true, true>{inverseC2});
    if (kernel.relativistic) return function(Mover<Real, true, false>{inverseC2});
    if (kernel.changesEnergy()) return function(Mover<Real, false, true>{inverseC2});
    function(Mover<Real, false, false>{inverseC2});
}

}  // namespace larmor
