#include "plots/inset.h"

#include "plots/table_figure.h"
#include "stage/stage.h"

namespace larmor {

QImage insetOf(const Table& table, const Scene& scene, const Canvas& canvas) {
    const QSize size = insetSize(canvas, scene.diagnostics.plots.size());
    const Palette palette{scene.view.theme == Theme::Light};
    PlotColors colors = palette.light ? PlotColors::paper() : PlotColors::night();
    colors.background = faded(palette.background(), 0.88);
    return figureOf(table.drawn == Table::Drawn::Lines && table.rows() < 2 ? Table() : table, colors, PlotUse::Inset)
        .image(size, canvas.pixelRatio);
}

}  // namespace larmor
