#pragma once

#include "editing/body.h"

namespace larmor {

/// The path that one particle of `source` would take in the first seconds of playback. It breaks at points that are not
/// numbers.
Polyline orbitOf(const Source& source, Scene scene, std::optional<double> playbackSpeed);

}  // namespace larmor
