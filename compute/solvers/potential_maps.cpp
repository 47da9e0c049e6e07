#include "solvers/potential_maps.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "kernel/math/random.h"

namespace larmor {
namespace {

/// The place of one coefficient along an axis. Each slab has one beyond either end, which is no node.
struct Station {
    double place, cell;  ///< the second is a length
    int slab;
    bool isNode;
};

std::vector<Station> stationsOf(const GradedAxis& axis) {
    std::vector<Station> stations;
    for (int number = 0; const GradedAxis::Slab& slab : axis.slabs) {
        for (int i = -1; i <= slab.cells + 1; ++i) {
            const double place = slab.placeOf(slab.first + i);
            stations.push_back({place, 1 / slab.cellsPerLength(place), number, i >= 0 && i <= slab.cells});
        }
        ++number;
    }
    return stations;
}

/// Turns a slab's values into coefficients, in place. Those are local, so that what lies deep in the metal or on an
/// edge does not ring through the rest. They are exact for any cubic, and meet the values at both ends.
void toCoefficients(double* first, std::ptrdiff_t stride, int cells, std::vector<double>& values) {
    values.resize(cells + 7);
    double* f = values.data() + 3;
    for (int i = 0; i <= cells; ++i) f[i] = first[(i + 1) * stride];
    for (int i = 1; i <= 3; ++i) {
        for (const auto& [at, inward] : {std::pair(-i, 1), std::pair(cells + i, -1)})
            f[at] = 4 * f[at + inward] - 6 * f[at + 2 * inward] + 4 * f[at + 3 * inward] - f[at + 4 * inward];
    }
    for (int i = -1; i <= cells + 1; ++i) first[(i + 1) * stride] = (8 * f[i] - f[i - 1] - f[i + 1]) / 6;
}

double middleOf(std::array<double, 3> values) {
    std::ranges::sort(values);
    return values[1];
}

class MapFiller {
public:
    MapFiller(const std::vector<GradedAxis>& axes, const Assembly& assembly) : axes_(axes), assembly_(assembly) {
        for (std::size_t i = 0; i < axes.size(); ++i) stations_[i] = stationsOf(axes[i]);
        if (assembly.axial) stations_[2] = {{0, HUGE_VAL, 0, true}};
        nodes_.resize(stations_[0].size() * stations_[1].size() * stations_[2].size());
    }

    std::vector<std::vector<double>> fill(const Boundary& boundary, std::span<const double> densities,
                                          const SolveProgress& progress) {
        tbb::parallel_for(std::size_t(0), nodes_.size(), [&](std::size_t i) { locate(i); });
        const std::vector<Vec3d> points = choosePoints();
        const std::vector<double> potentials = boundary.potentialsAt(points, densities, progress);
        std::vector<std::vector<double>> maps(assembly_.groupCount, std::vector<double>(nodes_.size()));
        tbb::parallel_for(0, assembly_.groupCount, [&](int group) {
            for (std::size_t i = 0; i < nodes_.size(); ++i)
                maps[group][i] = valueOf(i, group, &potentials[group * points.size()]);
            smooth(maps[group]);
        });
        return maps;
    }

    Grid nearness() const {
        Grid grid{.rank = int(axes_.size()), .values = std::vector<Vec3d>(nodes_.size()), .endless = true};
        for (int i = 0; i < grid.rank; ++i) grid.nodes[i] = int(stations_[i].size());
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (!isNode(i)) continue;
            const auto [a, b, c] = stationsAt(i);
            // A node on the surface may have no normal.
            const double cell = std::fmin(cellAcross(i), middleOf({a->cell, b->cell, c->cell}));
            grid.values[i].x = 1 / std::max(nodes_[i].foot.distance, cell / 8);
        }
        return grid;
    }

    /// The middles of some cells that lie clear of the metal, in the grid's coordinates and in the assembly's.
    std::pair<std::vector<Vec3d>, std::vector<Vec3d>> trialPoints() const {
        std::pair<std::vector<Vec3d>, std::vector<Vec3d>> points;
        ParticleRandom random(0, 0, 0);
        for (int trial = 0; trial < 2000; ++trial) {
            std::array<double, 3> cells{}, places{};
            std::array<double, 3> widths{0, 0, assembly_.axial ? HUGE_VAL : 0};
            for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
                const auto station = std::size_t(random() * double(stations_[axis].size()));
                const GradedAxis::Slab& slab = axes_[axis].slabs[stations_[axis][station].slab];
                cells[axis] = std::clamp(int(station) - 1, slab.first, slab.first + slab.cells - 1) + 0.5;
                places[axis] = slab.placeOf(cells[axis]);
                widths[axis] = 1 / slab.cellsPerLength(places[axis]);
            }
            if (assembly_.footOf(pointOf(places)).first.distance <= 2 * middleOf(widths)) continue;
            points.first.push_back({cells[0], cells[1], cells[2]});
            points.second.push_back(pointOf(places));
        }
        return points;
    }

private:
    /// A node in the metal takes the cubic through the surface and three probes outside it.
    struct Node {
        Foot foot{};
        int conductor = 0;
        double spacing = 0;  ///< of its probes; 0 if it has none
        int firstPoint = -1;
    };

    static constexpr double onSurface = -1e-10;

    std::array<const Station*, 3> stationsAt(std::size_t index) const {
        const std::size_t width = stations_[0].size(), depth = stations_[1].size();
        return {&stations_[0][index % width], &stations_[1][index / width % depth],
                &stations_[2][index / width / depth]};
    }

    Vec3d pointOf(const std::array<double, 3>& places) const {
        return assembly_.axial ? Vec3d{std::abs(places[0]), 0, places[1]} : Vec3d{places[0], places[1], places[2]};
    }

    Vec3d pointOf(std::size_t index) const {
        const auto [a, b, c] = stationsAt(index);
        return pointOf({a->place, b->place, c->place});
    }

    bool isNode(std::size_t index) const { return std::ranges::all_of(stationsAt(index), &Station::isNode); }

    std::size_t blockOf(std::size_t index) const {
        const auto [a, b, c] = stationsAt(index);
        return a->slab + axes_[0].slabs.size() * (b->slab + axes_[1].slabs.size() * c->slab);
    }

    Vec3d probeOf(std::size_t index, double height) const {
        const Foot& foot = nodes_[index].foot;
        const Vec3d probe = pointOf(index) + (height - foot.distance) * foot.normal;
        return assembly_.axial ? Vec3d{std::hypot(probe.x, probe.y), 0, probe.z} : probe;
    }

    /// The size of a node's cells, towards the nearest metal.
    double cellAcross(std::size_t index) const {
        const auto [a, b, c] = stationsAt(index);
        const Vec3d n = nodes_[index].foot.normal;
        return 1 / (assembly_.axial ? std::hypot(n.x / a->cell, n.z / b->cell)
                                    : std::hypot(n.x / a->cell, n.y / b->cell, n.z / c->cell));
    }

    void locate(std::size_t index) {
        if (!isNode(index)) return;
        Node& node = nodes_[index];
        std::tie(node.foot, node.conductor) = assembly_.footOf(pointOf(index));
        const double depth = -node.foot.distance;
        if (-depth > onSurface) return;
        const double cell = cellAcross(index);
        // No cell in the vacuum reads a deeper one.
        if (!(depth < 3.6 * cell) || cell > 1) return;
        node.spacing = std::max(0.7 * cell, depth / 2);
        for (int i = 0; i < 4 && assembly_.footOf(probeOf(index, 3 * node.spacing)).first.distance < node.spacing; ++i)
            node.spacing /= 2;
    }

    /// A block of slabs that is all metal needs no probes.
    std::vector<Vec3d> choosePoints() {
        std::vector<bool> hasVacuum(blockOf(nodes_.size() - 1) + 1);
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (nodes_[i].foot.distance > -onSurface) hasVacuum[blockOf(i)] = true;
        }
        std::vector<Vec3d> points;
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            const bool inMetal = node.foot.distance <= onSurface;
            if (!isNode(i) || !hasVacuum[blockOf(i)] || (inMetal && node.spacing == 0)) continue;
            node.firstPoint = int(points.size());
            if (!inMetal) points.push_back(pointOf(i));
            for (int probe = 1; inMetal && probe <= 3; ++probe) points.push_back(probeOf(i, probe * node.spacing));
        }
        return points;
    }

    double valueOf(std::size_t index, int group, const double* potentials) const {
        const Node& node = nodes_[index];
        if (node.firstPoint < 0) return assembly_.wanted(group, node.conductor, pointOf(index));
        const double* probes = potentials + node.firstPoint;
        if (node.spacing == 0) return probes[0];
        const double own = assembly_.wanted(group, node.conductor, probeOf(index, 0)),
                     s = node.foot.distance / node.spacing;
        const double first = probes[0] - own, second = probes[1] - 2 * probes[0] + own,
                     third = probes[2] - 3 * (probes[1] - probes[0]) - own;
        // In a narrow gap the probes are too close together to tell more than the slope.
        return own + s * first + (s < -3 ? 0 : s * (s - 1) / 2 * (second + (s - 2) / 3 * third));
    }

    void smooth(std::vector<double>& map) const {
        std::vector<double> values;
        for (std::size_t axis = 0, stride = 1; axis < axes_.size(); stride *= stations_[axis++].size()) {
            const std::size_t length = stations_[axis].size();
            for (std::size_t line = 0; line < map.size() / length; ++line) {
                double* start = &map[line % stride + line / stride * stride * length];
                for (const GradedAxis::Slab& slab : axes_[axis].slabs)
                    toCoefficients(start + slab.first * stride, std::ptrdiff_t(stride), slab.cells, values);
            }
        }
    }

    const std::vector<GradedAxis>& axes_;
    const Assembly& assembly_;
    std::array<std::vector<Station>, 3> stations_;
    std::vector<Node> nodes_;
};

}  // namespace

PotentialMaps::PotentialMaps(std::vector<GradedAxis> over, const Assembly& assembly, const Boundary& boundary,
                             std::span<const double> densities, const SolveProgress& progress)
    : axes(std::move(over)) {
    MapFiller filler(axes, assembly);
    coefficients = filler.fill(boundary, densities, progress);
    nearness = std::make_shared<Grid>(filler.nearness());
    const auto [cells, points] = filler.trialPoints();
    const std::vector<double> exact = boundary.potentialsAt(points, densities);
    std::vector<double> errors(points.size() + 1);
    for (std::size_t group = 0; group < coefficients.size(); ++group) {
        std::vector<double> alone(coefficients.size());
        alone[group] = 1;
        const GridLookup lookup{std::make_shared<Grid>(sum({&alone, 1}))};
        for (std::size_t i = 0; i < points.size(); ++i)
            errors[i] = std::max(errors[i], std::abs(lookup.at(cells[i]).x - exact[group * points.size() + i]));
    }
    std::ranges::sort(errors);
    error = errors[errors.size() * 99 / 100];
}

Grid PotentialMaps::sum(std::span<const std::vector<double>> weights) const {
    Grid grid{.rank = int(axes.size()),
              .values = std::vector<Vec3d>(coefficients.front().size()),
              .cubic = true,
              .endless = true};
    for (int i = 0; i < grid.rank; ++i) grid.nodes[i] = axes[i].coefficients() - 2;
    for (std::size_t group = 0; group < coefficients.size(); ++group) {
        const auto weightIn = [&](std::size_t channel) {
            return channel < weights.size() ? weights[channel][group] : 0;
        };
        const Vec3d weight{weightIn(0), weightIn(1), weightIn(2)};
        for (std::size_t i = 0; i < grid.values.size() && weight != Vec3d{}; ++i)
            grid.values[i] = grid.values[i] + coefficients[group][i] * weight;
    }
    return grid;
}

}  // namespace larmor
