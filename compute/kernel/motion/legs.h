#pragma once

#include "kernel/motion/lane.h"
#include "kernel/motion/tempo.h"
#include "kernel/walls/walls.h"

// The drifts of the step loop. `to` is where a leg ends, in steps from the whole step that it passes: ½, or 0.
namespace larmor {

/// Always fused on the GPU, so that a leg gives the same bits wherever it is taken.
template <class Real>
LARMOR_INLINE Vec3<Real> moved(const Vec3<Real>& x, Real stride, const Vec3<Real>& u) {
#ifdef __CUDA_ARCH__
    return {fma(stride, u.x, x.x), fma(stride, u.y, x.y), fma(stride, u.z, x.z)};
#else
    return x + stride * u;
#endif
}

/// For a launch in which nothing can befall a particle on the way. Only its first and last legs are pending, and each
/// is half a step. A particle that has failed shows at the end, and takes the launch again with more care.
template <class Real>
struct FreeLegs {
    static constexpr bool interrupt = false;

    Real drift;

    LARMOR_INLINE void beforeKick(Lane<Real>& /*lane*/) const {}

    LARMOR_INLINE void begin(Lane<Real>& lane, Real inverseGamma, bool onward) const {
        lane.p.x = moved(lane.p.x, (onward ? lane.share * drift : 0) * inverseGamma, lane.p.u);
    }

    template <class Lanes>
    LARMOR_INLINE void finish(Lanes& lanes, Real /*to*/) const {
        lanes.each([half = drift / 2](Lane<Real>& lane) {
            lane.p.x = moved(lane.p.x, lane.share * half * lane.inverseGamma, lane.p.u);
        });
    }
};

/// A particle looks at the walls now and then. Between looks it only counts its path against the room that it found.
/// A leg that could reach a wall, or that is not finite, goes to `careful`.
template <class Real, class Walls, class Careful>
struct WatchedLegs {
    static constexpr bool interrupt = true;

    Real drift;
    const Walls& walls;
    Careful careful;

    LARMOR_INLINE void beforeKick(Lane<Real>& lane) const { lane.lastU = lane.p.u; }

    LARMOR_INLINE void begin(Lane<Real>& lane, Real inverseGamma, bool onward) const {
        const Real stride = lane.share * drift * inverseGamma;
        if constexpr (Walls::present) lane.slack = slackAfter(lane.slack, stride, lane.p.u);
        const bool clear =
            onward & (!Walls::present | (lane.slack > 0)) & (Walls::slackShowsFailure || isFinite(lane.p));
#ifdef __CUDA_ARCH__
        lane.phase =
            Real(!clear) * Lane<Real>::justKicked;  // its test then folds away; but GCC would not vectorise this
#else
        lane.phase = clear ? Lane<Real>::atMidStep : Lane<Real>::justKicked;
#endif
        moveIf(clear, lane, stride);
    }

    template <class Lanes>
    LARMOR_INLINE void finish(Lanes& lanes, Real to) const {
        lanes.pending([](Lane<Real>& lane) { lane.slack = openSpace; });
        if constexpr (Walls::present) look(lanes);
        lanes.pending([to, step = drift](Lane<Real>& lane) {
            const Real stride = (to - lane.legStart()) * (lane.share * step) * lane.inverseGamma;
            const bool finite = isFinite(lane.p), roomy = isClear(lane.slack, stride * lane.p.u);
            const bool clear = finite & roomy;
            // Rounding may double a move, but adds no more than this before the next look.
            const Real rounding = Real(sizeof(Real) == 8 ? 0x1p-44 : 0x1p-15) *
                                  (fabs(lane.p.x.x) + fabs(lane.p.x.y) + fabs(lane.p.x.z) + lane.slack);
            lane.slack = clear ? slackAfter(larger(lane.slack / 2, lane.slack - rounding), stride, lane.p.u) : 0;
            moveIf(clear, lane, stride);
            lane.phase = clear ? Lane<Real>::atMidStep : lane.phase;
        });
        lanes.rarely([&](const Lane<Real>& lane, const Whereabouts& at) { return careful(lane, at, to); });
    }

    template <class Lanes>
    LARMOR_INLINE void look(Lanes& lanes) const {
        walls.forEach([&]<WallShape Shape>(ShapeTag<Shape> /*tag*/, const Wall<Real>& wall) {
            lanes.pending([wall, step = drift](Lane<Real>& lane) {
                const Real twoLegs = -slackAfter(0, 2 * lane.share * step * lane.inverseGamma, lane.p.u);
                lane.slack = smaller(lane.slack, clearance(Shape, wall, lane.p.x, twoLegs));
            });
        });
    }

    /// `slack`, less at least the length of a move. Not above 0 if the move is not finite.
    LARMOR_INLINE static Real slackAfter(Real slack, Real stride, const Vec3<Real>& u) {
        return slack - fabs(stride) * (fabs(u.x) + fabs(u.y) + fabs(u.z));
    }

    LARMOR_INLINE static void moveIf(bool clear, Lane<Real>& lane, Real stride) {
        if (clear) lane.p.x = moved(lane.p.x, stride, lane.p.u);
    }
};

/// A warp's looks cost no more than one thread's if they come together, and so do a SIMD vector's.
LARMOR_INLINE constexpr int stepsBetweenLooks(int stepCost) {
    return stepCost < 100 ? 64 : 16;
}

}  // namespace larmor
