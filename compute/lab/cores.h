#pragma once

#include <functional>
#include <memory>

#include "kernel/math/portable.h"

namespace larmor::lab {

/// Works on the items from `first` up to, and not including, `last`.
using Loop = std::function<void(Count first, Count last)>;

/// A pool of CPU threads.
class Cores {
public:
    /// 0: one for each core.
    explicit Cores(int setting);
    ~Cores();

    int threads() const { return threads_; }

    /// Shares the items out evenly, in multiples of `unit`.
    void run(Count first, Count last, const Loop& loop, Count unit = 1) const;

    /// Whether `holds(first, last)` for every part of the items.
    bool all(Count items, const std::function<bool(Count first, Count last)>& holds) const;

private:
    struct Arena;

    int threads_;
    std::unique_ptr<Arena> arena_;
};

}  // namespace larmor::lab
