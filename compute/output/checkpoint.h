#pragma once

#include <functional>
#include <string>

#include "support/archive.h"

// A checkpoint of format 2 is an HDF5 file with a dataset for each list of an Archive. Its first 512 bytes, which HDF5
// leaves to the user, hold a line that names the format, and a Checksum of all that follows them.
namespace larmor {

using Contents = std::function<void(Archive&)>;

/// Replaces the file only once the new one is on the disk. With no path, it goes through the contents and keeps none.
void saveCheckpoint(const std::string& path, const Contents& contents);

/// What a checkpoint of format 1 does not say of itself, since only its scene can.
struct RunShape {
    std::size_t particles;
    bool float64;
    std::size_t measures;
};

/// Throws an InputError before anything is restored, unless the file is a whole checkpoint.
void restoreCheckpoint(const std::string& path, const RunShape& shape, const Contents& contents);

}  // namespace larmor
