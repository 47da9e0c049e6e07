#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "formats/tables/axial_symmetry.h"
#include "formats/tables/axis.h"
#include "formats/tables/azimuth.h"
#include "formats/tables/resampling.h"
#include "formats/tables/samples.h"
#include "formats/tables/tables.h"
#include "kernel/math/constants.h"
#include "support/text.h"

namespace larmor {
namespace {

using Axes = std::vector<TableAxis>;
using Nodes = std::vector<std::uint32_t>;

constexpr double leastFill = 0.03;

std::string_view letterOf(Coordinate along) {
    return std::array{"x", "y", "z", "r", "φ"}[int(along)];
}

/// `value` is in SI units.
std::string coordinateText(Coordinate along, double value) {
    return along == Coordinate::Phi ? fmt::format("{:.4g} deg", value * 180 / constants::pi) : withPrefix(value, "m");
}

double nodesOf(const Axes& axes) {
    double nodes = 1;
    for (const TableAxis& axis : axes) nodes *= double(axis.size());
    return nodes;
}

void checkRadii(const TableLayout& layout, const TableSamples::Position& r) {
    const double noise = 1e-7 * std::max(std::ranges::max(r.values), 0.0);
    const auto negative = std::ranges::find_if(r.values, [&](double value) { return value < -noise; });
    if (negative == r.values.end()) return;
    throw InputError(placeOfRow(layout, negative - r.values.begin(), r.column.index),
                     "r is negative; a table over r holds only the half plane from r = 0 outwards");
}

Axes axesOf(const TableSamples& samples, bool allowNoise, const ImportProgress& progress) {
    double widest = 0;
    for (const TableSamples::Position& position : samples.positions) {
        if (position.along == Coordinate::Phi) continue;
        const auto [least, greatest] = std::ranges::minmax(position.values);
        widest = std::max(widest, (greatest - least) * position.column.inSi);
    }
    Axes axes;
    for (const TableSamples::Position& position : samples.positions) {
        progress(0.85);
        const std::vector<double> distinct = distinctValues(position.values);
        const double span = distinct.back() - distinct.front();
        const double size = position.along == Coordinate::Phi ? 1 : widest;
        const double roundOff = 1e-14 * std::max({-distinct.front(), distinct.back(), size / position.column.inSi});
        const bool flat = span * position.column.inSi <= 1e-6 * size;
        const double noise = !allowNoise ? 0 : flat ? span : noiseIn(distinct);
        axes.emplace_back(distinct, std::max(roundOff, noise));
    }
    return axes;
}

/// One for each position. Close values stay apart if there are rows enough to fill the grid that they then make.
Axes findAxes(const TableSamples& samples, const ImportProgress& progress) {
    Axes merged = axesOf(samples, true, progress);
    if (nodesOf(merged) >= double(samples.rows)) return merged;
    Axes exact = axesOf(samples, false, progress);
    return nodesOf(exact) <= double(samples.rows) ? std::move(exact) : std::move(merged);
}

/// Returns whether the axes that went were all at 0.
bool dropFlatAxes(TableSamples& samples, Axes& axes, ImportReport& report) {
    bool atZero = true;
    for (std::size_t i = axes.size(); i-- > 0;) {
        if (axes[i].size() > 1) continue;
        const TableSamples::Position& position = samples.positions[i];
        report.facts.push_back(
            fmt::format("Every row has {} = {}.", letterOf(position.along),
                        coordinateText(position.along, axes[i].planes().front() * position.column.inSi)));
        if (position.along == Coordinate::Phi)
            report.assume("Every row has the same angle; the field is taken to be axisymmetric.");
        atZero = atZero && (position.along == Coordinate::Phi || axes[i].planes().front() == 0);
        axes.erase(axes.begin() + i);
        samples.positions.erase(samples.positions.begin() + i);
    }
    return atZero;
}

void checkGrid(const TableLayout& layout, const Axes& axes, std::size_t rows) {
    if (axes.empty())
        throw InputError(placeOfRow(layout, 0, 0), "all rows are at one point, and a map needs at least two");
    std::string shape;
    for (const TableAxis& axis : axes) shape += (shape.empty() ? "" : " × ") + withSeparators(Count(axis.size()));
    const bool nothingShared =
        axes.size() > 1 && std::ranges::all_of(axes, [&](auto& axis) { return axis.size() == rows; });
    if (nothingShared || double(rows) < leastFill * nodesOf(axes)) {
        throw InputError({layout.file},
                         fmt::format("its {} are scattered: they fill {:.2g}% of the {} grid that their "
                                     "coordinates make; export the field on a regular grid",
                                     counted(Count(rows), "point"), 100 * double(rows) / nodesOf(axes), shape));
    }
    if (nodesOf(axes) > double(mapNodeLimit)) {
        throw InputError({layout.file}, fmt::format("its grid of {} is past the limit of {}; export a coarser one",
                                                    shape, counted(mapNodeLimit, "node")));
    }
}

/// The node of each row. Frees the coordinates, to make room for the map.
Nodes takeNodes(TableSamples& samples, const Axes& axes) {
    Nodes nodes(samples.rows);
    std::size_t stride = 1;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::vector<double> values = std::move(samples.positions[i].values);
        for (std::size_t row = 0; row < samples.rows; ++row) nodes[row] += stride * axes[i].planeOf(values[row]);
        stride *= axes[i].size();
    }
    return nodes;
}

[[noreturn]] void refuseAsCut(const TableLayout& layout, std::size_t rows) {
    throw InputError(
        placeOfRow(layout, rows - 1, 0),
        fmt::format("the table ends after {} of the {:.10g} that its header counts; the file seems to be cut short",
                    counted(Count(rows), "row"), *layout.statedRows));
}

/// Whether the rows run through the grid's first nodes, and stop well before its last.
bool stopsPartWay(const Nodes& nodes, const Axes& axes) {
    return std::ranges::max(nodes) + 1 == nodes.size() && double(nodes.size() + 1) < nodesOf(axes);
}

bool agree(const Vec3d& a, const Vec3d& b) {
    return (std::isnan(a.x) && std::isnan(b.x)) || length(a - b) <= 1e-9 * length(a);
}

/// Frees the field's rows.
Grid takeGrid(const TableLayout& layout, TableSamples::Field& field, const Axes& axes, const Nodes& nodes) {
    const std::vector<Vec3d> values = std::move(field.values);
    const std::size_t column = (*std::ranges::find_if(field.columns, [](auto& c) { return c.has_value(); }))->index;
    if (std::ranges::all_of(values, [](const Vec3d& value) { return std::isnan(value.x); }))
        throw InputError(placeOfRow(layout, 0, column),
                         fmt::format("{} is NaN or empty in every row", field.ofVoltage  ? 'V'
                                                                        : field.electric ? 'E'
                                                                                         : 'B'));
    Grid grid{.rank = int(axes.size())};
    for (std::size_t i = 0; i < axes.size(); ++i) grid.nodes[i] = int(axes[i].size());
    grid.values.assign(std::size_t(nodesOf(axes)), {NAN, NAN, NAN});
    std::vector<bool> filled(grid.values.size());
    for (std::size_t row = 0; row < nodes.size(); ++row) {
        const std::uint32_t node = nodes[row];
        if (!filled[node]) {
            filled[node] = true;
            grid.values[node] = values[row];
        } else if (!agree(grid.values[node], values[row])) {
            const std::size_t earlier = std::ranges::find(nodes, node) - nodes.begin();
            throw InputError(placeOfRow(layout, row, column),
                             fmt::format("this row gives another field at the same point as line {}",
                                         placeOfRow(layout, earlier, 0).line));
        }
    }
    return grid;
}

MapAxis evenAxis(Coordinate along, double unit, const TableAxis& axis, int nodes, ImportReport& report) {
    MapAxis even{along, axis.planes().front() * unit, axis.span() * unit / (nodes - 1), nodes};
    if (even.along == Coordinate::R && even.first < 1e-6 * even.step) even.first = 0;
    if (!axis.isEven()) {
        report.facts.push_back(fmt::format(
            "The {} values of {} are unevenly spaced, {} apart at the closest; they were "
            "resampled linearly to {}, {} apart.",
            withSeparators(Count(axis.size())), letterOf(even.along), coordinateText(along, axis.smallestGap() * unit),
            counted(nodes, "node"), coordinateText(along, even.step)));
    } else if (axis.unevenness() > 1e-3) {
        report.facts.push_back(
            fmt::format("The values of {} are taken as evenly spaced and rounded, by up to {:.2g}% of a step.",
                        letterOf(even.along), 100 * axis.unevenness()));
    }
    return even;
}

}  // namespace

MapFile mapsOnPlanes(const std::vector<std::vector<double>>& planes, std::vector<Vec3d> electric,
                     std::vector<Vec3d> magnetic) {
    using enum Coordinate;
    return mapsOnPlanes(planes.size() == 2 ? std::vector{R, Z} : std::vector{X, Y, Z}, planes, std::move(electric),
                        std::move(magnetic));
}

MapFile mapsOnPlanes(const std::vector<Coordinate>& along, const std::vector<std::vector<double>>& planes,
                     std::vector<Vec3d> electric, std::vector<Vec3d> magnetic) {
    const bool cylindrical = along.front() == Coordinate::R;
    Axes axes;
    for (const std::vector<double>& values : planes) axes.emplace_back(values, 0);
    const std::array<int, 3> counts = evenNodeCounts(axes);
    MapFile file{.report = {.format = "arrays"}};
    std::vector<MapAxis> evenAxes(axes.size());
    for (std::size_t i = 0; i < axes.size(); ++i) evenAxes[i] = evenAxis(along[i], 1, axes[i], counts[i], file.report);
    for (std::vector<Vec3d>* values : {&electric, &magnetic}) {
        if (values->empty()) continue;
        Grid grid{.rank = int(axes.size()), .values = std::move(*values)};
        for (int i = 0; i < grid.rank; ++i) grid.nodes[i] = int(axes[i].size());
        for (int i = 0; i < grid.rank; ++i) {
            if (!axes[i].isEven()) resample(grid, i, axes[i].planes(), counts[i]);
        }
        mirrorAcrossAxis(file.maps.emplace_back(values == &electric, cylindrical, evenAxes,
                                                std::make_shared<const Grid>(std::move(grid))));
    }
    return file;
}

MapFile readFieldTable(std::string_view text, const std::string& name, const ImportOptions& options,
                       const ImportProgress& progress) {
    const ImportProgress tell = progress ? progress : [](double) {};
    const TableLayout layout = layoutOf(text, name, options);
    MapFile file{.report = {.format = layout.formatName()}};
    TableSamples samples = readSamples(layout, options, [&](double share) { tell(0.85 * share); }, file.report);
    const double statedRows = layout.statedRows.value_or(double(samples.rows));
    const bool fewerThanStated = double(samples.rows) < statedRows;
    if (fewerThanStated && layout.format == TableFormat::Opera) refuseAsCut(layout, samples.rows);
    if (samples.cylindrical) checkRadii(layout, samples.positions.front());

    Axes axes = findAxes(samples, tell);
    const bool throughOrigin = dropFlatAxes(samples, axes, file.report);
    checkGrid(layout, axes, samples.rows);
    tell(0.9);
    const Nodes nodes = takeNodes(samples, axes);
    if (fewerThanStated && stopsPartWay(nodes, axes)) refuseAsCut(layout, samples.rows);
    if (statedRows != double(samples.rows)) {
        file.report.facts.push_back(fmt::format("The header counts {:.10g} nodes, but the table has {}.", statedRows,
                                                counted(Count(samples.rows), "row")));
    }

    const std::array<int, 3> counts = evenNodeCounts(axes);
    std::vector<MapAxis> evenAxes(axes.size());
    for (std::size_t i = 0; i < axes.size(); ++i)
        evenAxes[i] =
            evenAxis(samples.positions[i].along, samples.positions[i].column.inSi, axes[i], counts[i], file.report);
    for (TableSamples::Field& field : samples.fields) {
        tell(0.95);
        Grid grid = takeGrid(layout, field, axes, nodes);
        for (int i = 0; i < grid.rank; ++i) {
            tell(0.95);
            if (!axes[i].isEven()) resample(grid, i, axes[i].planes(), counts[i]);
        }
        file.maps.push_back(
            {field.electric, samples.cylindrical, evenAxes, std::make_shared<const Grid>(std::move(grid))});
        FieldMap& map = file.maps.back();
        map.imaginary = field.imaginary;
        map.ofVoltage = field.ofVoltage;
        closeRoundAxis(map, options.periods, name, file.report);
        mirrorAcrossAxis(map);
        if (throughOrigin && !options.sameOffAxis) makeParaxial(map, file.report);
        for (const char letter : std::string_view(map.paraxial ? "" : map.cylindrical ? "rz" : "xyz")) {
            if (std::ranges::none_of(evenAxes, [&](const MapAxis& axis) { return letterOf(axis.along)[0] == letter; }))
                file.report.assume(fmt::format("The field is taken to be the same along {}.", letter));
        }
    }
    dropIdleParts(file.maps);
    file.frequency = samples.frequency;
    tell(1);
    return file;
}

}  // namespace larmor
