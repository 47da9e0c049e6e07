#pragma once

#include "scene/observables.h"
#include "scene/quantities.h"

namespace larmor {

/// Formulas of one particle, such as a tally's or a measure's. They have a graph of their own, whose parameters are
/// the scene's and then the Inputs.
class ParticleFormulas {
public:
    /// Each observable of the moment comes first, under its own number.
    enum Input {
        Charge = observableCount,
        Mass,
        SourceNumber,
        Heating,  ///< of each [[collision]]
        Age = Heating + processLimit,
        AtBirth,
        InputCount = AtBirth + observableCount
    };

    /// A measure's formulas may use the particle's past, and their dimensions are not checked.
    enum class Use { Measure, Observer };

    ParticleFormulas() = default;
    ParticleFormulas(const Quantities& quantities, bool hasFlux, int collisions);

    Expression parse(const Entry& entry, Use use, const std::optional<Dimension>& wanted = {});

    /// The same, of a formula that must be true or false.
    NodeId parseCondition(const Entry& entry);

    NodeId nodeOf(Input input) { return graph.parameter(parameterCount_ + input); }
    NodeId nodeOf(Observable what) { return nodeOf(Input(what)); }
    Dimension dimensionOf(Observable what) const;

    /// Nothing if the node is not one.
    std::optional<Input> inputAt(NodeId id) const;

    bool usesPast(NodeId formula) const;

    /// Throws if the scene lacks what that observable needs.
    void require(Observable what, const Place& place) const;

    Graph graph;

private:
    std::vector<Input> inputsOf(NodeId formula) const;

    Scope scope_;
    int parameterCount_ = 0;
    bool hasFlux_ = false;
    int collisions_ = 0;
};

/// The size and dimension of a unit, such as "eV/T".
Unit unitOf(const Entry& unit, bool normalized);

}  // namespace larmor
