#pragma once

#include <optional>

#include "formula/calculus.h"

namespace larmor {

/// An interval that holds a node's rate of change along a particle's path, all through a span of time.
struct Rate {
    Symbol mean, spread;
    Symbol firstSpread;  ///< the part of that which the spread of the velocity brings, with the slopes as they are now

    Symbol most() const { return abs(mean) + spread; }

    /// The rest of the spread compounds the worst cases of every node. That is right for a bound, but the length of a
    /// step needs an estimate.
    Symbol likely() const { return abs(mean) + firstSpread + (1.0 / 8) * (spread - firstSpread); }
};

/// A place where a formula could hide a feature: a function that has a scale, or a condition that may flip.
struct Watch {
    enum class Kind { Smooth, Pole, Edge };

    Kind kind;
    NodeId node;   ///< the function
    Symbol value;  ///< its argument, counted from the pole or the edge
    Rate rate;
    Symbol noise;  ///< the rounding error in the argument
    /// How much the argument may change in a step, and in the whole span. None at an edge.
    std::optional<Symbol> stepRoom, spanRoom;
};

/// The same formula, with each cosine and sine of an azimuth as one Bearing. Before factoring, that is: as a quotient
/// it would have a pole on the axis, which the field does not.
NodeId withBearings(Graph& graph, NodeId expression);

/// Whether a node is the square of the distance from an axis, as cylindrical coordinates have it. That is never 0.
bool isSquaredRadius(const Graph& graph, NodeId id);

/// Interval arithmetic on rates, written as more nodes of a factored graph. Each node's bound holds for as long as the
/// watches on the nodes before it do.
class RateBounds {
public:
    struct Settings {
        std::array<Rate, 3> velocity;
        Symbol angle;     ///< the radians or e-foldings that a step may take
        Symbol roundOff;  ///< of the precision
    };

    RateBounds(Graph& graph, std::span<const NodeId> roots, const Settings& settings);

    Rate of(NodeId id) const;
    const std::vector<Watch>& watches() const { return watches_; }

    /// 1 where a node counts toward the roots, and 0 in a branch that is not taken or beside a factor that stays 0.
    Symbol matters(NodeId id) const { return symbol(matters_[id]); }

    bool dependsOnTime(NodeId id) const { return traits_[id].timed; }

    /// Whether some feature may lie where the field gives no sign of it.
    bool hasSuddenFeatures() const { return sudden_; }

private:
    struct Traits {
        NodeId mean = Graph::zero, spread = Graph::zero, firstSpread = Graph::zero;
        NodeId size = Graph::zero;  ///< of the terms that it was rounded with
        bool timed = false;
        bool sampled = false;    ///< it depends on a map
        bool mayVanish = false;  ///< over a whole region
    };

    Symbol symbol(NodeId id) const { return {graph_, id}; }
    Symbol noiseOf(NodeId id) const;
    void describe(NodeId id);
    Rate bound(NodeId id);
    Rate chosen(Symbol condition, NodeId ifSo, NodeId ifNot) const;
    Rate boundFunction(NodeId id);
    Rate boundRadius(NodeId id);
    Rate boundPower(NodeId id);
    Rate boundSample(NodeId id);
    Rate boundHarmonics(NodeId id);
    Rate through(NodeId id, int operand, Symbol slopeChange);
    Symbol slopeOf(NodeId id, int operand) const;
    Symbol watchPole(NodeId id, NodeId argument, Symbol distance, Watch::Kind kind);
    void watchEdge(NodeId id, NodeId argument, NodeId threshold);
    void findWhatMatters(std::span<const NodeId> roots, std::span<const NodeId> order);

    Graph& graph_;
    Settings settings_;
    Symbol span_;
    std::vector<Traits> traits_;
    std::vector<NodeId> matters_;
    std::vector<Watch> watches_;
    bool sudden_ = false;
};

}  // namespace larmor
