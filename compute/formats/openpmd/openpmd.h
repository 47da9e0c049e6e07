#pragma once

#include "formats/map_file.h"
#include "formats/particle_list.h"

// openPMD in HDF5, and its accelerator dialect.
namespace larmor {

struct OpenPmdContents {
    bool fields = false;               ///< a mesh of E or B
    std::vector<std::string> species;  ///< at the last moment
    std::string scene;                 ///< the text of the scene, if Larmor wrote the file
};

OpenPmdContents openPmdContentsOf(const std::string& path);

MapFile readOpenPmdMeshes(const std::string& path, const ImportOptions& options, const ImportProgress& progress);

ParticleList readOpenPmdParticles(const std::string& path, const ImportOptions& options,
                                  const ImportProgress& progress);

}  // namespace larmor
