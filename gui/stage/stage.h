#pragma once

#include "stage/camera_rig.h"
#include "stage/field_art.h"
#include "stage/shading.h"
#include "stage/wall_art.h"
#include "tracing/picked_orbit.h"
#include "tracing/trails.h"

namespace larmor {

/// What a picture has besides the scene.
struct Extras {
    std::string caption;
    std::vector<std::string> captions;  ///< all that may come
    std::vector<Art> plots;
    std::vector<Comparison> measures;
    std::optional<std::set<Annotation>> show;  ///< in place of the scene's
};

/// What a figure shows of a scene's annotations.
std::set<Annotation> shownInFigure(std::set<Annotation> show, bool titled);

/// A figure is white unless the scene says otherwise.
Palette paletteFor(const Scene& scene, const Canvas& canvas);

/// Turns a running simulation into pictures, for the window and for `render` alike. The simulation must outlive it.
class Stage {
public:
    explicit Stage(Simulation& simulation) : shading(simulation), simulation_(simulation), trails_(simulation) {}

    CameraRig rig;
    Shading shading;

    /// Call after the scene has changed, before any more steps.
    void follow();

    /// Goes to the scene's own view, and forgets the ranges of the colours.
    void reset();

    /// Frames the apparatus and the particles or, if it did so last, the particles alone.
    void fit();
    void fitApparatus();

    /// Takes steps, and extends the trails.
    void advance(Count steps, const ProgressCallback& progress = {});

    /// Call after steps that were not taken through `advance`. Works the trails out backward.
    void recallTrails();

    /// The steps that the trails reach back, or fewer if there are too many to take again.
    Count stepsInTrails() const;

    /// Moves the camera for `seconds` of playback. With `recolor`, or as the camera needs, looks at a sample of
    /// particles.
    void observe(double seconds, bool recolor);

    void pick(std::optional<Count> id);
    const std::optional<PickedOrbit>& picked() const { return picked_; }
    bool followsPicked = false;
    bool dragging = false;  ///< more edits are coming, so the field lines may lag

    Picture picture(const Canvas& canvas, const Extras& extras = {});

private:
    /// With the solids that reach no farther than that.
    Sphere withSolids(std::optional<Sphere> bounds, double farthest) const;
    std::optional<Sphere> particleBounds();
    std::vector<std::string> kindsFor(ColorBy quantity) const;
    double trailDuration() const;
    std::optional<Sphere> boldBounds() const;
    void includeInSubject(std::span<const Probe> sample);
    void followFold();
    Lettering letteringFor(const Canvas& canvas, const Extras& extras, const ColorScale& colors) const;

    /// Fits the camera into the room that the words leave. Returns the axes.
    Box frame(const Lettering& words);

    void addStickers(Picture& picture, const Extras& extras) const;

    Simulation& simulation_;
    Trails trails_;
    std::optional<PickedOrbit> picked_;
    FieldArt fields_;
    WallArt walls_;
    ColorRange colors_;
    std::vector<model::Solid> solids_;
    Sphere region_{};                 ///< of the field lines and the slice, which hold still as the camera moves
    Box subject_;                     ///< all that has been seen since the launch, as it shows
    std::optional<Camera> unfolded_;  ///< to go back to
    std::pair<Lettering, Lettering::Layout> laidOut_;
    std::optional<double> fittedRadius_;
    int generation_ = 0;
};

}  // namespace larmor
