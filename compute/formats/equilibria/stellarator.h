#pragma once

#include <array>
#include <memory>
#include <optional>

#include "formats/equilibria/flux_chart.h"
#include "formats/equilibria/vmec.h"
#include "maps/field_map.h"

namespace larmor {

/// A VMEC equilibrium, in the file's own frame. s is its normalised toroidal flux, and φ the azimuth.
struct Stellarator {
    int periods;
    std::shared_ptr<const Vmec> series;

    /// B, as a cubic map over r, φ and z. It is missing from a few cells beyond s = 1.
    FieldMap field;
    /// A cubic grid on the same axes, with s in its first channel. Outside the plasma that is finite and above 1.
    std::shared_ptr<const Grid> flux;
    /// Nearly the same at the edge, and quicker to look up: it is linear, unless the grid is coarse.
    std::shared_ptr<const Grid> roughFlux;
    FluxChart chart;

    double volume;                    ///< m³
    double majorRadius, minorRadius;  ///< of the torus with that volume and the same mean cross-section, in m

    /// Cartesian. θ runs either way round, as the file has it.
    Vec3d pointAt(double s, double theta, double phi) const;
};

/// `nodes` are along r, along φ in one period, and along z. By default they are as many as a GPU's L2 cache holds.
Stellarator stellaratorOf(Vmec file, const std::optional<std::array<int, 3>>& nodes, const std::string& name,
                          ImportReport& report, const ImportProgress& progress);

}  // namespace larmor
