#include "formats/coils/coil_grid.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "kernel/math/random.h"
#include "maps/outline.h"
#include "maps/periodic_axis.h"
#include "maps/spline.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr double turn = 2 * constants::pi;
constexpr int cellsFromCoils = 3;

bool carriesCurrent(const CoilGroup& group) {
    return std::ranges::any_of(group.coils,
                               [](const auto& coil) { return std::ranges::any_of(coil, &CoilPoint::current); });
}

/// Whether a coil goes round a part of the (r, z) plane, as one does that encloses a plasma. A saddle coil does not.
bool goesRoundPlasma(const Outline& coil) {
    double twiceArea = 0;
    for (std::size_t i = 0; i < coil.size(); ++i) {
        const PlanePoint& next = coil[(i + 1) % coil.size()];
        twiceArea += (coil[i].r + next.r) * (next.z - coil[i].z);
    }
    const auto [low, high] = boxRound(coil);
    return high.z - low.z > 0.1 * high.r && std::abs(twiceArea) > 0.2 * std::pow(high.z - low.z, 2);
}

/// The box in (r, z) where a plasma would be: inside the twisted coils or else the upright ones; or else, as for a
/// mirror's flat rings or a tokamak's saddle coils, one round all of them that reaches the axis.
std::pair<PlanePoint, PlanePoint> likelyRegion(const CoilSet& set) {
    Outline twisted, upright, all;
    bool rings = true;
    for (const CoilGroup& group : set.groups) {
        for (const auto& coil : group.coils) {
            Outline own;
            for (const CoilPoint& point : coil)
                own.push_back({std::hypot(point.place.x, point.place.y), point.place.z});
            const auto [low, high] = boxRound(own);
            rings = rings && high.z - low.z < 0.01 * high.r;
            for (Outline* list : {&all, !goesRoundPlasma(own) ? nullptr : isFlat(coil) ? &upright : &twisted}) {
                if (list != nullptr) list->insert(list->end(), {low, high});
            }
        }
    }
    if (!twisted.empty() || !upright.empty()) return boxRound(twisted.empty() ? upright : twisted);
    const auto [low, high] = boxRound(all);
    if (rings) return {{0, low.z - 1.5 * high.r}, {1.5 * high.r, high.z + 1.5 * high.r}};
    const double middle = (low.z + high.z) / 2, reach = std::max(high.r, 0.6 * (high.z - low.z));
    return {{0, middle - reach}, {1.2 * high.r, middle + reach}};
}

/// In segments that each node must sum.
double costOf(const CoilGroup& group) {
    double points = 0;
    for (const auto& coil : group.coils) points += double(coil.size());
    return carriesCurrent(group) ? points : 0;
}

/// Along r, along φ in one period, and along z.
std::array<int, 3> defaultNodes(const Interval& r, const Interval& z, int periods, std::span<const CoilGroup> parts) {
    constexpr double cellsAcross = 64;
    const double usual = std::sqrt((r.high - r.low) * (z.high - z.low)) / cellsAcross;
    const auto cellsOver = [](double span, double cell) { return int(std::clamp(span / cell, 16.0, 256.0)); };
    // The field changes more slowly round the torus than across it.
    const int around = cellsOver(turn / periods * r.at(0.5) / 2, usual);

    // Coils may bulge far beyond their plasma, whose size goes with the major radius. An orbit's error goes as the cube
    // of the cell in (r, z), so that is then made up to twice as fine, within about 5 s of one core and 100 MB.
    constexpr double cellsInMajorRadius = 80, mostTerms = 6e9, mostNodes = 4e6;
    const double nodes = cellsAcross * cellsAcross * around;
    double terms = 0;
    for (const CoilGroup& part : parts) terms += nodes * costOf(part);
    const double wanted = r.low > 0 ? usual * cellsInMajorRadius / r.at(0.5) : 1;
    const double affordable = std::sqrt(std::min(mostTerms / terms, mostNodes / (nodes * double(parts.size()))));
    const double cell = usual / std::clamp(std::min(wanted, affordable), 1.0, 2.0);
    return {cellsOver(r.high - r.low, cell) + 1, around, cellsOver(z.high - z.low, cell) + 1};
}

}  // namespace

CoilGrid::CoilGrid(CoilSet coils, const CoilGridOptions& options, ImportReport& report, const ImportProgress& progress)
    : coils_(std::move(coils)), parts_(options.apart ? coils_.groups : std::vector<CoilGroup>(1)) {
    for (const CoilGroup& group : options.apart ? std::span<CoilGroup>() : coils_.groups)
        parts_[0].coils.insert(parts_[0].coils.end(), group.coils.begin(), group.coils.end());
    shape_.periods = options.wholeTurn ? 1 : coils_.periods;
    chooseAxes(options, report);
    chooseTrialPoints();
    double work = 0, done = 0;
    for (const CoilGroup& group : parts_) work += costOf(group) * shape_.axes[2].nodes;
    if (work == 0) throw InputError("no coil carries a current");
    for (const CoilGroup& group : parts_) {
        const double cost = costOf(group);
        values_.push_back(cost > 0 ? sampled(group, [&] { progress((done += cost) / work); }) : Sampled());
        std::vector<Vec3d>& fields = trialFields_.emplace_back(trialPoints_.size());
        tbb::parallel_for(std::size_t(0), fields.size(),
                          [&](std::size_t i) { fields[i] = coilField(group, trialPoints_[i]); });
    }
}

void CoilGrid::chooseAxes(const CoilGridOptions& options, ImportReport& report) {
    const auto [low, high] = likelyRegion(coils_);
    const Interval r = options.r.value_or(coils_.r.value_or(Interval{low.r, high.r}));
    const Interval z = options.z.value_or(coils_.z.value_or(Interval{low.z, high.z}));
    if (!(r.low >= 0 && r.low < r.high && z.low < z.high))
        throw InputError("the coils enclose no region to map; give the field's r and z");
    if (!(options.r || coils_.r) || !(options.z || coils_.z))
        report.assume("The field is wanted in the region that the coils enclose.", "r, z");
    if (options.wholeTurn)
        report.facts.push_back(fmt::format(
            "The field lacks the {} periods that the file claims, so the whole turn is mapped.", coils_.periods));

    const auto [across, around, up] = options.nodes.value_or(defaultNodes(r, z, shape_.periods, parts_));
    const double nodes = double(across) * (around + 2 * periodOverlap + 1) * up * double(parts_.size());
    if (nodes > double(mapNodeLimit))
        throw InputError("the grids of all groups together are past the limit of " + counted(mapNodeLimit, "node"));
    shape_.axes = {{Coordinate::R, r.low, (r.high - r.low) / (across - 1), across},
                   periodicAxis(0, shape_.periods, around),
                   {Coordinate::Z, z.low, (z.high - z.low) / (up - 1), up}};
    report.facts.push_back(
        fmt::format("The grid has {} cells along φ in each of {}.", around, counted(shape_.periods, "period")));
}

bool CoilGrid::hasPeriods(std::span<const double> scales) const {
    const MapAxis &r = shape_.axes[0], &z = shape_.axes[2];
    const double period = turn / shape_.periods;
    const auto fieldAt = [&](const Vec3d& point) {
        Vec3d sum{};
        for (std::size_t i = 0; i < parts_.size(); ++i) sum = sum + scales[i] * coilField(parts_[i], point);
        return sum;
    };
    ParticleRandom random(0, 0, 0);
    double size = 0, misfit = 0;
    for (int i = 0; i < 16 && shape_.periods > 1; ++i) {
        const Vec3d point =
            turnedAboutZ({std::lerp(r.first, r.last(), random()), 0, std::lerp(z.first, z.last(), random())}, 0.4 * i);
        const Vec3d field = fieldAt(point);
        size += length(field);
        misfit += length(fieldAt(turnedAboutZ(point, period)) - turnedAboutZ(field, period));
    }
    // A resonant error field of 1e-4 opens islands, but a file's coordinates are rounded.
    return misfit <= 1e-4 * size;
}

void CoilGrid::chooseTrialPoints() {
    constexpr std::size_t wanted = 200;
    const MapAxis &r = shape_.axes[0], &z = shape_.axes[2];
    ParticleRandom random(1, 0, 0);
    for (std::size_t i = 0; i < 10 * wanted && trialPoints_.size() < wanted; ++i) {
        const Vec3d upright{std::lerp(r.first, r.last(), random()), 0, std::lerp(z.first, z.last(), random())};
        const Vec3d point = turnedAboutZ(upright, turn * random());
        const double near = cellsFromCoils * std::max({r.step, z.step, upright.x * shape_.axes[1].step});
        bool clear = true;
        for (const CoilGroup& group : coils_.groups) {
            for (const auto& coil : group.coils) {
                for (std::size_t k = 1; k < coil.size() && clear; ++k) {
                    const Vec3d along = coil[k].place - coil[k - 1].place, offset = point - coil[k - 1].place;
                    const double share = std::clamp(dot(offset, along) / dot(along, along), 0.0, 1.0);
                    clear = coil[k - 1].current == 0 || !(length(offset - share * along) < near);
                }
            }
        }
        if (clear) trialPoints_.push_back(point);
    }
}

CoilGrid::Sampled CoilGrid::sampled(const CoilGroup& group, const std::function<void()>& sheetDone) const {
    const MapAxis &r = shape_.axes[0], &phi = shape_.axes[1], &z = shape_.axes[2];
    const int around = cellsInPeriod(phi);
    const int sheet = r.nodes * around;
    // The potential over r is smooth near the axis only once its value there is taken out. On the axis it is a slope,
    // which takes four more points along x and four along y.
    constexpr double cellsFromAxis = 16;
    const bool nearAxis = r.first < cellsFromAxis * r.step, onAxis = r.first < r.step / 100;
    constexpr std::array stencil{std::pair(-0.5, 1.0 / 3), std::pair(-0.25, -8.0 / 3), std::pair(0.25, 8.0 / 3),
                                 std::pair(0.5, -1.0 / 3)};
    const auto radiusOf = [&](int node) { return r.first + r.step * (node % r.nodes); };
    const auto angleOf = [&](int node) {
        const int row = node / r.nodes;
        return row * phi.step;
    };
    Sampled result{std::vector<Vec3d>(std::size_t(r.nodes) * phi.nodes * z.nodes)};
    std::vector<Vec3d> points(sheet + 2 * stencil.size() + 1), sums(points.size());
    for (int k = 0; k < z.nodes; ++k) {
        const double height = z.first + z.step * k;
        for (int i = 0; i < sheet; ++i) points[i] = turnedAboutZ({radiusOf(i), 0, height}, angleOf(i));
        for (std::size_t next = sheet; const auto& [cells, weight] : stencil) {
            points[next++] = {cells * r.step, 0, height};
            points[next++] = {0, cells * r.step, height};
        }
        points.back() = {0, 0, height};
        constexpr std::size_t batch = 64;
        tbb::parallel_for(std::size_t(0), points.size(), batch, [&](std::size_t first) {
            const std::size_t count = std::min(batch, points.size() - first);
            coilPotentials(group, std::span(points).subspan(first, count), std::min(r.step, z.step) / 2,
                           std::span(sums).subspan(first, count));
        });
        std::array<Vec3d, 2> slopes{};
        for (std::size_t i = 0; i < 2 * stencil.size(); ++i)
            slopes[i % 2] = slopes[i % 2] + (stencil[i / 2].second / r.step) * sums[sheet + i];
        const Vec3d axial = nearAxis ? result.onAxis.emplace_back(sums.back()) : Vec3d{};
        for (int i = 0; i < r.nodes * phi.nodes; ++i) {
            const int same = (i + (around - 1) * periodOverlap * r.nodes) % sheet;
            const Vec3d value = onAxis && same % r.nodes == 0
                                    ? std::cos(angleOf(same)) * slopes[0] + std::sin(angleOf(same)) * slopes[1]
                                    : (1 / radiusOf(same)) * (sums[same] - axial);
            result.nodes[std::size_t(k) * r.nodes * phi.nodes + i] = turnedAboutZ(value, -angleOf(same));
        }
        sheetDone();
    }
    return result;
}

FieldMap CoilGrid::mapOf(std::span<const double> scales) const {
    const auto splineOfSum = [&](std::vector<Vec3d> Sampled::* part, Grid grid) -> std::shared_ptr<const Grid> {
        for (std::size_t group = 0; group < values_.size(); ++group) {
            const std::vector<Vec3d>& own = values_[group].*part;
            grid.values.resize(std::max(grid.values.size(), own.size()));
            for (std::size_t i = 0; i < own.size(); ++i) grid.values[i] = grid.values[i] + scales[group] * own[i];
        }
        return grid.values.empty() ? nullptr : std::make_shared<Grid>(splineThrough(grid));
    };
    FieldMap map = shape_;
    map.ofPotential = true;
    map.grid = splineOfSum(&Sampled::nodes, {3, {shape_.axes[0].nodes, shape_.axes[1].nodes, shape_.axes[2].nodes}});
    map.onAxis = splineOfSum(&Sampled::onAxis, {1, {shape_.axes[2].nodes, 1, 1}});
    return map;
}

std::string CoilGrid::errorOf(const FieldMap& map, std::span<const double> scales) const {
    std::vector<Vec3d> exact(trialPoints_.size());
    for (std::size_t group = 0; group < values_.size(); ++group) {
        for (std::size_t i = 0; i < exact.size(); ++i) exact[i] = exact[i] + scales[group] * trialFields_[group][i];
    }
    std::vector<double> errors;
    for (std::size_t i = 0; i < exact.size(); ++i) {
        if (length(exact[i]) > 0) errors.push_back(length(map.at(trialPoints_[i]) - exact[i]) / length(exact[i]));
    }
    std::ranges::sort(errors);
    return errors.empty()
               ? "The grid's error is unknown: no point that was tried has a field and lies clear of the coils."
               : fmt::format(
                     "Against the sum over the coils, the grid's error is {:.2g}% in the median and "
                     "{:.2g}% at worst, at {} that lie {} cells or more from a coil.",
                     100 * errors[errors.size() / 2], 100 * errors.back(), counted(std::ssize(errors), "random point"),
                     cellsFromCoils);
}

}  // namespace larmor
