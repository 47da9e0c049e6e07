#pragma once

#include <QLabel>
#include <QMainWindow>
#include <QStackedWidget>
#include <QTimer>
#include <functional>

#include "engine/document.h"
#include "engine/engine.h"
#include "import_dialog.h"
#include "widgets/icons.h"

namespace larmor {

class ClipPanel;
class DiagnosticsStrip;
class GuidePanel;
class InspectorPanel;
class LabPage;
class LaunchPanel;
class ParticlesPanel;
class Session;
class StatusBar;
class TimingPanel;
class ViewWidget;
class WallsPanel;

/// Joins the document, the engine and the widgets.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `path` is the scene's file, if it has one. Throws if the scene cannot start.
    MainWindow(const Scene& scene, const LaunchSettings& launch, const QString& path = {});
    ~MainWindow() override;

    Document& document() { return document_; }
    Engine& engine() { return engine_; }
    ViewWidget& view() { return *view_; }

    /// Turns to the kernel lab. The simulation pauses for as long as it shows.
    LabPage& showLab();

    /// Brings the panels up to date now, as happens anyway a few times a second.
    void refresh();

    /// Takes up the layout, the theme and the recent files of earlier windows, and offers any work that one left
    /// unsaved. Without this, a window reads and keeps nothing.
    void resumeSession();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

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
    void restoreLayout();
    void correct(const Request& running);
    void showHoveredField();

    Scene sceneAsShown() const;

    /// Asks, if there is unsaved work. False if the user would rather keep it.
    bool mayDiscard();
    struct SceneFile {
        QString path;
        QByteArray content;  ///< as it was read or last saved
    };

    void open(Scene scene, const QString& path);
    void openFile(const QString& path);
    void save(QString path);
    void setPath(const QString& path);
    void setFile(const SceneFile& file);

    /// Returns where to save, or nothing.
    QString askAboutChangedFile(const QString& path);
    void noteChange();
    void listRecentFiles(QMenu& menu);
    void offerRecovery();

    void followTheme();
    void setPresenting(bool presenting);
    void presentSliders();
    void showExportDialog();
    void showParticlesDialog();
    void saveScreenshot();
    void copyPicture();
    void toggleRecording();

    void addCenter();
    void addDocks();
    void connectParts();
    void addFileActions(QToolBar& toolbar);
    void addEditActions(QToolBar& toolbar);
    void addRunActions(QToolBar& toolbar);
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
    SceneFile file_;
    QString recordingPath_;
    SceneFile fileBeforeOpening_;
    ViewWidget* view_ = nullptr;
    ParticlesPanel* particles_ = nullptr;
    LaunchPanel* launch_ = nullptr;
    WallsPanel* walls_ = nullptr;
    GuidePanel* guide_ = nullptr;
    ClipPanel* clip_ = nullptr;
    InspectorPanel* inspector_ = nullptr;
    QWidget* presented_ = nullptr;  ///< the sliders of presentation mode, for as long as that lasts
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
    QByteArray simulationLayout_;
    bool held_ = false;
    bool playing_ = true;
    int framesSinceRefresh_ = 0;
    double framesPerSecond_ = 0;
    Stopwatch sinceRefresh_;
};

}  // namespace larmor
