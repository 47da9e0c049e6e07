#pragma once

#include <filesystem>

#include "lab/studies/scene_cases.h"

namespace larmor::lab {

/// The data files that a case's scene reads, in a folder that goes when this does.
class SceneFiles {
public:
    SceneFiles();
    SceneFiles(const SceneFiles&) = delete;
    SceneFiles& operator=(const SceneFiles&) = delete;
    ~SceneFiles();

    /// Returns the overrides that fit the scene to them.
    std::vector<std::string> writeFor(const SceneCase& chosen, Count particles) const;

    /// The name under which to read the scene.
    std::string pathOf(const SceneCase& chosen) const { return folder_ / (chosen.name + ".toml"); }

private:
    void save(const std::string& name, const std::string& text) const;

    std::filesystem::path folder_;
};

}  // namespace larmor::lab
