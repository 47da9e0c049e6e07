#pragma once

#include <functional>
#include <memory>
#include <string>

#include "formats/import.h"
#include "maps/indexed_mesh.h"

namespace larmor {

constexpr Count triangleLimit = 10'000'000;
constexpr Count polygonCornerLimit = 1000;
constexpr double meshBytesLimit = 1e9;

/// In the file's own unit of length.
struct MeshFile : IndexedMesh {
    std::string format;
    double area = 0;  ///< in the mesh's own unit
};

/// Whether its name ends as that of an STL, OBJ or PLY file does.
bool isMeshPath(const std::string& path);

/// A file is read again only once it has changed.
std::shared_ptr<const MeshFile> importMesh(const std::string& path);

/// `lengthUnit` is the file's, if the scene gives it.
ImportReport reportOn(const MeshFile& file, std::optional<double> lengthUnit);

/// A smooth surface with a period of 2π in both angles, cut into that many quadrilaterals. It is cached: a surface that
/// is the same to the bit at some scattered angles is taken to be the same.
std::shared_ptr<const IndexedMesh> periodicSurface(const std::function<Vec3d(double theta, double phi)>& pointAt,
                                                   int thetaPieces, int phiPieces);

}  // namespace larmor
