#include "panels/thing_panel.h"

#include <fmt/format.h>

#include <QScrollBar>

#include "editing/additions.h"
#include "panels/file_rows.h"
#include "panels/key_rows.h"
#include "panels/slider_row.h"
#include "panels/source_card.h"
#include "support/text.h"

namespace larmor {
namespace {

void addMeshReport(QFormLayout& card, Document& document, const Thing& wall) {
    const auto report = [&document, index = wall.index, latest = std::make_shared<ImportReport>()] {
        if (const scene::Wall& own = document.scene().walls[index]; own.enabled) {
            try {
                *latest = meshReportOf(own.shape, Quantities(document.scene()));
            } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the file has changed since it was checked
            }
        }
        return latest.get();
    };
    addReport(card, wall.path(), report, document);
}

/// Its range is twice the greatest voltage, or what would stop the first source's particles.
void addVoltage(QFormLayout& card, Document& document, const Thing& wall) {
    const Model& model = document.model();
    double reach = model.sources.empty() ? 1000 : usualEnergy(model, {}, 1);
    for (const double voltage : voltagesOf(model, 0)) reach = std::max(reach, 2 * std::abs(voltage));
    const std::string path = wall.path() + ".voltage", end = fmt::format("{:g}", roundedToDigits(reach, 2));
    auto* slider = new SliderRow(document, path, "Voltage", accessTo(path), {"-" + end}, {end});
    slider->setToolTip(tipFor(document, path));
    card.addRow(slider);
}

void addElectrodeReport(QFormLayout& card, Document& document, const Thing& wall) {
    const auto report = [&document, latest = std::make_shared<ImportReport>()] {
        if (const auto& electrodes = document.model().electrodes) *latest = electrodes->report(document.scene());
        return latest.get();
    };
    addReport(card, wall.path() + ".solution", report, document);
}

}  // namespace

ThingPanel::ThingPanel(Document& document) : Panel(document) {
    setObjectName("keys");
    connect(&document, &Document::selected, this, [this] {
        if (this->document().selection().thing == thing_) return;
        rebuild();
        verticalScrollBar()->setValue(0);
    });
    // Queued, since an edit that removes this thing is followed at once by a reload.
    connect(
        &document, &Document::edited, this,
        [this] {
            for (QWidget* child : widget()->findChildren<QWidget*>()) {
                if (auto* boxes = dynamic_cast<EntryRow*>(child)) boxes->refresh();
            }
        },
        Qt::QueuedConnection);
    rebuild();
}

void ThingPanel::present(const EngineStatus& status) {
    if (hits_ != nullptr && thing_.index < status.hits.size())
        hits_->setText(QString::fromStdString(counted(status.hits[thing_.index], "hit")));
}

void ThingPanel::build(QVBoxLayout& column) {
    if (std::exchange(thing_, document().selection().thing) != document().selection().thing) unfolded_.clear();
    hits_ = nullptr;
    if (thing_.list.empty()) return addScene(column);
    QFormLayout& card = *addCard(column);
    if (thing_.list == "plot") return addPlot(card);
    // The list has these.
    std::set<std::string> left{"name", "visible", "enabled"};
    if (thing_.list == "field") {
        left.merge(addFieldRows(card, document(), thing_.index, unfolded_, [this](const std::string& key) {
            unfolded_.insert(key);
            rebuild();
        }));
    }
    if (thing_.list == "source") left.merge(addSourceRows(card, document(), thing_.index));
    if (thing_.list == "wall") {
        const scene::Wall& wall = document().scene().walls[thing_.index];
        if (wall.shape.kind != "plane") left.insert("direction");
        if (wall.shape.kind == "plane" || wall.shape.kind == "mesh" || wall.shape.kind == "tube") left.insert("role");
        if (wall.isElectrode()) addVoltage(card, document(), thing_);
        if (wall.shape.kind == "mesh" && wall.enabled) addMeshReport(card, document(), thing_);
    }
    addKeyRows(card, document(), thing_.path(), left);
    if (thing_.list != "wall") return;
    if (document().scene().walls[thing_.index].isElectrode()) addElectrodeReport(card, document(), thing_);
    card.addRow(hits_ = note());
    hits_->setObjectName(QString::fromStdString(thing_.path() + ".hits"));
}

void ThingPanel::addScene(QVBoxLayout& column) {
    const Scene& scene = document().scene();
    if ((scene.fields.empty() && !document().model().electrodes && !scene.run.spaceCharge) || scene.sources.empty())
        column.addWidget(note(
            "Use Add for a field and a source of particles. Then click a thing in the view, and drag its handles."));
    // These have panels of their own.
    std::set<std::string> left{"run",         "view",       "video",
                               "diagnostics", "parameters", scene.units == Units::Si ? "c" : ""};
    Scene copy = scene;
    for (const Key& key : keysOf(copy).keys) {
        if (std::holds_alternative<Sections>(key.value)) left.insert(key.name);
    }
    addKeyRows(*addCard(column), document(), "", left);
    column.addWidget(heading("Run"));
    addKeyRows(*addCard(column), document(), "run");
}

void ThingPanel::addPlot(QFormLayout& card) {
    const std::string& plot = document().scene().diagnostics.plots[thing_.index];
    std::set<std::string> left{"plots"};
    if (plot != "phase-space") left.insert("phase_space");
    if (plot != "section") left.insert("section");
    if (plot != "section" && plot != "time-of-flight") left.insert({"section_wall", "tracked"});
    if (plot != "phase-space" && plot != "pitch-histogram") left.insert("cone");
    addKeyRows(card, document(), "diagnostics", left);
    auto* text = new QVBoxLayout;
    text->addWidget(
        note("Scroll over a plot to zoom, drag to pan, and double-click to see it all. In a histogram or a phase "
             "space, a left drag "
             "marks those particles in the view, and a right drag pans."));
    card.addRow(text);
}

}  // namespace larmor
