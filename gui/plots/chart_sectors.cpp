#include "backend/backend.h"
#include "lab/wording.h"
#include "plots/chart_figure.h"
#include "support/text.h"

namespace larmor {
namespace {

/// Where each sector starts, in sectors, and then the end of the strip.
std::vector<double> startsOf(const lab::WarpAccess& access) {
    constexpr double gap = 0.4;
    std::vector<double> starts{0};
    for (std::size_t i = 1; i < access.sectors.size(); ++i) {
        starts.push_back(starts.back() + 1 + (access.sectors[i].number > access.sectors[i - 1].number + 1 ? gap : 0));
    }
    starts.push_back(starts.back() + 1);
    return starts;
}

void drawSector(QPainter& painter, const PlotColors& colors, const lab::Sector& sector, const QRectF& box) {
    painter.fillRect(box, colors.grid);
    const double width = box.width() / lab::floatsInSector;
    for (int i = 0; i < lab::floatsInSector; ++i) {
        if (sector.lanes[i] < 0) continue;
        const float share = float(sector.lanes[i]) / (warpThreads - 1);
        const auto mix = [&](float (QColor::*channel)() const) {
            return std::lerp((colors.series[0].*channel)(), (colors.series[1].*channel)(), share);
        };
        painter.fillRect(QRectF(box.left() + i * width, box.top(), width > 5 ? width - 1 : width, box.height()),
                         QColor::fromRgbF(mix(&QColor::redF), mix(&QColor::greenF), mix(&QColor::blueF)));
    }
    painter.setPen(colors.quietText);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box);
}

}  // namespace

void drawSectors(Drawing& drawing, const std::vector<lab::WarpAccess>& accesses) {
    QPainter& painter = drawing.painter;
    const PlotColors& colors = drawing.colors;
    const QRectF area = drawing.box;
    double longest = 1;
    for (const lab::WarpAccess& access : accesses) longest = std::max(longest, startsOf(access).back());
    const double sectorWidth = area.width() / longest;
    const double pitch = std::min(130.0, area.height() / double(accesses.size()));
    constexpr double labelHeight = 18;
    double top = area.top();
    painter.setFont(fontOf(12));
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const lab::WarpAccess& access : accesses) {
        const QString label = QString::fromStdString(access.label + ":  ");
        painter.setPen(colors.text);
        painter.drawText(QPointF(area.left(), top + 13), label);
        painter.setPen(colors.quietText);
        painter.drawText(QPointF(area.left() + painter.fontMetrics().horizontalAdvance(label), top + 13),
                         QString::fromStdString(counted(std::ssize(access.sectors), "sector") + ", " +
                                                lab::percent(access.used()) + " of their bytes wanted"));
        const std::vector<double> starts = startsOf(access);
        for (std::size_t i = 0; i < access.sectors.size(); ++i) {
            constexpr double parting = 3;  // pixels
            const QRectF box(area.left() + starts[i] * sectorWidth, top + labelHeight, sectorWidth - parting,
                             std::max(4.0, 0.65 * (pitch - labelHeight)));
            drawSector(painter, colors, access.sectors[i], box);
            const double skipped = (starts[i + 1] - starts[i] - 1) * sectorWidth;
            if (skipped > 1)
                painter.drawText(QRectF(box.right(), box.top(), skipped + parting, box.height()),
                                 Qt::AlignCenter | Qt::TextDontClip, "··");
        }
        top += pitch;
    }
}

}  // namespace larmor
