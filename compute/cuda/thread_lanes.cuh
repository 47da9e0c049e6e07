#pragma once

#include "kernel/math/outputs.h"
#include "kernel/motion/launch.h"
#include "kernel/motion/legs.h"

namespace larmor {

/// A kernel that paints has a thread for each particle, since the loop's registers would spill.
template <class Scene, class Real, class Function>
__device__ __forceinline__ void forEachParticle(const PushArguments<Real>& arguments, const Function& function) {
    const ActiveList active = arguments.active;
    const unsigned count = active.count != nullptr ? *active.count : unsigned(arguments.range.count);
    unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
    if constexpr (Scene::ownTimes && !Scene::paints) {
        // A warp takes every branch that any of its threads does, so a few particles go faster apart.
        const unsigned warps = smaller(active.warps, gridDim.x * (blockDim.x / 32));
        if (count <= 32 * warps) {
            const unsigned warp = threadIdx.x / 32 * gridDim.x + blockIdx.x;
            first = warp < warps ? threadIdx.x % 32 * warps + warp : count;
        }
    }
    for (unsigned i = first; i < count; i += gridDim.x * blockDim.x) {
        function(arguments.range.first + (active.count != nullptr ? active.offsets[i] : i));
        if constexpr (Scene::paints) return;
    }
}

enum class Run { Free, Watched, BetweenWalls };

/// The lanes of the step loop, on the GPU: one particle, in one thread's registers.
template <class Real, class Scene, Run Kind>
class ThreadLanes {
public:
    using Number = Real;
    using Program = typename Scene::Program;

    __device__ __forceinline__ ThreadLanes(const PushArguments<Real>& arguments, const Program& program,
                                           const Lane<Real>& lane, const Whereabouts& at, int last)
        : arguments_(arguments),
          program_(program),
          lane_(lane),
          id_(at.id),
          tempo_(at.tempo),
          step_(at.step),
          last_(last),
          nextLook_(at.step) {
        lane_.share = Real(tempo_.share);
    }

    __device__ __forceinline__ int step() const { return step_; }
    __device__ __forceinline__ Whereabouts whereabouts() const { return {id_, step_, tempo_}; }
    __device__ __forceinline__ const Lane<Real>& lane() const { return lane_; }
    __device__ __forceinline__ const typename Program::Results& outputs() const { return outputs_; }

    __device__ __forceinline__ bool areDue() const { return step_ < last_ && lane_.phase != Lane<Real>::gone; }

    /// Returns false if a free lane has no field to kick with: it waits for its cell of a map, or has left the map.
    __device__ __forceinline__ bool evaluate() {
        outputs_ = program_.at(lane_.p.x, arguments_.timeTable + tempo_.rowOf(step_) * Program::timedCount, memory_,
                               {lane_.p.u, tempo_.delayOf(step_, Real(0))});
        if constexpr (stopsAtEdge) return !memory_.gate.waiting && !memory_.offMap;
        return true;
    }

    template <class Function>
    __device__ __forceinline__ void each(const Function& function) {
        function(lane_);
    }

    template <class Function>
    __device__ __forceinline__ void pending(const Function& function) {
        if (lane_.isPending()) function(lane_);
    }

    template <class Function>
    __device__ __forceinline__ void rarely(const Function& function) {
        const Real share = lane_.share;  // which the compiler then knows to be the same
        if (lane_.isPending()) lane_ = function(lane_, whereabouts());
        lane_.share = share;
    }

    template <class Motion, class Function>
    __device__ __forceinline__ void withField(const Motion& /*motion*/, const Function& function) {
        if constexpr (Program::constant && !Motion::relativistic && !Scene::ownTimes) {
            function(lane_, arguments_.constantKick);
        } else {
            function(lane_, named<ScaledField<Real>>(outputs_));
        }
    }

    template <class Step>
    __device__ __forceinline__ void repeat(const Step& step) {
        if constexpr (!free) {
            repeatUntilPending(step);
        } else if constexpr (stopsAtEdge) {
            repeatOnMap(step);
        } else {
            repeatToEnd(step);
        }
    }

private:
    static constexpr bool free = Kind == Run::Free;
    static constexpr bool stopsAtEdge = free && Program::hasEdge;

    template <class Step>
    __device__ __forceinline__ void repeatToEnd(const Step& step) {
        // Unrolling hides the loop's own three instructions, which matter only beside a short step. Each copy adds
        // about 30 ms to the wait after an edit.
        constexpr int copies = Program::stepCost < 40 && !Scene::ownTimes ? 16 : Program::stepCost < 100 ? 2 : 1;
        int left = last_ - step_;
        for (; copies > 1 && left > copies; left -= copies) {
#pragma unroll
            for (int i = 0; i < copies; ++i, ++step_) step(true);
        }
#pragma unroll 1
        for (; left > 0; --left, ++step_) step(left > 1);
        step_ = last_;
    }

    /// A warp pays for a fetch whenever one of its threads makes one, so those that reach a new cell wait for others.
    template <class Step>
    __device__ __forceinline__ void repeatOnMap(const Step& step) {
        constexpr int turns =
            Program::stepCost < 200 || (Program::isOneCubicMap && sizeof(Real) == sizeof(float)) ? 3 : 1;
        for (bool going = true; going;) {
            memory_.offMap = false;
#pragma unroll
            for (int turn = 0; turn < turns; ++turn) {
                memory_.gate = {turn == 0};
                if (!step(true)) {
                    going = memory_.gate.waiting;
                    break;
                }
                going = ++step_ != last_;
                if (!going) break;
            }
        }
    }

    template <class Step>
    __device__ __forceinline__ void repeatUntilPending(const Step& step) {
        constexpr bool hasWalls = Kind == Run::BetweenWalls;
        if (step_ == nextLook_)
            nextLook_ = hasWalls ? smaller(step_ + stepsBetweenLooks(Program::stepCost), last_) : last_;
        for (bool going = true; going;) {
#pragma unroll
            for (int turn = 0; turn < (hasWalls ? 2 : 1); ++turn) {
                step(step_ + 1 != nextLook_);
                ++step_;
                // The warp leaves together, or one thread would wait outside for the others' next look.
                going = hasWalls ? !__any_sync(__activemask(), lane_.isPending()) : !lane_.isPending();
                if (!going) break;
            }
        }
    }

    const PushArguments<Real>& arguments_;
    const Program& program_;
    Lane<Real> lane_;
    Count id_;
    Tempo tempo_;
    int step_, last_, nextLook_;
    typename Program::Memory memory_;
    typename Program::Results outputs_{};
};

}  // namespace larmor
