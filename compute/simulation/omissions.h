#pragma once

#include <string>
#include <vector>

#include "simulation/survey.h"

namespace larmor {

/// The plasma frequency of the sources' stated charges and currents, as they start. The particles must have spread a
/// little, so for a source that is a point it is 0.
double spaceChargeRateOf(const Model& model, std::span<const Probe> probes, const Survey& survey);

/// Warnings of physics that the scene leaves out, and that would matter within the `horizon`.
std::vector<std::string> cautionsAboutOmissions(const Model& model, const Survey& survey, double startTime,
                                                double horizon);

}  // namespace larmor
