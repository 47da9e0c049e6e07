#pragma once

#include <QLineF>
#include <QList>

#include "scene/things.h"
#include "scene/walls.h"
#include "view/camera.h"

namespace larmor {

using Polyline = std::vector<Vec3d>;

/// Where a thing is in space, for the mouse to find and move it.
struct Body {
    Thing thing;
    std::string table;  ///< the path of the keys that place and size it
    Vec3d center;
    Vec3d axis{0, 0, 1};
    std::vector<model::Wall> shapes;  ///< a side above 0 is opaque

    // Of a source or a note.
    std::string aimTable, aimKey;  ///< the second is empty if it has no direction
    Vec3d aim{};

    /// The radius that holds it; 0 for a point.
    double reach() const;

    /// A plane with no edge is drawn as a square that fits a sphere of `viewRadius`.
    std::vector<Polyline> outline(double viewRadius) const;
};

/// Nothing if it has no place of its own, as a uniform field has not.
std::optional<Body> bodyOf(Scene scene, const Thing& thing, const Vec3d& cameraTarget = {});

/// Of the things that are switched on and drawn.
std::vector<Body> bodiesOf(const Scene& scene, const Vec3d& cameraTarget = {});

/// The body whose outline or opaque surface shows at a place; null if there is none.
const Body* bodyAt(std::span<const Body> bodies, QPointF place, const Camera& camera, QSizeF screen);

/// Moves it without changing its size.
void move(Scene& scene, const Body& body, const Vec3d& shift);

/// Some radians of a circle, from `start` about the unit vector `normal`.
Polyline arcOf(const Vec3d& center, const Vec3d& start, const Vec3d& normal, double radians);

/// The pieces of a curve that lie in front of the eye, as they show.
QList<QLineF> linesOf(const Polyline& curve, const Camera& camera, QSizeF screen);
double distanceFrom(const QList<QLineF>& lines, QPointF place);

}  // namespace larmor
