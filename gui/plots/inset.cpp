#include "plots/inset.h"

#include "plots/table_figure.h"

namespace larmor {
namespace {

/// Hues belong to the picture, so an inset has none but those of the sources.
Art insetOf(Table table, const Scene& scene, const Model& model, const Palette& palette) {
    PlotColors colors = palette.light ? PlotColors::paper() : PlotColors::night();
    colors.background = faded(palette.background(), 0.88);
    colors.series = {palette.text()};
    colors.map = ColorMap::Grey;
    if (table.drawn == Table::Drawn::Points && scene.view.color == ColorBy::Source) {
        colors.series.clear();
        for (std::size_t source = 0; source < model.sources.size(); ++source) colors.series << palette.source(source);
        for (std::size_t row = 0; row < table.rows(); ++row) {
            double& id = table.values[row * table.columns.size() + 2];
            id = double(std::ranges::count_if(
                model.sources, [&](const Population& source) { return double(source.spec.range.end()) <= id; }));
        }
    }
    if (table.drawn == Table::Drawn::Lines && table.rows() < 2) table = {};
    return std::make_shared<Art::element_type>([figure = figureOf(std::move(table), colors, PlotUse::Inset)](
                                                   QPainter& painter, QSizeF size) { figure.paint(painter, size); });
}

}  // namespace

void addDiagnostics(Extras& extras, const std::map<std::string, Table>& tables, const std::vector<Reading>& readings,
                    const Scene& scene, const Model& model, const Palette& palette) {
    const std::set<Annotation> show = extras.show.value_or(scene.view.show);
    for (const std::string& plot : scene.diagnostics.plots) {
        if (show.contains(Annotation::Plots) && tables.contains(plot))
            extras.plots.push_back(insetOf(tables.at(plot), scene, model, palette));
    }
    for (const Reading& reading : readings) {
        if (show.contains(Annotation::Measures))
            extras.measures.push_back({reading.name, shown(reading.measured, reading.unit),
                                       std::isnan(reading.theory) ? "" : shown(reading.theory, reading.unit)});
    }
}

}  // namespace larmor
