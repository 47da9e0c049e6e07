#include <complex>

#include "processes/linear_drag.h"
#include "processes/process_kind.h"
#include "scene/reader.h"
#include "scene/writer.h"
#include "support/input_file.h"
#include "testing.h"
#include "tracing/trails.h"

using namespace larmor;
using namespace larmor::testing;

/// Adds a process as CONTRIBUTING.md says: linear_drag.h, and one declaration.
class TestProcesses : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        skipUnlessBackendRuns();
        processKinds().push_back(
            kindOf<LinearDrag>({.type = "drag",
                                .keys = {{"rate", dimensions::frequency}},
                                .structName = "LinearDrag",
                                .header = readWholeFile("tests/processes/linear_drag.h", 10'000)}));
    }

    void aDraggedParticleSpiralsInToSecondOrder() {
        // In B = ẑ, vx + i·vy = exp(−(ν + i)t). Two drags add up.
        constexpr double rate = 0.3, time = 4;
        const std::complex<double> decay(rate, 1), v = std::exp(-decay * time), place = (1.0 - v) / decay;
        const auto errorAt = [&](double dt, const char* precision) {
            const Particle<double> end =
                endOf(unitScene({"collision=[{type='drag', rate=0.1}, {type='drag', rate='0.2*k'}]", "parameters.k=1",
                                 "source.0.velocity.2=2", "source.0.count=300",
                                 fmt::format("run={{dt={}, duration={}, precision='{}'}}", dt, time, precision)}));
            return length(end.x - Vec3d{place.real(), place.imag(), 2 * (1 - std::exp(-rate * time)) / rate}) +
                   std::abs(end.u.z - 2 * std::exp(-rate * time));
        };
        const double coarse = errorAt(0.1, "float64");
        QVERIFY(coarse < 5e-3);
        LARMOR_NEAR(coarse / errorAt(0.05, "float64"), 4.0, 0.05);
        LARMOR_NEAR(errorAt(0.1, "float32"), coarse, 2e-5);
    }

    void aRateMayDependOnPlaceAndTime() {
        // With a rate of x, du/dx = −x, so from u = 2 the particle stops at x = 2, short of the wall.
        Simulation simulation =
            start(unitScene({"field=[]", "collision=[{type='drag', rate='x'}]", "source.0.velocity.0=2",
                             "wall=[{shape='sphere', radius=2.01}]", "run.dt=0.01"}));
        Trails trails(simulation);
        trails.follow(1, 100);
        trails.beforeSteps();
        simulation.advance(1000);
        trails.afterSteps(1000);
        LARMOR_NEAR(recordsOf(simulation)[0].state.x.x, 2.0, 1e-4);
        for (const OrbitPoint& point : trails.all()[0].points)
            LARMOR_NEAR(point.state.x.x, 2 * std::tanh(point.time), 1e-4);
        QVERIFY(trails.all()[0].points.size() > 5);

        const Particle<double> end =
            endOf(unitScene({"field=[]", "collision=[{type='drag', rate='t'}]", "run={dt=0.01, steps=200}"}));
        LARMOR_NEAR(end.u.x, std::exp(-2.0), 1e-12);
    }

    void aRelativisticParticleCoastsAsFarAsItsRapidity() {
        // ∫ u/γ dt = (c/ν) · asinh(u/c).
        const Particle<double> end =
            endOf(unitScene({"field=[]", "collision=[{type='drag', rate=2}]", "source.0.velocity.0=0.96",
                             "run={dt=0.002, steps=5000, relativistic=true}"}));
        LARMOR_NEAR(end.x.x, std::atanh(0.96) / 2, 1e-5);
    }

    void theSceneFileKnowsItsKeys() {
        const Scene scene = protonScene({"collision=[{type='drag', rate='2 kHz'}]"});
        QVERIFY(readScene(writeScene(scene), "again.toml").processes == scene.processes);
        LARMOR_CONTAINS(inputErrorOf([] { buildModel(protonScene({"collision=[{type='drag', rate='2 m'}]"})); }),
                        "collision.0.rate");
        LARMOR_CONTAINS(inputErrorOf([] { unitScene({"collision=[{type='drag'}]"}); }), "rate");
    }
};

LARMOR_TEST(TestProcesses, QCoreApplication)
#include "test_processes.moc"
