#pragma once

#include "diagnostics/diagnostics.h"
#include "stage/stage.h"
#include "view/renderer.h"

namespace larmor {

/// Draws a scene on simulated time, so that nothing depends on how fast the machine is. Needs an OpenGL context.
class Film {
public:
    /// `progress` hears how much of a long run of steps is done, as a share, and may throw to stop.
    Film(const Scene& scene, const LaunchSettings& launch, const Canvas& canvas, ProgressCallback progress);

    /// Runs to where the clip starts. A picture whose scene gives no time for it is of the end of its run.
    void windUp(bool forPicture);

    /// Frames must be asked for in order. The image is valid until the next.
    const QImage& frame(Count index);

    /// The same, before it is drawn.
    Picture picture(Count index);

    Simulation& simulation() { return simulation_; }
    Renderer& renderer() { return renderer_; }
    const Camera& camera() const { return stage_.rig.camera; }

private:
    Count stepsUntil(Count frame) const;
    void skip(Count steps);

    Scene scene_;
    ViewModel view_;
    Canvas canvas_;
    ProgressCallback progress_;
    Simulation simulation_;
    Diagnostics diagnostics_{simulation_};
    Stage stage_{simulation_};
    Renderer renderer_{simulation_};
    bool plots_;
    bool measured_;  ///< the plots or the measures show
    double speed_;
    double startTime_ = 0;
    Count startStep_ = 0;
};

}  // namespace larmor
