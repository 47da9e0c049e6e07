#include "scene/positions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formula/evaluator.h"
#include "scene/form_values.h"

namespace larmor {
namespace {

using Shape = PositionSpec::Shape;

constexpr double margin = 1.05;  // over the peak of a density, as it was found
constexpr double leastAcceptance = 2e-4;

/// Finds a density's mean and peak over a box: at points spread through it, and then uphill from the highest.
/// No two points share a coordinate, as those of a grid would, so a thin layer cannot lie between them.
class DensityScan {
public:
    DensityScan(const Graph& graph, NodeId node, const PositionSpec& box, const Quantities& quantities, Place place)
        : evaluator_(graph, {&node, 1}, quantities.parameters()), node_(node), box_(box), place_(std::move(place)) {
        constexpr int points = 2 * cells * cells * cells;
        constexpr double root = 1.2207440846057596;  // of x⁴ = x + 1, whose powers spread the most evenly
        std::vector<Point> grid;
        for (int i = 0; i < points; ++i) {
            const auto along = [i](double stride) { return 0.5 + i / stride - std::floor(0.5 + i / stride); };
            grid.push_back(at({along(root), along(root * root), along(root * root * root)}));
            mean += grid.back().density / points;
        }
        constexpr int climbs = 64;
        std::ranges::partial_sort(grid, grid.begin() + climbs, std::greater(), &Point::density);
        for (int i = 0; i < climbs; ++i) peak = std::max(peak, climb(grid[i]));
    }

    double mean = 0;
    double peak = 0;

private:
    static constexpr int cells = 32;

    struct Point {
        Vec3d share;  ///< of each edge
        double density;
    };

    Point at(Vec3d share) {
        share = {std::clamp(share.x, 0.0, 1.0), std::clamp(share.y, 0.0, 1.0), std::clamp(share.z, 0.0, 1.0)};
        const Vec3d point = box_.origin + Vec3d{share.x * box_.size.x, share.y * box_.size.y, share.z * box_.size.z};
        evaluator_.evaluate(point, 0);
        const double density = evaluator_[node_];
        constexpr double rounding = -1e-12;
        if (!(density >= rounding * std::max(mean, peak)) || std::isinf(density)) {
            throw InputError(place_, fmt::format("a density must be finite and not negative, but this is {:.3g} at "
                                                 "({:.3g}, {:.3g}, {:.3g})",
                                                 density, point.x, point.y, point.z));
        }
        return {share, density};
    }

    double climb(Point best) {
        constexpr int halvings = 12;
        for (int i = 0; i < 2 * halvings; ++i) {
            const double stride = std::ldexp(0.5 / cells, -i / 2);
            for (const Vec3d& way : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}})
                best = std::ranges::max({best, at(best.share + stride * way), at(best.share - stride * way)}, {},
                                        &Point::density);
        }
        return best.density;
    }

    Evaluator evaluator_;
    NodeId node_;
    const PositionSpec& box_;
    Place place_;
};

Density parseDensity(const Entry& entry, const Scope& scope, const Quantities& quantities, Graph& graph) {
    Density density{parseFormula(entry.text, entry.place, scope, graph).node, entry.text};
    for (const NodeId id : graph.reachableFrom({&density.node, 1})) {
        if (graph[id].op == Op::Parameter)
            density.inputs.push_back(quantities.parameters()[std::size_t(graph[id].value)]);
    }
    return density;
}

Density resolveDensity(const Entry& entry, const Quantities& quantities, Graph& graph, PositionSpec& box) {
    Scope scope = quantities.scope();
    scope.allowPosition = true;
    Density density = parseDensity(entry, scope, quantities, graph);
    const DensityScan scan(graph, density.node, box, quantities, entry.place);
    box.peakDensity = margin * scan.peak;
    density.acceptance = scan.mean / box.peakDensity;
    if (!(density.acceptance >= leastAcceptance)) {
        throw InputError(entry.place,
                         "the density's mean over the box is below the limit of 0.02% of its peak; bring "
                         "min and max closer round it");
    }
    return density;
}

/// A box of s, θ and φ, in which places are kept by their Jacobian. A thin shell of a stellarator fills so little of
/// any ring round it that a birth there would take a thousand tries. `density` comes as a formula of s, which is x.
PositionSpec throughChart(const PlacedFile& placed, const Interval& psi, double peak, Graph& graph, Density& density) {
    const Stellarator& plasma = *placed.file->stellarator;
    const FluxChart& chart = plasma.chart;
    const Symbol s{graph, Graph::x}, theta{graph, Graph::y}, phi{graph, Graph::z};
    const double period = 2 * constants::pi / plasma.periods;
    const auto cells = [](Symbol value, const MapAxis& axis) { return ((value - axis.first) / axis.step).id; };
    const VectorNode point{cells(power(s, 0.5), chart.rho), cells(theta, chart.theta),
                           cells(phi - period * (phi / period).of(Op::Floor), chart.phi)};
    const auto channel = [&](int index) { return Symbol{graph, graph.sample({chart.grid}, point, {index})}; };
    density.node = (Symbol{graph, density.node} * channel(2) / chart.peakJacobian).id;
    const Symbol x = channel(0) * phi.of(Op::Cos), y = channel(0) * phi.of(Op::Sin), z = channel(1);
    for (int i = 0; i < 3; ++i) {
        const std::array own{channelOf(placed.center, i), channelOf(placed.axes[0], i), channelOf(placed.axes[1], i),
                             channelOf(placed.axes[2], i)};
        density.position[i] = (own[0] + own[1] * x + own[2] * y + own[3] * z).id;
        density.inputs.insert(density.inputs.end(), own.begin(), own.end());
    }
    density.inputs.push_back(plasma.volume);  // which tells one file from another
    return {.shape = Shape::Box,
            .origin = {psi.low, 0, 0},
            .size = {psi.high - psi.low, 2 * constants::pi, 2 * constants::pi},
            .peakDensity = peak,
            .mapped = true};
}

/// For a tokamak, a ring round the outermost surface, in which places are kept by their flux.
PositionSpec resolveFlux(const FormValues& values, const Quantities& quantities, std::span<const PlacedFile> files,
                         Graph& graph, Density& density) {
    const Entry& entry = values.entries("density").front();
    const PlacedFile& placed = equilibriumAmong(files, values.entries("psi").front().place);
    Interval psi = values.range("psi", dimensions::none);
    if (psi.high > 1) values.fail("psi", "the normalised flux is 1 at the plasma's edge, and cannot be more");
    constexpr double thinnest = 0.004;
    if (psi.high - psi.low < thinnest)
        psi = {std::max(psi.at(0.5) - thinnest / 2, 0.0), std::min(psi.at(0.5) + thinnest / 2, 1.0)};

    Scope scope = quantities.scope();
    scope.parameters["psi"] = {Graph::x};
    density = parseDensity(entry, scope, quantities, graph);
    density.inputs.insert(density.inputs.end(), {psi.low, psi.high});
    const DensityScan scan(graph, density.node, {Shape::Box, {psi.low, 0, 0}, {psi.high - psi.low, 0, 0}}, quantities,
                           entry.place);
    const std::optional<Stellarator>& stellarator = placed.file->stellarator;
    constexpr double shareOfRing = 0.5;  // that a tokamak's plasma fills, roughly
    const double meanJacobian = stellarator ? stellarator->volume / std::pow(2 * constants::pi, 2) : 0;
    const double shareKept =
        stellarator ? meanJacobian / stellarator->chart.peakJacobian : shareOfRing * (1 - psi.low / psi.high);
    density.acceptance = shareKept * scan.mean / scan.peak;
    if (!(density.acceptance >= leastAcceptance))
        values.fail("density", "the density's mean is below the limit of 0.02% of its peak; bring psi closer round it");
    if (stellarator) return throughChart(placed, psi, margin * scan.peak, graph, density);
    const NodeId within = graph.make(Op::Multiply, graph.make(Op::LessEqual, graph.constant(psi.low), placed.flux),
                                     graph.make(Op::LessEqual, placed.flux, graph.constant(psi.high)));
    density.node = graph.make(Op::Select, within, substitute(graph, density.node, {{Graph::x, placed.flux}}));

    const auto [low, high] = boxRound(placed.file->equilibrium->surface(psi.high));
    const double rim = 0.02 * (high.z - low.z);
    return {Shape::Ring,
            placed.toScene({0, 0, (low.z + high.z) / 2}),
            {0, 0, high.z - low.z + 2 * rim},
            {std::max(low.r - rim, 0.0), high.r + rim},
            placed.axes[2],
            margin * scan.peak};
}

}  // namespace

Vec3d Density::positionOf(const Vec3d& drawn, const Graph& graph) const {
    Evaluator evaluator(graph, position, {});
    evaluator.evaluate(drawn, 0);
    return {evaluator[position[0]], evaluator[position[1]], evaluator[position[2]]};
}

PositionSpec resolvePosition(const Form& form, const Quantities& quantities, std::span<const PlacedFile> files,
                             Graph& graph, Density& density) {
    const FormValues values(form, quantities);
    const auto point = [&](const char* key) { return values.vector(key, dimensions::length); };
    const auto range = [&](const char* key) { return values.range(key, dimensions::length); };
    if (values.is("point")) return {Shape::Box, point("at")};
    if (values.is("flux")) return resolveFlux(values, quantities, files, graph, density);
    if (values.is("sphere")) return {Shape::Shell, point("center"), {}, {0, range("radius").high}};
    if (values.is("shell")) return {Shape::Shell, point("center"), {}, range("radius")};
    if (values.is("ring") || values.is("disc")) {
        const Interval radius{values.is("disc") ? 0 : range("radius").low, range("radius").high};
        return {Shape::Ring, point("center"), {0, 0, range("height").low}, radius, values.direction("axis")};
    }
    if (values.is("gaussian")) {
        const Vec3d sigma = point("sigma");
        if (std::min({sigma.x, sigma.y, sigma.z}) < 0) values.fail("sigma", "a standard deviation cannot be negative");
        return {Shape::Gaussian, point("center"), sigma};
    }
    PositionSpec box{Shape::Box, point("min"), values.edges(true)};
    if (values.is("density")) density = resolveDensity(values.entries("density").front(), quantities, graph, box);
    return box;
}

}  // namespace larmor
