#pragma once

#include <optional>

#include "run/run_options.h"
#include "support/file_lock.h"

namespace larmor {

/// The files of one run. While it lives, no other run can take its checkpoint.
class RunFiles {
public:
    /// Throws an InputError if writing them would destroy anything but an earlier, finished result.
    RunFiles(const Scene& scene, const RunOptions& options);
    RunFiles(const RunFiles&) = delete;
    RunFiles& operator=(const RunFiles&) = delete;
    ~RunFiles();

    std::filesystem::path table(const std::string& name) const;
    std::filesystem::path hitsTable() const { return table(std::string(allHitsName)); }

    /// The file of a wall's load, which is named after the wall.
    std::filesystem::path load(const Scene& scene, std::size_t wall) const;

    /// Keeps other commands off the unfinished files that the checkpoint goes on from, until they are released.
    void reserve() const;
    void release() const;

private:
    std::vector<std::filesystem::path> streamed() const;
    std::string lockPath() const { return options_.checkpoint + ".lock"; }

    const RunOptions& options_;
    std::optional<FileLock> checkpointLock_;
};

}  // namespace larmor
