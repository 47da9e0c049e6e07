#include "formats/coils/mgrid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/coils/coils.h"
#include "formats/netcdf/netcdf_file.h"
#include "kernel/math/random.h"
#include "maps/periodic_axis.h"
#include "maps/spline.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr int mgridSideLimit = 2048;

MapAxis axisIn(const NetCdfFile& file, Coordinate along, const std::string& letter, const char* count) {
    const int nodes = file.whole(count, 2, mgridSideLimit);
    const double low = file.number(letter + "min"), high = file.number(letter + "max");
    if (along == Coordinate::R && low < 0) file.fail("rmin", "this cannot be negative");
    if (!(high - low > 1e-9 * (1 + std::abs(low))))
        file.fail(letter + "max", "this must be greater than " + letter + "min");
    return {along, low, (high - low) / (nodes - 1), nodes};
}

/// The file has φ slowest, and a map has z slowest.
std::vector<Vec3d> vectorsIn(const NetCdfFile& file, char letter, int group, int across, int around, int up) {
    std::vector<Vec3d> vectors;
    for (const auto& [direction, channel] : {std::pair('r', &Vec3d::x), {'p', &Vec3d::y}, {'z', &Vec3d::z}}) {
        const std::vector<double> values =
            file.numbers(fmt::format("{}{}_{:03}", letter, direction, group), {around, up, across});
        vectors.resize(values.size());
        for (std::size_t node = 0; node < values.size(); ++node) {
            const std::size_t row = node / across;
            vectors[node % across + across * (row / up + around * (row % up))].*channel = values[node];
        }
    }
    return vectors;
}

Grid sumOfGroups(const Mgrid& file, std::vector<Vec3d> Mgrid::Group::* part, std::span<const double> scales) {
    const std::vector<MapAxis>& axes = file.shape.axes;
    const int around = cellsInPeriod(axes[1]);
    Grid sum{3, {axes[0].nodes, around, axes[2].nodes}, std::vector<Vec3d>((file.groups[0].*part).size())};
    for (std::size_t group = 0; group < scales.size(); ++group) {
        for (std::size_t i = 0; i < sum.values.size(); ++i)
            sum.values[i] = sum.values[i] + scales[group] * (file.groups[group].*part)[i];
    }
    return withOverlap(sum, 1, around);
}

FieldMap potentialMapOf(const Mgrid& file, std::span<const double> scales) {
    Grid overR = sumOfGroups(file, &Mgrid::Group::potential, scales);
    const MapAxis& r = file.shape.axes[0];
    for (std::size_t i = 0; i < overR.values.size(); ++i)
        overR.values[i] = (1 / (r.first + r.step * double(i % r.nodes))) * overR.values[i];
    FieldMap map = file.shape;
    map.ofPotential = true;
    map.grid = std::make_shared<Grid>(splineThrough(overR));
    return map;
}

/// The median of the relative difference between the curl of a potential and a table of B, at that table's nodes.
double curlMisfit(const FieldMap& potential, const FieldMap& table) {
    constexpr int trials = 501;
    ParticleRandom random(1, 0, 0);
    const auto nodeAlong = [&](const MapAxis& axis) {
        return axis.first + axis.step * std::floor(random() * axis.nodes);
    };
    std::vector<double> misfits;
    for (int i = 0; i < trials; ++i) {
        const Vec3d upright{nodeAlong(table.axes[0]), 0, nodeAlong(table.axes[2])};
        const Vec3d point = turnedAboutZ(upright, nodeAlong(table.axes[1])), given = table.at(point);
        if (length(given) > 0) misfits.push_back(length(potential.at(point) - given) / length(given));
    }
    std::ranges::sort(misfits);
    return misfits.empty() ? 0 : misfits[misfits.size() / 2];
}

}  // namespace

Mgrid readMgrid(std::string_view bytes, const std::string& name, ImportReport& report) {
    const NetCdfFile file(bytes, name);
    const int periods = file.whole("nfp", 1, 1000), around = file.whole("kp", 1, mgridSideLimit);
    const int groups = file.whole("nextcur", 1, coilGroupLimit);
    const MapAxis r = axisIn(file, Coordinate::R, "r", "ir"), z = axisIn(file, Coordinate::Z, "z", "jz");
    const MapAxis phi = periodicAxis(0, periods, around);
    if (double(r.nodes) * phi.nodes * z.nodes * groups > double(mapNodeLimit)) {
        throw InputError({name},
                         "the grids of all groups together are past the limit of " + counted(mapNodeLimit, "node"));
    }
    Mgrid mgrid{.shape = {.cylindrical = true, .axes = {r, phi, z}, .periods = periods},
                .perAmpere = !file.has("mgrid_mode") || file.firstLetterOf("mgrid_mode") != 'R',
                .defaultScales = std::vector(groups, 1.0)};
    if (mgrid.perAmpere && file.has("raw_coil_cur")) mgrid.defaultScales = file.numbers("raw_coil_cur", {groups});
    // A map holds the potential over r, which has no value on the axis.
    const bool hasPotential = file.has("ar_001") && r.first > r.step / 100;
    for (int group = 1; group <= groups; ++group) {
        const auto read = [&](char letter) { return vectorsIn(file, letter, group, r.nodes, around, z.nodes); };
        mgrid.groups.push_back({read('b'), hasPotential ? read('a') : std::vector<Vec3d>()});
    }
    report.facts.push_back(fmt::format("It has {} of coils. The table is {}.", counted(groups, "group"),
                                       mgrid.perAmpere ? "scaled: it is for 1 A in each, so groups are currents in A"
                                                       : "raw: it is for their own currents, which groups multiplies"));
    return mgrid;
}

MgridMaps mapsOf(const Mgrid& file, std::span<const double> scales, bool cubic, ImportReport& report) {
    FieldMap table = file.shape;
    table.grid = std::make_shared<Grid>(sumOfGroups(file, &Mgrid::Group::field, scales));
    std::optional<FieldMap> potential;
    if (!file.groups[0].potential.empty()) {
        // A curl has no divergence, but loses an order of accuracy, so on a coarse grid B itself is better.
        constexpr double fineEnough = 1e-4, unrelated = 0.2;
        potential = potentialMapOf(file, scales);
        const double misfit = curlMisfit(*potential, table);
        const bool useCurl = cubic && misfit <= fineEnough;
        report.facts.push_back(fmt::format(
            "At the nodes, the curl of the file's A differs from its B by {:.2g}% in the median. {} is used.",
            100 * misfit, useCurl ? "That curl, which has no divergence," : "B"));
        if (useCurl) return {*potential, potential};
        if (!(misfit < unrelated)) potential.reset();
    }
    return {cubic ? cubicOf(table) : table, potential};
}

}  // namespace larmor
