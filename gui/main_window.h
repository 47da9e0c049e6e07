#pragma once

#include <QLabel>
#include <QMainWindow>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>
#include <QTimer>
#include <functional>

#include "cli/commands.h"
#include "engine/document.h"
#include "engine/engine.h"
#include "import_dialog.h"
#include "scene_file.h"
#include "widgets/icons.h"

namespace larmor {

class ClipPanel;
class DiagnosticsStrip;
class GuidePanel;
class InspectorPanel;
class LabPage;
class LaunchPanel;
class Lecture;
class ThingList;
class Session;
class SlidersPanel;
class StatusBar;
class TextPanel;
class ThingPanel;
class TimingPanel;
class TransportBar;
class ViewEditor;
class ViewWidget;

/// Joins the document, the engine and the widgets.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `path` is the scene's file or its name in the gallery, if it has one. Throws if the scene cannot start.
    MainWindow(const Scene& scene, const LaunchSettings& launch, const QString& path = {});
    ~MainWindow() override;

    Document& document() { return document_; }
    Engine& engine() { return engine_; }
    ViewWidget& view() { return *view_; }

    /// Turns to the kernel lab. The simulation pauses for as long as it shows.
    LabPage& showLab();

    /// Presents files or scenes of the gallery, of which the one at `place` must be open. `flags` apply to each.
    void present(std::vector<std::string> scenes, std::size_t place = 0, const SceneOptions& flags = {});

    /// Brings the panels up to date now, as happens anyway a few times a second.
    void refresh();

    /// Takes up the layout, the theme and the recent files of earlier windows, and offers any work that one left
    /// unsaved. Without this, a window reads and keeps nothing.
    void resumeSession(bool offersRecovery = true);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// Runs `action`, and shows its error if it has one.
    void attempt(const std::function<void()>& action);
    void showFailure(const QString& message);
    void setPlaying(bool playing);

    /// Pauses for a measurement, and leaves the user's own choice of play or pause as it is.
    void hold(bool held);
    void holdFor(QDialog* dialog);
    void tune();
    void checkAccuracy();
    void showPage(bool lab);
    void showTab(QWidget* within);
    void shareSide();
    int slidersHeight() const;
    void fitSliders();
    void finishTyping();
    void correct(const Request& running);
    void showHoveredField();

    /// Asks, if there is unsaved work. False if the user would rather keep it.
    bool mayDiscard();
    void open(const Scene& scene, const SceneText& origin, const SceneFile::State& file = {});
    void openFile(const QString& path);
    void openBuiltIn(const std::string& name);
    void save(const QString& path);
    void noteChange();
    void listRecentFiles(QMenu& menu);
    void offerRecovery();

    void followTheme();
    void setPresenting(bool presenting);
    void followLecture();
    void askForLecture();
    void showExportDialog();
    void showParticlesDialog();
    void saveScreenshot();
    void copyPicture();
    void toggleRecording();

    void addCenter();
    QWidget* makeSide();
    void connectParts();
    void addFileActions(QToolBar& toolbar);
    void addEditActions(QToolBar& toolbar);
    void addRunActions();
    void addViewActions(QToolBar& toolbar);
    void addShareActions(QToolBar& toolbar);
    void addPageActions(QToolBar& toolbar);
    void addHelp();
    QAction* addCommand(QMenu& menu, QToolBar* toolbar, const QString& text, std::optional<Icon> icon,
                        const QKeySequence& keys, const std::function<void()>& triggered);

    /// An action that shows and flips something in the scene.
    QAction* addSwitch(QMenu& menu, QToolBar* toolbar, const QString& text, std::optional<Icon> icon,
                       const QKeySequence& keys, const std::function<bool(const Scene&)>& isOn,
                       const std::function<void(Scene&, bool)>& set);

    Engine engine_;
    Document document_;
    ImportDialog imports_{this};
    std::unique_ptr<Session> session_;
    QTimer copyTimer_;
    SceneFile file_{document_, *this};
    QString recordingPath_;
    SceneFile::State fileBeforeOpening_;
    ViewWidget* view_ = nullptr;
    ViewEditor* editor_ = nullptr;
    QSplitter* columns_ = nullptr;  ///< the side, and the view
    QTabWidget* side_ = nullptr;
    QSplitter* sceneTab_ = nullptr;
    bool sideWasDragged_ = false;
    QToolBar *pageBar_ = nullptr, *toolbar_ = nullptr;
    int toolbarWithWords_ = 0;  ///< its width, in pixels
    ThingList* list_ = nullptr;
    ThingPanel* keys_ = nullptr;
    SlidersPanel* sliders_ = nullptr;
    TextPanel* text_ = nullptr;
    TransportBar* transport_ = nullptr;
    LaunchPanel* launch_ = nullptr;
    GuidePanel* guide_ = nullptr;
    ClipPanel* clip_ = nullptr;
    InspectorPanel* inspector_ = nullptr;
    Lecture* lecture_ = nullptr;  ///< while presenting
    std::optional<QPointF> hovered_;
    std::optional<Count> picked_;
    QAction* record_ = nullptr;
    DiagnosticsStrip* plots_ = nullptr;
    TimingPanel* timing_ = nullptr;
    StatusBar* status_ = nullptr;
    QLabel* warnings_ = nullptr;
    QLabel* failure_ = nullptr;
    QAction* play_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    LabPage* lab_ = nullptr;  ///< made when first shown
    QAction* simulationPage_ = nullptr;
    QAction* labPage_ = nullptr;
    QList<QAction*> simulationActions_;
    bool held_ = false;
    bool playing_ = true;
    int framesSinceRefresh_ = 0;
    double framesPerSecond_ = 0;
    Stopwatch sinceRefresh_;
};

}  // namespace larmor
