#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/import_notes.h"
#include "cli/json_value.h"
#include "scene/quantities.h"
#include "simulation/field_sampler.h"
#include "simulation/simulation.h"
#include "support/text.h"

namespace larmor {

void fieldCommand(const FieldOptions& options) {
    const Scene scene = options.load();
    const Quantities quantities(scene);
    std::vector<Entry> coordinates;
    for (const std::string& text : splitList(options.at)) coordinates.push_back({text, {"--at"}});
    if (coordinates.size() != 3)
        throw InputError({"--at"}, "expected three coordinates between commas, as in --at=1,0,0.5");
    const Vec3d position = quantities.vector(coordinates, dimensions::length);
    const double time = quantities.number({options.time, {"--time"}}, dimensions::time);

    const Model model = Simulation::modelForField(scene, time);
    printImports(scene, model);
    FieldSampler sampler(model, {&model.potentials.electric, 1});
    const FieldValue field = sampler.at(position, time);
    if (sampler.wasOffMap())
        throw Error(
            "this point lies off a field's map, or beside a missing node; its outside = \"zero\" makes the field 0 "
            "there");
    if (!field.finite()) throw Error("the field is not finite at this point: a formula is singular or undefined there");
    // Adding 0 turns −0 into 0.
    const Vec3d e = field.electric + Vec3d{};
    const Vec3d b = field.magnetic + Vec3d{};
    const Vec3d g = field.gravity + Vec3d{};
    const bool hasPotential = model.potentials.complete && !model.spaceCharge;
    const double phi = sampler.valueOf(model.potentials.electric) + 0.0;
    if (options.json) {
        JsonValue result{{"E", {e.x, e.y, e.z}}, {"B", {b.x, b.y, b.z}}};
        if (g != Vec3d{}) result["g"] = {g.x, g.y, g.z};
        if (hasPotential) result["phi"] = phi;
        if (const auto imports = importsAsJson(scene, model); !imports.empty()) result["imports"] = imports;
        printJsonLine(result);
        return;
    }
    fmt::print("E = ({}, {}, {}){}\n", e.x, e.y, e.z, quantities.normalized() ? "" : " V/m");
    fmt::print("B = ({}, {}, {}){}\n", b.x, b.y, b.z, quantities.normalized() ? "" : " T");
    if (hasPotential && model.potentials.electric != Graph::zero)
        fmt::print("phi = {}{}\n", phi, quantities.normalized() ? "" : " V");
    if (g != Vec3d{}) fmt::print("g = ({}, {}, {}){}\n", g.x, g.y, g.z, quantities.normalized() ? "" : " m/s²");
}

}  // namespace larmor
