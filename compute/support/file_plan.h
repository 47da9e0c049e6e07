#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace larmor {

/// Every path that a command reads and writes, so that a clash is refused before anything starts. Each `role` is what a
/// message calls the file, such as "the checkpoint". Empty paths, pipes and devices are passed over.
class FilePlan {
public:
    void reads(const std::filesystem::path& path, const std::string& role);

    /// A file that is written under its incomplete name first.
    void writes(const std::filesystem::path& path, const std::string& role);

    /// A folder in which any file whose name starts with `prefix` may be replaced or removed.
    void fills(const std::filesystem::path& folder, const std::string& prefix, const std::string& role);

    /// Throws an InputError if a written path has another role too, is read-only, or is reserved by another checkpoint.
    void check(const std::filesystem::path& checkpoint = {}) const;

private:
    enum class Use { Read, Written, Scratch };

    struct Item {
        std::filesystem::path path;
        std::string role;
        Use use;
        std::string prefix;  ///< if it is a folder

        std::filesystem::path real;  ///< found once: on a network's disk, each look is slow
        bool exists = false;

        bool covers(const Item& other) const;
    };

    void add(Item item);

    std::vector<Item> items_;
};

/// Until it is released, or the checkpoint is deleted, no other command may write this file and so destroy its
/// unfinished part. A note beside it, NAME.reserved, says so.
void reserveFile(const std::filesystem::path& path, const std::filesystem::path& checkpoint);
void releaseFile(const std::filesystem::path& path);

}  // namespace larmor
