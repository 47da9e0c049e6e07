#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "kernel/walls/mesh.h"

namespace larmor {

struct Triangles {
    std::vector<Vec3d> vertices;
    std::vector<Triangle> triangles;

    /// Two triangles. The corners go round it.
    void addQuad(int a, int b, int c, int d) { triangles.insert(triangles.end(), {{a, b, c}, {a, c, d}}); }
};

/// Owns what a Mesh points to. It is always held by a shared_ptr, and every Mesh of a wall is one of these.
class IndexedMesh : public Mesh, public std::enable_shared_from_this<IndexedMesh> {
public:
    /// Faces that only take a load need no grid of distances.
    enum class Use { Wall, Faces };

    /// Keeps the triangles in their order, and joins vertices that are at one place. There must be a triangle, and all
    /// numbers must be finite and in range.
    explicit IndexedMesh(Triangles surface, Use use = Use::Wall);
    IndexedMesh(IndexedMesh&&) = default;
    IndexedMesh(const IndexedMesh&) = delete;
    IndexedMesh& operator=(const IndexedMesh&) = delete;
    ~IndexedMesh() = default;

    /// Null for null.
    static std::shared_ptr<const IndexedMesh> owning(const Mesh* mesh);

    /// The mesh's own unit, in that of the vertices that it was given. It is a power of two.
    double unit() const { return unit_; }
    int vertexCount() const { return int(vertices_.size()); }

    /// In its own unit.
    std::array<Vec3d, 3> cornersOf(int triangle) const;
    double areaOf(int triangle) const;

    /// The greatest distance of a vertex from the origin, in its own unit.
    double reach() const { return reach_; }

    /// Whether the triangles enclose a volume, and all run anticlockwise from outside (1) or from inside (−1); else 0.
    int winding() const { return winding_; }

    /// The same mesh, with each array where `mirror` has put it.
    using Mirror = std::function<const void*(const std::shared_ptr<const void>& host, std::size_t bytes)>;
    Mesh mirrored(const Mirror& mirror) const;

private:
    void joinVertices(const std::vector<Vec3d>& given);
    void buildHierarchy();
    void buildGrid();
    void fillGrid(const Vec3<int>& first, int side);
    int findWinding() const;

    std::vector<Vec3f> vertices_;
    std::vector<Triangle> triangles_;
    std::vector<int> order_;
    std::vector<MeshBox> boxes_;
    std::vector<float> room_;
    double unit_ = 1;
    double reach_ = 0;
    int winding_ = 0;
};

}  // namespace larmor
