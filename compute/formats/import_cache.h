#pragma once

#include <algorithm>
#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace larmor {

/// Changes when its file does.
using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

inline Stamp stampOf(const std::string& path) {
    std::error_code ignored;
    return {std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored)};
}

/// Keeps what is still in use, and the latest few that are not. A scene is checked again at each edit, by two threads.
template <class Key, class Value>
class ImportCache {
public:
    /// `make` runs with no lock held, since its progress may handle a window's events.
    template <class Make>
    std::shared_ptr<const Value> get(const Key& key, const Make& make) {
        {
            const std::scoped_lock lock(mutex_);
            const auto found = std::ranges::find(entries_, key, &Item::first);
            if (found != entries_.end()) {
                entries_.splice(entries_.begin(), entries_, found);
                return found->second;
            }
        }
        const std::shared_ptr<const Value> value = std::make_shared<Value>(make());
        const std::scoped_lock lock(mutex_);
        int idle = 0;
        entries_.remove_if([&](const Item& entry) { return entry.second.use_count() == 1 && ++idle > mostIdle; });
        return entries_.emplace_front(key, value).second;
    }

private:
    using Item = std::pair<Key, std::shared_ptr<const Value>>;

    static constexpr int mostIdle = 3;

    std::mutex mutex_;
    std::list<Item> entries_;  ///< the last one used first
};

}  // namespace larmor
