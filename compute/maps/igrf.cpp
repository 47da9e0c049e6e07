#include "maps/igrf.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <iterator>
#include <map>
#include <mutex>
#include <span>
#include <sstream>

#include "kernel/math/harmonics.h"
#include "support/error.h"
#include "support/resources.h"

namespace larmor {
namespace {

constexpr int modelDegree = 13;
constexpr int topDegree = modelDegree + 1 + highestOrder;  // each derivative adds one

/// The real part of Σ c[n][m]·Iₙₘ, where Iₙₘ = (n − m)!·Pₙₘ(cos θ)·exp(imφ)/rⁿ⁺¹, with no Condon–Shortley sign.
using Series = std::array<std::array<std::complex<double>, topDegree + 1>, topDegree + 1>;

/// ∂z Iₙₘ = −Iₙ₊₁,ₘ, and (∂x ± i∂y) Iₙₘ = ∓Iₙ₊₁,ₘ±₁.
Series derivativeOf(const Series& series, int axis) {
    const std::complex<double> up = axis == 0 ? -0.5 : std::complex(0.0, 0.5), down = axis == 0 ? -up : up;
    Series result{};
    for (int n = 0; n < topDegree; ++n) {
        for (int m = 0; m <= n; ++m) {
            const std::complex<double> c = m == 0 ? series[n][m].real() : series[n][m];
            if (axis == 2) result[n + 1][m] -= c;
            if (axis < 2) result[n + 1][m + 1] += (m == 0 ? 2.0 : 1.0) * up * c;
            if (axis < 2 && m > 0) result[n + 1][m - 1] += down * c;
        }
    }
    return result;
}

/// Of the potential whose gradient is B. The file has a row of years, and then a row for each coefficient.
Series potentialIn(double year, bool overDegree) {
    std::istringstream lines{std::string(resourceText("resources/data/igrf14.txt"))};
    std::vector<std::vector<double>> rows;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream cells(line);
        cells.imbue(std::locale::classic());
        if (!line.starts_with('#'))
            rows.emplace_back(std::istream_iterator<double>(cells), std::istream_iterator<double>());
    }
    const std::vector<double>& years = rows.front();
    if (!(year >= years.front() && year <= years.back()))
        throw InputError(
            fmt::format("IGRF-14 covers the years {} to {}, and not {}", years.front(), years.back(), year));
    const auto epoch = std::size_t(std::upper_bound(years.begin(), years.end() - 1, year) - years.begin() - 1);
    const double share = (year - years[epoch]) / (years[epoch + 1] - years[epoch]);
    Series series{};
    for (const std::vector<double>& row : std::span(rows).subspan(1)) {
        const int n = int(row[0]), m = int(std::abs(row[1]));
        const double schmidt = std::sqrt((m == 0 ? 1 : 2) / (std::tgamma(n - m + 1) * std::tgamma(n + m + 1)));
        const double tesla = -1e-9 * schmidt * std::lerp(row[epoch + 2], row[epoch + 3], share) / (overDegree ? n : 1);
        series[n][m] += row[1] < 0 ? std::complex(0.0, -tesla) : tesla;
    }
    return series;
}

void store(const std::array<Series, 3>& parts, int degree, Vec3d* node) {
    for (int m = 0; m <= degree; ++m) {
        for (int n = m; n <= degree; ++n, node += nodesInATerm) {
            const double scale = std::tgamma(2 * n + 1) / std::tgamma(n + 1) / std::exp2(n);  // (2n − 1)!!
            const auto &x = parts[0][n][m], &y = parts[1][n][m], &z = parts[2][n][m];
            node[0] = scale * Vec3d{x.real(), y.real(), z.real()};
            node[1] = -scale * Vec3d{x.imag(), y.imag(), z.imag()};
            node[2] = {double(n * n - m * m) / (4 * n * n - 1), 0, 0};
        }
    }
}

Grid gridOf(const Series& potential) {
    const auto placeOf = [](int series) { return std::size_t(series) * nodesInASeries(topDegree); };
    Grid grid{.rank = 3, .nodes = {topDegree, 1, 1}, .degree = topDegree};
    grid.values.resize(placeOf(seriesOf(0, 0, highestOrder) + 1));
    for (int code = 0; code < 27; ++code) {
        const Orders orders{code % 3, code / 3 % 3, code / 9};
        const int order = orders[0] + orders[1] + orders[2];
        if (order > highestOrder) continue;
        Series series = potential;
        for (int axis = 0; axis < 3; ++axis) {
            for (int i = 0; i < orders[axis]; ++i) series = derivativeOf(series, axis);
        }
        store({derivativeOf(series, 0), derivativeOf(series, 1), derivativeOf(series, 2)}, modelDegree + 1 + order,
              &grid.values[placeOf(seriesOf(orders[0], orders[1], orders[2]))]);
    }
    return grid;
}

}  // namespace

std::shared_ptr<const Grid> igrfIn(double year, bool overDegree) {
    // The same year must give the same grid while that is in use, or an edit would look like a new field.
    static std::mutex mutex;
    static std::map<std::pair<double, bool>, std::weak_ptr<const Grid>> inUse;
    const std::scoped_lock lock(mutex);
    std::erase_if(inUse, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<const Grid> grid = std::isfinite(year) ? inUse[{year, overDegree}].lock() : nullptr;
    if (grid) return grid;
    grid = std::make_shared<Grid>(gridOf(potentialIn(year, overDegree)));
    inUse[{year, overDegree}] = grid;
    return grid;
}

}  // namespace larmor
