#pragma once

#include "diagnostics/gauge.h"
#include "diagnostics/table.h"
#include "stage/stage.h"

namespace larmor {

/// Adds the plots and the measures that `extras` or the scene shows, in the colours that they have in a picture.
void addDiagnostics(Extras& extras, const std::map<std::string, Table>& tables, const std::vector<Reading>& readings,
                    const Scene& scene, const Model& model, const Palette& palette);

}  // namespace larmor
