#include <malloc.h>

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

/// Always with the same scene and settings, so that only what has leaked can differ.
Held heldAtRest(WindowDriver& driver, Monkey& monkey, const Scene& scene) {
    monkey.tidyUp();
    driver.window.resize(1000, 600);
    driver.window.document().editLaunch([](LaunchSettings& launch) { launch = launchUnderTest(); });
    driver.window.document().open(scene);
    driver.window.engine().post(&LiveScene::stopRecording);
    driver.settle();
    QTest::qWait(100);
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
        const Shell files;
        const Scene scene = unitScene({"run.dt=0.01", "view.steps_per_frame=100"});
        WindowDriver driver(scene);
        Monkey monkey(driver, files, setting("LARMOR_TEST_SEED", 1));
        constexpr int rounds = 4, usualActions = 2000;
        const int actions = setting("LARMOR_TEST_ACTIONS", usualActions);
        std::vector<Held> held;
        for (int round = 0; round < rounds; ++round) {
            driver.window.resize(1000, 600);
            for (int i = 0; i < actions / rounds; ++i) monkey.act();
            held.push_back(heldAtRest(driver, monkey, scene));
            qInfo("%.1f MB of heap, %+.0f MB on the device, %lld widgets", held.back().heapMegabytes,
                  held.back().deviceMegabytes - held.front().deviceMegabytes, held.back().widgets);
        }
        for (const auto& [kind, count] : monkey.tally) qInfo() << kind << count;
        const Particle<double> particle = driver.particle();
        LARMOR_NEAR(length(particle.x - Vec3d{0, -1, 0}), 1.0, 1e-2);

        // A shorter run neither reaches every kind of action nor fills the caches.
        if (actions < usualActions) return;
        for (const char* kind : {"slider", "count", "back end", "scene", "undo or redo", "dock", "export", "cancel"})
            QVERIFY2(monkey.tally[kind] > 0, kind);

        // Caches of shaders, kernels and glyphs fill in the first half.
        QVERIFY(held.back().heapMegabytes < held[1].heapMegabytes + 40);
        QVERIFY(held.back().deviceMegabytes < held[1].deviceMegabytes + 1000);  // OpenGL frees buffers late
        QVERIFY(held.back().widgets < held[1].widgets + 30);
    }
};

QTEST_MAIN(TestRandomActions)
#include "test_random_actions.moc"
