#include "view/grid_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "support/text.h"
#include "view/round_numbers.h"

namespace larmor {
namespace {

const QColor gridColor(150, 170, 210, 30);
const QColor axisColor(150, 170, 210, 90);
const QColor numberColor(140, 150, 172);
const QColor nameColor(205, 212, 226);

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

class GridPainter {
public:
    GridPainter(QPainter& painter, const Camera& camera, QSizeF screen, bool normalized)
        : painter_(painter),
          camera_(camera),
          screen_(screen),
          half_(0.78 * camera.radius),
          step_(roundUp125(camera.radius / 4)),
          unit_(unitFor(step_, normalized)),
          center_(camera.target) {
        // The grid is a floor, clear of the particles. Seen from above it rises to the target, to be read without
        // parallax.
        center_.z -= 0.55 * half_ * std::cos(camera.elevation);
    }

    void paint(const QRectF& reserved) {
        taken_ = {reserved};
        paintScaleBar();
        painter_.setClipRegion(QRegion(QRect({}, screen_.toSize())) - reserved.toRect());
        const Vec3d eye = camera_.towardEye();
        const Vec3d nearCorner{std::copysign(half_, eye.x), std::copysign(half_, eye.y), 0};
        for (const int axis : {0, 1}) paintLines(axis);
        paintAxis(0, center_ + Vec3d{0, nearCorner.y, 0});
        paintAxis(1, center_ + Vec3d{nearCorner.x, 0, 0});
        const Vec3d side{nearCorner.x, -nearCorner.y, 0};
        if (std::abs(eye.z) < 0.9)
            paintAxis(2, center_ + Vec3d{0, 0, reach(2)} + (dot(side, camera_.right()) < 0 ? 1.0 : -1.0) * side);
        painter_.setClipping(false);
    }

private:
    QPointF at(const Vec3d& point) const { return camera_.project(point, screen_); }

    static Vec3d with(Vec3d point, int axis, double value) {
        point.*axes[axis] = value;
        return point;
    }

    double middleOf(int axis) const { return camera_.target.*axes[axis]; }
    double reach(int axis) const { return axis == 2 ? camera_.target.z - center_.z : half_; }

    std::vector<double> marks(int axis) const {
        const double first = std::ceil((middleOf(axis) - reach(axis)) / step_);
        const double last = std::floor((middleOf(axis) + reach(axis)) / step_);
        std::vector<double> values(std::size_t(std::clamp(last - first + 1, 0.0, 16.0)));
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = (first + double(i)) * step_;
        return values;
    }

    QLineF lineThrough(const Vec3d& point, int axis) const {
        const double middle = middleOf(axis);
        return {at(with(point, axis, middle - reach(axis))), at(with(point, axis, middle + reach(axis)))};
    }

    QString numberText(double value) const {
        const double scaled = value / unit_.metres + 0.0;
        const bool whole = std::abs(scaled) < 1e7 && step_ >= unit_.metres;
        return QString::fromStdString(whole ? withSeparators(std::llround(scaled)) : fmt::format("{:.12g}", scaled))
            .replace('-', u'−');
    }

    void paintLines(int axis) {
        painter_.setPen(gridColor);
        for (const double value : marks(axis)) painter_.drawLine(lineThrough(with(center_, axis, value), 1 - axis));
        for (const double side : {-half_, half_}) {
            painter_.drawLine(lineThrough(with(center_, axis, center_.*axes[axis] + side), 1 - axis));
        }
    }

    void paintAxis(int axis, const Vec3d& middle) {
        const QLineF line = lineThrough(middle, axis);
        painter_.setPen(axisColor);
        painter_.drawLine(line);
        if (line.length() < 60) return;  // seen end on
        const QLineF normal = line.normalVector().unitVector();
        QPointF outward(normal.dx(), normal.dy());
        if (QPointF::dotProduct(outward, at(middle) - at(center_) + QPointF(0, 1e-3)) < 0) outward = -outward;

        if (axis == 2 && at(middle).x() < 70) outward = -outward;  // no room outside

        double widest = 0;
        for (const double value : marks(axis)) {
            const QPointF mark = at(with(middle, axis, value));
            painter_.setPen(axisColor);
            painter_.drawLine(mark, mark + 4 * outward);
            painter_.setPen(numberColor);
            widest = std::max(widest, label(numberText(value), mark + 7 * outward, outward));
        }
        const QString name = QChar("xyz"[axis]) + (*unit_.symbol != 0 ? QString(" (%1)").arg(unit_.symbol) : "");
        painter_.setPen(nameColor);
        if (axis == 2) {
            label(name, line.p2() - QPointF(0, 10), {0, -1});
        } else {
            label(name, line.center() + (widest + 16) * outward, outward);
        }
    }

    /// Writes beyond `anchor`, unless another label is in the way. Returns how far outward the text reaches.
    double label(const QString& text, QPointF anchor, QPointF outward) {
        QRectF box({}, QFontMetricsF(painter_.font()).size(0, text));
        const QPointF offset(outward.x() * box.width() / 2, outward.y() * box.height() / 2);
        box.moveCenter(anchor + offset);
        const QRectF padded = box.adjusted(-4, 0, 4, 0);
        if (QRectF({}, screen_).contains(box) &&
            std::ranges::none_of(taken_, [&](const QRectF& other) { return other.intersects(padded); })) {
            taken_.push_back(box);
            painter_.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
        }
        return 2 * QPointF::dotProduct(offset, outward);
    }

    void paintScaleBar() {
        const QPointF start(20, screen_.height() - 22);
        const QPointF end = start + QPointF(step_ * camera_.scale(screen_), 0);
        const QPointF serif(0, 4);
        painter_.setPen(QPen(nameColor, 1.5));
        painter_.drawLines(
            {QLineF(start, end), QLineF(start - serif, start + serif), QLineF(end - serif, end + serif)});
        painter_.drawText(QRectF(start - QPointF(0, 26), end - QPointF(0, 5)),
                          Qt::AlignHCenter | Qt::AlignBottom | Qt::TextDontClip,
                          (numberText(step_) + ' ' + unit_.symbol).trimmed());
    }

    QPainter& painter_;
    const Camera& camera_;
    QSizeF screen_;
    double half_;
    double step_;
    LengthUnit unit_;
    Vec3d center_;
    std::vector<QRectF> taken_;
};

}  // namespace

void paintGrid(QPainter& painter, const Camera& camera, QSizeF screen, bool normalized, const QRectF& reserved) {
    GridPainter(painter, camera, screen, normalized).paint(reserved);
}

}  // namespace larmor
