#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lab/chart.h"
#include "lab/workbench.h"
#include "support/text.h"

namespace larmor::lab {

/// A number that the user may change: the flag `--NAME`, and a box in the window.
struct Knob {
    std::string name;
    std::string label;
    Count usual;
    Count least;
    Count limit;
    bool takesMemory = false;
    bool gpuOnly = false;
    double memoryShare = 1;  ///< of the study's bytes for each unit

    std::string usualInWords() const { return usual == 0 ? "the scene's own" : withSeparators(usual); }
};

using KnobValues = std::map<std::string, Count>;

inline const Knob blockSizeKnob{"block-size", "Threads a block", 256, 1, 1024, false, true};
inline const std::vector<Count> sweptBlockSizes{32, 64, 128, 256, 512, 1024};

enum class Runs {
    Gpu,
    GpuWithCopies,  ///< timed with its transfers
    Scalar,
    Simd,
    AllCores,
};

struct Variant {
    std::string name;
    std::string label;
    Runs runs;
    std::string file;    ///< in `lab/kernels`
    std::string kernel;  ///< the function in it
    /// In the study's handout: statements before the timing, and the timed ones if they are not the study's usual.
    std::string setUp;
    std::string call;
    std::string handout;                     ///< if the study's own does not suit
    std::function<std::string()> generated;  ///< the source, if it is in no file
    std::string scene;                       ///< in place of any source, the text of the scene that it runs

    bool padded = false;       ///< each item of its data is padded, so that the next is aligned
    bool interleaved = false;  ///< x, y and z lie together, and not in an array each

    KernelSource own;  ///< a user's, which runs in place of the file's

    const Kernel& kernelOn(Gpu& gpu) const { return gpu.kernel(own.text.empty() ? kernelIn(file, kernel) : own); }
    bool canBeCopied() const { return onGpu() && !file.empty() && name != "cub"; }
    bool onGpu() const { return runs == Runs::Gpu || runs == Runs::GpuWithCopies; }
};

/// One row, ready to run.
struct Job {
    std::function<void()> reset;         ///< restores the input, and poisons the output
    std::function<std::string()> check;  ///< after one run from reset: the first wrong value, if any

    /// Only for a Simulation, which has its own stream or threads: times some runs, and calls `poll` meanwhile.
    std::function<double(int runs, const std::function<void()>& poll)> sample;
    bool once = false;  ///< it takes seconds, so its one run is both checked and timed

    // On the GPU.
    const Kernel* kernel = nullptr;           ///< null if the launch is not the lab's to choose
    std::function<void(double share)> queue;  ///< queues that share of the work

    // On the CPU.
    Loop loop;
    Count items = 0;
    Count unit = 1;  ///< threads take multiples of this
};

/// Poisons `output`, and then checks that each element is exactly `valueAt(i)`. The caller adds the work.
template <class Function>
Job jobFilling(const Array& output, const Variant& variant, Function valueAt) {
    const bool staysOnDevice = variant.runs == Runs::Gpu;
    Job job;
    job.reset = [=, &output, cuda = variant.onGpu()] {
        if (cuda) output.poison(true);
        if (!staysOnDevice) output.poison(false);
    };
    job.check = [=, &output] {
        if (staysOnDevice) output.download();
        return output.mismatchWith(valueAt);
    };
    return job;
}

/// A study's data at one size.
class Problem {
public:
    Problem() = default;
    Problem(const Problem&) = delete;
    Problem& operator=(const Problem&) = delete;
    virtual ~Problem() = default;

    /// May fill in what only the job knows of the row, such as a launch that a library chose.
    virtual Job job(const Variant& variant, Row& row) = 0;
};

constexpr const char* reportedTitle = "Reported by others, not measured";

using Paragraphs = std::vector<std::string>;

/// One question: what to measure, and what to make of it.
struct Study {
    std::string name;
    std::string title;  ///< a few words
    std::string question;
    std::string summary;
    std::vector<Knob> knobs;
    std::vector<Variant> variants;
    std::map<std::string, std::string> partTitles;  ///< besides those of "main", "sizes" and "block-sizes"
    std::string gpuCall;                            ///< in the handout; see handout.cpp for the names that it may use
    std::string cpuCall;

    /// Memory for each unit of a knob that takes it.
    std::function<double(const KnobValues&)> bytesEach;
    std::function<std::vector<Row>(const KnobValues&, const Machine&)> plan;
    std::function<std::unique_ptr<Problem>(const Workbench&, const Row&)> prepare;

    /// The variant that a row's speed-up is over; empty for none.
    std::function<std::string(const Row&)> baselineOf;
    std::function<std::vector<Chart>(const Results&)> charts;
    std::function<Paragraphs(const Results&)> explain;

    Report reported;  ///< figures that others have given

    bool hasHandouts() const { return !gpuCall.empty(); }

    /// Null if there is none of that name, as may be in a saved file.
    const Variant* variant(const std::string& variantName) const;

    /// The name itself, if the part has no title.
    std::string titleOf(const std::string& part) const;

    /// A planned row, with all that the variant says of it.
    Row row(const std::string& part, const std::string& variantName, Count size, const Launch& launch = {}) const;

    /// Adds a bar for each of these variants, under its label, and coloured by its processor.
    void addBars(Chart& chart, const Results& results, const std::string& part,
                 const std::vector<std::string>& names) const;
};

template <class ProblemType>
std::unique_ptr<Problem> makeProblem(const Workbench& bench, const Row& row) {
    return std::make_unique<ProblemType>(bench, row);
}

/// A sentence, if a run that is expected to take this long is past the limit.
std::string whyTooLong(double seconds, double limit = 10);

/// A share of `count`, rounded up.
Count shareOf(Count count, double share);

}  // namespace larmor::lab
