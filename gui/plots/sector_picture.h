#pragma once

#include <qcustomplot.h>

#include "lab/sectors.h"
#include "plots/plot_style.h"

namespace larmor {

/// Draws a strip of sectors for each access, in place of a plot's axes. The plot owns it.
class SectorPicture : public QCPLayerable {
public:
    SectorPicture(QCustomPlot* plot, std::vector<lab::WarpAccess> accesses, PlotColors colors);

private:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(true); }
    void draw(QCPPainter* painter) override;
    void drawSector(QPainter& painter, const lab::Sector& sector, const QRectF& box) const;

    std::vector<lab::WarpAccess> accesses_;
    PlotColors colors_;
};

}  // namespace larmor
