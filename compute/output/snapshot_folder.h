#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "kernel/math/portable.h"
#include "support/file_plan.h"

namespace larmor {

/// A folder with a file for each snapshot, named for its step. It may hold other files, which are left alone.
class SnapshotFolder {
public:
    SnapshotFolder(std::filesystem::path path, std::string extension);

    static SnapshotFolder partsOf(std::filesystem::path openPmd) { return {openPmd += ".parts", ".h5"}; }
    static SnapshotFolder dataOf(std::filesystem::path pvd) { return {pvd.replace_extension() += "_data", ".vtp"}; }
    static SnapshotFolder waitingDataOf(std::filesystem::path pvd) {
        return {pvd.replace_extension() += ".incomplete_data", ".vtp"};
    }

    void addTo(FilePlan& plan) const;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path fileOf(Count step) const;

    void create() const;

    /// Removes unfinished files, and the finished ones that `unwanted` picks.
    void prune(const std::function<bool(Count step)>& unwanted) const;
    void removeIfEmpty() const;

private:
    std::filesystem::path path_;
    std::string extension_;
};

[[noreturn]] void failToResume(const std::filesystem::path& path, const SnapshotFolder& folder, Count step);

}  // namespace larmor
