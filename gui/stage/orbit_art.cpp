#include "stage/orbit_art.h"

#include <algorithm>

namespace larmor {
namespace {

QRgb withOpacity(QRgb color, double opacity) {
    return (color & RGB_MASK) | QRgb(255 * std::clamp(opacity, 0.0, 1.0)) << 24;
}

/// Toward the colour of text, so that a trail shows on a cloud of its own kind.
QRgb standingOut(const QColor& color, const Palette& palette) {
    const auto channel = [&](int value) { return palette.light ? value * 3 / 4 : (value * 3 + 255 * 2) / 5; };
    return qRgb(channel(color.red()), channel(color.green()), channel(color.blue()));
}

/// The arrows have one length, since only their directions can be compared.
void addArrow(Ribbons& ribbons, Picture& picture, const Vec3d& from, const Vec3d& vector, const QString& name,
              const QColor& color) {
    if (!(length(vector) > 0)) return;
    const Scenery& view = picture.scenery;
    const auto along = [&](double points) { return from + (points * ribbons.pointLength()) * unit(vector); };
    ribbons.segment(along(7), along(54), color, 2);
    ribbons.arrowHead(along(64), vector, color, 12);
    const QImage label = labelImage(name, color, 14, view.canvas, view.palette);
    const QPointF place = view.camera.project(along(78), view.canvas.pixels);
    if (QRectF({}, view.canvas.pixels).contains(place))
        picture.stickers.push_back({label, place.toPoint() - label.rect().center()});
}

}  // namespace

void addTrails(Ribbons& ribbons, const Picture& picture, const Simulation& simulation, const Trails& trails) {
    if (trails.all().empty()) return;
    const Palette& palette = picture.scenery.palette;
    std::array<QRgb, 64> colors{};
    for (std::size_t i = 0; i < colors.size(); ++i)
        colors[i] = standingOut(palette.mapped(double(i) / (colors.size() - 1)), palette);
    const double width = std::clamp(3.2 * std::pow(double(trails.all().size()), -0.2), 1.0, 2.2);
    for (const Trail& trail : trails.all()) {
        if (!simulation.scene().sources[trail.source].visible) continue;
        const Coloring coloring =
            picture.colors.coloringFor(simulation.model(), simulation.model().sources[trail.source]);
        const QRgb own = coloring.quantity == ColorBy::Source ? standingOut(palette.source(trail.source), palette)
                                                              : palette.text().rgb();
        auto behind = double(trail.points.size());
        for (const OrbitPoint& point : trail.points) {
            const double age = std::max(std::abs(simulation.time() - point.time) / trails.duration(),
                                        --behind / double(trails.capacity()));
            const QRgb color = coloring.quantity > ColorBy::Speed
                                   ? own
                                   : colors[std::size_t(std::lround(coloring.placeOf(convert<float>(point.state.u)) *
                                                                    (colors.size() - 1)))];
            if (!point.joined) ribbons.stroke(width, picture.glow);
            ribbons.add(point.state.x, withOpacity(color, (1 - age) * (1 + 0.3 * age)));
        }
        ribbons.stroke(width, picture.glow);
    }
}

void addPickedOrbit(Ribbons& ribbons, Picture& picture, const PickedOrbit& orbit, double duration) {
    const Palette& palette = picture.scenery.palette;
    const Camera& camera = picture.scenery.camera;
    const PickedOrbit::Moment& now = orbit.moments().back();
    const auto ageOf = [&](const OrbitPoint& point) { return std::abs(now.time - point.time) / duration; };
    const auto first =
        std::ranges::partition_point(orbit.moments(), [&](const OrbitPoint& point) { return ageOf(point) > 1; });
    const auto addPath = [&](const auto& placeOf, const QColor& color) {
        for (auto moment = first; moment != orbit.moments().end(); ++moment) {
            if (!moment->joined) ribbons.stroke(1.6);
            ribbons.add(placeOf(*moment), withOpacity(color.rgb(), 1.5 * (1 - ageOf(*moment))));
        }
        ribbons.stroke(1.6);
    };
    addPath([](const OrbitPoint& point) { return point.state.x; }, palette.text());
    // A centre that is far off, as near a null, guides nothing.
    addPath(
        [&](const PickedOrbit::Moment& moment) {
            return moment.gyroradius() < 2 * camera.radius ? moment.guidingCentre : Vec3d{NAN, 0, 0};
        },
        palette.either(0x3ee6a8, 0x008a5c));

    constexpr int pieces = 24;
    for (int i = 0; i <= pieces; ++i) {
        const double angle = 2 * constants::pi * i / pieces;
        ribbons.add(now.state.x + (6 * ribbons.pointLength()) *
                                      (std::cos(angle) * camera.right() + std::sin(angle) * camera.up()),
                    palette.text().rgb());
    }
    ribbons.stroke(1.8);
    if (orbit.status() != Status::Alive) return;
    addArrow(ribbons, picture, now.state.x, now.state.u, "v", palette.either(0x6ec8ff, 0x0060b0));
    addArrow(ribbons, picture, now.state.x, now.force, "F", palette.either(0xff8a70, 0xc83214));
}

}  // namespace larmor
