#include "formats/openpmd/grids.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace larmor::openpmd {
namespace {

constexpr double slack = 1e-6;  // of a cell; attributes may be float32

/// An axis of a map: the stored nodes, and those added at either end.
struct Extent {
    std::size_t stored;  ///< which of the record's axes
    double first;
    double step;
    Count nodes;
    Count before = 0;
    Count after = 0;
    bool mirrored = false;  ///< the node before is the first one's image across r = 0

    double last() const { return first + step * (nodes - 1); }
    Count total() const { return before + nodes + after; }
};

/// The components that share their nodes.
struct Layout {
    std::vector<MeshComponent*> components;
    std::vector<Extent> extents;  ///< fastest first, as in a Grid
};

const char* nameOf(Coordinate coordinate) {
    return std::array{"x", "y", "z", "r", "φ"}[int(coordinate)];
}

const char* symbolOf(const MeshRecord& record) {
    return record.electric ? "E" : "B";
}

/// Staggered components may differ by the one node that closes the last cell.
void checkShapes(const MeshRecord& record) {
    const MeshComponent& model = record.components.front();
    for (const MeshComponent& component : record.components) {
        const Component& data = component.data;
        if (data.size() == 0) data.object.fail("it has no values");
        if (data.size() > mapNodeLimit) {
            data.object.fail(
                fmt::format("its {:.0f} nodes are past the limit of {}", data.size(), withSeparators(mapNodeLimit)));
        }
        for (std::size_t axis = 0; axis < record.axes.size(); ++axis) {
            const Count allowed = component.position[axis] == model.position[axis] ? 0 : 1;
            if (std::abs(data.shape[axis] - model.data.shape[axis]) <= allowed) continue;
            data.object.fail(fmt::format("its shape is ({}), but that of {} is ({})", fmt::join(data.shape, ", "),
                                         model.data.object.name(), fmt::join(model.data.shape, ", ")));
        }
        if (!data.constant) data.object.checkStored();
    }
}

/// The record's axes along which the field varies, in the order x, y, z or r, z.
std::vector<std::size_t> varyingAxes(const MeshRecord& record, ImportReport& report) {
    std::vector<std::size_t> result;
    using enum Coordinate;
    for (const Coordinate along : record.cylindrical ? std::array{R, Phi, Z} : std::array{X, Y, Z}) {
        const std::size_t axis = std::ranges::find(record.axes, along, &MeshAxis::along) - record.axes.begin();
        const bool varies =
            axis < record.axes.size() &&
            std::ranges::any_of(record.components, [&](const auto& one) { return one.data.shape[axis] > 1; });
        if (along == Phi) {
            if (varies) record.object.fail("the mesh varies with the angle; only axisymmetric ones are read");
        } else if (!varies) {
            report.assume(fmt::format("{} is taken to be the same at every {}.", symbolOf(record), nameOf(along)));
        } else if (const MeshAxis& given = record.axes[axis];
                   given.step > 0 && std::isfinite(given.offset + given.step * mapNodeLimit)) {
            result.push_back(axis);
        } else {
            record.object.fail(
                fmt::format("gridSpacing along {} is {}, not a positive length", nameOf(along), given.step));
        }
    }
    if (result.empty()) record.object.fail("the mesh has only one node");
    return result;
}

std::vector<Layout> layoutsOf(MeshRecord& record, const std::vector<std::size_t>& axes) {
    std::vector<Layout> layouts;
    for (MeshComponent& component : record.components) {
        const auto same = std::ranges::find_if(layouts, [&](const Layout& layout) {
            const MeshComponent& other = *layout.components.front();
            return std::ranges::all_of(axes, [&](std::size_t axis) {
                return other.position[axis] == component.position[axis] &&
                       other.data.shape[axis] == component.data.shape[axis];
            });
        });
        if (same != layouts.end()) {
            same->components.push_back(&component);
            continue;
        }
        Layout& layout = layouts.emplace_back(Layout{{&component}});
        for (const std::size_t axis : axes) {
            const MeshAxis& given = record.axes[axis];
            layout.extents.push_back(
                {axis, given.offset + component.position[axis] * given.step, given.step, component.data.shape[axis]});
        }
    }
    return layouts;
}

/// Adds nodes until each layout covers all the others' stored nodes, and reaches r = 0 if it nearly does.
void extend(std::vector<Layout>& layouts, const MeshRecord& record) {
    for (std::size_t axis = 0; axis < layouts.front().extents.size(); ++axis) {
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (const Layout& layout : layouts) {
            low = std::min(low, layout.extents[axis].first);
            high = std::max(high, layout.extents[axis].last());
        }
        const Extent& any = layouts.front().extents[axis];
        const bool radial = record.axes[any.stored].along == Coordinate::R;
        if (radial && std::abs(low / any.step - 0.5) < slack) low = 0;
        for (Layout& layout : layouts) {
            Extent& extent = layout.extents[axis];
            extent.before = Count(std::ceil((extent.first - low) / extent.step - slack));
            extent.after = Count(std::ceil((high - extent.last()) / extent.step - slack));
            extent.mirrored = radial && extent.before == 1 && std::abs(extent.first / extent.step - 0.5) < slack;
            if (extent.total() < 2) extent.after = 1;
        }
    }
}

/// Two nodes an axis hold a constant as well as the millions that it may claim.
void shrinkIfConstant(Layout& layout) {
    if (!std::ranges::all_of(layout.components, [](const auto* one) { return one->data.constant.has_value(); })) return;
    for (Extent& extent : layout.extents) {
        if (extent.mirrored) continue;
        extent = {extent.stored, extent.first - extent.before * extent.step, extent.step * (extent.total() - 1), 2};
        for (MeshComponent* component : layout.components) component->data.shape[extent.stored] = 2;
    }
}

/// There is a grid for mode 0, and then for the cosine and the sine of each further one.
void readComponent(const MeshRecord& record, const Layout& layout, const MeshComponent& component,
                   std::vector<Grid>& grids, Meter& meter) {
    const hdf5::Shape& shape = component.data.shape;
    std::vector<Count> strides(shape.size());
    Count origin = 0, stride = 1;
    for (const Extent& extent : layout.extents) {
        strides[extent.stored] = stride;
        origin += extent.before * stride;
        stride *= extent.total();
    }
    const Count inAMode = Count(component.data.size()) / (record.axes.front().along ? 1 : shape.front());
    const auto member = std::array{&Vec3d::x, &Vec3d::y, &Vec3d::z}[component.index];
    const auto store = [&](Count first, std::span<const double> values) {
        const Count plane = first / inAMode;
        // A constant is the same at every angle.
        if (plane > 0 && component.data.constant) return;
        Count node = origin;
        for (std::size_t axis = shape.size(); axis-- > 0; first /= shape[axis])
            node += first % shape[axis] * strides[axis];
        for (const double value : values) {
            if (std::isinf(value)) component.data.object.fail("a value is infinite");
            grids[plane].values[node].*member = plane > 0 && plane % 2 == 0 ? record.signOfSines * value : value;
            node += strides.back();
        }
    };
    component.data.read(store, meter);
}

void fillEdges(const Layout& layout, int mode, Grid& grid) {
    Count stride = 1;
    for (const Extent& extent : layout.extents) {
        const Count total = extent.total();
        for (Count slab = 0; slab < std::ssize(grid.values); slab += stride * total) {
            for (Count i = 0; i < total; ++i) {
                const Count from = std::clamp(i, extent.before, extent.before + extent.nodes - 1);
                if (from == i) continue;
                // In an even mode, the r and φ components are odd in r. In an odd mode, the z component is.
                const double turn = extent.mirrored && i == 0 ? -1 : 1;
                const double sign = mode % 2 == 0 ? turn : 1;
                for (Count j = 0; j < stride; ++j) {
                    const Vec3d& edge = grid.values[slab + from * stride + j];
                    grid.values[slab + i * stride + j] = {sign * edge.x, sign * edge.y, turn * sign * edge.z};
                }
            }
        }
        stride *= total;
    }
}

double nodesOf(const Layout& layout) {
    double nodes = 1;
    for (const Extent& extent : layout.extents) nodes *= extent.total();
    return nodes;
}

Count planesOf(const MeshRecord& record, const Layout& layout) {
    Count planes = 1;
    for (const MeshComponent* component : layout.components) {
        if (!record.axes.front().along && !component->data.constant)
            planes = std::max(planes, component->data.shape.front());
    }
    return planes;
}

void readMaps(const MeshRecord& record, const Layout& layout, bool imaginary, std::vector<FieldMap>& maps,
              Meter& meter) {
    FieldMap map{.electric = record.electric, .cylindrical = record.cylindrical, .imaginary = imaginary};
    Grid blank;
    for (const Extent& extent : layout.extents) {
        blank.nodes[blank.rank++] = int(extent.total());
        map.axes.push_back({*record.axes[extent.stored].along, extent.first - extent.before * extent.step, extent.step,
                            int(extent.total())});
    }
    std::vector<Grid> grids(planesOf(record, layout), blank);
    for (Grid& grid : grids) grid.values.resize(std::size_t(nodesOf(layout)));
    for (MeshComponent* component : layout.components) {
        if (imaginary) component->data.factor *= record.toImaginary;
        readComponent(record, layout, *component, grids, meter);
    }
    for (int plane = 0; Grid& grid : grids) {
        map.mode = (plane + 1) / 2 * (plane % 2 == 1 ? 1 : -1);
        ++plane;
        for (Vec3d& value : grid.values) {
            if (std::isnan(value.x) || std::isnan(value.y) || std::isnan(value.z)) value = {NAN, NAN, NAN};
        }
        fillEdges(layout, map.mode, grid);
        map.grid = std::make_shared<Grid>(std::move(grid));
        maps.push_back(map);
    }
}

}  // namespace

void addMaps(MeshRecord& record, MapFile& file, Meter& meter) {
    checkShapes(record);
    std::vector<Layout> layouts = layoutsOf(record, varyingAxes(record, file.report));
    extend(layouts, record);
    double nodes = 0;
    for (Layout& layout : layouts) {
        shrinkIfConstant(layout);
        nodes += nodesOf(layout) * double(planesOf(record, layout));
        constexpr Count highestMode = 32;
        if (planesOf(record, layout) > 2 * highestMode + 1)
            record.object.fail(fmt::format("its azimuthal modes go past the limit of {}", highestMode));
    }
    if (nodes > mapNodeLimit) {
        record.object.fail(
            fmt::format("its grids have {:.0f} nodes, past the limit of {}", nodes, withSeparators(mapNodeLimit)));
    }
    if (layouts.size() > 1) {
        file.report.facts.push_back(
            fmt::format("{} is staggered: it has {} grids, each continued by its edge values "
                        "to cover the others.",
                        symbolOf(record), layouts.size()));
    }
    std::vector<FieldMap> maps;
    for (const Layout& layout : layouts) {
        readMaps(record, layout, false, maps, meter);
        if (record.toImaginary != 0.0) readMaps(record, layout, true, maps, meter);
    }
    dropIdleParts(maps);
    if (const int most =
            std::abs(std::ranges::max(maps, {}, [](const FieldMap& map) { return std::abs(map.mode); }).mode);
        most > 0)
        file.report.facts.push_back(fmt::format("{} has azimuthal modes up to {}.", symbolOf(record), most));
    file.maps.insert(file.maps.end(), maps.begin(), maps.end());
}

}  // namespace larmor::openpmd
