#include "maps/indexed_mesh.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

#include "kernel/walls/mesh_distance.h"

namespace larmor {
namespace {

/// A vertex, or the middle of a triangle.
struct NumberedPoint {
    Vec3f at;
    int number;
};

MeshBox joined(const MeshBox& a, const MeshBox& b) {
    return {lowerOf(a.low, b.low), higherOf(a.high, b.high)};
}

constexpr MeshBox emptyBox{{2, 2, 2}, {-2, -2, -2}};

/// Puts the lower `half` first, along the axis on which the points spread most.
void splitPoints(std::span<NumberedPoint> points, std::ptrdiff_t half) {
    MeshBox box = emptyBox;
    for (const NumberedPoint& point : points) box = joined(box, {point.at, point.at});
    const Vec3f size = box.high - box.low;
    const auto axis = size.x >= std::max(size.y, size.z) ? &Vec3f::x : size.y >= size.z ? &Vec3f::y : &Vec3f::z;
    std::ranges::nth_element(points, points.begin() + half, {}, [&](const NumberedPoint& p) { return p.at.*axis; });
}

}  // namespace

IndexedMesh::IndexedMesh(Triangles surface, Use use) : Mesh{}, triangles_(std::move(surface.triangles)) {
    joinVertices(std::exchange(surface.vertices, {}));
    vertices = vertices_.data();
    triangles = triangles_.data();
    count = int(triangles_.size());
    buildHierarchy();
    winding_ = findWinding();
    if (use == Use::Wall) buildGrid();
}

std::shared_ptr<const IndexedMesh> IndexedMesh::owning(const Mesh* mesh) {
    return mesh == nullptr ? nullptr : static_cast<const IndexedMesh*>(mesh)->shared_from_this();
}

void IndexedMesh::joinVertices(const std::vector<Vec3d>& given) {
    for (const Vec3d& vertex : given) reach_ = std::max(reach_, length(vertex));
    unit_ = reach_ > 0 ? std::ldexp(2.0, std::ilogb(reach_)) : 1;
    reach_ /= unit_;
    std::vector<NumberedPoint> points(given.size());
    for (int i = 0; i < std::ssize(given); ++i) points[i] = {convert<float>((1 / unit_) * given[i]), i};
    tbb::parallel_sort(points.begin(), points.end(), [](const NumberedPoint& a, const NumberedPoint& b) {
        return std::tie(a.at.x, a.at.y, a.at.z, a.number) < std::tie(b.at.x, b.at.y, b.at.z, b.number);
    });
    std::vector<int> renumbered(given.size());
    for (const auto& [at, number] : points) {
        if (vertices_.empty() || at != vertices_.back()) vertices_.push_back(at);
        renumbered[number] = int(vertices_.size()) - 1;
    }
    for (Triangle& own : triangles_) own = {renumbered[own.a], renumbered[own.b], renumbered[own.c]};
}

void IndexedMesh::buildHierarchy() {
    constexpr int mostInALeaf = 4;
    depth = int(std::bit_width(unsigned(count - 1) / mostInALeaf));
    std::vector<NumberedPoint> middles(count);
    for (int i = 0; i < count; ++i)
        middles[i] = {vertices[triangles[i].a] + vertices[triangles[i].b] + vertices[triangles[i].c], i};
    for (NumberedPoint& middle : middles) middle.at = (1.0F / 3) * middle.at;
    const auto firstOf = [&](Count node, int level) { return node * count >> level; };
    for (int level = 0; level < depth; ++level) {
        tbb::parallel_for(Count(0), Count(1) << level, [&](Count node) {
            const Count first = firstOf(node, level);
            splitPoints(std::span(middles).subspan(first, firstOf(node + 1, level) - first),
                        firstOf(2 * node + 1, level + 1) - first);
        });
    }
    order_.resize(count);
    std::ranges::transform(middles, order_.begin(), &NumberedPoint::number);
    const Count leaves = Count(1) << depth;
    boxes_.assign(2 * leaves, emptyBox);
    tbb::parallel_for(Count(0), leaves, [&](Count leaf) {
        for (Count i = firstOf(leaf, depth); i < firstOf(leaf + 1, depth); ++i) {
            const auto [a, b, c] = triangles[order_[i]];
            for (const int corner : {a, b, c})
                boxes_[leaves + leaf] = joined(boxes_[leaves + leaf], {vertices[corner], vertices[corner]});
        }
    });
    for (Count node = leaves - 1; node > 0; --node) boxes_[node] = joined(boxes_[2 * node], boxes_[2 * node + 1]);
    order = order_.data();
    boxes = boxes_.data();
    bounds = boxes_[1];
}

void IndexedMesh::buildGrid() {
    // The search that the grid spares is short in a small mesh. The most is 4 MB, which a GPU keeps in its cache.
    const double mostCells = std::clamp(16.0 * count, 0x1p15, 0x1p20);
    const Vec3f size = bounds.high - bounds.low;
    cellSize = std::max(length(size), 1e-6F) / 1024;
    for (;; cellSize *= 1.05F) {
        cells = convert<int>((1 / cellSize) * size) + Vec3<int>{1, 1, 1};
        if (double(cells.x) * cells.y * cells.z <= mostCells) break;
    }
    room_.resize(std::size_t(cells.x) * cells.y * cells.z);
    room = room_.data();
    constexpr int side = 8;
    const Vec3<int> blocks{(cells.x + side - 1) / side, (cells.y + side - 1) / side, (cells.z + side - 1) / side};
    tbb::parallel_for(0, blocks.x * blocks.y * blocks.z, [&](int i) {
        fillGrid(side * Vec3<int>{i % blocks.x, i / blocks.x % blocks.y, i / blocks.x / blocks.y}, side);
    });
}

/// One search serves a whole cube of cells, if that is small beside its distance.
void IndexedMesh::fillGrid(const Vec3<int>& first, int side) {
    if (first.x >= cells.x || first.y >= cells.y || first.z >= cells.z) return;
    const auto middleOf = [&](const Vec3<int>& cell, int width) {
        return bounds.low + cellSize * (convert<float>(cell) + float(width) * Vec3f{0.5F, 0.5F, 0.5F});
    };
    const Vec3f middle = middleOf(first, side);
    const float distance = nearestTriangle(*this, middle, searchedShare).distance;
    if (const int half = side / 2; distance < 5 * length(middleOf(first, 1) - middle)) {
        for (int i = 0; i < 8; ++i) fillGrid(first + half * Vec3<int>{i % 2, i / 2 % 2, i / 4}, half);
        return;
    }
    for (int i = 0; i < side * side * side; ++i) {
        const Vec3<int> cell = first + Vec3<int>{i % side, i / side % side, i / side / side};
        if (cell.x < cells.x && cell.y < cells.y && cell.z < cells.z)
            room_[(cell.z * cells.y + cell.y) * cells.x + cell.x] = distance - length(middleOf(cell, 1) - middle);
    }
}

int IndexedMesh::findWinding() const {
    // Each edge must be run along as often one way as the other, and then any odd function of its ends sums to 0.
    const auto scrambled = [](int from, int to) {
        std::uint64_t bits = (std::uint64_t(from) << 32 | std::uint64_t(to)) * 0x9E3779B97F4A7C15ULL;
        bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15ULL;
        return bits ^ bits >> 29;
    };
    std::uint64_t unpaired = 0;
    double volume = 0;
    for (int i = 0; i < count; ++i) {
        const auto [a, b, c] = triangles[i];
        for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}})
            unpaired += scrambled(from, to) - scrambled(to, from);
        const auto [first, second, third] = cornersOf(i);
        volume += dot(first, cross(second, third));
    }
    return unpaired != 0 ? 0 : int(volume > 0) - int(volume < 0);
}

std::array<Vec3d, 3> IndexedMesh::cornersOf(int triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {convert<double>(vertices[a]), convert<double>(vertices[b]), convert<double>(vertices[c])};
}

double IndexedMesh::areaOf(int triangle) const {
    const auto [a, b, c] = cornersOf(triangle);
    return length(cross(b - a, c - a)) / 2;
}

Mesh IndexedMesh::mirrored(const Mirror& mirror) const {
    const auto copyOf = [&]<class Item>(const std::vector<Item>& items) {
        return static_cast<const Item*>(
            items.empty() ? nullptr : mirror({shared_from_this(), items.data()}, items.size() * sizeof(Item)));
    };
    Mesh copy = static_cast<const Mesh&>(*this);
    copy.vertices = copyOf(vertices_);
    copy.triangles = copyOf(triangles_);
    copy.order = copyOf(order_);
    copy.boxes = copyOf(boxes_);
    copy.room = copyOf(room_);
    return copy;
}

}  // namespace larmor
