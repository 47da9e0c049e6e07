#pragma once

#include <string_view>

#include "formats/map_file.h"
#include "formats/particle_list.h"

// Text tables: CSV with named columns, and the exports of COMSOL, CST and Opera. `name` is the file's, for errors.
namespace larmor {

enum class TableKind { None, Field, Particles };

/// Judges by the first lines. Rows of numbers under no heading count as a field.
TableKind tableKindOf(std::string_view text);

/// GPT's tables have a charge and a mass, in SI units.
bool tableNamesItsSpecies(std::string_view text);

MapFile readFieldTable(std::string_view text, const std::string& name, const ImportOptions& options,
                       const ImportProgress& progress);

/// The maps that a table of the same nodes would give. `planes` has a list that rises for each coordinate of
/// `along`. Each field has a value for each node, with the first axis fastest, or else is empty.
MapFile mapsOnPlanes(const std::vector<Coordinate>& along, const std::vector<std::vector<double>>& planes,
                     std::vector<Vec3d> electric, std::vector<Vec3d> magnetic);

/// Three lists of planes are along x, y and z, and two are along r and z.
MapFile mapsOnPlanes(const std::vector<std::vector<double>>& planes, std::vector<Vec3d> electric,
                     std::vector<Vec3d> magnetic);

ParticleList readParticleTable(std::string_view text, const std::string& name, const ImportOptions& options,
                               const ImportProgress& progress);

}  // namespace larmor
