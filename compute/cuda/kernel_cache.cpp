#include "cuda/kernel_cache.h"

#include <algorithm>

namespace larmor {

bool KernelCache::request(const KernelSource& source) {
    constexpr std::size_t mostKernels = 32;
    if (const auto known = std::ranges::find(entries_, source.text, &Entry::text); known != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, known);
        return false;
    }
    entries_.push_front({source.text, std::async(std::launch::async, compileKernel, source, architecture_)});
    if (entries_.size() > mostKernels) {
        queue_.wait();  // the kernel that makes room may still be running
        entries_.pop_back();
    }
    return true;
}

bool KernelCache::has(const KernelSource& source) const {
    const auto known = std::ranges::find(entries_, source.text, &Entry::text);
    return known != entries_.end() && known->compiled.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::shared_ptr<const LoadedKernel> KernelCache::load(const KernelSource& source) {
    request(source);
    Entry& entry = entries_.front();
    if (!entry.loaded) {
        queue_.use();
        entry.loaded = std::make_shared<LoadedKernel>(entry.compiled.get());
    }
    return entry.loaded;
}

}  // namespace larmor
