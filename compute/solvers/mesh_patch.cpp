#include <algorithm>
#include <numbers>

#include "maps/grid.h"
#include "solvers/patch.h"

namespace larmor {
namespace {

/// A part of a triangle, with its moments.
struct Scrap {
    explicit Scrap(const SurfacePart& from) : part(from), middle(from.center()), size(from.size()) {}

    SurfacePart part;
    Vec3d middle;
    double size;
};

using Scraps = std::vector<Scrap>;

struct Extent {
    Vec3d low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high = -1.0 * low;

    void add(const Vec3d& point) {
        low = lowerOf(low, point);
        high = higherOf(high, point);
    }

    static Extent ofCorners(std::span<const Scrap> scraps) {
        Extent extent;
        for (const Scrap& scrap : scraps) {
            const auto [u, v] = scrap.part.spans;
            for (int i = 0; i < 4; ++i) extent.add(scrap.part.at(i % 2 == 0 ? u.low : u.high, i < 2 ? v.low : v.high));
        }
        return extent;
    }

    double size() const { return 0.75 * length(high - low); }

    double Vec3d::* longestAxis() const {
        return std::ranges::max({&Vec3d::x, &Vec3d::y, &Vec3d::z}, {},
                                [&](auto axis) { return high.*axis - low.*axis; });
    }
};

/// Into two sets that lie apart, neither of which is empty. Long scraps are cut first, so that the sets are compact.
std::array<Scraps, 2> divide(Scraps scraps) {
    const Extent extent = Extent::ofCorners(scraps);
    for (std::size_t i = 0; i < scraps.size(); ++i) {
        while (scraps[i].size > 0.4 * extent.size()) {
            const auto [first, second] = scraps[i].part.halves();
            scraps[i] = Scrap(first);
            scraps.emplace_back(second);
        }
    }
    const auto axis = extent.longestAxis();
    const double middle = (extent.low.*axis + extent.high.*axis) / 2;
    const auto cut =
        std::ranges::partition(scraps, [&](const Scrap& scrap) { return scrap.middle.*axis < middle; }).begin();
    return {Scraps(scraps.begin(), cut), Scraps(cut, scraps.end())};
}

/// Sums of area, over position and its square.
struct Moments {
    double area = 0;
    Vec3d first{};
    std::array<Vec3d, 3> second{};

    void add(const Vec3d& at, double weight) {
        area += weight;
        first = first + weight * at;
        second = {second[0] + weight * at.x * at, second[1] + weight * at.y * at, second[2] + weight * at.z * at};
    }

    /// Six points with the same moments: the mean, give or take each column of the covariance's Cholesky factor.
    void addPoints(const Vec3d& origin, std::vector<PatchPoint>& points) const {
        const Vec3d mean = (1 / area) * first;
        std::array<Vec3d, 3> rows{};
        for (int i = 0; i < 3; ++i) rows[i] = (1 / area) * second[i] - channelOf(mean, i) * mean;
        const double noise = 1e-10 * (second[0].x + second[1].y + second[2].z) / area;
        for (int i = 0; i < 3; ++i) {
            const double pivot = channelOf(rows[i], i);
            const Vec3d column = pivot > noise ? (1 / std::sqrt(pivot)) * rows[i] : Vec3d{};
            for (int j = i + 1; j < 3; ++j) rows[j] = rows[j] - channelOf(column, j) * column;
            for (const double side : {-1, 1})
                points.push_back({origin + mean + side * std::numbers::sqrt3 * column, {area / 6}});
        }
    }
};

class MeshPatch final : public SurfacePatch {
public:
    MeshPatch(Scraps scraps, int number, double scale) : scraps_(std::move(scraps)), scale_(scale) {
        conductor = number;
        addCluster(0, int(scraps_.size()));
        center = clusters_[0].center;
        width = size = clusters_[0].size;
        fromAfar = clusters_[0].points;
        Vec3d mean{};
        for (const PatchPoint& point : fromAfar) mean = mean + (1.0 / 6) * point.at;
        std::vector<PatchPoint> points;
        for (const Scrap& scrap : scraps_) scrap.part.addPoints(nullptr, points);
        const auto nearestTo = [&](const Vec3d& place) {
            return std::ranges::min(points, {}, [&](const PatchPoint& point) { return length(point.at - place); }).at;
        };
        nodes = {nearestTo(mean)};
        trial_ = nearestTo(0.5 * (fromAfar[0].at + fromAfar[2].at));
    }

    void walk(PatchWalk& walk, int state) const override { walkCluster(0, walk, state); }

    /// An even density shows no error of its own, so the patches are made to hold like charges for their size.
    Roughness roughnessOf(std::span<const double> density) const override {
        return {0.1 * std::abs(density[0]) * size * std::sqrt(std::min(1.0, size / scale_))};
    }

    List split(int /*coordinate*/) const override {
        List parts;
        for (Scraps& half : divide(scraps_))
            parts.push_back(std::make_shared<MeshPatch>(std::move(half), conductor, scale_));
        return parts;
    }

    Vec3d trialPoint() const override { return trial_; }

private:
    /// Some scraps that follow one another. Its first half is the next cluster.
    struct Cluster {
        int first, end;
        Vec3d center;
        double size;
        std::vector<PatchPoint> points;
        int secondHalf = 0;  ///< 0 if it is not divided
    };

    int addCluster(int first, int end) {
        constexpr int mostInALeaf = 8;
        const std::span<Scrap> own = std::span(scraps_).subspan(first, end - first);
        const Extent extent = Extent::ofCorners(own);
        const int index = int(clusters_.size());
        const Vec3d middle = 0.5 * (extent.low + extent.high);
        clusters_.push_back({first, end, middle, extent.size()});
        std::vector<PatchPoint> points;
        if (end - first > mostInALeaf) {
            Extent middles;
            for (const Scrap& scrap : own) middles.add(scrap.middle);
            const int half = (end - first) / 2;
            std::ranges::nth_element(own, own.begin() + half, {},
                                     [axis = middles.longestAxis()](const Scrap& scrap) { return scrap.middle.*axis; });
            addCluster(first, first + half);
            const int second = addCluster(first + half, end);
            clusters_[index].secondHalf = second;
            points = clusters_[index + 1].points;
            points.insert(points.end(), clusters_[second].points.begin(), clusters_[second].points.end());
        } else {
            for (const Scrap& scrap : own) scrap.part.addPoints(nullptr, points);
        }
        Moments moments;
        for (const PatchPoint& point : points) moments.add(point.at - middle, point.shares[0]);
        moments.addPoints(middle, clusters_[index].points);
        return index;
    }

    void walkCluster(int index, PatchWalk& walk, int state) const {
        const Cluster& cluster = clusters_[index];
        state = walk.look(cluster.center, cluster.size, state);
        if (state == PatchWalk::taken)
            walk.points.insert(walk.points.end(), cluster.points.begin(), cluster.points.end());
        if (state <= PatchWalk::taken) return;
        if (cluster.secondHalf != 0) {
            for (const int half : {index + 1, cluster.secondHalf}) walkCluster(half, walk, state);
        } else {
            for (int i = cluster.first; i < cluster.end; ++i) scraps_[i].part.walk(nullptr, walk, state);
        }
    }

    Scraps scraps_;
    double scale_;
    std::vector<Cluster> clusters_;
    Vec3d trial_;
};

}  // namespace

SurfacePatch::List meshPatchesOf(const Conductor& conductor, int number) {
    std::vector<Scraps> left(1);
    double area = 0;
    for (int i = 0; i < conductor.mesh->count; ++i) {
        std::array<Vec3d, 3> corners = conductor.mesh->cornersOf(i);
        for (Vec3d& corner : corners) corner = conductor.shape.center + conductor.shape.extent * corner;
        // From the corner that faces the shortest edge, so that a sliver is cut along its length.
        const int tip =
            std::ranges::min({0, 1, 2}, {}, [&](int k) { return length(corners[(k + 1) % 3] - corners[(k + 2) % 3]); });
        const Vec3d side = corners[(tip + 1) % 3] - corners[tip],
                    base = corners[(tip + 2) % 3] - corners[(tip + 1) % 3];
        const double own = length(cross(side, base)) / 2;
        if (own > 0) left[0].emplace_back(SurfacePart{SurfacePart::Kind::Triangle, corners[tip], side, base});
        area += own;
    }
    constexpr double firstPatches = 40;
    SurfacePatch::List patches;
    while (!left.empty() && area > 0) {
        Scraps scraps = std::move(left.back());
        left.pop_back();
        if (Extent::ofCorners(scraps).size() < std::sqrt(area / firstPatches)) {
            patches.push_back(std::make_shared<MeshPatch>(std::move(scraps), number, conductor.scale()));
        } else {
            for (Scraps& half : divide(std::move(scraps))) left.push_back(std::move(half));
        }
    }
    return patches;
}

}  // namespace larmor
