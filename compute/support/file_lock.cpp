#include "support/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/disk.h"
#include "support/error.h"

namespace larmor {

FileLock::FileLock(const std::filesystem::path& path, const std::filesystem::path& guarded)
    : descriptor_(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) failToWrite(guarded, std::strerror(errno));
    // Some clusters' file systems have no locks, and give another error.
    const bool held = ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // The last holder may have renamed the file between the two calls.
    struct stat opened{}, named{};
    if (!held && ::fstat(descriptor_, &opened) == 0 && ::stat(path.c_str(), &named) == 0 &&
        opened.st_ino == named.st_ino)
        return;
    ::close(descriptor_);
    throw InputError({guarded.string()},
                     "another run is writing this file; wait for it to end, or choose another name");
}

FileLock::~FileLock() {
    ::close(descriptor_);
}

}  // namespace larmor
