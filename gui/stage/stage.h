#pragma once

#include "stage/camera_rig.h"
#include "stage/field_art.h"
#include "tracing/picked_orbit.h"
#include "tracing/trails.h"

namespace larmor {

/// What a picture has besides the scene.
struct Extras {
    std::string caption;
    std::vector<QImage> plots;  ///< each made by insetOf
};

/// The points across an inset plot, and the points down one of `count`.
QSize insetSize(const Canvas& canvas, std::size_t count);

/// Turns a running simulation into pictures, for the window and for `render` alike. The simulation must outlive it.
class Stage {
public:
    explicit Stage(Simulation& simulation) : simulation_(simulation), trails_(simulation) {}

    CameraRig rig;

    /// Call after the scene has changed, before any more steps.
    void follow();

    /// Goes to the scene's own view, and forgets the ranges of the colours.
    void reset();
    void fit();

    /// Takes steps, and extends the trails.
    void advance(Count steps, const ProgressCallback& progress = {});

    /// Call after steps that were not taken through `advance`. Works the trails out backward.
    void recallTrails();

    /// Moves the camera for `seconds` of playback. With `recolor`, or as the camera needs, looks at a sample of
    /// particles.
    void observe(double seconds, bool recolor);

    void pick(std::optional<Count> id);
    const std::optional<PickedOrbit>& picked() const { return picked_; }
    bool followsPicked = false;

    Picture picture(const Canvas& canvas, const Extras& extras = {});

private:
    double trailDuration() const;
    void addStickers(Picture& picture, const Extras& extras) const;

    Simulation& simulation_;
    Trails trails_;
    std::optional<PickedOrbit> picked_;
    FieldArt fields_;
    ColorRange colors_;
    std::vector<model::Solid> solids_;
    Sphere region_{};  ///< of the field lines and the slice, which hold still as the camera moves
    int generation_ = 0;
};

}  // namespace larmor
