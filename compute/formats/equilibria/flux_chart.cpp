#include "formats/equilibria/flux_chart.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "formats/equilibria/cross_section.h"
#include "maps/periodic_axis.h"
#include "maps/spline.h"

namespace larmor {

FluxChart chartOf(const Vmec& file) {
    constexpr int radii = 33, angles = 48;
    FluxChart chart{{Coordinate::R, 0, 1.0 / (radii - 1), radii},
                    periodicAxis(0, 1, angles),
                    periodicAxis(0, file.periods, angles)};
    Grid grid{3, {radii, angles, angles}, std::vector<Vec3d>(radii * angles * angles)};
    tbb::parallel_for(0, angles, [&](int k) {
        const CrossSection section(file, k * chart.phi.step);
        for (int j = 0; j < angles; ++j) {
            for (int i = 0; i < radii; ++i) {
                const double rho = std::max(i * chart.rho.step, 1e-8);  // the Jacobian on the axis is a limit
                const CrossSection::Point point = section.pointAt(std::polar(rho, j * chart.theta.step));
                const double r = point.place.real();
                grid.values[i + radii * (j + angles * k)] = {r, point.place.imag(),
                                                             r * std::abs(point.jacobian()) / (2 * rho)};
            }
        }
    });
    chart.grid = std::make_shared<Grid>(splineThrough(withOverlap(withOverlap(grid, 1, angles), 2, angles)));
    // A B-spline never exceeds its coefficients.
    chart.peakJacobian = std::ranges::max(chart.grid->values, {}, &Vec3d::z).z;
    return chart;
}

}  // namespace larmor
