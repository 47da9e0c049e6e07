#pragma once

#include <array>
#include <optional>

#include "formula/program.h"
#include "simulation/plan.h"

namespace larmor {

/// Every observable of one particle, in SI units and radians.
struct Observation {
    std::array<double, observableCount> values;
    std::array<double, processLimit> heating;

    double operator[](Observable what) const { return values[std::size_t(what)]; }
};

/// The observables, as formulas of a model's fields. A copy serves another thread.
class Observatory {
public:
    Observatory(const Model& model, const Plan& plan);

    Observation observe(const Population& source, const Particle<double>& p, double time);

    struct Output {
        NodeId formula;        ///< among some ParticleFormulas
        bool delayed = false;  ///< it is wanted between mid-steps, and adds the Passage's delay to the time
    };

    Program compile(const ParticleFormulas& formulas, std::span<const Output> outputs) const;

    /// The model's field, for choosing steps: they then follow a sine of each logarithmic axis as if it were a part of
    /// the field. An axis that depends on more than place and time is left out.
    FieldGraph fieldWatching(const Model& model, std::span<const model::Tally::Axis> axes, double radiansInABin) const;

    /// Those of a compiled program.
    std::vector<double> parametersFor(const Population& source) const;

    const std::optional<Symmetry>& symmetry() const { return symmetry_; }

    /// From SI units to those that are shown.
    double toShown(Observable what) const { return larmor::toShown(what, normalized_); }
    std::string unitOf(Observable what) const;

private:
    NodeId copyInto(Graph& graph, const ParticleFormulas& formulas, NodeId formula) const;

    bool normalized_;
    std::optional<Symmetry> symmetry_;
    std::vector<double> parameters_;
    Graph graph_;
    std::array<NodeId, ParticleFormulas::Age> inputs_;
    Evaluator evaluator_;
    std::optional<unsigned> source_;  ///< whose charge and mass the evaluator has
};

}  // namespace larmor
