#include "panels/form_defaults.h"

#include "backend/birth.h"
#include "support/text.h"

namespace larmor {

Form similarForm(const std::string& kind, const Model& model, const Population& source) {
    const Particle<double> typical = birthState(source.spec, source.spec.range.first);
    const auto entry = [&](double value, const char* unit) {
        return Entry{value == 0 ? "0" : withPrefix(value, model.normalized ? "" : unit)};
    };
    const auto vector = [&](const Vec3d& v, const char* unit) {
        return std::vector{entry(v.x, unit), entry(v.y, unit), entry(v.z, unit)};
    };

    const double size = 0.1 * model.view.radius.value_or(length(typical.x) > 0 ? length(typical.x) : 1);
    const Vec3d corner{size, size, size};
    const double radius = std::hypot(typical.x.x, typical.x.y);
    if (kind == "point") return {kind, {{"at", vector(typical.x, "m")}}};
    if (kind == "box")
        return {kind, {{"min", vector(typical.x - corner, "m")}, {"max", vector(typical.x + corner, "m")}}};
    if (kind == "ring") {
        return {kind,
                {{"radius", {entry(radius, "m"), entry(radius + size, "m")}},
                 {"height", {{"0"}}},
                 {"center", vector({0, 0, typical.x.z}, "m")}}};
    }

    if (kind == "fixed") {
        // Rounding to three digits must not pass the speed of light.
        const Vec3d v = velocity(typical.u, model.inverseC2());
        return {kind,
                {{"value", vector(std::min(1.0, 0.99 * source.spec.velocity.speedLimit / length(v)) * v, "m/s")}}};
    }
    const double own = source.mass * kineticEnergyPerMass(typical.u, model.inverseC2()) / model.energyUnit();
    const Entry energy = entry(own > 0 ? own : 1, "eV");
    if (kind == "maxwellian") return {kind, {{"temperature", {energy}}}};
    return {kind, {{"energy", {energy, energy}}, {"angle", {{"0 deg"}, {"180 deg"}}}, {"axis", {{"0"}, {"0"}, {"1"}}}}};
}

}  // namespace larmor
