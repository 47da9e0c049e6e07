#pragma once

#include "lab/study.h"

namespace larmor::lab {

struct Method {
    bool flushL2 = false;  ///< before each run on the GPU
    bool once = false;     ///< one timed run a row, and no ceilings: for a sanitizer or a profiler

    bool operator==(const Method&) const = default;
};

/// Tries, checks and times one row after another.
class RowMeter {
public:
    /// `poll` is called between samples, and may throw.
    RowMeter(const Workbench& bench, const Machine& machine, Method method, std::function<void()> poll);

    /// Fills in the row's result, or why it was skipped.
    void measure(Row& row, const Variant& variant, const Job& job);

private:
    void measureOnGpu(Row& row, const Variant& variant, const Job& job);
    void measureOnCpu(Row& row, const Variant& variant, const Job& job);
    void checkAndTime(Row& row, const Job& job, const Sampler& sample, Sampling sampling);

    const Workbench& bench_;
    const Machine& machine_;
    Method method_;
    std::function<void()> poll_;
    std::size_t evictionBytes_;
    std::unique_ptr<Buffer> eviction_;  ///< written to push all else out of L2
};

}  // namespace larmor::lab
