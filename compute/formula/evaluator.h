#pragma once

#include <span>
#include <vector>

#include "formula/graph.h"
#include "kernel/math/vec3.h"

namespace larmor {

/// Evaluates nodes of a graph on the host in float64, exactly as written.
class Evaluator {
public:
    Evaluator(const Graph& graph, std::span<const NodeId> roots, std::span<const double> parameters);

    void setParameters(std::span<const double> parameters);
    void evaluate(const Vec3d& position, double time, const Vec3d& u = {});

    /// The value of a root, or of anything below one, as last evaluated.
    double operator[](NodeId id) const { return values_[id]; }

    /// Whether the last position lay off a field map that loses particles.
    bool isOffMap() const;

private:
    struct Step {
        NodeId id;
        Op op;
        std::array<NodeId, 3> operands;
        int grid;  ///< of a sample, like the term
        GridTerm term;
    };

    /// A grid's last answer, which its other channels share.
    struct LastSample {
        GridLookup lookup;
        Vec3d point = notANumber<double>();
        Orders orders{};
        Vec3d value{};
    };

    void run(const Step& step);

    std::vector<double> values_;
    std::vector<std::pair<NodeId, std::size_t>> parameters_;
    std::vector<Step> steady_, varying_;
    std::vector<LastSample> samples_;
};

}  // namespace larmor
