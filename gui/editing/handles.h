#pragma once

#include "editing/body.h"

namespace larmor {

/// Something to drag a body by. Each keeps its size on the screen.
struct Handle {
    enum class Kind { Move, Slide, Turn, Size, Aim };

    Kind kind;
    std::string name;  ///< such as "move z" or "radius"
    Polyline curve;    ///< it is drawn along this, and has its knob at the end
    Vec3d direction;   ///< of a slide or a size; a turn's axis
    int axis = -1;     ///< of the scene, if `direction` is one

    // Of a size.
    std::string key;
    int entry = -1;  ///< all, if negative
    double value = 0;
    double gain = 1;  ///< of the value, for a move of the knob
};

std::vector<Handle> handlesOf(Scene scene, const Body& body, const Camera& camera, QSizeF screen);

/// Null if none is near.
const Handle* handleAt(std::span<const Handle> handles, QPointF place, const Camera& camera, QSizeF screen);

/// One drag of a handle, from the scene as it was at the press.
struct Drag {
    Scene scene;
    Body body;
    Handle handle;
    Camera camera;
    QSizeF screen;
    QPointF start;

    /// The scene with the pointer at `place`, and words for the change. Values snap to round numbers, or with `fine`
    /// to tenths of those. Throws if it would have to replace a formula.
    std::pair<Scene, std::string> to(QPointF place, bool fine) const;
};

}  // namespace larmor
