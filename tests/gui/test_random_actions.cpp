#include <malloc.h>

#include "formats/importer.h"
#include "gui/monkey.h"
#include "scene/loader.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

int setting(const char* name, int usual) {
    return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : usual;
}

struct Held {
    double heapMegabytes;
    double deviceMegabytes;
    qsizetype widgets;
};

/// The last few maps are kept after their scenes have gone. Which those are is chance, so tiny ones take their place.
void displaceKeptMaps() {
    const Shell files;
    for (int i = 0; i < 10; ++i) {
        const QString name = QString("%1.csv").arg(i);
        files.write(name, "z,Bz\n0,1\n1,1\n2,1\n");
        importField({files.pathOf(name).toStdString()});
        // With space charge, the images of the charges are kept too, and they keep their electrodes.
        buildModel(unitScene({fmt::format("wall=[{{shape='sphere', radius={}, center=[0, 0, 20], voltage=1}}]", 1 + i),
                              "run.space_charge=true", "source.0.total_charge=1"}));
    }
}

/// Always with the same scene and settings, so that only what has leaked can differ.
Held heldAtRest(WindowDriver& driver, const Scene& scene) {
    driver.window.resize(1000, 600);
    driver.window.document().editLaunch([](LaunchSettings& launch) { launch = launchUnderTest(); });
    driver.window.document().open(scene);
    driver.window.engine().post(&LiveScene::stopRecording);
    driver.settle();
    QTest::qWait(3000);  // until the baseline's meter has let go of an earlier scene
    displaceKeptMaps();
    const struct mallinfo2 heap = mallinfo2();
    const QWidget* lab = driver.window.findChild<QWidget*>("lab");
    return {1e-6 * double(heap.uordblks + heap.hblkhd),
            onCuda() ? -1e-6 * openBackend(launchUnderTest()).backend->freeBytes() : 0,
            QApplication::allWidgets().size() - (lab != nullptr ? lab->findChildren<QWidget*>().size() + 1 : 0)};
}

}  // namespace

/// LARMOR_TEST_ACTIONS and LARMOR_TEST_SEED choose another run, and LARMOR_TEST_TRACE prints each action.
class TestRandomActions : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void theWindowOutlastsThem() {
        const Scene scene = unitScene({"run.dt=0.01", "view.steps_per_frame=100"});
        WindowDriver driver(scene);
        const int actions = setting("LARMOR_TEST_ACTIONS", 1000);
        const auto heldAfterActions = [&] {
            const Shell files;
            Monkey monkey(driver, files, setting("LARMOR_TEST_SEED", 1));
            driver.window.resize(1000, 600);
            for (int i = 0; i < actions || !monkey.hasTriedAllKinds(); ++i) {
                if (i == actions + 2000) qFatal("some kind of action is out of reach");
                monkey.act();
            }
            monkey.tidyUp();
            const Held held = heldAtRest(driver, scene);
            qInfo("%.1f MB of heap, %.0f MB on the device, %lld widgets", held.heapMegabytes, held.deviceMegabytes,
                  held.widgets);
            return held;
        };
        // The first round fills the caches of shaders, kernels and glyphs. The second draws the same random numbers.
        const Held before = heldAfterActions(), after = heldAfterActions();
        LARMOR_NEAR(length(driver.particle().x - Vec3d{0, -1, 0}), 1.0, 1e-2);
        QVERIFY(after.heapMegabytes < before.heapMegabytes + 40);
        QVERIFY(after.deviceMegabytes < before.deviceMegabytes + 100);
        QVERIFY(after.widgets < before.widgets + 30);
    }
};

LARMOR_TEST(TestRandomActions, QApplication)
#include "test_random_actions.moc"
