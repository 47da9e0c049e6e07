#include "editing/handles.h"

#include <fmt/format.h>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtx/euler_angles.hpp>

#include "editing/entries.h"
#include "scene/field_library.h"
#include "support/text.h"
#include "view/round_numbers.h"

namespace larmor {
namespace {

constexpr std::array<Vec3d, 3> sceneAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr double degree = constants::pi / 180;
// In points.
constexpr double arrowLength = 100, arcRadius = 62, aimLength = 128, leastSize = 24;

/// With a model's default written out, so that it can be changed.
std::span<Entry> sizeEntries(Scene& scene, const Body& body, const std::string& key) {
    const std::span<Entry> entries = entriesAt(scene, body.table, key);
    if (body.thing.list != "field" || !entries[0].text.empty()) return entries;
    const std::vector<FieldModel::Setting>& settings = fieldModel(scene.fields[body.thing.index].model).settings;
    entries[0] = settingOf({}, *std::ranges::find(settings, key, &FieldModel::Setting::name), scene.units);
    return entries;
}

/// A handle for each length that is no place. Radii lie to the left, away from the arrows.
void addSizes(std::vector<Handle>& handles, Scene& scene, const Body& body, const Camera& camera, double point) {
    const Vec3d left = across(-1.0 * camera.right(), body.axis);
    const Vec3d out = length(left) > 0.3 ? unit(left) : unit(across(camera.up(), body.axis));
    const Quantities quantities(scene);
    double least = leastSize * point, radius = 0;
    for (const Key& key : keysAt(scene, body.table).keys) {
        if (key.unit != "m" || !key.refusal.empty() || key.name == "center" || key.name == "at" || key.name == "min" ||
            key.name == "max")
            continue;
        const std::span<Entry> entries = sizeEntries(scene, body, key.name);
        const bool alike = std::ranges::count(entries, entries[0]) == std::ssize(entries);
        const bool along = key.name.find("radius") == std::string::npos && key.name != "sigma";
        for (int i = 0; i < (alike ? 1 : std::ssize(entries)); ++i) {
            Handle handle{.kind = Handle::Kind::Size,
                          .name = key.name,
                          .direction = along || key.name == "minor_radius" ? -1.0 * body.axis : out,
                          .key = key.name,
                          .entry = alike ? -1 : i,
                          .gain = along ? 2.0 : 1.0};
            try {
                handle.value = quantities.number(entries[i], dimensions::length);
            } catch (const InputError&) {
                continue;  // it is empty, or changes in time
            }
            const Vec3d from = body.center + (key.name == "minor_radius" ? radius : 0) * out;
            handle.curve.assign(2, from + std::max(handle.value / handle.gain, least) * handle.direction);
            if (key.name == "radius") radius = handle.value;
            least += 12 * point;
            handles.push_back(handle);
        }
    }
    const bool hasCorners = keysAt(scene, body.table).find("max") != nullptr;
    for (int i = 0; i < 3 && hasCorners && !body.shapes.empty() && body.shapes[0].shape == WallShape::Box; ++i) {
        const double half = dot(body.shapes[0].half, sceneAxes[i]);
        handles.push_back({Handle::Kind::Size, "width in " + axisNames[i],
                           Polyline(2, body.center - std::max(half, least) * sceneAxes[i]), -1.0 * sceneAxes[i], i,
                           "max", i, 2 * half, 2});
    }
}

double snapped(double value, double step) {
    return step * std::round(value / step) + 0.0;
}

/// Rewrites three numbers together.
void replace(std::span<Entry> entries, const std::array<std::string, 3>& texts, const std::string& key) {
    if (std::ranges::any_of(entries, isFormula))
        throw InputError(fmt::format("“{}” is a formula, which dragging would replace. Change it in its box.", key));
    for (int i = 0; i < 3; ++i) entries[i].text = texts[i];
}

std::array<std::string, 3> textsOf(const Vec3d& v) {
    const auto text = [&](double value) {
        return fmt::format("{:.5g}", std::abs(value) < 1e-6 * length(v) ? 0 : value);
    };
    return {text(v.x), text(v.y), text(v.z)};
}

void turn(Scene& scene, const Body& body, const Vec3d& about, double angle) {
    const glm::dmat4 rotation = glm::rotate(glm::dmat4(1), angle, {about.x, about.y, about.z});
    if (const std::optional<Vec3d> last = vectorAt(scene, body.table, "rotation", dimensions::angle)) {
        Vec3d next{};
        glm::extractEulerAngleZYX(rotation * glm::eulerAngleZYX(last->z, last->y, last->x), next.z, next.y, next.x);
        const auto text = [](double radians) {
            return std::abs(radians) < 1e-7 ? "0" : fmt::format("{:.6g} deg", radians / degree);
        };
        return replace(entriesAt(scene, body.table, "rotation"), {text(next.x), text(next.y), text(next.z)},
                       "rotation");
    }
    const glm::dvec4 axis = rotation * glm::dvec4(body.axis.x, body.axis.y, body.axis.z, 0);
    const std::string key = entriesAt(scene, body.table, "axis").empty() ? "normal" : "axis";
    replace(entriesAt(scene, body.table, key), textsOf({axis.x, axis.y, axis.z}), key);
}

}  // namespace

std::vector<Handle> handlesOf(Scene scene, const Body& body, const Camera& camera, QSizeF screen) {
    const double point = 1 / camera.scale(screen);
    const Vec3d& center = body.center;
    std::vector<Handle> handles{{Handle::Kind::Move, "move", {center, center}}};
    addSizes(handles, scene, body, camera, point);
    const auto has = [&](const char* key) { return !entriesAt(scene, body.table, key).empty(); };
    for (int i = 0; i < 3; ++i) {
        const Vec3d& axis = sceneAxes[i];
        const double facing = std::abs(dot(axis, camera.towardEye()));
        if (facing < 0.97)
            handles.push_back({Handle::Kind::Slide,
                               "move " + axisNames[i],
                               {center + 12 * point * axis, center + arrowLength * point * axis},
                               axis,
                               i});
        const bool turns =
            has("rotation") || ((has("axis") || has("normal")) && std::abs(dot(axis, body.axis)) < 0.999);
        // The half that is nearer to the eye.
        const Vec3d start = facing < 0.97 ? unit(cross(camera.towardEye(), axis)) : sceneAxes[(i + 1) % 3];
        if (turns && facing > 0.15)
            handles.push_back({Handle::Kind::Turn, "turn about " + axisNames[i],
                               arcOf(center, arcRadius * point * start, axis, 180 * degree), axis, i});
    }
    if (!body.aimKey.empty())
        handles.push_back({Handle::Kind::Aim, "aim", Polyline(2, center + aimLength * point * unit(body.aim))});
    return handles;
}

const Handle* handleAt(std::span<const Handle> handles, QPointF place, const Camera& camera, QSizeF screen) {
    const Handle* found = nullptr;
    double nearest = 7;
    for (const Handle& handle : handles) {
        const double knob = handle.curve.front() == handle.curve.back() ? 4 : 0;  // which wins over a line
        if (const double distance = distanceFrom(linesOf(handle.curve, camera, screen), place) - knob;
            distance < nearest)
            std::tie(found, nearest) = std::pair(&handle, distance);
    }
    return found;
}

std::pair<Scene, std::string> Drag::to(QPointF place, bool fine) const {
    using enum Handle::Kind;
    Scene next = scene;
    const Quantities quantities(scene);
    const char* metre = quantities.normalized() ? "" : "m";
    const double step = roundDown125(12 / camera.scale(screen)) / (fine ? 10 : 1),
                 angleStep = (fine ? 0.5 : 5) * degree;
    // The pointer moves in the plane of a turn, or else in the one that best faces the eye.
    const Vec3d normal = handle.kind == Turn ? handle.direction : across(camera.towardEye(), handle.direction);
    const Vec3d from = camera.pointAt(start, screen, handle.curve.back(), normal),
                now = camera.pointAt(place, screen, handle.curve.back(), normal);
    if (!(length(now - from) < 100 * camera.radius)) throw InputError("The pointer has left this handle's plane.");
    if (handle.kind == Turn) {
        const double angle = snapped(std::atan2(dot(cross(from - body.center, now - body.center), normal),
                                                dot(from - body.center, now - body.center)),
                                     angleStep);
        if (angle != 0) turn(next, body, normal, angle);
        return {next, fmt::format("{:g}°", angle / degree)};
    }
    if (handle.kind == Aim) {
        const Vec3d way = unit(now - body.center);
        const double azimuth = snapped(std::atan2(way.y, way.x), angleStep),
                     rise = snapped(std::asin(way.z), angleStep);
        replace(entriesAt(next, body.aimTable, body.aimKey),
                textsOf(length(body.aim) *
                        Vec3d{std::cos(rise) * std::cos(azimuth), std::cos(rise) * std::sin(azimuth), std::sin(rise)}),
                body.aimKey);
        return {next, fmt::format("{:g}° from x, {:g}° up", azimuth / degree, rise / degree)};
    }
    if (handle.kind == Size) {
        const double size = std::max(snapped(handle.value + handle.gain * dot(now - from, handle.direction), step),
                                     handle.value > 0 ? std::min(step, handle.value) : 0);
        const std::span<Entry> entries = sizeEntries(next, body, handle.key);
        const bool box = handle.key == "max";
        for (Entry& entry : handle.entry < 0 ? entries : entries.subspan(handle.entry, 1))
            addLength(entry, (size - handle.value) / (box ? 2 : 1), quantities);
        if (box) addLength(entriesAt(next, body.table, "min")[handle.entry], (handle.value - size) / 2, quantities);
        return {next, handle.name + " " + withPrefix(size, metre)};
    }
    Vec3d shift{};
    for (int i = 0; i < 3; ++i) {
        const double change = dot(now - from, sceneAxes[i]), last = dot(body.center, sceneAxes[i]);
        if ((handle.kind == Move || handle.axis == i) && std::abs(change) > step / 2)
            shift = shift + (snapped(last + change, step) - last) * sceneAxes[i];
    }
    move(next, body, shift);
    const Vec3d center = body.center + shift;
    return {next, withPrefix(center.x, center.y, center.z, metre)};
}

}  // namespace larmor
