#include "run/run_files.h"

#include <algorithm>

#include "scene/flows.h"
#include "scene/tallies.h"
#include "support/file_plan.h"

namespace larmor {

RunFiles::RunFiles(const Scene& scene, const RunOptions& options) : options_(options) {
    if (!options.launch.ranks->leads()) return;
    FilePlan plan = filesReadBy(scene, options.scene);
    planParticleOutput(plan, options.output, options.choice);
    if (!options.tables.empty()) {
        plan.writes(hitsTable(), "the table of hits");
        for (const std::string& name : plotNamesOf(scene)) plan.writes(table(name), "a plot's table");
        const bool loads = !scene.walls.empty() && givesFlow(buildModel(scene));
        for (std::size_t i = 0; i < scene.walls.size() && loads; ++i) {
            if (scene.walls[i].enabled) plan.writes(load(scene, i), "the load of wall " + std::to_string(i));
        }
    }
    if (!options.checkpoint.empty()) {
        plan.writes(options.checkpoint, "the checkpoint");
        plan.writes(lockPath(), "the checkpoint's lock");
    }
    plan.check(options.checkpoint);
    if (!options.checkpoint.empty()) checkpointLock_.emplace(lockPath(), options.checkpoint);
}

RunFiles::~RunFiles() {
    std::error_code ignored;
    if (checkpointLock_) std::filesystem::remove(lockPath(), ignored);
}

std::filesystem::path RunFiles::table(const std::string& name) const {
    return std::filesystem::path(options_.tables) / (name + ".csv");
}

std::filesystem::path RunFiles::load(const Scene& scene, std::size_t wall) const {
    std::string name = labelOf(scene.walls[wall], wall);
    std::ranges::replace_if(name, [](char letter) { return letter == '/' || letter == '\0'; }, '_');
    return std::filesystem::path(options_.tables) / (name + ".vtp");
}

std::vector<std::filesystem::path> RunFiles::streamed() const {
    std::vector<std::filesystem::path> paths;
    if (checkpointLock_ && !options_.output.empty()) paths.emplace_back(options_.output);
    if (checkpointLock_ && !options_.tables.empty()) paths.push_back(hitsTable());
    return paths;
}

void RunFiles::reserve() const {
    for (const std::filesystem::path& path : streamed()) reserveFile(path, options_.checkpoint);
}

void RunFiles::release() const {
    for (const std::filesystem::path& path : streamed()) releaseFile(path);
}

}  // namespace larmor
