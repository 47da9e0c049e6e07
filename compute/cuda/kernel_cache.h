#pragma once

#include <future>
#include <list>

#include "cuda/loaded_kernel.h"

namespace larmor {

/// The last few kernels that were asked for. Each compiles on a thread of its own.
class KernelCache {
public:
    KernelCache(const Queue& queue, int architecture) : queue_(queue), architecture_(architecture) {}

    /// Starts to compile it. Returns false if that had been done before.
    bool request(const KernelSource& source);

    /// Whether `load` would not have to wait.
    bool has(const KernelSource& source) const;

    std::shared_ptr<const LoadedKernel> load(const KernelSource& source);

private:
    struct Entry {
        std::string text;
        std::shared_future<CompiledKernel> compiled;
        std::shared_ptr<const LoadedKernel> loaded;
    };

    const Queue& queue_;
    int architecture_;
    std::list<Entry> entries_;  ///< the last one used first
};

}  // namespace larmor
