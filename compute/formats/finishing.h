#pragma once

#include "formats/importer.h"

// What a scene's keys do to a field file that has been read. It is quick, so a slider may ask for it again.
namespace larmor {

/// Sums the groups of coils, makes the maps cubic, and adds what an induced E needs.
FieldFile finishField(FieldFile file, const FieldRequest& request);

/// One for each group, or one for all.
std::vector<double> scalesOf(const CoilGrid& grid, const FieldRequest& request);

/// A sentence for the import's report.
std::string describeGrid(const std::string& what, std::span<const MapAxis> axes);

}  // namespace larmor
