#include <QStyleOption>
#include <QToolBar>

#include "gui/editor.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

bool showsItsChoice(const QComboBox& box) {
    QStyleOptionComboBox option;
    option.initFrom(&box);
    const QRect room = box.style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, &box);
    return box.fontMetrics().horizontalAdvance(box.currentText()) + 2 <= room.width();
}

}  // namespace

class TestLayout : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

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
            QVERIFY2(showsItsChoice(*box), name);
        }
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

    void theSmallestWindowKeepsItsPlaybackControlsWhole() {
        WindowDriver driver(protonScene(), {}, {960, 540});
        QTest::qWait(50);
        const QWidget* bar = driver.find("transport");
        for (const char* name : {"Pause", "Step", "Reset"})
            QVERIFY2(bar->findChild<QToolBar*>()->widgetForAction(driver.find<QAction>(name))->isVisible(), name);
        QVERIFY(showsItsChoice(*driver.find<QComboBox>("view.playback")));
    }

    void aWindowThatIsMadeSmallKeepsItsFormulasAndCommands() {
        WindowDriver driver(
            loadBuiltInScene(openingScene, {"view.adapt_count=false", "source.0.count=30", "source.1.count=70"}), {},
            {1600, 900});
        auto* toolbar = driver.find<QToolBar>("Toolbar");
        driver.window.resize(960, 600);
        QTRY_VERIFY(toolbar->widgetForAction(driver.find<QAction>("Present"))->isVisible() && toolbar->width() < 960);
        const QWidget* formula = driver.find("field.0.B.2");
        QTRY_COMPARE(formula->visibleRegion().boundingRect(), formula->rect());
        driver.window.resize(1600, 900);
        QTRY_COMPARE(toolbar->toolButtonStyle(), Qt::ToolButtonTextBesideIcon);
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

LARMOR_TEST(TestLayout, QApplication)
#include "test_layout.moc"
