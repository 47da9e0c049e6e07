#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernel/math/portable.h"
#include "lab/timer.h"

namespace larmor::lab {

struct Triple {
    Count x = 1, y = 1, z = 1;

    Count volume() const { return x * y * z; }
};

struct Launch {
    Triple grid;
    Triple block;

    Count threads() const { return grid.volume() * block.volume(); }
};

/// Enough blocks for a thread an item; at least one, since CUDA refuses an empty grid.
Launch launchCovering(Count items, Count blockSize);

/// "3,907 × 512", or "(89, 88) × (16, 16)".
std::string textOf(const Launch& launch);
std::string textOf(const Triple& extent);

/// What a whole job may report beside its time.
inline constexpr std::array figureNames{"start_seconds", "lost_fraction", "position_error", "energy_error",
                                        "momentum_error"};

/// One variant at one size and launch: first as planned, then with what was measured.
struct Row {
    std::string study;
    std::string part;  ///< the experiment within the study, such as a sweep
    std::string variant;
    std::string label;
    bool cuda = false;
    Count size = 0;
    Count steps = 0;  ///< for the studies that have them, like the next
    Count matrixRows = 0;
    Launch launch;    ///< GPU only
    int threads = 0;  ///< CPU only

    // The work of one run. A multiply-add is one operation.
    double bytes = 0;
    double operations = 0;
    double footprint = 0;  ///< distinct bytes
    double pushes = 0;     ///< only of a whole scene
    bool float64 = false;  ///< chooses the ceiling, and is not saved

    std::string skipped;  ///< why it was not run
    Timing timing;
    bool correct = false;
    std::string mismatch;  ///< the first value that is wrong
    std::string cache;     ///< "warm", "flushed" or "exceeded"
    int registers = 0;
    double occupancy = 0;
    std::map<std::string, double> figures;  ///< some of `figureNames`

    std::string ceiling;  ///< the one that it comes nearest to
    double share = 0;
    std::string baseline;  ///< the label of the row that the speed-up is over
    double speedUp = 0;

    /// Timed, and right.
    bool counts() const { return skipped.empty() && correct; }
    bool wrong() const { return skipped.empty() && !correct; }
    double seconds() const { return timing.median; }
};

struct Ceiling {
    std::string name;
    std::string label;
    double value = 0;
    std::string unit;  ///< "B/s", "op/s" or "s"
};

struct Machine {
    std::string cpu;
    int cores = 0;
    std::string simd;
    double cpuCacheBytes = 0;  ///< of the last level
    std::string gpu;           ///< empty if none was used
    int architecture = 0;
    int multiprocessors = 0;
    int threadsPerMultiprocessor = 0;
    double gpuMemoryBytes = 0;
    double l2Bytes = 0;

    /// The GPU, if any, and the CPU.
    std::string name() const;
    std::string description() const;
};

/// A user's kernel, called `mine`. Its comments say which variant's arguments, launch and check it has.
struct OwnKernel {
    std::string study;
    std::string name;  ///< the label of its row, whose part is `ownPart`
    std::string text;
};

constexpr const char* ownPart = "own";
constexpr std::size_t ownKernelBytesLimit = 100'000;

/// All that a run of the lab found.
struct Report {
    std::string file;  ///< the name of the one that it was read from
    std::string version;
    std::string date;
    Machine machine;
    std::vector<Ceiling> ceilings;
    std::vector<Row> rows;
    std::vector<OwnKernel> kernels;

    const Ceiling* ceiling(const std::string& name) const;
    bool has(const std::string& study) const;

    /// Takes the studies of a later run in place of this report's own. A report is of one GPU, so another's rows go.
    void update(const Report& later);
};

/// The rows of one study in a report, which must outlive this.
class Results {
public:
    Results(const Report& report, const std::string& study);

    const Report& report() const { return report_; }
    const std::vector<const Row*>& rows() const { return rows_; }

    /// In the order measured, which for a sweep is rising. With no variant, all of the part.
    std::vector<const Row*> all(const std::string& part, const std::string& variant = "") const;

    /// The last of them, whatever came of it; null if there is none.
    const Row* last(const std::string& part, const std::string& variant = "") const;

    /// The same, but only if it counts.
    const Row* find(const std::string& part, const std::string& variant) const;

    /// Among the rows that count.
    const Row* fastest(const std::string& part, const std::vector<std::string>& variants) const;

private:
    const Report& report_;
    std::vector<const Row*> rows_;
};

}  // namespace larmor::lab
