#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "support/checksum.h"
#include "support/file_lock.h"

namespace larmor {

/// NAME.incomplete.EXT for NAME.EXT.
std::filesystem::path incompleteNameOf(const std::filesystem::path& path);

/// Writes and locks NAME.incomplete.EXT, and replaces NAME.EXT only on commit. Pipes and devices are written directly.
class OutputFile {
public:
    /// With `earlier`, the work outlives a failure, and goes on after those bytes. They may have been committed.
    explicit OutputFile(const std::filesystem::path& path, std::optional<Checksum> earlier = {});
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// Where the bytes go until the commit, for another program to write them.
    const std::filesystem::path& workingPath() const { return working_; }

    void write(std::string_view bytes);
    void commit();

    /// Waits until what was written is on the disk. Returns what a file that was opened with `earlier` goes on from.
    Checksum secure();

    /// Leaves what was written under the incomplete name, which it returns.
    std::filesystem::path keepIncomplete();

private:
    void reopen();
    void close();
    [[noreturn]] void fail() const;

    std::filesystem::path target_;
    std::filesystem::path working_;
    std::optional<FileLock> lock_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    bool discard_ = false;
    std::optional<Checksum> written_;
};

/// Replaces any file of that name only once the new one is complete.
void saveWholeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace larmor
