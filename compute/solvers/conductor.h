#pragma once

#include <complex>
#include <memory>
#include <vector>

#include "kernel/walls/walls.h"
#include "maps/indexed_mesh.h"

namespace larmor {

/// A line or an arc of a round body's outline. A point is its distance from the axis, plus i times its height.
struct MeridianPiece {
    using Point = std::complex<double>;

    Point from, to;     ///< of an arc: its centre, and its first and last angle
    double radius = 0;  ///< 0 for a line

    Point at(double share) const;
    double length() const;
    Point nearestTo(Point point) const;
};

/// The nearest point of some metal.
struct Foot {
    double distance;  ///< negative within the metal
    Vec3d normal;     ///< toward the vacuum; it means nothing on the surface itself
};

/// The metal of an electrode.
struct Conductor {
    model::Wall shape;  ///< its side is 1 if the metal is inside, −1 if it is outside, and 0 for a sheet
    std::shared_ptr<const IndexedMesh> mesh;

    bool isEndless() const { return shape.shape == WallShape::Plane && shape.radius == 0; }
    bool isRound() const { return shape.shape != WallShape::Box && shape.shape != WallShape::Mesh; }

    /// Of a round one, about its centre.
    std::vector<MeridianPiece> meridian() const;

    /// The length over which its field changes much, away from its edges.
    double scale() const;

    /// From its centre to its farthest point; 0 if it is endless.
    double reach() const;

    Foot footOf(const Vec3d& point) const;

    bool operator==(const Conductor&) const = default;
};

/// Whether a point is inside a closed mesh.
bool encloses(const model::Wall& mesh, const Vec3d& point);

}  // namespace larmor
