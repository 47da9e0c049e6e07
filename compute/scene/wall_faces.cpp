#include "scene/wall_faces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <vector>

#include "kernel/math/constants.h"

namespace larmor {
namespace {

/// Distances from an axis and heights along it, anticlockwise round the solid.
using Meridian = std::vector<std::complex<double>>;

void extendMeridian(Meridian& meridian, std::complex<double> to, int pieces) {
    const std::complex<double> from = meridian.back();
    for (int i = 1; i < pieces; ++i) meridian.push_back(from + (to - from) * (double(i) / pieces));
    meridian.push_back(to);
}

/// In pieces of about 1/128 of the way round. Corners that lie almost in line are passed over.
Meridian meridianOf(const Profile& profile) {
    Meridian corners;
    double perimeter = 0, area = 0;
    for (int i = 0; i <= profile.corners; ++i)
        corners.emplace_back(profile.corner[i % profile.corners].r, profile.corner[i % profile.corners].z);
    for (int i = 0; i < profile.corners; ++i) {
        perimeter += std::abs(corners[i + 1] - corners[i]);
        area += (std::conj(corners[i]) * corners[i + 1]).imag();
    }
    if (area < 0) std::ranges::reverse(corners);
    const double piece = perimeter / 128;
    Meridian meridian{corners[0]};
    for (int i = 1, kept = 0; i <= profile.corners; ++i) {
        const std::complex<double> chord = corners[std::min(i + 1, profile.corners)] - corners[kept];
        const auto strays = [&](std::complex<double> corner) {
            return std::abs((std::conj(chord) * (corner - corners[kept])).imag()) >= piece / 100 * std::abs(chord);
        };
        if (i < profile.corners && std::none_of(corners.begin() + kept + 1, corners.begin() + i + 1, strays)) continue;
        extendMeridian(meridian, corners[i], int(std::lround(std::abs(corners[i] - corners[kept]) / piece)));
        kept = i;
    }
    return meridian;
}

Meridian meridianOf(const model::Wall& wall, double sceneSize) {
    const double radius = wall.radius, extent = wall.extent;
    if (wall.shape == WallShape::Revolved) return meridianOf(*wall.profile);
    Meridian meridian;
    if (wall.shape == WallShape::Sphere) {
        for (int i = 0; i <= 32; ++i) meridian.push_back(std::polar(radius, constants::pi * (i / 32.0 - 0.5)));
        meridian.front().real(0);
        meridian.back().real(0);
    } else if (wall.shape == WallShape::Torus) {
        for (int i = 0; i <= 64; ++i) meridian.push_back(radius + std::polar(extent, constants::pi * (i % 64) / 32));
    } else if (wall.shape == WallShape::Cylinder) {
        meridian = {{0, -extent}};
        extendMeridian(meridian, {radius, -extent}, 12);
        extendMeridian(meridian, {radius, extent}, int(std::clamp(24 * extent / radius, 1.0, 96.0)));
        extendMeridian(meridian, {0, extent}, 12);
    } else if (wall.shape == WallShape::Tube) {
        const int along = int(std::clamp(24 * extent / radius, 1.0, 64.0)),
                  across = int(12 * (1 - wall.bore / radius)) + 1;
        meridian = {{wall.bore, -extent}};
        extendMeridian(meridian, {radius, -extent}, across);
        extendMeridian(meridian, {radius, extent}, along);
        extendMeridian(meridian, {wall.bore, extent}, across);
        extendMeridian(meridian, {wall.bore, -extent}, along);
    } else if (radius > 0) {
        meridian = {wall.bore};
        extendMeridian(meridian, radius, 16);
    } else {
        for (int i = 0; i <= 93; ++i) meridian.emplace_back(sceneSize / 5 * std::sinh(i / 10.0));
    }
    return meridian;
}

/// Next to the axis the rings have fewer vertices, or their faces would be slivers that few particles hit.
int verticesInRing(const Meridian& meridian, std::size_t ring) {
    constexpr int most = 64;
    const std::size_t fromAxis = std::min(meridian.front().real() == 0 ? ring : most,
                                          meridian.back().real() == 0 ? meridian.size() - 1 - ring : most);
    return fromAxis == 0 ? 1 : fromAxis < 2 ? 8 : fromAxis < 4 ? 16 : fromAxis < 8 ? 32 : most;
}

Triangles revolvedFaces(const Meridian& meridian, const Vec3d& axis) {
    const Vec3d first = unit(across(std::abs(axis.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}, axis));
    Triangles faces;
    for (std::size_t ring = 0; ring < meridian.size(); ++ring) {
        const int start = int(faces.vertices.size()), count = verticesInRing(meridian, ring);
        for (int i = 0; i < count; ++i) {
            const std::complex<double> spoke = meridian[ring].real() * std::polar(1.0, 2 * constants::pi * i / count);
            faces.vertices.push_back(spoke.real() * first + spoke.imag() * cross(axis, first) +
                                     meridian[ring].imag() * axis);
        }
        if (ring == 0) continue;
        // Goes round this ring and the last together, always along the edge whose middle comes first.
        const int before = verticesInRing(meridian, ring - 1);
        for (int i = 0, j = 0; i < before || j < count;) {
            const int below = start - before + i % before, above = start + j % count;
            const bool alongLast = (2 * i + 1) * count <= (2 * j + 1) * before;
            const int next = alongLast ? start - before + ++i % before : start + ++j % count;
            if (next != below && next != above) faces.triangles.push_back({below, next, above});
        }
    }
    return faces;
}

Triangles boxFaces(const Vec3d& half) {
    const std::array<Vec3d, 3> edges{{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
    const auto piecesAlong = [&](const Vec3d& edge) {
        return std::clamp(int(std::lround(24 * length(edge) / std::cbrt(half.x * half.y * half.z))), 1, 64);
    };
    Triangles faces;
    for (int side = 0; side < 6; ++side) {
        const double sign = side % 2 == 0 ? -1 : 1;
        const Vec3d a = sign * edges[(side / 2 + 1) % 3], b = edges[(side / 2 + 2) % 3];
        const int columns = piecesAlong(a), rows = piecesAlong(b);
        for (int j = 0; j <= rows; ++j) {
            for (int i = 0; i <= columns; ++i) {
                const int own = int(faces.vertices.size());
                faces.vertices.push_back(sign * edges[side / 2] + (double(2 * i - columns) / columns) * a +
                                         (double(2 * j - rows) / rows) * b);
                if (i > 0 && j > 0) faces.addQuad(own - columns - 2, own - columns - 1, own, own - 1);
            }
        }
    }
    return faces;
}

}  // namespace

PlacedMesh facesOf(const model::Wall& wall, double sceneSize) {
    if (wall.shape == WallShape::Mesh) return {IndexedMesh::owning(wall.mesh), wall.center, wall.extent};
    const auto mesh = std::make_shared<IndexedMesh>(
        wall.shape == WallShape::Box ? boxFaces(wall.half) : revolvedFaces(meridianOf(wall, sceneSize), wall.axis),
        IndexedMesh::Use::Faces);
    return {mesh, wall.center, mesh->unit()};
}

}  // namespace larmor
