#include "stage/stage.h"

#include <fmt/format.h>

#include "scene/solids.h"
#include "simulation/quantile.h"
#include "stage/note_art.h"
#include "stage/orbit_art.h"
#include "support/text.h"
#include "view/grid_painter.h"

namespace larmor {
namespace {

constexpr Count viewSample = 1024;

/// With a fixed number of digits, so that the text holds still.
QString clockText(double time, double playbackSpeed, bool normalized) {
    const double size = std::max(std::abs(time), playbackSpeed);
    const double unit = normalized ? 1 : std::pow(1000.0, std::clamp(std::floor(std::log10(size) / 3), -6.0, 0.0));
    const int decimals = std::clamp(int(std::ceil(1 - std::log10(playbackSpeed / unit))), 0, 9);
    return QString::fromStdString(
        fmt::format("t = {:.{}f}{}", time / unit + 0.0, decimals, normalized ? "" : withPrefix(unit, "s").substr(1)));
}

Vec3d asShown(const Vec3d& point, bool folded) {
    return folded ? Vec3d{std::hypot(point.x, point.y), 0, point.z} : point;
}

/// Nothing for a plane with no edge.
Box boxRound(const model::Wall& shape, bool folded) {
    Box box;
    if (shape.shape == WallShape::Mesh) {
        const auto inScene = [&](const Vec3f& own) { return shape.center + shape.extent * convert<double>(own); };
        const Vec3d low = inScene(shape.mesh->bounds.low), high = inScene(shape.mesh->bounds.high);
        box.include(folded ? Vec3d{0, 0, low.z} : low);
        box.include(folded ? Vec3d{std::max({high.x, high.y, -low.x, -low.y}), 0, high.z} : high);
        return box;
    }
    if (folded && shape.shape == WallShape::Revolved) {
        for (const Profile::Point& corner : {shape.profile->low, shape.profile->high})
            box.include({corner.r, 0, shape.center.z + corner.z});
        return box;
    }
    const bool isTorus = shape.shape == WallShape::Torus;
    const double height =
        shape.shape == WallShape::Revolved ? std::max(shape.profile->high.z, -shape.profile->low.z) : shape.extent;
    const auto half = [&](double along, double edge) {
        if (shape.shape == WallShape::Box || shape.shape == WallShape::Sphere)
            return shape.shape == WallShape::Box ? edge : shape.radius;
        return shape.radius * std::sqrt(std::max(0.0, 1 - along * along)) +
               (isTorus ? height : height * std::abs(along));
    };
    const Vec3d reach{half(shape.axis.x, shape.half.x), half(shape.axis.y, shape.half.y),
                      half(shape.axis.z, shape.half.z)};
    if (reachOf(shape) == 0) return box;
    const double inner = isTorus ? shape.radius - shape.extent : 0;
    box.include(folded ? Vec3d{inner, 0, shape.center.z - reach.z} : shape.center - reach);
    box.include(folded ? Vec3d{reach.x, 0, shape.center.z + reach.z} : shape.center + reach);
    return box;
}

Sphere sphereRound(const model::Wall& shape) {
    const Sphere aboutCenter{shape.center, reachOf(shape)};
    if (shape.shape != WallShape::Mesh) return aboutCenter;
    // A mesh may lie far from its file's origin.
    const Box box = boxRound(shape, false);
    const Sphere aboutBox{box.middle(), length(box.high - box.low) / 2};
    return aboutBox.radius < aboutCenter.radius ? aboutBox : aboutCenter;
}

}  // namespace

std::set<Annotation> shownInFigure(std::set<Annotation> show, bool titled) {
    show.erase(Annotation::Description);
    titled ? void(show.insert(Annotation::Title)) : void(show.erase(Annotation::Title));
    return show;
}

Palette paletteFor(const Scene& scene, const Canvas& canvas) {
    return {scene.view.theme == Theme::Light || (scene.view.theme == Theme::Auto && canvas.figure),
            scene.view.colorMap};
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
    if (relaunched) subject_ = {};
    if (const ColorRange next(view.color, view.observed, simulation_.model().view.colorRange);
        relaunched || !next.isLike(colors_))
        colors_ = next;
    solids_ = solidsOf(simulation_.scene(), simulation_.model(), simulation_.time());
    trails_.follow(trailDuration() > 0 ? view.trails : 0, trailDuration());
    followFold();
}

/// The (r, z) plane has a camera of its own. The scene's serves if it lies in that plane.
void Stage::followFold() {
    const bool folded = simulation_.scene().view.rz;
    if (rig.camera.folded == folded) return;
    subject_ = {};
    if (!folded) return void(rig.camera = unfolded_.value_or(Camera{.radius = rig.camera.radius}));
    unfolded_ = rig.camera;
    rig.camera.folded = true;
    if (const PoseModel& pose = simulation_.model().view.pose;
        !pose.target || !(pose.target->x > 0 && pose.target->y == 0))
        fitApparatus();
}

void Stage::reset() {
    // A far wall must not shrink the orbits to a dot.
    const Sphere& orbits = simulation_.plan().extent;
    solids_ = solidsOf(simulation_.scene(), simulation_.model(), simulation_.time());
    const PoseModel& pose = simulation_.model().view.pose;
    rig.reset(pose.radius ? orbits : withSolids(orbits, 10 * orbits.radius), pose);
    fields_ = {};
    region_ = {};
    subject_ = {};
    followFold();
}

Sphere Stage::withSolids(std::optional<Sphere> bounds, double farthest) const {
    for (const model::Solid& solid : solids_) {
        const Box box = boxRound(solid.shape, true);
        const Sphere own = rig.camera.folded && !box.empty()
                               ? Sphere{box.middle(), std::max(box.high.x - box.low.x, box.high.z - box.low.z) / 1.9}
                               : sphereRound(solid.shape);
        if (own.radius == 0 || (bounds && length(own.center - bounds->center) + own.radius > farthest)) continue;
        bounds = bounds ? enclosing(*bounds, own) : own;
    }
    return bounds.value_or(Sphere{rig.camera.target, rig.camera.radius});
}

std::optional<Sphere> Stage::particleBounds() {
    std::vector<Probe> sample = simulation_.sample(viewSample);
    std::erase_if(sample, [&](const Probe& probe) { return !simulation_.scene().sources[probe.source].visible; });
    for (Probe& probe : sample) probe.state.x = asShown(probe.state.x, rig.camera.folded);
    return sample.empty() ? std::nullopt : std::optional(boundsOf(sample));
}

std::optional<Sphere> Stage::boldBounds() const {
    Box box;
    for (const Trail& trail : trails_.all()) {
        for (const OrbitPoint& point : trail.points) {
            if (trail.bold) box.include(asShown(point.state.x, rig.camera.folded));
        }
    }
    return box.empty() ? std::nullopt : std::optional(Sphere{box.middle(), length(box.high - box.low) / 2});
}

void Stage::includeInSubject(std::span<const Probe> sample) {
    constexpr double strays = 0.01;
    for (const double share : {strays, 1 - strays}) {
        const auto edge = [&](double Vec3d::* axis) {
            return quantile(sample, share, [&](const Probe& probe) { return probe.state.x.*axis; });
        };
        if (!sample.empty()) subject_.include({edge(&Vec3d::x), edge(&Vec3d::y), edge(&Vec3d::z)});
    }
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
    // The particles' own field is known for one step only.
    const bool coupled = simulation_.model().spaceCharge && (picked_ || !trails_.all().empty());
    const Count longestRetrace = coupled ? 1 : 4000;
    for (Count done = 0; done < steps; done += longestRetrace) {
        const Count batch = std::min(steps - done, longestRetrace);
        trails_.beforeSteps();
        if (picked_) picked_->beforeSteps();
        simulation_.advance(batch, progress);
        if (coupled) simulation_.fetchSelfField();
        trails_.afterSteps(batch);
        if (picked_) picked_->afterSteps(batch);
    }
}

void Stage::recallTrails() {
    trails_.follow(0, 0);
    follow();
}

Count Stage::stepsInTrails() const {
    return trails_.all().empty()
               ? 0
               : Count(std::min(trailDuration() / std::abs(simulation_.plan().dt), 1e6 / double(trails_.all().size())));
}

void Stage::observe(double seconds, bool recolor) {
    const bool trailing = simulation_.scene().view.follow;
    const bool tracking = (trailing || rig.widens()) && seconds > 0;
    if (recolor || tracking) {
        std::vector<Probe> sample = simulation_.sample(viewSample);
        const ColorScale scale = colors_.scale();
        colors_.include(recolor || scale.quantity != ColorBy::Observed ? std::span(sample) : std::span<const Probe>(),
                        [&](const Probe& probe) -> double {
                            if (scale.quantity == ColorBy::Observed) return shading.valueOf(scale.observed, probe);
                            return scale.coloringFor(simulation_.model(), simulation_.model().sources[probe.source])
                                .valueOf(convert<float>(probe.state.u));
                        });
        if (kindsFor(scale.quantity).empty()) sample.clear();
        if (recolor) includeInSubject(sample);
        for (Probe& probe : sample) probe.state.x = asShown(probe.state.x, rig.camera.folded);
        if (tracking && !sample.empty())
            trailing ? rig.trail(boldBounds().value_or(boundsOf(sample)), seconds) : rig.widen(boundsOf(sample));
    }
    rig.glide(seconds);
    if (std::isfinite(seconds)) rig.camera.azimuth += simulation_.model().view.turntable * seconds;
    if (!picked_ || !followsPicked) return;
    const PickedOrbit::Moment& now = picked_->moments().back();
    rig.take().target =
        asShown(now.gyroradius() < rig.camera.radius ? now.guidingCentre : now.state.x, rig.camera.folded);
}

void Stage::pick(std::optional<Count> id) {
    picked_.reset();
    if (id) picked_.emplace(simulation_, *id);
    if (picked_ && picked_->moments().empty()) picked_.reset();
    followsPicked = followsPicked && id;
}

Lettering Stage::letteringFor(const Canvas& canvas, const Extras& extras, const ColorScale& colors) const {
    const Scene& scene = simulation_.scene();
    Lettering words{canvas,
                    paletteFor(scene, canvas),
                    extras.show.value_or(scene.view.show),
                    colors,
                    simulation_.model().normalized,
                    scene.title,
                    scene.description,
                    extras.caption,
                    extras.captions,
                    extras.measures,
                    kindsFor(colors.quantity)};
    if (words.show.contains(Annotation::Axes) && (canvas.figure || rig.camera.isSheet()))
        words.show.erase(Annotation::ScaleBar);
    if (!extras.plots.empty())
        words.insetWidth = std::min(250.0, canvas.points().width() * (canvas.figure ? 0.4 : 0.3));
    fields_.describe(words);
    walls_.describe(words);
    return words;
}

Box Stage::frame(const Lettering& words) {
    if (words != laidOut_.first) laidOut_ = {words, words.layOut()};
    const QSizeF screen = words.canvas.points();
    Camera& camera = rig.camera;
    const bool hasAxes = words.show.contains(Annotation::Axes),
               encloses = hasAxes && (camera.isSheet() || words.canvas.figure);
    // With room for the numbers and the names.
    const QRectF room = laidOut_.second.room - (encloses ? QMarginsF(52, 6, 12, 36) : QMarginsF());
    const bool roomy = room.width() > 20 && room.height() > 20 && !words.show.empty();
    camera.frame = roomy ? QRectF(room.x() / screen.width(), room.y() / screen.height(), room.width() / screen.width(),
                                  room.height() / screen.height())
                         : QRectF(0, 0, 1, 1);
    camera.reach = (camera.isSheet() ? 1 : 0.92) * QSizeF(camera.folded ? 0.7 : simulation_.model().view.aspect, 1);
    // The frame reaches back no further than r = 0.
    if (const double half = std::max(camera.target.x, 0.7 * camera.radius) * camera.scale(screen) / screen.width();
        camera.folded && roomy)
        camera.frame -= std::max(0.0, camera.frame.width() / 2 - half) * QMarginsF(1, 0, 1, 0);
    if (!hasAxes || camera.isSheet()) return {};
    Box apparatus;
    for (const model::Solid& solid : solids_) {
        const Box own = boxRound(solid.shape, false);
        for (const Vec3d& corner : {own.low, own.high}) apparatus.include(corner);
    }
    const Box axes = axesRound(subject_, apparatus, camera, simulation_.model().view.aspect);
    if (!encloses) return axesThatFit(axes, camera, screen);
    camera.reach = reachOf(axes, camera);
    return axes;
}

Picture Stage::picture(const Canvas& canvas, const Extras& extras) {
    const Scene& scene = simulation_.scene();
    const Model& model = simulation_.model();
    Camera& camera = rig.camera;
    camera.orthographic = scene.view.orthographic || camera.folded;
    if (camera.folded)
        std::tie(camera.azimuth, camera.elevation, camera.target.y) = std::tuple(-constants::pi / 2, 0, 0);
    const std::optional<Axis> cut = camera.folded ? std::nullopt : scene.view.cut;
    camera.cutAxis = {double(cut == Axis::X), double(cut == Axis::Y), double(cut == Axis::Z)};
    camera.cutAt = model.view.cutAt;
    if (scene.view.follow || rig.widens() || !(length(camera.target - region_.center) < region_.radius))
        region_ = {camera.target, camera.radius * (camera.isSheet() ? 1 : std::sqrt(model.view.aspect))};
    if (std::ranges::any_of(model.field.components, [&](NodeId part) { return model.field.graph[part].usesTime; }))
        solids_ = solidsOf(scene, model, simulation_.time());

    walls_.update(simulation_, solids_, canvas.exported);

    // The slice fills the frame, and its key then takes a little of it.
    const ColorScale colors = shading.highlights() ? ColorScale{ColorBy::Highlight} : colors_.scale();
    Lettering words = letteringFor(canvas, extras, colors);
    Box axes = frame(words);
    if (!dragging || fields_.hasRested()) fields_.update(simulation_, solids_, region_, {canvas, camera});
    fields_.describe(words);
    if (words != laidOut_.first) axes = frame(words);

    Picture picture{.scenery = {canvas,
                                camera,
                                words.palette,
                                solids_,
                                {},
                                words.show.contains(Annotation::Axes) ? std::optional(axes) : std::nullopt,
                                drawnFilesOf(scene, model, simulation_.time()),
                                walls_.facets()},
                    .colors = colors,
                    .glow = scene.view.glow,
                    .overlay = {words, camera, axes},
                    .shades = shading.shadesFor(colors),
                    .opacity = shading.highlights() ? 1 : model.view.opacity};
    Ribbons ribbons(camera, canvas);
    fields_.addTo(picture, ribbons);
    addTrails(ribbons, picture, simulation_, trails_);
    if (picked_) addPickedOrbit(ribbons, picture, *picked_, 2 * std::max(trailDuration(), simulation_.playbackSpeed()));
    picture.lines = ribbons.take();
    addNotes(picture.overlay, simulation_);
    addStickers(picture, extras);
    return picture;
}

void Stage::addStickers(Picture& picture, const Extras& extras) const {
    const Lettering& words = picture.overlay.words;
    const QRectF column = laidOut_.second.insets;
    if (words.show.contains(Annotation::Time)) {
        const QString text = clockText(simulation_.time(), simulation_.playbackSpeed(), simulation_.model().normalized);
        const QFont font = pictureFont(words.canvas.figure ? 12 : 16);
        const double width = QFontMetricsF(font).horizontalAdvance(text) + 10;
        const auto paint = [text, font, words](QPainter& painter, QSizeF size) {
            words.paintBackdrop(painter, {{}, size});
            painter.setFont(font);
            painter.setPen(words.palette.text());
            painter.drawText(QRectF({}, size), Qt::AlignCenter, text);
        };
        picture.stickers.push_back(
            {std::make_shared<Art::element_type>(paint), {column.right() - width, column.top() - 28, width, 24}});
    }
    const auto count = double(extras.plots.size());
    const double height = std::min(column.height() / std::max(count, 1.0), column.width());
    for (double top = column.center().y() - count * height / 2; const Art& plot : extras.plots)
        picture.stickers.push_back(
            {plot, {column.left(), std::exchange(top, top + height), column.width(), height - 2}});
}

}  // namespace larmor
