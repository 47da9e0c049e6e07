#pragma once

#include "formats/equilibria/geqdsk.h"

namespace larmor {

/// What the scene says in place of the file. Each is 0 if it says nothing.
struct EquilibriumOptions {
    int currentSign = 0;  ///< +1 is anticlockwise from above
    int toroidalSign = 0;
    double psiPerTurn = 0;  ///< 1 if ψ is the whole flux, or 2π if it is per radian

    bool operator==(const EquilibriumOptions&) const = default;
};

/// A tokamak's field: B = ∇(R·Aφ) × ∇φ + F ∇φ.
struct Equilibrium {
    MapAxis r, z;
    /// Splines of R·Aφ, of F, and of a number that is below 1 inside the plasma alone.
    std::shared_ptr<const Grid> grid;
    PlanePoint axis;
    double fluxOnAxis, fluxAtEdge;  ///< R·Aφ
    const Profile* limiter;         ///< null if the file has none

    Vec3d sample(const PlanePoint& point, const Orders& orders = {}) const;

    /// The surface at a normalised flux, which is 0 on the axis and 1 at the edge.
    Outline surface(double flux) const;
};

/// Believes the arrays over the scalars.
Equilibrium equilibriumOf(const Geqdsk& file, const EquilibriumOptions& options, const std::string& name,
                          ImportReport& report);

}  // namespace larmor
