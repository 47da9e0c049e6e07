#include "formats/finishing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.h"

namespace larmor {
namespace {

const std::vector<double>& checkedScales(const FieldRequest& request, Count groups) {
    if (std::ssize(request.groupScales) == groups) return request.groupScales;
    throw InputError(fmt::format("groups has {}, but the file has {}",
                                 counted(std::ssize(request.groupScales), "scale"), counted(groups, "group")));
}

void addMgridMaps(FieldFile& file, const FieldRequest& request) {
    const Mgrid& mgrid = *file.mgrid;
    const bool given = !request.groupScales.empty();
    if (!given && mgrid.perAmpere) {
        file.report.assume(fmt::format("The groups carry {:.6g} A.", fmt::join(mgrid.defaultScales, ", ")), "groups");
    } else if (!given) {
        file.report.assume("The table was made with currents in amperes, and not turns.", "groups");
    }
    const auto [field, potential] =
        mapsOf(mgrid, given ? checkedScales(request, std::ssize(mgrid.groups)) : mgrid.defaultScales, request.cubic,
               file.report);
    file.maps = {field};
    file.coilPotential = potential;
}

RayMean toroidalMeanOf(const Equilibrium& equilibrium) {
    const MapAxis &r = equilibrium.r, &z = equilibrium.z;
    Grid grid{2, {r.nodes, z.nodes, 1}};
    for (int j = 0; j < z.nodes; ++j) {
        for (int i = 0; i < r.nodes; ++i) {
            const PlanePoint point{r.first + i * r.step, z.first + j * z.step};
            grid.values.push_back({0, equilibrium.sample(point).y / std::max(point.r, r.step / 2), 0});
        }
    }
    return rayMeanOf({.cylindrical = true, .axes = {r, z}, .grid = std::make_shared<Grid>(std::move(grid))},
                     Vec3d{equilibrium.axis.r, 0, equilibrium.axis.z});
}

void addRayMeans(FieldFile& file, bool oscillates) {
    if (file.equilibrium) {
        file.rayMeans = {toroidalMeanOf(*file.equilibrium)};
        return file.report.assume(
            "The scale changes in time, and induces an E: from ψ as it is given, and round the magnetic axis.",
            "induced");
    }
    if (std::ranges::any_of(file.maps, &FieldMap::electric))
        return oscillates
                   ? void()
                   : file.report.assume("The scale changes in time. The file has an E of its own, so none is induced.");
    if (file.isComplex() && oscillates)
        return file.report.assume("The map has no E. If the RF field has one, add its file too.");
    // E round the torus depends on the flux through its hole, of which such a map knows nothing.
    const std::vector<MapAxis>& axes = file.maps.front().axes;
    const auto leavesAHole = [](const MapAxis& axis) { return axis.along == Coordinate::R && axis.first > axis.step; };
    if (file.stellarator || file.mgrid ||
        (std::ranges::count(axes, Coordinate::Phi, &MapAxis::along) > 0 && std::ranges::any_of(axes, leavesAHole))) {
        throw InputError(
            "this B changes in time, but the E that it induces cannot be worked out: the file has no vector potential, "
            "and no field near the z axis. Set induced = false, and give any such E as a field of its own");
    }
    for (const FieldMap& map : file.maps) {
        if (!map.imaginary) file.rayMeans.push_back(rayMeanOf(map));
    }
    if (file.rayMeans.empty()) return;
    const auto [x, y, z] = file.rayMeans.front().center;
    file.report.assume(
        fmt::format(
            "The scale changes in time, and induces an E. A table does not say where that vanishes, so it is taken to "
            "circle the point {} of the map, with no field in any missing cell.",
            withPrefix(x, y, z, "m")),
        "induced");
}

void describeSwing(FieldFile& file, Swing swing) {
    if (swing == Swing::Given || (file.frequency == 0 && !file.isComplex())) return;
    if (swing == Swing::FrozenByScale) {
        file.report.assume("The scale depends on t, so the map itself is frozen, and only its real part is used.",
                           "frequency");
    } else if (file.frequency == 0) {
        file.report.assume("The map is complex, but gives no frequency. It is frozen, and only its real part is used.",
                           "frequency");
    } else {
        file.report.facts.push_back(fmt::format("The field oscillates at {}.", withPrefix(file.frequency, "Hz")));
    }
}

}  // namespace

std::string describeGrid(const std::string& what, std::span<const MapAxis> axes) {
    std::vector<int> nodes;
    std::vector<std::string> ranges;
    for (const MapAxis& axis : axes) {
        if (axis.along == Coordinate::Phi) continue;
        nodes.push_back(axis.nodes);
        const auto end = [&](double value) { return withPrefix(std::abs(value) < 1e-9 * axis.step ? 0 : value, "m"); };
        ranges.push_back(fmt::format("{} from {} to {}", "xyzr"[int(axis.along)], end(axis.first), end(axis.last())));
    }
    return fmt::format("{} on {} nodes: {}.", what, fmt::join(nodes, " × "), fmt::join(ranges, ", "));
}

std::vector<double> scalesOf(const CoilGrid& grid, const FieldRequest& request) {
    return request.groupScales.empty() ? std::vector{1.0} : checkedScales(request, std::ssize(grid.coils().groups));
}

FieldFile finishField(FieldFile file, const FieldRequest& request) {
    if (file.coils) {
        if (request.groupScales.empty())
            file.report.assume("The file's currents are in amperes, and not turns.", "groups");
        const std::vector<double> scales = scalesOf(*file.coils, request);
        for (Curve& curve : file.curves) curve.current *= scales[request.groupScales.empty() ? 0 : curve.group];
        const FieldMap& potential = file.coilPotential.emplace(file.coils->mapOf(scales));
        file.maps = {request.cubic ? potential : linearOf(potential)};
        file.report.facts.push_back(file.coils->errorOf(file.maps.front(), scales));
        file.report.facts.insert(file.report.facts.begin() + 1, describeGrid("B is summed", file.maps.front().axes));
        return file;
    }
    describeSwing(file, request.swing);
    if (file.mgrid) addMgridMaps(file, request);
    if (request.induces && !file.coilPotential) addRayMeans(file, request.swing == Swing::Given);
    if (request.amongCoils) {
        file.report.assume(
            "This field serves inside the plasma (s < 1), and the coils' outside it; they are not added.",
            "the coils' in_plasma");
    } else if (file.stellarator) {
        file.report.facts.emplace_back("The field is continued for a few cells beyond s = 1, where the map ends.");
    }
    if (file.mgrid || file.stellarator) return file;
    for (FieldMap& map : file.maps) map = request.cubic ? cubicOf(map) : map;
    return file;
}

}  // namespace larmor
