#pragma once

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "kernel/math/constants.h"
#include "kernel/math/vec3.h"

// Small files of other programs' formats, written from formulas.
namespace larmor::testing {

/// B at every point of a lattice from −1 to 1 m.
inline std::string cubeTable(const std::function<Vec3d(const Vec3d&)>& field, int nodes = 5) {
    std::string text = "x,y,z,Bx,By,Bz\n";
    for (int i = 0; i < nodes * nodes * nodes; ++i) {
        const auto along = [&](int index) { return 2.0 * (index % nodes) / (nodes - 1) - 1; };
        const Vec3d at{along(i), along(i / nodes), along(i / nodes / nodes)};
        const Vec3d b = field(at);
        text += fmt::format("{},{},{},{},{},{}\n", at.x, at.y, at.z, b.x, b.y, b.z);
    }
    return text;
}

/// A Solov'ev equilibrium with its axis at R = 2 m, a constant F, and a limiter that is a diamond.
struct Solovev {
    static constexpr double f = 4, edge = 0.5, strength = 0.15;

    static double psi(double r, double z) { return strength * (r * r * z * z / 2 + std::pow(r * r - 4, 2) / 4); }
    static double flux(const Vec3d& at) { return psi(std::hypot(at.x, at.y), at.z) / psi(2 + edge, 0); }

    /// At φ = 0, with the current anticlockwise.
    static Vec3d field(double r, double z) { return {strength * r * z, f / r, -strength * (z * z + r * r - 4)}; }

    /// `unit` multiplies ψ. The header's ψ on the axis and at the edge are swapped, as some writers have them.
    static std::string text(double unit = 1, double currentSign = 1, const char* number = "{:16.9E}", int width = 33,
                            int height = 41, int points = 400) {
        std::string file = fmt::format("{:48}{:4}{:4}{:4}\n", "a test", 0, width, height);
        const auto add = [&](const std::vector<double>& values) {
            for (std::size_t i = 0; i < values.size(); ++i)
                file +=
                    fmt::format(fmt::runtime(number), values[i]) + (i % 5 == 4 || i + 1 == values.size() ? "\n" : "");
        };
        std::vector<double> grid, boundary;
        for (int j = 0; j < height; ++j) {
            for (int i = 0; i < width; ++i)
                grid.push_back(unit * psi(1 + 2.0 * i / (width - 1), 1.2 * (2.0 * j / (height - 1) - 1)));
        }
        double circulation = 0;
        for (int i = 0; i <= points; ++i) {
            const double size = std::sqrt(psi(2 + edge, 0) / strength), angle = 2 * constants::pi * i / points;
            const double r = std::sqrt(4 + 2 * size * std::cos(angle)), z = std::sqrt(2.0) * size * std::sin(angle) / r;
            if (i > 0) circulation += dot(field(r, z), Vec3d{r - boundary.end()[-2], 0, z - boundary.back()});
            boundary.insert(boundary.end(), {r, z});
        }
        add({2, 2.4, 2, 1, 0});
        add({2, 0, unit * psi(2 + edge, 0), 0, 2});
        add({currentSign * std::abs(circulation) / constants::vacuumPermeability, 0, 0, 0, 0});
        add({0, 0, 0, 0, 0});
        for (const double value : {f, 0.0, 0.0, 0.0}) add(std::vector(width, value));
        add(grid);
        add(std::vector(width, 1.0));
        file += fmt::format("{:5}{:5}\n", points + 1, 4);
        add(boundary);
        add({1.2, 0, 2, 0.8, 2.8, 0, 2, -0.8});
        return file;
    }
};

}  // namespace larmor::testing
