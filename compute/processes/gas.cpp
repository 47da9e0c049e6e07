// The rates of kernel/processes/gas.h, as formulas.
#include "processes/gas.h"

#include "formula/calculus.h"
#include "kernel/math/constants.h"
#include "kernel/processes/gas.h"
#include "support/error.h"

namespace larmor {
namespace {

/// Whether a formula may have a threshold or a resonance. Powers and logarithms of the energy have none.
bool hasFeaturesInEnergy(const Graph& graph, NodeId formula) {
    enum Kind : unsigned char { Constant, Logarithmic, Power };
    std::vector<Kind> kinds(graph.size(), Constant);
    for (const NodeId id : graph.reachableFrom({&formula, 1})) {
        const auto [a, b, c] = graph[id].operands;
        const Op op = graph[id].op;
        const Kind most = id == ProcessKind::collisionEnergy ? Power : std::max({kinds[a], kinds[b], kinds[c]});
        if (most == Constant) continue;
        kinds[id] = op == Op::Log || op == Op::Log10 ? Logarithmic : most;
        const bool isSum = op == Op::Add || op == Op::Subtract;
        const bool shifts = op == Op::Subtract || (graph[a].op == Op::Constant && graph[a].value < 0) ||
                            (graph[b].op == Op::Constant && graph[b].value < 0);
        if (isSum ? shifts && most == Power
                  : !std::ranges::count(std::array{Op::Input, Op::Multiply, Op::Divide, Op::Power, Op::Sqrt,
                                                   Op::InverseSqrt, Op::Log, Op::Log10},
                                        op))
            return true;
    }
    return false;
}

ProcessFormulas formulasOfGas(Graph& graph, std::span<const ProcessKind::Values> entries,
                              const ProcessKind::Subject& subject) {
    using Gas = GasCollisions<double>;
    const ProcessKind::Values& values = entries.front();
    const auto given = [&](const char* key) { return Symbol(graph, values.at(key)); };
    const int amounts = int(values.contains("density")) + int(values.contains("pressure"));
    if (values.contains("rate") ? amounts > 0 || values.contains("cross_section")
                                : amounts != 1 || !values.contains("cross_section"))
        throw InputError("a gas needs a cross_section and either a pressure or a density; or else only a rate");
    const Symbol none(graph, Graph::zero), mass(graph, subject.mass), atom = given("mass"),
                                                                      share = atom / (atom + mass);
    const Symbol temperature = given("temperature").of(Op::Max, none), thermal = power(temperature / atom, 0.5);
    const auto rateAt = [&](Symbol relative) {
        const Symbol gamma = power(1 + subject.inverseC2 * relative * relative, 0.5);
        const Symbol energy = share * mass * relative * relative / (1 + gamma);
        const auto atEnergy = [&](const char* key) {
            return Symbol(graph, substitute(graph, values.at(key), {{ProcessKind::collisionEnergy, energy.id}}));
        };
        const Symbol rate = values.contains("rate")
                                ? atEnergy("rate")
                                : (values.contains("density") ? given("density") : given("pressure") / temperature) *
                                      atEnergy("cross_section") * relative / gamma;
        return (0 < rate).chooses(rate, none);
    };
    const Vec3<Symbol> u{{graph, Graph::ux}, {graph, Graph::uy}, {graph, Graph::uz}};
    // The samples span the relative speeds, and lie apart even in a cold gas.
    constexpr double leastSpeed = 1e-3;
    const Symbol speed = dot(u, u).of(Op::Sqrt), spread = thermal + 0.003 * speed + leastSpeed;
    const Symbol slowest = (speed - 3.5 * spread).of(Op::Max, 0.2 * spread);
    const Symbol spacing = (speed + 3.5 * spread - slowest) * (1.0 / (Gas::samples - 1));
    ProcessFormulas formulas{
        {thermal.id, values.at("process") == Graph::zero ? share.id : Graph::zero, slowest.id, (1 / spacing).id}};
    for (int i = 0; i < Gas::samples; ++i) formulas.inputs.push_back(rateAt(slowest + i * spacing).id);

    // The second term is the rate that a slow particle soon reaches in E. Kicks and collisions take turns, which is
    // wrong by (rate·dt)²/12, so a step may be as long as one of a gyration at this rate.
    const Symbol typical = (dot(u, u) + 2.5 * spread * spread).of(Op::Sqrt), rate = rateAt(typical);
    const auto& field = subject.field.components;
    const Symbol push = abs(Symbol(graph, subject.charge) / mass) *
                        (abs(Symbol(graph, field[0])) + abs(Symbol(graph, field[1])) + abs(Symbol(graph, field[2])));
    const Symbol soon = values.contains("rate") || subject.isCentre ? none : (push * rate / typical).of(Op::Sqrt);
    Symbol needed = (subject.isCentre ? 1 : subject.angle) * (rate + soon);
    if (hasFeaturesInEnergy(graph, values.at(values.contains("rate") ? "rate" : "cross_section"))) {
        // The rate here says nothing of those, so a step changes the speed by only four times the tolerance.
        const auto three = [&](int first) {
            return Vec3<Symbol>{{graph, field[first]}, {graph, field[first + 1]}, {graph, field[first + 2]}};
        };
        const Symbol along =
            abs(Symbol(graph, subject.charge) / mass * dot(three(0), three(3))) * power(dot(three(3), three(3)), -0.5);
        needed = needed + 3 * (subject.isCentre ? along : push) / typical;
    }
    formulas.rate = needed.id;
    formulas.heating = {graph.constant(NAN)};
    return formulas;
}

}  // namespace

ProcessKind gasCollisions() {
    using Key = ProcessKind::Key;
    const Dimension perVolume{{-3}};
    return kindOf<GasCollisions>(
        {.type = "gas",
         .keys = {{"pressure", dimensions::energy * perVolume, "A formula of x, y, z and t", "Pa", false},
                  {"density", perVolume, "In place of a pressure", "1/m^3", false},
                  {"temperature", dimensions::energy, "Of the gas, as in 300 K", "K"},
                  Key{.name = "cross_section",
                      .dimension = {{2}},
                      .help = "It may be a formula of the centre-of-mass energy",
                      .unit = "m^2",
                      .required = false,
                      .ofEnergy = true},
                  Key{.name = "rate",
                      .dimension = dimensions::frequency,
                      .help = "Collisions a second, in place of a cross-section and a pressure",
                      .unit = "1/s",
                      .required = false,
                      .ofEnergy = true},
                  Key{.name = "process",
                      .help = "An elastic collision is isotropic. After an exchange, the ion has the atom's velocity",
                      .required = false,
                      .choices = {"elastic", "charge-exchange"}}},
         .background = ProcessKind::Background::Neutral,
         .apart = true,
         .combine = formulasOfGas,
         .structName = "GasCollisions",
         .header = "#include \"kernel/processes/gas.h\"\n"});
}

}  // namespace larmor
