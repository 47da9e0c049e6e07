#include "stage/stage.h"

#include <fmt/format.h>

#include "scene/solids.h"
#include "stage/orbit_art.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr Count viewSample = 1024;
constexpr int insetTop = 48;
constexpr int insetGap = 6;

/// With a fixed number of digits, so that the text holds still.
QString clockText(double time, double playbackSpeed, bool normalized) {
    const double size = std::max(std::abs(time), playbackSpeed);
    const double unit = normalized ? 1 : std::pow(1000.0, std::clamp(std::floor(std::log10(size) / 3), -6.0, 0.0));
    const int decimals = std::clamp(int(std::ceil(1 - std::log10(playbackSpeed / unit))), 0, 9);
    return QString::fromStdString(
        fmt::format("t = {:.{}f}{}", time / unit + 0.0, decimals, normalized ? "" : withPrefix(unit, "s").substr(1)));
}

}  // namespace

QSize insetSize(const Canvas& canvas, std::size_t count) {
    const QSizeF screen = canvas.points();
    constexpr double foot = 84;
    return {int(std::min(250.0, screen.width() / 3)),
            int(std::clamp((screen.height() - insetTop - foot) / double(count) - insetGap, 1.0, 180.0))};
}

double Stage::trailDuration() const {
    const Count fixed = simulation_.scene().view.stepsPerFrame;
    const double speed = fixed > 0 ? 60 * double(fixed) * std::abs(simulation_.plan().dt) : simulation_.playbackSpeed();
    return simulation_.model().view.trailSeconds * speed;
}

void Stage::follow() {
    const ViewSettings& view = simulation_.scene().view;
    const bool relaunched = std::exchange(generation_, simulation_.generation()) != simulation_.generation();
    if (relaunched) pick({});
    if (const ColorRange next(view.color, view.observed, simulation_.model().view.colorRange);
        relaunched || !next.isLike(colors_))
        colors_ = next;
    solids_ = solidsOf(simulation_.scene(), simulation_.model());
    trails_.follow(trailDuration() > 0 ? view.trails : 0, trailDuration());
}

void Stage::reset() {
    // A far wall must not shrink the orbits to a dot.
    const Sphere& orbits = simulation_.plan().extent;
    solids_ = solidsOf(simulation_.scene(), simulation_.model());
    const PoseModel& pose = simulation_.model().view.pose;
    rig.reset(pose.radius ? orbits : withSolids(orbits, 10 * orbits.radius), pose);
    fields_ = {};
    region_ = {};
}

Sphere Stage::withSolids(std::optional<Sphere> bounds, double farthest) const {
    for (const auto& [shape, look] : solids_) {
        const Sphere own{shape.center, reachOf(shape)};
        if (own.radius == 0 || (bounds && length(own.center - bounds->center) + own.radius > farthest)) continue;
        bounds = bounds ? enclosing(*bounds, own) : own;
    }
    return bounds.value_or(Sphere{rig.camera.target, rig.camera.radius});
}

std::optional<Sphere> Stage::particleBounds() {
    std::vector<Probe> sample = simulation_.sample(viewSample);
    std::erase_if(sample, [&](const Probe& probe) { return !simulation_.scene().sources[probe.source].visible; });
    return sample.empty() ? std::nullopt : std::optional(boundsOf(sample));
}

void Stage::fit() {
    const std::optional<Sphere> particles = particleBounds();
    if (!particles || std::exchange(fittedRadius_, std::nullopt) != rig.camera.radius) return fitApparatus();
    rig.fit(*particles);
    region_ = {};
}

void Stage::fitApparatus() {
    rig.fit(withSolids(particleBounds(), HUGE_VAL));
    fittedRadius_ = rig.camera.radius;
    region_ = {};
}

std::vector<std::string> Stage::kindsFor(ColorBy quantity) const {
    const std::vector<Source>& sources = simulation_.scene().sources;
    if (std::ranges::none_of(sources, [](const Source& source) { return source.visible && source.enabled; })) return {};
    if (quantity == ColorBy::Highlight) return {"the others", "marked in the plot"};
    if (quantity == ColorBy::Fate) return {"in flight", "absorbed", "left a map", "stopped", "failed"};
    std::vector<std::string> names(sources.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = labelOf(sources[i], i);
    return names;
}

void Stage::advance(Count steps, const ProgressCallback& progress) {
    // The host's copy of an orbit starts from the real particle again this often, so that the two cannot part.
    constexpr Count longestRetrace = 4000;
    for (Count done = 0; done < steps; done += longestRetrace) {
        const Count batch = std::min(steps - done, longestRetrace);
        trails_.beforeSteps();
        if (picked_) picked_->beforeSteps();
        simulation_.advance(batch, progress);
        trails_.afterSteps(batch);
        if (picked_) picked_->afterSteps(batch);
    }
}

void Stage::recallTrails() {
    trails_.follow(0, 0);
    follow();
}

void Stage::observe(double seconds, bool recolor) {
    const bool trailing = simulation_.scene().view.follow;
    const bool tracking = (trailing || rig.widens()) && seconds > 0;
    if (recolor || tracking) {
        const std::vector<Probe> sample = simulation_.sample(viewSample);
        const ColorScale scale = colors_.scale();
        colors_.include(recolor || scale.quantity != ColorBy::Observed ? std::span(sample) : std::span<const Probe>(),
                        [&](const Probe& probe) -> double {
                            if (scale.quantity == ColorBy::Observed) return shading.valueOf(scale.observed, probe);
                            return scale.coloringFor(simulation_.model(), simulation_.model().sources[probe.source])
                                .valueOf(convert<float>(probe.state.u));
                        });
        if (tracking && !sample.empty() && !kindsFor(scale.quantity).empty())
            trailing ? rig.trail(boundsOf(sample), seconds) : rig.widen(boundsOf(sample));
    }
    if (std::isfinite(seconds)) rig.camera.azimuth += simulation_.model().view.turntable * seconds;
    if (!picked_ || !followsPicked) return;
    const PickedOrbit::Moment& now = picked_->moments().back();
    rig.take().target = now.gyroradius() < rig.camera.radius ? now.guidingCentre : now.state.x;
}

void Stage::pick(std::optional<Count> id) {
    picked_.reset();
    if (id) picked_.emplace(simulation_, *id);
    if (picked_ && picked_->moments().empty()) picked_.reset();
    followsPicked = followsPicked && id;
}

Picture Stage::picture(const Canvas& canvas, const Extras& extras) {
    const Scene& scene = simulation_.scene();
    rig.camera.orthographic = scene.view.orthographic;
    if (scene.view.follow || rig.widens() || !(length(rig.camera.target - region_.center) < region_.radius))
        region_ = {rig.camera.target, rig.camera.radius};
    Camera camera = rig.camera;
    if (!extras.plots.empty())
        camera.aside = 0.42 * insetSize(canvas, extras.plots.size()).width() / camera.scale(canvas.points());
    camera.target = camera.target + camera.aside * camera.right();
    const Palette palette{scene.view.theme == Theme::Light, scene.view.colorMap};
    const ColorScale colors = shading.highlights() ? ColorScale{ColorBy::Highlight} : colors_.scale();
    Picture picture{.scenery = {canvas, camera, palette, solids_, {}, scene.view.show.contains(Annotation::Axes)},
                    .colors = colors,
                    .glow = scene.view.glow,
                    .overlay = {canvas, camera, palette, scene.view.show, colors, simulation_.model().normalized,
                                scene.title, scene.description, extras.caption, kindsFor(colors.quantity)},
                    .shades = shading.shadesFor(colors)};
    std::ranges::copy_if(simulation_.model().files, std::back_inserter(picture.scenery.files),
                         [&](const PlacedFile& placed) { return scene.fields[placed.field].visible; });
    if (!dragging || fields_.hasRested()) fields_.update(simulation_, solids_, region_, !canvas.exported);
    Ribbons ribbons(camera, canvas);
    fields_.addTo(picture, ribbons);
    addTrails(ribbons, picture, simulation_, trails_);
    if (picked_) addPickedOrbit(ribbons, picture, *picked_, 2 * std::max(trailDuration(), simulation_.playbackSpeed()));
    picture.lines = ribbons.take();
    addStickers(picture, extras);
    return picture;
}

void Stage::addStickers(Picture& picture, const Extras& extras) const {
    const Canvas& canvas = picture.scenery.canvas;
    const Palette& palette = picture.scenery.palette;
    const auto addAtRight = [&](const QImage& image, double top) {
        picture.stickers.push_back({image,
                                    {canvas.pixels.width() - image.width() - qRound(14 * canvas.pixelRatio),
                                     qRound(top * canvas.pixelRatio)}});
    };
    if (picture.overlay.show.contains(Annotation::Time)) {
        const QString text = clockText(simulation_.time(), simulation_.playbackSpeed(), simulation_.model().normalized);
        addAtRight(labelImage(text, palette.text(), 16, canvas, palette), overlayMargin - 4);
    }
    for (std::size_t i = 0; i < extras.plots.size(); ++i) {
        const QSize size = insetSize(canvas, extras.plots.size());
        addAtRight(extras.plots[i], insetTop + double(i) * (size.height() + insetGap));
        picture.overlay.insets = {size.width() + 14.0, insetTop + double(i + 1) * (size.height() + insetGap)};
    }
}

}  // namespace larmor
