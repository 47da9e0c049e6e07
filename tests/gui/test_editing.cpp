#include "editing/aimed_orbit.h"
#include "gui/editor.h"

using namespace larmor;
using namespace larmor::testing;

class TestEditing : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void aMirrorIsBuiltByMouse() {
        const Shell files;
        Editor editor(unitScene());
        QVERIFY(QTest::qWaitForWindowActive(&editor.window));
        QTest::keyClick(&editor.window.view(), Qt::Key_N, Qt::ControlModifier);
        editor.settle();
        QVERIFY(thingsOf(editor.scene()).size() == 1 && editor.status().particles == 0);
        editor.add("coil");
        editor.dragHandle("move z", {0, 0, -1.2});
        editor.add("coil");
        editor.dragHandle("move z", {0, 0, 1.2});
        editor.add("source");
        editor.type("source.0.velocity.energy.0", "500 eV");
        editor.add("wall");
        editor.dragHandle("length", {0, 0, editor.window.document().model().walls.at(0).extent - 2});
        editor.dragHandle("radius", (0.8 - editor.window.document().model().walls[0].radius) *
                                        (-1.0 * editor.status().camera.right()));
        editor.add("plot.lost");
        editor.answerWithFile(files.pathOf("mouse.toml"));
        QTest::keyClick(&editor.window.view(), Qt::Key_S, Qt::ControlModifier);
        constexpr int keyed = 4;  // New, the energy, Save, and the file's name
        QVERIFY(editor.actions + keyed <= 25);
        QVERIFY(editor.find("plot.0")->isVisible());

        files.write(
            "hand.toml",
            R"(field = [{ type = "current-loop", current = "100 kA", center = [0, 0, -1.2] }, { type = "current-loop", current = "100 kA", center = [0, 0, 1.2] }]
            wall = [{ shape = "cylinder", radius = 0.8, length = 4 }]
            [[source]]
            species = "proton"
            count = 2000
            position = { shape = "sphere", radius = "10 cm" }
            velocity = { distribution = "isotropic", energy = "500 eV" })");
        const auto lostIn = [&](const QString& name) {
            return files.run("larmor", {"run", name, "--set", "run.duration=40 us", "--json"})
                .json()["lost_fraction"]
                .toDouble();
        };
        const double lost = lostIn("mouse.toml");
        LARMOR_NEAR(lost, lostIn("hand.toml"), 1e-3);
        // On the axis, B goes as the sum of (1 + z²)^−1.5 from each coil. Gyration lets some more out.
        const double ratio = (1 + std::pow(1 + 2.4 * 2.4, -1.5)) / (2 * std::pow(1 + 1.2 * 1.2, -1.5));
        LARMOR_NEAR(lost, 1 - std::sqrt(1 - 1 / ratio), 0.06);
    }

    void anEmptySceneIsNeverBehind() {
        WindowDriver driver(unitScene({"run.dt=0.01", "view.speed=1e15"}));
        QTRY_VERIFY(driver.status().behind);
        driver.trigger("New");
        QVERIFY(!driver.status().behind);
    }

    void anEinzelLensIsBuiltByMouseAndFocused() {
        Editor editor(unitScene());
        QVERIFY(QTest::qWaitForWindowActive(&editor.window));
        QTest::keyClick(&editor.window.view(), Qt::Key_N, Qt::ControlModifier);
        editor.settle();
        for (const char* name : {"electrode.tube", "electrode.tube", "electrode.tube", "beam"}) editor.add(name);
        editor.select({"wall", 1});
        const auto spotRadius = [&] {
            Scene scene = editor.scene();
            scene.sources[0].count = {"100"};
            scene.sources[0].respawn = false;
            scene.run.duration = {"2 us"};
            return std::sqrt(meanOf(recordsAtEnd(scene),
                                    [](const auto& p) { return std::pow(std::hypot(p.state.x.x, p.state.x.y), 2); }));
        };
        const double parallel = 0.003 / std::numbers::sqrt2;
        LARMOR_NEAR(spotRadius(), parallel, 0.1 * parallel);
        auto* slider = editor.find<QSlider>("wall.1.voltage.slider");
        const auto knob = [&] {
            return QPoint(7 + (slider->width() - 14) * slider->value() / slider->maximum(), slider->height() / 2);
        };
        double radius = parallel;
        for (int pull = 0; pull < 30 && radius > parallel / 8; ++pull) {
            editor.drag(slider, knob(), knob() + QPoint(3, 0));
            radius = spotRadius();
        }
        QVERIFY(radius <= parallel / 8);
        const double voltage = voltagesOf(editor.window.document().model(), 0)[1];
        QVERIFY(voltage > 0 && voltage < 1000);
    }

    void aDragKeepsAFormulaIsOneUndoAndCompilesNothing() {
        BottleEditor file;
        Editor& editor = file.open();
        editor.clickAt({1, 0, -1.2});
        QVERIFY(editor.window.document().selection().chosen &&
                editor.window.document().selection().thing == (Thing{"field", 0}));
        const Scene first = editor.scene();
        const int compilations = editor.status().kernel.compilations, generation = editor.status().generation;
        editor.dragHandle("move z", {0, 0, -0.4});
        QCOMPARE(editor.find<QLineEdit>("field.0.center.2")->text(), "-d - 0.4 m");
        editor.dragHandle("move x", {0.5, 0, 0});
        editor.turnHandle("turn about y", {0.5, 0, -1.6}, {0, constants::pi / 6, 0});
        QCOMPARE(editor.scene().fields[0].rotation[1].text, "30 deg");
        QCOMPARE(editor.status().kernel.compilations, compilations);
        QCOMPARE(editor.status().generation, generation);
        for (int i = 0; i < 2; ++i) editor.trigger("Undo");
        editor.dragHandle("move z", {0, 0, 0.4});
        QVERIFY(editor.scene() == first);
        for (int i = 0; i < 2; ++i) editor.trigger("Undo");
        QVERIFY(editor.scene() == first && !editor.window.document().canUndo());
    }

    void wallsSolidsAndSourcesAreClickedAndShaped() {
        Editor editor(
            seenFromTheFront({"wall=[{shape='box', min=[-3, -3, -3], max=[3, 3, 3]}, {shape='plane', radius=0.5, "
                              "center=[-2, 0, 2], normal=[0, 0, 'k']}]",
                              "solid=[{shape='sphere', radius=0.7, center=[2, 0, -2]}]"}));
        editor.clickAt({3, 0, 1});
        editor.dragHandle("width in x", {-0.5, 0, 0});
        LARMOR_NEAR(editor.window.document().model().walls[0].half, (Vec3d{3.5, 3, 3}), 1e-12);
        editor.clickAt({2.25, 0, -2.3});
        editor.dragHandle("move", {-1, 0, 1});
        LARMOR_NEAR(editor.window.document().model().solids[0].shape.center, (Vec3d{1, 0, -1}), 1e-12);
        editor.clickAt({-2.3, 0, 2});
        editor.turnHandle("turn about y", {-2, 0, 2}, {0, 1, 0});
        QCOMPARE(editor.scene().walls[1].shape.values.at("normal")[2].text, "k");
        editor.clickAt({0, 0, 0});
        editor.turnHandle("aim", {}, {0, -constants::pi / 2, 0});
        LARMOR_NEAR(editor.particle().u, (Vec3d{0, 0, 1}), 1e-6);
    }

    void aNoteIsAddedPlacedAndAimedByMouse() {
        Editor editor(seenFromTheFront({}));
        editor.add("note.arrow");
        const auto note = [&] { return editor.window.document().model().view.notes.valueOf(0, 0); };
        editor.dragHandle("move", Vec3d{2, 0, -1} - note().at);
        LARMOR_NEAR(note().at, (Vec3d{2, 0, -1}), 1e-9);
        editor.trigger("Stop presenting, or deselect");
        editor.clickAt({2.3, 0, -1});
        editor.turnHandle("aim", note().at, {0, -constants::pi / 2, 0});
        LARMOR_NEAR(note().vector, (Vec3d{0, 0, 1}), 1e-6);
    }

    void aParticleIsAimedAlongItsPreviewedOrbit() {
        Editor editor(seenFromTheFront({"field.0.B=[0, 1, 0]"}));
        editor.trigger("Aim");
        const QPoint start = editor.pixelOf({-1, 0, 1});
        editor.drag(&editor.window.view(), start, start + QPoint(200, 0), [&] {
            // Twice the first source's speed, so a circle of radius 2 above the start.
            const Polyline& orbit = editor.find<ViewEditor>("editor")->previewedOrbit();
            QTRY_VERIFY(!orbit.empty() && std::ranges::all_of(orbit, [](const Vec3d& point) {
                return std::abs(length(point - Vec3d{-1, 0, 3}) - 2) < 0.04;
            }));
            QVERIFY(orbit.size() > 10 && editor.scene().sources.size() == 1);
        });
        QCOMPARE(editor.status().particles, 2);
        QCOMPARE(editor.scene().sources[1].velocity.values.at("energy")[0].text, "2");
    }

    void anAimedParticleFeelsNoSpaceChargeOfItsOwn() {
        const Scene scene = protonScene(
            {"run.space_charge=true", "source.0.count=100", "source.0.current='1 kA'", "run.duration='1 us'"});
        const double radius = 0.010439685;  // of a proton at 1e6 m/s in 1 T
        const Polyline orbit = orbitOf(protonScene().sources[0], scene, 1e-7);
        QVERIFY(orbit.size() > 10);
        for (const Vec3d& point : orbit) LARMOR_NEAR(length(point - Vec3d{0, -radius, 0}), radius, 0.01 * radius);
    }

    void theListRenamesHidesAndSwitchesOff() {
        Editor editor(seenFromTheFront({"run.dt=0.1", "wall=[{shape='sphere', radius=0.5}]", "source.0.count=5"}));
        const auto endOfAStep = [&] {
            editor.trigger("Reset");
            editor.trigger("Step");
            return editor.particle().x;
        };
        LARMOR_NEAR(length(endOfAStep()), 0.5, 1e-5);
        editor.select({"wall", 0}, 3);
        editor.select({"field", 0}, 3);
        LARMOR_NEAR(endOfAStep(), (Vec3d{1, 0, 0}), 1e-5);
        const QColor shown = editor.colorAt({1, 0, 0});
        editor.select({"source", 0}, 2);
        QVERIFY(editor.colorAt({1, 0, 0}).value() < shown.value() / 2 && editor.status().particles == 5);
        editor.select({"source", 0}, 3);
        QCOMPARE(editor.status().particles, 0);
        auto* list = editor.find<QTreeWidget>("things");
        list->editItem(list->currentItem(), 0);
        QTest::keyClicks(list->findChild<QLineEdit*>(), "<b>ions");
        QTest::keyClick(list->findChild<QLineEdit*>(), Qt::Key_Return);
        QTRY_COMPARE(editor.scene().sources[0].name, "<b>ions");
    }

    void fitFramesTheApparatusAndThenTheParticles() {
        Editor editor(seenFromTheFront({"solid=[{shape='sphere', radius=1, center=[9, 0, 0]}]"}));
        editor.trigger("Reset");
        editor.trigger("Fit");
        LARMOR_NEAR(editor.status().camera.target, (Vec3d{5, 0, 0}), 1e-9);
        LARMOR_NEAR(editor.status().camera.radius, 5.0, 1e-9);
        editor.trigger("Fit");
        LARMOR_NEAR(editor.status().camera.target, Vec3d{}, 1e-9);
    }

    void thePaceFollowsANewField() {
        Editor editor(unitScene({"field.0.B.2=k"}));
        const double slow = editor.status().playbackSpeed;
        editor.type("parameters.k", "2");
        QCOMPARE(editor.status().playbackSpeed, slow);
        editor.type("parameters.k", "1e6");
        QVERIFY(editor.status().playbackSpeed < 2e-5 * slow);
    }
};

LARMOR_TEST(TestEditing, QApplication)
#include "test_editing.moc"
