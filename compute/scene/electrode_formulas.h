#pragma once

#include "scene/electrodes.h"

namespace larmor {

/// A voltage as a sum: some functions of time, each with its factor. Graph::one stands for the steady part.
using VoltageTerms = std::map<NodeId, double>;

/// Of a formula in the graph `own`. The functions are copied into `graph`, which has the same parameters.
VoltageTerms termsOf(const Graph& own, NodeId voltage, std::span<const double> parameters, Graph& graph);

std::shared_ptr<const Grid> slabTableOf(const GradedAxis& axis);

/// Fills in the electrodes' formulas, and adds their field to the model's. All voltages that have one function of time
/// share a channel of one map, so a step costs the same for any number of electrodes.
void writeElectrodeField(Electrodes& electrodes, std::span<const VoltageTerms> voltages, Model& model);

}  // namespace larmor
