#include "lab/row_meter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/stopwatch.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

// In seconds.
constexpr double launchLimit = 0.5;
constexpr double pollInterval = 0.1;

}  // namespace

RowMeter::RowMeter(const Workbench& bench, const Machine& machine, Method method, std::function<void()> poll)
    : bench_(bench),
      machine_(machine),
      method_(method),
      poll_(std::move(poll)),
      evictionBytes_(std::size_t(2 * machine.l2Bytes)) {
    if (bench.gpu && method.flushL2) eviction_ = bench.gpu->allocate(evictionBytes_);
}

void RowMeter::measure(Row& row, const Variant& variant, const Job& job) {
    if (!row.skipped.empty()) return;
    row.cuda ? measureOnGpu(row, variant, job) : measureOnCpu(row, variant, job);
}

void RowMeter::measureOnGpu(Row& row, const Variant& variant, const Job& job) {
    Gpu& gpu = *bench_.gpu;
    if (job.kernel != nullptr) {
        row.skipped = job.kernel->whyNot(row.launch);
        if (!row.skipped.empty()) return;
        job.kernel->describe(row);
    }
    // A copy holds up no desktop, CUB always fills the device, and a Simulation splits its own launches.
    if (job.kernel != nullptr && variant.runs == Runs::Gpu) {
        job.reset();
        const auto threads = double(row.launch.threads());
        const double expected = estimateSeconds(std::max(row.operations, threads), [&](double share) {
            poll_();
            return gpu.secondsOf([&] { job.queue(share); });
        });
        if (expected > launchLimit) {
            row.skipped =
                fmt::format("a trial shows that this launch would freeze a desktop for about {}; the limit is {}",
                            withPrefix(expected, "s"), withPrefix(launchLimit, "s"));
            return;
        }
    }
    row.cache = eviction_ ? "flushed" : row.footprint > machine_.l2Bytes ? "exceeded" : "warm";
    const auto sample = [&](int runs) {
        if (eviction_) gpu.fill(eviction_->data(), 0, evictionBytes_);
        if (job.sample) {
            gpu.wait();
            return job.sample(runs, poll_);
        }
        return gpu.secondsOf([&] {
            for (int run = 0; run < runs; ++run) job.queue(1);
        });
    };
    checkAndTime(row, job, sample, eviction_ ? Sampling::Single : Sampling::Batched);
}

void RowMeter::measureOnCpu(Row& row, const Variant& variant, const Job& job) {
    row.threads = variant.runs == Runs::AllCores ? bench_.cores.threads() : 1;
    const char* cache = row.footprint > machine_.cpuCacheBytes ? "exceeded" : "warm";
    if (job.sample) {
        row.cache = cache;
        return checkAndTime(row, job, [&](int runs) { return job.sample(runs, poll_); }, Sampling::Batched);
    }
    const Loop shared = [&](Count first, Count last) { bench_.cores.run(first, last, job.loop, job.unit); };
    const Loop& loop = variant.runs == Runs::AllCores ? shared : job.loop;
    const Count grain = job.unit * row.threads;
    const auto wholeGrains = [&](Count items) { return std::min(job.items, (items + grain - 1) / grain * grain); };

    job.reset();
    const double expected = estimateSeconds(row.operations, [&](double share) {
        poll_();
        return wallSecondsOf([&] { loop(0, wholeGrains(shareOf(job.items, share))); });
    });
    row.skipped = whyTooLong(expected);
    if (!row.skipped.empty()) return;
    row.cache = cache;
    // A long run goes in pieces, so that it can be cancelled.
    const Count piece = expected > pollInterval ? wholeGrains(shareOf(job.items, pollInterval / expected)) : job.items;
    const auto sample = [&](int runs) {
        const Stopwatch stopwatch;
        for (int run = 0; run < runs; ++run) {
            Count first = 0;
            for (; job.items - first > piece; first += piece) {
                loop(first, first + piece);
                poll_();
            }
            loop(first, job.items);
        }
        return stopwatch.seconds();
    };
    checkAndTime(row, job, sample, Sampling::Batched);
}

void RowMeter::checkAndTime(Row& row, const Job& job, const Sampler& sample, Sampling sampling) {
    job.reset();
    bool checked = false;
    // The first run, which is also the warm-up, is the one that is checked.
    const auto checking = [&](int runs) {
        poll_();
        const double seconds = sample(runs);
        if (!std::exchange(checked, true)) row.correct = (row.mismatch = job.check()).empty();
        return seconds;
    };
    row.timing = lab::measure(checking, method_.once || job.once ? Sampling::Once : sampling);
}

}  // namespace larmor::lab
