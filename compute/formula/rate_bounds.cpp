#include "formula/rate_bounds.h"

#include <algorithm>
#include <ranges>

#include "maps/steepness.h"

namespace larmor {
namespace {

Rate operator+(const Rate& a, const Rate& b) {
    return {a.mean + b.mean, a.spread + b.spread, a.firstSpread + b.firstSpread};
}

Rate operator-(const Rate& a, const Rate& b) {
    return {a.mean - b.mean, a.spread + b.spread, a.firstSpread + b.firstSpread};
}

Symbol atMost(Symbol value, double limit) {
    return value.of(Op::Min, value.like(limit));
}

Symbol atLeast(Symbol value, double limit) {
    return value.of(Op::Max, value.like(limit));
}

/// Beyond this size of its argument, a function is within 1e-9 of its asymptote.
double flatBeyond(Op op) {
    return op == Op::Erf ? 4.5 : op == Op::Tanh ? 10 : 20;
}

Rate unsignedRate(Symbol most) {
    return {most.like(0), most, most};
}

/// The x and y whose squares a node adds, if it is the square of a cylindrical radius. Only that has an OffAxis in it.
std::optional<std::pair<NodeId, NodeId>> partsOfRadius(const Graph& graph, NodeId id) {
    const auto rootOf = [&](int i) {
        const Node& square = graph[graph[id].operands[i]];
        return square.op == Op::Multiply && square.operands[0] == square.operands[1] ? square.operands[0] : Graph::zero;
    };
    if (graph[id].op != Op::Add || rootOf(0) == Graph::zero || rootOf(1) == Graph::zero) return {};
    if (graph[rootOf(0)].op != Op::OffAxis && graph[rootOf(1)].op != Op::OffAxis) return {};
    return std::pair(rootOf(0), rootOf(1));
}

}  // namespace

bool isSquaredRadius(const Graph& graph, NodeId id) {
    return partsOfRadius(graph, id).has_value();
}

NodeId withBearings(Graph& graph, NodeId expression) {
    std::map<NodeId, NodeId> bearings;
    for (const NodeId id : graph.reachableFrom({&expression, 1})) {
        const auto [along, radius, none] = graph[id].operands;
        if (graph[id].op != Op::Divide || graph[radius].op != Op::Power ||
            graph[graph[radius].operands[1]].value != 0.5)
            continue;
        const auto parts = partsOfRadius(graph, graph[radius].operands[0]);
        if (!parts || (along != parts->first && along != parts->second)) continue;
        bearings[id] = graph.make(Op::Bearing, along, along == parts->first ? parts->second : parts->first);
    }
    return bearings.empty() ? expression : substitute(graph, expression, bearings);
}

RateBounds::RateBounds(Graph& graph, std::span<const NodeId> roots, const Settings& settings)
    : graph_(graph), settings_(settings), span_(graph, Graph::span), traits_(graph.size()), matters_(graph.size()) {
    std::vector<NodeId> order = graph.reachableFrom(roots);
    std::vector<bool> needed(graph.size());
    for (const NodeId root : roots) needed[root] = true;
    for (const NodeId id : std::views::reverse(order)) {
        if (!needed[id] || graph[id].op == Op::Smooth) continue;
        for (const NodeId operand : graph[id].operands) needed[operand] = true;
    }
    std::erase_if(order, [&](NodeId id) { return !needed[id] || !graph[id].usesPosition; });
    for (const NodeId id : order) {
        describe(id);
        const Rate rate = bound(id);
        traits_[id].mean = rate.mean.id;
        traits_[id].spread = rate.spread.id;
        traits_[id].firstSpread = rate.firstSpread.id;
    }
    findWhatMatters(roots, order);
}

Rate RateBounds::of(NodeId id) const {
    const Traits traits = id < std::ssize(traits_) ? traits_[id] : Traits();
    return {symbol(traits.mean), symbol(traits.spread), symbol(traits.firstSpread)};
}

Symbol RateBounds::noiseOf(NodeId id) const {
    return 2 * settings_.roundOff * symbol(traits_[id].size);
}

void RateBounds::describe(NodeId id) {
    const Node node = graph_[id];
    const auto [a, b, c] = node.operands;
    Traits& own = traits_[id];
    own.sampled = node.op == Op::Sample || traits_[a].sampled || traits_[b].sampled || traits_[c].sampled;
    own.timed = id == Graph::delay || traits_[a].timed || traits_[b].timed || traits_[c].timed;
    const auto sizeOf = [&](NodeId term) {
        return graph_[term].usesPosition ? symbol(traits_[term].size) : abs(symbol(term));
    };
    const auto isFlat = [&](NodeId term) { return traits_[term].mayVanish || !graph_[term].usesPosition; };
    own.size = abs(symbol(id)).id;
    switch (node.op) {
        case Op::Add:
        case Op::Subtract:
            own.size = (sizeOf(a) + sizeOf(b)).id;
            own.mayVanish = isFlat(a) && isFlat(b);
            break;
        case Op::Multiply:
            own.size = (symbol(traits_[a].size) * abs(symbol(b)) + abs(symbol(a)) * symbol(traits_[b].size)).id;
            own.mayVanish = traits_[a].mayVanish || traits_[b].mayVanish;
            break;
        case Op::Abs:
        case Op::OffAxis: own.size = traits_[a].size; break;
        case Op::Min:
        case Op::Max:
            own.size = (sizeOf(a) + sizeOf(b)).id;
            own.mayVanish = true;
            break;
        case Op::Select:
            own.size = symbol(a).chooses(sizeOf(b), sizeOf(c)).id;
            own.mayVanish = true;
            break;
        default: own.mayVanish = node.op == Op::Less || node.op == Op::LessEqual || node.op == Op::Exp;
    }
}

Rate RateBounds::bound(NodeId id) {
    const Node node = graph_[id];
    const auto [first, second, third] = node.operands;
    const Symbol a = symbol(first), b = symbol(second);
    const Rate still = of(Graph::zero);
    switch (node.op) {
        case Op::Input:
            return id == Graph::delay ? Rate{symbol(Graph::one), still.spread, still.spread}
                                      : settings_.velocity[id - Graph::x];
        case Op::Add: return of(first) + of(second);
        case Op::Subtract: return of(first) - of(second);
        case Op::OffAxis: return of(first);
        case Op::Multiply: {
            const Rate da = of(first), db = of(second);
            return {da.mean * b + a * db.mean,
                    da.spread * abs(b) + abs(a) * db.spread + da.most() * (db.most() * (2 * span_)),
                    da.firstSpread * abs(b) + abs(a) * db.firstSpread};
        }
        case Op::Select: return chosen(a, second, third);
        case Op::Equal: return still;
        case Op::Less:
        case Op::LessEqual:
        case Op::Sign: watchEdge(id, first, second); return still;
        case Op::Floor:
            watchEdge(id, first, id);
            watchEdge(id, first, (symbol(id) + 1).id);
            return still;
        case Op::Abs:
            watchEdge(id, first, second);
            return {a.of(Op::Sign) * of(first).mean, of(first).spread, of(first).firstSpread};
        case Op::Min:
        case Op::Max: watchEdge(id, first, second); return chosen(node.op == Op::Min ? a < b : b < a, first, second);
        case Op::Bearing: {
            // However near the axis it passes, it turns no more than right round.
            const Symbol speed = of(first).most() + of(second).most();
            return unsignedRate(speed / (abs(a) + abs(b) + 0.5 * speed * span_));
        }
        case Op::Sqrt: return partsOfRadius(graph_, first) ? boundRadius(id) : boundFunction(id);
        case Op::Power: return boundPower(id);
        case Op::Sample: return boundSample(id);
        case Op::Smooth: {
            const auto& [x, y, z] = settings_.velocity;
            const Symbol speed = x.most() + y.most() + z.most(), gradient = symbol(third);
            watches_.push_back(
                {Watch::Kind::Smooth, id, b, unsignedRate(speed * b), b.like(0), 1.5 * settings_.angle, b.like(0.6)});
            return {still.mean, speed * (2 * gradient + b * abs(a)), speed * gradient};
        }
        default: return boundFunction(id);
    }
}

Rate RateBounds::chosen(Symbol condition, NodeId ifSo, NodeId ifNot) const {
    return {condition.chooses(of(ifSo).mean, of(ifNot).mean), condition.chooses(of(ifSo).spread, of(ifNot).spread),
            condition.chooses(of(ifSo).firstSpread, of(ifNot).firstSpread)};
}

/// The chain rule. Within the span, the slope changes by at most `slopeChange`.
Rate RateBounds::through(NodeId id, int operand, Symbol slopeChange) {
    const NodeId argument = graph_[id].operands[operand];
    const Symbol slope = slopeOf(id, operand);
    traits_[id].size = (symbol(traits_[id].size) + abs(slope) * symbol(traits_[argument].size)).id;
    return {slope * of(argument).mean, abs(slope) * of(argument).spread + slopeChange * of(argument).most(),
            abs(slope) * of(argument).firstSpread};
}

Symbol RateBounds::slopeOf(NodeId id, int operand) const {
    std::array<NodeId, 3> changes{};
    changes[operand] = Graph::one;
    return symbol(derivativeOf(graph_, id, changes));
}

/// For a function whose scale is the `distance` from a singular point. Returns how much its slope may change, as a
/// share of itself, if it is no steeper than 1/x.
Symbol RateBounds::watchPole(NodeId id, NodeId argument, Symbol distance, Watch::Kind kind) {
    const Symbol room = abs(distance);
    if (graph_[argument].usesPosition)
        watches_.push_back({kind, id, distance, of(argument), noiseOf(argument), settings_.angle * room, 0.5 * room});
    const Symbol share = atMost(of(argument).most() * span_ / room, 0.5);
    return share * (2 + 8 * share);
}

Rate RateBounds::boundFunction(NodeId id) {
    using enum Watch::Kind;
    const Node node = graph_[id];
    const NodeId argument = node.operands[0];
    const Symbol f = symbol(id), a = symbol(argument), travel = of(argument).most() * span_;
    const auto near = [&](Symbol distance, Watch::Kind kind) {
        return through(id, 0, abs(slopeOf(id, 0)) * watchPole(id, argument, distance, kind));
    };
    switch (node.op) {
        case Op::BesselI:
            watches_.push_back({Smooth, id, a, of(argument), noiseOf(argument), settings_.angle, a.like(1)});
            return through(id, 0, 2 * (abs(f) + 0.25) * atMost(travel, 1));
        case Op::BesselY:
        case Op::BesselK:
            watches_.push_back({Smooth, id, a, of(argument), noiseOf(argument), settings_.angle, a.like(1)});
            return near(a, Pole);
        case Op::BesselJ:
        case Op::Sin:
        case Op::Cos:
            watches_.push_back({Smooth, id, a, of(argument), noiseOf(argument), settings_.angle});
            return through(id, 0, atMost(travel, 2));
        case Op::Exp:
        case Op::Sinh:
        case Op::Cosh:
        case Op::Tanh:
        case Op::Erf: {
            const double scale = node.op == Op::Erf ? 0.7 : 1;
            const Symbol beyond = atLeast(abs(a) - flatBeyond(node.op), 0), share = atMost(travel / scale, 2);
            watches_.push_back({Smooth, id, a, of(argument), noiseOf(argument),
                                settings_.angle * (scale + beyond * beyond),
                                (node.op == Op::Erf || node.op == Op::Tanh ? 1 : 2) + 0.5 * beyond});
            sudden_ = true;
            return through(id, 0, abs(node.op == Op::Cosh ? f : slopeOf(id, 0)) * share * (1 + 1.1 * share));
        }
        case Op::Atan:
        case Op::Asinh: return near(0.7 * (1 + abs(a)), Smooth);
        case Op::Asin:
        case Op::Acos:
        case Op::Acosh:
        case Op::Atanh: return near(1 - abs(a), Smooth);
        case Op::Tan: return near(a.of(Op::Cos), Smooth);
        case Op::Atan2: {
            const Symbol distance = 0.7 * (abs(a) + abs(symbol(node.operands[1])));
            const Rate byFirst = through(id, 0, watchPole(id, argument, distance, Smooth) / distance);
            return byFirst + through(id, 1, watchPole(id, node.operands[1], distance, Smooth) / distance);
        }
        case Op::Elliptic: {
            // It is singular where kc or p is 0, and linear in its last argument.
            Symbol change = of(node.operands[2]).most();
            for (const NodeId each : {argument, node.operands[1]})
                change = change + (1 + watchPole(id, each, symbol(each), Smooth)) * of(each).most() / abs(symbol(each));
            return {symbol(Graph::zero), (2 + abs(f)) * change, symbol(Graph::zero)};
        }
        default: return near(a, Pole);
    }
}

/// The distance from the axis changes no faster than the particle moves, so its root needs no watch.
Rate RateBounds::boundRadius(NodeId id) {
    const auto [x, y] = *partsOfRadius(graph_, graph_[id].operands[0]);
    const Symbol speed = of(x).most() + of(y).most(), r = symbol(id), near = r < 4 * speed * span_;
    const Rate far = through(id, 0, speed * span_ / (r * r));
    return {near.chooses(r.like(0), far.mean), near.chooses(speed, far.spread), near.chooses(speed, far.firstSpread)};
}

Rate RateBounds::boundPower(NodeId id) {
    const NodeId base = graph_[id].operands[0], exponent = graph_[id].operands[1];
    const Symbol a = symbol(base), p = symbol(exponent);
    Rate rate = of(Graph::zero);
    if (graph_[base].usesPosition) {
        // From the first power up there is no pole, and the function is steepest far from 0.
        const Symbol travel = of(base).most() * span_, hasPole = p < 1, steepness = atLeast(abs(p), 1);
        const Symbol steepest = hasPole.chooses((abs(a) - travel).of(Op::Max, 0.5 * abs(a)), abs(a) + travel);
        const Symbol room = hasPole.chooses(abs(a), 2 * steepest) / steepness;
        watches_.push_back({Watch::Kind::Pole, id, hasPole.chooses(a, a.like(HUGE_VAL)), of(base), noiseOf(base),
                            settings_.angle * room, hasPole.chooses(0.5 * room, a.like(HUGE_VAL))});
        rate = through(id, 0, abs(abs(p) * steepest.of(Op::Power, p - 1) - abs(slopeOf(id, 0))));
    }
    if (!graph_[exponent].usesPosition) return rate;
    const Symbol scale = 1 / abs(a.of(Op::Log));
    return rate + through(id, 1, abs(slopeOf(id, 1)) * watchPole(id, exponent, scale, Watch::Kind::Smooth));
}

Rate RateBounds::boundSample(NodeId id) {
    const Node node = graph_[id];
    const GridLookup lookup = graph_.grids()[std::size_t(node.value)];
    const Grid& grid = *lookup.grid;
    if (grid.degree > 0) return boundHarmonics(id);
    // The cells in a radian. Steps of that size give a feature one cell wide its impulse within the tolerance.
    const double cells = grid.cubic ? 4.5 : 1;
    Symbol travel = symbol(Graph::zero), inside = symbol(Graph::one);
    std::array<NodeId, 3> coarse{};
    for (int axis = 0; axis < grid.rank; ++axis) {
        const Symbol cell = symbol(node.operands[axis]), last = cell.like(grid.nodes[axis] - 1 + edgeSlack);
        travel = travel + of(cell.id).most();
        coarse[axis] = (atLeast(cell, 0).of(Op::Min, last) * (1.0 / steepnessSpacing)).id;
        if (!lookup.zeroOutside) continue;
        inside = inside * (-edgeSlack < cell) * (cell < last);
        watchEdge(id, cell.id, cell.like(-edgeSlack).id);
        watchEdge(id, cell.id, last.id);
    }
    for (const NodeId cell : std::span(node.operands).first(grid.rank)) {
        if (traits_[cell].sampled) continue;
        const Rate rate{inside * of(cell).mean, inside * of(cell).spread, inside * of(cell).firstSpread};
        watches_.push_back({Watch::Kind::Smooth, id, symbol(cell), rate, noiseOf(cell), cells * settings_.angle,
                            inside.like(steepnessReach)});
    }
    // A map that is differentiated holds a potential, which has no hard edge. The worst curvature within reach would be
    // that beside a coil, so its slopes are instead taken to change by no more than their own size there.
    const Symbol steepness = node.term.orders != Orders{}
                                 ? (1.0 / steepnessReach) * abs(symbol(id))
                                 : symbol(graph_.sample({steepnessOf(lookup.grid), true}, coarse, node.term));
    return {symbol(Graph::zero), inside * travel * steepness, symbol(Graph::zero)};
}

/// Outside a planet the dipole leads, so the field changes on the scale of a third of the distance.
Rate RateBounds::boundHarmonics(NodeId id) {
    const Node node = graph_[id];
    const GridLookup lookup = graph_.grids()[std::size_t(node.value)];
    Symbol travel = symbol(Graph::zero), distance2 = travel, size = travel;
    for (int i = 0; i < 3; ++i) {
        travel = travel + of(node.operands[i]).most();
        distance2 = distance2 + symbol(node.operands[i]) * symbol(node.operands[i]);
        size = size + abs(symbol(graph_.sample(lookup, node.operands, {i, node.term.orders})));
    }
    const Symbol scale = (1.0 / 3) * distance2.of(Op::Sqrt);
    watches_.push_back(
        {Watch::Kind::Smooth, id, scale, unsignedRate(travel), scale.like(0), 2 * settings_.angle * scale, scale});
    return {scale.like(0), size * travel / scale, scale.like(0)};
}

/// An edge in what a map gives is part of that map, whose cells no step leaps.
void RateBounds::watchEdge(NodeId id, NodeId argument, NodeId threshold) {
    const bool moves = threshold < std::ssize(traits_) && threshold != id;
    if (traits_[argument].sampled || (moves && traits_[threshold].sampled)) return;
    const Rate rate = of(argument) - of(threshold);
    if (rate.most().id == Graph::zero) return;
    const Symbol noise = noiseOf(argument) + noiseOf(moves ? threshold : Graph::zero);
    watches_.push_back({Watch::Kind::Edge, id, symbol(argument) - symbol(threshold), rate, noise});
    sudden_ = true;
}

void RateBounds::findWhatMatters(std::span<const NodeId> roots, std::span<const NodeId> order) {
    const Symbol yes = symbol(Graph::one), no = symbol(Graph::zero);
    const auto isAlive = [&](NodeId id) { return traits_[id].mayVanish ? 0 < abs(symbol(id)) + of(id).most() : yes; };
    for (const NodeId root : roots) matters_[root] = Graph::one;
    for (const NodeId id : std::views::reverse(order)) {
        const Node node = graph_[id];
        const auto [a, b, c] = node.operands;
        std::array passes{yes, yes, yes};
        if (node.op == Op::Select) passes = {yes, symbol(a).chooses(yes, no), symbol(a).chooses(no, yes)};
        // The watch on its cells covers all that leads to a map.
        if (node.op == Op::Sample || node.op == Op::Smooth) continue;
        // Where both factors are 0, one of them must still be watched.
        if (node.op == Op::Multiply && a != b) passes = {isAlive(b), isAlive(b).chooses(isAlive(a), yes), yes};
        for (int i = 0; i < infoOf(node.op).operands; ++i) {
            NodeId& known = matters_[node.operands[i]];
            const Symbol now = matters(id) * passes[i];
            if (known == Graph::one || known == now.id) continue;
            known = known == Graph::zero || now.id == Graph::one ? now.id : now.of(Op::Max, symbol(known)).id;
        }
    }
}

}  // namespace larmor
