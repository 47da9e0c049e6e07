// Highway compiles this file once for each instruction set, and picks one at run time.
#include <algorithm>

#include "kernel/math/constants.h"
#include "solvers/biot_savart.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/simd_biot_savart.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

/// Hanson and Hirshman's form for a straight segment, which needs one root for each point of the coil.
template <class Real, int Lanes>
void addCoil(const std::vector<CoilPoint>& coil, const Vec3d* points, int count, Real core, Vec3d* fields) {
    Real x[Lanes], y[Lanes], z[Lanes], last[Lanes], bx[Lanes]{}, by[Lanes]{}, bz[Lanes]{};
    const Vec3d origin = coil.front().place;
    for (int i = 0; i < Lanes; ++i) {
        const Vec3<Real> point = convert<Real>(points[std::min(i, count - 1)] - origin);
        x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
        last[i] = length(point);
    }
    for (std::size_t k = 1; k < coil.size(); ++k) {
        const Vec3<Real> end = convert<Real>(coil[k].place - origin);
        const Vec3<Real> along = convert<Real>(coil[k].place - coil[k - 1].place);
        const auto strength = Real(coil[k - 1].current * constants::vacuumPermeability / (2 * constants::pi));
        const Real span2 = dot(along, along);
        for (int i = 0; i < Lanes; ++i) {
            const Vec3<Real> offset = Vec3<Real>{x[i], y[i], z[i]} - end;
            const Real distance = length(offset);
            const Real sum = distance + last[i];
            const Real spread = larger(distance * last[i], core * core) * larger(sum * sum - span2, 4 * core * core);
            const Vec3<Real> field = (strength * sum / spread) * cross(along, offset);
            last[i] = distance;
            bx[i] += field.x;
            by[i] += field.y;
            bz[i] += field.z;
        }
    }
    for (int i = 0; i < count; ++i) fields[i] = fields[i] + Vec3d{bx[i], by[i], bz[i]};
}

void sumAtPoints(const CoilGroup& group, std::span<const Vec3d> points, double core, std::span<Vec3d> fields) {
    constexpr std::size_t lanes = 64;
    std::ranges::fill(fields, Vec3d{});
    for (std::size_t first = 0; first < points.size(); first += lanes) {
        for (const auto& coil : group.coils)
            addCoil<float, lanes>(coil, &points[first], int(std::min(lanes, points.size() - first)), float(core),
                                  &fields[first]);
    }
}

Vec3d sumAtPoint(const CoilGroup& group, const Vec3d& point) {
    Vec3d field{};
    for (const auto& coil : group.coils) addCoil<double, 1>(coil, &point, 1, 0, &field);
    return field;
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(sumAtPoints);

void coilFields(const CoilGroup& group, std::span<const Vec3d> points, double core, std::span<Vec3d> fields) {
    HWY_DYNAMIC_DISPATCH(sumAtPoints)(group, points, core, fields);
}

HWY_EXPORT(sumAtPoint);

Vec3d coilField(const CoilGroup& group, const Vec3d& point) {
    return HWY_DYNAMIC_DISPATCH(sumAtPoint)(group, point);
}

}  // namespace larmor
#endif
