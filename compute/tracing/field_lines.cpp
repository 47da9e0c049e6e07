#include "tracing/field_lines.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "kernel/walls/wall_hits.h"

namespace larmor {
namespace {

constexpr double fullTurn = 2 * constants::pi;

double distanceToSegment(const Vec3d& point, const Vec3d& from, const Vec3d& to) {
    const Vec3d along = to - from;
    return length(from + std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0) * along - point);
}

class LineTracer {
public:
    LineTracer(const Model& model, const FieldLineRequest& request) : sampler_(model), request_(request) {}

    /// They close in on the middle, if a narrow wall would hold few of them.
    std::vector<Vec3d> seeds() {
        std::vector<Vec3d> found;
        for (spread_ = 1; spread_ > 0.03 && 4 * std::ssize(found) < request_.count; spread_ /= 2) {
            if (std::vector<Vec3d> next = spreadSeeds(); next.size() > found.size()) found = std::move(next);
        }
        return found;
    }

    std::vector<Vec3d> spreadSeeds() {
        std::vector<Vec3d> best = onSphere();
        Vec3d mean{};
        for (const Vec3d& seed : best) mean = mean + (hasField(seed) ? directionAt(seed) : Vec3d{});
        double bestSquareness = 0.85;
        for (const Vec3d& normal : {Vec3d{0, 0, 1}, Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, unit(mean)}) {
            const std::vector<Vec3d> rings = onRings(normal);
            double squareness = 0;
            for (const Vec3d& seed : rings)
                squareness += std::abs(dot(directionAt(seed), normal)) / double(rings.size());
            if (squareness > bestSquareness + 0.01) std::tie(best, bestSquareness) = std::pair(rings, squareness);
        }
        return best;
    }

    FieldLine lineThrough(const Vec3d& seed) {
        FieldLine ahead = walk(seed, 1);
        if (ahead.size() > 2 && ahead.back() == seed) return ahead;
        FieldLine line = walk(seed, -1);
        std::ranges::reverse(line);
        line.insert(line.end(), ahead.begin() + 1, ahead.end());
        return line;
    }

private:
    /// Not a number where there is no field.
    Vec3d directionAt(const Vec3d& point) { return unit(sampler_.at(point, request_.time).*request_.part); }
    bool hasField(const Vec3d& point) { return length(directionAt(point)) > 0.5; }

    void addSeed(std::vector<Vec3d>& seeds, const Vec3d& offset) {
        const Vec3d seed = request_.region.center + spread_ * request_.region.radius * offset;
        const auto beyond = [&](const model::Wall& wall) { return isBeyond(wall, seed); };
        if (std::ranges::none_of(request_.stops, beyond) && hasField(seed)) seeds.push_back(seed);
    }

    std::vector<Vec3d> onSphere() {
        const double goldenAngle = constants::pi * (3 - std::sqrt(5.0));
        std::vector<Vec3d> seeds;
        for (int i = 0; i < request_.count; ++i) {
            const double z = 1 - (2.0 * i + 1) / request_.count;
            const double across = std::sqrt(1 - z * z);
            addSeed(seeds, 0.55 * Vec3d{across * std::cos(i * goldenAngle), across * std::sin(i * goldenAngle), z});
        }
        return seeds;
    }

    /// Spokes from the middle, so that an axisymmetric field shows as nested lines in a few planes.
    std::vector<Vec3d> onRings(const Vec3d& normal) {
        const int rings = std::max(1, int(std::lround(std::sqrt(request_.count / 2.7))));
        const int spokes = std::max(1, request_.count / rings);
        const Vec3d first = perpendicularTo(normal);
        std::vector<Vec3d> seeds;
        for (int i = 0; i < rings * spokes; ++i) {
            const double angle = fullTurn * (i % spokes) / spokes;
            const int ring = i / spokes;
            const double radius = 0.95 * (ring + 1.3) / (rings + 0.3);
            addSeed(seeds, radius * (std::cos(angle) * first + std::sin(angle) * cross(normal, first)));
        }
        return seeds;
    }

    /// By the classical Runge–Kutta method, with strides that turn little.
    FieldLine walk(const Vec3d& seed, double sense) {
        constexpr int mostTries = 1500;
        const double size = request_.region.radius;
        FieldLine line{seed};
        double stride = 0.01 * size;
        double walked = 0;
        for (int i = 0; i < mostTries && walked < 7 * size && stride > 1e-4 * size; ++i) {
            const Vec3d from = line.back();
            const Vec3d a = directionAt(from);
            const Vec3d b = directionAt(from + (sense * stride / 2) * a);
            const Vec3d c = directionAt(from + (sense * stride / 2) * b);
            const Vec3d d = directionAt(from + (sense * stride) * c);
            const double turn = std::max(length(d - a), length(b - a));
            if (!(turn < 0.1 && length(d) > 0.5)) {
                stride /= 2;
                continue;
            }
            const Vec3d move = (sense * stride / 6) * (a + 2.0 * (b + c) + d);
            double share = 2;
            for (const model::Wall& wall : request_.stops) share = std::min(share, contactWith(wall, from, move).share);
            const bool closes = walked > 4 * stride && distanceToSegment(seed, from, from + move) < 0.05 * stride;
            line.push_back(closes ? seed : from + std::min(share, 1.0) * move);
            if (closes || share <= 1 || length(line.back() - request_.region.center) > fieldLineReach * size) break;
            walked += stride;
            if (turn < 0.05) stride = std::min(1.5 * stride, 0.08 * size);
        }
        return line;
    }

    FieldSampler sampler_;
    double spread_ = 1;
    const FieldLineRequest& request_;
};

}  // namespace

std::vector<FieldLine> traceFieldLines(const Model& model, const FieldLineRequest& request) {
    const std::vector<Vec3d> seeds = LineTracer(model, request).seeds();
    std::vector<FieldLine> all(seeds.size());
    tbb::parallel_for(std::size_t(0), seeds.size(),
                      [&](std::size_t i) { all[i] = LineTracer(model, request).lineThrough(seeds[i]); });
    std::vector<FieldLine> distinct;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        const auto passesSeed = [&](const FieldLine& line) {
            return std::ranges::adjacent_find(line, [&](const Vec3d& from, const Vec3d& to) {
                       return distanceToSegment(seeds[i], from, to) < 0.01 * request.region.radius;
                   }) != line.end();
        };
        if (all[i].size() > 1 && std::ranges::none_of(distinct, passesSeed)) distinct.push_back(std::move(all[i]));
    }
    return distinct;
}

std::vector<Vec3d> sampleSlice(const Model& model, FieldPart part, double time, const Patch& patch, int side) {
    std::vector<Vec3d> values(std::size_t(side) * side);
    tbb::parallel_for(0, side, [&](int row) {
        FieldSampler sampler(model);
        for (int column = 0; column < side; ++column)
            values[row * side + column] = sampler.at(patch.middleOf(row * side + column, side), time).*part;
    });
    return values;
}

}  // namespace larmor
