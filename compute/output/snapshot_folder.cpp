#include "output/snapshot_folder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <vector>

#include "support/disk.h"
#include "support/error.h"

namespace larmor {

namespace fs = std::filesystem;

constexpr std::string_view stepPrefix = "step_";

SnapshotFolder::SnapshotFolder(fs::path path, std::string extension)
    : path_(std::move(path)), extension_(std::move(extension)) {}

void SnapshotFolder::addTo(FilePlan& plan) const {
    plan.fills(path_, std::string(stepPrefix), "the output's snapshots");
}

fs::path SnapshotFolder::fileOf(Count step) const {
    return path_ / fmt::format("{}{:09}{}", stepPrefix, step, extension_);
}

void SnapshotFolder::create() const {
    std::error_code error;
    fs::create_directory(path_, error);
    if (error) failToWrite(path_, error.message());
}

void SnapshotFolder::prune(const std::function<bool(Count)>& unwanted) const {
    std::error_code error;
    std::vector<fs::path> doomed;
    for (fs::directory_iterator entry(path_, error); entry != fs::directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        Count step = 0;
        if (!name.starts_with(stepPrefix)) continue;
        std::from_chars(name.data() + stepPrefix.size(), name.data() + name.size(), step);
        const fs::path finished = fileOf(step).filename();
        if (name == finished.stem().string() + ".incomplete" + extension_ || (name == finished && unwanted(step)))
            doomed.push_back(entry->path());
    }
    // One that stays does no harm: only the snapshots that a writer lists are ever used.
    for (const fs::path& file : doomed) fs::remove(file, error);
}

void SnapshotFolder::removeIfEmpty() const {
    ::rmdir(path_.c_str());
}

void failToResume(const fs::path& path, const SnapshotFolder& folder, Count step) {
    throw Error(fmt::format("cannot go on with {}: the snapshot of step {} is neither there nor in {}", path.string(),
                            step, folder.path().string()));
}

}  // namespace larmor
