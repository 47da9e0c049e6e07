#include "scene/electrode_formulas.h"

#include <algorithm>
#include <set>

#include "formats/import_cache.h"
#include "formula/evaluator.h"
#include "formula/vector_nodes.h"
#include "scene/model.h"

namespace larmor {
namespace {

class TermFinder {
public:
    TermFinder(const Graph& own, NodeId voltage, std::span<const double> parameters, Graph& graph)
        : own_(own), values_(own, {&voltage, 1}, parameters), graph_(graph) {}

    void add(NodeId id, double factor, int depth = 0) {
        constexpr int deepest = 12;  // shared parts could otherwise be visited without end
        const auto [a, b, c] = own_[id].operands;
        const Op op = depth < deepest ? own_[id].op : Op::Constant;
        if (!own_[id].usesTime) {
            terms[Graph::one] += factor * values_[id];
        } else if (op == Op::Add || op == Op::Subtract) {
            add(a, factor, depth + 1);
            add(b, op == Op::Add ? factor : -factor, depth + 1);
        } else if (op == Op::Negate) {
            add(a, -factor, depth + 1);
        } else if ((op == Op::Multiply || op == Op::Divide) && !own_[b].usesTime) {
            add(a, op == Op::Multiply ? factor * values_[b] : factor / values_[b], depth + 1);
        } else if (op == Op::Multiply && !own_[a].usesTime) {
            add(b, factor * values_[a], depth + 1);
        } else {
            terms[copyOf(id)] += factor;
        }
    }

    VoltageTerms terms{{Graph::one, 0}};

private:
    NodeId copyOf(NodeId function) {
        std::map<NodeId, NodeId> copies{{Graph::zero, Graph::zero}};
        for (const NodeId id : own_.reachableFrom({&function, 1})) {
            const Node& node = own_[id];
            const auto [a, b, c] = node.operands;
            copies[id] = node.op == Op::Constant    ? graph_.constant(node.value)
                         : node.op == Op::Parameter ? graph_.parameter(int(node.value))
                         : node.op == Op::Time      ? Graph::time
                                                    : graph_.make(node.op, copies[a], copies[b], copies[c]);
        }
        return copies[function];
    }

    const Graph& own_;
    Evaluator values_;
    Graph& graph_;
};

/// All numbers are parameters, so that no change of a voltage or of a size compiles anything.
class ElectrodeWriter {
public:
    ElectrodeWriter(Electrodes& electrodes, std::span<const VoltageTerms> voltages, Model& model)
        : electrodes_(electrodes), model_(model) {
        std::set<NodeId> functions;
        for (const VoltageTerms& terms : voltages) {
            for (const auto& term : terms) functions.insert(term.first);
        }
        functions_.assign(functions.begin(), functions.end());
        weights_.assign(functions_.size(), std::vector<double>(assembly_.groupCount));
        for (std::size_t i = 0; i < voltages.size(); ++i) {
            Symbol voltage = symbol(Graph::zero);
            for (const auto& [function, factor] : voltages[i]) {
                weights_[std::ranges::find(functions_, function) - functions_.begin()][assembly_.groups[i]] = factor;
                voltage = voltage + parameter(factor) * symbol(function);
            }
            electrodes.voltages.push_back(voltage.id);
        }
    }

    void write() {
        if (!assembly_.levels.empty()) addPlanes();
        if (!assembly_.isFlat()) addMaps();
        electrodes_.potential = potential_.id;
        addTo(graph_, std::span(model_.field.components).first<3>(), field_);
        if (model_.potentials.complete)
            model_.potentials.electric = graph_.make(Op::Add, model_.potentials.electric, potential_.id);
    }

private:
    Symbol symbol(NodeId id) const { return {graph_, id}; }

    Symbol parameter(double value) const {
        model_.parameters.push_back(value);
        return symbol(graph_.parameter(int(model_.parameters.size()) - 1));
    }

    /// A direction along an axis of the scene costs nothing.
    Symbol along(const Vec3d& direction) const {
        Symbol sum = symbol(Graph::zero);
        for (int i = 0; i < 3; ++i) sum = sum + channelOf(direction, i) * symbol(Graph::x + i);
        return sum;
    }

    void addField(Symbol strength, const Vec3d& direction) {
        addTo(graph_, field_, {(direction.x * strength).id, (direction.y * strength).id, (direction.z * strength).id});
    }

    /// A particle that starts on an outer plane feels the field beside it.
    void addPlanes() {
        const auto& [x, y, z] = assembly_.axes;
        const Vec3d normal = assembly_.normal.x * x + assembly_.normal.y * y + assembly_.normal.z * z;
        const std::vector<Assembly::Level>& levels = assembly_.levels;
        const auto heightOf = [&](std::size_t i) {
            return dot(assembly_.origin, normal) + assembly_.size * levels[i].height;
        };
        const auto voltageOf = [&](std::size_t i) {
            return symbol(
                electrodes_.voltages[std::ranges::find(assembly_.groups, levels[i].group) - assembly_.groups.begin()]);
        };
        const Symbol height = along(normal);
        const double trace = 1e-12 * (heightOf(levels.size() - 1) - heightOf(0));
        Symbol potential = voltageOf(0), slope = symbol(Graph::zero);
        for (std::size_t i = 0; i < levels.size() && levels.size() > 1; ++i) {
            const bool isLast = i + 1 == levels.size();
            const Symbol own =
                isLast ? slope.like(0) : (voltageOf(i + 1) - voltageOf(i)) / parameter(heightOf(i + 1) - heightOf(i));
            const Symbol start = parameter(heightOf(i) + (isLast ? trace : i == 0 ? -trace : 0));
            const Symbol isPast = start.of(isLast ? Op::Less : Op::LessEqual, height);
            slope = isPast.chooses(own, slope);
            potential = isPast.chooses(voltageOf(i) + own * (height - start), potential);
        }
        potential_ = potential;
        addField(-slope, normal);
    }

    /// A coordinate of the grid, with its first two derivatives by the assembly's.
    struct Cell {
        Symbol number, slope, bend;
    };

    Cell cellAlong(std::size_t axis, Symbol place) {
        const std::vector<GradedAxis::Slab>& slabs = solved_.solution.maps.axes[axis].slabs;
        Symbol slab = symbol(Graph::zero);
        for (const GradedAxis::Slab& each : std::span(slabs).subspan(1)) {
            const Symbol isPast = parameter(each.entry).of(Op::LessEqual, place);
            slab = slab + isPast;
            if (isIdealGrid(axis, each.from)) model_.field.edges.push_back(isPast.id);
        }
        const auto number = [&](int i) {
            const auto [node, channel] = std::div(i, 3);
            return symbol(graph_.sample({solved_.slabTables[axis]}, {(2 * slab + node).id}, {channel}));
        };
        const Symbol low = place - number(0), high = place - number(1), growth = number(2), density = number(4);
        const Symbol ratio = low / high;
        return {number(3) + 0.5 * growth * (ratio * ratio).of(Op::Log) + density * low,
                number(5) / (low * high) + density, -number(5) * (low + high) / (low * high * low * high)};
    }

    /// Particles pass through it, from one field into another.
    bool isIdealGrid(std::size_t axis, double place) const {
        const int own = assembly_.axial ? 2 * int(axis) : int(axis);
        for (std::size_t i = 0; i < electrodes_.walls.size(); ++i) {
            const model::Wall& shape = assembly_.conductors[i].shape;
            if (model_.walls[electrodes_.walls[i]].action == WallAction::Detect &&
                std::abs(channelOf(shape.axis, own)) > 0.999 && std::abs(channelOf(shape.center, own) - place) < 1e-8)
                return true;
        }
        return false;
    }

    std::shared_ptr<const Grid> gridOf(std::span<const std::vector<double>> weights) const {
        using Key = std::pair<std::shared_ptr<const SolvedElectrodes>, std::vector<std::vector<double>>>;
        static ImportCache<Key, Grid> cache;
        return cache.get({electrodes_.solved, {weights.begin(), weights.end()}},
                         [&] { return solved_.solution.maps.sum(weights); });
    }

    void addMaps() {
        const Symbol perSize = parameter(1 / assembly_.size);
        std::vector<Symbol> own;
        own.reserve(assembly_.axes.size());
        for (const Vec3d& axis : assembly_.axes)
            own.push_back((along(axis) - parameter(dot(assembly_.origin, axis))) * perSize);
        const Symbol across = own[0].of(Op::OffAxis, own[1]), r = power(across * across + own[1] * own[1], 0.5);
        const std::vector<Symbol> places = assembly_.axial ? std::vector{r, own[2]} : own;
        std::vector<Cell> cells;
        VectorNode point{}, station{};
        for (std::size_t axis = 0; axis < places.size(); ++axis) {
            cells.push_back(cellAlong(axis, places[axis]));
            point[axis] = cells[axis].number.id;
            station[axis] = (cells[axis].number + 1).id;
        }
        const Symbol nearness = perSize * symbol(graph_.sample({solved_.solution.maps.nearness}, station, {}));
        std::vector<Symbol> strengths(places.size(), symbol(Graph::zero));
        for (std::size_t i = 0; i < functions_.size(); ++i) {
            const std::size_t first = i / 3 * 3;
            const GridLookup lookup{
                gridOf(std::span(weights_).subspan(first, std::min<std::size_t>(3, weights_.size() - first)))};
            const auto by = [&](std::initializer_list<std::size_t> axes) {
                Orders orders{};
                for (const std::size_t axis : axes) ++orders[axis];
                return symbol(graph_.sample(lookup, point, {int(i % 3), orders}));
            };
            potential_ = potential_ + symbol(functions_[i]) * by({});
            for (std::size_t a = 0; a < cells.size(); ++a) {
                const Symbol slope = by({a}) * cells[a].slope;
                Symbol gradient = symbol(Graph::zero);
                for (std::size_t b = 0; b < cells.size(); ++b)
                    gradient = gradient + abs(by({a, b}) * cells[a].slope * cells[b].slope +
                                              double(a == b) * by({a}) * cells[a].bend);
                model_.field.smooth[slope.id] = graph_.make(Op::Smooth, slope.id, nearness.id, (perSize * gradient).id);
                strengths[a] = strengths[a] - perSize * symbol(functions_[i]) * slope;
            }
        }
        if (assembly_.axial) strengths = {strengths[0] * (across / r), strengths[0] * (own[1] / r), strengths[1]};
        for (std::size_t i = 0; i < 3; ++i) addField(strengths[i], assembly_.axes[i]);
    }

    Electrodes& electrodes_;
    Model& model_;
    Graph& graph_ = model_.field.graph;
    const SolvedElectrodes& solved_ = *electrodes_.solved;
    const Assembly& assembly_ = solved_.assembly;
    std::vector<NodeId> functions_;
    std::vector<std::vector<double>> weights_;  ///< for each function, of each group
    Symbol potential_{graph_, Graph::zero};
    VectorNode field_{};
};

}  // namespace

VoltageTerms termsOf(const Graph& own, NodeId voltage, std::span<const double> parameters, Graph& graph) {
    TermFinder finder(own, voltage, parameters, graph);
    finder.add(voltage, 1);
    return finder.terms;
}

std::shared_ptr<const Grid> slabTableOf(const GradedAxis& axis) {
    Grid table{.rank = 1, .endless = true};
    for (const GradedAxis::Slab& slab : axis.slabs)
        table.values.insert(table.values.end(), {{slab.low, slab.high, slab.growth},
                                                 {slab.offset, slab.density, slab.growth * (slab.low - slab.high)}});
    table.values.emplace_back();  // so that each node begins a cell, and is read with no rounding
    table.nodes[0] = int(table.values.size());
    return std::make_shared<Grid>(std::move(table));
}

void writeElectrodeField(Electrodes& electrodes, std::span<const VoltageTerms> voltages, Model& model) {
    ElectrodeWriter(electrodes, voltages, model).write();
}

}  // namespace larmor
