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

double gridStepOf(const Camera& camera, QSizeF screen) {
    const double leastSpacing = std::clamp(screen.height() / 10, 30.0, 44.0);
    return roundUp125(leastSpacing / camera.scale(screen));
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

    /// The usual step; a larger one if it is seen so nearly end on that the numbers would collide; or a smaller one
    /// that gives two marks, since one says nothing of the scale.
    double stepOn(const Camera& camera, QSizeF screen) const {
        constexpr double leastSpacing = 26;  // points
        const double seen = QLineF(camera.project(end(-1), screen), camera.project(end(1), screen)).length();
        double usual = gridStepOf(camera, screen);
        if (seen > 1) usual = std::max(usual, roundUp125(2 * reach * leastSpacing / seen));
        for (int i = 0; i < 4 && marks(usual).size() < 2; ++i) usual = roundDown125(0.9 * usual);
        return usual;
    }

    std::vector<double> marks(double step) const {
        const double first = std::ceil((middle.*axes[axis] - reach) / step - 1e-6);
        const double last = std::floor((middle.*axes[axis] + reach) / step + 1e-6);
        std::vector<double> values(std::size_t(std::clamp(last - first + 1, 0.0, 64.0)));
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = (first + double(i)) * step;
        return values;
    }
};

int axisAlong(const Vec3d& direction) {
    return int(std::ranges::max_element(axes, {}, [&](auto axis) { return std::abs(direction.*axis); }) - axes.begin());
}

std::vector<Ruler> rulersOf(const Box& box, const Camera& camera, QSizeF screen) {
    if (camera.isSheet()) {
        const QRectF sheet = camera.frameOn(screen);
        const auto at = [&](QPointF place) { return camera.pointAt(place, screen, camera.target, camera.towardEye()); };
        const Vec3d corner = at(sheet.bottomLeft());
        const Vec3d across = at(sheet.bottomRight()) - corner;
        const Vec3d up = at(sheet.topLeft()) - corner;
        return {{axisAlong(camera.right()), corner + 0.5 * across, length(across) / 2, up},
                {axisAlong(camera.up()), corner + 0.5 * up, length(up) / 2, across}};
    }
    const Vec3d half = 0.5 * (box.high - box.low), eye = camera.towardEye();
    const Vec3d floor = box.middle() - Vec3d{0, 0, half.z};
    const Vec3d nearX{std::copysign(half.x, eye.x), 0, 0};
    const Vec3d nearY{0, std::copysign(half.y, eye.y), 0};
    std::vector<Ruler> rulers{{0, floor + nearY, half.x, -2.0 * nearY}, {1, floor + nearX, half.y, -2.0 * nearX}};
    const Vec3d side = nearX - nearY;
    if (std::abs(eye.z) < 0.97)
        rulers.push_back({2, box.middle() + (dot(side, camera.right()) < 0 ? 1.0 : -1.0) * side, half.z, {}});
    return rulers;
}

/// The axes are of the picture as it shows, and so are never folded themselves.
Camera unfolded(Camera camera) {
    camera.folded = false;
    return camera;
}

/// One ruler as it shows.
class RulerPainter {
public:
    RulerPainter(const Ruler& ruler, const Overlay& overlay)
        : ruler_(ruler), overlay_(overlay), line_(at(ruler.end(-1)), at(ruler.end(1))) {
        const QLineF normal = line_.normalVector().unitVector();
        const QPointF inside = at(ruler.inward == Vec3d{} ? overlay.axes.middle() : ruler.middle + ruler.inward);
        outward_ = {normal.dx(), normal.dy()};
        if (QPointF::dotProduct(outward_, at(ruler.middle) - inside + QPointF(0, 1e-3)) < 0) outward_ = -outward_;
    }

    const QLineF& line() const { return line_; }
    bool isSeenEndOn() const { return !(line_.length() > 12); }

    void paintLine(QPainter& painter) const {
        painter.setPen(QPen(overlay_.words.palette.text(), 0.8));
        painter.drawLine(line_);
        if (camera_.isSheet())
            painter.drawLine(line_.translated(at(ruler_.middle + ruler_.inward) - at(ruler_.middle)));
        for (const double value : ruler_.marks(step_))
            painter.drawLine(at(ruler_.at(value)), at(ruler_.at(value)) + 3 * outward_);
    }

    /// Beyond the numbers, and along the axis from its middle if that place is taken. It is never left out.
    void paintName(QPainter& painter, std::vector<QRectF>& taken) const {
        const QString name = QChar(overlay_.camera.folded && ruler_.axis == 0 ? 'r' : "xyz"[ruler_.axis]) +
                             (*unit_.symbol != 0 ? QString(" (%1)").arg(unit_.symbol) : "");
        const bool turned = name.size() > 1 && (ruler_.axis == 2 || camera_.isSheet()) && std::abs(outward_.x()) > 0.8;
        double beyond = 6;
        for (const double value : ruler_.marks(step_))
            beyond = std::max(beyond, 8 + 2 * reachOf(sizeOf(numberText(value, step_, unit_))));
        QRectF box;
        for (const double share : {0.5, 0.75, 0.25, 1.0, 0.0, 0.5}) {
            box =
                boxBeyond(line_.pointAt(share) + beyond * outward_, turned ? sizeOf(name).transposed() : sizeOf(name));
            box.moveTo(std::clamp(box.left(), 1.0,
                                  std::max(1.0, screen_.width() - overlay_.words.insetWidth - box.width() - 5)),
                       std::clamp(box.top(), 1.0, std::max(1.0, screen_.height() - box.height() - 1)));
            if (isClear(box, taken)) break;
        }
        taken.push_back(box.adjusted(-1, -1, 1, 1));
        painter.save();
        painter.setPen(overlay_.words.palette.text());
        painter.translate(box.center());
        painter.rotate(turned ? -90 : 0);
        painter.drawText(QRectF(), Qt::AlignCenter | Qt::TextDontClip, name);
        painter.restore();
    }

    void paintNumbers(QPainter& painter, std::vector<QRectF>& taken) const {
        painter.setPen(overlay_.words.canvas.figure ? overlay_.words.palette.text()
                                                    : overlay_.words.palette.quietText());
        for (const double value : ruler_.marks(step_)) {
            const QString text = numberText(value, step_, unit_);
            const QRectF box = boxBeyond(at(ruler_.at(value)) + 5 * outward_, sizeOf(text));
            if (!QRectF({}, screen_).contains(box) || !isClear(box.adjusted(-1, 1, 1, -1), taken)) continue;
            taken.push_back(box.adjusted(-1, 0, 1, 0));
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
        }
    }

private:
    QPointF at(const Vec3d& point) const { return camera_.project(point, screen_); }
    static QSizeF sizeOf(const QString& text) { return QFontMetricsF(pictureFont()).size(0, text); }

    /// Outward, from the middle of a box to its edge.
    double reachOf(QSizeF size) const {
        return (std::abs(outward_.x()) * size.width() + std::abs(outward_.y()) * size.height()) / 2;
    }

    QRectF boxBeyond(QPointF anchor, QSizeF size) const {
        QRectF box({}, size);
        box.moveCenter(anchor + reachOf(size) * outward_);
        return box;
    }

    Ruler ruler_;
    const Overlay& overlay_;
    Camera camera_ = unfolded(overlay_.camera);
    QSizeF screen_ = overlay_.words.canvas.points();
    double step_ = ruler_.stepOn(camera_, screen_);
    LengthUnit unit_ = unitFor(std::min(gridStepOf(camera_, screen_), camera_.radius / 2), overlay_.words.normalized);
    QLineF line_;
    QPointF outward_;
};

std::vector<RulerPainter> paintersOf(const Overlay& overlay) {
    std::vector<RulerPainter> painters;
    for (const Ruler& ruler : rulersOf(overlay.axes, overlay.camera, overlay.words.canvas.points())) {
        if (const RulerPainter painter(ruler, overlay); !painter.isSeenEndOn()) painters.push_back(painter);
    }
    return painters;
}

/// Round the ends of the axes.
QRectF boundsOf(const Box& box, const Camera& camera, QSizeF screen) {
    QPolygonF ends;
    for (const Ruler& ruler : rulersOf(box, camera, screen))
        ends << camera.project(ruler.end(-1), screen) << camera.project(ruler.end(1), screen);
    return ends.boundingRect();
}

}  // namespace

Box axesRound(Box subject, const Box& solids, const Camera& camera, double aspect) {
    const auto offsetAlong = [&](const Vec3d& direction) {
        double half = 0;
        for (const auto axis : axes) half += std::abs(direction.*axis) * (solids.high.*axis - solids.low.*axis) / 2;
        return std::abs(dot(solids.middle() - camera.target, direction)) + half;
    };
    const bool showsSolids = !solids.empty() && offsetAlong(camera.right()) <= aspect * camera.radius &&
                             offsetAlong(camera.up()) <= camera.radius;
    for (const Vec3d& corner : {solids.low, solids.high}) subject.include(corner);
    const double step = roundDown125(camera.radius / 8);
    Box box;
    for (const auto axis : axes) {
        // Along the line of sight, the view holds more than its radius.
        Vec3d direction{};
        direction.*axis = 1;
        const double reach =
            std::max(camera.radius * (axis == &Vec3d::z ? 1 : aspect), showsSolids ? offsetAlong(direction) : 0);
        const auto inView = [&](double value) {
            return std::clamp(value, camera.target.*axis - reach, camera.target.*axis + reach);
        };
        const double low = inView(subject.empty() ? -HUGE_VAL : subject.low.*axis),
                     high = inView(subject.empty() ? HUGE_VAL : subject.high.*axis);
        const double wider = std::max(0.0, camera.radius / 4 - (high - low) / 2);
        box.low.*axis = step * std::floor((low - wider) / step + 1e-6);
        box.high.*axis = step * std::ceil((high + wider) / step - 1e-6);
    }
    return box;
}

QSizeF reachOf(const Box& box, const Camera& camera) {
    constexpr QSizeF screen(1, 1);
    const QRectF bounds = boundsOf(box, camera, screen).translated(-camera.project(camera.target, screen));
    return QSizeF(std::max(-bounds.left(), bounds.right()), std::max(-bounds.top(), bounds.bottom())) /
           (camera.scale(screen) * camera.radius);
}

Box axesThatFit(const Box& box, const Camera& camera, QSizeF screen) {
    const QRectF frame = camera.frameOn(screen), room(QPointF(56, 8), frame.bottomRight() + QPointF(-20, 4));
    const auto scaled = [&](double share) {
        return Box{camera.target + share * (box.low - camera.target),
                   camera.target + share * (box.high - camera.target)};
    };
    Interval shares{0.3, 1};
    if (room.contains(boundsOf(box, camera, screen))) return box;
    for (int i = 0; i < 10; ++i)
        (room.contains(boundsOf(scaled(shares.at(0.5)), camera, screen)) ? shares.low : shares.high) = shares.at(0.5);
    return scaled(shares.low);
}

void addGridLines(Ribbons& ribbons, const Box& box, const Camera& camera, const Canvas& canvas,
                  const Palette& palette) {
    const QColor ink = palette.either(0x96aad2, 0x46567a), strong = faded(ink, canvas.figure ? 0 : 0.45),
                 faint = faded(ink, 0.13);
    for (const Ruler& ruler : rulersOf(box, camera, canvas.points())) {
        ribbons.segment(ruler.end(-1), ruler.end(1), strong, 1);
        const bool stands = ruler.inward == Vec3d{};
        const Vec3d across = stands ? (4 * ribbons.pointLength()) * camera.right() : ruler.inward;
        if (!stands)
            ribbons.segment(ruler.end(-1) + across, ruler.end(1) + across, camera.isSheet() ? strong : faint, 1);
        for (const double value : ruler.marks(ruler.stepOn(unfolded(camera), canvas.points())))
            ribbons.segment(ruler.at(value), ruler.at(value) + across, stands ? strong : faint,
                            canvas.figure ? 0.6 : 1);
    }
}

void paintAxes(QPainter& painter, const Overlay& overlay, std::vector<QRectF>& taken) {
    const std::vector<RulerPainter> rulers = paintersOf(overlay);
    for (const RulerPainter& ruler : rulers) {
        if (overlay.words.canvas.figure) ruler.paintLine(painter);
        ruler.paintName(painter, taken);
    }
    for (const RulerPainter& ruler : rulers) ruler.paintNumbers(painter, taken);
}

void reserveAxes(const Overlay& overlay, std::vector<QRectF>& taken) {
    for (const RulerPainter& ruler : paintersOf(overlay)) reserveLine(ruler.line(), taken);
}

QRectF paintScaleBar(QPainter& painter, const Overlay& overlay, QPointF start) {
    const QSizeF screen = overlay.words.canvas.points();
    const double step = gridStepOf(overlay.camera, screen);
    const LengthUnit unit = unitFor(step, overlay.words.normalized);
    const QPointF end = start + QPointF(step * overlay.camera.scale(screen), 0), serif(0, 4);
    const QString text = (numberText(step, step, unit) + ' ' + unit.symbol).trimmed();
    painter.setPen(QPen(overlay.words.palette.text(), 1.5));
    painter.drawLines({QLineF(start, end), QLineF(start - serif, start + serif), QLineF(end - serif, end + serif)});
    painter.drawText(start + QPointF(5, -7), text);
    return {start - QPointF(2, 22),
            QSizeF(std::max(end.x() - start.x(), QFontMetricsF(pictureFont()).horizontalAdvance(text)) + 10, 28)};
}

}  // namespace larmor
