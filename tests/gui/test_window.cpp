#include <QSlider>
#include <QWindow>

#include "gui/window_driver.h"
#include "scene/loader.h"
#include "scene/writer.h"
#include "support/text.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// At rest in E = (k, 0, 0). Each press of Step is one unit of time, so it adds E to the velocity.
Scene fallingScene() {
    return unitScene({R"(field.0={type="uniform", E=["k", 0, 0]})", "source.0.velocity=[0, 0, 0]", "run.dt=0.25",
                      "view.steps_per_frame=4"});
}

void pauseAtStart(WindowDriver& driver) {
    driver.trigger("Pause");
    driver.trigger("Reset");
}

Vec3d kickOf(WindowDriver& driver) {
    const Vec3d before = driver.particle().u;
    driver.trigger("Step");
    return driver.particle().u - before;
}

}  // namespace

class TestWindow : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void theToolbarPlaysPausesStepsAndResets() {
        WindowDriver driver(fallingScene());
        QTRY_VERIFY(driver.status().step > 8);
        driver.trigger("Pause");
        const Count paused = driver.status().step;
        driver.trigger("Step");
        driver.settle();
        QCOMPARE(driver.status().step, paused + 4);
        driver.trigger("Reset");
        QCOMPARE(driver.status().time, 0.0);
        driver.trigger("Pause");
        QTRY_VERIFY(driver.status().step > 8);
    }

    void fieldsActOnTheRunningParticles() {
        WindowDriver driver(fallingScene());
        pauseAtStart(driver);
        const int generation = driver.status().generation;
        LARMOR_NEAR(kickOf(driver), (Vec3d{1, 0, 0}), 1e-5);
        driver.press("parameters.k.slider", Qt::Key_End);
        LARMOR_NEAR(kickOf(driver), (Vec3d{2, 0, 0}), 1e-5);
        driver.type("parameters.k", "-3");
        LARMOR_NEAR(kickOf(driver), (Vec3d{-3, 0, 0}), 1e-5);
        QCOMPARE(driver.status().kernel.compilations, 1);

        driver.type("parameters.new", "g = 5");
        driver.trigger("add.formula");
        driver.type("field.1.E.1", "if(z == 0, g, 0)");
        LARMOR_NEAR(kickOf(driver), (Vec3d{-3, 5, 0}), 1e-5);
        driver.click("parameters.g.remove");
        QCOMPARE(driver.window.document().scene().parameters.size(), 2U);
        driver.remove({"field", 0});
        driver.click("parameters.k.remove");
        LARMOR_NEAR(kickOf(driver), (Vec3d{0, 5, 0}), 1e-5);
        QCOMPARE(driver.window.document().scene().parameters.size(), 1U);
        QCOMPARE(driver.status().generation, generation);
    }

    void aWrongFormulaShowsUnderItsBoxAndTheLastFieldRunsOn() {
        WindowDriver driver(fallingScene());
        pauseAtStart(driver);
        driver.type("field.0.E.0", "2*kk");
        LARMOR_CONTAINS(driver.errorUnder("field.0.E"), "Column 3: unknown name 'kk'");
        LARMOR_NEAR(kickOf(driver), (Vec3d{1, 0, 0}), 1e-5);
        driver.type("field.0.E.0", "2*k");
        QCOMPARE(driver.errorUnder("field.0.E"), "");
        LARMOR_NEAR(kickOf(driver), (Vec3d{2, 0, 0}), 1e-5);
    }

    void aSliderKeepsItsUnitAndDtFollowsIt() {
        WindowDriver driver(
            loadBuiltInScene(openingScene, {"view.adapt_count=false", "source.0.count=300", "source.1.count=700"}));
        driver.press("parameters.B0.slider", Qt::Key_Home);
        const double weakFieldDt = driver.status().dt;
        driver.press("parameters.B0.slider", Qt::Key_End);
        QCOMPARE(driver.find<QLineEdit>("parameters.B0")->text(), "60 µT");
        QVERIFY(driver.status().dt < weakFieldDt / 2);
        QCOMPARE(driver.status().kernel.compilations, 1);
    }

    void aSliderDoesNotHoldUpPlayback() {
        WindowDriver driver(unitScene({"field.0.B.2=k", "run.dt=0.1", "view.speed=1e5"}));
        QTRY_VERIFY(driver.status().steps > 100);
        Count stepsAfterEdit = 0;
        const QObject listener;
        connect(&driver.window.view(), &ViewWidget::frameShown, &listener, [&] {
            if (stepsAfterEdit == 0 && driver.status().revision > 0) stepsAfterEdit = driver.status().steps;
        });
        driver.press("parameters.k.slider", Qt::Key_Right);
        QVERIFY(stepsAfterEdit > 1);
    }

    void particleEditsLaunchThemAfresh() {
        WindowDriver driver(protonScene());
        QTRY_VERIFY(driver.status().step > 0);
        driver.trigger("Pause");
        driver.type("particles.count", "12,345");
        QCOMPARE(driver.status().particles, 12345);
        QCOMPARE(driver.status().step, 0);
        driver.press("particles.slider", Qt::Key_Home);
        QCOMPARE(driver.status().particles, 1);

        driver.type("source.0.position.at.1", "2 mm");
        driver.type("source.0.velocity.value.2", "3 km/s");
        LARMOR_NEAR(driver.particle().x, (Vec3d{0, 2e-3, 0}), 1e-9);
        LARMOR_NEAR(driver.particle().u, (Vec3d{1e6, 0, 3e3}), 0.1);
        QVERIFY(kickOf(driver).y < 0);
        driver.choose("source.0.species", "electron");
        QVERIFY(kickOf(driver).y > 0);
        driver.choose("source.0.species", "other");
        driver.type("source.0.charge", "0");
        LARMOR_NEAR(kickOf(driver), Vec3d{}, 0);

        driver.choose("source.0.position.shape", "ring");
        driver.type("source.0.position.radius.1", "7");
        driver.type("source.0.position.radius.0", "7");
        driver.type("source.0.position.radius.0", "8");
        LARMOR_NEAR(length(driver.particle().x), 8.0, 1e-5);
        driver.choose("source.0.velocity.distribution", "maxwellian");
        driver.type("source.0.velocity.temperature", "5");
        LARMOR_CONTAINS(driver.errorUnder("source.0.velocity.temperature"), "must carry a unit");
        driver.type("source.0.velocity.temperature", "0 K");
        LARMOR_NEAR(driver.particle().u, Vec3d{}, 0);
        driver.click("thing.duplicate");
        driver.type("source.1.count", "9");
        QCOMPARE(driver.status().particles, 10);
        driver.remove({"source", 1});
        QCOMPARE(driver.status().particles, 1);
    }

    void aCountPastMemoryIsRefusedAndNothingIsLost() {
        WindowDriver driver(fallingScene());
        pauseAtStart(driver);
        driver.trigger("Step");
        driver.type("particles.count", "1e12");
        LARMOR_CONTAINS(driver.find<QLabel>("failure.text")->text(), "would fit");
        QVERIFY(driver.find("failure")->isVisible());
        QCOMPARE(driver.find<QLineEdit>("particles.count")->text(), "1");
        driver.trigger("Step");
        LARMOR_NEAR(driver.particle().u.x, 2.0, 1e-5);
    }

    void launchControlsReachTheSimulation() {
        WindowDriver driver(fallingScene());
        pauseAtStart(driver);
        driver.type("run.dt", "0.5");
        driver.type("view.steps_per_frame", "6");
        LARMOR_NEAR(kickOf(driver).x, 3.0, 1e-5);
        driver.choose("run.precision", "float64");
        QVERIFY(driver.status().float64);
        driver.choose("run.relativistic", "true");
        driver.trigger("Step");
        LARMOR_NEAR(driver.particle().x.x, std::sqrt(10.0) - 1, 0.03);

        driver.type("launch.steps", "3");
        QCOMPARE(driver.status().launch.stepsPerLaunch, 3);
        if (onCuda()) {
            driver.type("launch.block_size", "64");
            driver.type("launch.blocks", "1");
            QCOMPARE(driver.status().kernel.threads, 64);
            QVERIFY(driver.status().kernel.registers > 0 && driver.status().kernel.occupancy < 0.1);
            LARMOR_CONTAINS(driver.find<QLabel>("launch.kernel")->text(), "registers");
            driver.choose("launch.backend", "CPU");
            QVERIFY(!driver.status().cuda);
        }
        driver.type("launch.threads", "1");
        QCOMPARE(driver.status().kernel.threads, 1);
        if (onCuda()) driver.choose("launch.backend", "CUDA");
        QCOMPARE(driver.status().cuda, onCuda());

        driver.choose("view.playback", "a second");
        driver.type("view.speed", "300");
        LARMOR_NEAR(kickOf(driver).x, 5.0, 1e-9);  // a sixtieth of a second
        driver.press("view.speed.slider", Qt::Key_Home);
        QVERIFY(driver.status().playbackSpeed < 1);
    }

    void timingNamesItsBaseline() {
        WindowDriver driver(loadBuiltInScene("exb-drift"));
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QLabel>("timing.speedup")->text().contains("× the speed of"), 30000);
        QVERIFY(driver.status().baseline.pushesPerSecond > 0);
        LARMOR_CONTAINS(driver.find<QLabel>("timing.method")->text(), "measured in the background");
        if (!driver.status().cuda && !driver.status().baseline.cuda)
            LARMOR_CONTAINS(driver.find<QLabel>("timing.method")->text(), "No GPU line: ");
    }

    void spaceChargeIsNotTimedOnASample() {
        WindowDriver driver(loadBuiltInScene("space-charge-beam", {"source.0.count=1000"}));
        QTRY_VERIFY(driver.find<QLabel>("timing.method")->text().contains("no second line"));
        QCOMPARE(driver.status().baseline.onLiveThreads, 0.0);
        driver.window.document().open(fallingScene());
        QTRY_VERIFY_WITH_TIMEOUT(driver.status().baseline.pushesPerSecond > 0, 30000);
    }

    void theMouseMovesTheCamera() {
        WindowDriver driver(fallingScene());
        pauseAtStart(driver);
        QWidget* view = driver.find("view");
        const auto drag = [&](Qt::MouseButton button) {
            QTest::mousePress(view, button, {}, {100, 100});
            QTest::mouseMove(view, {150, 100});
            QTest::mouseRelease(view, button, {}, {150, 100});
            driver.settle();
        };
        const Camera before = driver.status().camera;
        drag(Qt::LeftButton);
        QVERIFY(driver.status().camera.azimuth < before.azimuth && driver.status().camera.target == before.target);
        drag(Qt::RightButton);
        QVERIFY(driver.status().camera.target != before.target);
        QWheelEvent wheel({}, {}, {}, {0, 120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(view, &wheel);
        driver.trigger("Fit");
        QVERIFY(driver.status().camera.radius < before.radius);
        LARMOR_NEAR(driver.status().camera.target, Vec3d{}, 0);

        driver.choose("view.draw", "density");
        QCOMPARE(driver.status().draw, DrawMode::Density);
        driver.trigger("Side panel");
        LARMOR_NEAR(kickOf(driver).x, 1.0, 1e-5);
    }

    void aSceneWithNoCameraStaysInView() {
        WindowDriver driver(fallingScene());
        QTRY_VERIFY_WITH_TIMEOUT(driver.status().time > 30, 30000);
        driver.trigger("Pause");
        const Camera camera = driver.status().camera;
        QVERIFY(length(driver.particle().x - camera.target) < 1.01 * camera.radius);
    }

    void scenesAreSavedAndOpened() {
        const Shell files;
        WindowDriver driver(fallingScene());
        driver.trigger("Pause");
        driver.type("parameters.k", "1.5");
        driver.press("view", Qt::Key_Minus);
        const Camera camera = driver.status().camera;
        driver.triggerWithFile("Save", files.pathOf("mine"));
        driver.trigger("exb-drift");
        QCOMPARE(driver.status().particles, 20000);

        files.write("bad.toml", "[run]\nstep = 1\n");
        driver.triggerWithFile("Open", files.pathOf("bad.toml"));
        LARMOR_CONTAINS(driver.find<QLabel>("failure.text")->text(), "line 2, column 1");
        files.write("huge.toml", writeScene(unitScene({"source.0.count=1e12"})));
        driver.triggerWithFile("Open", files.pathOf("huge.toml"));
        QCOMPARE(driver.window.document().scene().title, "E × B drift");
        QCOMPARE(driver.window.windowHandle()->title(), "Larmor");

        driver.triggerWithFile("Open", files.pathOf("mine.toml"));
        QCOMPARE(driver.status().camera.radius, roundedToDigits(camera.radius, 5));
        pauseAtStart(driver);
        LARMOR_NEAR(kickOf(driver).x, 1.5, 1e-5);
        driver.triggerWithFile("Screenshot", files.pathOf("view.png"));
        QCOMPARE(QImage(files.pathOf("view.png")).size(), driver.find("view")->size());
    }

    void aFileThatChangedOnDiskIsNotSavedOverUnasked() {
        const Shell files;
        files.write("s.toml", writeScene(fallingScene()));
        WindowDriver driver(fallingScene(), files.pathOf("s.toml"));
        driver.type("parameters.k", "1.5");
        files.write("s.toml", writeScene(unitScene({"title='Edited elsewhere'"})));
        QTRY_VERIFY(driver.window.findChild<QWidget*>("conflict") != nullptr);
        driver.click("conflict.keep");
        const auto saveAnswering = [&](const QString& answer) {
            QTimer::singleShot(0, [&] {
                const auto* box = driver.find<QMessageBox>("changed");
                for (QAbstractButton* button : box->buttons()) {
                    if (button->text().remove('&') == answer) button->click();
                }
            });
            driver.trigger("Save");
        };
        saveAnswering("Cancel");
        LARMOR_CONTAINS(files.read("s.toml"), "Edited elsewhere");
        saveAnswering("Save over it");
        LARMOR_CONTAINS(files.read("s.toml"), "1.5");
        driver.type("parameters.k", "1.75");
        driver.trigger("Save");
        LARMOR_CONTAINS(files.read("s.toml"), "1.75");
    }

    void countedRunsReportAndQuit() {
        Shell shell;
        if (!shell.useDecimalComma()) qInfo("no German locale here; using the system's");
        shell.write("s.toml",
                    "units = 'normalized'\nrun = {dt = 9.8e-2}\nsource = [{charge = 1, mass = '0.5', count = 7}]");
        const Outcome outcome = shell.run("larmor", {"s.toml", "--backend", onCuda() ? "cuda" : "cpu", "--frames", "5",
                                                     "--steps-per-frame", "2", "--screenshot", "w.png", "--json"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const QJsonObject json = outcome.json();
        QCOMPARE(json["backend"], onCuda() ? "cuda" : "cpu");
        QCOMPARE(json["particles"], 7);
        QVERIFY(json["interop"].isBool() && json["frames_per_second"].toDouble() > 0);
        LARMOR_NEAR(json["time"].toDouble(), 0.98, 1e-15);
        QCOMPARE(QImage(shell.pathOf("w.png")).size(), QSize(1600, 900));

        shell.environment.remove("WAYLAND_DISPLAY");
        shell.environment.insert("QT_QPA_PLATFORM", "no-such-platform");
        QCOMPARE(shell.run("larmor", {}).status, 1);
        shell.environment.remove("DISPLAY");
        LARMOR_CONTAINS(shell.run("larmor", {}).errors, "no display");
        QCOMPARE(shell.run("larmor", {"run", "s.toml", "--json"}).json()["dt"], 0.098);
    }
};

LARMOR_TEST(TestWindow, QApplication)
#include "test_window.moc"
