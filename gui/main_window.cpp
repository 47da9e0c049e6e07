#include "main_window.h"

#include <QApplication>
#include <QDockWidget>
#include <QMenuBar>
#include <QSplitter>
#include <QTimer>
#include <QToolBar>

#include "accuracy_dialog.h"
#include "lab_page/lab_page.h"
#include "lab_page/tune_dialog.h"
#include "panels/clip_panel.h"
#include "panels/diagnostics_strip.h"
#include "panels/fields_panel.h"
#include "panels/guide_panel.h"
#include "panels/inspector_panel.h"
#include "panels/launch_panel.h"
#include "panels/particles_panel.h"
#include "panels/timing_panel.h"
#include "panels/view_panel.h"
#include "panels/walls_panel.h"
#include "session.h"
#include "status_bar.h"
#include "view_widget.h"

namespace larmor {

MainWindow::MainWindow(const Scene& scene, const LaunchSettings& launch, const QString& path)
    : engine_({scene, launch}), document_(engine_.started()) {
    copyTimer_.setSingleShot(true);
    copyTimer_.setInterval(1000);
    setPath(path);
    setAcceptDrops(true);
    resize(1600, 900);
    setMinimumSize(960, 540);
    setStatusBar(status_ = new StatusBar);
    addCenter();
    const auto addBar = [this](const QString& name) {
        QToolBar* bar = addToolBar(name);
        bar->setObjectName(name);
        bar->setMovable(false);
        bar->setIconSize({18, 18});
        bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        bar->toggleViewAction()->setVisible(false);
        return bar;
    };
    QToolBar* pageBar = addBar("Pages");
    QToolBar* toolbar = addBar("Toolbar");
    toolbar->addSeparator();
    addDocks();
    addFileActions(*toolbar);
    addEditActions(*toolbar);
    addRunActions(*toolbar);
    addViewActions(*toolbar);
    addShareActions(*toolbar);
    for (QMenu* menu : menuBar()->findChildren<QMenu*>()) {
        for (QAction* action : menu->actions()) {
            if (action->objectName() != "Quit") simulationActions_ << action;
        }
    }
    addPageActions(*pageBar);
    addHelp();
    view_->setFocus();
    connectParts();
    followTheme();
}

void MainWindow::connectParts() {
    connect(&document_, &Document::requested, &engine_, &Engine::request);
    connect(&document_, &Document::requested, failure_->parentWidget(), &QWidget::hide);
    connect(&engine_, &Engine::corrected, this, &MainWindow::correct);
    connect(&engine_, &Engine::failed, this, [this](const QString& message, bool paused) {
        // Pausing asks for another frame, so a lasting failure must not pause again.
        if (paused && (playing_ || message != failure_->text())) setPlaying(false);
        showFailure(message);
    });
    // The last scene runs on, and must not be saved over the file that failed to open. After further edits it is not
    // known which of the two will run, so Save asks.
    connect(&engine_, &Engine::openingFailed, this,
            [this](int revision) { setFile(revision == document_.revision() ? fileBeforeOpening_ : SceneFile()); });
    connect(view_, &ViewWidget::frameShown, this, [this] {
        ++framesSinceRefresh_;
        timing_->record(view_->status());
        const std::shared_ptr<const PickedReport>& picked = view_->status().picked;
        if (std::exchange(picked_, picked ? std::optional(picked->id) : std::nullopt) == picked_) return;
        // Later, since the view is still painting, and to show a dock now would lay the window out under it.
        QTimer::singleShot(0, this, [this] {
            if (picked_ && presented_ == nullptr) {
                inspector_->parentWidget()->show();
                inspector_->parentWidget()->raise();
            }
            refresh();
        });
    });
    connect(view_, &ViewWidget::hovered, this, [this](std::optional<QPointF> place) {
        hovered_ = place;
        showHoveredField();
    });
    connect(&document_, &Document::requested, this, &MainWindow::noteChange);
    connect(&document_, &Document::reloaded, this, &MainWindow::noteChange);
    connect(&document_, &Document::requested, this, &MainWindow::followTheme, Qt::QueuedConnection);
    connect(&document_, &Document::reloaded, this, [this] {
        if (presented_ != nullptr) presentSliders();
    });
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &MainWindow::refresh);
    timer->start(250);
}

MainWindow::~MainWindow() {
    // The widgets refer to the document and the engine, which as members would go first.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(findChildren<QDockWidget*>());
    delete takeCentralWidget();
}

void MainWindow::refresh() {
    const EngineStatus status = view_->status();  // a copy, since any repaint on the way replaces the view's
    if (status.particles == 0) return;
    if (framesSinceRefresh_ > 0 && (sinceRefresh_.seconds() > 0.45 || framesPerSecond_ == 0)) {
        framesPerSecond_ = std::exchange(framesSinceRefresh_, 0) / sinceRefresh_.lap();
    }
    status_->present(status, framesPerSecond_, playing_ && !held_);
    particles_->present(status);
    launch_->present(status);
    walls_->present(status);
    guide_->present(status);
    inspector_->present(status);
    plots_->present(status);
    record_->setText(status.recordedSeconds ? QString("Stop (%1 s)").arg(int(*status.recordedSeconds)) : "Record");
    if (hovered_) showHoveredField();
    timing_->refresh();
    QStringList warnings;
    for (const std::string& warning : status.warnings) warnings << QString::fromStdString(warning);
    warnings_->setText(warnings.join('\n'));
    warnings_->setVisible(!warnings.empty());
}

void MainWindow::correct(const Request& running) {
    // The control that waits for a dialog would be rebuilt under it, and an import is in the middle of an edit.
    if (QApplication::activeModalWidget() != nullptr)
        return QTimer::singleShot(100, this, [this, running] { correct(running); });
    attempt([&] { document_.correct(running); });
}

void MainWindow::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        showFailure(causeOf(error));
    }
}

void MainWindow::showFailure(const QString& message) {
    failure_->setText(message);
    failure_->parentWidget()->show();
}

void MainWindow::setPlaying(bool playing) {
    playing_ = playing;
    play_->setText(playing ? "Pause" : "Play");
    play_->setIcon(iconOf(playing ? Icon::Pause : Icon::Play));
    framesSinceRefresh_ = 0;
    sinceRefresh_.lap();
    engine_.post([runs = playing && !held_](LiveScene& live) { live.setPlaying(runs); });
}

void MainWindow::hold(bool held) {
    held_ = held;
    setPlaying(playing_);
}

void MainWindow::tune() {
    if (view_->status().particles == 0) return;
    auto* dialog = new TuneDialog(document_, view_->status(), this);
    connect(dialog, &TuneDialog::measured, this, [this] { hold(false); });
    holdFor(dialog);
}

void MainWindow::holdFor(QDialog* dialog) {
    hold(true);
    connect(dialog, &QDialog::finished, this, [this] { hold(false); });
    dialog->open();
}

void MainWindow::checkAccuracy() {
    if (view_->status().particles > 0) (new AccuracyDialog(document_, view_->status(), this))->open();
}

LabPage& MainWindow::showLab() {
    if (lab_ == nullptr) {
        pages_->addWidget(lab_ = new LabPage(document_.launch()));
        // Even drawing the view would disturb a measurement.
        connect(&lab_->job(), &BackgroundJob::runningChanged, simulationPage_, &QAction::setDisabled);
    }
    showPage(true);
    return *lab_;
}

void MainWindow::showPage(bool lab) {
    if (lab == (pages_->currentIndex() == 1)) return;
    (lab ? labPage_ : simulationPage_)->setChecked(true);
    setPresenting(false);
    hold(lab);
    if (lab) {
        simulationLayout_ = saveState();
        for (QDockWidget* dock : findChildren<QDockWidget*>()) dock->hide();
        findChild<QToolBar*>("Toolbar")->hide();
    }
    // A stack is as wide as its widest page, which would leave the docks no room.
    const auto policy = lab ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    lab_->setSizePolicy(policy, policy);
    pages_->setCurrentIndex(int(lab));
    statusBar()->setVisible(!lab);
    if (!lab) restoreLayout();
    for (QAction* action : simulationActions_) action->setEnabled(!lab);
    if (!lab) document_.reload();  // Undo and Redo may have nothing to do
}

void MainWindow::restoreLayout() {
    // Qt 6.4 crashes if showing one tab bar lays the window out while it goes through the others.
    layout()->setEnabled(false);
    restoreState(simulationLayout_);
    layout()->setEnabled(true);
    layout()->update();
}

/// On the slice if there is one, or else on the plane through the camera's target that faces the eye.
void MainWindow::showHoveredField() {
    const Camera& camera = view_->status().camera;
    const ViewSettings& view = document_.scene().view;
    std::optional<Vec3d> point;
    if (hovered_) {
        const Vec3d normal{double(view.sliceAxis == Axis::X), double(view.sliceAxis == Axis::Y),
                           double(view.sliceAxis == Axis::Z)};
        const bool onSlice = view.slice != ShownFields::None && std::abs(dot(normal, camera.towardEye())) > 0.1;
        point = onSlice ? camera.pointAt(*hovered_, view_->size(), document_.model().view.sliceAt * normal, normal)
                        : camera.pointAt(*hovered_, view_->size(), camera.target, camera.towardEye());
    }
    status_->presentField(document_.model(), point, view_->status().time);
}

void MainWindow::addCenter() {
    view_ = new ViewWidget(engine_);
    warnings_ = new QLabel;
    warnings_->setObjectName("warnings");
    failure_ = new QLabel;
    failure_->setObjectName("failure.text");
    for (QLabel* label : {warnings_, failure_}) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    auto* banner = new QFrame;
    banner->setObjectName("failure");
    banner->setLayout(row({failure_, smallButton("failure.close", "×", "Dismiss", [banner] { banner->hide(); })}, 0));
    auto* center = new QWidget;
    auto* column = new QVBoxLayout(center);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(banner);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(view_);
    splitter->addWidget(plots_ = new DiagnosticsStrip(document_, std::bind_front(&MainWindow::attempt, this)));
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({540, 280});
    column->addWidget(splitter, 1);
    column->addWidget(warnings_);
    banner->hide();
    warnings_->hide();
    pages_ = new QStackedWidget;
    pages_->addWidget(center);
    setCentralWidget(pages_);
}

void MainWindow::addDocks() {
    const auto dock = [this](const QString& title, QWidget* contents, Qt::DockWidgetArea area) {
        auto* widget = new QDockWidget(title, this);
        widget->setObjectName(title);
        widget->setWidget(contents);
        addDockWidget(area, widget);
        return widget;
    };
    QDockWidget* fields = dock("Fields", new FieldsPanel(document_), Qt::LeftDockWidgetArea);
    QDockWidget* guide = dock("Guide", guide_ = new GuidePanel(document_), Qt::LeftDockWidgetArea);
    tabifyDockWidget(fields, dock("Walls", walls_ = new WallsPanel(document_), Qt::LeftDockWidgetArea));
    tabifyDockWidget(
        fields, dock("Clip", clip_ = new ClipPanel(document_, engine_, view_->status(), [this] { showExportDialog(); }),
                     Qt::LeftDockWidgetArea));
    tabifyDockWidget(guide,
                     dock("Inspector", inspector_ = new InspectorPanel(document_, engine_), Qt::LeftDockWidgetArea));
    QDockWidget* particles = dock("Particles", particles_ = new ParticlesPanel(document_), Qt::RightDockWidgetArea);
    QDockWidget* timing = dock("Timing", scrolling(timing_ = new TimingPanel), Qt::RightDockWidgetArea);
    tabifyDockWidget(particles,
                     dock("View", new ViewPanel(document_, engine_, view_->status()), Qt::RightDockWidgetArea));
    tabifyDockWidget(particles, dock("Launch",
                                     launch_ = new LaunchPanel(
                                         document_, [this] { tune(); }, [this] { checkAccuracy(); }),
                                     Qt::RightDockWidgetArea));
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    fields->raise();
    guide->raise();
    particles->raise();
    resizeDocks({fields, particles}, {400, 350}, Qt::Horizontal);
    resizeDocks({fields, guide}, {450, 350}, Qt::Vertical);
    resizeDocks({particles, timing}, {470, 330}, Qt::Vertical);
}

}  // namespace larmor
