#include "widgets/icons.h"

#include <QIconEngine>
#include <QPainter>

#include "widgets/theme.h"

namespace larmor {
namespace {

/// On a grid of 24.
void paint(QPainter& painter, Icon icon) {
    const auto line = [&](const QList<QPointF>& points) { painter.drawPolyline(points); };
    if (icon <= Icon::Step) painter.setBrush(theme::text);
    switch (icon) {
        case Icon::Play: painter.drawPolygon(QPolygonF({{7, 5}, {19, 12}, {7, 19}})); break;
        case Icon::Pause: painter.drawRects(QList<QRectF>{{7, 5, 2.5, 14}, {14.5, 5, 2.5, 14}}); break;
        case Icon::Step:
            painter.drawPolygon(QPolygonF({{5, 6}, {14, 12}, {5, 18}}));
            line({{18.5, 5}, {18.5, 19}});
            break;
        case Icon::Reset:
            painter.drawArc(QRectF(4.5, 4.5, 15, 15), 16 * 200, 16 * 305);
            line({{4.5, 3.5}, {4.5, 9}, {10, 9}});
            break;
        case Icon::New: line({{6, 3}, {14, 3}, {19, 8}, {19, 21}, {6, 21}, {6, 3}}); break;
        case Icon::Aim:
            painter.drawEllipse(QPointF(6, 18), 2, 2);
            line({{8, 16}, {19, 5}});
            line({{12, 5}, {19, 5}, {19, 12}});
            break;
        case Icon::Open: line({{3, 19}, {3, 5}, {9, 5}, {11, 8}, {21, 8}, {21, 19}, {3, 19}}); break;
        case Icon::Save:
            line({{12, 4}, {12, 15}});
            line({{7.5, 10.5}, {12, 15}, {16.5, 10.5}});
            line({{4, 15}, {4, 20}, {20, 20}, {20, 15}});
            break;
        case Icon::Scenes:
            painter.drawRects(QList<QRectF>{{4, 4, 6, 6}, {14, 4, 6, 6}, {4, 14, 6, 6}, {14, 14, 6, 6}});
            break;
        case Icon::Screenshot:
            line({{3, 19}, {3, 7}, {8, 7}, {9.5, 4.5}, {14.5, 4.5}, {16, 7}, {21, 7}, {21, 19}, {3, 19}});
            painter.drawEllipse(QPointF(12, 12.5), 3, 3);
            break;
        case Icon::Fit:
            for (const double x : {4, 20}) {
                for (const double y : {4, 20}) line({{x, (y + 12) / 2}, {x, y}, {(x + 12) / 2, y}});
            }
            break;
        case Icon::Bars: painter.drawLines(QList<QLineF>{{4, 6, 20, 6}, {4, 12, 14, 12}, {4, 18, 8, 18}}); break;
        case Icon::Plots:
            line({{4, 4}, {4, 20}, {21, 20}});
            line({{8, 15}, {12, 9}, {16, 13}, {20, 6}});
            break;
        case Icon::Orbit:
            painter.drawArc(QRectF(4, 4, 16, 16), 16 * 85, 16 * 280);
            painter.drawEllipse(QPointF(17.7, 6.3), 1.5, 1.5);
            break;
        case Icon::Undo:
        case Icon::Redo:
            if (icon == Icon::Redo) painter.setTransform({-1, 0, 0, 1, 24, 0}, true);
            line({{9, 5}, {4.5, 9.5}, {9, 14}});
            line({{5, 9.5}, {15, 9.5}});
            painter.drawArc(QRectF(10, 9.5, 10, 10), 16 * 90, -16 * 180);
            line({{15, 19.5}, {10, 19.5}});
            break;
        case Icon::Record:
            painter.setPen(Qt::NoPen);
            painter.setBrush(QColor(232, 72, 72));
            painter.drawEllipse(QPointF(12, 12), 7, 7);
            break;
        case Icon::Present:
            painter.drawRect(QRectF(3, 4, 18, 12));
            painter.drawLines(QList<QLineF>{{12, 16, 12, 20}, {8, 20.5, 16, 20.5}});
            break;
        case Icon::Follow:
            painter.drawEllipse(QPointF(12, 12), 8, 8);
            painter.drawEllipse(QPointF(12, 12), 1.5, 1.5);
            break;
    }
}

/// Paints when asked, in the theme of the moment.
class IconEngine : public QIconEngine {
public:
    explicit IconEngine(Icon icon) : icon_(icon) {}

    QIconEngine* clone() const override { return new IconEngine(icon_); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State /*state*/) override {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(area.topLeft());
        painter->scale(area.width() / 24.0, area.height() / 24.0);
        painter->setOpacity(mode == QIcon::Disabled ? 0.35 : 1);
        painter->setPen(QPen(theme::text, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        larmor::paint(*painter, icon_);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    Icon icon_;
};

}  // namespace

QIcon iconOf(Icon icon) {
    return QIcon(new IconEngine(icon));
}

}  // namespace larmor
