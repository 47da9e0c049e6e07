#include <QListWidget>

#include "gui/window_driver.h"
#include "scene/field_library.h"
#include "scene/forms.h"
#include "scene/loader.h"
#include "scene/writer.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// At rest with no field. Each press of Step is one short step, so it adds E/100 to the velocity.
Scene emptyScene() {
    return unitScene({"field=[]", "source.0.velocity=[0, 0, 0]", "source.0.position=[2, 0, 0]", "run.dt=0.01",
                      "view.steps_per_frame=1"});
}

Vec3d forceAtStart(WindowDriver& driver) {
    driver.trigger("Reset");
    driver.trigger("Step");
    return 100.0 * driver.particle().u;
}

QString textOf(WindowDriver& driver, const QString& name) {
    driver.settle();
    return driver.find<QLabel>(name)->text();
}

}  // namespace

class TestPhysicsPanels : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void aModelIsAddedMovedAndOpenedAsAFormula() {
        WindowDriver driver(emptyScene());
        driver.trigger("Pause");
        driver.trigger("add.point-charge");
        LARMOR_NEAR(forceAtStart(driver), (Vec3d{0.25, 0, 0}), 1e-5);
        const int compilations = driver.status().kernel.compilations;
        driver.type("field.0.charge", "-8*pi");
        LARMOR_NEAR(forceAtStart(driver), (Vec3d{-0.5, 0, 0}), 1e-5);
        QCOMPARE(driver.status().kernel.compilations, compilations);
        driver.trigger("field.0.placement.show");
        driver.type("field.0.center.0", "3");
        LARMOR_NEAR(forceAtStart(driver), (Vec3d{2, 0, 0}), 1e-5);
        driver.click("field.0.open");
        LARMOR_NEAR(forceAtStart(driver), (Vec3d{2, 0, 0}), 1e-5);
        driver.type("field.0.phi", "y*charge/pi");
        LARMOR_NEAR(forceAtStart(driver), (Vec3d{0, 8, 0}), 1e-5);
    }

    void centresAndAPlasmaCanBeChosen() {
        WindowDriver driver(protonScene({"run.dt='auto'"}));
        driver.trigger("Pause");
        driver.choose("run.pusher", "guiding-centre");
        driver.trigger("add.collision");
        driver.type("collision.0.density", "1e21");
        QVERIFY(driver.scene().run.guidingCentres);
        QCOMPARE(driver.scene().processes.at(0)["density"].text, "1e21");
        QVERIFY(readScene(writeScene(driver.scene()), "again") == driver.scene());
    }

    void everyModelAndKindOfSourceCanBeChosen() {
        WindowDriver driver(protonScene({"field=[]", "run.relativistic=true", "source.0.position=[1e-3, 0, 0]"}));
        driver.trigger("Pause");
        for (const FieldModel& model : fieldLibrary()) {
            driver.trigger("add." + asQString(model.name));
            QVERIFY(driver.find("field.0." + asQString(model.settings[0].name) + ".slider")->isEnabled());
            driver.remove({"field", 0});
        }
        for (const auto& [part, family] :
             {std::pair("source.0.position", &positionForms()), {"source.0.velocity", &velocityForms()}}) {
            for (const FormKind& kind : family->kinds) {
                if (kind.name == "flux") continue;  // it is offered only with an equilibrium
                const QString box = part + ("." + asQString(family->selector));
                driver.choose(box, asQString(kind.name));
                QCOMPARE(driver.find<QComboBox>(box)->currentText(), asQString(kind.name));
                QVERIFY(driver.find(part + ("." + asQString(kind.keys[0].name) + ".row")) != nullptr);
            }
        }
    }

    void aWallTakesParticlesAndRefusesNoSize() {
        WindowDriver driver(unitScene({"source.0.count=7", "run.dt=0.05", "view.steps_per_frame=40"}));
        driver.trigger("Pause");
        driver.trigger("add.wall");
        driver.choose("wall.0.shape", "sphere");
        for (const char* axis : {"0", "1", "2"}) driver.type(QString("wall.0.center.") + axis, "0");
        driver.type("wall.0.radius", "1");
        driver.type("wall.0.radius", "0");
        LARMOR_CONTAINS(driver.errorUnder("wall.0.radius"), "0");
        driver.trigger("Reset");
        driver.trigger("Step");
        QCOMPARE(driver.status().lost, 7);
        QCOMPARE(textOf(driver, "wall.0.hits"), "7 hits");
        LARMOR_NEAR(length(driver.particle().x), 1.0, 1e-5);
    }

    void aPlotSavesAsNumbersAndPictures() {
        const Shell shell;
        WindowDriver driver(protonScene());
        driver.trigger("Pause");
        driver.trigger("Plots");
        driver.trigger("Step");
        for (const char* name : {"p.csv", "p.png", "p.pdf", "p.svg"}) {
            driver.answerWithFile(shell.pathOf(name));
            driver.click("plot.0.save");
        }
        const QList<QStringList> rows = shell.rowsOf("p.csv");
        QCOMPARE(rows.value(0).join(','), "t (s),energy (eV)");
        LARMOR_NEAR(rows.last()[1].toDouble(), 5219.842, 0.1);
        QVERIFY(QImage(shell.pathOf("p.png")).width() > 1000);
        QVERIFY(shell.read("p.pdf").startsWith("%PDF"));
        LARMOR_CONTAINS(shell.read("p.svg"), ">time (");
        driver.choose("plot.1.kind", "Poincaré");
        LARMOR_CONTAINS(textOf(driver, "plot.1.note"), "Add a wall");
    }

    void aTallyIsPlottedAndATypedConditionStopsParticles() {
        const Shell shell;
        WindowDriver driver(unitScene(
            {"field=[]", "source.0.count=7", "run.dt=0.1", "view.steps_per_frame=40", "diagnostics.plots=['energy']",
             "tally=[{name='stay', axes=[{of='x', range=[0.1, 10], bins=2, scale='log'}]}]"}));
        driver.trigger("Pause");
        driver.choose("plot.0.kind", "stay");
        driver.type("run.stop", "x > 3");
        driver.trigger("Reset");
        driver.trigger("Step");
        QCOMPARE(driver.status().stopped, 7);
        driver.answerWithFile(shell.pathOf("stay.csv"));
        driver.click("plot.0.save");
        const QList<QStringList> rows = shell.rowsOf("stay.csv");
        LARMOR_NEAR(rows.value(1).value(1).toDouble(), 7 * 0.9, 1e-5);
        LARMOR_NEAR(rows.value(2).value(1).toDouble(), 7 * 2.05, 1e-5);
        LARMOR_CONTAINS(textOf(driver, "plot.0.note"), "3.3% is outside the bins");  // 0.1 of 3.05
    }

    void theGalleryOpensASceneWithItsTheory() {
        WindowDriver driver(unitScene());
        driver.trigger("Gallery");
        auto* list = driver.find<QListWidget>("gallery.scenes");
        QCOMPARE(list->count(), std::ssize(builtInSceneNames()));
        for (int i = 0; i < list->count(); ++i)
            QVERIFY2(!list->item(i)->icon().isNull(), qPrintable(list->item(i)->text()));
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualItemRect(list->findItems("Gyration", Qt::MatchExactly).at(0)).center());
        // 2πm/eB for a proton in 0.1 T.
        QTRY_COMPARE_WITH_TIMEOUT(textOf(driver, "measure.0.theory"), "655.9 ns", 20000);
        QTRY_VERIFY_WITH_TIMEOUT(
            std::abs(textOf(driver, "measure.0.measured").chopped(1).remove(" n").toDouble() - 655.9) < 2, 60000);
    }

    void theAccuracyCheckGivesItsVerdict() {
        WindowDriver driver(unitScene({"run.dt=0.25", "run.steps=800"}));
        driver.trigger("Check accuracy");
        QTRY_VERIFY_WITH_TIMEOUT(textOf(driver, "accuracy.verdict").startsWith("Do not believe"), 30000);
    }

    void theGuideSaysWhenLossesAreOfEarlierFields() {
        WindowDriver driver(loadBuiltInScene("magnetic-mirror", {"view.adapt_count=false", "source.0.count=100"}));
        QTRY_VERIFY(driver.status().step > 0);
        QVERIFY(!driver.find("measure.stale")->isVisible());
        driver.type("parameters.ratio", "2");
        QVERIFY(driver.find("measure.stale")->isVisible());
        driver.trigger("Reset");
        QTRY_VERIFY(driver.status().step > 0);
        driver.settle();
        QVERIFY(!driver.find("measure.stale")->isVisible());
        QTRY_COMPARE(textOf(driver, "measure.0.theory"), "45 deg");
    }
};

LARMOR_TEST(TestPhysicsPanels, QApplication)
#include "test_physics_panels.moc"
