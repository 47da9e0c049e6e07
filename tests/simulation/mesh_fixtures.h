#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "kernel/math/constants.h"
#include "maps/indexed_mesh.h"

// Small meshes, and the files of them.
namespace larmor::testing {

/// About the origin, with two triangles for each side in the order −x, +x, −y, +y, −z, +z.
inline Triangles cubeMesh(double side = 1) {
    Triangles cube;
    for (int i = 0; i < 8; ++i)
        cube.vertices.push_back(side * Vec3d{(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5});
    cube.addQuad(0, 4, 6, 2);
    cube.addQuad(1, 3, 7, 5);
    cube.addQuad(0, 1, 5, 4);
    cube.addQuad(2, 6, 7, 3);
    cube.addQuad(0, 2, 3, 1);
    cube.addQuad(4, 5, 7, 6);
    return cube;
}

/// A regular polygon about the origin, in the plane z = 0.
inline Triangles polygonMesh(double radius, int sides) {
    Triangles fan{{Vec3d{}}};
    for (int i = 0; i < sides; ++i) {
        const double angle = 2 * constants::pi * i / sides;
        fan.vertices.push_back({radius * std::cos(angle), radius * std::sin(angle), 0});
        fan.triangles.push_back({0, 1 + i, 1 + (i + 1) % sides});
    }
    return fan;
}

template <class Number>
std::string binaryOf(Number value, bool bigEndian = false) {
    std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
    if (bigEndian) std::ranges::reverse(bytes);
    return bytes;
}

/// Its header starts as a text file's does, as some programs' do.
inline std::string binaryStlOf(const Triangles& mesh) {
    std::string file = fmt::format("{:80}", "solid, but binary") + binaryOf(std::uint32_t(mesh.triangles.size()));
    for (const auto& [a, b, c] : mesh.triangles) {
        file.append(12, '\0');
        for (const int corner : {a, b, c}) file += binaryOf(convert<float>(mesh.vertices[corner]));
        file.append(2, '\0');
    }
    return file;
}

inline std::string textStlOf(const Triangles& mesh) {
    std::string file = "solid part\n";
    for (const auto& [a, b, c] : mesh.triangles) {
        file += " facet normal 0 0 0\n  outer loop\n";
        for (const int corner : {a, b, c}) {
            const auto [x, y, z] = mesh.vertices[corner];
            file += fmt::format("   vertex {:e} {:e} {:e}\n", x, y, z);
        }
        file += "  endloop\n endfacet\n";
    }
    return file + "endsolid part\n";
}

inline std::string objOf(const Triangles& mesh) {
    std::string file = "# a test\nmtllib missing.mtl\nvn 0 0 1\n";
    for (const auto& [x, y, z] : mesh.vertices) file += fmt::format("v {} {} {}\r\n", x, y, z);
    for (const auto& [a, b, c] : mesh.triangles)
        file += fmt::format("usemtl m{}\nf {}//1 {}//1 {}//1\n", a % 2, a + 1, b + 1, c - std::ssize(mesh.vertices));
    return file;
}

inline std::string plyOf(const Triangles& mesh, const std::string& format) {
    std::string file = fmt::format(
        "ply\nformat {} 1.0\ncomment a test\nelement vertex {}\nproperty double x\nproperty double y\n"
        "property double z\nproperty short quality\nelement face {}\nproperty list uchar int vertex_indices\n"
        "end_header\n",
        format, mesh.vertices.size(), mesh.triangles.size());
    const auto addItem = [&](auto... values) {
        ((file += format == "ascii" ? fmt::format("{} ", +values) : binaryOf(values, format == "binary_big_endian")),
         ...);
        if (format == "ascii") file += '\n';
    };
    for (const auto& [x, y, z] : mesh.vertices) addItem(x, y, z, std::int16_t(7));
    for (const auto& [a, b, c] : mesh.triangles) addItem(std::uint8_t(3), a, b, c);
    return file;
}

}  // namespace larmor::testing
