#pragma once

#include <span>
#include <vector>

#include "formula/parser.h"
#include "scene/scene.h"

namespace larmor {

/// Throws unless a formula's dimension is the one wanted, or is unknown.
void checkDimension(const Expression& expression, const Dimension& wanted, const Place& place);

/// Throws unless the text can name a parameter or a definition.
void checkName(const Entry& entry);

/// Turns the entries of one scene into numbers in SI units, or into nodes, and checks their dimensions.
class Quantities {
public:
    explicit Quantities(const Scene& scene);

    /// The same, but entries may use t, which is then `time`.
    Quantities atTime(double time) const;

    bool normalized() const { return scope_.normalized; }
    double lightSpeed() const { return scope_.lightSpeed; }
    const std::vector<double>& parameters() const { return parameters_; }

    /// An entry that may be a formula of the parameters. An energy may be given as a temperature.
    double number(const Entry& entry, const Dimension& dimension) const;
    double positive(const Entry& entry, const Dimension& dimension) const;
    Vec3d vector(std::span<const Entry> entries, const Dimension& dimension) const;
    Count count(const Entry& entry, Count limit) const;

    /// That of the units which an entry carries, for a key that takes more than the `usual` one.
    Dimension dimensionOf(const Entry& entry, const Dimension& usual) const;

    /// An entry that may not refer to parameters, in any dimension.
    double constant(const Entry& entry) const;

    /// `value` in the unit that `typed` is written in: 2.1e-8 after "20 nT" gives "21 nT".
    std::string inUnitOf(const std::string& typed, double value, int digits) const;

    /// For formulas that are kept as nodes: the parameters' names, and a graph to start from that holds them.
    const Scope& scope() const { return scope_; }
    const Graph& graph() const { return graph_; }

private:
    struct Value {
        double number;
        Expression expression;
    };

    void define(const Parameter& parameter);
    Value evaluate(const Entry& entry, const Scope& scope, const std::optional<Dimension>& wanted = {}) const;
    Scope withoutParameters() const;

    Scope scope_;
    Graph graph_;  ///< only the parameters; each parse works on a copy, so that no value can reorder a field's nodes
    std::vector<double> parameters_;
    double time_ = 0;
};

}  // namespace larmor
