#include "view/mesher.h"

namespace larmor {

Vec3d Mesher::spokeOf(const Vec3d& axis, double angle) {
    const Vec3d first = unit(across(std::abs(axis.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}, axis));
    return std::cos(angle) * first + std::sin(angle) * cross(axis, first);
}

void Mesher::addQuad(const std::array<Corner, 4>& corners) {
    if (body == Body::Unseen) return;
    const Camera& camera = scenery_.camera;
    const auto inView = [&](const Corner& corner) { return (1 / camera.radius) * (corner.position - camera.target); };
    const Vec3d toEye = view_.towardEyeFrom(0.5 * (inView(corners[0]) + inView(corners[2])));
    const double facing = dot(corners[0].outward + corners[2].outward, toEye);
    // The inside of what has been cut open is shaded as the face of the cut.
    const bool inside = body == Body::Obstacle && facing <= 0;
    if (inside && camera.cutAxis == Vec3d{}) return;
    const Vec3d face = std::copysign(1.0, dot(camera.cutAxis, toEye)) * camera.cutAxis;
    const bool clear = body == Body::Glass || (body != Body::Obstacle && facing > 0);
    const QRgb color = (clear ? glass : paint).rgba();
    for (const int i : {0, 1, 2, 0, 2, 3}) {
        (clear ? mesh_.glass : mesh_.opaque)
            .push_back({convert<float>(inView(corners[i])),
                        convert<float>(inside ? face : (facing > 0 ? 1.0 : -1.0) * corners[i].outward),
                        float(planet && !inside), color});
    }
    if (clear || body == Body::Container) return;
    for (const Corner& corner : corners) noteHiding(corner.position);
}

void Mesher::addRevolved(const Meridian& meridian, const Vec3d& center, const Vec3d& axis, const Interval& arc,
                         int piecesInTurn) {
    std::vector<Vec3d> spokes(1 + std::size_t(std::ceil(piecesInTurn * (arc.high - arc.low) / wholeTurn.high)));
    for (std::size_t i = 0; i < spokes.size(); ++i)
        spokes[i] = spokeOf(axis, arc.at(double(i) / double(spokes.size() - 1)));
    const auto outwardOf = [&](std::size_t edge) {
        return std::polar(1.0, std::arg(meridian[edge + 1] - meridian[edge]) - constants::pi / 2);
    };
    const std::size_t edges = meridian.size() - 1;
    const bool closed = std::abs(meridian.front() - meridian.back()) < 1e-9 * std::abs(meridian.front());
    for (std::size_t edge = 0; edge < edges; ++edge) {
        const auto blendedWith = [&](std::size_t other) {
            const std::complex<double> sum = outwardOf(edge) + outwardOf(other < edges ? other
                                                                         : closed      ? edges - 1 - edge
                                                                                       : edge);
            return std::abs(sum) > 1.9 ? sum / std::abs(sum) : outwardOf(edge);
        };
        const std::array outward{blendedWith(edge - 1), blendedWith(edge + 1)};
        const auto corner = [&](std::size_t round, std::size_t end) {
            const auto inSpace = [&](std::complex<double> point) {
                return point.real() * spokes[round] + point.imag() * axis;
            };
            return Corner{center + inSpace(meridian[edge + end]), inSpace(outward[end])};
        };
        for (std::size_t i = 1; i < spokes.size(); ++i)
            addQuad({corner(i - 1, 0), corner(i, 0), corner(i, 1), corner(i - 1, 1)});
    }
}

void Mesher::addPipe(const std::vector<Vec3d>& points, double radius) {
    constexpr int sides = 8;
    std::array<Corner, sides> last{}, ring{};
    Vec3d first{};
    for (std::size_t i = 0; i < points.size(); ++i, last = ring) {
        const Vec3d along = unit(points[std::min(i + 1, points.size() - 1)] - points[i > 0 ? i - 1 : 0]);
        first = length(across(first, along)) > 0.1 ? unit(across(first, along)) : spokeOf(along, 0);
        for (int side = 0; side < sides; ++side) {
            const double angle = wholeTurn.at(double(side) / sides);
            const Vec3d outward = std::cos(angle) * first + std::sin(angle) * cross(along, first);
            ring[side] = {points[i] + radius * outward, outward};
        }
        for (int side = 0; side < sides && i > 0; ++side)
            addQuad({last[side], last[(side + 1) % sides], ring[(side + 1) % sides], ring[side]});
    }
}

void Mesher::addArrowHead(const Vec3d& place, const Vec3d& direction, double radius) {
    const QColor own = std::exchange(paint, paint.lighter(135));
    addRevolved({{0, -2 * radius}, {2.2 * radius, -2 * radius}, {0, 6 * radius}}, place, direction, wholeTurn, 12);
    paint = own;
}

void Mesher::noteHiding(const Vec3d& point) {
    const glm::dvec4 seen = view_.see(point);
    const QRect all({}, scenery_.canvas.pixels);
    const bool inFront = seen.w > Projection::nearestDepth && std::isfinite(seen.x + seen.y);
    const QPointF place = inFront ? view_.placeOf(seen) : QPointF();
    const QPoint pixel(int(std::clamp(place.x(), 0.0, double(all.right()))),
                       int(std::clamp(place.y(), 0.0, double(all.bottom()))));
    mesh_.hiding |= inFront ? QRect(pixel, pixel) : all;
}

}  // namespace larmor
