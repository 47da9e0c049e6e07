#pragma once

#include "scene/model.h"
#include "view/camera.h"

namespace larmor {

Pose poseOf(const Camera& camera);

/// The scene with the present camera written into it.
Scene withCamera(Scene scene, const Camera& camera);

}  // namespace larmor
