// Highway compiles this file once for each instruction set, and picks one at run time.
#include <algorithm>
#include <cmath>
#include <utility>

#include "kernel/math/constants.h"
#include "solvers/biot_savart.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/simd_biot_savart.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

/// A straight segment of length L adds (μ₀I/2π) atanh(L/s) along itself, where s is the sum of the distances to its
/// ends.
template <int Lanes>
void addCoil(const std::vector<CoilPoint>& coil, const Vec3d* points, int count, float core, Vec3d* potentials) {
    float x[Lanes], y[Lanes], z[Lanes], last[Lanes], shares[Lanes];
    double terms[Lanes];
    double ax[Lanes]{}, ay[Lanes]{}, az[Lanes]{};  // the terms nearly cancel, and B is a difference of the sums
    const Vec3d origin = coil.front().place;
    for (int i = 0; i < Lanes; ++i) {
        const Vec3<float> point = convert<float>(points[std::min(i, count - 1)] - origin);
        x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
        last[i] = length(point);
    }
    for (std::size_t k = 1; k < coil.size(); ++k) {
        const Vec3<float> end = convert<float>(coil[k].place - origin);
        const Vec3d along = coil[k].place - coil[k - 1].place;
        const auto span = float(length(along));
        if (span == 0) continue;
        const Vec3d strength =
            (coil[k - 1].current * constants::vacuumPermeability / (2 * constants::pi) / length(along)) * along;
        const float leastSum = std::hypot(span, 2 * core);
        constexpr float seriesReach = 0.25;
        int near = 0;
        for (int i = 0; i < Lanes; ++i) {
            const float distance = length(Vec3<float>{x[i], y[i], z[i]} - end);
            const float q = shares[i] = span / larger(distance + last[i], leastSum), q2 = q * q;
            terms[i] = q + q * q2 * (1.0F / 3 + q2 * (1.0F / 5 + q2 * (1.0F / 7 + q2 * (1.0F / 9 + q2 * (1.0F / 11)))));
            near += int(q > seriesReach);
            last[i] = distance;
        }
        for (int i = 0; i < Lanes && near > 0; ++i) {
            if (shares[i] <= seriesReach) continue;
            // Beside a long segment, 1 − L/s needs more digits.
            const Vec3d& point = points[std::min(i, count - 1)];
            const double sum = length(point - coil[k].place) + length(point - coil[k - 1].place);
            terms[i] = std::atanh(length(along) / std::max(sum, std::sqrt(dot(along, along) + 4.0 * core * core)));
        }
        for (int i = 0; i < Lanes; ++i) {
            ax[i] += strength.x * terms[i];
            ay[i] += strength.y * terms[i];
            az[i] += strength.z * terms[i];
        }
    }
    for (int i = 0; i < count; ++i) potentials[i] = potentials[i] + Vec3d{ax[i], ay[i], az[i]};
}

void sumAtPoints(const CoilGroup& group, std::span<const Vec3d> points, double core, std::span<Vec3d> potentials) {
    constexpr std::size_t lanes = 64;
    std::ranges::fill(potentials, Vec3d{});
    for (std::size_t first = 0; first < points.size(); first += lanes) {
        for (const auto& coil : group.coils)
            addCoil<lanes>(coil, &points[first], int(std::min(lanes, points.size() - first)), float(core),
                           &potentials[first]);
    }
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(sumAtPoints);

void coilPotentials(const CoilGroup& group, std::span<const Vec3d> points, double core, std::span<Vec3d> potentials) {
    HWY_DYNAMIC_DISPATCH(sumAtPoints)(group, points, core, potentials);
}

/// Hanson and Hirshman's form for a straight segment.
Vec3d coilField(const CoilGroup& group, const Vec3d& point) {
    Vec3d field{};
    for (const auto& coil : group.coils) {
        double last = length(point - coil.front().place);
        for (std::size_t k = 1; k < coil.size(); ++k) {
            const Vec3d along = coil[k].place - coil[k - 1].place, offset = point - coil[k].place;
            const double distance = length(offset), sum = distance + last;
            const double spread = distance * std::exchange(last, distance) * (sum * sum - dot(along, along));
            field = field + (coil[k - 1].current * sum / spread) * cross(along, offset);
        }
    }
    return (constants::vacuumPermeability / (2 * constants::pi)) * field;
}

}  // namespace larmor
#endif
