#include <hwy/targets.h>

#include <QScopeGuard>

#include "scene/loader.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

const std::string falling = R"(field.0={type="uniform", E=["k", 0, 0]})";
const std::string atRest = "source.0.velocity=[0, 0, 0]";

/// A time-dependent, relativistic scene whose counts fill no block exactly.
Scene busyScene(const std::string& precision) {
    return loadBuiltInScene("radiation-belts",
                            {"source.0.count=1237", "source.1.count=4099", "run.dt=1e-4", "run.steps=50",
                             "field.1.E.0=0.01*sin(300*t)", "run.precision=" + precision});
}

std::vector<ParticleRecord> runWith(const Scene& scene, const LaunchSettings& launch) {
    Simulation simulation(scene, launch, Purpose::Numbers);
    simulation.advance(simulation.plan().steps);
    return recordsOf(simulation);
}

double largestDifference(const std::vector<ParticleRecord>& a, const std::vector<ParticleRecord>& b) {
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto& [x, u] = a[i].state;
        const double difference = length(x - b[i].state.x) / length(x) + length(u - b[i].state.u) / length(u);
        largest = worseOf(largest, difference);
    }
    return largest;
}

}  // namespace

class TestSimulation : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aRunEndsExactlyAtItsDuration() {
        for (const double duration : {1.0, -1.0, 0.1}) {
            for (const std::string dt : {"0.4", "auto"}) {
                Simulation simulation = start(unitScene({R"(field.0={type="uniform", E=[0, 2, 0]})", "run.dt=" + dt,
                                                         fmt::format("run.duration={}", duration)}));
                simulation.advance(simulation.plan().steps);
                LARMOR_NEAR(simulation.time(), duration, 1e-14);
                LARMOR_NEAR(recordsOf(simulation)[0].state.x, (Vec3d{duration, duration * duration, 0}), 1e-13);
                // Further steps are whole ones again.
                simulation.advance(2);
                const double time = double(simulation.step()) * simulation.plan().dt;
                LARMOR_NEAR(simulation.time(), time, 1e-14);
                LARMOR_NEAR(recordsOf(simulation)[0].state.x, (Vec3d{time, time * time, 0}), 1e-13);
            }
        }
    }

    void aFastParticleGoesStraightThroughAWienFilter() {
        const auto filter = [](double speed) {
            return protonScene({fmt::format(R"(field.0={{type="uniform", B=[0, 0.1, 0], E=[{}, 0, 0]}})", 0.1 * speed),
                                "source.0.species=electron", fmt::format("source.0.velocity=[0, 0, {}]", speed),
                                "run.relativistic=true", "run.dt=auto", "run.duration=100 ns"});
        };
        LARMOR_NEAR(endOf(filter(0.99995 * constants::lightSpeed)).x.x, 0, 1e-6);
        QCOMPARE(start(filter(1e5)).plan().pusher, Pusher::Boris);
    }

    void reflectionsInFloat32HaveNoBias() {
        const std::vector<ParticleRecord> records = recordsAtEnd(
            unitScene({R"(field.0={type="uniform"})", R"(wall=[{shape="sphere", radius=1, action="reflect"}])",
                       "source.0.count=100", R"(source.0.position={shape="sphere", radius=0.9})",
                       R"(source.0.velocity={distribution="isotropic", energy=0.5})", "run.dt=5", "run.steps=2000",
                       "run.precision=float32"}));
        // Some 7,000 roundings of 3e-8 each, in a hundred particles, leave 3e-7 by chance.
        LARMOR_NEAR(meanOf(records, [](const ParticleRecord& record) { return length(record.state.u); }), 1, 3e-6);
    }

    void startIsSecondOrder() {
        const Particle<double> end = endOf(unitScene({falling, atRest, "run.dt=0.1", "run.steps=10"}));
        LARMOR_NEAR(end.x.x, 0.5, 1e-15);
        LARMOR_NEAR(end.u.x, 1.0, 1e-15);
    }

    void readingDisturbsNothing() {
        const Scene scene = unitScene({"run.dt=0.5", "run.steps=100"});
        Simulation simulation = start(scene);
        for (int step = 0; step < 100; ++step) {
            LARMOR_NEAR(length(recordsOf(simulation)[0].state.u), 1.0, 1e-14);
            simulation.advance(1);
        }
        LARMOR_NEAR(recordsOf(simulation)[0].state.x, endOf(scene).x, 1e-13);
    }

    void dtCanChangeInARun() {
        Simulation simulation = start(unitScene({falling, atRest, "run.dt=0.1"}));
        simulation.advance(5);
        simulation.update(unitScene({falling, atRest, "run.dt=0.05"}));
        simulation.advance(10);
        LARMOR_NEAR(simulation.time(), 1.0, 1e-15);
        LARMOR_NEAR(recordsOf(simulation)[0].state.x.x, 0.5, 1e-15);
        LARMOR_NEAR(recordsOf(simulation)[0].state.u.x, 1.0, 1e-15);
    }

    void negativeDtRetracesTheOrbit() {
        const std::string field = R"x(field.0={type="formula", E=["sin(t)", "-y", 0], B=["z", 0.3, "1+x^2"]})x";
        Simulation simulation = start(unitScene({field, "run.dt=0.01"}));
        simulation.advance(700);
        simulation.update(unitScene({field, "run.dt=-0.01"}));
        simulation.advance(700);
        LARMOR_NEAR(recordsOf(simulation)[0].state.x, Vec3d{}, 1e-11);
    }

    void speciesCircleTheRightWay() {
        for (const auto& [species, centerY] :
             {std::pair("proton", -1.043968e-2), {"electron", 5.685630e-6}, {"alpha", -2.07363e-2}}) {
            Simulation simulation = start(protonScene({std::string("source.0.species=") + species}));
            QVERIFY(simulation.plan().dt > 0);
            simulation.advance(20);
            // The centre lies one radius from the particle, across its velocity.
            const auto [x, u] = recordsOf(simulation)[0].state;
            LARMOR_NEAR(x + (-centerY / 1e6) * cross(u, {0, 0, 1}), (Vec3d{0, centerY, 0}), 5e-6 * std::abs(centerY));
        }
    }

    void relativisticElectronHasTheRightRadiusAndPeriod() {
        const double speed = constants::lightSpeed * std::sqrt(1 - 1 / (2.956951 * 2.956951));
        const Particle<double> half = endOf(protonScene(
            {"source.0.species=electron", "run.relativistic=true", fmt::format("source.0.velocity.0={}", speed),
             fmt::format("run.dt={}", 1.056337e-10 / 8000), "run.steps=4000"}));
        LARMOR_NEAR(half.x, (Vec3d{0, 2 * 4.743180e-3, 0}), 2e-8);
    }

    void noFieldIsNoProblem() {
        const std::string moving = "source.0.velocity=[1, 2, 3]";
        for (const char* nothing : {"field=[]", "source.0.charge=0"}) {
            LARMOR_NEAR(endOf(unitScene({nothing, moving, "run.duration=1"})).x, (Vec3d{1, 2, 3}), 1e-13);
        }
        for (const char* field : {"field=[]", R"(field.0.B=["y", "x", 0])"}) {
            Simulation simulation = start(unitScene({field, atRest}));
            simulation.advance(10);
            QVERIFY(simulation.plan().dt > 0 && std::isfinite(simulation.time()) &&
                    simulation.plan().extent.radius > 0);
            LARMOR_NEAR(recordsOf(simulation)[0].state.x, Vec3d{}, 0);
            QVERIFY(simulation.warnings().empty());
        }
    }

    void aLongStepKeepsEnergyAndWarns() {
        Simulation simulation = start(unitScene({"run.dt=10"}));
        simulation.advance(1);
        LARMOR_NEAR(recordsOf(simulation)[0].state.u, (Vec3d{std::cos(2.746802), -std::sin(2.746802), 0}), 1e-6);
        LARMOR_CONTAINS(simulation.warnings().at(0), "ωΔt is 10");
    }

    void timeDoesNotDriftInFloat32() {
        Simulation simulation = start(protonScene({"run.dt=1e-9", "run.precision=float32"}));
        simulation.advance(10000000);
        LARMOR_NEAR(simulation.time(), 0.01, 1e-17);
        LARMOR_NEAR(length(recordsOf(simulation)[0].state.u), 1e6, 1e4);
    }

    void thermalSourcesHaveTheRightMoments() {
        const auto thermal = [](const std::string& species, const std::string& temperature) {
            Simulation simulation = start(
                protonScene({"run.relativistic=true", "source.0.count=1e6", "source.0.species=" + species,
                             R"(source.0.position={shape="box", min=[0, 1, 2], max=[2, 5, 8]})",
                             "source.0.velocity={distribution='maxwellian', temperature='" + temperature + "'}"}));
            return recordsOf(simulation);
        };
        Vec3d squares{};
        Vec3d place{};
        for (const auto& [state, lossTime, status, life, wall, pace, centreStep] : thermal("proton", "1 keV")) {
            squares = squares + 1e-6 * Vec3d{state.u.x * state.u.x, state.u.y * state.u.y, state.u.z * state.u.z};
            place = place + 1e-6 * state.x;
        }
        for (const double square : {squares.x, squares.y, squares.z})
            LARMOR_NEAR(std::sqrt(square) / 3.09497e5, 1.0, 0.003);
        LARMOR_NEAR(constants::protonMass / 2 * (squares.x + squares.y + squares.z) / constants::elementaryCharge,
                    1500.0, 4.5);
        LARMOR_NEAR(place, (Vec3d{1, 3, 5}), 0.01);
        double meanGamma = 0;
        for (const ParticleRecord& record : thermal("electron", "m_e*c^2")) {
            meanGamma += 1e-6 * std::hypot(1, length(record.state.u) / constants::lightSpeed);
        }
        LARMOR_NEAR(meanGamma, 3.3704, 0.01);
    }

    void theShapeOfALaunchChangesNoBit() {
        for (const char* precision : {"float32", "float64"}) {
            LaunchSettings launch = launchUnderTest();
            const std::vector<ParticleRecord> first = runWith(busyScene(precision), launch);
            for (const LaunchShape shape : {LaunchShape{33, 0, 1}, LaunchShape{1024, 1, 2}}) {
                launch.shape = shape;
                QCOMPARE(largestDifference(first, runWith(busyScene(precision), launch)), 0.0);
            }
        }
    }

    void launchesAndBackEndsAgreeToRoundOff() {
        LaunchSettings launch = launchUnderTest();
        launch.stepsPerLaunch = 7;
        const std::vector<ParticleRecord> found = runWith(busyScene("float64"), launch);
        const std::vector<ParticleRecord> rough = runWith(busyScene("float32"), launch);
        const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
            const std::vector<ParticleRecord> onCpu = runWith(busyScene("float64"), {BackendChoice::Cpu});
            LARMOR_NEAR(largestDifference(onCpu, found), 0.0, 1e-13);
            LARMOR_NEAR(largestDifference(onCpu, rough), 0.0, 2e-5);
        }
        Scene reseeded = busyScene("float64");
        reseeded.run.seed = 2;
        QVERIFY(largestDifference(found, runWith(reseeded, launch)) > 1);
    }

    void aParticleThatStopsBeingFiniteIsLostWhereItWas() {
        for (const char* precision : {"float32", "float64"}) {
            // Past x = 1 the field is undefined; before it, it is 0.
            Simulation simulation =
                start(unitScene({"field.0.B.2=floor(exp(-sqrt(1-x)-1))", "run.dt=0.0625", "source.0.count=700",
                                 R"(source.0.position={shape="box", min=[-3, 0, 0], max=[1, 0, 0]})",
                                 std::string("run.precision=") + precision}));
            const std::vector<ParticleRecord> born = recordsOf(simulation);
            simulation.advance(13);
            simulation.advance(19);
            const std::vector<ParticleRecord> after = recordsOf(simulation);
            Count lost = 0;
            double pushes = 0;
            for (std::size_t i = 0; i < born.size(); ++i) {
                const double steps = std::min(32.0, std::floor((1 - born[i].state.x.x) / 0.0625 + 0.5));
                QCOMPARE(after[i].status, steps < 32 ? Status::NotFinite : Status::Alive);
                LARMOR_NEAR(after[i].state.x.x, born[i].state.x.x + steps * 0.0625, 1e-5);
                LARMOR_NEAR(after[i].state.u.x, 1.0, 0);
                if (steps < 32) LARMOR_NEAR(after[i].lossTime, steps * 0.0625, 0);
                lost += int(steps < 32);
                pushes += steps;
            }
            QVERIFY(lost > 200 && lost < 500);
            QCOMPARE(simulation.lost(), lost);
            QCOMPARE(simulation.pushes(), pushes);
            LARMOR_CONTAINS(simulation.warnings().back(), "stopped being finite");
        }
    }

    void aRunawayIsLostWhileItsEnergyIsStillFinite() {
        Simulation simulation = start(unitScene(
            {falling, "parameters.k=1e18", "run.dt=1", "run.relativistic=true", atRest, "run.precision=float32"}));
        simulation.advance(100);
        const ParticleRecord record = recordsOf(simulation)[0];
        QCOMPARE(record.status, Status::NotFinite);
        QCOMPARE(record.lossTime, 18.0);  // float32 ends at (1.84e19)²
    }

    void aParameterActsOnRunningParticlesWithoutCompiling() {
        Simulation simulation = start(unitScene({falling, atRest, "run.dt=0.1"}));
        for (const char* value : {"parameters.k=3", "parameters.k=0", "parameters.k=-1"}) {
            simulation.update(unitScene({falling, atRest, "run.dt=0.1", value}));
            simulation.advance(10);
        }
        LARMOR_NEAR(recordsOf(simulation)[0].state.u.x, 2.0, 1e-14);
        QCOMPARE(simulation.kernel().compilations, 1);
    }

    void aRefusedSceneLosesNothing() {
        Simulation simulation = start(unitScene({falling, atRest, "run.dt=0.1"}));
        simulation.advance(5);
        const std::string tooMany = inputErrorOf([&] { simulation.update(unitScene({"source.0.count=1e12"})); });
        LARMOR_CONTAINS(tooMany, "limit");
        LARMOR_CONTAINS(tooMany, "000 would fit");
        LARMOR_CONTAINS(inputErrorOf([&] { simulation.update(unitScene({"field.0.B.0=oops"})); }), "oops");
        simulation.advance(5);
        LARMOR_NEAR(recordsOf(simulation)[0].state.x.x, 0.5, 1e-15);
    }

    void longWorkIsSplitByParticles() {
        const Count particles = onCuda() ? 50000001 : 200001;
        Simulation simulation =
            start(unitScene({falling, atRest, "run.dt=1e-3", fmt::format("source.0.count={}", particles)}));
        simulation.setLaunch({.shape = {.threads = 1}});
        std::vector<double> reports;
        simulation.advance(1000, [&](double steps) { reports.push_back(steps); });
        QVERIFY(reports.size() > 2 && std::ranges::is_sorted(reports) && reports.back() <= 1000);
        for (const Probe& probe : simulation.sample(5000)) LARMOR_NEAR(probe.state.x.x, 0.5, 1e-12);
        std::array<ParticleRecord, 1> last{};
        simulation.read(particles - 1, last);
        LARMOR_NEAR(last[0].state.x.x, 0.5, 1e-12);
    }

    void indicesPassTwoBillion() {
        const Count particles = (Count(1) << 31) + 1000;
        Simulation simulation = start(unitScene({falling, atRest, "run.dt=0.5", "run.precision=float32"}));
        if (!onCuda() || simulation.capacity(false) < particles) QSKIP("needs a GPU with 80 GB");
        simulation.update(unitScene(
            {falling, atRest, "run.dt=0.5", "run.precision=float32", fmt::format("source.0.count={}", particles)}));
        simulation.advance(2);
        std::array<ParticleRecord, 2000> last{};
        simulation.read(particles - std::ssize(last), last);
        for (const ParticleRecord& record : last) LARMOR_NEAR(record.state.x.x, 0.5, 0);
    }
};

LARMOR_TEST(TestSimulation, QCoreApplication)
#include "test_simulation.moc"
