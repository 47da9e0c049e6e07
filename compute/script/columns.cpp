#include "script/columns.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "cpu/host.h"
#include "support/text.h"

namespace larmor {

ColumnWriter::ColumnWriter(Columns& columns, const Simulation& simulation, const RowValues& values, double expected)
    : columns_(columns), simulation_(simulation), values_(values) {
    columns.names = values.names();
    columns.values.resize(columns.names.size());
    reserve(expected);
}

void ColumnWriter::reserve(double rows) {
    constexpr double surelyFree = 1e7;
    const double bytes = rows * 8 * double(columns_.names.size() + 3);
    if (bytes > surelyFree && bytes > 0.9 * availableHostBytes())
        throw InputError(fmt::format(
            "{:.3g} rows need {}, past the limit of free memory; keep fewer particles or snapshots, or no hits", rows,
            withPrefix(bytes, "B")));
    columns_.id.reserve(std::size_t(rows));
    for (std::vector<double>& column : columns_.values) column.reserve(std::size_t(rows));
}

void ColumnWriter::add(std::span<const TableRow> rows) {
    constexpr std::size_t rowsInATask = 4096;
    const std::size_t first = columns_.id.size(), end = first + rows.size();
    if (end > columns_.id.capacity()) reserve(1.5 * double(end));
    columns_.id.resize(end);
    columns_.source.resize(end);
    columns_.status.resize(end);
    for (std::vector<double>& column : columns_.values) column.resize(end);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(first, end, rowsInATask), [&](const auto& part) {
        RowValues values = values_;
        for (std::size_t i = part.begin(); i < part.end(); ++i) {
            const TableRow& row = rows[i - first];
            columns_.id[i] = row.id;
            columns_.source[i] = std::int32_t(simulation_.sourceOf(row.id).spec.index);
            columns_.status[i] = std::uint8_t(row.status);
            for (std::size_t column = 0; const double value : values.of(row)) columns_.values[column++][i] = value;
        }
    });
}

}  // namespace larmor
