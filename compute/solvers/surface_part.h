#pragma once

#include <array>
#include <vector>

#include "kernel/births/sampling.h"
#include "solvers/conductor.h"

namespace larmor {

constexpr int mostPatchNodes = 9;

/// A point of a quadrature. It carries that share of the charge density at each node of its patch.
struct PatchPoint {
    Vec3d at;
    std::array<double, mostPatchNodes> shares;
};

/// Goes down through ever smaller parts of a patch, and collects the quadrature of those at which it stops.
class PatchWalk {
public:
    static constexpr int taken = 0, dropped = -1;

    PatchWalk() = default;
    PatchWalk(const PatchWalk&) = delete;
    PatchWalk& operator=(const PatchWalk&) = delete;
    virtual ~PatchWalk() = default;

    /// Returns one of the two above, or else the `state` with which to look at the part's halves.
    virtual int look(const Vec3d& center, double size, int state) = 0;

    std::vector<PatchPoint> points;
};

/// Gauss's points, and the polynomials that are 1 at one of them and 0 at the others. All are over [0, 1].
struct GaussRule {
    int order;
    std::array<double, 4> points, weights;

    static const GaussRule& of(int order);
    std::array<double, 4> basisAt(double share) const;
};

/// A rectangle in the two coordinates of a smooth surface.
struct SurfacePart {
    /// A band is a part of a round body: u runs along its meridian, and v round its axis. A ring is a whole turn of
    /// one about the z axis, and its points stand for circles.
    enum class Kind { Rectangle, Triangle, Band, Ring };

    Kind kind;
    Vec3d origin;
    Vec3d first, second;  ///< two edges, which in a triangle follow one another; or two radii at a right angle
    MeridianPiece meridian{};
    std::array<Interval, 2> spans{{{0, 1}, {0, 1}}};

    Vec3d at(double u, double v) const;
    Vec3d center() const { return at(spans[0].at(0.5), spans[1].at(0.5)); }

    /// Along each coordinate, at the most.
    std::array<double, 2> lengths() const;
    double size() const;

    /// Cut across one coordinate, at that share of it.
    std::array<SurfacePart, 2> cut(int coordinate, double share = 0.5) const;
    std::array<SurfacePart, 2> halves() const;

    /// Of the nodes of a patch, along each coordinate.
    std::array<int, 2> orders() const { return kind == Kind::Ring ? std::array{4, 1} : std::array{3, 3}; }

    /// `patch` is the part whose nodes share the charge; with none, there is one even density.
    void addPoints(const SurfacePart* patch, std::vector<PatchPoint>& points) const;
    void walk(const SurfacePart* patch, PatchWalk& walk, int state) const;
};

}  // namespace larmor
