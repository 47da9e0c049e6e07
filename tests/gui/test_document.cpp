#include "formats/fixtures.h"
#include "gui/window_driver.h"
#include "scene/loader.h"
#include "scene/reader.h"
#include "scene/writer.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

const std::string annotated = R"(units = "normalized"  # mine
parameters = { k = 1.0 }
field = [{ type = "uniform", B = [0, 0, "k"] }]
source = [{ charge = 1, mass = 1, count = 10 }]
view = { adapt_count = true }
)";

struct OpenDocument : Document {
    explicit OpenDocument(const Scene& first = unitScene()) : Document({first}, first) {}

    std::optional<InputError> setK(const std::string& value, const std::string& gesture = "") {
        return edit([&](Scene& next) { next.parameters[0].value.text = value; }, Rebuild::No, gesture);
    }

    const std::string& k() const { return scene().parameters[0].value.text; }
};

/// An engine whose frames are taken as a view would take them.
struct WatchedEngine {
    explicit WatchedEngine(const Scene& scene) : engine({scene, launchUnderTest()}) {
        engine.post([](LiveScene& live) {
            live.setPlaying(false);
            live.resize({64, 64}, 1);
        });
        QObject::connect(&engine, &Engine::frameReady, &engine, [this] {
            context.makeCurrent(&surface);
            engine.frames().show(true, [&](const Frame& frame) { status = frame.status; });
            engine.wake();
        });
        surface.create();
        context.setShareContext(QOpenGLContext::globalShareContext());
        context.create();
    }

    QOffscreenSurface surface;
    QOpenGLContext context;
    Engine engine;
    EngineStatus status;
};

}  // namespace

class TestDocument : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void aWrongEditChangesNothingWhateverItThrows() {
        OpenDocument document;
        const QSignalSpy requests(&document, &Document::requested);
        QVERIFY(document.setK("1 +"));
        QVERIFY(document.edit([](Scene& scene) { scene.title = "x", throw std::out_of_range("odd"); }));
        QVERIFY(document.edit([](Scene& scene) { scene.walls.resize(wallLimit + 1); }));
        QVERIFY(document.scene() == unitScene() && !document.canUndo() && !document.modified() && requests.empty());
    }

    void aRequestCarriesItsModel() {
        OpenDocument document;
        const QSignalSpy requests(&document, &Document::requested);
        document.setK("3");
        QCOMPARE(requests.at(0).at(0).value<Request>().model.get(), &document.model());
        QCOMPARE(document.model().parameters[0], 3.0);
    }

    void aGestureIsOneUndo() {
        OpenDocument document;
        for (const char* value : {"2", "3"}) document.setK(value, "slider");
        document.holdGesture(true);
        for (const char* value : {"4", "5"}) document.setK(value, "slider");
        const QSignalSpy requests(&document, &Document::requested);
        document.holdGesture(false);
        QCOMPARE(requests.at(0).at(0).value<Request>().change, Change::Edit);
        document.undo();
        QCOMPARE(document.k(), "3");
        document.undo();
        QVERIFY(!document.canUndo() && !document.modified());
    }

    void anUndoThatFailsLeavesNothingToRedo() {
        const Shell files;
        files.write("b.csv", cubeTable([](const Vec3d& /*at*/) { return Vec3d{2, 0, 0}; }));
        OpenDocument document(unitScene({fmt::format("field.0={{path='{}'}}", files.pathOf("b.csv").toStdString())}));
        document.edit([](Scene& scene) { scene.fields.clear(); });
        QVERIFY(QFile::remove(files.pathOf("b.csv")));
        QVERIFY_THROWS_EXCEPTION(InputError, document.undo());
        QVERIFY(document.canUndo() && !document.canRedo() && document.scene().fields.empty());
    }

    void whatTheWindowChoseByItselfIsNotWritten() {
        OpenDocument document;
        document.open(readScene(annotated, "s.toml"), {annotated, "s.toml"});
        document.correct({withParticles(document.scene(), 5000), {}, Change::Edit, document.revision()});
        document.preferLight();
        QCOMPARE(document.model().particles(), 5000);
        QVERIFY(!document.modified());
        QCOMPARE(document.text(), annotated);
        QVERIFY(!document.editText("# more\n" + annotated));
        QVERIFY(document.modified() && document.model().particles() == 5000);
        document.undo();
        QCOMPARE(document.text(), annotated);
    }

    void onlySlidersOfTheGalleryAreNoWork() {
        OpenDocument document;
        document.open(loadBuiltInScene("magnetic-mirror"),
                      {.text = builtInSceneText("magnetic-mirror"), .fromGallery = true});
        document.edit([](Scene& scene) { scene.parameters[0].value = scene.parameters[0].max; });
        QVERIFY(document.canUndo() && !document.modified());
        document.edit([](Scene& scene) { scene.title = "Mine"; });
        QVERIFY(document.modified());
    }

    void theEngineRunsTheNewestRequestAndKeepsItIfTheNextFails() {
        WatchedEngine watched(unitScene());
        const QSignalSpy corrections(&watched.engine, &Engine::corrected);
        for (int count = 2; count <= 9; ++count)
            watched.engine.request({withParticles(unitScene(), count), launchUnderTest(), Change::Edit, count});
        QTRY_COMPARE_WITH_TIMEOUT(watched.status.revision, 9, 30000);
        QCOMPARE(watched.status.particles, 9);
        watched.engine.request({withParticles(unitScene(), particleLimit), launchUnderTest(), Change::Edit, 10});
        QTRY_COMPARE_WITH_TIMEOUT(corrections.size(), 1, 30000);
        QCOMPARE(corrections[0][0].value<Request>().scene.sources[0].count.text, "9");
    }

    void aDragKeepsItsPlanUntilItEnds() {
        const auto sceneWith = [](const char* strength) {
            return unitScene({"field.0.B.2=k*(1 + x^2/100)", std::string("parameters.k=") + strength});
        };
        Simulation simulation(sceneWith("1"), launchUnderTest(), Purpose::Pictures);
        const double dt = simulation.plan().dt;
        simulation.update(sceneWith("100"), buildModel(sceneWith("100")), true);
        QCOMPARE(simulation.plan().dt, dt);
        simulation.advance(10);
        LARMOR_NEAR(length(recordsOf(simulation)[0].state.x - Vec3d{0, -0.01, 0}), 0.01, 1e-4);
        simulation.update(sceneWith("100"));
        QVERIFY(simulation.plan().dt < dt / 10);
    }

    void aTaskThatThrowsDropsNoOther() {
        WatchedEngine watched(unitScene());
        const QSignalSpy failures(&watched.engine, &Engine::failed);
        int answer = 0;
        watched.engine.post([](LiveScene& /*live*/) { throw Error("no"); });
        watched.engine.ask<int>(
            this, [](LiveScene& /*live*/) { return 7; },
            [&](int value, const QString& /*failure*/) { answer = value; });
        QTRY_COMPARE_WITH_TIMEOUT(answer, 7, 30000);
        QCOMPARE(failures.size(), 1);
    }

    void aLastingFailureIsAnsweredOnce() {
        WindowDriver driver(unitScene());
        Q_EMIT driver.window.engine().failed("the card has gone", true);
        driver.settle();
        QTest::qWait(300);  // for the view to make room for the banner
        const QSignalSpy frames(&driver.window.view(), &ViewWidget::frameShown);
        Q_EMIT driver.window.engine().failed("the card has gone", true);
        QTest::qWait(300);
        QCOMPARE(frames.size(), 0);
    }

    void aDataFileThatHasGoneEndsNothing() {
        const Shell files;
        files.write("b.csv", cubeTable([](const Vec3d& /*at*/) { return Vec3d{2, 0, 0}; }));
        const Scene scene = unitScene({fmt::format("field.0={{path='{}'}}", files.pathOf("b.csv").toStdString())});
        WindowDriver driver(scene);
        const Scene running = withParticles(scene, 2);
        QVERIFY(QFile::remove(files.pathOf("b.csv")));
        Q_EMIT driver.window.engine().corrected(
            {running, launchUnderTest(), Change::Edit, driver.window.document().revision()});
        LARMOR_CONTAINS(driver.find<QLabel>("failure.text")->text(), "b.csv");
        QVERIFY(driver.scene() == scene);
    }

    void aHalfTypedTotalDoesNotOutliveAnUndo() {
        WindowDriver driver(unitScene());
        driver.select({"source", 0});
        driver.click("thing.duplicate");
        auto* total = driver.find<QLineEdit>("particles.count");
        total->setFocus();
        QTest::keyClicks(total, "00");
        driver.trigger("Undo");
        QVERIFY(driver.scene() == unitScene());
    }

    void aCopyThatIsRefusedLeavesTheSelection() {
        Scene full = unitScene();
        full.measures.assign(measureLimit, {.name = "m", .of = {"x"}});
        WindowDriver driver(full);
        driver.select({"measure", 3});
        driver.click("thing.duplicate");
        QVERIFY(driver.scene() == full && driver.window.document().selection().thing == (Thing{"measure", 3}));
    }
};

LARMOR_TEST(TestDocument, QApplication)
#include "test_document.moc"
