#include <fmt/ranges.h>
#include <random>

#include "kernel/walls/wall_hits.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// The unit scene with these walls and no field.
Scene freeFlight(const std::string& walls, std::vector<std::string> overrides) {
    overrides.insert(overrides.begin(), {"field.0.B.2=0", "wall=[" + walls + "]"});
    return unitScene(overrides);
}

std::vector<Hit> hitsOf(Simulation& simulation) {
    std::vector<Hit> hits;
    simulation.logHits(simulation.model().particles(),
                       [&](std::span<const Hit> some) { hits.insert(hits.end(), some.begin(), some.end()); });
    simulation.advance(simulation.plan().steps);
    simulation.logHits(0, {});
    return hits;
}

const std::string gas = R"(source.0.velocity={distribution="maxwellian", temperature=1})";

}  // namespace

class TestWalls : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aProfilesBoundIsSafeAndTight() {
        std::mt19937 random(8);
        std::uniform_real_distribution<double> even;
        for (const double roughness : {0.0, 0.02, 0.4}) {
            Outline outline;
            for (int i = 0; i < 400; ++i) {
                const double radius = 1 - roughness * even(random), angle = 2 * constants::pi * i / 400;
                outline.push_back({3 + radius * std::cos(angle), 2 * radius * std::sin(angle)});
            }
            const Profile& profile = *profileOf(outline);
            for (int trial = 0; trial < 20'000; ++trial) {
                const double radius = 1.02 - (trial % 2 == 0 ? 0.06 : 0.6) * even(random), angle = 7 * even(random);
                const double r = 3 + radius * std::cos(angle), z = 2 * radius * std::sin(angle);
                const double exact = profile.distanceFrom(profile.all, r, z),
                             share = profile.signedDistance(r, z) / exact;
                QVERIFY2(share >= 0 && share <= 1 + 1e-6, fmt::format("{} at {}, {}", share, r, z).c_str());
                // Away from the sharp ends of the ellipse. A bound for a whole cell could be a third.
                if (roughness == 0 && std::abs(z) < 1.4 && exact < -0.02 && exact > -0.2) QVERIFY(share > 0.75);
            }
        }
    }

    void initTestCase() { skipUnlessBackendRuns(); }

    void aLossKeepsItsTimePlaceAndWall_data() {
        QTest::addColumn<double>("distance");
        QTest::newRow(R"(shape="box", min=[-1, -1, -1], max=[2.2, 1, 1])") << 2.2;
        QTest::newRow(R"(shape="sphere", radius=5, center=[0, 3, 0])") << 4.0;
        QTest::newRow(R"(shape="cylinder", radius=5, length=1, center=[0, 4, 0])") << 3.0;
        QTest::newRow(R"(shape="cylinder", radius=5, length=3, axis=[1, 0, 0])") << 1.5;
        QTest::newRow(R"(shape="torus", radius=4, minor_radius=1, center=[0, 4, 0])") << 3.0;
        QTest::newRow(R"(shape="plane", center=[0, 2.5, 0], normal=[1, 1, 0])") << 2.5;
        // Far thinner than a step.
        QTest::newRow(R"(shape="box", min=[3, -1, -1], max=[3.001, 1, 1], role="obstacle")") << 3.0;
        QTest::newRow(R"(shape="sphere", radius=0.01, center=[3, 0, 0], role="obstacle")") << 2.99;
        QTest::newRow(R"(shape="torus", radius=3, minor_radius=0.01, role="obstacle")") << 2.99;
    }

    void aLossKeepsItsTimePlaceAndWall() {
        QFETCH(double, distance);
        for (const auto& [precision, tolerance] : {std::pair("float64", 1e-12), {"float32", 1e-5}}) {
            const ParticleRecord end = recordsAtEnd(
                freeFlight(fmt::format(R"({{shape="sphere", radius=50}}, {{{}}})", QTest::currentDataTag()),
                           {"run.dt=0.7", "run.steps=20", fmt::format("run.precision={}", precision)}))[0];
            QCOMPARE(end.wall, 1);
            LARMOR_NEAR(end.lossTime, distance, tolerance);
            LARMOR_NEAR(end.state.x, (Vec3d{distance, 0, 0}), tolerance);
        }
    }

    void aHitIsSecondOrderInTimeAndVelocity() {
        // The unit circle reaches y = −1.5 at t = 2π/3.
        const ParticleRecord end = recordsAtEnd(
            unitScene({R"(wall=[{shape="plane", center=[0, -1.5, 0], normal=[0, 1, 0]}])", "run.dt=0.01"}))[0];
        LARMOR_NEAR(end.lossTime, 2 * constants::pi / 3, 5e-5);
        LARMOR_NEAR(end.state.u, (Vec3d{-0.5, -std::sqrt(0.75), 0}), 5e-5);
    }

    void theFirstContactAgreesWithAWalkAlongTheMove() {
        std::mt19937 random(4);
        std::normal_distribution<double> normal;
        const auto draw = [&] { return Vec3d{normal(random), normal(random), normal(random)}; };
        for (int trial = 0; trial < 2000; ++trial) {
            const model::Wall wall{WallShape(trial % 4),
                                   WallAction::Absorb,
                                   trial % 8 < 4 ? 1.0 : -1.0,
                                   0.2 * draw(),
                                   unit(draw()),
                                   {1, 0.5, 2},
                                   1.5,
                                   0.7};
            const Vec3d from = draw();
            const Vec3d move = 2.0 * draw();
            constexpr double strides = 1000;
            int clear = 0;
            while (clear <= strides && clearance(wall.shape, wall, from + (clear / strides) * move) > 0) ++clear;
            const double share = contactWith(wall, from, move).share;
            if (clear <= strides) LARMOR_NEAR(share, (clear - 0.5) / strides, 0.5001 / strides);
            if (clear > strides) QVERIFY(share > 1);
        }
    }

    void reflectingContainersKeepEveryParticleAndItsEnergy_data() {
        QTest::addColumn<int>("unused");
        QTest::newRow(R"(shape="box", min=[-1, -1, -1], max=[1, 1, 1])");
        QTest::newRow(R"(shape="sphere", radius=1)");
        QTest::newRow(R"(shape="cylinder", radius=1, length=1, axis=[1, 2, 3])");
        QTest::newRow(R"(shape="torus", radius=2, minor_radius=0.8, center=[2, 0, 0])");
    }

    void reflectingContainersKeepEveryParticleAndItsEnergy() {
        Simulation simulation =
            start(unitScene({fmt::format(R"(wall=[{{{}, action="reflect"}}])", QTest::currentDataTag()), gas,
                             "source.0.count=1000", "run.dt=0.1", "run.precision=float32"}));
        simulation.advance(500);
        QVERIFY(simulation.backend().counters().hits[0] > 20000);
        const model::Wall& wall = simulation.model().walls[0];
        const std::vector<ParticleRecord> records = recordsOf(simulation);
        for (Count id = 0; id < 1000; ++id) {
            QVERIFY(clearance(wall.shape, wall, records[id].state.x) > -1e-5);
            LARMOR_NEAR(length(records[id].state.u) / length(simulation.birthOf(id).state.u), 1.0, 1e-4);
        }
    }

    void aBallBouncesBackToItsHeight() {
        const Scene scene = freeFlight(R"({shape="plane", center=[0, 0, -0.5], action="reflect"})",
                                       {"field.0.g=[0, 0, -1]", "run.dt=0.003", "run.steps=2000"});
        LARMOR_NEAR(endOf(scene).x, (Vec3d{6, 0, 0}), 1e-5);
        LARMOR_NEAR(endOf(scene).u, (Vec3d{1, 0, 0}), 1e-4);
    }

    void aColdCathodeEmitsAtAnyTime() {
        const Scene scene =
            unitScene({"field=[]", "run={duration=30}", "source.0.count=20", "source.0.emit_over=10",
                       "source.0.velocity=[0, 0, 0]",
                       "wall=[{shape='plane', voltage=0}, {shape='plane', center=[0, 0, 1], voltage=-2}]"});
        for (const ParticleRecord& record : recordsAtEnd(scene)) {
            QCOMPARE(record.status, Status::Absorbed);
            LARMOR_NEAR(record.state.u.z, 2.0, 2e-3);
        }
    }

    void aPeriodicBoxWrapsEvenSeveralTimesInAStep() {
        const Scene scene = freeFlight(R"({shape="box", min=[-1, -1, -1], max=[1, 1, 1], action="periodic"})",
                                       {"source.0.velocity=[1, -0.35, 7.05]", "run.dt=0.9", "run.steps=5"});
        LARMOR_NEAR(endOf(scene).x, (Vec3d{0.5, 0.425, -0.275}), 1e-12);
    }

    void noBounceIsDroppedHoweverLongTheStep() {
        // At a speed of 1 in a box of 2, it meets a wall at each odd time.
        for (const std::string action : {"reflect", "periodic"}) {
            for (const std::string dt : {"'auto'", "3000"}) {
                for (const double gravity : {0.0, 1e-8}) {
                    Simulation simulation = start(freeFlight(
                        "{shape='box', min=[-1, -1, -1e3], max=[1, 1, 1e3], action='" + action + "'}",
                        {"run={duration=120000.5, dt=" + dt + "}", fmt::format("field.0.g=[0, 0, {}]", gravity)}));
                    simulation.advance(simulation.plan().steps);
                    LARMOR_NEAR(recordsOf(simulation)[0].state.x, (Vec3d{0.5, 0, gravity * 120000.5 * 120000.5 / 2}),
                                1e-4);
                }
            }
        }
    }

    void aStepWithEndlessBouncesLosesItsParticle() {
        const Scene scene = freeFlight("{shape='sphere', radius=1, action='reflect'}", {"run.dt=1e7", "run.steps=2"});
        QCOMPARE(recordsAtEnd(scene)[0].status, Status::TooManySteps);
    }

    void aDetectorCountsCrossingsAndDisturbsNothing() {
        const std::string plane = R"(shape="plane", center=[0.5, 0, 0], normal=[1, 0, 0], action="count")";
        Simulation simulation = start(unitScene(
            {fmt::format(R"(wall=[{{{0}}}, {{{0}, direction="along"}}, {{{0}, radius=1, direction="against"}}])",
                         plane),
             "run.dt=0.01", "run.steps=2000"}));
        const std::vector<Hit> hits = hitsOf(simulation);
        // x = sin t rises through 0.5 four times; it falls three times, outside the disc.
        const Counters counters = simulation.backend().counters();
        QCOMPARE(std::vector(counters.hits, counters.hits + 3), (std::vector{7ULL, 4ULL, 0ULL}));
        QCOMPARE(hits.size(), 11U);
        LARMOR_NEAR(hits.back().time, constants::pi * (6 + 1.0 / 6), 3e-4);
        LARMOR_NEAR(hits.back().state.x, (Vec3d{0.5, std::sqrt(0.75) - 1, 0}), 3e-5);
        LARMOR_NEAR(recordsOf(simulation)[0].state.x, endOf(unitScene({"run.dt=0.01", "run.steps=2000"})).x, 1e-12);
    }

    void respawningMakesASteadyBeam() {
        Simulation simulation =
            start(freeFlight(R"({shape="plane", center=[0.9951, 0, 0], normal=[1, 0, 0]})",
                             {"source.0.count=1000", "source.0.emit_over=1", "source.0.respawn=true", "run.dt=0.01"}));
        simulation.advance(50);
        QCOMPARE(simulation.waiting(), 499);
        simulation.advance(449);
        QCOMPARE(simulation.lost(), 0);
        QCOMPARE(simulation.backend().counters().respawned, 4015U);  // the first 15 have had time for five lives
        for (int id = 0; const ParticleRecord& record : recordsOf(simulation))
            LARMOR_NEAR(record.state.x.x, std::fmod(4.99 - 0.001 * id++, 0.9951), 1e-12);
    }

    void launchesAndBackEndsGiveTheSameLives() {
        const Scene scene = unitScene({R"(wall=[{shape="sphere", radius=2}])", gas, "source.0.count=777",
                                       "source.0.respawn=true", "source.0.emit_over=3", "run.dt=0.05"});
        Simulation whole = start(scene);
        whole.advance(300);
        QVERIFY(whole.backend().counters().respawned > 2000);
        Simulation inParts(scene, {BackendChoice::Cpu}, Purpose::Numbers);
        for (int part = 0; part < 100; ++part) inParts.advance(3);
        QCOMPARE(inParts.backend().counters().respawned, whole.backend().counters().respawned);
        const std::vector<ParticleRecord> records = recordsOf(whole);
        const std::vector<ParticleRecord> others = recordsOf(inParts);
        for (std::size_t i = 0; i < records.size(); ++i) LARMOR_NEAR(records[i].state.x, others[i].state.x, 1e-11);
    }

    void aRunStopsOnceAllAreLost() {
        Simulation simulation =
            start(freeFlight(R"({shape="sphere", radius=0.99})", {"source.0.count=10", "run.dt=0.1"}));
        simulation.advance(Count(1e12));
        QCOMPARE(simulation.lost(), 10);
        QVERIFY(simulation.step() <= stepsPerLaunchLimit);
        QCOMPARE(simulation.pushes(), 100.0);
    }

    void aSourceInsideAnObstacleIsWarnedOf() {
        LARMOR_CONTAINS(warningsOf(unitScene({R"(wall=[{name="rock", shape="sphere", radius=1, role="obstacle"}])"})),
                        "All of source 0 starts inside an obstacle (rock)");
        QCOMPARE(warningsOf(unitScene({R"(wall=[{shape="sphere", radius=1}])"})), "");
    }

    void impossibleWallsNameTheKey() {
        const std::vector<std::pair<std::string, const char*>> cases{
            {R"({shape="sphere", radius=0})", "wall.0.radius"},
            {R"({shape="cylinder", radius=1, length=0})", "wall.0.length"},
            {R"({shape="box", min=[0, 0, 0], max=[1, 0, 1]})", "wall.0.max"},
            {R"({shape="torus", radius=1, minor_radius=2})", "wall.0.minor_radius"},
            {R"({shape="plane", normal=[0, 0, 0]})", "wall.0.normal"},
            {R"({shape="sphere", radius=1, action="periodic"})", "wall.0.action"},
            {R"({shape="cone"})", "wall.0.shape"}};
        for (const auto& [wall, message] : cases) {
            const std::string walls = wall;
            LARMOR_CONTAINS(inputErrorOf([&] { buildModel(freeFlight(walls, {})); }), message);
        }
    }

    void theLargestFieldRunsBesideAWall() {
        // Ez is a sum of 3,990 terms, each with a number of its own.
        std::vector<std::string> fields;
        double sum = 0;
        for (int part = 0; part < 30; ++part) {
            std::string terms = "0";
            for (int i = 1; i <= 133; ++i) {
                terms += fmt::format("+max(x,{})", 133 * part + i);
                sum += 133 * part + i;
            }
            fields.push_back(fmt::format("{{type='formula', E=[0, 0, '{}']}}", terms));
        }
        const Particle<double> end = endOf(
            unitScene({fmt::format("field=[{}]", fmt::join(fields, ",")), "source.0.velocity=[0, 0, 0]",
                       "wall=[{shape='plane', center=[0, 0, 1e9]}]", "run={dt=0.5, steps=2, precision='float64'}"}));
        LARMOR_NEAR(end.u.z / sum, 1, 1e-12);
    }
};

LARMOR_TEST(TestWalls, QCoreApplication)
#include "maps/outline.h"
#include "test_walls.moc"
