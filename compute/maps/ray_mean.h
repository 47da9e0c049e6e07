#pragma once

#include <optional>

#include "maps/field_map.h"

namespace larmor {

/// A vector potential for a B that is known only as a map: A(x) = G(x) × (x − c), where G is the integral of
/// λ B(c + λ(x − c)) from λ = 0 to 1. This is Poincaré's gauge. For a field that is symmetric about an axis through c,
/// its azimuthal part is the true one. A missing node on the way counts as zero.
struct RayMean {
    FieldMap mean;  ///< G, which has the symmetries of B and so fits on the same grid
    Vec3d center;   ///< c
};

/// `linear` has the values at the nodes. `center` has r in place of x if the map is cylindrical. By default it is the
/// origin, or the map's middle along an axis that misses the origin; r is then 0.
RayMean rayMeanOf(const FieldMap& linear, std::optional<Vec3d> center = {});

}  // namespace larmor
