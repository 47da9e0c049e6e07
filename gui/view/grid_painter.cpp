#include "view/grid_painter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "support/text.h"
#include "view/round_numbers.h"

namespace larmor {
namespace {

constexpr std::array axes{&Vec3d::x, &Vec3d::y, &Vec3d::z};

struct LengthUnit {
    double metres;
    const char* symbol;
};

LengthUnit unitFor(double step, bool normalized) {
    if (normalized) return {1, ""};
    constexpr std::array<LengthUnit, 7> units{
        {{1e3, "km"}, {1, "m"}, {1e-3, "mm"}, {1e-6, "µm"}, {1e-9, "nm"}, {1e-12, "pm"}, {1e-15, "fm"}}};
    return *std::find_if(units.begin(), units.end() - 1,
                         [&](const LengthUnit& unit) { return step > 0.4 * unit.metres; });
}

double gridStepOf(const Camera& camera) {
    return roundUp125(camera.radius / 4);
}

QString numberText(double value, double step, const LengthUnit& unit) {
    const double scaled = value / unit.metres + 0.0;
    const bool whole = std::abs(scaled) < 1e7 && step >= unit.metres;
    return QString::fromStdString(whole ? withSeparators(std::llround(scaled)) : fmt::format("{:.12g}", scaled))
        .replace('-', u'−');
}

/// A numbered line along one axis.
struct Ruler {
    int axis;
    Vec3d middle;
    double reach;
    Vec3d inward;  ///< to the far side of the grid; zero for one that stands on it

    Vec3d at(double value) const {
        Vec3d point = middle;
        point.*axes[axis] = value;
        return point;
    }

    Vec3d end(double side) const { return at(middle.*axes[axis] + side * reach); }

    std::vector<double> marks(double step) const {
        const double first = std::ceil((middle.*axes[axis] - reach) / step);
        const double last = std::floor((middle.*axes[axis] + reach) / step);
        std::vector<double> values(std::size_t(std::clamp(last - first + 1, 0.0, 64.0)));
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = (first + double(i)) * step;
        return values;
    }
};

/// −1 if the direction is along none.
int axisAlong(const Vec3d& direction) {
    const auto* found = std::ranges::find_if(axes, [&](auto axis) { return std::abs(direction.*axis) > 0.99999; });
    return found == axes.end() ? -1 : int(found - axes.begin());
}

bool isSheet(const Camera& camera) {
    return camera.orthographic && axisAlong(camera.right()) >= 0 && axisAlong(camera.up()) >= 0;
}

std::vector<Ruler> rulersOf(const Camera& camera, QSizeF screen) {
    if (isSheet(camera)) {
        // Clear of the title above, the bars below and the numbers on the left.
        const QRectF sheet = QRectF({}, screen).adjusted(76, 110, -overlayMargin, -112);
        const auto at = [&](QPointF place) { return camera.pointAt(place, screen, camera.target, camera.towardEye()); };
        const Vec3d corner = at(sheet.bottomLeft());
        const Vec3d across = at(sheet.bottomRight()) - corner;
        const Vec3d up = at(sheet.topLeft()) - corner;
        if (!sheet.isValid()) return {};
        return {{axisAlong(camera.right()), corner + 0.5 * across, length(across) / 2, up},
                {axisAlong(camera.up()), corner + 0.5 * up, length(up) / 2, across}};
    }
    // The floor keeps clear of the particles. Seen from above it rises to the target, to be read without parallax.
    const double half = 0.78 * camera.radius;
    const double drop = 0.55 * half * std::cos(camera.elevation);
    const Vec3d middle = camera.target - camera.aside * camera.right();
    const Vec3d floor = middle - Vec3d{0, 0, drop};
    const Vec3d eye = camera.towardEye();
    const Vec3d nearX{std::copysign(half, eye.x), 0, 0};
    const Vec3d nearY{0, std::copysign(half, eye.y), 0};
    std::vector<Ruler> rulers{{0, floor + nearY, half, -2.0 * nearY}, {1, floor + nearX, half, -2.0 * nearX}};
    const Vec3d side = nearX - nearY;
    if (std::abs(eye.z) < 0.9)
        rulers.push_back({2, middle + (dot(side, camera.right()) < 0 ? 1.0 : -1.0) * side, drop, {}});
    return rulers;
}

class LabelPainter {
public:
    LabelPainter(QPainter& painter, const Overlay& overlay, std::vector<QRectF>& taken)
        : painter_(painter),
          overlay_(overlay),
          screen_(overlay.canvas.points()),
          step_(gridStepOf(overlay.camera)),
          unit_(unitFor(step_, overlay.normalized)),
          taken_(taken) {}

    void paint(const Ruler& ruler) {
        const QLineF line(at(ruler.end(-1)), at(ruler.end(1)));
        if (line.length() < 60) return;  // seen end on
        const QLineF normal = line.normalVector().unitVector();
        const bool stands = ruler.inward == Vec3d{};
        const QPointF inside = at(stands ? overlay_.camera.target : ruler.middle + ruler.inward);
        QPointF outward(normal.dx(), normal.dy());
        if (QPointF::dotProduct(outward, at(ruler.middle) - inside + QPointF(0, 1e-3)) < 0) outward = -outward;
        if (stands && at(ruler.middle).x() < 70) outward = -outward;  // no room outside

        const QString name = QChar("xyz"[ruler.axis]) + (*unit_.symbol != 0 ? QString(" (%1)").arg(unit_.symbol) : "");
        const bool upright = stands || (isSheet(overlay_.camera) && std::abs(line.dy()) > std::abs(line.dx()));
        painter_.setPen(overlay_.palette.text());
        if (upright) label(name, (line.dy() < 0 ? line.p2() : line.p1()) - QPointF(0, 6), {0, -1});
        painter_.setPen(overlay_.palette.quietText());
        double widest = 0;
        for (const double value : ruler.marks(step_))
            widest =
                std::max(widest, label(numberText(value, step_, unit_), at(ruler.at(value)) + 6 * outward, outward));
        painter_.setPen(overlay_.palette.text());
        if (!upright) label(name, line.center() + (widest + (isSheet(overlay_.camera) ? 8 : 16)) * outward, outward);
    }

private:
    QPointF at(const Vec3d& point) const { return overlay_.camera.project(point, screen_); }

    /// Writes beyond `anchor`, unless another label is in the way. Returns how far outward the text reaches.
    double label(const QString& text, QPointF anchor, QPointF outward) {
        QRectF box({}, QFontMetricsF(painter_.font()).size(0, text));
        const QPointF offset(outward.x() * box.width() / 2, outward.y() * box.height() / 2);
        box.moveCenter(anchor + offset);
        const QRectF padded = box.adjusted(-4, 0, 4, 0);
        if (QRectF({}, screen_).contains(box) &&
            std::ranges::none_of(taken_, [&](const QRectF& other) { return other.intersects(padded); })) {
            taken_.push_back(box.adjusted(-1, 0, 1, 0));
            painter_.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
        }
        return 2 * QPointF::dotProduct(offset, outward);
    }

    QPainter& painter_;
    const Overlay& overlay_;
    QSizeF screen_;
    double step_;
    LengthUnit unit_;
    std::vector<QRectF>& taken_;
};

}  // namespace

void addGridLines(Ribbons& ribbons, const Camera& camera, QSizeF screen, const Palette& palette) {
    const QColor ink = palette.either(0x96aad2, 0x46567a);
    for (const Ruler& ruler : rulersOf(camera, screen)) {
        ribbons.segment(ruler.end(-1), ruler.end(1), faded(ink, 0.4), 1);
        const bool stands = ruler.inward == Vec3d{};
        const Vec3d across = stands ? (4 * ribbons.pointLength()) * camera.right() : ruler.inward;
        if (!stands) ribbons.segment(ruler.end(-1) + across, ruler.end(1) + across, faded(ink, 0.13), 1);
        for (const double value : ruler.marks(gridStepOf(camera)))
            ribbons.segment(ruler.at(value), ruler.at(value) + across, faded(ink, stands ? 0.4 : 0.13), 1);
    }
}

void paintGridLabels(QPainter& painter, const Overlay& overlay, std::vector<QRectF>& taken) {
    LabelPainter labels(painter, overlay, taken);
    for (const Ruler& ruler : rulersOf(overlay.camera, overlay.canvas.points())) labels.paint(ruler);
}

QRectF paintScaleBar(QPainter& painter, const Overlay& overlay) {
    const QSizeF screen = overlay.canvas.points();
    const double step = gridStepOf(overlay.camera);
    const LengthUnit unit = unitFor(step, overlay.normalized);
    const QPointF start(overlayMargin, overlay.aboveCaption() - 22);
    const QPointF end = start + QPointF(step * overlay.camera.scale(screen), 0);
    const QPointF serif(0, 4);
    painter.setPen(QPen(overlay.palette.text(), 1.5));
    painter.drawLines({QLineF(start, end), QLineF(start - serif, start + serif), QLineF(end - serif, end + serif)});
    painter.drawText(QRectF(start - QPointF(0, 26), end - QPointF(0, 5)),
                     Qt::AlignHCenter | Qt::AlignBottom | Qt::TextDontClip,
                     (numberText(step, step, unit) + ' ' + unit.symbol).trimmed());
    return {start - QPointF(overlayMargin, 22), end + QPointF(12, 6)};
}

}  // namespace larmor
