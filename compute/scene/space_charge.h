#pragma once

#include <array>

#include "scene/quantities.h"
#include "solvers/image_charges.h"

namespace larmor {

struct Model;

/// How the particles of a scene act on each other.
struct SpaceChargeModel {
    static constexpr int parameterCount = 49;

    bool steady = false;  ///< some source gives a flow. Otherwise the particles are a bunch, which has a frame of rest
    std::array<int, 3> nodes{};
    std::vector<double> charges;  ///< for each source: what a weight of 1 carries
    std::vector<double> meanWeights;
    int firstParameter = 0;  ///< the field's numbers, which change at each step, are parameters from here on
    std::shared_ptr<const ImageCharges> images;  ///< null without electrodes
};

/// A steady source that has no `emit_over` gets the run's duration for it.
SpaceChargeModel resolveSpaceCharge(const Scene& scene, const Quantities& quantities, Model& model);

}  // namespace larmor
