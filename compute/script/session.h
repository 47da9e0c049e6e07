#pragma once

#include "run/run.h"
#include "script/columns.h"
#include "script/edited_scene.h"

namespace larmor {

/// What to keep of a run, besides its end. The options are those of the command line, less its files.
struct Keeping {
    RunOptions options;
    bool hits = true;
    bool plots = false;
};

struct Kept {
    Columns particles, orbits, hits;
    std::vector<std::pair<std::string, Table>> tallies, plots;
    std::vector<std::pair<std::string, WallLoad>> loads;  ///< of the walls that have faces, by name
};

/// One of the particles' own arrays. It stays valid for as long as `memory` is held.
struct LiveColumn {
    std::shared_ptr<void> memory;  ///< points to the first item
    Count count;
    NumberType type;
    std::optional<int> device;  ///< the GPU that it is on
};

/// Throws for a name or a number that is wrong.
LaunchSettings launchFor(const std::string& backend, int device, int threads);

/// A simulation that a program drives. It keeps its kernels and its maps from one scene to the next.
class Session {
public:
    /// Takes the share done, and may throw. The particles are then at different times, until the next restart.
    using Progress = std::function<void(double)>;

    Session(const EditedScene& scene, const LaunchSettings& launch);

    void restart(const EditedScene& scene);

    /// As in the window: the fields act on the running particles, and other sources launch them afresh.
    void update(const EditedScene& scene);

    void advance(Count steps, const Progress& progress = {});

    /// Goes to the scene's end exactly as `larmor run` does. `finished` may ask the run for its summary.
    Kept run(const Keeping& keeping, const Progress& progress, const std::function<void(Run&)>& finished);

    Columns particles(const OutputChoice& choice, const Progress& progress = {});
    LiveColumn column(const std::string& name);

    const EditedScene& scene() const { return scene_; }

    /// Throws if steps were interrupted.
    Simulation& simulation();

private:
    void prepareTallies(const Progress& progress);

    EditedScene scene_;
    Simulation simulation_;
    int talliedEpoch_ = 0;
    bool interrupted_ = false;
};

}  // namespace larmor
