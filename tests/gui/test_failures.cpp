#include <sys/fsuid.h>
#include <sys/resource.h>

#include <csignal>

#include "gui/window_driver.h"
#include "scene/loader.h"
#include "scene/writer.h"

#if LARMOR_HAS_CUDA
#include "cuda/cuda_backend.h"
#include "cuda/loaded_kernel.h"
#endif

using namespace larmor;
using namespace larmor::testing;

namespace {

/// A window on a scene file, with an edit that is not saved.
struct EditedScene {
    Shell files;
    std::string original = writeScene(unitScene({"field.0.B.2=k", "run.dt=0.01", "view.steps_per_frame=10"}));
    std::optional<WindowDriver> driver;

    EditedScene() {
        files.write("s.toml", original);
        driver.emplace(loadScene(files.pathOf("s.toml").toStdString()), files.pathOf("s.toml"));
        driver->type("parameters.k", "1.5");
    }

    QString failure() {
        return driver->find("failure")->isVisible() ? driver->find<QLabel>("failure.text")->text() : "";
    }

    void checkThatItStillSaves() {
        QCOMPARE(files.read("s.toml"), asQString(original));
        QCOMPARE(QDir(files.pathOf("")).entryList(QDir::Files), QStringList{"s.toml"});
        QVERIFY(driver->window.isWindowModified());
        driver->find<QAction>("Save")->trigger();
        QCOMPARE(loadScene(files.pathOf("s.toml").toStdString()).parameters[0].value.text, "1.5");
    }
};

}  // namespace

class TestFailures : public WindowTest {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { prepareApplication(); }

    void aWriteThatStopsHalfwayKeepsTheOldFile() {
        EditedScene scene;
        scene.driver->trigger("Pause");
        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{40, usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
        scene.driver->find<QAction>("Save")->trigger();
        setrlimit(RLIMIT_FSIZE, &usual);
        LARMOR_CONTAINS(scene.failure(), "cannot write " + scene.files.pathOf("s.toml") + ": File too large");
        scene.checkThatItStillSaves();
    }

    void aFullDiskIsNamed() {
        EditedScene scene;
        // The bytes go to these names first.
        for (const char* name : {"s.incomplete.toml", "view.incomplete.png"})
            QVERIFY(QFile::link("/dev/full", scene.files.pathOf(name)));
        scene.driver->trigger("Save");
        LARMOR_CONTAINS(scene.failure(), "s.toml: No space left on device");
        scene.driver->triggerWithFile("Screenshot", scene.files.pathOf("view.png"));
        LARMOR_CONTAINS(scene.failure(), "view.png: No space left on device");
        scene.checkThatItStillSaves();
    }

    void aReadOnlyFolderIsNamed() {
        EditedScene scene;
        const QString folder = scene.files.pathOf("");
        const QFile::Permissions usual = QFile::permissions(folder);
        QVERIFY(QFile::setPermissions(folder, QFile::ReadOwner | QFile::ExeOwner | QFile::ReadOther | QFile::ExeOther));
        // Root may write anywhere, so this thread stops being root for a moment.
        constexpr uid_t nobody = 65534;
        const auto own = uid_t(setfsuid(nobody));
        scene.driver->find<QAction>("Save")->trigger();
        setfsuid(own);
        QVERIFY(QFile::setPermissions(folder, usual));
        LARMOR_CONTAINS(scene.failure(), "cannot write " + scene.files.pathOf("s.toml") + ": Permission denied");
        scene.checkThatItStillSaves();
    }

    void memoryThatGoesAfterItWasCountedLeavesTheLastScene() {
        const auto scarce = [](Backend& backend, std::size_t bytes) {
            return backend.allocate(bytes > 20'000 ? 1ULL << 60 : bytes);
        };
        Simulation simulation(unitScene({"run.dt=0.01"}), launchUnderTest(), Purpose::Numbers, scarce);
        try {
            simulation.update(unitScene({"source.0.count=1000"}));
            QFAIL("the allocation did not fail");
        } catch (const Error& error) {
            LARMOR_CONTAINS(error.what(), "memory");
        }
        simulation.advance(157);
        QCOMPARE(simulation.model().particles(), 1);
        LARMOR_NEAR(recordsOf(simulation)[0].state.x, (Vec3d{1, -1, 0}), 2e-3);
    }

    void aCardThatAnotherProgramHasFilledLosesNothing() {
        if (!onCuda()) QSKIP("this needs a GPU");
        EditedScene scene;
        {
            const OpenedBackend other = openBackend(launchUnderTest());
            const auto taken = other.backend->allocate(std::size_t(other.backend->freeBytes() - 200e6));
            scene.driver->type("particles.count", "1e8");
            LARMOR_CONTAINS(scene.failure(), "past the limit of free memory on the NVIDIA");
        }
        const Count step = scene.driver->status().step;
        QTRY_VERIFY(scene.driver->status().step > step);
        scene.checkThatItStillSaves();
    }

    /// Last, since CUDA serves this process no more.
    void afterAFailedLaunchTheSceneSavesAndRunsOnTheCpu() {
        if (!onCuda()) QSKIP("this needs a GPU");
#if LARMOR_HAS_CUDA
        EditedScene scene;
        scene.driver->window.engine().post([](LiveScene& /*live*/) {
            // For an architecture that no toolkit knows, so this also loads PTX, as a newer card would.
            const LoadedKernel kernel({"__global__ void fail() { __trap(); }", "fail"},
                                      cudaStatus().devices[0].architecture + 4);
            check(cudaLaunchKernel(kernel.traits().function(), 1, 1, nullptr, 0, nullptr), "launch a kernel");
            check(cudaDeviceSynchronize(), "finish a kernel");
        });
        QTRY_VERIFY_WITH_TIMEOUT(!scene.failure().isEmpty(), 20'000);
        LARMOR_CONTAINS(scene.failure(), "start Larmor again");
        scene.checkThatItStillSaves();
        scene.driver->choose("launch.backend", "CPU");
        QVERIFY(!scene.driver->status().cuda);
        scene.driver->trigger("Step");
        LARMOR_NEAR(length(scene.driver->particle().x - Vec3d{0, -1 / 1.5, 0}), 1 / 1.5, 1e-4);
        QVERIFY(scene.driver->status().step > 0);
#endif
    }
};

LARMOR_TEST(TestFailures, QApplication)
#include "test_failures.moc"
