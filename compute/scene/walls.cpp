#include "scene/walls.h"

#include <fmt/format.h>

#include "formats/meshes/mesh_file.h"
#include "scene/form_values.h"

namespace larmor {
namespace {

model::Wall geometryOf(const FormValues& values) {
    const auto point = [&](const char* key) { return values.vector(key, dimensions::length); };
    const auto size = [&](const char* key) { return values.positive(key, dimensions::length); };
    if (values.is("box")) {
        const Vec3d half = 0.5 * values.edges(false);
        return {.shape = WallShape::Box, .center = point("min") + half, .axis = {0, 0, 1}, .half = half};
    }
    if (values.is("plane")) {
        const double radius = values.has("radius") ? size("radius") : 0, hole = values.has("hole") ? size("hole") : 0;
        if (hole > 0 && hole >= radius) values.fail("hole", "a plane with a hole needs a radius that is greater");
        return {.shape = WallShape::Plane,
                .center = point("center"),
                .axis = values.direction("normal"),
                .radius = radius,
                .bore = hole};
    }
    model::Wall wall{
        .shape = WallShape::Sphere, .center = point("center"), .axis = {0, 0, 1}, .radius = size("radius")};
    if (values.is("sphere")) return wall;
    wall.shape = values.is("torus") ? WallShape::Torus : WallShape::Cylinder;
    wall.axis = values.direction("axis");
    wall.extent = values.is("torus") ? size("minor_radius") : size("length") / 2;
    if (values.is("torus") && wall.extent >= wall.radius)
        values.fail("minor_radius", "this must be less than the radius");
    if (!values.is("tube")) return wall;
    wall.shape = WallShape::Tube;
    wall.bore = wall.radius;
    wall.radius += values.has("thickness") ? size("thickness") : wall.bore / 10;
    return wall;
}

model::Wall revolvedWall(const Profile& profile, const PlacedFile& placed) {
    return {.shape = WallShape::Revolved,
            .center = placed.center,
            .axis = placed.axes[2],
            .radius = profile.high.r,
            .extent = 1,
            .profile = &profile};
}

model::Wall limiterAmong(std::span<const PlacedFile> files, const Place& place) {
    const PlacedFile& placed = equilibriumAmong(files, place);
    if (!placed.file->equilibrium) throw InputError(place, "a VMEC file has no limiter");
    const Profile* profile = placed.file->equilibrium->limiter;
    if (profile == nullptr)
        throw InputError(place, fmt::format("the file's limiter cannot be a wall: it encloses no area, or is past the "
                                            "limit of {} corners; the import report counts its points",
                                            Profile::cornerLimit));
    return revolvedWall(*profile, placed);
}

model::Wall stellaratorEdge(const PlacedFile& placed) {
    // Flat faces then cut inside the surface by about a thousandth of the minor radius.
    constexpr int thetaPieces = 96, phiPiecesInAPeriod = 96, leastPhiPieces = 288;
    const Stellarator& plasma = *placed.file->stellarator;
    PlacedFile turned = placed;
    turned.center = {};  // so that a move needs no new mesh
    const auto mesh =
        periodicSurface([&](double theta, double phi) { return turned.toScene(plasma.pointAt(1, theta, phi)); },
                        thetaPieces, std::max(phiPiecesInAPeriod * plasma.periods, leastPhiPieces));
    return meshWall(*mesh, placed.center, 1);
}

model::Wall plasmaEdgeAmong(std::span<const PlacedFile> files, const Place& place) {
    const PlacedFile& placed = equilibriumAmong(files, place);
    if (placed.file->stellarator) return stellaratorEdge(placed);
    const Profile* profile = profileOf(placed.file->equilibrium->surface(1));
    if (profile == nullptr) throw InputError(place, "the equilibrium's last closed flux surface encloses no area");
    return revolvedWall(*profile, placed);
}

std::shared_ptr<const MeshFile> meshFileOf(const Form& shape) {
    std::shared_ptr<const MeshFile> file;
    importAt(shape.values, [&](const std::string& path) { file = importMesh(path); });
    return file;
}

model::Wall shapeOf(const scene::Wall& typed, const Quantities& quantities, std::span<const PlacedFile> files) {
    const FormValues values(typed.shape, quantities);
    if (values.is("limiter")) return limiterAmong(files, typed.place.place);
    if (values.is("plasma-edge")) return plasmaEdgeAmong(files, typed.place.place);
    if (!values.is("mesh")) return geometryOf(values);
    if (!values.has("path")) values.fail("path", "a mesh needs the path of an STL, OBJ or PLY file");
    const Vec3d center = values.vector("center", dimensions::length);
    const double lengthUnit = importOptionsOf(typed.shape.values, quantities).lengthUnit.value_or(1);
    return meshWall(*meshFileOf(typed.shape), center, lengthUnit);
}

}  // namespace

model::Wall meshWall(const IndexedMesh& mesh, const Vec3d& center, double lengthUnit) {
    return {.shape = WallShape::Mesh,
            .side = 1,
            .center = center,
            .axis = {0, 0, 1},
            .radius = lengthUnit * mesh.unit() * mesh.reach(),
            .extent = lengthUnit * mesh.unit(),
            .mesh = &mesh};
}

ImportReport meshReportOf(const Form& shape, const Quantities& quantities) {
    return reportOn(*meshFileOf(shape), importOptionsOf(shape.values, quantities).lengthUnit);
}

model::Wall resolveWall(const scene::Wall& typed, const Quantities& quantities, std::span<const PlacedFile> files) {
    // It keeps its number, as a point that nothing meets.
    if (!typed.enabled) return {.shape = WallShape::Sphere, .action = WallAction::Ignore, .side = 1, .axis = {0, 0, 1}};
    model::Wall wall = shapeOf(typed, quantities, files);
    wall.meetsCentres = typed.shape.kind == "plasma-edge";
    const auto fail = [&](const char* key, const char* cause) {
        Place place = typed.place.place;
        place.key += (place.key.empty() ? "" : ".") + std::string(key);
        throw InputError(place, cause);
    };
    const bool plane = wall.shape == WallShape::Plane;
    wall.action = typed.action;
    if (wall.action == WallAction::Periodic && (wall.shape != WallShape::Box || typed.role == WallRole::Obstacle))
        fail("action", "only a box that is a container can be periodic");
    if (wall.action == WallAction::Detect && !plane) fail("action", "only a plane can count crossings");
    if (typed.direction != Crossings::Both && !plane) fail("direction", "only a plane has a direction");
    if (plane) {
        wall.side = typed.direction == Crossings::Both ? 0 : typed.direction == Crossings::Along ? 1 : -1;
    } else if (wall.shape != WallShape::Mesh) {
        wall.side = typed.role == WallRole::Obstacle || wall.shape == WallShape::Tube ? 1 : -1;
    }
    return wall;
}

model::Solid resolveSolid(const scene::Solid& solid, const Quantities& quantities, std::span<const PlacedFile> files) {
    const double current = quantities.number(solid.current, quantities.dimensionOf(solid.current, dimensions::none));
    model::Solid resolved{resolveWall({.shape = solid.shape, .role = WallRole::Obstacle}, quantities, files),
                          solid.look, int(current > 0) - int(current < 0)};
    if (solid.arc[0].text.empty() && solid.arc[1].text.empty()) return resolved;
    const auto [from, to] = resolved.arc.emplace(quantities.number(solid.arc[0], dimensions::angle),
                                                 quantities.number(solid.arc[1], dimensions::angle));
    if (!(from < to && to - from < 2.001 * constants::pi))
        throw InputError(solid.arc[1].place, "an arc runs from a smaller angle to a larger, over at most a whole turn");
    return resolved;
}

std::string labelOf(const scene::Wall& wall, std::size_t index) {
    return wall.name.empty() ? fmt::format("wall {}", index) : wall.name;
}

}  // namespace larmor
