#include <algorithm>

#include "solvers/patch.h"

namespace larmor {
namespace {

/// Which ends of each coordinate are sharp edges, where the charge crowds.
using SharpEnds = std::array<std::array<bool, 2>, 2>;

class SmoothPatch final : public SurfacePatch {
public:
    SmoothPatch(const SurfacePart& part, const SharpEnds& sharp, int number, double scale)
        : part_(part), sharp_(sharp), scale_(scale) {
        conductor = number;
        center = part.center();
        size = part.size();
        width = part.kind == SurfacePart::Kind::Ring ? size : std::ranges::min(part.lengths());
        part.addPoints(&part_, fromAfar);
        for (const PatchPoint& point : fromAfar) nodes.push_back(point.at);
    }

    void walk(PatchWalk& walk, int state) const override { part_.walk(&part_, walk, state); }

    Roughness roughnessOf(std::span<const double> density) const override {
        std::array<double, 2> lengths = part_.lengths();
        if (part_.kind == SurfacePart::Kind::Ring) lengths[1] = 2 * center.x;
        Roughness worst;
        for (int coordinate = 0; coordinate < 2; ++coordinate) {
            // No polynomial follows the density into an edge, but a thin strip there matters only beside itself.
            const double own = lengths[coordinate], strip = std::min(1.0, width / scale_);
            const double volts =
                0.3 * tailOf(density, coordinate) * std::min(own, 4 * lengths[1 - coordinate]) * std::pow(strip, 0.75);
            if (volts > worst.volts) worst = {volts, coordinate};
        }
        return worst;
    }

    List split(int coordinate) const override {
        if (coordinate < 0) coordinate = int(part_.lengths()[1] > part_.lengths()[0]);
        const auto [atLow, atHigh] = sharp_[coordinate];
        List parts;
        for (const SurfacePart& part : part_.cut(coordinate, atLow == atHigh ? 0.5 : atLow ? 0.25 : 0.75)) {
            SharpEnds sharp = sharp_;
            sharp[coordinate][1 - parts.size()] = false;
            parts.push_back(std::make_shared<SmoothPatch>(part, sharp, conductor, scale_));
        }
        return parts;
    }

    Vec3d trialPoint() const override { return part_.at(part_.spans[0].at(0.2), part_.spans[1].at(0.7)); }

    /// Until the patches at its edges are no longer than its conductor's scale.
    static void addGraded(const std::shared_ptr<const SurfacePatch>& patch, List& list) {
        const auto& own = static_cast<const SmoothPatch&>(*patch);
        for (int coordinate = 0; coordinate < 2; ++coordinate) {
            const auto [atLow, atHigh] = own.sharp_[coordinate];
            if ((!atLow && !atHigh) || own.part_.lengths()[coordinate] <= 1.5 * own.scale_) continue;
            for (const auto& part : own.split(coordinate)) addGraded(part, list);
            return;
        }
        list.push_back(patch);
    }

private:
    /// The size of the density's last Legendre terms along one coordinate. One alone may vanish by symmetry.
    double tailOf(std::span<const double> density, int coordinate) const {
        const std::array<int, 2> orders = part_.orders();
        const GaussRule& rule = GaussRule::of(orders[coordinate]);
        double most = 0;
        for (int line = 0; line < orders[1 - coordinate] && rule.order > 1; ++line) {
            const auto term = [&](int degree) {
                double sum = 0;
                for (int i = 0; i < rule.order; ++i) {
                    const double x = 2 * rule.points[i] - 1;
                    const double legendre = degree == 1 ? x : degree == 2 ? 1.5 * x * x - 0.5 : x * (2.5 * x * x - 1.5);
                    sum += rule.weights[i] * legendre *
                           density[coordinate == 0 ? i + orders[0] * line : line + orders[0] * i];
                }
                return (2 * degree + 1) * std::abs(sum);
            };
            most = std::max(most, term(rule.order - 1) + 0.05 * term(rule.order - 2));
        }
        return most;
    }

    SurfacePart part_;
    SharpEnds sharp_;
    double scale_;
};

}  // namespace

SurfacePatch::List smoothPatchesOf(const Conductor& conductor, int number, bool axial) {
    using Kind = SurfacePart::Kind;
    const model::Wall& shape = conductor.shape;
    SurfacePatch::List patches;
    const auto add = [&](const SurfacePart& part, const SharpEnds& sharp) {
        SmoothPatch::addGraded(std::make_shared<SmoothPatch>(part, sharp, number, conductor.scale()), patches);
    };
    if (!conductor.isRound()) {
        const std::array<Vec3d, 3> halves{{{shape.half.x, 0, 0}, {0, shape.half.y, 0}, {0, 0, shape.half.z}}};
        for (int face = 0; face < 6; ++face) {
            const Vec3d a = halves[(face / 2 + 1) % 3], b = halves[(face / 2 + 2) % 3];
            add({Kind::Rectangle, shape.center + (face % 2 == 0 ? -1.0 : 1.0) * halves[face / 2] - a - b, 2.0 * a,
                 2.0 * b},
                {{{true, true}, {true, true}}});
        }
        return patches;
    }
    const Vec3d second = perpendicularTo(shape.axis), first = cross(second, shape.axis);
    const int sectors = axial ? 1 : 6;
    for (const MeridianPiece& piece : conductor.meridian()) {
        const int arcs = piece.radius > 0 ? int(std::lround(piece.length() / piece.radius)) : 1;
        // An endless plane's charge gathers at its middle, and its rim is too far to matter.
        const std::array<bool, 2> sharp = conductor.isEndless() ? std::array{true, false}
                                          : piece.radius > 0 ? std::array{false, false}
                                                             : std::array{piece.from.real() > 0, piece.to.real() > 0};
        for (int i = 0; i < arcs * sectors; ++i) {
            const int arc = i / sectors, sector = i % sectors;
            add({axial ? Kind::Ring : Kind::Band,
                 shape.center,
                 first,
                 second,
                 piece,
                 {{{double(arc) / arcs, (arc + 1.0) / arcs}, {double(sector) / sectors, (sector + 1.0) / sectors}}}},
                {sharp});
        }
    }
    return patches;
}

}  // namespace larmor
