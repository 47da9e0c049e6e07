#include "scene/repetition.h"

#include <algorithm>
#include <cmath>

#include "formula/evaluator.h"
#include "kernel/births/sampling.h"

namespace larmor {
namespace {

/// Finds how far a field reaches along lines that run with the row. Places are counted in steps.
class ReachFinder {
public:
    ReachFinder(const Graph& graph, std::span<const double> parameters, const Repetition::Row& row,
                std::span<const VectorNode> fields)
        : row_(row), fields_(fields), roots_(rootsOf(fields)), evaluator_(graph, roots_, parameters) {
        for (const NodeId id : graph.reachableFrom(roots_)) {
            const Op op = graph[id].op;
            if (graph[id].usesPosition &&
                (op == Op::Add || op == Op::Subtract || op == Op::Less || op == Op::LessEqual))
                signed_.push_back(id);
            timed_ |= graph[id].usesTime;
        }
    }

    /// It is empty, the wrong way round, if no field is found.
    Interval find() {
        const double period = length(row_.step);
        const Vec3d along = unit(row_.step), first = perpendicularTo(along),
                    aside = 0.8 * first + 0.6 * cross(along, first);
        middle_ = dot(row_.places.front(), row_.step) / (period * period);
        std::vector<Vec3d> lines;
        for (const Vec3d& place : row_.places) {
            for (const double offset : {1e-3, 3e-2}) {
                const Vec3d line = place - dot(place, along) * along + (offset * period) * aside;
                if (std::ranges::count(lines, line) == 0 && lines.size() < 8) lines.push_back(line);
            }
        }
        for (const Vec3d& line : lines) {
            // A drive may be 0 at first, and its scale of time is not known.
            for (const double time : timed_ ? std::vector{0.0, 1.3e-12, 1.3e-9, 1.3e-6, 1.3e-3, 1.3} : std::vector{0.0})
                scan(line, time);
        }
        return reach_;
    }

private:
    struct Reading {
        double place;
        std::vector<double> strengths;  ///< of each field
        std::vector<bool> signs;
    };

    static std::vector<NodeId> rootsOf(std::span<const VectorNode> fields) {
        std::vector<NodeId> roots;
        for (const VectorNode& field : fields) roots.insert(roots.end(), field.begin(), field.end());
        return roots;
    }

    Reading read(double place) {
        evaluator_.evaluate(line_ + place * row_.step, time_);
        Reading reading{place};
        for (const auto& [x, y, z] : fields_) {
            const double strength = std::hypot(evaluator_[x], evaluator_[y], evaluator_[z]);
            reading.strengths.push_back(std::isfinite(strength) ? strength : 0);
        }
        for (const NodeId id : signed_) reading.signs.push_back(evaluator_[id] > 0);
        return reading;
    }

    /// However thin a feature is, some difference or condition changes its sign there.
    void readUpTo(const Reading& next, std::vector<Reading>& readings) {
        constexpr std::size_t mostReadings = 20'000;
        const double last = readings.back().place;
        if (readings.back().signs != next.signs && next.place - last > 1e-9 * (1 + std::abs(last)) &&
            readings.size() < mostReadings) {
            readUpTo(read((last + next.place) / 2), readings);
            readUpTo(next, readings);
        } else {
            readings.push_back(next);
        }
    }

    void scan(const Vec3d& line, double time) {
        line_ = line;
        time_ = time;
        const int probes = int(24 * std::asinh(2.0 * double(row_.count) + 100));
        std::vector<Reading> readings{read(middle_ - std::sinh(probes / 24.0))};
        for (int i = 1 - probes; i <= probes; ++i) readUpTo(read(middle_ + std::sinh(i / 24.0)), readings);
        for (std::size_t field = 0; field < fields_.size(); ++field) {
            double peak = 0;
            for (const Reading& reading : readings) peak = std::max(peak, reading.strengths[field]);
            // The copies beyond some place add up to about the field there, and its integral from there on.
            const auto edgeFrom = [&](auto outer, const auto& end) {
                for (double beyond = 0; outer + 1 != end; ++outer) {
                    const double strength = outer[1].strengths[field];
                    beyond += strength * std::abs(outer[1].place - outer->place);
                    if (strength + beyond > row_.tolerance / 2 * peak) break;
                }
                return outer->place;
            };
            if (peak == 0) continue;
            reach_ = {std::min(reach_.low, edgeFrom(readings.begin(), readings.end())),
                      std::max(reach_.high, edgeFrom(readings.rbegin(), readings.rend()))};
        }
    }

    const Repetition::Row& row_;
    std::span<const VectorNode> fields_;
    std::vector<NodeId> roots_, signed_;
    Evaluator evaluator_;
    bool timed_ = false;
    Vec3d line_{};
    double time_ = 0, middle_ = 0;
    Interval reach_{HUGE_VAL, -HUGE_VAL};
};

}  // namespace

Repetition::Repetition(Graph& graph, std::vector<double>& parameters, const Row& row,
                       std::span<const VectorNode> fields)
    : graph_(graph) {
    Interval reach = ReachFinder(graph, parameters, row, fields).find();
    // A field that a slider has brought to 0.
    if (reach.low > reach.high) reach = {0, row.count <= 8 ? double(row.count) : 1};
    const auto parameter = [&](double value) {
        parameters.push_back(value);
        return Symbol(graph, graph.parameter(int(parameters.size()) - 1));
    };
    const double near = std::max(1.0, std::ceil(reach.high - reach.low - 1e-6));
    const bool takesAll = near >= double(row.count);
    const std::array step{row.step.x, row.step.y, row.step.z};
    Symbol place = parameter(-(reach.low + reach.high + near) / 2 + 1);
    for (int i = 0; i < 3; ++i) place = place + Symbol(graph, Graph::x + i) * (step[i] / dot(row.step, row.step));
    const Symbol first = takesAll ? place.like(0) : place.of(Op::Floor), count = parameter(double(row.count) - 0.5);
    // More than this would pass the limit of operations anyway.
    constexpr double mostCopies = 5000;
    for (int k = 0; k < std::min({near, double(row.count), mostCopies}); ++k) {
        const Symbol number = first + k;
        Copy& copy = copies_.emplace_back(std::map<NodeId, NodeId>(),
                                          takesAll ? Graph::one : ((-0.5 < number) * (number < count)).id);
        for (int i = 0; i < 3; ++i)
            copy.coordinates[Graph::x + i] = (Symbol(graph, Graph::x + i) - step[i] * number).id;
    }
}

NodeId Repetition::sumOf(NodeId first) const {
    constexpr int mostNodes = 100'000;  // far past the limit, which the caller checks
    NodeId sum = Graph::zero;
    for (const auto& [coordinates, exists] : copies_) {
        if (graph_.size() > mostNodes) break;
        sum = graph_.make(Op::Add, sum,
                          graph_.make(Op::Select, exists, substitute(graph_, first, coordinates), Graph::zero));
    }
    return sum;
}

Count copiesOf(const Field& field, const Quantities& quantities) {
    constexpr Count mostCopies = 1'000'000;
    const Count count = quantities.count(field.repeat.count, mostCopies);
    if (count == 0) throw InputError(field.repeat.count.place, "this must be at least 1");
    return count;
}

Repetition::Row rowOf(const Field& field, const Vec3d& center, const Scene& scene, const Quantities& quantities) {
    Repetition::Row row{
        copiesOf(field, quantities),
        quantities.vector(field.repeat.step, dimensions::length),
        {center},
        scene.run.tolerance.text.empty() ? 1e-3 : quantities.number(scene.run.tolerance, dimensions::none)};
    if (length(row.step) == 0)
        throw InputError(field.repeat.count.place, "copies need a step, as in step = [0, 0, \"2 m\"]");
    for (const Source& source : scene.sources) {
        for (const char* key : {"at", "center", "min"}) {
            if (source.position.values.contains(key))
                row.places.push_back(quantities.vector(source.position.values.at(key), dimensions::length));
        }
    }
    return row;
}

}  // namespace larmor
