#include "gui/window_driver.h"
#include "scene/loader.h"
#include "scene/writer.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// The unit circle, in steps of 0.01. Each press of Step takes 0.5.
Scene circleWith(std::vector<std::string> more) {
    more.insert(more.begin(),
                {"field.0.B.2=k", "run.dt=0.01", "view={steps_per_frame=50, speed=0.25, radius=4, azimuth=0}"});
    return unitScene(more);
}

/// Fails if a dialog shows at any moment.
struct Lecturer : WindowDriver, QObject {
    explicit Lecturer(const Scene& first, const QString& path = {}) : WindowDriver(first, path) {
        qApp->installEventFilter(this);
    }

    int dialogs = 0;

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (auto* dialog = qobject_cast<QDialog*>(watched); dialog != nullptr && event->type() == QEvent::Show) {
            ++dialogs;
            QTimer::singleShot(0, dialog, &QDialog::reject);
        }
        return false;
    }

    void key(Qt::Key pressed, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(&window.view(), pressed, modifiers);
        settle();
    }

    /// What the next picture is made of.
    Lettering words() {
        std::promise<Lettering> promise;
        window.engine().post([&](LiveScene& live) { promise.set_value(live.viewPicture().overlay.words); });
        settle();
        return promise.get_future().get();
    }
};

}  // namespace

class TestLecture : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void threeScenesAreGivenByPageDownAlone() {
        const Shell files;
        files.write("1.toml",
                    writeScene(circleWith({"title=One", "description=Opening",
                                           "camera=[{name='side', caption='From the side', azimuth=1}]",
                                           "keyframe=[{at=3, caption='Stronger', radius=2, parameters={k=2}}]"})));
        files.write("2.toml", writeScene(circleWith({"title=Two", "diagnostics.plots=['energy']",
                                                     "measure=[{name='Speed', of='speed', theory='k'}]"})));
        const QString first = files.pathOf("1.toml");
        Lecturer lecturer(loadScene(first.toStdString()), first);
        lecturer.window.present({first.toStdString(), files.pathOf("2.toml").toStdString(), "exb-drift"});
        QVERIFY(lecturer.window.isFullScreen());
        QCOMPARE(lecturer.words().caption, "Opening");
        lecturer.key(Qt::Key_PageDown);
        QCOMPARE(lecturer.words().caption, "From the side");
        QTRY_VERIFY_WITH_TIMEOUT(std::abs(lecturer.status().camera.azimuth - 1) < 1e-9, 20000);
        lecturer.key(Qt::Key_PageDown);
        QCOMPARE(lecturer.words().caption, "Stronger");
        QCOMPARE(lecturer.window.document().model().parameters[0], 2.0);

        lecturer.key(Qt::Key_PageDown);
        QTRY_VERIFY(lecturer.words().measures == std::vector<Comparison>({{"Speed", "1", "1"}}));
        const Lettering words = lecturer.words();
        QVERIFY(words.title == "Two" && words.insetWidth > 0);
        QVERIFY(words.canvas.points().height() <= 540);  // so a 12-point number is over a fiftieth of the height
        for (int i = 0; i < 2; ++i) lecturer.key(Qt::Key_PageDown);
        QCOMPARE(lecturer.words().title, "E × B drift");
        QCOMPARE(lecturer.find<QLabel>("presented.page")->text(), "Scene 3 of 3");

        lecturer.key(Qt::Key_PageUp);
        lecturer.key(Qt::Key_Left);
        QCOMPARE(lecturer.words().caption, "Stronger");
        QCOMPARE(lecturer.dialogs, 0);
        QCOMPARE(loadScene(first.toStdString()).parameters[0].value.text, "1");
    }

    void noKeyAndNoChangeOnDiskOpensADialog() {
        const Shell files;
        files.write("s.toml", writeScene(circleWith({})));
        Lecturer lecturer(circleWith({}), files.pathOf("s.toml"));
        lecturer.trigger("Present");
        lecturer.press("presented.k.slider", Qt::Key_End);
        files.write("s.toml", writeScene(circleWith({"title=Other"})));
        for (QAction* action : lecturer.window.actions()) {
            if (!QStringList{"Present", "Quit", "Kernel lab", "Stop presenting, or deselect", "Undo"}.contains(
                    action->objectName()))
                action->trigger();
        }
        lecturer.key(Qt::Key_PageDown);
        QTest::qWait(500);
        QCOMPARE(lecturer.dialogs, 0);
        QCOMPARE(lecturer.scene().parameters[0].value.text, "2");
        lecturer.key(Qt::Key_Escape);
        QTRY_COMPARE(lecturer.dialogs, 1);
    }

    void theGalleryGoesOnToItsNextScene() {
        const std::vector<std::string> names = builtInSceneNames();
        const auto own = std::ranges::find(names, "exb-drift");
        Lecturer lecturer(loadBuiltInScene(*own), own->c_str());
        lecturer.trigger("Present");
        lecturer.key(Qt::Key_Right);
        QCOMPARE(lecturer.scene().title, loadBuiltInScene(own[1]).title);
    }

    void timeSlowsAndGoesBack_data() {
        QTest::addColumn<QString>("dt");
        for (const char* dt : {"0.01", "auto"}) QTest::newRow(dt) << dt;
    }

    /// The field is not constant, so with an automatic dt the particle has steps of its own.
    void timeSlowsAndGoesBack() {
        QFETCH(const QString, dt);
        Lecturer lecturer(circleWith({"field.0.B.2=k*exp(-z/50)", "run.steps=20", "run.tolerance=1e-5",
                                      "run.dt=" + dt.toStdString(), "diagnostics.plots=['energy']"}));
        lecturer.trigger("Pause");
        lecturer.trigger("Present");
        lecturer.trigger("Reset");
        const auto isOnTheCircleAt = [&](double time, double field) {
            return std::abs(lecturer.status().time - time) <= lecturer.status().dt &&
                   length(field * lecturer.particle().x - Vec3d{std::sin(field * lecturer.status().time),
                                                                std::cos(field * lecturer.status().time) - 1, 0}) <
                       0.02;
        };
        const auto stepUpTo = [&](double time) {
            while (lecturer.status().time < time) lecturer.key(Qt::Key_Period);
            return lecturer.status().time;
        };
        const double end = stepUpTo(4);
        const int generation = lecturer.status().generation;
        lecturer.key(Qt::Key_Backspace);
        QTRY_VERIFY(isOnTheCircleAt(end - 0.5, 1));
        lecturer.press("presented.time", Qt::Key_Home);
        QTRY_VERIFY(isOnTheCircleAt(0, 1));
        lecturer.press("presented.time", Qt::Key_End);
        QTRY_VERIFY(isOnTheCircleAt(end, 1));
        QCOMPARE(lecturer.status().generation, generation);

        // The past is worked out again for the new field.
        lecturer.press("presented.k.slider", Qt::Key_End);
        lecturer.key(Qt::Key_Backspace);
        QTRY_VERIFY(isOnTheCircleAt(end - 0.5, 2));

        lecturer.key(Qt::Key_BracketLeft);
        lecturer.key(Qt::Key_Space);
        QTRY_COMPARE(lecturer.status().steps, 25);
    }
};

LARMOR_TEST(TestLecture, QApplication)
#include "test_lecture.moc"
