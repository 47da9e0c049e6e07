#include "stage/orbit_art.h"

#include <algorithm>

namespace larmor {
namespace {

QRgb withOpacity(QRgb color, double opacity) {
    return (color & RGB_MASK) | QRgb(255 * std::clamp(opacity, 0.0, 1.0)) << 24;
}

/// Toward the colour of text, so that a trail shows on a cloud of its own kind.
QRgb standingOut(const QColor& color, const Palette& palette) {
    const auto channel = [&](int value) { return palette.light ? value : (value * 7 + 255) / 8; };
    return qRgb(channel(color.red()), channel(color.green()), channel(color.blue()));
}

/// Toward the background, by how far beyond the target it lies.
QRgb misted(QRgb color, double away, const Palette& palette) {
    const double share = std::clamp(0.15 + 0.3 * away, 0.0, 0.55);
    const auto channel = [&](int (*of)(QRgb)) {
        return int(std::lerp(of(color), of(palette.background().rgb()), share));
    };
    return qRgb(channel(qRed), channel(qGreen), channel(qBlue));
}

}  // namespace

void addTrails(Ribbons& ribbons, const Picture& picture, const Simulation& simulation, const Trails& trails) {
    if (trails.all().empty()) return;
    const Palette& palette = picture.scenery.palette;
    std::array<QRgb, 64> colors{};
    for (std::size_t i = 0; i < colors.size(); ++i)
        colors[i] = standingOut(palette.mapped(double(i) / (colors.size() - 1)), palette);
    const Camera& camera = picture.scenery.camera;
    const Vec3d deeper = (camera.isSheet() ? 0 : -1 / camera.radius) * camera.towardEye();
    const auto bold = std::ranges::count(trails.all(), true, &Trail::bold),
               count = bold > 0 ? bold : std::ssize(trails.all());
    // In proportion to the picture, which is small on paper.
    const double size = std::clamp(camera.scale(picture.scenery.canvas.points()) * camera.radius / 200,
                                   picture.scenery.canvas.figure ? 0.45 : 0.7, 1.0);
    const double width = size * std::clamp(5 * std::pow(double(count), -0.25), 1.0, 4.6);
    constexpr int mostTubes = 40;
    for (const Trail& trail : trails.all()) {
        if (!simulation.scene().sources[trail.source].visible) continue;
        const Coloring coloring =
            picture.colors.coloringFor(simulation.model(), simulation.model().sources[trail.source]);
        const QRgb own = coloring.quantity == ColorBy::Source ? standingOut(palette.source(trail.source), palette)
                                                              : palette.text().rgb();
        const bool behindBold = bold > 0 && !trail.bold;
        const auto stroke = [&] {
            behindBold || count > mostTubes ? ribbons.stroke(behindBold ? 1 : width, picture.glow)
                                            : ribbons.strokeTube(width, 420 * size, picture.glow);
        };
        // The earlier lives of a particle that respawns are faint.
        auto livesToCome = simulation.scene().sources[trail.source].respawn
                               ? std::ranges::count(trail.points, false, &OrbitPoint::joined)
                               : 0;
        auto behind = double(trail.points.size());
        for (const OrbitPoint& point : trail.points) {
            const double age = std::max(std::abs(simulation.time() - point.time) / trails.duration(),
                                        --behind / double(trails.capacity()));
            const QRgb color = coloring.quantity > ColorBy::Speed
                                   ? own
                                   : colors[std::size_t(std::lround(coloring.placeOf(convert<float>(point.state.u)) *
                                                                    (colors.size() - 1)))];
            if (!point.joined) stroke();
            livesToCome -= int(!point.joined);
            ribbons.add(
                point.state.x,
                withOpacity(
                    misted(color, dot(deeper, point.state.x - camera.target) - 0.5 * double(camera.isSheet()), palette),
                    (behindBold || livesToCome > 0 ? 0.45 : 1) * std::min(1.0, (trail.bold ? 6 : 2) * (1 - age))));
        }
        stroke();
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
        palette.either(0x4ade60, 0x148a20));

    constexpr int pieces = 24;
    for (int i = 0; i <= pieces; ++i) {
        const double angle = 2 * constants::pi * i / pieces;
        ribbons.add(now.state.x + (6 * ribbons.pointLength()) *
                                      (std::cos(angle) * camera.right() + std::sin(angle) * camera.up()),
                    palette.text().rgb());
    }
    ribbons.stroke(1.8);
    if (orbit.status() != Status::Alive) return;
    // The arrows have one length, since only their directions can be compared.
    for (const auto& [name, vector] : {std::pair("v", now.state.u), {"F", now.force}}) {
        if (length(vector) > 0) picture.overlay.notes.push_back({name, palette.text(), now.state.x, unit(vector)});
    }
}

}  // namespace larmor
