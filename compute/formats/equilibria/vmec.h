#pragma once

#include <string>
#include <string_view>

#include "formats/equilibria/flux_series.h"
#include "formats/import.h"
#include "kernel/math/vec3.h"

namespace larmor {

/// What a VMEC wout file says, as far as the field needs it.
struct Vmec {
    int periods;
    FluxSeries r, z;                ///< m
    FluxSeries poloidal, toroidal;  ///< B·∇θ and B·∇φ, in T/m
};

constexpr int vmecSurfaceLimit = 2048;
constexpr int vmecModeLimit = 4096;

Vmec readVmec(std::string_view bytes, const std::string& name, ImportReport& report);

}  // namespace larmor
