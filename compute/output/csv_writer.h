#pragma once

#include <optional>

#include "output/row_values.h"
#include "output/series.h"
#include "simulation/observatory.h"
#include "simulation/simulation.h"
#include "support/output_file.h"

namespace larmor {

/// Streams particles to a CSV file. Their weights, if they have any, are the last column.
class CsvWriter final : public SeriesWriter {
public:
    /// `earlier` is as for an OutputFile.
    CsvWriter(const std::filesystem::path& path, const Simulation& simulation, RowValues values,
              std::optional<Checksum> earlier);

    void begin(const SnapshotMoment& /*moment*/, std::span<const Count> /*rows*/) override {}
    void write(std::span<const ParticleRow> rows) override;
    void end() override {}
    void commit() override { file_.commit(); }
    std::filesystem::path keepIncomplete() override { return file_.keepIncomplete(); }

    /// A row for each hit, whose status says what the wall did.
    void writeHits(std::span<const Hit> hits);

    OutputFile& file() { return file_; }

private:
    void writeRows(std::span<const TableRow> rows);

    OutputFile file_;
    const Simulation& simulation_;
    RowValues values_;
};

}  // namespace larmor
