// The ceiling for one step a launch: a copy within the device. Prints bytes read plus bytes written, a second.
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "cuda/buffers.h"
#include "support/stopwatch.h"

int main() try {
    constexpr std::size_t bytes = std::size_t(1) << 30;
    constexpr int copies = 50;
    const larmor::Queue queue(0);
    const auto from = larmor::makeDeviceBuffer(queue, bytes);
    const auto to = larmor::makeDeviceBuffer(queue, bytes);
    std::vector<double> seconds;
    for (int repeat = 0; repeat < 7; ++repeat) {
        const larmor::Stopwatch stopwatch;
        for (int i = 0; i < copies; ++i) {
            larmor::check(cudaMemcpyAsync(to->data(), from->data(), bytes, cudaMemcpyDeviceToDevice, queue.use()),
                          "copy");
        }
        queue.wait();
        seconds.push_back(stopwatch.seconds());
    }
    std::ranges::sort(seconds);
    fmt::print("{}\n", 2.0 * bytes * copies / seconds[seconds.size() / 2]);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
