#pragma once

#include "scene/model.h"
#include "scene/things.h"

// New parts of a beam line along z.
namespace larmor {

/// Earthed, and next after the last electrode, whose bore it has. `shape` is "tube", or "plane" for a plate with a
/// hole.
Thing addElectrode(Scene& scene, const Model& model, const std::string& shape);

/// A steady, parallel stream through the electrodes, with a screen well behind them.
Thing addBeam(Scene& scene, const Model& model);

}  // namespace larmor
