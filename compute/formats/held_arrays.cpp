#include "formats/held_arrays.h"

#include <map>
#include <mutex>
#include <random>

#include "support/error.h"

namespace larmor {
namespace {

struct HeldRegister {
    std::mutex mutex;
    std::map<std::string, std::weak_ptr<const HeldArrays>> byPath;
    /// From a random start, so that a path from another process leads nowhere.
    std::uint64_t next = std::uint64_t(std::random_device()()) << 32;
};

HeldRegister& heldRegister() {
    static HeldRegister all;
    return all;
}

}  // namespace

std::shared_ptr<const HeldArrays> hold(HeldArrays arrays) {
    auto& [mutex, byPath, next] = heldRegister();
    const std::scoped_lock lock(mutex);
    std::erase_if(byPath, [](const auto& entry) { return entry.second.expired(); });
    arrays.path = heldPrefix + std::to_string(next++);
    auto held = std::make_shared<const HeldArrays>(std::move(arrays));
    byPath[held->path] = held;
    return held;
}

std::shared_ptr<const HeldArrays> heldAt(const std::string& path) {
    if (!path.starts_with(heldPrefix)) return nullptr;
    auto& [mutex, byPath, next] = heldRegister();
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const HeldArrays> held = byPath[path].lock();
    if (!held) throw InputError({path}, "these arrays were in a program's memory, and are no longer there");
    return held;
}

}  // namespace larmor
