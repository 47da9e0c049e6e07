#include "panels/diagnostics_strip.h"

#include "output/table_file.h"
#include "plots/plot_files.h"
#include "plots/table_plot.h"
#include "scene/walls.h"
#include "support/output_file.h"
#include "widgets/controls.h"
#include "widgets/save_dialog.h"

namespace larmor {
namespace {

/// In the order of PlotKind.
const std::vector<std::string> plotLabels{
    "Energy",    "Energy drift",     "Magnetic moment", "Canonical momentum", "Fraction lost",
    "Wall hits", "Energy histogram", "Pitch histogram", "Phase space",        "Poincaré section, or hits"};

}  // namespace

DiagnosticsStrip::DiagnosticsStrip(Document& document, Attempt attempt)
    : document_(document), attempt_(std::move(attempt)) {
    setObjectName("plots");
    setMinimumHeight(190);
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
    const std::vector<std::string> kinds = plotNamesOf(document_.scene());
    std::vector<std::string> labels = kinds;
    std::ranges::copy(plotLabels, labels.begin());
    const QString name = QString("plot.%1").arg(index);
    auto* pane = new QWidget;
    pane->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* column = new QVBoxLayout(pane);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addLayout(row(
        {choiceBox(name + ".kind", labels, int(std::ranges::find(kinds, kind) - kinds.begin()),
                   [=, this](int chosen) {
                       edit([&](DiagnosticsSettings& settings) { settings.plots[index] = kinds[chosen]; });
                   }),
         smallButton(name + ".save", "Save", "Save as CSV, PNG or PDF", [=, this] { attempt_([&] { save(kind); }); }),
         smallButton(name + ".remove", "×", "Close this plot",
                     [=, this] {
                         edit([&](DiagnosticsSettings& settings) {
                             settings.plots.erase(settings.plots.begin() + std::ptrdiff_t(index));
                         });
                     })},
        0));
    if (kind == "phase-space" || kind == "section") column->addLayout(axisChoosers(name, kind == "section"));
    const Pane& made = panes_.emplace_back(kind, new TablePlot(PlotColors::screen(), TablePlot::Use::Live), note());
    made.plot->setObjectName(name);
    made.plot->present({});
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

void DiagnosticsStrip::present(const EngineStatus& status) {
    if (!status.diagnostics || std::exchange(shown_, status.diagnostics) == status.diagnostics) return;
    for (const auto& [kind, plot, caption] : panes_) {
        const auto table = shown_->tables.find(kind);
        if (table == shown_->tables.end()) continue;
        plot->present(table->second);
        plot->replot();
        caption->setText(QString::fromStdString(table->second.note));
        caption->setVisible(!table->second.note.empty());
    }
}

void DiagnosticsStrip::save(const std::string& kind) {
    if (!shown_ || !shown_->tables.contains(kind) || shown_->tables.at(kind).rows() == 0)
        throw Error("this plot has nothing to save yet");
    const Table table = shown_->tables.at(kind);  // as it was at the click; the simulation runs on
    const QString path = askWhereToSave(this, "Save the plot or its numbers", QString::fromStdString(kind) + ".png",
                                        {"png", "pdf", "csv"});
    if (path.isEmpty()) return;
    if (path.endsWith(".csv", Qt::CaseInsensitive)) return saveWholeFile(path.toStdString(), csvOf(table));
    savePlot(path, table.title, savedPlotSize, [&](const PlotColors& colors) {
        auto plot = std::make_unique<TablePlot>(colors, TablePlot::Use::Saved);
        plot->present(table);
        return plot;
    });
}

}  // namespace larmor
