#include "scene/field_frame.h"

#include <cmath>

namespace larmor {
namespace {

constexpr std::array<VectorNode, 3> cartesianBasis{{{Graph::one, Graph::zero, Graph::zero},
                                                    {Graph::zero, Graph::one, Graph::zero},
                                                    {Graph::zero, Graph::zero, Graph::one}}};

VectorNode combined(Graph& graph, const std::array<VectorNode, 3>& basis, const VectorNode& components) {
    VectorNode sum{};
    for (int i = 0; i < 3; ++i) {
        for (int k = 0; k < 3; ++k)
            sum[k] = graph.make(Op::Add, sum[k], graph.make(Op::Multiply, components[i], basis[i][k]));
    }
    return sum;
}

/// A quarter turn leaves exact zeros, and so no terms to compute.
Symbol snapped(Symbol value) {
    return value.graph.isConstant(value.id) && std::abs(value.graph[value.id].value) < 1e-15 ? value.like(0) : value;
}

}  // namespace

CoordinateSystem::CoordinateSystem(Coordinates kind, Graph& graph) : graph_(graph), basis_(cartesianBasis) {
    if (kind == Coordinates::Cartesian) return;
    const Symbol x{graph, graph.make(Op::OffAxis, Graph::x, Graph::y)}, y{graph, Graph::y}, z{graph, Graph::z};
    const Symbol rho = power(x * x + y * y, 0.5);
    const Symbol cosine = x / rho, sine = y / rho;
    const VectorNode around{(-sine).id, cosine.id, Graph::zero};
    const auto angle = [](NodeId id) { return Expression{id, dimensions::none, AnyDimension, dimensions::angle}; };
    const auto distance = [](NodeId id) { return Expression{id, dimensions::none, AnyLength, dimensions::length}; };
    names_["phi"] = angle(graph.make(Op::Atan2, y.id, x.id));
    if (kind == Coordinates::Cylindrical) {
        names_["r"] = distance(rho.id);
        basis_ = {{{cosine.id, sine.id, Graph::zero}, around, cartesianBasis[2]}};
        return;
    }
    const Symbol r = power(x * x + y * y + z * z, 0.5);
    names_["r"] = distance(r.id);
    names_["theta"] = angle(graph.make(Op::Atan2, rho.id, z.id));
    basis_ = {{{(x / r).id, (y / r).id, (z / r).id}, {(z / r * cosine).id, (z / r * sine).id, (-rho / r).id}, around}};
}

void CoordinateSystem::addNamesTo(Scope& scope) const {
    scope.parameters.insert(names_.begin(), names_.end());
}

VectorNode CoordinateSystem::toCartesian(const VectorNode& components) const {
    return combined(graph_, basis_, components);
}

Placement::Placement(const VectorNode& center, const VectorNode& angles, Graph& graph)
    : graph_(graph), center_(center), axes_(cartesianBasis) {
    for (int about = 0; about < 3; ++about) {
        const Symbol cosine = snapped(Symbol{graph, angles[about]}.of(Op::Cos));
        const Symbol sine = snapped(Symbol{graph, angles[about]}.of(Op::Sin));
        for (VectorNode& axis : axes_) {
            const Symbol first{graph, axis[(about + 1) % 3]}, second{graph, axis[(about + 2) % 3]};
            axis[(about + 1) % 3] = (cosine * first - sine * second).id;
            axis[(about + 2) % 3] = (sine * first + cosine * second).id;
        }
    }
    for (int i = 0; i < 3; ++i) {
        NodeId along = Graph::zero;
        for (int k = 0; k < 3; ++k) {
            const Symbol offset = Symbol{graph, Graph::x + k} - Symbol{graph, center[k]};
            along = graph.make(Op::Add, along, (Symbol{graph, axes_[i][k]} * offset).id);
        }
        local_[Graph::x + i] = along;
    }
}

VectorNode Placement::vector(const VectorNode& components) const {
    return combined(graph_, axes_, {scalar(components[0]), scalar(components[1]), scalar(components[2])});
}

}  // namespace larmor
