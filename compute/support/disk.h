#pragma once

#include <filesystem>
#include <string>

// What the writers ask of the file system.

namespace larmor {

/// Whether the path is a folder, a pipe or a device.
bool isSpecialFile(const std::filesystem::path& path);
void requireOrdinaryFile(const std::filesystem::path& path);

/// Throws if the file is read-only, though a rename could replace it.
void requireReplaceable(const std::filesystem::path& path);

/// Throws if a snapshot of this size cannot fit on the disk of `near`, so that it fails before it takes minutes.
void requireRoom(const std::filesystem::path& near, double bytes, const std::filesystem::path& shownName);

/// Returns once a file's bytes, or a folder's names, would survive a power cut.
void syncToDisk(const std::filesystem::path& path);

[[noreturn]] void failToWrite(const std::filesystem::path& path, const std::string& cause);

}  // namespace larmor
