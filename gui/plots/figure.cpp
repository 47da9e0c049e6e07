#include "plots/figure.h"

#include <QAbstractTextDocumentLayout>
#include <QTextDocument>
#include <cmath>

#include "view/palette.h"

namespace larmor {
namespace {

/// Lays out and paints all of a figure but its contents.
class FramePainter {
public:
    FramePainter(QPainter& painter, const Figure& figure, QSizeF size)
        : painter_(painter),
          figure_(figure),
          metrics_(fontOf(figure.fontPixels)),
          line_(metrics_.height()),
          room_({}, size) {
        const double margin = figure.fontPixels > 11 ? line_ : 4;
        room_.adjust(margin, margin / 2, -margin, -margin / 2);
    }

    PlotArea paint() {
        room_.setTop(room_.top() + paintCaption(figure_.above, figure_.colors.text, true));
        room_.setBottom(room_.bottom() - paintCaption(figure_.below, figure_.colors.quietText, false));
        painter_.setFont(fontOf(figure_.fontPixels));
        PlotArea area{room_, figure_.x, figure_.y};
        if (!figure_.hasAxes) return area;
        area.box = boxFor(area.y);
        if (figure_.fit && area.box.isValid()) figure_.fit(area);
        area.box = boxFor(area.y);
        if (!area.box.isValid()) return area;
        paintAcross(area);
        paintUpward(area.y, area.box, true);
        if (figure_.colorBar)
            paintColorBar({area.box.right() + line_ / 2, area.box.top(), 0.7 * line_, area.box.height()});
        return area;
    }

private:
    /// Returns the height that it takes.
    double paintCaption(const QString& html, const QColor& color, bool atTop) {
        if (html.isEmpty()) return 0;
        QTextDocument text;
        text.setDefaultFont(fontOf(std::min(figure_.fontPixels, 14)));
        text.setDocumentMargin(0);
        text.setHtml(html);
        text.setTextWidth(room_.width());
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette.setColor(QPalette::Text, color);
        painter_.save();
        painter_.translate(room_.left(), atTop ? room_.top() : room_.bottom() - text.size().height());
        text.documentLayout()->draw(&painter_, context);
        painter_.restore();
        return text.size().height() + line_ / 2;
    }

    std::vector<PlotAxis::Tick> upwardTicks(const PlotAxis& axis) const {
        return axis.ticks(std::min(9, int((room_.height() - 3 * line_) / (1.5 * line_))));
    }

    /// Of an upright axis's numbers and label.
    double widthOf(const PlotAxis& axis) const {
        double widest = 0;
        for (const PlotAxis::Tick& tick : upwardTicks(axis))
            widest = std::max(widest, metrics_.horizontalAdvance(tick.text));
        return widest + 6 + (axis.label.isEmpty() ? 0 : 1.2 * line_);
    }

    QRectF boxFor(const PlotAxis& y) const {
        return room_.adjusted(widthOf(y), line_ / 2,
                              figure_.colorBar ? -1.2 * line_ - widthOf(*figure_.colorBar) : -line_, -2.3 * line_);
    }

    void rule(QPointF from, QPointF to, const QColor& color) {
        painter_.setPen(color);
        painter_.drawLine(from, to);
    }

    void write(const QString& text, QPointF at, Qt::Alignment alignment, const QColor& color) {
        Drawing(painter_, {}, figure_.colors, {}).label(text, at, alignment, color);
    }

    QString labelWithin(const PlotAxis& axis, double length) const {
        const bool fits = metrics_.horizontalAdvance(axis.label) <= length || axis.shortLabel.isEmpty();
        return metrics_.elidedText(fits ? axis.label : axis.shortLabel, Qt::ElideMiddle, length);
    }

    void paintAcross(const PlotArea& area) {
        const QRectF& box = area.box;
        double freeFrom = -HUGE_VAL;
        for (const auto& [value, text] : area.x.ticks(std::min(12, int(box.width() / (3 * line_))))) {
            const double x = box.left() + area.x.shareOf(value) * box.width(),
                         half = metrics_.horizontalAdvance(text) / 2;
            rule({x, box.top()}, {x, box.bottom()}, figure_.colors.grid);
            if (x - half < freeFrom) continue;
            write(text, {x, box.bottom() + 3}, Qt::AlignHCenter | Qt::AlignTop, figure_.colors.quietText);
            freeFrom = x + half + line_ / 2;
        }
        rule(box.bottomLeft(), box.bottomRight(), figure_.colors.line);
        write(labelWithin(area.x, 2 * (room_.right() - box.center().x()) + 8), {box.center().x(), room_.bottom()},
              Qt::AlignHCenter | Qt::AlignBottom, figure_.colors.quietText);
    }

    void paintUpward(const PlotAxis& axis, const QRectF& box, bool onLeft) {
        const double edge = onLeft ? box.left() : box.right();
        for (const auto& [value, text] : upwardTicks(axis)) {
            const double y = box.bottom() - axis.shareOf(value) * box.height();
            if (onLeft && axis.grid) rule({box.left(), y}, {box.right(), y}, figure_.colors.grid);
            write(text, {edge + (onLeft ? -5 : 5), y}, Qt::AlignVCenter | (onLeft ? Qt::AlignRight : Qt::AlignLeft),
                  axis.grid ? figure_.colors.quietText : figure_.colors.text);
        }
        rule({edge, box.top()}, {edge, box.bottom()}, figure_.colors.line);
        // A long label moves down beside the numbers of the other axis.
        const double middle = std::max(
            box.center().y(), room_.top() + std::min(metrics_.horizontalAdvance(axis.label), room_.height()) / 2);
        painter_.save();
        painter_.translate(onLeft ? room_.left() : room_.right() - line_, middle);
        painter_.rotate(-90);
        write(labelWithin(axis, room_.height()), {}, Qt::AlignHCenter | Qt::AlignTop, figure_.colors.quietText);
        painter_.restore();
    }

    void paintColorBar(const QRectF& bar) {
        constexpr int stops = 16;
        QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
        for (int i = 0; i <= stops; ++i) gradient.setColorAt(double(i) / stops, figure_.colorAt(double(i) / stops));
        painter_.fillRect(bar, gradient);
        paintUpward(*figure_.colorBar, bar, false);
    }

    QPainter& painter_;
    const Figure& figure_;
    QFontMetricsF metrics_;
    double line_;
    QRectF room_;
};

}  // namespace

QPointF PlotArea::at(double across, double up) const {
    constexpr double farthest = 1e4;  // in boxes; a painter's coordinates overflow
    return {box.left() + std::clamp(x.shareOf(across), -farthest, farthest) * box.width(),
            box.bottom() - std::clamp(y.shareOf(up), -farthest, farthest) * box.height()};
}

QPointF PlotArea::valuesAt(QPointF pixel) const {
    return {x.valueAt((pixel.x() - box.left()) / box.width()), y.valueAt((box.bottom() - pixel.y()) / box.height())};
}

void Drawing::line(const QList<QPointF>& values, const QPen& pen) const {
    painter.setPen(pen);
    QPolygonF piece;
    for (const QPointF& value : values) {
        const QPointF pixel = at(value.x(), value.y());
        std::isfinite(pixel.manhattanLength()) ? piece.append(pixel) : painter.drawPolyline(std::exchange(piece, {}));
    }
    painter.drawPolyline(piece);
}

void Drawing::label(const QString& text, QPointF pixel, Qt::Alignment alignment, const QColor& color) const {
    const QFontMetricsF metrics(painter.font());
    const double left = alignment.testFlag(Qt::AlignLeft) ? 0 : alignment.testFlag(Qt::AlignRight) ? 1 : 0.5;
    const double above = alignment.testFlag(Qt::AlignTop) ? 0 : alignment.testFlag(Qt::AlignBottom) ? 1 : 0.5;
    painter.setPen(color);
    painter.drawText(
        pixel + QPointF(-left * metrics.horizontalAdvance(text), metrics.ascent() - above * metrics.height()), text);
}

double Drawing::distanceTo(const QRectF& place) const {
    if (!pointer_ || !box.contains(*pointer_)) return HUGE_VAL;
    const QRectF own = place.normalized();
    const QPointF before = own.topLeft() - *pointer_, beyond = *pointer_ - own.bottomRight();
    return std::hypot(std::max({before.x(), beyond.x(), 0.0}), std::max({before.y(), beyond.y(), 0.0}));
}

Figure::Painted Figure::paint(QPainter& painter, QSizeF size, std::optional<QPointF> pointer) const {
    painter.save();
    painter.fillRect(QRectF({}, size), colors.background);
    const PlotArea area = FramePainter(painter, *this, size).paint();
    Drawing drawing(painter, area, colors, pointer);
    painter.setRenderHint(QPainter::Antialiasing);
    if (hasAxes) painter.setClipRect(area.box.adjusted(0, -1, 1, 1));
    if (draw && area.box.isValid()) draw(drawing);
    painter.restore();
    return {area, drawing.hovered()};
}

QColor Figure::colorAt(double share) const {
    const bool light = colors.background.lightness() > 128;
    // In grey, more is more ink.
    return Palette{light, colors.map}.mapped(light && colors.map == ColorMap::Grey ? 1 - share : share);
}

QImage Figure::image(QSize size, double ratio) const {
    QImage picture(size * ratio, QImage::Format_ARGB32_Premultiplied);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.scale(ratio, ratio);
    paint(painter, size);
    return picture;
}

}  // namespace larmor
