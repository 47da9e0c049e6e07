#include "panels/diagnostics_strip.h"

#include "output/table_file.h"
#include "plots/plot_files.h"
#include "plots/plot_view.h"
#include "plots/table_figure.h"
#include "scene/walls.h"
#include "support/output_file.h"
#include "widgets/controls.h"
#include "widgets/save_dialog.h"

namespace larmor {

DiagnosticsStrip::DiagnosticsStrip(Document& document, Engine& engine, Attempt attempt)
    : document_(document), engine_(engine), attempt_(std::move(attempt)) {
    setObjectName("plots");
    setMinimumHeight(170);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    (new QVBoxLayout(this))->setContentsMargins({});
    connect(&document, &Document::reloaded, this, &DiagnosticsStrip::rebuild);
    rebuild();
}

void DiagnosticsStrip::rebuild() {
    if (page_ != nullptr) {
        // One of the old widgets may be in the middle of the signal that led here.
        page_->setParent(nullptr);
        page_->deleteLater();
    }
    layout()->addWidget(page_ = new QWidget);
    auto* panes = new QHBoxLayout(page_);
    panes->setContentsMargins(6, 4, 6, 4);
    panes->setSpacing(8);
    panes_.clear();
    shown_.reset();
    const std::size_t count = document_.scene().diagnostics.plots.size();
    for (std::size_t i = 0; i < count; ++i) panes->addWidget(makePane(i), 1);
    QToolButton* add = smallButton("plot.add", "+", "Add a plot", [this] {
        edit([](DiagnosticsSettings& settings) {
            settings.plots.push_back(*std::ranges::find_if(
                plotNames, [&](const std::string& kind) { return std::ranges::count(settings.plots, kind) == 0; }));
        });
    });
    add->setEnabled(count < plotLimit);
    panes->addWidget(add, 0, Qt::AlignTop);
    if (parentWidget() != nullptr || count == 0) setVisible(count > 0 && !suppressed_);
}

void DiagnosticsStrip::setSuppressed(bool suppressed) {
    suppressed_ = suppressed;
    setVisible(!panes_.empty() && !suppressed);
}

void DiagnosticsStrip::edit(const std::function<void(DiagnosticsSettings&)>& change) {
    document_.edit([&](Scene& scene) { change(scene.diagnostics); }, Rebuild::Yes);
}

QWidget* DiagnosticsStrip::makePane(std::size_t index) {
    const std::string kind = document_.scene().diagnostics.plots[index];
    std::vector<std::string> kinds = plotChoicesOf(document_.scene());
    if (firstEquilibrium(document_.model().files) == nullptr) std::erase(kinds, "psi-histogram");
    std::vector<std::string> labels = kinds;
    for (std::string& label : labels) label = plotLabelOf(label, document_.scene());
    const QString name = QString("plot.%1").arg(index);
    auto* pane = new QWidget;
    pane->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* column = new QVBoxLayout(pane);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addLayout(
        row({choiceBox(name + ".kind", labels, int(std::ranges::find(kinds, kind) - kinds.begin()),
                       [=, this](int chosen) {
                           edit([&](DiagnosticsSettings& settings) { settings.plots[index] = kinds[chosen]; });
                       }),
             smallButton(name + ".save", "Save", "Save as CSV, PNG, PDF or SVG",
                         [=, this] { attempt_([&] { save(kind); }); }),
             smallButton(name + ".remove", "×", "Close this plot",
                         [=, this] {
                             edit([&](DiagnosticsSettings& settings) {
                                 settings.plots.erase(settings.plots.begin() + std::ptrdiff_t(index));
                             });
                         })},
            0));
    if (kind == "phase-space" || kind == "section") column->addLayout(axisChoosers(name, kind == "section"));
    const Pane& made = panes_.emplace_back(kind, new PlotView, note());
    made.plot->setObjectName(name);
    connect(made.plot, &PlotView::marked, this, [this, made](std::optional<QRectF> box) { highlight(made, box); });
    made.note->setObjectName(name + ".note");
    made.note->hide();
    column->addWidget(made.plot, 1);
    column->addWidget(made.note);
    return pane;
}

QLayout* DiagnosticsStrip::axisChoosers(const QString& name, bool section) {
    const auto axes = section ? &DiagnosticsSettings::section : &DiagnosticsSettings::phaseSpace;
    const Scene& scene = document_.scene();
    std::vector<std::string> names = observableNames();
    if (firstEquilibrium(document_.model().files) == nullptr) names.resize(std::size_t(Observable::Flux));
    const auto chooser = [&](int axis) {
        QComboBox* box = choiceBox(
            name + (axis == 0 ? ".across" : ".up"), names, int((scene.diagnostics.*axes)[axis]), [=, this](int chosen) {
                edit([&](DiagnosticsSettings& settings) { (settings.*axes)[axis] = Observable(chosen); });
            });
        for (int i = 0; i < box->count(); ++i)
            box->setItemData(i, QString::fromStdString(observables()[i].label), Qt::ToolTipRole);
        box->setMaxVisibleItems(box->count());
        return box;
    };
    auto* boxes = new QHBoxLayout;
    boxes->addWidget(chooser(1), 1);
    boxes->addWidget(new QLabel("against"));
    boxes->addWidget(chooser(0), 1);
    if (!section || scene.walls.size() < 2) return boxes;
    std::vector<std::string> walls(scene.walls.size());
    for (std::size_t i = 0; i < walls.size(); ++i) walls[i] = labelOf(scene.walls[i], i);
    boxes->addWidget(new QLabel("at"));
    boxes->addWidget(
        choiceBox(name + ".wall", walls, int(*sectionWallOf(scene)),
                  [this](int chosen) {
                      edit([&](DiagnosticsSettings& settings) { settings.sectionWall = {std::to_string(chosen)}; });
                  }),
        1);
    return boxes;
}

void DiagnosticsStrip::highlight(const Pane& pane, std::optional<QRectF> box) {
    if (!shown_ || !shown_->tables.contains(pane.kind)) return;
    Highlight ranges;
    for (const Observable what : box ? shown_->tables.at(pane.kind).present : std::vector<Observable>())
        ranges.emplace_back(what,
                            ranges.empty() ? Interval{box->left(), box->right()} : Interval{box->top(), box->bottom()});
    for (const Pane& other : panes_) {
        if (other.plot != pane.plot) other.plot->unmark();
    }
    engine_.post([ranges](LiveScene& live) { live.stage().shading.highlight(ranges); });
}

void DiagnosticsStrip::present(const EngineStatus& status) {
    if (std::exchange(highlights_, status.highlights) && !status.highlights) {
        for (const Pane& pane : panes_) pane.plot->unmark();
    }
    if (!status.diagnostics || std::exchange(shown_, status.diagnostics) == status.diagnostics) return;
    for (const auto& [kind, plot, caption] : panes_) {
        const auto table = shown_->tables.find(kind);
        if (table == shown_->tables.end()) continue;
        plot->present(figureOf(table->second, PlotColors::screen(), PlotUse::Live));
        plot->setMarkable(!table->second.present.empty());
        caption->setText(QString::fromStdString(table->second.note));
        caption->setVisible(!table->second.note.empty());
    }
}

void DiagnosticsStrip::save(const std::string& kind) {
    if (!shown_ || !shown_->tables.contains(kind) || shown_->tables.at(kind).rows() == 0)
        throw Error("this plot has nothing to save yet");
    const Table table = shown_->tables.at(kind);  // as it was at the click; the simulation runs on
    const QString path = askWhereToSave(this, "Save the plot or its numbers", QString::fromStdString(kind) + ".png",
                                        plotSuffixes + QStringList{"csv"});
    if (path.isEmpty()) return;
    if (path.endsWith(".csv", Qt::CaseInsensitive)) return saveWholeFile(path.toStdString(), csvOf(table));
    savePlot(path, savedPlotSize, [&](const PlotColors& colors) { return figureOf(table, colors, PlotUse::Saved); });
}

}  // namespace larmor
