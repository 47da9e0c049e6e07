#include "scene/boundaries.h"

#include <fmt/format.h>

#include "scene/form_values.h"

namespace larmor {
namespace {

Wall<double> geometryOf(const FormValues& values) {
    const auto point = [&](const char* key) { return values.vector(key, dimensions::length); };
    const auto size = [&](const char* key) { return values.positive(key, dimensions::length); };
    if (values.is("box")) {
        const Vec3d half = 0.5 * values.edges(false);
        return {.shape = WallShape::Box, .center = point("min") + half, .axis = {0, 0, 1}, .half = half};
    }
    if (values.is("plane")) {
        return {.shape = WallShape::Plane,
                .center = point("center"),
                .axis = values.direction("normal"),
                .radius = values.has("radius") ? size("radius") : 0};
    }
    Wall<double> wall{
        .shape = WallShape::Sphere, .center = point("center"), .axis = {0, 0, 1}, .radius = size("radius")};
    if (values.is("sphere")) return wall;
    wall.shape = values.is("torus") ? WallShape::Torus : WallShape::Cylinder;
    wall.axis = values.direction("axis");
    wall.extent = values.is("torus") ? size("minor_radius") : size("length") / 2;
    if (values.is("torus") && wall.extent >= wall.radius)
        values.fail("minor_radius", "this must be less than the radius");
    return wall;
}

Wall<double> limiterAmong(std::span<const PlacedFile> files, const Place& place) {
    const PlacedFile& placed = equilibriumAmong(files, place);
    const Profile* profile = placed.file->equilibrium->limiter;
    if (profile == nullptr)
        throw InputError(place, fmt::format("the file's limiter cannot be a wall: it encloses no area, or is past the "
                                            "limit of {} corners; the import report counts its points",
                                            Profile::cornerLimit));
    return {.shape = WallShape::Revolved,
            .center = placed.center,
            .axis = placed.axes[2],
            .radius = profile->high.r,
            .extent = 1,
            .profile = profile};
}

}  // namespace

Wall<double> resolveWall(const Boundary& boundary, const Quantities& quantities, std::span<const PlacedFile> files) {
    Wall<double> wall = boundary.shape.kind == "limiter" ? limiterAmong(files, boundary.place.place)
                                                         : geometryOf({boundary.shape, quantities});
    const auto fail = [&](const char* key, const char* cause) {
        Place place = boundary.place.place;
        place.key += (place.key.empty() ? "" : ".") + std::string(key);
        throw InputError(place, cause);
    };
    const bool plane = wall.shape == WallShape::Plane;
    wall.action = boundary.action;
    if (wall.action == WallAction::Periodic && (wall.shape != WallShape::Box || boundary.role == WallRole::Obstacle))
        fail("action", "only a box that is a container can be periodic");
    if (wall.action == WallAction::Detect && !plane) fail("action", "only a plane can count crossings");
    if (boundary.direction != Crossings::Both && !plane) fail("direction", "only a plane has a direction");
    if (plane) {
        wall.side = boundary.direction == Crossings::Both ? 0 : boundary.direction == Crossings::Along ? 1 : -1;
    } else {
        wall.side = boundary.role == WallRole::Obstacle ? 1 : -1;
    }
    return wall;
}

Solid resolveSolid(const Ornament& ornament, const Quantities& quantities, std::span<const PlacedFile> files) {
    return {resolveWall({.shape = ornament.shape, .role = WallRole::Obstacle}, quantities, files), ornament.look};
}

std::string labelOf(const Boundary& boundary, std::size_t index) {
    return boundary.name.empty() ? fmt::format("wall {}", index) : boundary.name;
}

}  // namespace larmor
