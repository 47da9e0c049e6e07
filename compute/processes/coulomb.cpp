// The rates of kernel/processes/langevin.h, as formulas. docs/physics.md derives them, and has these symbols.
#include "processes/coulomb.h"

#include <ranges>

#include "formula/calculus.h"
#include "kernel/math/constants.h"
#include "kernel/processes/langevin.h"

namespace larmor {
namespace {

constexpr double coulombConstant = 1 / (4 * constants::pi * constants::vacuumPermittivity);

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

/// As t^(3/2) times a polynomial, in t = 1/(1 + x²/12). That is within 2e-6 of g at any x, and far cheaper than erf and
/// exp. s is this fit's own slope, so that the drag still balances the diffusion.
Shapes shapesAt(Symbol x2) {
    constexpr double knee = 12;
    constexpr std::array terms{0.0340198864,  0.0510100397, 0.0635458863,  0.0727797181,  0.0761669932,
                               0.0665756209,  0.0367171912, -0.0036981076, -0.0230762895, -0.00872784128,
                               0.00821865917, 0.0053692016, -0.0015150328, -0.00125947529};
    const Symbol root = (1 + x2 * (1 / knee)).of(Op::InverseSqrt), t = root * root, centred = 2 * t - 1;
    Symbol sum = t.like(0), slope = sum;
    for (const double term : std::views::reverse(terms)) {
        slope = slope * centred + sum;
        sum = sum * centred + term;
    }
    return {t * root * sum, (2 / knee) * t * t * root * (1.5 * sum + 2 * t * slope)};
}

/// ln Λ, and its derivative by the logarithm of the square of the relative speed.
struct Logarithm {
    Symbol value, slope;
};

/// From the Debye length down to the closest approach or the de Broglie length, whichever is longer.
Logarithm logarithmOf(const Background& background, Symbol charge, Symbol mass, Symbol screening, Symbol relative2) {
    const Symbol reduced = mass * background.mass / (mass + background.mass);
    const Symbol classical = power(coulombConstant * charge * background.charge / reduced, 2) / (relative2 * relative2);
    const Symbol quantum = power(constants::reducedPlanck / reduced, 2) / relative2;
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
                             .background = ProcessKind::Background::Charged,
                             .combine = combineBackgrounds,
                             .structName = "Langevin",
                             .header = "#include \"kernel/processes/langevin.h\"\n"});
}

}  // namespace larmor
