#include "solvers/graded_axis.h"

#include <algorithm>
#include <map>

#include "maps/grid.h"

namespace larmor {
namespace {

/// How fine a grid is.
struct Fineness {
    double growth;  ///< the cells in which their size may grow e-fold
    double outerGrowth;
    double perRadius;  ///< of curved metal
    double atEdge;     ///< cells in a conductor's scale
    double perGap;     ///< between two faces
    double reach;      ///< beyond this, the cells grow faster still

    Fineness coarser(double factor) const {
        return {std::max(growth / factor, 2.0),
                std::max(outerGrowth / factor, 2.0),
                perRadius / factor,
                atEdge / factor,
                perGap / factor,
                reach};
    }
};

/// What the conductors ask of one axis.
class AxisDemands {
public:
    AxisDemands(const Assembly& assembly, int axis, const Fineness& fineness)
        : fineness_(fineness), axis_(axis), radial_(assembly.axial && axis == 0) {
        for (const Conductor& conductor : assembly.conductors) {
            center_ = channelOf(conductor.shape.center, axis);
            edgeCell_ = conductor.scale() / fineness.atEdge;
            enclosed_ |= conductor.shape.side < 0;
            if (conductor.mesh) {
                addMesh(conductor);
            } else if (conductor.isRound()) {
                addRound(conductor);
            } else {
                for (const double side : {-1, 1})
                    addFace(side * channelOf(conductor.shape.half, axis), side * conductor.shape.side);
            }
        }
    }

    GradedAxis build() {
        mergeCuts();
        GradedAxis axis;
        for (std::size_t i = 0; i <= cuts_.size(); ++i) {
            GradedAxis::Slab slab = i == 0              ? outerSlab(cuts_[i], -1)
                                    : i == cuts_.size() ? outerSlab(cuts_.back(), 1)
                                                        : slabBetween(cuts_[i - 1], cuts_[i]);
            if (radial_ && slab.to <= 0) continue;
            slab.entry = i == 0 ? slab.from : slab.from - 1e-6 * cuts_[i - 1].facing;
            const double span = slab.cellAt(slab.to) - slab.cellAt(slab.from);
            const bool isMetal = enclosed_ && (i == 0 || i == cuts_.size());
            slab.cells = isMetal ? 4 : std::max(4, int(std::ceil(span)));
            slab.growth *= slab.cells / span;
            slab.density *= slab.cells / span;
            slab.first = axis.slabs.empty() ? 0 : axis.coefficients();
            slab.offset = slab.first - slab.cellAt(slab.from);
            axis.slabs.push_back(slab);
        }
        return axis;
    }

private:
    struct Cut {
        double at, cell;
        bool isFace;
        double facing = 0;  ///< 1 if the vacuum is above it, −1 if below
    };

    struct Stretch {
        double from, to, cell;
    };

    /// Like the next, from the conductor's centre.
    void addFace(double at, double facing) {
        cuts_.push_back({center_ + at, edgeCell_, true, facing});
        if (radial_) cuts_.push_back({-at, edgeCell_, true, -facing});
    }

    void addStretch(double from, double to, double radius) {
        for (int side = 0; side <= int(radial_); ++side) {
            const double cell = radius / fineness_.perRadius;
            const Stretch& stretch = stretches_.emplace_back(side == 0 ? Stretch{center_ + from, center_ + to, cell}
                                                                       : Stretch{-to, -from, cell});
            cuts_.insert(cuts_.end(), {{stretch.from, cell, false}, {stretch.to, cell, false}});
        }
    }

    void addRound(const Conductor& conductor) {
        const model::Wall& shape = conductor.shape;
        const double cosine = std::abs(channelOf(shape.axis, axis_)),
                     sine = std::sqrt(std::max(0.0, 1 - cosine * cosine));
        if (shape.shape == WallShape::Sphere) return addStretch(-shape.radius, shape.radius, shape.radius);
        if (shape.shape == WallShape::Torus) {
            const double reach = sine * shape.radius + shape.extent;
            return addStretch(radial_ ? shape.radius - shape.extent : -reach, reach, shape.extent);
        }
        if (sine < 1e-7) {
            const double side = shape.shape == WallShape::Plane ? 0 : shape.side;
            for (const double end : {-1, 1}) addFace(end * shape.extent, end * side);
            return;
        }
        for (const double radius : {shape.bore, shape.radius}) {
            const double reach = sine * radius + cosine * shape.extent;
            if (radius > 0 && radial_) addFace(radius, radius == shape.bore ? -shape.side : shape.side);
            if (radius > 0 && !radial_) addStretch(-reach, reach, radius);
        }
    }

    /// Its largest flat faces are cuts, as a box's are.
    void addMesh(const Conductor& conductor) {
        constexpr std::size_t mostFaces = 10;
        const IndexedMesh& mesh = *conductor.mesh;
        const double unit = conductor.shape.extent;
        std::map<double, double> areas;
        double total = 0;
        for (int i = 0; i < mesh.count; ++i) {
            const auto [a, b, c] = mesh.cornersOf(i);
            total += mesh.areaOf(i);
            if (const double at = channelOf(a, axis_); at == channelOf(b, axis_) && at == channelOf(c, axis_))
                areas[at] += mesh.areaOf(i);
        }
        std::vector<std::pair<double, double>> faces(areas.begin(), areas.end());
        std::ranges::stable_sort(faces, std::greater(), &std::pair<double, double>::second);
        for (const auto& [at, area] : std::span(faces).first(std::min(faces.size(), mostFaces))) {
            if (area > total / 100) addFace(unit * at, 0);
        }
        const double low = unit * channelOf(convert<double>(mesh.bounds.low), axis_),
                     high = unit * channelOf(convert<double>(mesh.bounds.high), axis_);
        if (high > low) addStretch(low, high, (high - low) / 3);
    }

    /// A face stays where it is. The end of a stretch gives way to any cut close by.
    void mergeCuts() {
        std::ranges::stable_sort(cuts_, {}, [](const Cut& cut) { return std::pair(!cut.isFace, cut.cell); });
        std::vector<Cut> kept;
        for (const Cut& cut : cuts_) {
            const auto twin = std::ranges::find_if(kept, [&](const Cut& other) {
                return std::abs(other.at - cut.at) < (cut.isFace ? 1e-9 : 3 * cut.cell);
            });
            if (twin == kept.end()) {
                kept.push_back(cut);
            } else if (cut.isFace && twin->facing != cut.facing) {
                twin->facing = 0;
            } else {
                twin->cell = std::min(twin->cell, cut.cell);
            }
        }
        std::ranges::sort(kept, {}, &Cut::at);
        for (std::size_t i = 1; i < kept.size(); ++i) {
            if (!kept[i - 1].isFace || !kept[i].isFace) continue;
            const double cell = (kept[i].at - kept[i - 1].at) / fineness_.perGap;
            for (Cut* cut : {&kept[i - 1], &kept[i]}) cut->cell = std::min(cut->cell, cell);
        }
        cuts_ = kept;
    }

    GradedAxis::Slab slabBetween(const Cut& from, const Cut& to) const {
        const double width = to.at - from.at;
        double density = 0;
        for (const Stretch& stretch : stretches_) {
            if (std::min(stretch.to, to.at) - std::max(stretch.from, from.at) > std::min(3 * stretch.cell, width / 2))
                density = std::max(density, 1 / stretch.cell);
        }
        const auto beyond = [&](const Cut& cut) {
            return fineness_.growth / std::max(1 / cut.cell - density, fineness_.growth / (2 * width));
        };
        return {.from = from.at,
                .to = to.at,
                .low = from.at - beyond(from),
                .high = to.at + beyond(to),
                .growth = fineness_.growth,
                .density = density};
    }

    /// Both poles lie behind it, so infinity is a finite number of cells away.
    GradedAxis::Slab outerSlab(const Cut& cut, double side) const {
        constexpr double infinity = 1e12;
        const double near = cut.at - side * std::min(fineness_.outerGrowth * cut.cell, 1.0),
                     far = cut.at - side * fineness_.reach;
        if (side > 0)
            return {.from = cut.at, .to = infinity, .low = near, .high = far, .growth = fineness_.outerGrowth};
        return {.from = -infinity, .to = cut.at, .low = far, .high = near, .growth = fineness_.outerGrowth};
    }

    Fineness fineness_;
    int axis_;
    bool radial_;  ///< it is mirrored, so that the field is smooth across the axis
    bool enclosed_ = false;
    double center_ = 0, edgeCell_ = 0;
    std::vector<Cut> cuts_;
    std::vector<Stretch> stretches_;
};

}  // namespace

double GradedAxis::Slab::cellAt(double x) const {
    return offset + growth * std::log(std::abs((x - low) / (x - high))) + density * (x - low);
}

double GradedAxis::Slab::cellsPerLength(double x) const {
    return growth * (low - high) / ((x - low) * (x - high)) + density;
}

double GradedAxis::Slab::placeOf(double cell) const {
    if (cell <= first) return from;
    if (cell >= first + cells) return to;
    double below = from, above = to;
    for (int i = 0; i < 100; ++i) {
        const double middle = (below + above) / 2;
        (cellAt(middle) < cell ? below : above) = middle;
    }
    return below;
}

std::vector<GradedAxis> axesFor(const Assembly& assembly, double mostNodes) {
    const Fineness finest = assembly.axial ? Fineness{8, 6, 32, 32, 8, 1000} : Fineness{4, 3, 16, 24, 6, 20};
    for (double factor = 1;; factor *= 1.05) {
        std::vector<GradedAxis> axes;
        double nodes = 1;
        for (const int axis : {0, 1, 2}) {
            if (assembly.axial && axis == 1) continue;
            nodes *= axes.emplace_back(AxisDemands(assembly, axis, finest.coarser(factor)).build()).coefficients();
        }
        if (nodes <= mostNodes || factor > 6) return axes;
    }
}

}  // namespace larmor
