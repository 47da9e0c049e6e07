#pragma once

#include <functional>
#include <span>

#include "formats/importer.h"
#include "scene/key.h"
#include "scene/quantities.h"

namespace larmor {

/// A key of a field or a source that comes from a file.
struct FileKey {
    std::string name;
    std::string help;
    std::vector<FileFormat> formats;   ///< that it applies to; empty for all
    std::size_t size = 1;              ///< 0 for a list of any length
    std::vector<std::string> choices;  ///< empty unless it is one of a few words

    bool appliesTo(FileFormat format) const;
};

const std::vector<FileKey>& fieldFileKeys();
const std::vector<FileKey>& sourceFileKeys();

/// The first is the path.
std::vector<Key> keysOf(FileKeys& values, const std::vector<FileKey>& known);

/// Empty if the key is left out.
std::span<const Entry> entriesIn(const FileKeys& keys, const std::string& name);
Entry entryIn(const FileKeys& keys, const std::string& name);

ImportOptions importOptionsOf(const FileKeys& keys, const Quantities& quantities);

/// Runs an import. An error that names no line of the file is put where the scene names the file.
void importAt(const FileKeys& keys, const std::function<void(const std::string& path)>& import);

/// Throws if a key is given that means nothing for this format.
void checkKeysApply(const FileKeys& keys, const std::vector<FileKey>& known, FileFormat format,
                    const std::string& formatName);

/// Rewrites the path of each file that a scene reads, but for those built in.
void changePaths(Scene& scene, const std::function<std::string(const std::string&)>& change);

}  // namespace larmor
