#include "support/disk.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/error.h"
#include "support/text.h"

namespace larmor {

namespace fs = std::filesystem;

bool isSpecialFile(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored) && !fs::is_regular_file(path, ignored);
}

void requireOrdinaryFile(const fs::path& path) {
    if (isSpecialFile(path)) failToWrite(path, "this format needs an ordinary file, not a folder, a pipe or a device");
}

void requireReplaceable(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    // The system lets root write anything.
    const bool marked =
        (status.permissions() & (fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write)) ==
        fs::perms::none;
    if (fs::is_regular_file(status) && (marked || ::access(path.c_str(), W_OK) != 0))
        throw InputError({path.string()}, "this file is read-only; make it writable, or choose another name");
}

void requireRoom(const fs::path& near, double bytes, const fs::path& shownName) {
    std::error_code error;
    const fs::space_info space = fs::space(near, error);
    if (error || space.capacity == 0 || bytes <= double(space.available)) return;
    failToWrite(shownName, fmt::format("it needs {} more, but the disk has only {} free", withPrefix(bytes, "B"),
                                       withPrefix(double(space.available), "B")));
}

void syncToDisk(const fs::path& path) {
    const int file = ::open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC);
    const int error = file < 0 || ::fsync(file) != 0 ? errno : 0;
    if (file >= 0) ::close(file);
    if (error != 0 && error != EINVAL) failToWrite(path, std::strerror(error));  // not every file system can
}

void failToWrite(const fs::path& path, const std::string& cause) {
    throw Error(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace larmor
