// The inputs of kernel/processes/radiation.h, as formulas.
#include "processes/radiation.h"

#include "formula/calculus.h"
#include "kernel/processes/radiation.h"

namespace larmor {
namespace {

ProcessFormulas formulasOfRadiation(Graph& graph, std::span<const ProcessKind::Values> /*none*/,
                                    const ProcessKind::Subject& subject) {
    using Symbols = Vec3<Symbol>;
    constexpr double c = constants::lightSpeed;
    const Symbol charge(graph, subject.charge), mass(graph, subject.mass), none(graph, Graph::zero);
    const Symbol root = power(radiationTimeOf(charge, mass), 0.5), scale = root * charge / mass;
    const Symbols u{{graph, Graph::ux}, {graph, Graph::uy}, {graph, Graph::uz}};
    const Symbol gamma = power(1 + subject.inverseC2 * dot(u, u), 0.5);
    const auto vectorOf = [&](int first, const auto& function) {
        const auto& field = subject.field.components;
        return Symbols{function(field[first]), function(field[first + 1]), function(field[first + 2])};
    };
    const auto valueOf = [&](NodeId id) { return Symbol(graph, id); };
    // Along the orbit, in the particle's own time. Over a gyration it comes to nothing.
    const auto rateOf = [&](NodeId id) {
        if (subject.isCentre) return none;
        const auto [byX, byY, byZ] = gradient(graph, id);
        return gamma * valueOf(differentiate(graph, id, Graph::time)) +
               dot(u, {valueOf(byX), valueOf(byY), valueOf(byZ)});
    };
    const Symbols electric = (scale / c) * vectorOf(0, valueOf), magnetic = scale * vectorOf(3, valueOf);
    const Symbols change = (root * scale / c) * addCross(vectorOf(0, rateOf), (1 / gamma) * u, vectorOf(3, rateOf));
    ProcessFormulas formulas;
    for (const Symbols& each : {electric, magnetic, change})
        formulas.inputs.insert(formulas.inputs.end(), {each.x.id, each.y.id, each.z.id});
    // A centre's u has no direction here, so it is taken to be the worst.
    const Symbols force = addCross(electric, (1 / c / gamma) * u, magnetic);
    const Symbol both = dot(electric, electric) + dot(magnetic, magnetic);
    formulas.rate = (subject.isCentre ? 2 * gamma * both : gamma * dot(force, force) + both / gamma).id;
    return formulas;
}

}  // namespace

const ProcessKind& radiationReaction() {
    static const ProcessKind kind = kindOf<LandauLifshitz>({.type = "radiation",
                                                            .combine = formulasOfRadiation,
                                                            .structName = "LandauLifshitz",
                                                            .header = "#include \"kernel/processes/radiation.h\"\n"});
    return kind;
}

}  // namespace larmor
