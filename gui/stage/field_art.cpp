#include "stage/field_art.h"

#include <algorithm>

#include "simulation/quantile.h"

namespace larmor {
namespace {

bool includes(ShownFields shown, bool electric) {
    return shown == ShownFields::Both || shown == (electric ? ShownFields::Electric : ShownFields::Magnetic);
}

FieldPart partOf(bool electric) {
    return electric ? &FieldValue::electric : &FieldValue::magnetic;
}

}  // namespace

void FieldArt::update(const Simulation& simulation, const std::vector<model::Solid>& solids, const Sphere& region,
                      bool hurried) {
    const ViewSettings& view = simulation.scene().view;
    const Model& model = simulation.model();
    const Inputs inputs{simulation.epoch(), view.fieldLines,    view.slice, view.fieldLineCount,
                        view.sliceAxis,     model.view.sliceAt, solids};
    arrows_ = view.arrows;
    bool moved = region.center != region_.center || region.radius != region_.radius;
    for (int i = 0; i < 6; ++i) {
        const bool shown = includes(view.fieldLines, i < 3) || includes(view.slice, i < 3);
        moved |= shown && simulation.time() != time_ && model.field.graph[model.field.components[i]].usesTime;
    }
    if (inputs == inputs_ && (!moved || (hurried && !hasRested()))) return;
    if (inputs.slice != inputs_.slice)
        std::tie(strengths_, sliceScale_) = std::pair(Interval{HUGE_VAL, 0}, ColorScale());
    inputs_ = inputs;
    region_ = region;
    time_ = simulation.time();
    sinceUpdate_.lap();
    traceLines(model);
    cutSlice(model);
    cost_ = sinceUpdate_.lap();
}

void FieldArt::traceLines(const Model& model) {
    FieldLineRequest request{.time = time_, .region = region_, .count = int(inputs_.lineCount)};
    for (const auto& [shape, look] : inputs_.solids) {
        if (look != Look::Copper && shape.shape != WallShape::Plane) request.stops.push_back(shape);
    }
    for (const bool electric : {false, true}) {
        request.part = partOf(electric);
        lines_[int(electric)] =
            includes(inputs_.lines, electric) ? traceFieldLines(model, request) : std::vector<FieldLine>();
    }
}

void FieldArt::cutSlice(const Model& model) {
    slice_.reset();
    if (inputs_.slice == ShownFields::None) return;
    const std::array<Vec3d, 3> basis{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const auto edge = [&](int next) { return 2.3 * region_.radius * basis[(int(inputs_.axis) + next) % 3]; };
    const Vec3d& normal = basis[int(inputs_.axis)];
    const Vec3d middle = across(region_.center, normal) + inputs_.sliceAt * normal;
    Slice slice{{middle - 0.5 * (edge(1) + edge(2)), edge(1), edge(2)}};
    sliceField_ = sampleSlice(model, partOf(inputs_.slice == ShownFields::Electric), time_, slice.patch, Slice::side);
    const auto strength = [](const Vec3d& field) { return length(field); };
    strengths_ = {std::min(strengths_.low, quantile(sliceField_, 0.03, strength)),
                  std::max(strengths_.high, quantile(sliceField_, 0.97, strength))};
    // A null alone is no reason for a logarithm, but a field that is weak in most of the slice is.
    const bool peaked = sliceScale_.logarithmic || quantile(sliceField_, 0.5, strength) < strengths_.high / 6;
    sliceScale_ = ColorScale::round(strengths_.low, strengths_.high, peaked);
    for (const Vec3d& field : sliceField_) {
        const double place = sliceScale_.placeOf(length(field));
        const bool offMap = std::isnan(length(field)) && !model.files.empty();
        slice.places.push_back(offMap ? NAN : std::isnan(place) ? 1.0F : float(std::clamp(place, 0.0, 1.0)));
    }
    slice_ = std::make_shared<Slice>(std::move(slice));
}

void FieldArt::addTo(Picture& picture, Ribbons& ribbons) const {
    const Palette& palette = picture.scenery.palette;
    for (const bool electric : {false, true}) {
        for (const FieldLine& line : lines_[int(electric)])
            addLine(ribbons, line, palette.fieldLines(electric), picture.scenery.camera);
    }
    picture.overlay.lines = ShownFields(int(!lines_[0].empty()) + 2 * int(!lines_[1].empty()));
    if (!slice_) return;
    picture.scenery.slice = slice_;
    picture.overlay.slice = inputs_.slice;
    picture.overlay.sliceColors = sliceScale_;
    if (arrows_) addSliceArrows(ribbons, faded(palette.fieldLines(inputs_.slice == ShownFields::Electric), 0.45));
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

/// They have one length, and show only the direction.
void FieldArt::addSliceArrows(Ribbons& ribbons, const QColor& color) const {
    constexpr int apart = 9;
    for (int row = apart; row < Slice::side - apart / 2; row += apart) {
        for (int column = apart; column < Slice::side - apart / 2; column += apart) {
            const Vec3d half = 0.045 * region_.radius * unit(sliceField_[row * Slice::side + column]);
            const Vec3d middle = slice_->patch.at((column + 0.5) / Slice::side, (row + 0.5) / Slice::side);
            ribbons.segment(middle - half, middle + 0.4 * half, color, 1);
            ribbons.arrowHead(middle + half, half, color, 6);
        }
    }
}

}  // namespace larmor
