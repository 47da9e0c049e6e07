// The rates of kernel/processes/langevin.h, as formulas. docs/physics.md derives them, and has these symbols.
#include "processes/coulomb.h"

#include <numbers>

#include "formula/calculus.h"
#include "kernel/math/constants.h"
#include "kernel/processes/langevin.h"

namespace larmor {
namespace {

constexpr double coulombConstant = 1 / (4 * constants::pi * constants::vacuumPermittivity);
constexpr double reducedPlanck = 1.054571817e-34;

struct Background {
    Background(Graph& graph, const ProcessKind::Values& values)
        : charge(graph, values.at("charge")),
          mass(graph, values.at("mass")),
          density(graph, values.at("density")),
          temperature(graph, values.at("temperature")) {}

    Symbol whereItIs(Symbol value) const { return ((0 < density) * (0 < temperature)).chooses(value, value.like(0)); }

    Symbol charge, mass, density, temperature;
};

/// g = G(x)/x, with Chandrasekhar's G, and s = −g′/x.
struct Shapes {
    Symbol g, s;
};

Shapes shapesAt(Symbol x2) {
    constexpr double scale = 2 * std::numbers::inv_sqrtpi;
    const Symbol inverse = power(x2, -0.5), bell = scale * (-x2).of(Op::Exp);
    const Symbol g = 0.5 * ((x2 * inverse).of(Op::Erf) * inverse - bell) * inverse * inverse;
    // Below this the closed forms cancel in float32, and the series are good to 1e-6.
    const Symbol slow = x2 < 0.1;
    return {slow.chooses(scale * (1.0 / 3 - x2 * (1.0 / 5 - x2 * (1.0 / 14 - x2 * (1.0 / 54 - x2 / 264)))), g),
            slow.chooses(scale * (2.0 / 5 - x2 * (2.0 / 7 - x2 * (1.0 / 9 - x2 * (1.0 / 33 - x2 / 156)))),
                         (3 * g - bell) * inverse * inverse)};
}

/// ln Λ, and its derivative by the logarithm of the square of the relative speed.
struct Logarithm {
    Symbol value, slope;
};

/// From the Debye length down to the closest approach or the de Broglie length, whichever is longer.
Logarithm logarithmOf(const Background& background, Symbol charge, Symbol mass, Symbol screening, Symbol relative2) {
    const Symbol reduced = mass * background.mass / (mass + background.mass);
    const Symbol classical = power(coulombConstant * charge * background.charge / reduced, 2) / (relative2 * relative2);
    const Symbol quantum = power(reducedPlanck / reduced, 2) / relative2;
    const Symbol isClassical = quantum < classical;
    const Symbol value = -0.5 * isClassical.chooses(classical * screening, quantum * screening).of(Op::Log);
    constexpr double least = 2;  // below which a plasma is not weakly coupled
    return {value.of(Op::Max, value.like(least)), (least < value) * (0.5 + 0.5 * isClassical)};
}

ProcessFormulas combineBackgrounds(Graph& graph, std::span<const ProcessKind::Values> entries,
                                   const ProcessKind::Subject& subject) {
    const Symbol charge(graph, subject.charge), mass(graph, subject.mass), none(graph, Graph::zero);
    const Vec3<Symbol> u{{graph, Graph::ux}, {graph, Graph::uy}, {graph, Graph::uz}};
    const Symbol u2 = dot(u, u), inverseGamma = power(1 + subject.inverseC2 * u2, -0.5);
    const Symbol inverseGamma2 = inverseGamma * inverseGamma, v2 = u2 * inverseGamma2;
    Symbol screening = none;  // one over the square of the Debye length
    for (const ProcessKind::Values& entry : entries) {
        const Background each(graph, entry);
        screening = screening + each.whereItIs(each.charge * each.charge / constants::vacuumPermittivity *
                                               each.density / each.temperature);
    }
    ProcessFormulas formulas;
    Symbol drag = none, diffusion = none, scattering = none;
    for (const ProcessKind::Values& entry : entries) {
        const Background each(graph, entry);
        const Symbol thermal2 = 2 * each.temperature / each.mass, x2 = v2 / thermal2;
        const auto [g, s] = shapesAt(x2);
        const auto [logarithm, slope] = entry.contains("coulomb_log")
                                            ? Logarithm{{graph, entry.at("coulomb_log")}, none}
                                            : logarithmOf(each, charge, mass, screening, v2 + thermal2);
        const Symbol rate = 4 * constants::pi * power(coulombConstant * charge * each.charge / mass, 2) * each.density *
                            power(thermal2, -1.5);
        // The drag balances the diffusion in a Maxwellian, so it must know how ln Λ changes with the speed too.
        const Symbol falling = logarithm * s - 2 * slope * g / (x2 + 1);
        const Symbol ownDrag = each.whereItIs(
            rate * (2 * mass / each.mass * logarithm * g * inverseGamma + falling * inverseGamma2 * inverseGamma2));
        const Symbol ownDiffusion = each.whereItIs(rate * thermal2 * logarithm * g);
        drag = drag + ownDrag;
        diffusion = diffusion + ownDiffusion;
        scattering = scattering + each.whereItIs(rate * logarithm * (2 * g - s) * inverseGamma2);
        formulas.heating.push_back((mass * inverseGamma * (ownDrag * u2 - ownDiffusion * (2 + inverseGamma2))).id);
    }
    formulas.inputs = {drag.id, diffusion.id, scattering.id};
    // A fast particle slows by 0.3% in a step of the default tolerance. Among thermal ones the errors nearly cancel,
    // and a step may be several times as long.
    const Symbol slowing = abs(drag), thermal = diffusion / (slowing * u2 + 4 * diffusion);
    formulas.rate = (0 < diffusion).chooses(slowing / (0.25 + 50 * thermal * thermal) + 0.25 * scattering, none).id;
    return formulas;
}

}  // namespace

ProcessKind coulombCollisions() {
    return kindOf<Langevin>({.type = "coulomb",
                             .keys = {{"density",
                                       {{-3}},
                                       "A formula of x, y, z, t and psi. Where it is not positive, nothing collides",
                                       "1/m^3"},
                                      {"temperature", dimensions::energy, "The same, for kT", "keV"},
                                      {"coulomb_log", dimensions::none, "If empty, it is worked out", "", false}},
                             .hasSpecies = true,
                             .combine = combineBackgrounds,
                             .structName = "Langevin",
                             .header = "#include \"kernel/processes/langevin.h\"\n"});
}

}  // namespace larmor
