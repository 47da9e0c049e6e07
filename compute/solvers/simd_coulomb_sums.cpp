// Highway compiles this file once for each instruction set, and picks one at run time.
#include <algorithm>
#include <cmath>

#include "solvers/coulomb_sums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/simd_coulomb_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

/// Circles are summed in float64, and points in float32.
template <class Real>
void sumOverTile(const Charges& charges, std::span<const Vec3d> targets, const Vec3d& origin,
                 std::span<double> potentials) {
    constexpr int lanes = targetsInATile;
    constexpr std::size_t batch = 64;
    const hwy::HWY_NAMESPACE::CappedTag<Real, lanes / 4> d;
    const auto width = std::ptrdiff_t(Lanes(d));
    alignas(64) Real x[lanes], y[lanes], z[lanes], ofUnit[batch][lanes];
    for (int lane = 0; lane < lanes; ++lane) {
        const Vec3<Real> own = convert<Real>(targets[std::min<std::size_t>(lane, targets.size() - 1)] - origin);
        x[lane] = own.x;
        y[lane] = own.y;
        z[lane] = own.z;
    }
    const std::size_t solutions = potentials.size() / lanes;
    for (std::size_t first = 0; first < charges.places.size(); first += batch) {
        const std::size_t count = std::min(batch, charges.places.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            const Vec3<Real> place = convert<Real>(charges.places[first + i] - origin);
            if constexpr (std::is_same_v<Real, double>) {
                for (int lane = 0; lane < lanes; ++lane)
                    ofUnit[i][lane] = meanInverseDistance(place.x, x[lane], place.z - z[lane]);
            } else {
                for (std::ptrdiff_t lane = 0; lane < lanes; lane += width) {
                    const auto dx = Sub(Load(d, x + lane), Set(d, place.x)),
                               dy = Sub(Load(d, y + lane), Set(d, place.y)),
                               dz = Sub(Load(d, z + lane), Set(d, place.z));
                    const auto square = MulAdd(dx, dx, MulAdd(dy, dy, MulAdd(dz, dz, Set(d, 1e-20F))));
                    const auto rough = ApproximateReciprocalSqrt(square);  // one step of Newton's method follows
                    Store(Mul(rough, MulAdd(Mul(square, rough), Mul(rough, Set(d, -0.5F)), Set(d, 1.5F))), d,
                          ofUnit[i] + lane);
                }
            }
        }
        for (std::size_t solution = 0; solution < solutions; ++solution) {
            alignas(64) Real values[batch], sums[lanes];
            for (std::size_t i = 0; i < count; ++i)
                values[i] = Real(charges.values[(first + i) * solutions + solution]);
            for (std::ptrdiff_t lane = 0; lane < lanes; lane += 4 * width) {
                auto a = Zero(d), b = a, c = a, e = a;
                for (std::size_t i = 0; i < count; ++i) {
                    const auto value = Set(d, values[i]);
                    const Real* row = ofUnit[i] + lane;
                    a = MulAdd(value, Load(d, row), a);
                    b = MulAdd(value, Load(d, row + width), b);
                    c = MulAdd(value, Load(d, row + 2 * width), c);
                    e = MulAdd(value, Load(d, row + 3 * width), e);
                }
                Store(a, d, sums + lane);
                Store(b, d, sums + lane + width);
                Store(c, d, sums + lane + 2 * width);
                Store(e, d, sums + lane + 3 * width);
            }
            for (int lane = 0; lane < lanes; ++lane) potentials[solution * lanes + lane] += sums[lane];
        }
    }
}

void addSums(const Charges& charges, bool circles, std::span<const Vec3d> targets, std::span<double> potentials) {
    if (circles) {
        sumOverTile<double>(charges, targets, {}, potentials);
        return;
    }
    // A tile that reaches out to infinity keeps its precision at the near end.
    const Vec3d origin = std::ranges::min(targets, {}, [](const Vec3d& target) { return dot(target, target); });
    sumOverTile<float>(charges, targets, origin, potentials);
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(addSums);

void addCoulombSums(const Charges& charges, bool circles, std::span<const Vec3d> targets,
                    std::span<double> potentials) {
    HWY_DYNAMIC_DISPATCH(addSums)(charges, circles, targets, potentials);
}

}  // namespace larmor
#endif
