#pragma once

#include <optional>

#include "diagnostics/diagnostics.h"
#include "run/run_files.h"
#include "run/run_identity.h"
#include "support/stopwatch.h"

namespace larmor {

/// Takes in memory what a run would write to files.
struct RunListener {
    HitSink hits;
    std::unique_ptr<SeriesWriter> snapshots;
    bool plots = false;
};

/// One scene run to its end, with the files that the options ask for.
class Run {
public:
    /// Throws before any step is taken if a file cannot be written, or a checkpoint is not of this run.
    Run(const Scene& scene, const RunOptions& options);

    /// Goes on with a simulation, which must outlive this. The options name no file.
    Run(Simulation& simulation, const RunOptions& options, RunListener listener);

    /// `progress` takes the share done, and may throw.
    void runToEnd(const std::function<void(double)>& progress);

    Table tableOf(const std::string& plot) const { return diagnostics_->tableOf(plot); }

    /// The same, and finishes the files. Prints each warning once, after `prefix`. `progress` takes the share done in
    /// place of a bar, and may throw.
    void execute(const std::string& prefix = "", const std::function<void(double)>& progress = {});

    Simulation& simulation() { return simulation_; }
    std::vector<Reading> readings() const { return diagnostics_ ? diagnostics_->readings() : std::vector<Reading>(); }
    Count rowsWritten() const { return output_ ? output_->rows() : 0; }
    double pushSeconds() const { return saved_.pushSeconds; }

private:
    /// What a checkpoint holds before the simulation and its diagnostics.
    struct Saved {
        RunIdentity identity;
        std::string backend;
        Count step = 0;
        bool finished = false;
        double pushSeconds = 0;
        OutputProgress output;
        Checksum hits;
        bool begunInFormat1 = false;

        void transfer(Archive& archive);
    };

    void checkRanks();
    void openFiles();
    void saveTables();

    void startFromCheckpoint();
    void startAgainWith(const Scene& scene);
    void keepMadeUpScene(const RunIdentity& earlier);
    void keepAutomaticDt(const RunIdentity& earlier);
    void transferState(Archive& archive);
    Count checkpointPeriod() const;
    void checkpointIfDue(bool last);

    const RunOptions& options_;
    RunFiles files_;
    std::optional<Simulation> own_;
    Simulation& simulation_;
    std::optional<ParticleOutput> output_;
    std::optional<CsvWriter> hits_;
    std::optional<Diagnostics> diagnostics_;
    Saved saved_;
    Stopwatch sinceCheckpoint_;
    double checkpointSeconds_ = 0;
};

/// Prints to standard error, once for a job of several ranks.
void tell(const Communicator& ranks, const std::string& line);

}  // namespace larmor
