#pragma once

#include "output/csv_writer.h"
#include "output/subset.h"
#include "support/file_plan.h"

namespace larmor {

enum class SeriesFormat { Csv, OpenPmd, Vtk };

/// By the name's extension. Throws if that is none of the three.
SeriesFormat seriesFormatOf(const std::string& path);

struct OutputChoice {
    bool onlyLost = false;
    bool details = false;  ///< in CSV, adds the wall, the magnetic moment and the birth
    Subset subset;
};

/// Adds all the files and folders of such an output.
void planParticleOutput(FilePlan& plan, const std::string& path, const OutputChoice& choice);

/// How far an output has come.
struct OutputProgress {
    std::vector<SnapshotMoment> snapshots;
    Count rows = 0;
    Checksum text;  ///< of a CSV file

    void transfer(Archive& archive);
};

/// Takes snapshots of a simulation's particles, a chunk at a time. In a job of several ranks all take part, and the
/// leader writes.
class ParticleOutput {
public:
    /// Refuses that many `snapshots` if they would not fit on the disk. With `earlier`, the work outlives the process.
    ParticleOutput(Simulation& simulation, const std::string& path, const OutputChoice& choice, Count snapshots,
                   const std::optional<OutputProgress>& earlier = {});

    /// To a writer of the caller's own.
    ParticleOutput(Simulation& simulation, const OutputChoice& choice, std::unique_ptr<SeriesWriter> writer);

    /// `progress` takes the share done, and may throw.
    void writeSnapshot(const std::function<void(double)>& progress);

    Count rows() const { return progress_.rows; }

    /// Waits until all so far is on the disk.
    OutputProgress secure();

    /// A CSV file has no place for its scene, so that goes beside it, with .toml added to the name. With details,
    /// so does a limiter, with .limiter.csv.
    void commit();

    /// Says in a clause what is left of an output that will not be finished.
    std::string abandon();

private:
    void checkRoom(Count snapshots, bool resumable) const;
    void forEachChunk(const std::function<void(double)>& progress,
                      const std::function<void(std::span<const ParticleRow>)>& take);
    std::vector<Count> rowsOfEachSource(const std::function<void(double)>& progress);

    Simulation& simulation_;
    std::string path_;
    SeriesFormat format_;
    OutputChoice choice_;
    std::vector<IdSeries> chosen_;
    OutputProgress progress_;
    std::unique_ptr<SeriesWriter> writer_;
};

}  // namespace larmor
