#include "scene/solids.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/field_library.h"
#include "scene/file_keys.h"
#include "scene/walls.h"

namespace larmor {
namespace {

std::vector<model::Solid> solidsOfModel(const Field& field, const Scene& scene, const Quantities& quantities) {
    const FieldModel& model = fieldModel(field.model);
    Scene settings{.units = Units::Normalized};
    for (const FieldModel::Setting& setting : model.settings) {
        const double value = quantities.number(settingOf(field, setting, scene.units), setting.dimension);
        settings.parameters.push_back({{setting.name}, {fmt::format("{}", value)}});
    }
    const Vec3d center = quantities.vector(field.center, dimensions::length);
    const Vec3d angles = quantities.vector(field.rotation, dimensions::angle);
    std::vector<model::Solid> solids;
    for (const scene::Solid& solid : model.solids) {
        model::Wall& shape = solids.emplace_back(resolveSolid(solid, Quantities(settings))).shape;
        shape.center = center + turned(shape.center, angles);
        shape.axis = turned(shape.axis, angles);
    }
    return solids;
}

}  // namespace

Vec3d turned(Vec3d v, const Vec3d& angles) {
    for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
        const double angle = dot(angles, axis);
        v = dot(v, axis) * axis + std::cos(angle) * across(v, axis) + std::sin(angle) * cross(axis, v);
    }
    return v;
}

std::vector<model::Solid> solidsOf(const Field& field, const Scene& scene, const Quantities& quantities) {
    try {
        if (field.type == FieldType::Model) return solidsOfModel(field, scene, quantities);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a setting has no value at this time
    }
    return {};
}

std::vector<model::Solid> solidsOf(const Scene& scene, const Model& model, double time) {
    std::vector<model::Solid> solids;
    for (std::size_t i = 0; i < scene.solids.size(); ++i) {
        if (scene.solids[i].visible) solids.push_back(model.solids[i]);
    }
    const Quantities quantities = Quantities(scene).atTime(time);
    for (const Field& field : scene.fields) {
        if (field.visible && field.enabled)
            std::ranges::copy(solidsOf(field, scene, quantities), std::back_inserter(solids));
    }
    const std::vector<double> voltages = voltagesOf(model, time);
    for (std::size_t i = 0; i < scene.walls.size(); ++i) {
        if (!scene.walls[i].visible || !scene.walls[i].enabled) continue;
        solids.push_back({model.walls[i], Look::Steel});
        if (scene.walls[i].isElectrode()) solids.back().polarity = int(voltages[i] > 0) - int(voltages[i] < 0);
    }
    return solids;
}

std::vector<DrawnFile> drawnFilesOf(const Scene& scene, const Model& model, double time) {
    std::vector<DrawnFile> drawn;
    for (const PlacedFile& placed : model.files) {
        if (!scene.fields[placed.field].visible) continue;
        const Entry typed = entryIn(scene.fields[placed.field].file, "scale");
        double scale = 0;
        try {
            scale = typed.text.empty() ? 1 : Quantities(scene).atTime(time).number(typed, dimensions::none);
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it has no value at this time
        }
        drawn.push_back({placed, int(scale > 0) - int(scale < 0)});
    }
    return drawn;
}

double reachOf(const model::Wall& shape) {
    switch (shape.shape) {
        case WallShape::Box: return length(shape.half);
        case WallShape::Cylinder:
        case WallShape::Tube: return std::hypot(shape.radius, shape.extent);
        case WallShape::Torus: return shape.radius + shape.extent;
        case WallShape::Revolved:
            return std::max({shape.radius, double(shape.profile->high.z), -double(shape.profile->low.z)});
        default: return shape.radius;
    }
}

}  // namespace larmor
