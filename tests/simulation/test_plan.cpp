#include "scene/loader.h"
#include "simulation/field_sampler.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

constexpr double earthRadius = 6.371e6;

/// One particle on the equator at four Earth radii, with its guiding centre on that shell.
Scene dipoleScene(const std::string& species, double speed, double pitchDegrees) {
    const double pitch = pitchDegrees * constants::pi / 180;
    return protonScene(
        {R"x(field.0.B=["-3*8e15*x*z/(x^2+y^2+z^2)^2.5", "-3*8e15*y*z/(x^2+y^2+z^2)^2.5", "8e15*(x^2+y^2-2*z^2)/(x^2+y^2+z^2)^2.5"])x",
         "source.0.species=" + species, fmt::format("source.0.position=[{}, 0, 0]", 4 * earthRadius),
         fmt::format("source.0.velocity=[{}, 0, {}]", speed * std::sin(pitch), speed * std::cos(pitch))});
}

/// A point charge that repels with the force k/r².
Scene coulombScene(std::vector<std::string> overrides) {
    overrides.emplace_back(
        "field.0={type='formula', E=['k*x/(x^2+y^2+z^2)^1.5', 'k*y/(x^2+y^2+z^2)^1.5', 'k*z/(x^2+y^2+z^2)^1.5']}");
    return unitScene(overrides);
}

}  // namespace

class TestPlan : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void dtSuitsTheMirrorPoint_data() {
        QTest::addColumn<QString>("species");
        QTest::addColumn<double>("speed");
        QTest::addColumn<double>("pitch");
        QTest::newRow("a hundredfold") << "proton" << 3e6 << 5.74;
        QTest::newRow("fourfold") << "proton" << 1e7 << 30.0;
        QTest::newRow("on the equator") << "proton" << 1e7 << 90.0;
        QTest::newRow("too many turns to trace") << "electron" << 8e7 << 10.0;
    }

    void dtSuitsTheMirrorPoint() {
        QFETCH(QString, species);
        QFETCH(double, speed);
        QFETCH(double, pitch);
        const Simulation simulation = start(dipoleScene(species.toStdString(), speed, pitch));
        const Population& source = simulation.model().sources[0];
        const double mirrorField =
            8e15 / std::pow(4 * earthRadius, 3) / std::pow(std::sin(pitch * constants::pi / 180), 2);
        LARMOR_NEAR(std::abs(source.charge / source.mass) * mirrorField * simulation.plan().dt, 0.09, 0.02);
    }

    void dtHoldsForEveryParticleOfTheOpeningScene() {
        Simulation simulation = start(loadBuiltInScene(openingScene, {"source.0.count=300", "source.1.count=700"}));
        FieldSampler sampler(simulation.model());
        double largest = 0;
        while (simulation.step() < simulation.plan().steps) {
            simulation.advance(200);
            for (const Probe& probe : simulation.sample(1000)) {
                QVERIFY(length(probe.state.x) > earthRadius);
                largest =
                    worseOf(largest, gyrofrequency(simulation.model(), probe, sampler.at(probe.state.x, 0).magnetic));
            }
        }
        LARMOR_NEAR(largest * simulation.plan().dt, 0.1, 0.03);
    }

    void dtFollowsAParameter() {
        Simulation simulation = start(unitScene({"field.0.B.2=k"}));
        LARMOR_NEAR(simulation.plan().dt, 0.1, 1e-12);
        simulation.update(unitScene({"field.0.B.2=k", "parameters.k=50"}));
        LARMOR_NEAR(simulation.plan().dt, 0.002, 1e-12);
    }

    void dtResolvesFieldsWithNoGyration_data() {
        QTest::addColumn<double>("speed");
        QTest::addColumn<double>("x");  // at t = 2, from the origin
        QTest::newRow("-2500*x") << 50.0 << std::sin(100.0);
        QTest::newRow("400*cos(20*t)") << 0.0 << 1 - std::cos(40.0);
        QTest::newRow("sin(3141.5927*t)") << 1.0 << 2 + 2 / 3141.5927;
        QTest::newRow("t^2") << 0.0 << 4.0 / 3;
        QTest::newRow("if(t > 1, 2, 0)") << 0.0 << 1.0;
        QTest::newRow("100*exp(-((t-1)/0.001)^2)") << 0.0 << 0.1 * std::sqrt(constants::pi);
    }

    void dtResolvesFieldsWithNoGyration() {
        QFETCH(double, speed);
        QFETCH(double, x);
        const Scene scene =
            unitScene({fmt::format(R"(field.0={{type="formula", E=["{}", 0, 0]}})", QTest::currentDataTag()),
                       fmt::format("source.0.velocity.0={}", speed), "run.duration=2"});
        QVERIFY(start(scene).plan().steps < 100000);
        LARMOR_NEAR(endOf(scene).x.x, x, speed == 50 ? 0.05 : 0.01 * std::abs(x));
    }

    void dtResolvesTheClosestApproachOfAKeplerOrbit() {
        const Particle<double> end = endOf(coulombScene(
            {"parameters.k=-1", "source.0.position=[1, 0, 0]", "source.0.velocity=[0, 0.1, 0]", "run.steps=200000"}));
        LARMOR_NEAR(dot(end.u, end.u) / 2 - 1 / length(end.x), -0.995, 0.05);
    }

    void dtResolvesAScatteringFarAhead() {
        // An impact parameter of k/v² turns the particle through a right angle.
        LARMOR_NEAR(endOf(coulombScene({"source.0.position=[-1e5, 1, 0]", "run.duration=2e5"})).u, (Vec3d{0, 1, 0}),
                    0.01);
    }

    void roundingThatBuildsUpIsWarnedOf() {
        Simulation drifting =
            start(unitScene({"source.0.velocity=[0, 0, 1]", "run.steps=2e6", "run.precision=float32"}));
        drifting.advance(drifting.plan().steps);
        drifting.review();
        LARMOR_CONTAINS(drifting.warnings().at(0), "float32");
        Simulation circling = start(
            unitScene({"source.0.position=[0, 0, 1]", "source.0.velocity=[1, 0, 3e-7]", "run.precision=float32"}));
        circling.advance(400'000);
        circling.review();
        LARMOR_CONTAINS(circling.warnings().at(0), "float32");
        LARMOR_CONTAINS(start(unitScene({"field.0.E=[0, 0, 1e-7]", "run.precision=float32"})).warnings().at(0),
                        "float32");
    }

    void particlesThatWaitForAPulseGetNoWarning() {
        Simulation waiting = start(loadBuiltInScene("laser-pulse", {"source.0.count=500", "run.precision=float32"}));
        waiting.advance(2500);
        waiting.review();
        QCOMPARE(waiting.warnings(), std::vector<std::string>());
    }

    void aDurationIsMetExactly() {
        const Simulation automatic = start(unitScene({"run.duration=12.345"}));
        LARMOR_NEAR(automatic.plan().dt * double(automatic.plan().steps), 12.345, 1e-13);
        QCOMPARE(start(protonScene({"run.duration=5 us", "run.dt=2 ns"})).plan().steps, 2500);
        QCOMPARE(start(unitScene({"run.duration=1", "run.dt=-0.3"})).plan().steps, 4);
    }

    void aStepTooLongForLaterIsWarnedOfOnlyIfTheRunGetsThere() {
        Scene scene = dipoleScene("proton", 3e6, 5.74);
        scene.run.dt = {"1e-3"};
        scene.run.steps = {"100"};
        QVERIFY(start(scene).warnings().empty());
        scene.run.steps = {"100000"};
        LARMOR_CONTAINS(start(scene).warnings().at(0), "ωΔt");
    }

    void picturesUseFloat32UnlessTheScalesDefeatIt() {
        const auto float64 = [](const Scene& scene) {
            return Simulation(scene, launchUnderTest(), Purpose::Pictures).float64();
        };
        QVERIFY(!float64(unitScene()));  // test_diagnostics asks this of the gallery, whose electrodes it solves anyway
        QVERIFY(start(unitScene()).float64());
        QVERIFY(float64(unitScene({"source.0.position=[1e9, 0, 0]"})));
        QVERIFY(float64(unitScene({"field.0.B.2=exp(x+200)/exp(y+200)"})));
        LARMOR_CONTAINS(start(unitScene({"source.0.position=[1e9, 0, 0]", "run.precision=float32"})).warnings().at(0),
                        "float32");
    }

    void classicalParticlesNearLightAreWarnedOf() {
        LARMOR_CONTAINS(start(protonScene({"source.0.velocity.0=2e8"})).warnings().at(0), "relativistic = true");
    }
};

LARMOR_TEST(TestPlan, QCoreApplication)
#include "test_plan.moc"
