#pragma once

#include <complex>

#include "view/solid_mesh.h"

namespace larmor {

/// Distances from an axis, and heights along it.
using Meridian = std::vector<std::complex<double>>;

/// Adds surfaces of one material to a mesh.
class Mesher {
public:
    enum class Body {
        Obstacle,   ///< only its outside can be seen
        Container,  ///< its near side is glass, and its far side hides nothing
        Hollow,     ///< a container whose far side may have particles behind it
        Glass,
        Unseen  ///< its surface is drawn in another way
    };

    struct Corner {
        Vec3d position, outward;
    };

    Mesher(const Scenery& scenery, SolidMesh& mesh) : scenery_(scenery), mesh_(mesh) {}

    Body body = Body::Obstacle;
    QColor paint, glass;
    bool planet = false;

    void addQuad(const std::array<Corner, 4>& corners);

    /// Turns a meridian, which runs anticlockwise, about an axis. It is smooth but for sharp corners.
    void addRevolved(const Meridian& meridian, const Vec3d& center, const Vec3d& axis, const Interval& arc = wholeTurn,
                     int piecesInTurn = 64);

    void addPipe(const std::vector<Vec3d>& points, double radius);

    /// A head for a pipe of that radius, along a unit vector.
    void addArrowHead(const Vec3d& place, const Vec3d& direction, double radius);

    /// The unit vector at an angle about an axis, from x or else from y.
    static Vec3d spokeOf(const Vec3d& axis, double angle);

    static constexpr Interval wholeTurn{0, 2 * constants::pi};

private:
    void noteHiding(const Vec3d& point);

    const Scenery& scenery_;
    SolidMesh& mesh_;
    ViewProjection view_{scenery_.camera, scenery_.canvas.pixels};
};

}  // namespace larmor
