#include "solvers/conductor.h"

#include <algorithm>

#include "kernel/births/sampling.h"
#include "kernel/walls/mesh_crossing.h"

namespace larmor {
namespace {

Vec3d nearestOnEdge(const Vec3d& from, const Vec3d& to, const Vec3d& point) {
    const Vec3d edge = to - from;
    return from + std::clamp(dot(point - from, edge) / dot(edge, edge), 0.0, 1.0) * edge;
}

Vec3d nearestOnTriangle(const std::array<Vec3d, 3>& corners, const Vec3d& point) {
    const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    Vec3d best = corners[0];
    bool above = dot(normal, normal) > 0;
    for (int i = 0; i < 3; ++i) {
        const Vec3d &from = corners[i], &to = corners[(i + 1) % 3], onEdge = nearestOnEdge(from, to, point);
        above = above && dot(cross(to - from, point - from), normal) > 0;
        if (length(onEdge - point) < length(best - point)) best = onEdge;
    }
    return above ? point - (dot(point - corners[0], normal) / dot(normal, normal)) * normal : best;
}

/// From the nearest point of a box's surface.
Vec3d offsetFromBox(const Vec3d& half, const Vec3d& q) {
    const Vec3d within{std::clamp(q.x, -half.x, half.x), std::clamp(q.y, -half.y, half.y),
                       std::clamp(q.z, -half.z, half.z)};
    if (within != q) return q - within;
    return std::ranges::min(
        {Vec3d{q.x - std::copysign(half.x, q.x), 0, 0}, Vec3d{0, q.y - std::copysign(half.y, q.y), 0},
         Vec3d{0, 0, q.z - std::copysign(half.z, q.z)}},
        {}, [](const Vec3d& offset) { return length(offset); });
}

}  // namespace

MeridianPiece::Point MeridianPiece::at(double share) const {
    return radius == 0 ? from + share * (to - from) : from + std::polar(radius, std::lerp(to.real(), to.imag(), share));
}

double MeridianPiece::length() const {
    return radius == 0 ? std::sqrt(std::norm(to - from)) : radius * (to.imag() - to.real());
}

MeridianPiece::Point MeridianPiece::nearestTo(Point point) const {
    // An arc is a whole circle, or the half of one that no point lies beyond.
    if (radius > 0) return from + std::polar(radius, std::arg(point - from));
    return at(std::clamp((std::conj(to - from) * (point - from)).real() / std::norm(to - from), 0.0, 1.0));
}

std::vector<MeridianPiece> Conductor::meridian() const {
    constexpr double pi = constants::pi;
    constexpr double endlessRadius = 200;  // in a frame where the other conductors are of size 1
    const double outer = shape.radius, inner = shape.bore, half = shape.extent;
    if (shape.shape == WallShape::Sphere) return {{0, {-pi / 2, pi / 2}, outer}};
    if (shape.shape == WallShape::Torus) return {{outer, {-pi, pi}, half}};
    if (shape.shape == WallShape::Plane) return {{inner, isEndless() ? endlessRadius : outer}};
    std::vector<MeridianPiece> pieces{
        {{inner, -half}, {outer, -half}}, {{outer, -half}, {outer, half}}, {{outer, half}, {inner, half}}};
    if (inner > 0) pieces.push_back({{inner, half}, {inner, -half}});
    return pieces;
}

double Conductor::scale() const {
    if (shape.shape == WallShape::Mesh)
        return length(convert<double>(mesh->bounds.high - mesh->bounds.low)) * shape.extent / 6;
    if (shape.shape == WallShape::Torus) return shape.extent;
    if (shape.shape != WallShape::Box) return isEndless() ? 1 : shape.bore > 0 ? shape.bore : shape.radius;
    std::array halves{shape.half.x, shape.half.y, shape.half.z};
    std::ranges::sort(halves);
    return halves[1];
}

double Conductor::reach() const {
    if (shape.shape == WallShape::Box) return length(shape.half);
    return shape.shape == WallShape::Mesh ? shape.radius : shape.radius + shape.extent;
}

Foot Conductor::footOf(const Vec3d& point) const {
    const Vec3d q = point - shape.center;
    Vec3d offset{};
    if (shape.shape == WallShape::Mesh) {
        const Vec3d own = (1 / shape.extent) * q;
        const int nearest = nearestTriangle(*mesh, convert<float>(own), 1.0F).triangle;
        offset = shape.extent * (own - nearestOnTriangle(mesh->cornersOf(nearest), own));
    } else if (shape.shape == WallShape::Box) {
        offset = offsetFromBox(shape.half, q);
    } else {
        const Vec3d radial = across(q, shape.axis);
        const MeridianPiece::Point own{length(radial), dot(q, shape.axis)};
        MeridianPiece::Point gap = HUGE_VAL;
        for (const MeridianPiece& piece : meridian()) {
            if (const auto other = own - piece.nearestTo(own); std::norm(other) < std::norm(gap)) gap = other;
        }
        offset = gap.real() * (own.real() > 0 ? unit(radial) : perpendicularTo(shape.axis)) + gap.imag() * shape.axis;
    }
    const bool inMetal = shape.side != 0 && (shape.side > 0) == (mesh ? encloses(shape, point)
                                                                      : signedDistance(shape.shape, shape, point) < 0);
    const double distance = inMetal ? -length(offset) : length(offset);
    return {distance, (1 / distance) * offset};
}

bool encloses(const model::Wall& mesh, const Vec3d& point) {
    Vec3d from = (1 / mesh.extent) * (point - mesh.center);
    if (mesh.mesh->bounds.nearestTo(convert<float>(from)) != convert<float>(from)) return false;
    // Along no axis, since designs have edges that lie along those.
    const Vec3d move = (3 * mesh.radius / mesh.extent) * Vec3d{0.5377, 0.4219, 0.7300};
    for (bool inside = false;; inside = !inside) {
        const double share = firstCrossing(*mesh.mesh, from, move, 0.0).share;
        if (share > 1) return inside;
        from = from + (share + 1e-9) * move;
    }
}

}  // namespace larmor
