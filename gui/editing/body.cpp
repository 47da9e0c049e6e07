#include "editing/body.h"

#include "editing/entries.h"
#include "scene/solids.h"
#include "view/view_projection.h"

namespace larmor {
namespace {

constexpr double fullTurn = 2 * constants::pi;

void addEdges(std::vector<Polyline>& curves, const Vec3d& center, const std::array<Vec3d, 3>& half) {
    for (int i = 0; i < 12; ++i) {
        const Vec3d middle = center + (i % 2 == 0 ? 1.0 : -1.0) * half[(i / 4 + 1) % 3] +
                             (i % 4 < 2 ? 1.0 : -1.0) * half[(i / 4 + 2) % 3];
        curves.push_back({middle - half[i / 4], middle, middle + half[i / 4]});
    }
}

void addOutline(std::vector<Polyline>& curves, const model::Wall& shape, double viewRadius) {
    const Vec3d second = perpendicularTo(shape.axis), first = cross(second, shape.axis);
    const auto addRing = [&](double radius, double along) {
        curves.push_back(arcOf(shape.center + along * shape.axis, radius * first, shape.axis, fullTurn));
    };
    if (shape.shape == WallShape::Box)
        return addEdges(curves, shape.center, {{{shape.half.x, 0, 0}, {0, shape.half.y, 0}, {0, 0, shape.half.z}}});
    if (shape.shape == WallShape::Plane && shape.radius == 0)
        return addEdges(curves, shape.center, {0.8 * viewRadius * first, 0.8 * viewRadius * second, Vec3d{}});
    if ((shape.shape == WallShape::Cylinder || shape.shape == WallShape::Tube) && shape.extent > 0) {
        for (const double end : {-shape.extent, shape.extent}) addRing(shape.radius, end);
        for (const Vec3d& out : {first, second, -1.0 * first, -1.0 * second})
            curves.push_back({shape.center + shape.radius * out - shape.extent * shape.axis,
                              shape.center + shape.radius * out + shape.extent * shape.axis});
        return;
    }
    addRing(shape.radius + shape.extent, 0);
    if (shape.bore > 0) addRing(shape.bore, 0);
    if (shape.shape == WallShape::Torus) addRing(shape.radius - shape.extent, 0);
    if (shape.shape != WallShape::Sphere) return;
    for (const Vec3d& normal : {first, second})
        curves.push_back(arcOf(shape.center, shape.radius * shape.axis, normal, fullTurn));
}

/// To outline and to pick, a mesh is the box round it, which hides nothing.
model::Wall outlinedAs(const model::Wall& shape) {
    if (shape.shape != WallShape::Mesh) return shape;
    const Vec3d low = convert<double>(shape.mesh->bounds.low), high = convert<double>(shape.mesh->bounds.high);
    return {.shape = WallShape::Box,
            .side = -1,
            .center = shape.center + shape.extent / 2 * (low + high),
            .axis = shape.axis,
            .half = shape.extent / 2 * (high - low)};
}

void describeSource(Body& body, Scene& scene) {
    const Quantities quantities(scene);
    const auto lengthsOf = [&](const char* key) {
        std::vector<double> values;
        for (const Entry& entry : entriesAt(scene, body.table, key))
            values.push_back(quantities.number(entry, dimensions::length));
        return values;
    };
    const std::vector<double> heights = lengthsOf("height");
    for (const char* key : {"radius", "sigma"}) {
        for (const double radius : lengthsOf(key))
            body.shapes.push_back({.shape = heights.empty() ? WallShape::Sphere : WallShape::Cylinder,
                                   .center = body.center,
                                   .axis = body.axis,
                                   .radius = radius,
                                   .extent = heights.empty() ? 0 : heights[0] / 2});
    }
    if (const auto corner = vectorAt(scene, body.table, "max", dimensions::length))
        body.shapes.push_back(
            {.shape = WallShape::Box, .center = body.center, .axis = body.axis, .half = *corner - body.center});
    body.aimTable = body.thing.path() + ".velocity";
    for (const auto& [key, dimension] :
         {std::pair("value", dimensions::speed), {"direction", dimensions::none}, {"axis", dimensions::none}}) {
        const std::optional<Vec3d> aim = vectorAt(scene, body.aimTable, key, dimension);
        if (aim && length(*aim) > 0) std::tie(body.aimKey, body.aim) = std::pair(key, *aim);
    }
}

/// How far along a ray of that length an opaque shape begins.
std::optional<double> distanceAlong(const model::Wall& shape, const Vec3d& start, const Vec3d& direction,
                                    double longest) {
    double along = 0;
    for (int i = 0; i < 200 && shape.side > 0 && shape.shape != WallShape::Plane && along < longest; ++i) {
        const double room = signedDistance(shape.shape, shape, start + along * direction);
        if (room < 1e-4 * longest) return i > 0 ? std::optional(along) : std::nullopt;
        along += room;
    }
    return std::nullopt;
}

}  // namespace

Polyline arcOf(const Vec3d& center, const Vec3d& start, const Vec3d& normal, double radians) {
    const int pieces = int(std::ceil(12 * radians));
    Polyline curve(pieces + 1);
    for (int i = 0; i <= pieces; ++i)
        curve[i] =
            center + std::cos(radians * i / pieces) * start + std::sin(radians * i / pieces) * cross(normal, start);
    return curve;
}

QList<QLineF> linesOf(const Polyline& curve, const Camera& camera, QSizeF screen) {
    const ViewProjection view(camera, screen);
    QList<QLineF> lines;
    std::optional<QPointF> last;
    for (const Vec3d& point : curve) {
        const glm::dvec4 seen = view.see(point);
        std::optional<QPointF> place = QPointF(view.placeOf(seen).x(), screen.height() - view.placeOf(seen).y());
        if (!(seen.w > 0.05 && place->manhattanLength() < 1e5)) place.reset();
        if (last && place) lines.emplace_back(*last, *place);
        last = place;
    }
    return lines;
}

double distanceFrom(const QList<QLineF>& lines, QPointF place) {
    double least = HUGE_VAL;
    for (const QLineF& line : lines) {
        const QPointF along = line.p2() - line.p1();
        const double share =
            QPointF::dotProduct(place - line.p1(), along) / std::max(QPointF::dotProduct(along, along), 1e-12);
        least = std::min(least, QLineF(place, line.pointAt(std::clamp(share, 0.0, 1.0))).length());
    }
    return least;
}

double Body::reach() const {
    double most = 0;
    for (const model::Wall& shape : shapes) most = std::max(most, length(shape.center - center) + reachOf(shape));
    return most;
}

std::vector<Polyline> Body::outline(double viewRadius) const {
    std::vector<Polyline> curves;
    for (const model::Wall& shape : shapes) addOutline(curves, shape, viewRadius);
    return curves;
}

std::optional<Body> bodyOf(Scene scene, const Thing& thing, const Vec3d& cameraTarget) {
    if (thing.list.empty() || thing.list == "plot") return std::nullopt;
    const bool isSource = thing.list == "source";
    if (isSource && !scene.sources[thing.index].file.empty()) return std::nullopt;
    Body body{thing, thing.path() + (isSource ? ".position" : "")};
    const auto placeAt = [&](const char* key) { return vectorAt(scene, body.table, key, dimensions::length); };
    std::optional<Vec3d> center = placeAt("center") ? placeAt("center") : placeAt("at");
    if (placeAt("min") && placeAt("max")) center = 0.5 * (*placeAt("min") + *placeAt("max"));
    if (!center) return std::nullopt;
    body.center = *center;
    if (thing.list == "note") {
        if (scene.notes[thing.index].follows) body.center = body.center + cameraTarget;
        body.aim = vectorAt(scene, body.aimTable = body.table, "vector", dimensions::none).value_or(Vec3d{});
        if (length(body.aim) > 0) body.aimKey = "vector";
    }
    for (const char* key : {"axis", "normal"})
        body.axis = unit(vectorAt(scene, body.table, key, dimensions::none).value_or(body.axis));
    body.axis = turned(body.axis, vectorAt(scene, body.table, "rotation", dimensions::angle).value_or(Vec3d{}));
    const Quantities quantities(scene);
    try {
        if (isSource) describeSource(body, scene);
        if (thing.list == "solid") body.shapes = {resolveSolid(scene.solids[thing.index], quantities).shape};
        if (thing.list == "wall")
            body.shapes = {resolveWall({.shape = scene.walls[thing.index].shape, .role = scene.walls[thing.index].role},
                                       quantities, {})};
    } catch (const InputError&) {
        return std::nullopt;  // it is switched off, and so has not been checked
    }
    for (model::Wall& shape : body.shapes) shape = outlinedAs(shape);
    for (const model::Solid& solid :
         thing.list == "field" ? solidsOf(scene.fields[thing.index], scene, quantities) : std::vector<model::Solid>())
        body.shapes.push_back(solid.shape);
    return body;
}

std::vector<Body> bodiesOf(const Scene& scene, const Vec3d& cameraTarget) {
    std::vector<Body> bodies;
    Scene copy = scene;
    for (const Thing& thing : thingsOf(scene)) {
        const auto isOff = [&](const char* key) {
            const bool* flag = flagOf(copy, thing, key);
            return flag != nullptr && !*flag;
        };
        if (isOff("visible") || isOff("enabled")) continue;
        if (std::optional<Body> body = bodyOf(scene, thing, cameraTarget)) bodies.push_back(std::move(*body));
    }
    return bodies;
}

const Body* bodyAt(std::span<const Body> bodies, QPointF place, const Camera& camera, QSizeF screen) {
    const Body* found = nullptr;
    double nearest = 7;  // points
    for (const Body& body : bodies) {
        std::vector<Polyline> curves = body.outline(camera.radius);
        if (body.thing.list == "source") curves.push_back({body.center, body.center});
        const bool isNote = body.thing.list == "note";
        if (isNote)
            curves.push_back(
                {body.center,
                 body.center + (body.aimKey.empty() ? Vec3d{} : (50 / camera.scale(screen)) * unit(body.aim))});
        for (const Polyline& curve : curves) {
            if (const double distance = distanceFrom(linesOf(curve, camera, screen), place) - (isNote ? 9 : 0);
                distance < nearest)
                std::tie(found, nearest) = std::pair(&body, distance);
        }
    }
    if (found != nullptr) return found;
    const auto onRay = [&](double radii) {
        return camera.pointAt(place, screen, camera.target + (radii * camera.radius) * camera.towardEye(),
                              camera.towardEye());
    };
    const Vec3d start = onRay(2), direction = unit(onRay(0) - start);
    nearest = 8 * camera.radius;
    for (const Body& body : bodies) {
        for (const model::Wall& shape : body.shapes) {
            if (const auto along = distanceAlong(shape, start, direction, nearest))
                std::tie(found, nearest) = std::pair(&body, *along);
        }
    }
    return found;
}

void move(Scene& scene, const Body& body, const Vec3d& shift) {
    const Quantities quantities(scene);
    for (const char* key : {"center", "at", "min", "max"}) {
        for (int i = 0; Entry& entry : entriesAt(scene, body.table, key))
            addLength(entry, std::array{shift.x, shift.y, shift.z}[i++], quantities);
    }
}

}  // namespace larmor
