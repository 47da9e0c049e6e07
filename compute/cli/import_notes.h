#pragma once

#include "cli/json_value.h"
#include "scene/model.h"

// The reports of the files that a scene reads.
namespace larmor {

/// To standard error.
void printImports(const Scene& scene, const Model& model);

JsonValue importsAsJson(const Scene& scene, const Model& model);

}  // namespace larmor
