#pragma once

#include <array>
#include <optional>

#include "diagnostics/table.h"
#include "formula/program.h"
#include "simulation/plan.h"

namespace larmor {

constexpr std::size_t observableCount = std::size_t(Observable::CanonicalMomentum) + 1;

/// Every observable of one particle, in SI units and radians.
struct Observation {
    std::array<double, observableCount> values;

    double operator[](Observable what) const { return values[std::size_t(what)]; }
};

TableColumn timeColumn(const Model& model);

/// What it takes to observe the particles of a model. A copy serves another thread.
class Observatory {
public:
    Observatory(const Model& model, const Plan& plan);

    Observation observe(const Population& source, const Particle<double>& p, double time);

    /// Its outputs are the Surroundings.
    Program program(int parameterCount) const;
    Observer<double> observerOf(const Population& source) const;
    const std::optional<Symmetry<double>>& symmetry() const { return symmetry_; }

    /// From an Observer's value to SI units.
    static double toSi(Observable what, const Population& source);

    /// From SI units to those of `columnOf`.
    double toShown(Observable what) const;
    TableColumn columnOf(Observable what) const;

private:
    double inverseC2_;
    double energyUnit_;
    bool normalized_;
    std::optional<Symmetry<double>> symmetry_;
    Graph graph_;
    Surroundings<NodeId> surroundings_;
    Evaluator evaluator_;
};

}  // namespace larmor
