#include "editing/form_defaults.h"

#include <fmt/format.h>

#include "simulation/births.h"
#include "support/text.h"

namespace larmor {
namespace {

/// Writes numbers as entries of three digits.
struct EntryWriter {
    const Model& model;

    Entry one(double value, const char* unit) const {
        return {value == 0 ? "0" : withPrefix(value, model.normalized ? "" : unit)};
    }

    std::vector<Entry> vector(const Vec3d& v, const char* unit = "m") const {
        return {one(v.x, unit), one(v.y, unit), one(v.z, unit)};
    }
    std::vector<Entry> lengths(double value, std::size_t count = 1) const {
        return std::vector(count, one(value, "m"));
    }
};

Particle<double> firstOf(const Model& model, const Population& source) {
    return Births(model).state(source.spec, source.spec.range.first, {});
}

}  // namespace

Form similarPosition(const FormKind& kind, const Model& model, const Population& source) {
    const EntryWriter write{model};
    const Vec3d point = firstOf(model, source).x;
    const double size = 0.1 * model.view.pose.radius.value_or(length(point) > 0 ? length(point) : 1);
    const Vec3d corner{size, size, size};
    if (kind.name == "flux") return kind.with({});
    if (kind.name == "point") return kind.with({{"at", write.vector(point)}});
    if (kind.name == "box")
        return kind.with({{"min", write.vector(point - corner)}, {"max", write.vector(point + corner)}});
    if (kind.name == "density") {
        const std::string slope = fmt::format("exp(({:.3g} - x)/{:.3g})", point.x, size);
        return kind.with(
            {{"density", {{slope}}}, {"min", write.vector(point - corner)}, {"max", write.vector(point + corner)}});
    }
    if (kind.name == "ring") {
        const double radius = std::hypot(point.x, point.y);
        return kind.with({{"radius", {write.one(radius, "m"), write.one(radius + size, "m")}},
                          {"center", write.vector({0, 0, point.z})}});
    }
    if (kind.name == "gaussian")
        return kind.with({{"sigma", write.lengths(size / 2, 3)}, {"center", write.vector(point)}});
    return kind.with({{"radius", write.lengths(size, kind.keys.front().size())}, {"center", write.vector(point)}});
}

Form similarVelocity(const FormKind& kind, const Model& model, const Population& source) {
    const EntryWriter write{model};
    const Vec3d u = firstOf(model, source).u;
    if (kind.name == "fixed") {
        // Rounding to three digits must not pass the speed of light.
        const Vec3d v = velocity(u, model.inverseC2());
        return kind.with(
            {{"value", write.vector(std::min(1.0, 0.99 * source.spec.velocity.speedLimit / length(v)) * v, "m/s")}});
    }
    const double own = source.mass * kineticEnergyPerMass(u, model.inverseC2()) / model.energyUnit();
    const Entry energy = write.one(own > 0 ? own : 1, "eV");
    std::map<std::string, std::vector<Entry>> values;
    for (const FormKey& key : kind.keys) {
        if (key.fallback.empty()) values[key.name].assign(key.size(), energy);
    }
    if (kind.name == "pitch") values["pitch"] = {{"30 deg"}, {"150 deg"}};
    if (kind.name == "twiss") {
        values["emittance"] = write.lengths(1e-6, 2);
        values["beta"] = write.lengths(1, 2);
    }
    if (kind.name == "kappa") values["kappa"] = {{"4"}};
    if (kind.name == "beam" && length(u) > 0) values["direction"] = write.vector(unit(u), "");
    return kind.with(values);
}

Form wallRound(const FormKind& kind, const Model& model, const Sphere& sphere) {
    const EntryWriter write{model};
    if (kind.keys.empty()) return kind.with({});
    const double size = 1.2 * sphere.radius;
    // A centre that is all but zero is the sample's noise.
    const auto tidy = [&](double value) { return std::abs(value) < size / 20 ? 0 : value; };
    const Vec3d center{tidy(sphere.center.x), tidy(sphere.center.y), tidy(sphere.center.z)};
    const Vec3d corner{size, size, size};
    if (kind.name == "box")
        return kind.with({{"min", write.vector(center - corner)}, {"max", write.vector(center + corner)}});
    Form form = kind.with({{"center", write.vector(center)}});
    if (kind.name != "plane") form.values["radius"] = write.lengths(kind.name == "torus" ? 0.65 * size : size);
    if (kind.name == "cylinder" || kind.name == "tube") form.values["length"] = write.lengths(2 * size);
    if (kind.name == "torus") form.values["minor_radius"] = write.lengths(0.35 * size);
    return form;
}

std::vector<std::string> kindsFor(std::vector<std::string> names, const Model& model, const std::string& present) {
    const bool tokamak =
        std::ranges::any_of(model.files, [](const PlacedFile& each) { return each.file->equilibrium.has_value(); });
    std::erase_if(names, [&](const std::string& name) {
        const bool lacksFlux = (name == "flux" || name == "plasma-edge") && firstEquilibrium(model.files) == nullptr;
        return name != present && (name == "mesh" || lacksFlux || (name == "limiter" && !tokamak));
    });
    return names;
}

}  // namespace larmor
