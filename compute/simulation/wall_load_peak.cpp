#include "simulation/wall_load_peak.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace larmor {
namespace {

/// A face is ranked by its load less this many errors.
constexpr double rankingErrors = 2;

/// A face that chance might have made the peak. The square root of a count is nearly Gaussian, with a deviation of 1/2
/// whatever the count, so these are all square roots of loads.
struct RivalFace {
    double own, needed, deviation;

    /// That it outranks the peak, if its true load is what it reads, but no more than `ceiling`.
    double chance(double ceiling) const {
        return std::erfc((needed - std::min(own, ceiling)) / (std::numbers::sqrt2 * deviation)) / 2;
    }
};

/// How much of the peak's load it owes to being the luckiest of many. The true peak is taken to be the lowest ceiling
/// on the faces' loads under which one of them is still expected to rank as high. A peak with no rival gives 0.
double luckOf(int peak, const WallLoad& load) {
    const double top = load.density[peak], errors = std::min(rankingErrors, top / load.error[peak]);
    const double rank = std::max(top - errors * load.error[peak], 0.0);
    std::vector<RivalFace> rivals;
    for (std::size_t face = 0; face < load.density.size(); ++face) {
        if (load.error[face] == 0) continue;
        const double own = std::sqrt(load.density[face]), deviation = load.error[face] / (2 * own);
        const double handicap = errors * deviation, needed = handicap + std::sqrt(handicap * handicap + rank);
        constexpr double hopeless = 6;  // deviations: one chance in a billion
        if (needed - own < hopeless * deviation) rivals.push_back({own, needed, deviation});
    }
    const auto explains = [&](double luck) {
        double expected = 0;
        for (const RivalFace& rival : rivals) expected += rival.chance(std::sqrt(top - luck));
        return expected > 1;
    };
    double luck = 0;
    for (int halvings = 1; halvings <= 16; ++halvings) {
        if (const double more = luck + std::ldexp(top, -halvings); explains(more)) luck = more;
    }
    return luck;
}

}  // namespace

WallLoad::Peak peakOf(const WallLoad& load) {
    // Where no face is two errors above 0, the one that is best known.
    const auto rankOf = [&](int face) {
        const double density = load.density[face], error = load.error[face];
        return std::pair(std::max(density - rankingErrors * error, 0.0), density / (error + 1e-9 * density));
    };
    std::optional<int> best;
    for (int face = 0; face < std::ssize(load.density); ++face) {
        if (load.density[face] > 0 && (!best || rankOf(face) > rankOf(*best))) best = face;
    }
    if (!best) return {};
    const auto [a, b, c] = load.faces.mesh->cornersOf(*best);
    const double top = load.density[*best], error = std::min(std::hypot(load.error[*best], luckOf(*best, load)), top);
    return {top, error, load.faces.areaOf(*best), load.faces.toScene((1.0 / 3) * (a + b + c))};
}

}  // namespace larmor
