#pragma once

#include "output/row_values.h"

namespace larmor {

/// A table of particles or of hits, with the columns of its CSV file.
struct Columns {
    std::vector<Count> id;
    std::vector<std::int32_t> source;
    std::vector<std::uint8_t> status;  ///< among `statusNames`
    std::vector<std::string> names;
    std::vector<std::vector<double>> values;  ///< for each name
};

/// Adds each row that it is given to some columns, which must outlive it.
class ColumnWriter final : public SeriesWriter {
public:
    /// Throws unless there is memory for the rows that are `expected`.
    ColumnWriter(Columns& columns, const Simulation& simulation, const RowValues& values, double expected);

    void add(std::span<const TableRow> rows);

    void begin(const SnapshotMoment& /*moment*/, std::span<const Count> /*rows*/) override {}
    void write(std::span<const ParticleRow> rows) override { add(tableRowsOf(rows)); }
    void end() override {}
    void commit() override {}
    std::filesystem::path keepIncomplete() override { return {}; }

private:
    void reserve(double rows);

    Columns& columns_;
    const Simulation& simulation_;
    RowValues values_;
};

}  // namespace larmor
