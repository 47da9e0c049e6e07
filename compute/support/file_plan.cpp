#include "support/file_plan.h"

#include <fmt/format.h>

#include "support/disk.h"
#include "support/error.h"
#include "support/input_file.h"
#include "support/output_file.h"

namespace larmor {
namespace {

namespace fs = std::filesystem;

fs::path realPathOf(const fs::path& path) {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), ignored);
    return real.empty() ? path : real;
}

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return realPathOf(a) == realPathOf(b) || fs::equivalent(a, b, ignored);
}

fs::path noteBeside(const fs::path& path) {
    return realPathOf(path) += ".reserved";
}

void requireUnreserved(const fs::path& path, const fs::path& ownCheckpoint) {
    std::error_code ignored;
    const fs::path note = noteBeside(path);
    if (!fs::is_regular_file(note, ignored)) return;
    constexpr std::size_t longestPath = 1 << 16;
    const fs::path checkpoint = note.parent_path() / readWholeFile(note, longestPath);
    if (!fs::is_regular_file(checkpoint, ignored) || (!ownCheckpoint.empty() && isSameFile(checkpoint, ownCheckpoint)))
        return;
    throw InputError({path.string()},
                     fmt::format("an unfinished run has begun this file, and its work would be lost. Finish it with "
                                 "--resume, delete its checkpoint {}, or choose another name",
                                 fs::proximate(checkpoint).string()));
}

}  // namespace

bool FilePlan::Item::covers(const Item& other) const {
    std::error_code ignored;
    return real == other.real || (exists && other.exists && fs::equivalent(real, other.real, ignored)) ||
           (!prefix.empty() && other.real.filename().string().starts_with(prefix) &&
            isSameFile(real, other.real.parent_path()));
}

void FilePlan::add(Item item) {
    if (item.path.empty() || (item.prefix.empty() && isSpecialFile(item.path))) return;
    std::error_code ignored;
    item.real = realPathOf(item.path);
    item.exists = fs::exists(item.real, ignored);
    items_.push_back(std::move(item));
}

void FilePlan::reads(const fs::path& path, const std::string& role) {
    std::error_code ignored;
    if (fs::exists(path, ignored)) add({path, role, Use::Read});
}

void FilePlan::writes(const fs::path& path, const std::string& role) {
    if (path.empty() || isSpecialFile(path)) return;
    add({path, role, Use::Written});
    add({incompleteNameOf(path), role + " while it is unfinished", Use::Scratch});
    add({noteBeside(path), "the note that reserves " + role, Use::Scratch});
}

void FilePlan::fills(const fs::path& folder, const std::string& prefix, const std::string& role) {
    add({folder, role, Use::Scratch, prefix});
}

void FilePlan::check(const fs::path& checkpoint) const {
    for (const Item& written : items_) {
        if (written.use == Use::Read) continue;
        for (const Item& other : items_) {
            if (&other == &written || !written.covers(other)) continue;
            throw InputError(
                {other.path.string()},
                fmt::format("this is {}, and {} would replace it; choose another name", other.role, written.role));
        }
        if (written.use != Use::Written) continue;
        requireReplaceable(written.path);
        requireUnreserved(written.path, checkpoint);
    }
}

void reserveFile(const fs::path& path, const fs::path& checkpoint) {
    const fs::path note = noteBeside(path);
    saveWholeFile(note, realPathOf(checkpoint).lexically_proximate(note.parent_path()).string());
}

void releaseFile(const fs::path& path) {
    std::error_code ignored;
    fs::remove(noteBeside(path), ignored);
}

}  // namespace larmor
