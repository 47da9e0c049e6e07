#pragma once

#include <filesystem>
#include <functional>

#include "simulation/simulation.h"
#include "support/output_file.h"

namespace larmor {

/// Streams snapshots of the particles to a CSV file, a chunk at a time.
class CsvWriter {
public:
    /// Refuses output of `rows` rows that would not fit on the disk.
    CsvWriter(const std::filesystem::path& path, double rows);

    /// `betweenChunks` may throw, which leaves whole rows.
    void writeSnapshot(Simulation& simulation, const std::function<void()>& betweenChunks);

    Count rowsWritten() const { return rows_; }
    OutputFile& file() { return file_; }

private:
    OutputFile file_;
    Count rows_ = 0;
};

}  // namespace larmor
