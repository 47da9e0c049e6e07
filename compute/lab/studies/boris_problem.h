#pragma once

#include "lab/study.h"
#include "scene/scene.h"

namespace larmor::lab {

/// The built-in `crossed-fields`, in float32.
Scene crossedFields(Count particles);

std::unique_ptr<Problem> makeBorisProblem(const Workbench& bench, const Row& row);

}  // namespace larmor::lab
