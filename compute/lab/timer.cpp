#include "lab/timer.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "simulation/quantile.h"

namespace larmor::lab {

Timing summarize(std::vector<double> samples) {
    std::ranges::sort(samples);
    const auto count = double(samples.size());
    const auto outside = std::size_t(std::clamp(count / 2 - 0.98 * std::sqrt(count) - 0.5, 0.0, (count - 1) / 4));
    return {quantile(samples, 0.5, std::identity()), samples[outside], samples[samples.size() - 1 - outside],
            int(count)};
}

Timing measure(const Sampler& sample, Sampling sampling) {
    constexpr double shortestSample = 1e-3;  // seconds, like the next two
    constexpr double patience = 0.25;
    constexpr double slowRun = 0.05;
    constexpr double smallSpread = 0.02;
    constexpr int mostSamples = 101;
    constexpr int mostRuns = 1 << 22;

    double warmUp = sample(1);
    if (sampling == Sampling::Once) return summarize({warmUp});
    const int fewestSamples = warmUp > slowRun ? 3 : 7;
    int runs = 1;
    while (sampling == Sampling::Batched && warmUp < shortestSample && runs < mostRuns) warmUp = sample(runs *= 2);

    std::vector<double> samples;
    for (double spent = 0;;) {
        const double seconds = sample(runs);
        spent += seconds;
        samples.push_back(seconds / runs);
        const Timing timing = summarize(samples);
        if (timing.samples < fewestSamples) continue;
        if (timing.spread() <= smallSpread || spent > patience || timing.samples == mostSamples) return timing;
    }
}

double estimateSeconds(double operations, const std::function<double(double share)>& trial) {
    constexpr double safeOperations = 2e4;  // 10 ms, were each to wait for memory
    constexpr double growth = 8;
    constexpr double clearRise = 4e-3;  // seconds
    if (operations <= safeOperations) return 0;

    // The better of two, so that another program's turn on the device is not taken for a slow kernel.
    const auto seconds = [&](double share) {
        const double first = trial(share);
        return first < clearRise ? first : std::min(first, trial(share));
    };
    double share = safeOperations / operations;
    double last = seconds(share);
    while (share < 1) {
        const double nextShare = std::min(1.0, growth * share);
        const double next = seconds(nextShare);
        // The slope leaves out what does not grow with the work, such as the launch of a large grid.
        if (next - last > clearRise) return next + (next - last) / (nextShare - share) * (1 - nextShare);
        share = nextShare;
        last = next;
    }
    return last;
}

}  // namespace larmor::lab
