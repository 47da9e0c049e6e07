#pragma once

#include <filesystem>

namespace larmor {

/// Keeps other writers off a file, which it makes if there is none. The system lifts it if the process dies.
class FileLock {
public:
    /// Throws, naming `guarded`, if another writer holds it.
    FileLock(const std::filesystem::path& path, const std::filesystem::path& guarded);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    int descriptor_ = -1;
};

}  // namespace larmor
