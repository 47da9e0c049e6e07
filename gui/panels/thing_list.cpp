#include "panels/thing_list.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QMenu>
#include <QScrollBar>
#include <QTimer>

#include "editing/additions.h"
#include "editing/body.h"
#include "editing/ion_optics.h"
#include "panels/file_rows.h"
#include "scene/field_library.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

constexpr int rowHeight = 20;

}  // namespace

ThingList::ThingList(Document& document, Engine& engine, const EngineStatus& status)
    : document_(document),
      engine_(engine),
      status_(status),
      duplicate_(smallButton("thing.duplicate", "Duplicate", "Add a copy beside it (Ctrl+D)",
                             [this] { duplicateSelected(); })),
      remove_(smallButton("thing.remove", "Delete", "Remove it, with any measure or tally of it (Del)",
                          [this] { removeSelected(); })) {
    QToolButton* add =
        smallButton("thing.add", "+ Add", "Add a field, a source, a wall, a solid, a note or a plot", [] {});
    add->setMenu(makeAddMenu());
    add->setPopupMode(QToolButton::InstantPopup);
    list_->setObjectName("things");
    list_->setColumnCount(Columns);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setMinimumHeight(2 * rowHeight);
    list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    auto* top = row({add, duplicate_, remove_, new QWidget}, 3);
    top->setSpacing(0);
    for (const auto& [column, text] : {std::pair(Kind, ""), {Drawn, "Show"}, {On, "On"}}) {
        list_->header()->resizeSection(column, column == Kind ? 68 : 36);
        if (column == Kind) continue;
        QLabel* label = note(text);
        label->setFixedWidth(36);
        label->setIndent(column == On ? 5 : 0);
        top->addWidget(label);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 4, 10, 0);
    column->setSpacing(2);
    column->addLayout(top);
    column->addWidget(error_);
    column->addWidget(list_, 1);

    auto* renaming = new QAction(list_);
    renaming->setShortcut(Qt::Key_F2);
    renaming->setShortcutContext(Qt::WidgetShortcut);
    list_->addAction(renaming);
    connect(renaming, &QAction::triggered, this, [this] { list_->editItem(list_->currentItem(), Name); });
    connect(list_, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item, int clicked) {
        if (clicked == Name) list_->editItem(item, Name);
    });
    const auto select = [this](QTreeWidgetItem* item) {
        if (item != nullptr) document_.select(Thing(things_.at(list_->indexOfTopLevelItem(item))));
    };
    connect(list_, &QTreeWidget::itemClicked, this, select);
    connect(list_, &QTreeWidget::currentItemChanged, this, select);
    connect(list_, &QTreeWidget::itemChanged, this,
            [this](QTreeWidgetItem* item, int changed) { apply(*item, changed); });
    connect(&document, &Document::reloaded, this, &ThingList::fill);
    connect(&document, &Document::selected, this, &ThingList::showSelection);
    fill();
}

int ThingList::heightFor(int fewest, int most) const {
    return 34 + rowHeight * std::clamp(int(things_.size()), fewest, most);
}

QAction* ThingList::offer(QMenu& menu, const QString& name, const QString& text, const Addition& addition) {
    QAction* action = menu.addAction(text, this, [this, addition] { add(addition); });
    action->setObjectName("add." + name);
    return action;
}

QMenu* ThingList::makeAddMenu() {
    auto* menu = new QMenu(this);
    const auto field = [](const Field& own) {
        return [own](Scene& scene, const Sphere& inView) { return addField(scene, own, inView); };
    };
    offer(*menu, "coil", "Coil", [](Scene& scene, const Sphere& inView) {
        Field coil{.type = FieldType::Model, .model = "current-loop"};
        if (scene.units == Units::Si) coil.settings["current"] = {"100 kA"};  // which holds protons of some 100 eV
        return addField(scene, coil, inView);
    });
    offer(*menu, "uniform", "Uniform field", field({FieldType::Uniform}));
    offer(*menu, "formula", "Field from a formula", field({FieldType::Formula}));
    QMenu* models = menu->addMenu("Field from the library");
    models->setToolTipsVisible(true);
    for (const FieldModel& model : fieldLibrary()) {
        offer(*models, model.name.c_str(), model.title.c_str(), field({.type = FieldType::Model, .model = model.name}))
            ->setToolTip("<p>" + escaped(model.description) + "</p>");
    }
    menu->addAction("Field from a file...", this,
                    [this, field] {
                        if (const FileKeys file = askForFile(window(), "Add the field in"); !file.empty())
                            add(field({.type = FieldType::File, .file = file}));
                    })
        ->setObjectName("add.field.file");
    menu->addSeparator();
    offer(*menu, "source", "Source of particles",
          [this](Scene& scene, const Sphere& inView) { return addSource(scene, document_.model(), inView); });
    offer(*menu, "beam", "Beam, with a screen",
          [this](Scene& scene, const Sphere& /*inView*/) { return addBeam(scene, document_.model()); });
    menu->addAction("Particles from a file...", this,
                    [this] {
                        if (const FileKeys file = askForFile(window(), "Add the particles in"); !file.empty())
                            add([&](Scene& scene, const Sphere& /*inView*/) { return addSourcesIn(scene, file); });
                    })
        ->setObjectName("add.source.file");
    menu->addSeparator();
    const auto wall = [this](const char* shape, WallAction action) {
        return [=, this](Scene& scene, const Sphere& inView) {
            return addWall(scene, document_.model(), inView, shape, action);
        };
    };
    offer(*menu, "wall", "Wall", wall("cylinder", WallAction::Absorb));
    menu->addAction("Wall from a mesh file...", this,
                    [this] {
                        const QString path = QFileDialog::getOpenFileName(
                            window(), "Add the wall in", {}, "Meshes (*.stl *.obj *.ply *.STL *.OBJ *.PLY)");
                        if (!path.isEmpty()) addMesh(path);
                    })
        ->setObjectName("add.wall.file");
    for (const auto& [shape, text] : {std::pair("tube", "Electrode: tube"), {"plane", "Electrode: plate with a hole"}})
        offer(*menu, QString("electrode.") + shape, text, [this, shape](Scene& scene, const Sphere& /*inView*/) {
            return addElectrode(scene, document_.model(), shape);
        });
    offer(*menu, "detector", "Detector plane", wall("plane", WallAction::Detect));
    offer(*menu, "collision", "Plasma to collide with",
          [](Scene& scene, const Sphere& /*inView*/) { return addPlasma(scene); });
    offer(*menu, "gas", "Gas to collide with", [](Scene& scene, const Sphere& /*inView*/) { return addGas(scene); });
    offer(*menu, "solid", "Solid, for looks",
          [this](Scene& scene, const Sphere& inView) { return addSolid(scene, document_.model(), inView); });
    QMenu* notes = menu->addMenu("Note");
    const auto offerNote = [&](const QString& name, const QString& text, const scene::Note& note) {
        offer(*notes, "note." + name, text,
              [=, this](Scene& scene, const Sphere& /*inView*/) { return addNote(scene, note, status_.camera); });
    };
    offerNote("label", "Label", {.text = "label"});
    offerNote("arrow", "Arrow", {.text = "v_d", .vector = {{{"1"}, {"0"}, {"0"}}}});
    for (const NotedField of : {NotedField::Magnetic, NotedField::Electric, NotedField::Gravity}) {
        const QString name = QString::fromStdString(notedFieldNames[std::size_t(of)]);
        offerNote(name, "Arrow of " + name, {.of = of});
    }
    menu->addSeparator();
    QMenu* plots = menu->addMenu("Plot");
    QMenu* histograms = menu->addMenu("Histogram");
    for (const std::string& plot : plotChoicesOf({})) {
        const std::size_t suffix = plot.find("-histogram");
        const auto observable = std::ranges::find(observables(), plot.substr(0, suffix), &ObservableInfo::name);
        offer(suffix == std::string::npos ? *plots : *histograms, ("plot." + plot).c_str(),
              QString::fromStdString(suffix == std::string::npos ? plotLabelOf(plot, {}) : observable->label),
              [plot](Scene& scene, const Sphere& /*inView*/) { return addPlot(scene, plot); });
    }
    offer(*menu, "tally", "Tally", [](Scene& scene, const Sphere& /*inView*/) { return addTally(scene); });
    offer(*menu, "measure", "Measure", [](Scene& scene, const Sphere& /*inView*/) { return addMeasure(scene); });
    return menu;
}

void ThingList::add(const Addition& addition) {
    const Sphere inView{status_.camera.target, status_.camera.radius};
    const bool first = bodiesOf(document_.scene()).empty();
    Thing added;
    const std::optional<InputError> error =
        document_.edit([&](Scene& scene) { added = addition(scene, inView); }, Rebuild::Yes);
    if (error) return error_->report(error);
    document_.select(added);
    const std::optional<Body> body = bodyOf(document_.scene(), added);
    if (body && body->reach() > 0 &&
        (first || length(body->center - inView.center) + body->reach() > 1.2 * inView.radius))
        engine_.post([first](LiveScene& live) {
            live.stage().fitApparatus();
            if (first) live.stage().rig.camera.zoom(0.5);  // room for what comes next
        });
}

void ThingList::addMesh(const QString& path) {
    add([&](Scene& scene, const Sphere& /*inView*/) { return addMeshWall(scene, path.toStdString()); });
}

void ThingList::duplicateSelected() {
    if (duplicate_->isEnabled())
        add([this](Scene& scene, const Sphere& inView) { return addCopy(scene, document_.selection().thing, inView); });
}

void ThingList::removeSelected() {
    const Thing thing = document_.selection().thing;
    if (thing.list.empty()) return;
    if (const auto error = document_.edit([&](Scene& scene) { remove(scene, thing); }, Rebuild::Yes))
        return error_->report(error);
    document_.select({});
}

void ThingList::apply(QTreeWidgetItem& item, int column) {
    const Thing thing = things_.at(list_->indexOfTopLevelItem(&item));
    const std::optional<InputError> error = document_.edit([&](Scene& scene) {
        if (column == Name) return rename(scene, thing, item.text(Name).trimmed().toStdString());
        *flagOf(scene, thing, column == Drawn ? "visible" : "enabled") = item.checkState(column) == Qt::Checked;
    });
    document_.reload();
    error_->report(error);
}

void ThingList::fill() {
    error_->report({});
    Scene scene = document_.scene();
    things_ = thingsOf(scene);
    const QSignalBlocker quiet(list_);
    // The items stay, since one may be in the middle of the signal that led here.
    while (list_->topLevelItemCount() > std::ssize(things_)) delete list_->topLevelItem(list_->topLevelItemCount() - 1);
    for (int i = 0; const Thing& thing : things_) {
        QTreeWidgetItem* item = i < list_->topLevelItemCount() ? list_->topLevelItem(i) : new QTreeWidgetItem(list_);
        ++i;
        const bool* enabled = flagOf(scene, thing, "enabled");
        item->setText(Name, QString::fromStdString(nameOf(scene, thing)));
        item->setText(Kind, QString::fromStdString(thing.list));
        item->setForeground(Name, enabled == nullptr || *enabled ? theme::text : theme::quietText);
        item->setForeground(Kind, theme::quietText);
        item->setSizeHint(Name, {0, rowHeight});
        item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsUserCheckable |
                       (thing.list.empty() || thing.list == "plot" ? Qt::NoItemFlags : Qt::ItemIsEditable));
        item->setToolTip(Name, item->flags().testFlag(Qt::ItemIsEditable) ? "Double-click or F2 to rename" : "");
        for (const auto& [column, flag] :
             {std::pair<Column, const bool*>(Drawn, flagOf(scene, thing, "visible")), {On, enabled}})
            item->setData(column, Qt::CheckStateRole,
                          flag == nullptr ? QVariant() : QVariant(*flag ? Qt::Checked : Qt::Unchecked));
    }
    showSelection();
}

void ThingList::showSelection() {
    const Thing& thing = document_.selection().thing;
    const QSignalBlocker quiet(list_);
    list_->setCurrentItem(list_->topLevelItem(int(std::ranges::find(things_, thing) - things_.begin())));
    remove_->setEnabled(!thing.list.empty());
    duplicate_->setEnabled(!thing.list.empty() && thing.list != "plot");
}

}  // namespace larmor
