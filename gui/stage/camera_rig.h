#pragma once

#include "simulation/simulation.h"
#include "view/camera.h"

namespace larmor {

/// The smallest sphere round both.
Sphere enclosing(const Sphere& first, const Sphere& second);

/// A camera, and the ways in which it moves by itself.
class CameraRig {
public:
    Camera camera;

    /// Goes to the scene's own view. What that leaves open comes from `extent`.
    void reset(const Sphere& extent, const PoseModel& pose);

    /// Takes over the parts of a pose that are given.
    void place(const PoseModel& pose);

    /// Goes back to `start`, from where `glide` brings it smoothly to its present place; at once, if no time passes.
    void glideFrom(const Camera& start);
    void glide(double seconds);

    /// Frames a sphere, and from then on widens the view as the particles spread.
    void fit(const Sphere& bounds);
    void orbit(QPointF drag);
    void holdStill() { widening_ = false; }

    /// Whether it has been steered since the last reset.
    bool moved() const { return moved_; }

    /// For panning and zooming, after which the camera stays where the user put it.
    Camera& take();

    bool widens() const { return widening_; }

    /// Trails behind the particles, so that gyration still shows, but never so far as to lose them.
    void trail(const Sphere& bounds, double seconds);

    /// Grows to the smallest sphere round both what was in view and the particles.
    void widen(const Sphere& bounds);

private:
    bool widening_ = false;
    bool moved_ = false;
    std::optional<Camera> goal_;
    double glided_ = 0;  ///< seconds
};

}  // namespace larmor
