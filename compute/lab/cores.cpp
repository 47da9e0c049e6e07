#include "lab/cores.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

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

bool Cores::all(Count items, const std::function<bool(Count first, Count last)>& holds) const {
    std::atomic<bool> result = true;
    run(0, items, [&](Count first, Count last) {
        if (!holds(first, last)) result = false;
    });
    return result;
}

}  // namespace larmor::lab
