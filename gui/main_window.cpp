#include "main_window.h"

#include <QApplication>
#include <QMenuBar>
#include <QScreen>
#include <QSplitter>
#include <QTimer>
#include <QToolBar>

#include "accuracy_dialog.h"
#include "editing/view_editor.h"
#include "lab_page/lab_page.h"
#include "lab_page/tune_dialog.h"
#include "lecture.h"
#include "panels/clip_panel.h"
#include "panels/diagnostics_strip.h"
#include "panels/guide_panel.h"
#include "panels/inspector_panel.h"
#include "panels/launch_panel.h"
#include "panels/sliders_panel.h"
#include "panels/text_panel.h"
#include "panels/thing_list.h"
#include "panels/thing_panel.h"
#include "panels/timing_panel.h"
#include "panels/transport_bar.h"
#include "panels/view_panel.h"
#include "scene/loader.h"
#include "session.h"
#include "status_bar.h"
#include "view_widget.h"

namespace larmor {

MainWindow::MainWindow(const Scene& scene, const LaunchSettings& launch, const QString& path)
    : engine_({scene, launch}), document_(engine_.started(), scene) {
    copyTimer_.setSingleShot(true);
    copyTimer_.setInterval(1000);
    connect(&file_, &SceneFile::changed, this, &MainWindow::noteChange);
    const std::optional<std::string> builtIn = builtInSceneNamed(path.toStdString());
    file_.setState(builtIn ? SceneFile::State() : SceneFile::read(path));
    document_.setOrigin(builtIn ? SceneText{.text = builtInSceneText(*builtIn), .fromGallery = true}
                                : SceneFile::textOf(file_.state()));
    setAcceptDrops(true);
    constexpr QSize frame(0, 40);  // for the title bar
    resize(QSize(1600, 900).boundedTo(screen()->availableSize() - frame));
    setMinimumSize(960, 540);
    setStatusBar(status_ = new StatusBar([this] { showTab(timing_); }));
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
    pageBar_ = addBar("Pages");
    toolbar_ = addBar("Toolbar");
    toolbar_->addSeparator();
    addFileActions(*toolbar_);
    addEditActions(*toolbar_);
    addRunActions();
    addViewActions(*toolbar_);
    addShareActions(*toolbar_);
    for (QMenu* menu : menuBar()->findChildren<QMenu*>()) {
        for (QAction* action : menu->actions()) {
            if (action->objectName() != "Quit") simulationActions_ << action;
        }
    }
    addPageActions(*pageBar_);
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
    connect(&engine_, &Engine::openingFailed, this, [this](int revision) {
        file_.setState(revision == document_.revision() ? fileBeforeOpening_ : SceneFile::State());
    });
    connect(view_, &ViewWidget::frameShown, this, [this] {
        ++framesSinceRefresh_;
        timing_->record(view_->status());
        editor_->followCamera();
        const std::shared_ptr<const PickedReport>& picked = view_->status().picked;
        if (std::exchange(picked_, picked ? std::optional(picked->id) : std::nullopt) == picked_) return;
        // Later, since the view is still painting, and to show a tab now would lay the window out under it.
        QTimer::singleShot(0, this, [this] {
            if (!picked_ && side_->currentWidget() == inspector_) showTab(list_);
            side_->setTabVisible(side_->indexOf(inspector_), picked_.has_value());
            if (picked_) showTab(inspector_);
            refresh();
        });
    });
    connect(view_, &ViewWidget::hovered, this, [this](std::optional<QPointF> place) {
        hovered_ = place;
        showHoveredField();
    });
    connect(&file_, &SceneFile::failed, this, &MainWindow::showFailure);
    connect(editor_, &ViewEditor::refused, this, &MainWindow::showFailure);
    connect(&document_, &Document::opened, this, &MainWindow::shareSide, Qt::QueuedConnection);
    connect(&document_, &Document::selected, this, [this] {
        if (!document_.selection().thing.list.empty() && side_->currentWidget() != text_) showTab(list_);
    });
    connect(&document_, &Document::requested, this, &MainWindow::noteChange);
    connect(&document_, &Document::reloaded, this, &MainWindow::noteChange);
    connect(&document_, &Document::requested, this, &MainWindow::followTheme, Qt::QueuedConnection);
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &MainWindow::refresh);
    timer->start(250);
}

MainWindow::~MainWindow() {
    // The widgets refer to the document and the engine, which as members would go first.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
}

void MainWindow::refresh() {
    const EngineStatus status = view_->status();  // a copy, since any repaint on the way replaces the view's
    if (status.generation == 0) return;
    if (framesSinceRefresh_ > 0 && (sinceRefresh_.seconds() > 0.45 || framesPerSecond_ == 0)) {
        framesPerSecond_ = std::exchange(framesSinceRefresh_, 0) / sinceRefresh_.lap();
    }
    status_->present(status, framesPerSecond_, timing_->rate(), playing_ && !held_);
    sliders_->present(status);
    transport_->present(status);
    if (lecture_ != nullptr) lecture_->present(status);
    launch_->present(status);
    keys_->present(status);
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
    findChild<QToolBar*>("Toolbar")->setVisible(!lab);
    // A stack is as wide as its widest page.
    const auto policy = lab ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    lab_->setSizePolicy(policy, policy);
    pages_->setCurrentIndex(int(lab));
    statusBar()->setVisible(!lab);
    for (QAction* action : simulationActions_) action->setEnabled(!lab);
    if (!lab) document_.reload();  // Undo and Redo may have nothing to do
}

void MainWindow::showTab(QWidget* within) {
    for (int i = 0; i < side_->count(); ++i) {
        if (side_->widget(i)->isAncestorOf(within)) side_->setCurrentIndex(i);
    }
}

void MainWindow::showEvent(QShowEvent* event) {
    if (!event->spontaneous()) QTimer::singleShot(0, this, &MainWindow::shareSide);
}

void MainWindow::resizeEvent(QResizeEvent* event) {
    // The words go before any command would fold away into a menu.
    if (toolbar_->toolButtonStyle() != Qt::ToolButtonIconOnly) toolbarWithWords_ = toolbar_->sizeHint().width();
    const bool fits = width() >= pageBar_->sizeHint().width() + toolbarWithWords_;
    toolbar_->setToolButtonStyle(fits ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
    if (event->size().height() != event->oldSize().height() && !sideWasDragged_)
        QTimer::singleShot(0, this, &MainWindow::shareSide);
}

/// The list and the sliders get what they need, within bounds, and the keys and the guide share the rest.
void MainWindow::shareSide() {
    const int all = side_->height() - side_->tabBar()->height();
    const int list = guide_->isHidden() ? list_->heightFor(8, 10) : list_->heightFor(4, std::max(4, (all - 350) / 55)),
              sliders = slidersHeight();
    const int rest = all - list - sliders,
              keys = guide_->isHidden()
                         ? rest
                         : std::clamp(keys_->widget()->sizeHint().height() + 8, 2 * rest / 5, 3 * rest / 5);
    sceneTab_->setSizes({list, keys, sliders, rest - keys});
}

int MainWindow::slidersHeight() const {
    return std::min(sliders_->widget()->sizeHint().height(), (side_->height() - side_->tabBar()->height()) / 3);
}

/// At the cost of the guide below them, or else of the keys above.
void MainWindow::fitSliders() {
    QList<int> sizes = sceneTab_->sizes();
    int& own = sizes[sceneTab_->indexOf(sliders_)];
    sizes[sceneTab_->indexOf(guide_->isHidden() ? static_cast<QWidget*>(keys_) : guide_)] -= slidersHeight() - own;
    own = slidersHeight();
    sceneTab_->setSizes(sizes);
}

/// On the slice if there is one, or else on the plane through the camera's target that faces the eye.
void MainWindow::showHoveredField() {
    const Camera& camera = view_->status().camera;
    const ViewSettings& view = document_.scene().view;
    std::optional<Vec3d> point;
    if (hovered_) {
        const Vec3d normal{double(view.sliceAxis == Axis::X), double(view.sliceAxis == Axis::Y),
                           double(view.sliceAxis == Axis::Z)};
        const bool onSlice = view.slice != Sliced::None && !view.rz && std::abs(dot(normal, camera.towardEye())) > 0.1;
        point = onSlice ? camera.pointAt(*hovered_, view_->size(), document_.model().view.sliceAt * normal, normal)
                        : camera.pointAt(*hovered_, view_->size(), camera.target, camera.towardEye());
    }
    status_->presentField(document_.model(), point, view_->status().time);
}

void MainWindow::addCenter() {
    view_ = new ViewWidget(engine_);
    editor_ = new ViewEditor(*view_, view_->status(), document_, engine_);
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
    auto* picture = new QWidget;
    auto* stack = new QVBoxLayout(picture);
    stack->setContentsMargins({});
    stack->setSpacing(0);
    stack->addWidget(view_, 1);
    stack->addWidget(transport_ = new TransportBar(document_));
    splitter->addWidget(picture);
    splitter->addWidget(plots_ = new DiagnosticsStrip(document_, engine_, std::bind_front(&MainWindow::attempt, this)));
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({540, 210});
    column->addWidget(splitter, 1);
    column->addWidget(warnings_);
    banner->hide();
    warnings_->hide();
    columns_ = new QSplitter;
    columns_->setHandleWidth(3);
    columns_->setChildrenCollapsible(false);
    columns_->addWidget(makeSide());
    columns_->addWidget(center);
    columns_->setStretchFactor(1, 1);
    columns_->setSizes({360, 600});
    pages_ = new QStackedWidget;
    pages_->addWidget(columns_);
    setCentralWidget(pages_);
}

QWidget* MainWindow::makeSide() {
    sceneTab_ = new QSplitter(Qt::Vertical);
    sceneTab_->setChildrenCollapsible(false);
    connect(sceneTab_, &QSplitter::splitterMoved, this, [this] { sideWasDragged_ = true; });
    sceneTab_->setHandleWidth(3);
    sceneTab_->addWidget(list_ = new ThingList(document_, engine_, view_->status()));
    sceneTab_->addWidget(keys_ = new ThingPanel(document_));
    sceneTab_->addWidget(sliders_ = new SlidersPanel(document_, [this] { fitSliders(); }));
    sceneTab_->addWidget(guide_ = new GuidePanel(document_));
    for (const int stretching : {1, 3}) sceneTab_->setStretchFactor(stretching, 1);
    auto* launch = new QSplitter(Qt::Vertical);
    launch->setChildrenCollapsible(false);
    launch->addWidget(scrolling(timing_ = new TimingPanel));
    launch->addWidget(launch_ = new LaunchPanel(document_, [this] { tune(); }));
    side_ = new QTabWidget;
    side_->setObjectName("side");
    side_->setDocumentMode(true);
    side_->tabBar()->setDrawBase(false);
    side_->addTab(sceneTab_, "Build");
    side_->addTab(text_ = new TextPanel(document_), "Text");
    side_->addTab(new ViewPanel(document_, engine_, view_->status()), "Look");
    side_->addTab(clip_ = new ClipPanel(document_, engine_, view_->status(), [this] { showExportDialog(); }), "Clip");
    side_->addTab(launch, "Launch");
    side_->setTabVisible(side_->addTab(inspector_ = new InspectorPanel(document_, engine_), "Particle"), false);
    return side_;
}

}  // namespace larmor
