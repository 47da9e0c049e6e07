#pragma once

#include "tracing/field_lines.h"

namespace larmor {

/// The electrodes' potential in the middles of `side` × `side` cells, row after row. In metal it is not a number.
std::vector<double> sampleElectrodePotential(const Model& model, double time, const Patch& patch, int side);

/// Where those values are (n + ½)·`spacing`. The half keeps the lines off round voltages, about which the potential
/// may be flat.
std::vector<FieldLine> traceContours(std::span<const double> values, const Patch& patch, int side, double spacing);

}  // namespace larmor
