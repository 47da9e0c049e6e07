#include "formats/curves.h"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

Vec3d inSpace(const PlanePoint& point, double turns) {
    return {point.r * std::cos(2 * constants::pi * turns), point.r * std::sin(2 * constants::pi * turns), point.z};
}

Curve ringThrough(const PlanePoint& point, Curve::Kind kind) {
    constexpr int pieces = 96;
    Curve ring{kind};
    for (int i = 0; i <= pieces; ++i) ring.points.push_back(inSpace(point, double(i) / pieces));
    return ring;
}

}  // namespace

std::vector<Curve> curvesOf(const Equilibrium& equilibrium) {
    constexpr int surfaces = 5;
    std::vector<Curve> curves;
    for (int i = 1; i <= surfaces; ++i) {
        // Evenly in radius.
        Outline outline = equilibrium.surface(0.9999 * i * i / (surfaces * surfaces));
        outline.push_back(outline.front());
        Curve& curve = curves.emplace_back(Curve::Kind::FluxSurface);
        for (const PlanePoint& point : outline) curve.points.push_back(inSpace(point, 0));
    }
    return curves;
}

std::vector<Curve> curvesOf(const Stellarator& plasma) {
    constexpr int innerSurfaces = 3, linesAlong = 8, leastCuts = 24, mostPeriods = 24;
    const int periods = std::min(plasma.periods, mostPeriods);
    const int cutsInHalfPeriod = (leastCuts + 2 * periods - 1) / (2 * periods), cuts = 2 * periods * cutsInHalfPeriod;
    std::vector<Curve> curves;
    const auto addLoop = [&](int pieces, const auto& pointAt) {
        Curve& curve = curves.emplace_back(Curve::Kind::Plasma);
        for (int i = 0; i <= pieces; ++i) curve.points.push_back(pointAt(2 * constants::pi * i / pieces));
    };
    for (int cut = 0; cut < cuts; ++cut) {
        for (int i = 0; i <= (cut % cutsInHalfPeriod == 0 ? innerSurfaces : 0); ++i) {
            const double s = std::pow(1 - i / (innerSurfaces + 1.0), 2);  // evenly in radius
            addLoop(64, [&](double theta) { return plasma.pointAt(s, theta, 2 * constants::pi * cut / cuts); });
        }
    }
    for (int line = 0; line < linesAlong; ++line)
        addLoop(8 * cuts, [&](double phi) { return plasma.pointAt(1, 2 * constants::pi * line / linesAlong, phi); });
    addLoop(8 * cuts, [&](double phi) { return plasma.pointAt(0, 0, phi); });
    return curves;
}

std::vector<Curve> curvesOf(const CoilSet& coils) {
    const bool allFlat = std::ranges::all_of(
        coils.groups, [](const CoilGroup& group) { return std::ranges::all_of(group.coils, isFlat); });
    std::vector<Curve> curves;
    for (const CoilGroup& group : coils.groups) {
        for (const auto& coil : group.coils) {
            std::vector<Vec3d>& points =
                curves.emplace_back(allFlat || !isFlat(coil) ? Curve::Kind::Coil : Curve::Kind::LesserCoil).points;
            curves.back().current = coil.front().current;
            curves.back().group = std::size_t(&group - coils.groups.data());
            // Only the points where it has turned enough to show.
            for (std::size_t i = 0; i < coil.size(); ++i) {
                const Vec3d& here = coil[i].place;
                if (i == 0 || i + 1 == coil.size() ||
                    dot(unit(here - points.back()), unit(coil[i + 1].place - here)) < 0.999)
                    points.push_back(here);
            }
        }
    }
    return curves;
}

std::pair<Vec3d, Vec3d> boxRound(const FieldMap& map) {
    std::array<double, 3> low{}, high{};
    for (const MapAxis& axis : map.axes) {
        if (axis.along == Coordinate::R) low[0] = low[1] = -(high[0] = high[1] = axis.last());
        if (axis.along > Coordinate::Z) continue;
        low[int(axis.along)] = axis.first;
        high[int(axis.along)] = axis.last();
    }
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

std::vector<Curve> curvesOf(const FieldMap& map) {
    const auto [low, high] = boxRound(map);
    std::vector<Curve> curves;
    if (map.cylindrical) {
        for (const double z : {low.z, high.z}) curves.push_back(ringThrough({high.x, z}, Curve::Kind::Frame));
        for (const double turns : {0.0, 0.25, 0.5, 0.75})
            curves.push_back({Curve::Kind::Frame, {inSpace({high.x, low.z}, turns), inSpace({high.x, high.z}, turns)}});
        return curves;
    }
    const auto corner = [&](int bits) {
        return Vec3d{(bits & 1) != 0 ? high.x : low.x, (bits & 2) != 0 ? high.y : low.y,
                     (bits & 4) != 0 ? high.z : low.z};
    };
    for (int bits = 0; bits < 8; ++bits) {
        for (const int along : {1, 2, 4}) {
            if (corner(bits) != corner(bits | along))
                curves.push_back({Curve::Kind::Frame, {corner(bits), corner(bits | along)}});
        }
    }
    return curves;
}

}  // namespace larmor
