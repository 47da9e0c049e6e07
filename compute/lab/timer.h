#pragma once

#include <functional>
#include <vector>

namespace larmor::lab {

/// Seconds a run: the median of the samples, and an interval round it. That spans their quartiles, or the median's 95%
/// confidence interval if that is wider.
struct Timing {
    double median = 0;
    double low = 0;
    double high = 0;
    int samples = 0;

    double spread() const { return median > 0 ? (high - low) / median : 0; }
};

Timing summarize(std::vector<double> samples);

/// Does a number of runs back to back, and returns the seconds that they took together.
using Sampler = std::function<double(int runs)>;

enum class Sampling {
    Batched,  ///< a short run is repeated within a sample, which the timer's own cost would otherwise swamp
    Single,   ///< one run a sample
    Once,     ///< one run in all, with no warm-up
};

/// Warms up, then samples until the interval is tight or the time allowed is spent.
Timing measure(const Sampler& sample, Sampling sampling = Sampling::Batched);

/// The seconds that a job would take, from trials on growing shares of it. None takes much over 40 ms.
double estimateSeconds(double operations, const std::function<double(double share)>& trial);

}  // namespace larmor::lab
