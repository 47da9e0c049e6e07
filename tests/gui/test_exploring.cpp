#include <QClipboard>
#include <QMenu>
#include <QMimeData>
#include <QProgressBar>
#include <QSettings>

#include "gui/probe.h"
#include "gui/window_driver.h"
#include "media/picture_file.h"
#include "scene/writer.h"
#include "widgets/theme.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// Two particles that circle in B = k, with radii 1 and 0.5, seen along it. Each press of Step takes 0.5.
Scene twoCircles(std::vector<std::string> more = {}) {
    more.insert(
        more.begin(),
        {"field.0.B.2=k", "run.dt=0.01",
         "source=[{charge=1, mass=1, position=[0, 1, 0], velocity=[1, 0, 0]}, {charge=1, mass=1, position=[2, 0, 0], "
         "velocity=[0.5, 0, 0]}]",
         R"(view={steps_per_frame=50, orthographic=true, target=[0, 0, 0], radius=4, azimuth="-90 deg", elevation="90 deg"})"});
    return unitScene(more);
}

struct Paused : WindowDriver {
    explicit Paused(const Scene& scene = twoCircles(), const QString& path = {}) : WindowDriver(scene, path) {
        trigger("Pause");
        trigger("Reset");
    }

    QPoint pixelOf(double x, double y) { return status().camera.project({x, y, 0}, find("view")->size()).toPoint(); }

    void clickAt(double x, double y) {
        QTest::mouseClick(find("view"), Qt::LeftButton, {}, pixelOf(x, y));
        settle();
    }

    QString text(const QString& name) { return find<QLabel>(name)->text(); }
    std::string k() { return window.document().scene().parameters.at(0).value.text; }

    void waitForExport(const QString& start) {
        QTRY_VERIFY2_WITH_TIMEOUT(text("export.message").startsWith(start), qPrintable(text("export.message")), 60000);
    }
};

}  // namespace

class TestExploring : public WindowTest {
    Q_OBJECT

    std::optional<Shell> files_;

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void init() {
        qputenv("XDG_DATA_HOME", files_.emplace().pathOf("data").toUtf8());
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, files_->pathOf("config"));
    }

    void aClickPicksAParticleToReadFollowAndSave() {
        Paused driver;
        driver.trigger("Step");
        driver.clickAt(2 + 0.5 * std::sin(0.5), 0.5 * std::cos(0.5) - 0.5);
        QTRY_VERIFY(driver.window.findChild<QWidget*>("picked.title")->isVisible());
        LARMOR_CONTAINS(driver.text("picked.title"), "No. 1");
        QCOMPARE(
            driver.text("picked.gyroradius") + " " + driver.text("picked.pitch") + " " + driver.text("picked.energy"),
            "0.5 90.0° 0.125");
        driver.click("picked.follow");
        driver.trigger("Step");
        LARMOR_NEAR(driver.status().camera.target, (Vec3d{2, -0.5, 0}), 1e-4);

        driver.answerWithFile(files_->pathOf("orbit.csv"));
        driver.click("picked.save");
        const QList<QStringList> rows = files_->rowsOf("orbit.csv");
        QCOMPARE(rows.size(), 1 + 101);
        QCOMPARE(rows[0].first(4).join(','), "t,x,y,z");
        for (const QStringList& row : rows.mid(1))
            LARMOR_NEAR(row[1].toDouble(), 2 + 0.5 * std::sin(row[0].toDouble()), 1e-4);
        driver.clickAt(3, 3);
        QVERIFY(!driver.status().picked);
    }

    void noTabIsRearrangedWhileTheViewPaints() {
        Paused driver;
        driver.trigger("Step");
        auto* title = driver.window.findChild<QWidget*>("picked.title");
        std::optional<bool> shownDuringPaint;
        const QObject listener;
        connect(&driver.window.view(), &ViewWidget::frameShown, &listener, [&] {
            if (driver.status().picked && !shownDuringPaint) shownDuringPaint = title->isVisible();
        });
        driver.clickAt(std::sin(0.5), std::cos(0.5));
        QCOMPARE(shownDuringPaint, std::optional(false));
        QTRY_VERIFY(title->isVisible());
    }

    void aHiddenParticleCannotBePickedAndHoveringGivesTheField() {
        Paused driver(
            twoCircles({R"(solid=[{shape="sphere", radius=0.5, center=[2, 0, 1]}])", "field.0.E=[0, 'floor(x)', 0]"}));
        driver.trigger("Step");
        driver.trigger("Present");  // so that a click selects nothing
        driver.clickAt(2.24, 0.1);
        QVERIFY(!driver.status().picked);
        driver.clickAt(driver.particle().x.x, driver.particle().x.y);
        QVERIFY(driver.status().picked && driver.status().picked->id == 0);
        driver.trigger("Present");
        QMouseEvent hover(QEvent::MouseMove, driver.pixelOf(3.5, 1), QPointF(), Qt::NoButton, {}, {});
        QApplication::sendEvent(driver.find("view"), &hover);
        LARMOR_CONTAINS(driver.text("status.field"), "B = (0, 0, 1)   E = (0, 3, 0)");
    }

    void everyEditIsUndoneAndRedone() {
        Paused driver;
        std::vector<Scene> states{driver.window.document().scene()};
        const std::vector<std::function<void()>> edits{[&] { driver.type("parameters.k", "3"); },
                                                       [&] {
                                                           for (int i = 0; i < 5; ++i)
                                                               QTest::keyClick(driver.find("parameters.k.slider"),
                                                                               Qt::Key_Left);
                                                       },
                                                       [&] { driver.trigger("add.wall"); },
                                                       [&] { driver.remove({"source", 0}); },
                                                       [&] { driver.trigger("Trails"); },
                                                       [&] { driver.trigger("Add a keyframe"); },
                                                       [&] { driver.type("camera.new", "mine"); },
                                                       [&] { driver.type("view.trails", "5"); }};
        for (const auto& edit : edits) {
            edit();
            QVERIFY(driver.window.document().scene() != states.back());
            states.push_back(driver.window.document().scene());
        }
        driver.type("parameters.k", "nonsense");
        for (std::size_t i = edits.size(); i-- > 0;) {
            driver.trigger("Undo");
            QVERIFY(driver.window.document().scene() == states[i]);
        }
        QVERIFY(!driver.find<QAction>("Undo")->isEnabled() && !driver.window.isWindowModified());
        QCOMPARE(driver.status().particles, 2);
        for (std::size_t i = 0; i < edits.size(); ++i) driver.trigger("Redo");
        QVERIFY(driver.window.document().scene() == states.back());

        // From a box that still has the focus.
        QVERIFY(QTest::qWaitForWindowActive(&driver.window));
        driver.find("parameters.k")->setFocus();
        driver.type("parameters.k", "7");
        QTest::keyClick(driver.window.windowHandle(), Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(driver.window.document().scene() == states.back());
    }

    void unsavedWorkIsAskedAbout() {
        Paused driver(twoCircles(), files_->pathOf("mine.toml"));
        driver.type("parameters.k", "3");
        driver.answerUnsaved(QMessageBox::Cancel);
        QVERIFY(!driver.window.close());
        driver.answerUnsaved(QMessageBox::Cancel);
        driver.trigger("gyration");
        QCOMPARE(driver.k(), "3");
        driver.answerUnsaved(QMessageBox::Save);
        driver.trigger("gyration");
        LARMOR_CONTAINS(files_->read("mine.toml"), "k = 3");
        QVERIFY(driver.window.close());
    }

    void savingTakesWhatIsStillBeingTyped() {
        Paused driver(twoCircles(), files_->pathOf("mine.toml"));
        QVERIFY(QTest::qWaitForWindowActive(&driver.window));
        driver.find("parameters.k")->setFocus();
        QTest::keyClick(driver.find("parameters.k"), Qt::Key_End);
        QTest::keyClicks(driver.find("parameters.k"), ".25");
        driver.trigger("Save");
        LARMOR_CONTAINS(files_->read("mine.toml"), "k = 1.25");
    }

    void workIsRecoveredAfterACrash() {
        const QString folder = files_->pathOf("data/larmor/recovery");
        {
            Paused dying(twoCircles(), files_->pathOf("mine.toml"));
            dying.window.resumeSession();
            dying.type("parameters.k", "3");
            QTRY_VERIFY(!QDir(folder).entryList({"*.toml"}).isEmpty());
            Paused other;
            other.window.resumeSession();
            QVERIFY(other.window.findChild<QWidget*>("recovery") == nullptr);
            // What a crash leaves: the files as they are, and a lock whose owner is gone.
            QVERIFY(QDir().rename(folder, folder + ".crashed"));
        }
        QVERIFY(QDir().rename(folder + ".crashed", folder));
        QFile lock(QDir(folder).entryInfoList({"*.lock"}).at(0).filePath());
        QVERIFY(lock.open(QIODevice::ReadWrite));
        const QByteArray owner = lock.readAll();
        lock.resize(0);
        lock.write("999999999" + owner.mid(owner.indexOf('\n')));
        lock.close();
        {
            Paused next(unitScene());
            next.window.resumeSession();
            next.click("recovery.recover");
            QCOMPARE(next.k(), "3");
            QVERIFY(next.window.isWindowModified() && next.window.windowTitle().startsWith("mine.toml"));
            next.trigger("Save");
        }
        QCOMPARE(QDir(folder).entryList(QDir::Files), QStringList());
    }

    void theLayoutTheThemeAndRecentFilesAreRemembered() {
        files_->write("a & b.toml", writeScene(twoCircles({"parameters.k=5"})));
        {
            Paused first;
            first.window.resumeSession();
            QMimeData dropped;
            dropped.setUrls({QUrl::fromLocalFile(files_->pathOf("a & b.toml"))});
            QDragEnterEvent enter({}, Qt::CopyAction, &dropped, {}, {});
            QDropEvent drop({}, Qt::CopyAction, &dropped, {}, {});
            for (QEvent* event : std::initializer_list<QEvent*>{&enter, &drop})
                QApplication::sendEvent(&first.window, event);
            QTRY_COMPARE(first.k(), "5");
            first.trigger("Light theme");
            qobject_cast<QSplitter*>(first.find("side")->parent())->setSizes({411, 686});
            QVERIFY(first.window.close());
        }
        Paused second;
        second.window.resumeSession();
        second.settle();
        QVERIFY(std::abs(second.find("side")->width() - 411) < 5 && theme::light);
        QCOMPARE(second.window.view().picture().pixelColor(2, 2), Qt::white);
        Q_EMIT second.find<QMenu>("Recent")->aboutToShow();
        second.find<QMenu>("Recent")->actions().at(0)->trigger();
        QCOMPARE(second.k(), "5");
    }

    void presentingKeepsTheViewAndTheChosenSliders() {
        Paused driver(twoCircles({"parameters={k=1, j=2}"}));
        driver.find<QAbstractButton>("parameters.j.presented")->click();
        const int width = driver.find("side")->width();
        driver.trigger("Present");
        QVERIFY(driver.window.isFullScreen() && !driver.find("side")->isVisible());
        QVERIFY(driver.window.findChild<QWidget*>("presented.j") == nullptr);
        driver.press("presented.k.slider", Qt::Key_End);
        driver.trigger("Present");
        QVERIFY(driver.find("side")->isVisible());
        QCOMPARE(driver.find("side")->width(), width);
        QCOMPARE(driver.find<QLineEdit>("parameters.k")->text(), "2");
    }

    void viewsAreSavedAndAxesLookedAlong() {
        Paused driver;
        driver.type("camera.new", "above");
        driver.click("view.along.x");
        LARMOR_NEAR(driver.status().camera.towardEye(), (Vec3d{1, 0, 0}), 1e-12);
        driver.click("camera.0.go");
        LARMOR_NEAR(driver.status().camera.towardEye(), (Vec3d{0, 0, 1}), 1e-12);
    }

    void theExportDialogSavesAPictureThatOpensAgain() {
        Paused driver;
        driver.click("view.along.x");
        driver.trigger("Export");
        QTRY_VERIFY(!driver.find<QLabel>("export.preview")->pixmap().isNull());
        driver.choose("export.preset", "Picture for a slide");
        driver.type("export.width", "2400");
        driver.type("export.height", "333");
        QCOMPARE(driver.find<QComboBox>("export.preset")->currentText(), "Custom");
        driver.click("export.transparent");
        driver.click("export.copy");
        QTRY_COMPARE(QApplication::clipboard()->image().size(), QSize(2400, 333));
        driver.answerWithFile(files_->pathOf("figure"));
        driver.click("export.save");
        driver.waitForExport("Saved");
        QCOMPARE(QImage(files_->pathOf("figure.png")).size(), QSize(2400, 333));
        QCOMPARE(qAlpha(QImage(files_->pathOf("figure.png")).pixel(1, 1)), 0);
        driver.click("export.close");

        driver.trigger("gyration");
        driver.triggerWithFile("Open", files_->pathOf("figure.png"));
        QCOMPARE(driver.status().particles, 2);
        LARMOR_NEAR(driver.status().camera.towardEye(), (Vec3d{1, 0, 0}), 1e-6);
    }

    void theExportDialogPreviewsAndSavesAWhiteFigure() {
        Paused driver;
        driver.trigger("Export");
        driver.choose("export.preset", "Figure");
        const auto preview = [&] { return driver.find<QLabel>("export.preview")->pixmap().toImage(); };
        QTRY_VERIFY(std::abs(preview().width() * 60 - preview().height() * 86) < 100 &&
                    preview().pixelColor(1, 1) == Qt::white);
        QVERIFY(!theme::light);
        driver.answerWithFile(files_->pathOf("figure"));
        driver.click("export.save");
        driver.waitForExport("Saved");
        QFile saved(files_->pathOf("figure.pdf"));
        QVERIFY(saved.open(QIODevice::ReadOnly) && saved.readAll().contains("/MediaBox [0 0 243.7795 170.0787"));
    }

    void theExportDialogMakesAndCancelsAClip() {
        LARMOR_NEEDS_FFMPEG();
        Paused driver;
        driver.trigger("Add a keyframe");
        QCOMPARE(driver.window.focusWidget(), driver.find("keyframe.0.caption"));
        driver.type("keyframe.0.caption", "<i>Two</i> 'circles'");
        driver.click("view.along.x");
        driver.trigger("Add a keyframe");
        driver.type("keyframe.1.at", "0.5");
        driver.trigger("Export");
        driver.choose("export.preset", "Small GIF");
        driver.choose("export.medium", "MP4");
        driver.answerWithFile(files_->pathOf("-my clip.mp4"));
        driver.click("export.save");
        driver.waitForExport("Saved");
        const QJsonObject stream = probe(files_->pathOf("-my clip.mp4"));
        QVERIFY(stream["nb_read_frames"] == "50" && stream["width"] == 720);

        driver.type("export.seconds", "3000");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("export.estimate").startsWith("It will take about"), 30000);
        driver.answerWithFile(files_->pathOf("long.mp4"));
        driver.click("export.save");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QProgressBar>("export.progress")->value() > 1, 60000);
        QTRY_VERIFY(driver.text("export.estimate").endsWith("left."));
        driver.click("export.cancel");
        driver.waitForExport("Cancelled");
        QCOMPARE(QDir(files_->pathOf("")).entryList({"long*"}), QStringList());
    }

    void recordingCapturesTheLiveView() {
        LARMOR_NEEDS_FFMPEG();
        WindowDriver driver(twoCircles());
        driver.triggerWithFile("Record", files_->pathOf("live.mp4"));
        const int width = driver.find("view")->width();
        driver.window.resize(1400, 800);
        QTRY_VERIFY_WITH_TIMEOUT(driver.status().recordedSeconds > 0.5, 30000);
        driver.trigger("Record");
        const QJsonObject stream = probe(files_->pathOf("live.mp4"));
        QVERIFY(stream["nb_read_frames"].toString().toInt() > 15 && !driver.status().recordedSeconds);
        QCOMPARE(stream["width"], width / 2 * 2);
    }
};

LARMOR_TEST(TestExploring, QApplication)
#include "test_exploring.moc"
