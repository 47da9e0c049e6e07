#include "scene/file_fields.h"

#include <algorithm>
#include "formula/vector_nodes.h"
#include "scene/field_frame.h"

namespace larmor {
namespace {

std::optional<Interval> rangeIn(const FileKeys& keys, const std::string& name, const Quantities& quantities) {
    const std::span<const Entry> ends = entriesIn(keys, name);
    if (ends.empty()) return std::nullopt;
    const Interval range{quantities.number(ends[0], dimensions::length),
                         quantities.number(ends[1], dimensions::length)};
    if (range.low >= range.high) throw InputError(ends[1].place, "this must be greater than the first");
    if (name == "r" && range.low < 0) throw InputError(ends[0].place, "this cannot be negative");
    return range;
}

int senseIn(const FileKeys& keys, const std::string& name) {
    const std::string sense = entryIn(keys, name).text;
    return int(sense == "anticlockwise") - int(sense == "clockwise");
}

class MapFormulas {
public:
    MapFormulas(Graph& graph, bool zeroOutside) : graph_(graph), zeroOutside_(zeroOutside) {}

    void add(const FieldMap& map) {
        if (map.ofVoltage) {
            const NodeId voltage = ownValueOf(map)[2];
            result.voltage = graph_.make(Op::Add, result.voltage, voltage);
            addTo(graph_, result.electric, gradient(graph_, graph_.make(Op::Negate, voltage)));
            return;
        }
        addTo(graph_, map.electric ? result.electric : result.magnetic, map.ofPotential ? curlOf(map) : valueOf(map));
    }

    void addPotential(const FieldMap& map) {
        const VectorNode point = pointOn(map);
        VectorNode own = sampled(map.grid, point);
        for (NodeId& id : own) id = graph_.make(Op::Multiply, cylinder_.nodeOf("r"), id);
        addTo(graph_, result.potential, cylinder_.toCartesian(own));
        addTo(graph_, result.potential, onAxis(map, point, 0));
    }

    void addPotential(const RayMean& ray) {
        const VectorNode mean = valueOf(ray.mean);
        const auto from = [&](NodeId coordinate, double center) { return (Symbol{graph_, coordinate} - center).id; };
        const NodeId up = from(Graph::z, ray.center.z);
        const VectorNode arm = ray.mean.cylindrical
                                   ? cylinder_.toCartesian({from(cylinder_.nodeOf("r"), ray.center.x), Graph::zero, up})
                                   : VectorNode{from(Graph::x, ray.center.x), from(Graph::y, ray.center.y), up};
        addTo(graph_, result.potential, cross(graph_, mean, arm));
    }

    void add(const Equilibrium& equilibrium) {
        const VectorNode point = pointOn({.axes = {equilibrium.r, equilibrium.z}});
        const auto output = [&](int channel, const Orders& orders = {}) {
            return Symbol{graph_, graph_.sample({equilibrium.grid, zeroOutside_}, point, {channel, orders})};
        };
        const Symbol r{graph_, cylinder_.nodeOf("r")};
        const Symbol radial = -output(0, {0, 1, 0}) / equilibrium.z.step / r;
        const Symbol toroidal = output(1) / r;
        const Symbol vertical = output(0, {1, 0, 0}) / equilibrium.r.step / r;
        result.magnetic = cylinder_.toCartesian({radial.id, toroidal.id, vertical.id});
        result.potential = cylinder_.toCartesian({Graph::zero, (output(0) / r).id, Graph::zero});
        const Symbol flux = (output(0) - equilibrium.fluxOnAxis) / (equilibrium.fluxAtEdge - equilibrium.fluxOnAxis);
        const NodeId inside = graph_.make(Op::Less, output(2).id, Graph::one);
        result.psi = graph_.make(Op::Max, flux.id, Graph::zero);
        result.flux = graph_.make(Op::Select, inside, result.psi, graph_.constant(2));
    }

    /// Off its grid, s is that of the grid's nearest point, so that no particle is lost by asking for it.
    void addFlux(const Stellarator& plasma) {
        VectorNode point = pointOn(plasma.field);
        for (const int axis : {0, 2}) {
            const NodeId last = graph_.constant(plasma.flux->nodes[axis] - 1);
            point[axis] = graph_.make(Op::Min, graph_.make(Op::Max, point[axis], Graph::zero), last);
        }
        result.flux = result.psi = graph_.make(Op::Max, graph_.sample({plasma.flux}, point, {}), Graph::zero);
        result.roughFlux = graph_.sample({plasma.roughFlux}, point, {});
    }

    /// In cylindrical components where it can be, since the Cartesian terms cancel on the axis.
    VectorNode curlOfValue(const FieldMap& map) {
        using enum Coordinate;
        if (map.ofVoltage) return {};
        if (!map.cylindrical || map.mode != 0 || std::ranges::count(map.axes, Phi, &MapAxis::along) > 0)
            return curl(graph_, valueOf(map));
        const VectorNode point = pointOn(map);
        const auto slopeOf = [&](int component, Coordinate along) {
            const auto axis = std::ranges::find(map.axes, along, &MapAxis::along) - map.axes.begin();
            if (axis == std::ssize(map.axes)) return Symbol(graph_, Graph::zero);
            return Symbol(graph_, sampled(map.grid, point, {int(axis == 0), int(axis == 1)})[component]) /
                   map.axes[axis].step;
        };
        const Symbol r(graph_, cylinder_.nodeOf("r")), least = r.like(0.1 * map.axes[0].step);
        const Symbol round =
            (r < least).chooses(slopeOf(1, R), Symbol(graph_, sampled(map.grid, point)[1]) / r.of(Op::Max, least));
        return cylinder_.toCartesian(
            {(-slopeOf(1, Z)).id, (slopeOf(0, Z) - slopeOf(2, R)).id, (slopeOf(1, R) + round).id});
    }

    VectorNode valueOf(const FieldMap& map) {
        VectorNode value = ownValueOf(map);
        if (map.paraxial)
            value = {graph_.make(Op::Multiply, value[0], Graph::x), graph_.make(Op::Multiply, value[0], Graph::y),
                     value[2]};
        return map.cylindrical ? cylinder_.toCartesian(value) : value;
    }

    FileFormulas result;

private:
    VectorNode sampled(const std::shared_ptr<const Grid>& grid, const VectorNode& point, const Orders& orders = {}) {
        VectorNode value{};
        for (int i = 0; i < 3; ++i) value[i] = graph_.sample({grid, zeroOutside_}, point, {i, orders});
        return value;
    }

    /// By multiplying out, since the azimuth itself turns without bound near the axis.
    Symbol harmonicOf(int mode) {
        const VectorNode outward = cylinder_.toCartesian({Graph::one});
        const Symbol c(graph_, outward[0]), s(graph_, outward[1]);
        Symbol cosine = c.like(1), sine = c.like(0);
        for (int i = 0; i < std::abs(mode); ++i) {
            const Symbol next = cosine * c - sine * s;
            sine = sine * c + cosine * s;
            cosine = next;
        }
        return mode < 0 ? sine : cosine;
    }

    VectorNode ownValueOf(const FieldMap& map) {
        const VectorNode point = pointOn(map);
        VectorNode value = sampled(map.grid, point);
        const NodeId factor = graph_.make(Op::Multiply, map.coverage ? sampled(map.coverage, point)[0] : Graph::one,
                                          map.mode != 0 ? harmonicOf(map.mode).id : Graph::one);
        for (NodeId& id : value) id = graph_.make(Op::Multiply, id, factor);
        return value;
    }

    /// The part of a potential that was taken out, differentiated `order` times by z. It ends where the map does.
    VectorNode onAxis(const FieldMap& map, const VectorNode& point, int order) {
        if (!map.onAxis) return {};
        const Symbol cells{graph_, point[0]};
        const double middle = (map.axes[0].nodes - 1) / 2.0;
        const NodeId within = zeroOutside_ ? graph_.make(Op::LessEqual, (cells - middle).of(Op::Abs).id,
                                                         graph_.constant(middle + edgeSlack))
                                           : Graph::one;
        VectorNode value = sampled(map.onAxis, {point[2]}, {order});
        for (NodeId& id : value)
            id = (Symbol{graph_, graph_.make(Op::Multiply, id, within)} / std::pow(map.axes[2].step, order)).id;
        return value;
    }

    VectorNode curlOf(const FieldMap& map) {
        const VectorNode point = pointOn(map);
        const auto [radial, turning, axial] = curlOfRTimes(Symbol{graph_, cylinder_.nodeOf("r")}, [&](int by) {
            const VectorNode part = sampled(map.grid, point, {int(by == 1), int(by == 2), int(by == 3)});
            const auto scaled = [&](int i) { return Symbol{graph_, part[i]} / (by > 0 ? map.axes[by - 1].step : 1); };
            return std::array{scaled(0), scaled(1), scaled(2)};
        });
        VectorNode field = cylinder_.toCartesian({radial.id, turning.id, axial.id});
        const VectorNode slope = onAxis(map, point, 1);
        addTo(graph_, field, {graph_.make(Op::Negate, slope[1]), slope[0], Graph::zero});
        return field;
    }

    VectorNode pointOn(const FieldMap& map) {
        VectorNode point{};
        for (std::size_t i = 0; i < map.axes.size(); ++i) {
            const MapAxis& axis = map.axes[i];
            if (axis.along == Coordinate::Phi) {
                const double period = 2 * constants::pi / map.periods;
                const Symbol turns = (Symbol{graph_, cylinder_.nodeOf("phi")} - map.periodStart) / period;
                point[i] = (((turns - turns.of(Op::Floor)) * period - (axis.first - map.periodStart)) / axis.step).id;
            } else {
                const Symbol place{graph_,
                                   axis.along == Coordinate::R ? cylinder_.nodeOf("r") : Graph::x + int(axis.along)};
                point[i] = ((place - axis.first) / axis.step).id;
                if (std::ranges::count(result.cells, point[i]) == 0) result.cells.push_back(point[i]);
            }
        }
        return point;
    }

    Graph& graph_;
    bool zeroOutside_;
    CoordinateSystem cylinder_{Coordinates::Cylindrical, graph_};
};

}  // namespace

std::shared_ptr<const FieldFile> importFieldOf(const Field& field, const Quantities& quantities, bool induces,
                                               bool amongCoils, Swing swing) {
    const FileKeys& keys = field.file;
    const std::string psiUnit = entryIn(keys, "psi_unit").text;
    FieldRequest request{.options = importOptionsOf(keys, quantities),
                         .equilibrium = {senseIn(keys, "Ip_sign"), senseIn(keys, "Bt_sign"),
                                         psiUnit == "Wb"       ? 1
                                         : psiUnit == "Wb/rad" ? 2 * constants::pi
                                                               : 0},
                         .coilGrid = {rangeIn(keys, "r", quantities), rangeIn(keys, "z", quantities)},
                         .cubic = entryIn(keys, "interpolation").text != "linear",
                         .induces = induces,
                         .amongCoils = amongCoils,
                         .swing = swing};
    for (const Entry& scale : entriesIn(keys, "groups"))
        request.groupScales.push_back(quantities.number(scale, dimensions::none));
    if (const std::span<const Entry> nodes = entriesIn(keys, "nodes"); !nodes.empty()) {
        constexpr Count mostNodes = 2048;
        for (std::size_t i = 0; auto& count : request.coilGrid.nodes.emplace()) {
            count = int(quantities.count(nodes[i], mostNodes));
            if (count < 4) throw InputError(nodes[i].place, "a grid needs at least 4 nodes each way");
            ++i;
        }
    }
    std::shared_ptr<const FieldFile> file;
    importAt(keys, [&](const std::string& path) {
        request.path = path;
        file = importField(request);
    });
    checkKeysApply(keys, fieldFileKeys(), file->format, file->report.format);
    return file;
}

FileFormulas formulasOf(const FieldFile& file, bool zeroOutside, Graph& graph, bool imaginary) {
    MapFormulas formulas(graph, zeroOutside);
    for (const FieldMap& map : file.maps) {
        if (map.imaginary == imaginary) formulas.add(map);
    }
    if (imaginary) return formulas.result;
    if (file.equilibrium) formulas.add(*file.equilibrium);
    if (file.stellarator) formulas.addFlux(*file.stellarator);
    if (file.coilPotential) formulas.addPotential(*file.coilPotential);
    for (const RayMean& ray : file.rayMeans) formulas.addPotential(ray);
    return formulas.result;
}

namespace {

/// The B that goes with one part of a file's E, if that is multiplied by cos ωt. It is to be multiplied by sin ωt.
VectorNode magneticFieldOf(const FieldFile& file, bool zeroOutside, bool imaginary, Symbol omega, double lightSpeed) {
    Graph& graph = omega.graph;
    MapFormulas formulas(graph, zeroOutside);
    VectorNode sum{};
    for (const FieldMap& map : file.maps) {
        if (map.imaginary != imaginary) continue;
        // By Faraday's law. A field on an axis lacks the terms for that, so there it is by Ampère's.
        const Symbol along(graph, map.paraxial ? formulas.valueOf(map)[2] : Graph::zero),
            turning = along * omega / (2 * lightSpeed * lightSpeed);
        VectorNode own{(turning * Symbol(graph, Graph::y)).id, (-turning * Symbol(graph, Graph::x)).id, Graph::zero};
        if (!map.paraxial)
            std::ranges::transform(formulas.curlOfValue(map), own.begin(),
                                   [&](NodeId id) { return (-Symbol(graph, id) / omega).id; });
        addTo(graph, sum, own);
    }
    return sum;
}

}  // namespace

FileFormulas formulasAt(const Oscillation& now, const FieldFile& file, bool zeroOutside, Graph& graph) {
    FileFormulas own = formulasOf(file, zeroOutside, graph);
    if (now.phase == Graph::zero) return own;
    const FileFormulas other = formulasOf(file, zeroOutside, graph, true);
    const Symbol cosine = Symbol(graph, now.phase).of(Op::Cos), sine = Symbol(graph, now.phase).of(Op::Sin);
    const auto realPart = [&](NodeId real, NodeId imaginary) {
        return (Symbol(graph, real) * cosine - Symbol(graph, imaginary) * sine).id;
    };
    std::array<VectorNode, 2> derived{};
    for (int part = 0; part < 2 && now.omega != Graph::zero; ++part)
        derived[part] = magneticFieldOf(file, zeroOutside, part == 1, {graph, now.omega}, now.lightSpeed);
    for (int i = 0; i < 3; ++i) {
        own.electric[i] = realPart(own.electric[i], other.electric[i]);
        own.magnetic[i] = realPart(graph.make(Op::Add, own.magnetic[i], derived[1][i]),
                                   graph.make(Op::Subtract, other.magnetic[i], derived[0][i]));
        own.potential[i] = realPart(own.potential[i], Graph::zero);
    }
    own.voltage = realPart(own.voltage, other.voltage);
    return own;
}

const PlacedFile* firstEquilibrium(std::span<const PlacedFile> files) {
    const auto found = std::ranges::find_if(files, [](const PlacedFile& each) { return each.file->hasFluxSurfaces(); });
    return found == files.end() ? nullptr : &*found;
}

const PlacedFile& equilibriumAmong(std::span<const PlacedFile> files, const Place& place) {
    if (const PlacedFile* found = firstEquilibrium(files)) return *found;
    throw InputError(place, "this shape needs a field from a G-EQDSK file or a VMEC wout file, and the scene has none");
}

}  // namespace larmor
