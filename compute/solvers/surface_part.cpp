#include "solvers/surface_part.h"

#include <algorithm>

namespace larmor {

const GaussRule& GaussRule::of(int order) {
    static constexpr GaussRule one{1, {0.5}, {1}};
    static constexpr GaussRule three{3, {0.1127016653792583, 0.5, 0.8872983346207417}, {5.0 / 18, 8.0 / 18, 5.0 / 18}};
    static constexpr GaussRule four{4,
                                    {0.0694318442029737, 0.3300094782075719, 0.6699905217924281, 0.9305681557970263},
                                    {0.1739274225687269, 0.3260725774312731, 0.3260725774312731, 0.1739274225687269}};
    return order == 1 ? one : order == 3 ? three : four;
}

std::array<double, 4> GaussRule::basisAt(double share) const {
    std::array<double, 4> values{};
    for (int i = 0; i < order; ++i) {
        double here = 1, atOwn = 1;
        for (int j = 0; j < order; ++j) {
            here *= j == i ? 1 : share - points[j];
            atOwn *= j == i ? 1 : points[i] - points[j];
        }
        values[i] = here / atOwn;
    }
    return values;
}

namespace {

/// The surface is base(u) + width(u)·sweep(v).
struct Rib {
    Vec3d base;
    double width;
};

Rib ribOf(const SurfacePart& part, double u) {
    using enum SurfacePart::Kind;
    if (part.kind == Rectangle || part.kind == Triangle)
        return {part.origin + u * part.first, part.kind == Triangle ? u : 1};
    const MeridianPiece::Point point = part.meridian.at(u);
    return {part.origin + point.imag() * cross(part.first, part.second), point.real()};
}

Vec3d sweepOf(const SurfacePart& part, double v) {
    if (part.kind == SurfacePart::Kind::Ring) return part.first;
    if (part.kind != SurfacePart::Kind::Band) return v * part.second;
    return std::cos(2 * constants::pi * v) * part.first + std::sin(2 * constants::pi * v) * part.second;
}

double widthOf(const Interval& span) {
    return span.high - span.low;
}

}  // namespace

Vec3d SurfacePart::at(double u, double v) const {
    const auto [base, width] = ribOf(*this, u);
    return base + width * sweepOf(*this, v);
}

std::array<double, 2> SurfacePart::lengths() const {
    const double along = widthOf(spans[0]), round = widthOf(spans[1]);
    if (kind == Kind::Rectangle) return {along * length(first), round * length(second)};
    if (kind == Kind::Triangle)
        return {along * length(first + spans[1].at(0.5) * second), round * spans[0].high * length(second)};
    if (kind == Kind::Ring) return {along * meridian.length(), 0};
    const double radius = std::max(meridian.at(spans[0].low).real(), meridian.at(spans[0].high).real());
    return {along * meridian.length(), round * 2 * constants::pi * radius};
}

double SurfacePart::size() const {
    return std::ranges::max(lengths());
}

std::array<SurfacePart, 2> SurfacePart::cut(int coordinate, double share) const {
    std::array parts{*this, *this};
    parts[0].spans[coordinate].high = parts[1].spans[coordinate].low = spans[coordinate].at(share);
    return parts;
}

std::array<SurfacePart, 2> SurfacePart::halves() const {
    const auto [along, round] = lengths();
    return cut(int(round > along));
}

void SurfacePart::addPoints(const SurfacePart* patch, std::vector<PatchPoint>& points) const {
    const GaussRule &alongU = GaussRule::of(orders()[0]), &alongV = GaussRule::of(orders()[1]);
    const bool flat = kind == Kind::Rectangle || kind == Kind::Triangle;
    const double area = widthOf(spans[0]) * widthOf(spans[1]) *
                        (flat ? length(cross(first, second)) : 2 * constants::pi * meridian.length());
    const auto basisAt = [&](int coordinate, const GaussRule& rule, double place) {
        if (patch == nullptr) return std::array<double, 4>{1};
        return rule.basisAt((place - patch->spans[coordinate].low) / widthOf(patch->spans[coordinate]));
    };
    std::array<Rib, 4> ribs{};
    std::array<std::array<double, 4>, 4> ofU{};
    for (int i = 0; i < alongU.order; ++i) {
        ribs[i] = ribOf(*this, spans[0].at(alongU.points[i]));
        ofU[i] = basisAt(0, alongU, spans[0].at(alongU.points[i]));
    }
    for (int j = 0; j < alongV.order; ++j) {
        const double v = spans[1].at(alongV.points[j]);
        const Vec3d sweep = sweepOf(*this, v);
        const std::array<double, 4> ofV = basisAt(1, alongV, v);
        for (int i = 0; i < alongU.order; ++i) {
            PatchPoint& point = points.emplace_back(ribs[i].base + ribs[i].width * sweep);
            const double weight = area * ribs[i].width * alongU.weights[i] * alongV.weights[j];
            for (int b = 0; b < alongV.order; ++b) {
                for (int a = 0; a < alongU.order; ++a) point.shares[a + alongU.order * b] = weight * ofV[b] * ofU[i][a];
            }
        }
    }
}

void SurfacePart::walk(const SurfacePart* patch, PatchWalk& walk, int state) const {
    const auto [along, round] = lengths();
    state = walk.look(center(), std::max(along, round), state);
    if (state == PatchWalk::taken) addPoints(patch, walk.points);
    if (state <= PatchWalk::taken) return;
    for (const SurfacePart& half : cut(int(round > along))) half.walk(patch, walk, state);
}

}  // namespace larmor
