#include <QMenu>
#include <QPlainTextEdit>
#include <QStyleOption>

#include "editing/completion.h"
#include "editing/view_editor.h"
#include "formats/fixtures.h"
#include "gui/window_driver.h"
#include "plots/legend.h"
#include "plots/plot_view.h"
#include "scene/loader.h"
#include "scene/solids.h"
#include "simulation/field_sampler.h"
#include "view/pose.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

const QString bottle = R"(# Lecture 4: a magnetic bottle
format = 1

# --- particles first ---
[[source]]
species = "proton"       # try "alpha"
count = 1_000
position = { shape = "sphere", radius = "10 cm" }
velocity = { distribution = "isotropic", energy = "2 keV" }

[parameters]
I = { value = "200 kA", min = "50 kA", max = "500 kA" }   # the current
d = "1.2 m"

[[field]]  # lower coil
type = "current-loop"
current = "I"
center = [0, 0, "-d"]

[[field]]  # upper coil
type = "current-loop"
current = "I"
center = [0, 0, "d"]
)";

/// Seen along y, with x to the right and z up.
Scene seenFromTheFront(std::vector<std::string> more) {
    more.insert(
        more.begin(),
        R"(view={steps_per_frame=10, orthographic=true, target=[0, 0, 0], radius=4, azimuth="-90 deg", elevation="0 deg"})");
    return unitScene(more);
}

/// Counts what a user would: a click, a choice from a menu, a drag or a typed value.
struct Editor : WindowDriver {
    explicit Editor(const Scene& first, const QString& path = {}) : WindowDriver(first, path) { trigger("Pause"); }

    int actions = 0;

    QPoint pixelOf(const Vec3d& point) { return status().camera.project(point, window.view().size()).toPoint(); }

    void clickAt(const Vec3d& point) {
        QTest::mouseClick(&window.view(), Qt::LeftButton, {}, pixelOf(point));
        ++actions;
        settle();
    }

    /// Through the Add menu, and any menu in it.
    void add(const QString& name) {
        auto* action = find<QAction>("add." + name);
        auto* button = find<QToolButton>("thing.add");
        auto* own = qobject_cast<QMenu*>(action->parent());
        QTimer::singleShot(0, [&] {
            if (own != button->menu()) button->menu()->setActiveAction(own->menuAction());
            own->setActiveAction(action);
            QTest::keyClick(own, Qt::Key_Return);
        });
        QTest::mouseClick(button, Qt::LeftButton);
        actions += own == button->menu() ? 2 : 3;
        settle();
    }

    void drag(QWidget* widget, QPoint from, QPoint to, const std::function<void()>& beforeRelease = {}) {
        QTest::mousePress(widget, Qt::LeftButton, {}, from);
        for (int i = 1; i <= 3; ++i) {
            QTest::mouseMove(widget, from + (to - from) * i / 3.0);
            settle();
        }
        if (beforeRelease) beforeRelease();
        QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
        ++actions;
        settle();
    }

    Vec3d knobOf(const std::string& name) {
        const std::vector<Handle>& handles = find<ViewEditor>("editor")->handles();
        const auto found = std::ranges::find(handles, name, &Handle::name);
        if (found == handles.end()) throw Error("there is no handle to " + name);
        return found->curve[found->kind == Handle::Kind::Turn ? found->curve.size() / 3 : found->curve.size() - 1];
    }

    void dragHandle(const std::string& name, const Vec3d& by) {
        drag(&window.view(), pixelOf(knobOf(name)), pixelOf(knobOf(name) + by));
    }

    void turnHandle(const std::string& name, const Vec3d& center, const Vec3d& angles) {
        drag(&window.view(), pixelOf(knobOf(name)), pixelOf(center + turned(knobOf(name) - center, angles)));
    }

    QColor colorAt(const Vec3d& point) { return window.view().grabFramebuffer().pixelColor(pixelOf(point)); }
};

/// A window on a file of its own.
struct BottleEditor {
    BottleEditor() { files.write("bottle.toml", bottle.toStdString()); }

    Editor& open() {
        return editor.emplace(loadScene(files.pathOf("bottle.toml").toStdString()), files.pathOf("bottle.toml"));
    }

    Shell files;
    std::optional<Editor> editor;
};

double hueGap(const QColor& first, const QColor& second) {
    return std::abs(std::remainder(first.hueF() - second.hueF(), 1.0));
}

}  // namespace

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

    void aNewSceneIsSavedWithTheTimeThatWasWatched() {
        const Shell files;
        const QString path = files.pathOf("new.toml");
        Editor editor(unitScene());
        editor.trigger("New");
        editor.trigger("Pause");
        for (const char* name : {"uniform", "source"}) editor.add(name);
        editor.type("field.0.B.2", "1 T");
        editor.type("source.0.count", "1");
        editor.type("view.speed", "10 us");
        const auto savedAt = [&](double time) {
            editor.window.engine().post([=](LiveScene& live) { live.seek(time); });
            while (std::abs(editor.status().time - time) > 1e-6) editor.settle();
            QFile::exists(path) ? editor.trigger("Save") : editor.triggerWithFile("Save", path);
            return QString::fromStdString(loadScene(path.toStdString()).run.duration.text);
        };
        editor.trigger("Reset");
        QCOMPARE(savedAt(0), "");
        QCOMPARE(savedAt(130e-6), "200 µs");
        QVERIFY(!editor.window.document().modified());
        QCOMPARE(savedAt(300e-6), "200 µs");
        editor.find<QLineEdit>("run.duration")->clear();
        editor.find<QLineEdit>("run.duration")->setModified(true);
        editor.press("run.duration", Qt::Key_Return);
        QCOMPARE(savedAt(400e-6), "");
    }

    void anEmptySceneIsNeverBehind() {
        WindowDriver driver(unitScene({"run.dt=0.01", "view.speed=1e15"}));
        QTRY_VERIFY(driver.status().behind);
        driver.trigger("New");
        QVERIFY(!driver.status().behind);
    }

    void aCameraIsSavedWithoutRoundOff() {
        const Pose pose = poseOf({.target = {-3e-17, 6371000.1 + 0.2, 1 - 1e-16}, .radius = 2.1 * 1.1});
        QCOMPARE(pose.target, (VectorEntry{{{"0"}, {"6371000.3"}, {"1"}}}));
        QCOMPARE(pose.radius.text, "2.31");
    }

    void aSliderHasRoomAndKeepsItsEnds() {
        Editor editor(unitScene());
        editor.trigger("New");
        const auto shareOf = [&](const QString& key) {
            return editor.find<QSlider>(key + ".slider")->value() / 1000.0;
        };
        const auto isWhole = [&](const QString& name) {
            const QWidget* widget = editor.find(name);
            return widget->visibleRegion().boundingRect() == widget->rect();
        };
        editor.add("coil");
        const double forward = shareOf("field.0.current");
        QVERIFY(forward > 0.6 && forward < 0.9);
        editor.type("field.0.current", "-50 kA");
        editor.type("parameters.new", "a = 1 m");
        editor.type("parameters.a", "0.55 m");
        editor.type("parameters.new", "b = 1");  // which builds the rows again
        LARMOR_NEAR(shareOf("parameters.a"), (0.55 - 0.1) / (2 - 0.1), 1e-3);
        LARMOR_NEAR(shareOf("field.0.current") - 0.5, (0.5 - forward) / 2, 2e-3);
        QTRY_VERIFY(isWhole("parameters.a") && isWhole("particles.count"));
    }

    void theLookTabCutsNoChoiceShort() {
        Editor editor(unitScene());
        for (const char* name : {"view.draw", "view.field_lines", "view.slice", "view.slice_axis", "view.cut"}) {
            const auto* box = editor.find<QComboBox>(name);
            editor.settle();
            QStyleOptionComboBox option;
            option.initFrom(box);
            const QRect room =
                box->style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, box);
            QVERIFY2(box->fontMetrics().horizontalAdvance(box->currentText()) + 2 <= room.width(), name);
        }
    }

    void aPlotOfLossesThatIsAddedLateStartsFromTheLaunch() {
        Editor editor(
            seenFromTheFront({"field=[]", "run.dt=0.1", "source=[{charge=1, mass=1}, {charge=1, mass=1, count=3}]",
                              "source.0.velocity=[0, 0, 1]", "wall=[{shape='plane', center=[0, 0, 1.5]}]"}));
        editor.trigger("Reset");
        for (int i = 0; i < 3; ++i) editor.trigger("Step");
        editor.add("plot.lost");
        editor.add("plot.energy");
        const std::map<std::string, Table> tables = editor.status().diagnostics->tables;
        const Table& lost = tables.at("lost");
        QCOMPARE(lost.rows(), 4U);
        for (std::size_t row = 0; row < 4; ++row) {
            LARMOR_NEAR(lost.at(row, 0), double(row), 1e-9);
            LARMOR_NEAR(lost.at(row, 1), row < 2 ? 0.0 : 25.0, 1e-9);
        }
        QCOMPARE(tables.at("energy").rows(), 1U);  // its past is not known
    }

    void aLegendLiesOnNoCurve() {
        const auto placed = [](const QList<QPointF>& curve) {
            const Legend legend({{"one", Qt::red, curve}, {"two", Qt::blue, {}}}, fontOf(11));
            PlotArea area{{0, 0, 300, 150}};
            legend.makeRoom(area);
            const QRectF place = legend.placeIn(area);
            return std::pair(QRectF(area.valuesAt(place.bottomLeft()), area.valuesAt(place.topRight())), area.y.range);
        };
        const auto [overRising, range] = placed({{0, 0}, {1, 1}});
        QVERIFY(overRising.right() < overRising.top() && (range == Interval{0, 1}));
        const QRectF overFalling = placed({{0, 1}, {1, 0}}).first;
        QVERIFY(overFalling.left() + overFalling.top() > 1);
        // Noise fills every corner, though none of its points is in one.
        const QRectF overNoise = placed({{-1, 0.95}, {2, 0.95}, {2, 0.05}, {-1, 0.05}}).first;
        QVERIFY(overNoise.top() > 0.95);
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

    void aSliderChangesOneValueOfTheFile() {
        BottleEditor file;
        for (const char* ending : {"\n", "\r\n"}) {
            const QString text = (ending[0] == '\r' ? "\uFEFF" : "") + QString(bottle).replace('\n', ending);
            file.files.write("bottle.toml", text.toStdString());
            Editor& editor = file.open();
            editor.press("parameters.I.slider", Qt::Key_End);
            editor.trigger("Save");
            QFile saved(file.files.pathOf("bottle.toml"));
            QVERIFY(saved.open(QIODevice::ReadOnly));
            QCOMPARE(saved.readAll(), QString(text).replace("\"200 kA\"", "\"500 kA\"").toUtf8());
        }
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

    void everyKeyOfEveryThingHasAControl() {
        Editor editor(unitScene({"wall=[{shape='torus', radius=9, minor_radius=1, role='obstacle'}]",
                                 "solid=[{shape='sphere', radius=1}]", "measure=[{name='m', of='x'}]",
                                 "tally=[{name='t', axes=[{of='x'}]}]",
                                 "field=[{type='solenoid', induced=false, repeat={count=2, step=[0, 0, 9]}}]"}));
        Scene scene = editor.scene();
        for (const Thing& thing : thingsOf(scene)) {
            editor.select(thing);
            for (const Key& key : keysAt(scene, thing.path()).keys) {
                static const std::set<std::string> elsewhere{"name",    "visible", "enabled",  "type",
                                                             "species", "path",    "direction"};
                if (elsewhere.contains(key.name) ||
                    (thing.list.empty() &&
                     (std::holds_alternative<Section>(key.value) || std::holds_alternative<Sections>(key.value))))
                    continue;
                const QString path = asQString(thing.list.empty() ? key.name : thing.path() + "." + key.name);
                QVERIFY2(!editor.window.findChildren<QWidget*>(QRegularExpression("^" + path + R"((\.|$))")).empty(),
                         qPrintable(path));
            }
        }
        editor.select({});
        editor.type("title", "Mine");
        QCOMPARE(editor.scene().title, "Mine");
    }

    void anOutsideEditShowsAndIsNeverLost() {
        BottleEditor file;
        Editor& editor = file.open();
        const auto writeWith = [&](const char* distance) {
            file.files.write("bottle.toml", QString(bottle).replace("1.2 m", distance).toStdString());
        };
        writeWith("1.5 m");
        QTRY_COMPARE(editor.find<QLineEdit>("parameters.d")->text(), "1.5 m");
        QVERIFY(!editor.window.isWindowModified());
        writeWith("1.5 m\"");
        QTRY_VERIFY(editor.find("failure")->isVisible());
        LARMOR_CONTAINS(editor.find<QLabel>("failure.text")->text(), "line 13");

        editor.type("parameters.I", "300 kA");
        writeWith("1.7 m");
        QTRY_VERIFY(editor.window.findChild<QWidget*>("conflict") != nullptr);
        editor.click("conflict.load");
        QTRY_COMPARE(editor.scene().parameters[1].value.text, "1.7 m");
        editor.trigger("Undo");
        QCOMPARE(editor.scene().parameters[0].value.text, "300 kA");
    }

    void aDataFileIsReadAgain() {
        const Shell files;
        const auto writeWith = [&](double strength) {
            files.write("b.csv", cubeTable([=](const Vec3d& /*at*/) { return Vec3d{strength, 0, 0}; }));
        };
        writeWith(2);
        Editor editor(unitScene({fmt::format("field.0={{path='{}'}}", files.pathOf("b.csv").toStdString())}));
        QTest::qWait(300);
        writeWith(3.5);
        // QTRY_COMPARE would wait 15 s for every bit to agree.
        QTRY_VERIFY(qFuzzyCompare(FieldSampler(editor.window.document().model()).at({}, 0).magnetic.x, 3.5));
    }

    void theTextAndTheSlidersFollowEachOther() {
        BottleEditor file;
        Editor& editor = file.open();
        auto* text = editor.find<QPlainTextEdit>("text");
        QCOMPARE(text->toPlainText(), bottle);
        editor.press("parameters.I.slider", Qt::Key_Home);
        QCOMPARE(editor.find<QPlainTextEdit>("text")->toPlainText(), QString(bottle).replace("200 kA", "50 kA"));
        text->moveCursor(QTextCursor::End);
        text->insertPlainText("radius = \"2 T\"");
        QTRY_VERIFY(!text->extraSelections().empty());
        QCOMPARE(text->extraSelections()[0].cursor.selectedText(), "2 T\"");
        editor.trigger("Save");
        QCOMPARE(file.files.read("bottle.toml"), bottle);
        for (int i = 0; i < 2; ++i) QTest::keyClick(text, Qt::Key_Backspace);
        text->insertPlainText("m\"  # wider\n");
        QTRY_COMPARE(editor.scene().fields[1].settings.contains("radius"), true);
        QTest::keyClicks(text, "rot");
        QTRY_VERIFY(QApplication::activePopupWidget() != nullptr);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        text->insertPlainText("[0, 0, 0]");
        editor.trigger("Save");
        QVERIFY(file.files.read("bottle.toml").endsWith("# wider\nrotation = [0, 0, 0]"));
    }

    void completionKnowsTheTableAndItsKind() {
        const auto wordsAfter = [](const char* text) { return completionsAfter(text, {}).words; };
        QVERIFY(wordsAfter("[[wa").contains("wall") && !wordsAfter("[[wa").contains("title"));
        QVERIFY(wordsAfter("[[wall]]\nshape = 'torus'\nmi").contains("minor_radius = "));
        QVERIFY(!wordsAfter("[[wall]]\nshape = 'sphere'\nmi").contains("minor_radius = "));
        QVERIFY(wordsAfter("[[source]]\nvelocity = { distribution = \"ma").contains("maxwellian\""));
        QVERIFY(wordsAfter("[[source]]\nvelocity = { distribution = \"kappa\", k").contains("kappa = "));
        QVERIFY(wordsAfter("[parameters]\nk = { m").contains("max = "));
        QVERIFY(wordsAfter("[parameters]\nk").empty() && wordsAfter("# ti").empty());
    }

    void aPlotZoomsGivesValuesAndMarksParticles_data() {
        QTest::addColumn<QString>("draw");
        for (const char* draw : {"points", "density"}) QTest::newRow(draw) << draw;
    }

    void aPlotZoomsGivesValuesAndMarksParticles() {
        QFETCH(const QString, draw);
        Editor editor(seenFromTheFront({"field=[]", "run.dt=0.1", "view.show=[]", "view.draw=" + draw.toStdString(),
                                        "diagnostics.plots=['x-histogram']", "view.color=x", "view.color_range=[-4, 4]",
                                        "source=[{charge=1, mass=1, count=30}, {charge=1, mass=1, count=10}]",
                                        "source.0.position=[-2, 0, 0]", "source.0.velocity=[0, 0, 1]",
                                        "source.1.position=[2, 0, 0]",
                                        "wall=[{shape='plane', center=[0, 0, 1.5], visible=false}]"}));
        editor.trigger("Reset");
        const Palette palette;
        QVERIFY(hueGap(editor.colorAt({-2, 0, 0}), palette.mapped(0.25)) < 0.02 &&
                hueGap(editor.colorAt({2, 0, 0}), palette.mapped(0.75)) < 0.02);
        auto* plot = editor.find<PlotView>("plot.0");
        plot->grab();
        QMouseEvent hover(QEvent::MouseMove, plot->area().at(-1.999, 5), QPointF(), Qt::NoButton, {}, {});
        QApplication::sendEvent(plot, &hover);
        plot->grab();
        LARMOR_CONTAINS(plot->hoverText(), "particles = 30");

        editor.drag(plot, plot->area().at(-2.3, 5).toPoint(), plot->area().at(0, 9).toPoint());
        editor.trigger("Step");
        QVERIFY(hueGap(editor.colorAt({-2, 0, 1}), palette.kind(ColorBy::Highlight, 1)) < 0.03);
        QVERIFY(hueGap(editor.colorAt({2, 0, 0}), palette.kind(ColorBy::Highlight, 0)) < 0.03);
        editor.trigger("Stop presenting, or deselect");
        editor.choose("view.color", "fate");
        editor.trigger("Step");
        QVERIFY(hueGap(editor.colorAt({-2, 0, 1.5}), palette.kind(ColorBy::Fate, 1)) < 0.03);
        QVERIFY(hueGap(editor.colorAt({2, 0, 0}), palette.kind(ColorBy::Fate, 0)) < 0.03);

        plot = editor.find<PlotView>("plot.0");
        plot->grab();
        const auto span = [&] { return plot->area().x.range.high - plot->area().x.range.low; };
        const double whole = span();
        QWheelEvent wheel(plot->area().box.center(), {}, {}, {0, 240}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(plot, &wheel);
        plot->grab();
        LARMOR_NEAR(span() / whole, 0.64, 1e-9);
    }

    void aSmallScreenIsMostlyPicture() {
        WindowDriver driver(
            loadBuiltInScene(openingScene, {"view.adapt_count=false", "source.0.count=30", "source.1.count=70"}), {},
            {1366, 768});
        QCOMPARE(driver.window.size(), QSize(1366, 768));
        QVERIFY(driver.window.view().width() * driver.window.view().height() >= 0.6 * 1366 * 768);
        for (const char* name : {"parameters.B0.slider", "parameters.R.slider", "field.0.B.0", "field.0.B.2",
                                 "measure.0.measured", "status.rate"}) {
            const auto* widget = driver.window.findChild<QWidget*>(name);
            QVERIFY2(widget != nullptr && widget->visibleRegion().boundingRect() == widget->rect(), name);
        }
        driver.click("status.rate");
        QVERIFY(driver.window.findChild<QWidget*>("timing.plot")->isVisible() &&
                driver.window.findChild<QWidget*>("launch.steps")->isVisible());
    }

    void keysOrbitAndTheFocusShows() {
        Editor editor(seenFromTheFront({}));
        const Camera before = editor.status().camera;
        editor.press("view", Qt::Key_Left);
        editor.press("view", Qt::Key_Down);
        QVERIFY(editor.status().camera.azimuth > before.azimuth && editor.status().camera.elevation > before.elevation);
        QVERIFY(QTest::qWaitForWindowActive(&editor.window));
        for (int i = 0; i < 25; ++i) {
            QTest::keyClick(editor.window.windowHandle(), Qt::Key_Tab);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            const QWidget* control = editor.window.focusWidget();
            QVERIFY2(editor.find("focus")->geometry().contains(
                         control->mapTo(&editor.window, control->visibleRegion().boundingRect().center())),
                     control->metaObject()->className());
        }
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

    void aCorrectedErrorLeavesTheLayoutAsItWas() {
        Editor editor(loadBuiltInScene("magnetic-mirror", {"view.adapt_count=false", "source.0.count=10"}));
        const auto places = [&] {
            QTest::qWait(50);
            QList<QRect> all;
            for (const QWidget* widget : editor.find("side")->findChildren<QLabel*>()) {
                if (widget->isVisible()) all << QRect(widget->mapTo(&editor.window, QPoint()), widget->size());
            }
            return all;
        };
        editor.select({"source", 0});
        const QList<QRect> before = places();
        for (const char* name : {"parameters.ratio", "source.0.count"}) {
            const QString value = editor.find<QLineEdit>(name)->text();
            editor.type(name, "a name that is far too long to be one + (");
            QVERIFY(places() != before);
            editor.type(name, value);
            QCOMPARE(places(), before);
        }
    }
};

LARMOR_TEST(TestEditing, QApplication)
#include "test_editing.moc"
