#include "stage/field_art.h"

#include <algorithm>

#include "simulation/quantile.h"
#include "tracing/equipotentials.h"
#include "view/round_numbers.h"

namespace larmor {
namespace {

bool includes(ShownFields shown, bool electric) {
    return shown == ShownFields::Both || shown == (electric ? ShownFields::Electric : ShownFields::Magnetic);
}

FieldPart partOf(bool electric) {
    return electric ? &FieldValue::electric : &FieldValue::magnetic;
}

/// It fills the axes of a graph that it faces, and is otherwise a square round the region.
Patch patchFor(const Model& model, Axis axis, const Sphere& region, const Scenery& view) {
    const std::array<Vec3d, 3> basis{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const Camera& camera = view.camera;
    const Vec3d normal = basis[camera.folded ? 1 : int(axis)];
    const Vec3d level = (camera.folded ? 0 : model.view.sliceAt) * normal;
    if (camera.isSheet() && std::abs(dot(normal, camera.towardEye())) > 0.5) {
        const QSizeF size = 1.1 * camera.frameOn(view.canvas.pixels).size() / camera.scale(view.canvas.pixels);
        const Vec3d first = size.width() * camera.right(), second = size.height() * camera.up();
        return {across(camera.target, normal) + level - 0.5 * (first + second), first, second};
    }
    const auto edge = [&](int next) { return 2.3 * region.radius * basis[(int(axis) + next) % 3]; };
    return {across(region.center, normal) + level - 0.5 * (edge(1) + edge(2)), edge(1), edge(2)};
}

}  // namespace

void FieldArt::update(const Simulation& simulation, const std::vector<model::Solid>& solids, const Sphere& region,
                      const Scenery& shown) {
    const ViewSettings& view = simulation.scene().view;
    const Model& model = simulation.model();
    const bool hurried = !shown.canvas.exported;
    const int side = !hurried ? 512 : isSigned(view.slice) ? 256 : 128;
    const bool contours = view.equipotentials && model.electrodes;
    Inputs inputs{simulation.epoch(),
                  view.fieldLines,
                  view.slice,
                  view.fieldLineCount,
                  view.sliceAxis,
                  model.view.sliceAt,
                  {},
                  side,
                  contours};
    for (const model::Solid& solid : solids) {
        if (solid.look != Look::Copper && solid.look != Look::Glass && solid.shape.shape != WallShape::Plane)
            inputs.stops.push_back(solid.shape);
    }
    const Patch patch =
        view.slice == Sliced::None && !contours ? Patch{} : patchFor(model, view.sliceAxis, region, shown);
    arrows_ = view.arrows;
    bool moved = region.center != region_.center || region.radius != region_.radius || patch != patch_;
    for (int i = 0; i < 6; ++i) {
        const bool drawn = includes(view.fieldLines, i < 3) || (contours && i < 3) ||
                           (view.slice != Sliced::None && isElectric(view.slice) == (i < 3));
        moved |= drawn && simulation.time() != time_ && model.field.graph[model.field.components[i]].usesTime;
    }
    if (inputs == inputs_ && (!moved || (hurried && !hasRested()))) return;
    if (inputs.slice != inputs_.slice)
        std::tie(strengths_, sliceScale_) = std::pair(Interval{HUGE_VAL, 0}, ColorScale());
    if (inputs.epoch != inputs_.epoch) spacing_ = 0;
    inputs_ = std::move(inputs);
    region_ = region;
    patch_ = patch;
    time_ = simulation.time();
    sinceUpdate_.lap();
    traceLines(model);
    cutSlice(model);
    traceEquipotentials(model);
    cost_ = sinceUpdate_.lap();
}

void FieldArt::traceLines(const Model& model) {
    FieldLineRequest request{.time = time_, .region = region_, .count = int(inputs_.lineCount), .stops = inputs_.stops};
    for (const bool electric : {false, true}) {
        request.part = partOf(electric);
        lines_[int(electric)] =
            includes(inputs_.lines, electric) ? traceFieldLines(model, request) : std::vector<FieldLine>();
    }
}

void FieldArt::traceEquipotentials(const Model& model) {
    equipotentials_.clear();
    if (!inputs_.equipotentials) return;
    const std::vector<double> voltages = voltagesOf(model, time_);
    const auto [lowest, highest] = std::ranges::minmax(voltages);
    const double range = std::max(highest, 0.0) - std::min(lowest, 0.0);
    if (!(range > 0 && std::isfinite(range))) return;
    // A voltage that swings keeps the spacing of its crest.
    spacing_ = std::max(spacing_, roundDown125(range / 8));
    const int side = 3 * inputs_.side / 2;
    equipotentials_ = traceContours(sampleElectrodePotential(model, time_, patch_, side), patch_, side, spacing_);
}

void FieldArt::cutSlice(const Model& model) {
    slice_.reset();
    const Sliced what = inputs_.slice;
    if (what == Sliced::None) return;
    Slice slice{patch_, inputs_.side, what};
    sliceField_ = sampleSlice(model, partOf(isElectric(what)), time_, slice.patch, slice.side);
    const auto valueOf = [what](const Vec3d& field) {
        return isSigned(what) ? std::array{field.x, field.y, field.z}[(int(what) - int(Sliced::Bx)) % 3]
                              : length(field);
    };
    const auto strength = [&](const Vec3d& field) { return std::abs(valueOf(field)); };
    strengths_ = {std::min(strengths_.low, quantile(sliceField_, 0.03, strength)),
                  std::max(strengths_.high, quantile(sliceField_, isSigned(what) ? 0.995 : 0.97, strength))};
    // A null alone is no reason for a logarithm, but a field that is weak in most of the slice is.
    const bool peaked =
        !isSigned(what) && (sliceScale_.logarithmic || quantile(sliceField_, 0.5, strength) < strengths_.high / 6);
    sliceScale_ = ColorScale::round(isSigned(what) ? 0 : strengths_.low, strengths_.high, peaked);
    if (isSigned(what)) sliceScale_.low = -sliceScale_.high;
    for (const Vec3d& field : sliceField_) {
        const double place = sliceScale_.placeOf(valueOf(field));
        const bool offMap = std::isnan(length(field)) && !model.files.empty();
        slice.places.push_back(offMap ? NAN : std::isnan(place) ? 1.0F : float(std::clamp(place, 0.0, 1.0)));
    }
    slice_ = std::make_shared<Slice>(std::move(slice));
}

void FieldArt::describe(Lettering& words) const {
    words.lines = ShownFields(int(!lines_[0].empty()) + 2 * int(!lines_[1].empty()));
    words.equipotentials = equipotentials_.empty() ? 0 : spacing_;
    words.slice = inputs_.slice;
    words.sliceColors = sliceScale_;
}

void FieldArt::addTo(Picture& picture, Ribbons& ribbons) const {
    const Palette& palette = picture.scenery.palette;
    for (const bool electric : {false, true}) {
        for (const FieldLine& line : lines_[int(electric)])
            addLine(ribbons, line, palette.field(electric), picture.scenery.camera);
    }
    for (const FieldLine& line : equipotentials_) {
        for (const Vec3d& point : line) {
            const double out = picture.scenery.camera.isSheet() ? 0 : length(point - region_.center) / region_.radius;
            ribbons.add(point, faded(palette.equipotential(), 0.5 * std::clamp(4 * (1.15 - out), 0.0, 1.0)).rgba());
        }
        ribbons.stroke(1);
    }
    picture.scenery.slice = slice_;
    if (slice_ && arrows_) addSliceArrows(ribbons, faded(palette.field(isElectric(inputs_.slice)), 0.55));
}

/// A line fades toward the edge of its region, and with distance from the eye.
void FieldArt::addLine(Ribbons& ribbons, const FieldLine& line, const QColor& color, const Camera& camera) const {
    const Vec3d towardEye = camera.towardEye();
    const auto inkAt = [&](const Vec3d& point) {
        const Vec3d offset = (1 / region_.radius) * (point - region_.center);
        return faded(color, std::clamp(4 * (fieldLineReach - length(offset)), 0.0, 1.0) *
                                std::clamp(0.42 + 0.25 * dot(towardEye, offset), 0.18, 0.7));
    };
    double total = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        ribbons.add(line[i], inkAt(line[i]).rgba());
        if (i > 0) total += length(line[i] - line[i - 1]);
    }
    ribbons.stroke(1.1);
    const double spacing = total / std::ceil(total / (2.8 * region_.radius));
    double toNext = spacing / 2;
    for (std::size_t i = 1; i < line.size() && arrows_ && total > 0.3 * region_.radius; ++i) {
        const Vec3d along = line[i] - line[i - 1];
        toNext -= length(along);
        if (toNext > 0) continue;
        const Vec3d place = line[i] + toNext * unit(along);
        ribbons.arrowHead(place + (4 * ribbons.pointLength()) * unit(along), along,
                          faded(color, std::min(1.0, 1.6 * inkAt(place).alphaF())), 8);
        toNext += spacing;
    }
}

/// They have one length, and show only the direction, where the field is not faint.
void FieldArt::addSliceArrows(Ribbons& ribbons, const QColor& color) const {
    const Patch& patch = slice_->patch;
    const double spacing = 0.18 * region_.radius;
    const auto countAlong = [&](const Vec3d& edge) { return int(std::clamp(length(edge) / spacing, 2.0, 40.0)); };
    const int columns = countAlong(patch.first), rows = countAlong(patch.second), side = slice_->side;
    for (int i = 0; i < (columns - 1) * (rows - 1); ++i) {
        const int row = (i / (columns - 1) + 1) * side / rows, column = (i % (columns - 1) + 1) * side / columns;
        const Vec3d& field = sliceField_[row * side + column];
        if (!sliceScale_.logarithmic && length(field) < 0.03 * sliceScale_.high) continue;
        const Vec3d half = spacing / 4 * unit(field), middle = patch.middleOf(row * side + column, side);
        ribbons.segment(middle - half, middle + 0.4 * half, color, 1);
        ribbons.arrowHead(middle + half, half, color, 6);
    }
}

}  // namespace larmor
