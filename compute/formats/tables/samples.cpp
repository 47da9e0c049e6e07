#include "formats/tables/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/tables/rows.h"
#include "formats/tables/units.h"
#include "kernel/math/constants.h"
#include "support/text.h"

namespace larmor {
namespace {

using enum ColumnKind;

void choosePositions(const TableLayout& layout, TableColumns& columns, TableSamples& samples) {
    samples.cylindrical =
        columns.hasAny(Position, "r") && !(columns.hasAny(Position, "x") && columns.hasAny(Position, "y"));
    if (samples.cylindrical && columns.hasAny(Position, "xy"))
        throw InputError(layout.placeOf(*columns.find(Position, 'r')),
                         "r goes with z, not with x or y; rename the columns in `columns`");
    const std::string_view directions = samples.cylindrical ? "rz" : "xyz";
    const VectorColumns found = columns.takeVector(Position, directions);
    for (std::size_t i = 0; i < directions.size(); ++i) {
        if (found[i])
            samples.positions.push_back({Coordinate(std::string_view("xyzr").find(directions[i])), *found[i]});
    }
    if (samples.positions.empty()) throw InputError(layout.placeOf(0), "no column is a coordinate: x, y, z or r");
    if (samples.cylindrical && columns.hasAny(Position, "p"))
        samples.positions.insert(samples.positions.begin() + 1, {Coordinate::Phi, {*columns.take(Position, 'p'), 1}});
}

/// In radians. With no unit in the heading, angles that span more than a turn in radians are in degrees.
double unitOfAngle(const TableLayout& layout, const TableSamples::Position& phi, ImportReport& report) {
    const auto [least, greatest] = std::ranges::minmax(phi.values);
    if (least == greatest) return 1;
    const Heading& heading = layout.headings[phi.column.index];
    if (heading.unit.empty() || isPlaceholderUnit(heading.unit)) {
        const bool degrees = greatest - least > 2.01 * constants::pi;
        report.assume(fmt::format("The table gives no unit for φ; {} are assumed.", degrees ? "degrees" : "radians"),
                      "columns");
        return degrees ? constants::pi / 180 : 1;
    }
    for (const Unit& unit : readingsOfUnit(heading.unit, true)) {
        if (unit.dimension == dimensions::angle) return unit.inSi;
    }
    throw InputError(layout.placeOf(phi.column.index),
                     fmt::format("the unit {} of {} is not one of angle, such as deg or rad; correct it in `columns`",
                                 excerpt(heading.unit), excerpt(heading.text)));
}

void chooseFields(const TableLayout& layout, TableColumns& columns, TableSamples& samples) {
    const std::string_view directions = samples.cylindrical ? "rpz" : "xyz";
    const std::string_view foreign = samples.cylindrical ? "xy" : "rp";
    for (const ColumnKind kind : {E, columns.hasAny(B, "xyzrpXYZRP") ? B : H}) {
        for (const char direction : foreign) {
            if (columns.hasAny(kind, directions.substr(0, 2)) || !columns.hasAny(kind, {&direction, 1})) continue;
            const std::size_t index = *columns.find(kind, direction);
            throw InputError(
                layout.placeOf(index),
                fmt::format("{} does not go with the coordinates {}; rename or skip it in `columns`",
                            excerpt(layout.headings[index].text), samples.cylindrical ? "r and z" : "x, y and z"));
        }
        if (columns.hasAny(kind, directions)) {
            samples.fields.push_back({kind == E, columns.takeVector(kind, directions)});
            columns.reportZeros(kind, directions, samples.fields.back().columns);
        }
        if (const std::string_view imaginary = samples.cylindrical ? "RPZ" : "XYZ"; columns.hasAny(kind, imaginary))
            samples.fields.push_back(
                {.electric = kind == E, .columns = columns.takeVector(kind, imaginary), .imaginary = true});
    }
    // Beside a B, a column of that name may be anything.
    const std::optional<std::size_t> voltage = columns.hasAny(E, "xyzrp") ? std::nullopt : columns.find(Voltage);
    if (voltage && (samples.fields.empty() || !layout.headings[*voltage].unit.empty()))
        samples.fields.push_back(
            {.electric = true, .columns = {{{}, {}, columns.takeVector(Voltage, {"\0", 1})[0]}}, .ofVoltage = true});
    if (samples.fields.empty())
        throw InputError(layout.placeOf(0),
                         "no column is a component of a field, such as Bx, Br, Ez or Hy, or a potential V; name the "
                         "columns in `columns`");
}

/// COMSOL ends a heading in "@ freq=1.3E9". It leaves out the unit of a smaller number, which may be GHz.
double frequencyIn(const TableLayout& layout) {
    constexpr double leastInHertz = 1e5;
    for (const Heading& heading : layout.headings) {
        const std::size_t at = heading.text.find("freq=");
        std::string_view rest = std::string_view(heading.text).substr(at == std::string::npos ? 0 : at + 5);
        const double value = at == std::string::npos ? 0 : takeReal(rest).value_or(0);
        if (value >= leastInHertz && std::isfinite(value)) return value;
    }
    return 0;
}

/// A field whose cells are complex gets a second one for their imaginary parts, from the first that is not 0.
void addRow(TableRows& rows, TableSamples& samples, std::vector<TableSamples::Field>& imaginary) {
    for (std::size_t i = 0; TableSamples::Field& field : samples.fields) {
        const Vec3d part = rows.takeImaginary(field.columns), value = rows.vector(field.columns, true);
        field.values.push_back(value);
        std::vector<Vec3d>& parts = imaginary[i++].values;
        if (parts.empty() && part == Vec3d{}) continue;
        for (std::size_t row = parts.size(); row < samples.rows; ++row) parts.push_back(0.0 * field.values[row]);
        parts.push_back(std::isnan(value.x + length(part)) ? notANumber<double>() : part);
    }
}

/// Growing by doubling would copy, and for a moment hold the rows twice. Pages that stay unused cost nothing.
void reserve(TableSamples& samples, double shareRead) {
    const auto rows = std::size_t(std::min(1.5 * double(samples.rows) / shareRead, double(mapNodeLimit)));
    for (TableSamples::Position& position : samples.positions) position.values.reserve(rows);
    for (TableSamples::Field& field : samples.fields) field.values.reserve(rows);
}

}  // namespace

TableSamples readSamples(const TableLayout& layout, const ImportOptions& options, const ImportProgress& progress,
                         ImportReport& report) {
    TableSamples samples;
    TableColumns columns(layout, options, report);
    choosePositions(layout, columns, samples);
    chooseFields(layout, columns, samples);
    columns.reportUnused();

    samples.frequency = frequencyIn(layout);
    std::vector<TableSamples::Field> imaginary = samples.fields;

    constexpr std::size_t rowsForEstimate = 1 << 16;
    TableRows rows(layout, options.decimal, progress);
    while (rows.next()) {
        for (auto& [along, column, values] : samples.positions) {
            values.push_back(rows.finiteNumber(column.index));
            if (std::abs(values.back() * column.inSi) > 1e100)
                throw InputError(rows.placeOf(column.index), "this coordinate is too large");
        }
        addRow(rows, samples, imaginary);
        if (++samples.rows == rowsForEstimate)
            reserve(samples, double(rows.cell(0).data() - layout.body.data()) / double(layout.body.size()));
        if (Count(samples.rows) > mapNodeLimit)
            throw InputError(rows.placeOf(0),
                             fmt::format("the table is past the limit of {}", counted(mapNodeLimit, "row")));
    }
    rows.describe(report);
    for (TableSamples::Field& field : imaginary) {
        field.imaginary = true;
        if (!field.values.empty()) samples.fields.push_back(std::move(field));
    }
    for (TableSamples::Position& position : samples.positions) {
        if (position.along == Coordinate::Phi) position.column.inSi = unitOfAngle(layout, position, report);
    }
    return samples;
}

Place placeOfRow(const TableLayout& layout, std::size_t row, std::size_t column) {
    TableRows rows(layout, DecimalMark::Auto, {});
    for (std::size_t i = 0; i <= row; ++i) rows.next();
    return rows.placeOf(column);
}

}  // namespace larmor
