#include "lab/workbench.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

#include "cpu/host.h"

namespace larmor::lab {

struct Cores::Arena : tbb::task_arena {
    using tbb::task_arena::task_arena;
};

Cores::Cores(int setting) : threads_(cpuThreadsFor(setting)), arena_(std::make_unique<Arena>(threads_)) {}

Cores::~Cores() = default;

void Cores::run(Count first, Count last, const Loop& loop, Count unit) const {
    const tbb::blocked_range<Count> units(0, (last - first + unit - 1) / unit);
    const auto body = [&](const tbb::blocked_range<Count>& part) {
        loop(first + part.begin() * unit, std::min(last, first + part.end() * unit));
    };
    // A static split gives a thread the same part each run, which is then still in its cache.
    arena_->execute([&] { tbb::parallel_for(units, body, tbb::static_partitioner()); });
}

Array::Array(const Workbench& bench, Count count)
    : bench_(bench),
      count_(count),
      host_(makeHostBuffer(bytes())),
      device_(bench.gpu ? bench.gpu->allocate(bytes()) : nullptr) {}

void Array::download() const {
    bench_.gpu->copy(host(), device(), bytes());
    bench_.gpu->wait();
}

void Array::fill(int byte, bool onDevice) const {
    if (onDevice) return bench_.gpu->fill(device(), byte, bytes());
    bench_.cores.run(
        0, count_, [&](Count first, Count last) { std::memset(host() + first, byte, (last - first) * sizeof(float)); });
}

}  // namespace larmor::lab
