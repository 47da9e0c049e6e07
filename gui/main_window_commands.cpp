// The part of MainWindow that fills the menus and the toolbars.
#include <QActionGroup>
#include <QFileDialog>
#include <QMenuBar>
#include <QToolBar>

#include "editing/additions.h"
#include "editing/view_editor.h"
#include "gallery.h"
#include "help.h"
#include "main_window.h"
#include "panels/clip_panel.h"
#include "panels/thing_list.h"
#include "panels/transport_bar.h"
#include "panels/view_panel.h"
#include "scene/loader.h"
#include "session.h"
#include "view_widget.h"

namespace larmor {

QAction* MainWindow::addCommand(QMenu& menu, QToolBar* toolbar, const QString& text, std::optional<Icon> icon,
                                const QKeySequence& keys, const std::function<void()>& triggered) {
    // Nothing may open a dialog in a lecture, or change the scene unseen.
    const bool inLecture = !text.endsWith("...") &&
                           (QStringList{"&Run", "&View", "&Page"}.contains(menu.title()) ||
                            QStringList{"Present", "Undo", "Redo", "Copy the view", "Quit"}.contains(text)) &&
                           text != "Side panel";
    QAction* action = menu.addAction(text, keys, this, [this, triggered, inLecture] {
        if (inLecture || lecture_ == nullptr) attempt(triggered);
    });
    action->setObjectName(action->iconText());
    if (icon) action->setIcon(iconOf(*icon));
    if (!keys.isEmpty()) action->setToolTip(action->iconText() + " (" + keys.toString(QKeySequence::NativeText) + ")");
    addAction(action);  // so that its keys work while the menus are hidden
    if (toolbar != nullptr) toolbar->addAction(action);
    return action;
}

QAction* MainWindow::addSwitch(QMenu& menu, QToolBar* toolbar, const QString& text, std::optional<Icon> icon,
                               const QKeySequence& keys, const std::function<bool(const Scene&)>& isOn,
                               const std::function<void(Scene&, bool)>& set) {
    QAction* action = addCommand(menu, toolbar, text, icon, keys, [=, this] {
        document_.edit([&](Scene& scene) { set(scene, !isOn(scene)); }, Rebuild::Yes);
    });
    action->setCheckable(true);
    const auto present = [=, this] { action->setChecked(isOn(document_.scene())); };
    connect(&document_, &Document::edited, this, present);
    connect(&document_, &Document::reloaded, this, present);
    present();
    return action;
}

void MainWindow::addFileActions(QToolBar& toolbar) {
    QMenu& file = *menuBar()->addMenu("&File");
    addCommand(file, &toolbar, "New", Icon::New, QKeySequence::New,
               [this] { open(emptyScene(), {.awaitsDuration = true}); });
    addCommand(file, &toolbar, "Gallery...", Icon::Scenes, Qt::CTRL | Qt::Key_G, [this] {
        (new Gallery([this](const std::string& name) { attempt([&] { openBuiltIn(name); }); }, this))->open();
    });
    QMenu& scenes = *file.addMenu("Scenes");
    for (const std::string& name : builtInSceneNames()) {
        const Scene scene = loadBuiltInScene(name);
        addCommand(scenes, nullptr, QString::fromStdString(scene.title), {}, {}, [this, name] {
            openBuiltIn(name);
        })->setObjectName(QString::fromStdString(name));
    }
    addCommand(file, &toolbar, "Open...", Icon::Open, QKeySequence::Open, [this] {
        const QString path =
            QFileDialog::getOpenFileName(this, "Open a scene, or a file of fields or particles", file_.state().path,
                                         "All files (*);;Scenes and their pictures (*.toml *.png)");
        if (!path.isEmpty()) openFile(path);
    });
    QMenu* recent = file.addMenu("Recent");
    recent->setObjectName("Recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecentFiles(*recent); });
    addCommand(file, &toolbar, "Save", Icon::Save, QKeySequence::Save, [this] { save(file_.state().path); });
    addCommand(file, nullptr, "Save as...", {}, Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { save({}); });
    addCommand(file, nullptr, "Export particles...", {}, Qt::CTRL | Qt::SHIFT | Qt::Key_E,
               [this] { showParticlesDialog(); });
    file.addSeparator();
    addCommand(file, nullptr, "Quit", {}, Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::addEditActions(QToolBar& toolbar) {
    QMenu& edit = *menuBar()->addMenu("&Edit");
    QAction* undo = addCommand(edit, &toolbar, "Undo", Icon::Undo, QKeySequence::Undo, [this] { document_.undo(); });
    QAction* redo =
        addCommand(edit, &toolbar, "Redo", Icon::Redo, Qt::CTRL | Qt::SHIFT | Qt::Key_Z, [this] { document_.redo(); });
    redo->setShortcuts({redo->shortcut(), Qt::CTRL | Qt::Key_Y});
    for (QAction* action : {undo, redo}) action->setPriority(QAction::LowPriority);
    const auto present = [=, this] {
        undo->setEnabled(document_.canUndo());
        redo->setEnabled(document_.canRedo());
    };
    connect(&document_, &Document::requested, this, present);
    connect(&document_, &Document::reloaded, this, present);
    present();
    edit.addSeparator();
    addCommand(edit, nullptr, "Duplicate", {}, Qt::CTRL | Qt::Key_D, [this] { list_->duplicateSelected(); });
    addCommand(edit, nullptr, "Delete", {}, Qt::Key_Delete, [this] {
        if (document_.selection().chosen) list_->removeSelected();
    });
    QAction* aim = addCommand(edit, &toolbar, "Aim", Icon::Aim, Qt::Key_A, [] {});
    aim->setCheckable(true);
    aim->setToolTip("Drag in the view to aim one particle; a longer drag makes it faster (A, or drag with Ctrl)");
    connect(aim, &QAction::toggled, editor_, &ViewEditor::setAiming);
    addCommand(edit, nullptr, "Add a keyframe", {}, Qt::Key_K, [this] {
        showTab(clip_);
        clip_->addKeyframe();
    });
}

void MainWindow::addRunActions() {
    QMenu& run = *menuBar()->addMenu("&Run");
    QToolBar& toolbar = transport_->buttons();
    play_ = addCommand(run, &toolbar, "Pause", Icon::Pause, Qt::Key_Space, [this] { setPlaying(!playing_); });
    // With its word, as wide for Play as for Pause.
    connect(&toolbar, &QToolBar::toolButtonStyleChanged, this,
            [button = toolbar.widgetForAction(play_)](Qt::ToolButtonStyle style) {
                button->setMinimumWidth(style == Qt::ToolButtonIconOnly ? 0 : 84);
            });
    addCommand(run, &toolbar, "Step", Icon::Step, Qt::Key_Period, [this] {
        setPlaying(false);
        engine_.post(&LiveScene::requestStep);
    });
    addCommand(run, &toolbar, "Reset", Icon::Reset, Qt::CTRL | Qt::Key_R, [this] { document_.relaunch(); });
    run.addSeparator();
    addCommand(run, nullptr, "Check accuracy...", {}, {}, [this] { checkAccuracy(); });
}

void MainWindow::addViewActions(QToolBar& toolbar) {
    QMenu& view = *menuBar()->addMenu("&View");
    toolbar.addSeparator();
    addCommand(view, &toolbar, "Fit", Icon::Fit, Qt::Key_F,
               [this] { engine_.post([](LiveScene& live) { live.stage().fit(); }); });
    const auto addFlag = [&](QToolBar* bar, const QString& text, std::optional<Icon> icon, Qt::Key key,
                             bool ViewSettings::* flag) {
        return addSwitch(
            view, bar, text, icon, key, [flag](const Scene& scene) { return scene.view.*flag; },
            [flag](Scene& scene, bool on) { scene.view.*flag = on; });
    };
    addFlag(&toolbar, "Follow", Icon::Follow, Qt::Key_W, &ViewSettings::follow)
        ->setToolTip("Keep the particles in view as they drift (W)");
    connect(view_, &ViewWidget::panned, this,
            [this] { document_.edit([](Scene& scene) { scene.view.follow = false; }); });
    addFlag(nullptr, "Orthographic", {}, Qt::Key_O, &ViewSettings::orthographic);
    addFlag(nullptr, "The (r, z) plane", {}, Qt::Key_C, &ViewSettings::rz);
    for (const Axis axis : {Axis::X, Axis::Y, Axis::Z}) {
        addCommand(view, nullptr, QString::fromStdString("Look along " + axisNames[std::size_t(axis)]), {},
                   Qt::Key_X + int(axis), [this, axis] { lookAlong(axis, document_, engine_); });
    }
    addSwitch(
        view, nullptr, "Turntable", {}, Qt::Key_R,
        [this](const Scene& /*scene*/) { return document_.model().view.turntable != 0; },
        [](Scene& scene, bool on) { scene.view.turntable = {on ? "12 deg" : "0 deg"}; });
    view.addSeparator();
    addSwitch(
        view, nullptr, "Trails", {}, Qt::Key_T, [](const Scene& scene) { return scene.view.trails > 0; },
        [](Scene& scene, bool on) { scene.view.trails = on ? 12 : 0; });
    addSwitch(
        view, nullptr, "Field lines", {}, Qt::Key_L,
        [](const Scene& scene) { return scene.view.fieldLines != ShownFields::None; },
        [](Scene& scene, bool on) { scene.view.fieldLines = on ? ShownFields::Both : ShownFields::None; });
    addFlag(nullptr, "Glow", {}, Qt::Key_G, &ViewSettings::glow);
    addSwitch(
        view, &toolbar, "Plots", Icon::Plots, Qt::Key_P,
        [](const Scene& scene) { return !scene.diagnostics.plots.empty(); },
        [hidden = std::vector<std::string>{"energy", "energy-histogram"}](Scene& scene, bool on) mutable {
            if (!on) hidden = scene.diagnostics.plots;
            std::erase_if(hidden, [known = plotChoicesOf(scene)](const std::string& plot) {
                return std::ranges::count(known, plot) == 0;
            });
            if (on && hidden.empty()) hidden = {"energy"};
            scene.diagnostics.plots = on ? hidden : std::vector<std::string>();
        });
    addSwitch(
        view, nullptr, "Light theme", {}, Qt::CTRL | Qt::Key_L,
        [](const Scene& scene) { return scene.view.theme == Theme::Light; },
        [this](Scene& scene, bool on) {
            scene.view.theme = on ? Theme::Light : Theme::Auto;
            if (session_) session_->settings.setValue("light", on);
        });
    addCommand(view, nullptr, "Stop presenting, or deselect", {}, Qt::Key_Escape, [this] {
        if (lecture_ != nullptr) return setPresenting(false);
        findChild<QAction*>("Aim")->setChecked(false);
        if (document_.selection().chosen) document_.select({});
        engine_.post([](LiveScene& live) {
            live.stage().pick({});
            live.stage().shading.highlight({});
        });
    });
    view.addSeparator();
    addCommand(view, nullptr, "Side panel", {}, Qt::Key_F9, [this] { side_->setVisible(side_->isHidden()); });
}

void MainWindow::addShareActions(QToolBar& toolbar) {
    QMenu& share = *menuBar()->addMenu("&Share");
    toolbar.addSeparator();
    addCommand(share, &toolbar, "Export...", Icon::Screenshot, Qt::CTRL | Qt::Key_E, [this] { showExportDialog(); });
    record_ = addCommand(share, &toolbar, "Record", Icon::Record, Qt::CTRL | Qt::SHIFT | Qt::Key_R,
                         [this] { toggleRecording(); });
    addCommand(share, nullptr, "Screenshot...", {}, Qt::Key_F12, [this] { saveScreenshot(); });
    addCommand(share, nullptr, "Copy the view", {}, Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] { copyPicture(); });
    addCommand(share, &toolbar, "Present", Icon::Present, Qt::Key_F11, [this] { setPresenting(lecture_ == nullptr); });
    addCommand(share, nullptr, "Present several scenes...", {}, {}, [this] { askForLecture(); });
}

void MainWindow::addPageActions(QToolBar& toolbar) {
    QMenu& menu = *menuBar()->addMenu("&Page");
    simulationPage_ =
        addCommand(menu, &toolbar, "Simulation", Icon::Orbit, Qt::CTRL | Qt::Key_1, [this] { showPage(false); });
    labPage_ = addCommand(menu, &toolbar, "Kernel lab", Icon::Bars, Qt::CTRL | Qt::Key_2, [this] { showLab(); });
    auto* group = new QActionGroup(this);
    for (QAction* action : {simulationPage_, labPage_}) group->addAction(action)->setCheckable(true);
    simulationPage_->setChecked(true);
}

void MainWindow::addHelp() {
    QMenu& help = *menuBar()->addMenu("&Help");
    addCommand(help, nullptr, "Mouse and keys", {}, Qt::Key_F1, [this] { showShortcuts(*this); });
    addCommand(help, nullptr, "Formulas", {}, {}, [this] { showFormulaHelp(*this); });
    addCommand(help, nullptr, "About Larmor", {}, {}, [this] { showAbout(*this); });
}

}  // namespace larmor
