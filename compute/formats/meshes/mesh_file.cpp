#include "formats/meshes/mesh_file.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>
#include <span>
#include <tuple>

#include "formats/import_cache.h"
#include "formats/meshes/mesh_checks.h"
#include "kernel/math/constants.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace larmor {
namespace {

/// Before Assimp cuts the polygons into triangles, which follows these numbers unchecked.
void checkPolygons(const aiMesh& mesh, const std::string& path) {
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
        if (!std::isfinite(double(vertex.x) + vertex.y + vertex.z))
            throw InputError({path}, "a vertex has a coordinate that is not a finite number");
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            if (index >= mesh.mNumVertices)
                throw InputError({path}, fmt::format("a face names vertex {}, but the file has only {}", int(index),
                                                     withSeparators(mesh.mNumVertices)));
        }
    }
}

Triangles trianglesIn(std::string_view bytes, const char* extension, const std::string& path) {
    Assimp::Importer importer;
    const auto meshesOf = [&](const aiScene* scene) {
        if (scene == nullptr)
            throw InputError({path}, fmt::format("this mesh cannot be read: {}", importer.GetErrorString()));
        return std::span(scene->mMeshes, scene->mNumMeshes);
    };
    for (const aiMesh* mesh : meshesOf(importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, extension)))
        checkPolygons(*mesh, path);
    Triangles all;
    for (const aiMesh* mesh : meshesOf(importer.ApplyPostProcessing(aiProcess_Triangulate))) {
        const auto first = unsigned(all.vertices.size());
        for (const aiVector3D& vertex : std::span(mesh->mVertices, mesh->mNumVertices))
            all.vertices.push_back({vertex.x, vertex.y, vertex.z});
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            const unsigned* corners = face.mIndices;
            if (face.mNumIndices == 3)
                all.triangles.push_back({int(first + corners[0]), int(first + corners[1]), int(first + corners[2])});
        }
    }
    return all;
}

MeshFile readMesh(const std::string& path) {
    const MappedFile file(path);
    if (!isMeshPath(path)) throw InputError({path}, "the name of a mesh must end in .stl, .obj or .ply");
    if (file.bytes().empty()) throw InputError({path}, "this file is empty");
    if (double(file.bytes().size()) > meshBytesLimit)
        throw InputError({path},
                         "this file is larger than the limit of " + withPrefix(meshBytesLimit, "B") + " for a mesh");
    const bool stl = hasExtension(path, ".stl"), obj = hasExtension(path, ".obj");
    Triangles surface = stl   ? trianglesIn(checkedStl(file.bytes(), path), "stl", path)
                        : obj ? trianglesIn(checkedObj(file.bytes(), path), "obj", path)
                              : trianglesIn(checkedPly(file.bytes(), path), "ply", path);
    const auto hasArea = [&at = surface.vertices](const Triangle& own) {
        return cross(at[own.b] - at[own.a], at[own.c] - at[own.a]) != Vec3d{};
    };
    if (std::ranges::none_of(surface.triangles, hasArea))
        throw InputError({path}, "this mesh has no triangle with an area");
    MeshFile mesh{IndexedMesh(std::move(surface)), stl ? "STL mesh" : obj ? "OBJ mesh" : "PLY mesh"};
    for (int i = 0; i < mesh.count; ++i) mesh.area += mesh.areaOf(i);
    return mesh;
}

}  // namespace

bool isMeshPath(const std::string& path) {
    return hasExtension(path, ".stl") || hasExtension(path, ".obj") || hasExtension(path, ".ply");
}

std::shared_ptr<const MeshFile> importMesh(const std::string& path) {
    static ImportCache<std::pair<std::string, Stamp>, MeshFile> cache;
    return cache.get({path, stampOf(path)}, [&] { return readMesh(path); });
}

ImportReport reportOn(const MeshFile& file, std::optional<double> lengthUnit) {
    const double metres = lengthUnit.value_or(1) * file.unit();
    const auto corner = [&](const Vec3f& own) {
        return withPrefix(metres * own.x, metres * own.y, metres * own.z, "m");
    };
    ImportReport report{
        file.format,
        {fmt::format("{} with an area of {:.4g} m², from {} to {}.", counted(file.count, "triangle"),
                     metres * metres * file.area, corner(file.bounds.low), corner(file.bounds.high)),
         file.winding() != 0 ? "It is closed." : "It is open, or its triangles do not all face one way."}};
    if (!lengthUnit) report.assume("Lengths are in metres.", "length_unit");
    return report;
}

std::shared_ptr<const IndexedMesh> periodicSurface(const std::function<Vec3d(double theta, double phi)>& pointAt,
                                                   int thetaPieces, int phiPieces) {
    static ImportCache<std::tuple<std::vector<Vec3d>, int, int>, IndexedMesh> cache;
    std::vector<Vec3d> samples(32);
    for (int i = 0; i < std::ssize(samples); ++i) samples[i] = pointAt(0.1937 * (i + 1), std::fmod(2.39996 * i, 6.28));
    return cache.get({samples, thetaPieces, phiPieces}, [&] {
        const auto vertexAt = [&](int i, int j) { return j % phiPieces * thetaPieces + i % thetaPieces; };
        Triangles surface;
        for (int j = 0; j < phiPieces; ++j) {
            for (int i = 0; i < thetaPieces; ++i) {
                const Vec3d point = pointAt(2 * constants::pi * i / thetaPieces, 2 * constants::pi * j / phiPieces);
                if (!std::isfinite(length(point))) throw InputError("a point of the surface is not a finite number");
                surface.vertices.push_back(point);
                surface.addQuad(vertexAt(i, j), vertexAt(i, j + 1), vertexAt(i + 1, j + 1), vertexAt(i + 1, j));
            }
        }
        return IndexedMesh(std::move(surface));
    });
}

}  // namespace larmor
