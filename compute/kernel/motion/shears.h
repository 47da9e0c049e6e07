#pragma once

#include "kernel/motion/boris.h"
#include "kernel/motion/particle.h"

// Classical Boris steps in a constant field, at six instructions each. In the frame that has B along z and moves with
// the E×B drift, the Boris rotation is three shears, and a step's last shear merges with the next step's first. `Lanes`
// is a number, or a SIMD vector of them.
namespace larmor {

/// A matrix as the sum of two: its large entries, rounded, and all that is left. The small terms go first into each
/// chain of multiply-adds, so that rounding leans neither way. One float32 matrix would change the energy at every
/// launch.
template <class Real>
struct SplitMatrix {
    Vec3<Real> large[3], small[3];  ///< the rows

    LARMOR_INLINE static SplitMatrix withRows(const Vec3d& first, const Vec3d& second, const Vec3d& third) {
        const auto ifLarge = [](double entry) { return fabs(entry) > 0.01 ? Real(entry) : Real(0); };
        const Vec3d rows[3]{first, second, third};
        SplitMatrix matrix{};
        for (int i = 0; i < 3; ++i) {
            matrix.large[i] = {ifLarge(rows[i].x), ifLarge(rows[i].y), ifLarge(rows[i].z)};
            matrix.small[i] = convert<Real>(rows[i] - convert<double>(matrix.large[i]));
        }
        return matrix;
    }

    template <class Lanes>
    LARMOR_INLINE Vec3<Lanes> times(const Vec3<Lanes>& v) const {
        Lanes sums[3];
        for (int i = 0; i < 3; ++i) {
            sums[i] = small[i].x * v.x + small[i].y * v.y + small[i].z * v.z + large[i].x * v.x + large[i].y * v.y +
                      large[i].z * v.z;
        }
        return {sums[0], sums[1], sums[2]};
    }
};

/// A particle in the drifting frame.
template <class Lanes>
struct Gyration {
    Vec3<Lanes> start;  ///< the velocity as the launch began
    Vec3<Lanes> now;    ///< x is one shear ahead
    Vec3<Lanes> sum;    ///< of `now` after each step
};

template <class Real>
struct Shears {
    int steps;  ///< 0 where the textbook form must serve
    Real tangent, twiceTangent, sine;
    Real fall;  ///< the velocity gained along B in a step
    Vec3<Real> drift;
    SplitMatrix<Real> into, back;

    LARMOR_INLINE static Shears in(const ScaledField<double>& field, int steps) {
        constexpr int fewestSteps = 16;  // below this, memory sets the speed
        const double tangent = length(field.b);
        if (steps < fewestSteps || !(tangent > 1e-30 && tangent <= 1)) return {};
        const Vec3d along = (1 / tangent) * field.b;
        const Vec3d drift = (1 / tangent) * cross(field.e, along);
        // Within a radian of turning every particle comes near the drift's speed. Short of that, the drift may be so
        // much the faster that it would round the particle's own motion away.
        if (drift != Vec3d{} && 2 * tangent * steps < 1) return {};

        // Axes askew to the scene's: products with round numbers would all round alike, and lose the small terms.
        const Vec3d level = unit(cross(along, fabs(along.x) < 0.6 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
        const Vec3d first = cos(1.0) * level + sin(1.0) * cross(along, level);
        const Vec3d second = cross(along, first);
        return {steps,
                Real(tangent),
                Real(2 * tangent),
                Real(2 * tangent / (1 + tangent * tangent)),
                Real(2 * dot(field.e, along)),
                convert<Real>(drift),
                SplitMatrix<Real>::withRows(first, second, along),
                SplitMatrix<Real>::withRows({first.x, second.x, along.x}, {first.y, second.y, along.y},
                                            {first.z, second.z, along.z})};
    }

    template <class Lanes>
    LARMOR_INLINE Gyration<Lanes> enter(const Vec3<Lanes>& u) const {
        const Vec3<Lanes> start = into.times(Vec3<Lanes>{u.x - drift.x, u.y - drift.y, u.z - drift.z});
        return {start, {start.x + tangent * start.y, start.y, start.z}, Vec3<Lanes>{}};
    }

    template <class Lanes>
    LARMOR_INLINE void step(Gyration<Lanes>& gyration) const {
        Vec3<Lanes>& v = gyration.now;
        v.y -= sine * v.x;
        v.x += twiceTangent * v.y;
        v.z += fall;
        gyration.sum = gyration.sum + v;
    }

    /// Adds to a particle only what the steps have changed, so that the change of frame rounds nothing else.
    template <class Lanes>
    LARMOR_INLINE void leave(const Gyration<Lanes>& gyration, Real dt, Particle<Lanes>& p) const {
        const auto& [start, now, sum] = gyration;
        const Vec3<Lanes> gain = Vec3<Lanes>{now.x - tangent * now.y, now.y, now.z} - start;
        // The first and the last velocity each count for half a drift.
        constexpr Real half = 0.5;
        const Vec3<Lanes> path = back.times(
            Vec3<Lanes>{sum.x - tangent * sum.y - half * gain.x, sum.y - half * gain.y, sum.z - half * gain.z});
        const Vec3<Real> carried = Real(steps) * drift;
        p.x = p.x + Vec3<Lanes>{dt * (path.x + carried.x), dt * (path.y + carried.y), dt * (path.z + carried.z)};
        p.u = p.u + back.times(gain);
    }
};

}  // namespace larmor
