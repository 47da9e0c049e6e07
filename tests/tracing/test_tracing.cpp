#include "testing.h"
#include "tracing/field_lines.h"
#include "tracing/picked_orbit.h"
#include "tracing/trails.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

template <class Follower>
void advance(Simulation& simulation, Follower& follower, Count steps) {
    follower.beforeSteps();
    simulation.advance(steps);
    follower.afterSteps(steps);
}

std::vector<FieldLine> linesOf(const std::string& field, FieldPart part, const std::vector<model::Wall>& stops = {}) {
    return traceFieldLines(buildModel(unitScene({"field.0={" + field + "}"})), {part, 0, {{}, 4}, 24, stops});
}

}  // namespace

class TestTracing : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aTrailShowsEveryTurnOfALongFrame() {
        Simulation simulation = start(unitScene({"run.dt=0.01", "source.0.velocity.2=0.1"}));
        Trails trails(simulation);
        trails.follow(1, 30);
        advance(simulation, trails, 5000);
        const std::deque<OrbitPoint>& points = trails.all().at(0).points;
        LARMOR_NEAR(points.front().time, 20.0, 0.15);
        QVERIFY(points.size() < 400);
        for (std::size_t i = 1; i < points.size(); ++i) {
            const double t = points[i].time;
            LARMOR_NEAR(points[i].state.x, (Vec3d{std::sin(t), std::cos(t) - 1, 0.1 * t}), 1e-3);
            QVERIFY(points[i].joined && t - points[i - 1].time < 0.15);
        }
    }

    void trailsEndOnTheirParticlesAndBreakAtJumps_data() {
        QTest::addColumn<bool>("breaks");
        QTest::newRow("absorb") << true;
        QTest::newRow("periodic") << true;
        QTest::newRow("reflect") << false;
    }

    void trailsEndOnTheirParticlesAndBreakAtJumps() {
        QFETCH(bool, breaks);
        Simulation simulation = start(unitScene(
            {fmt::format(R"(wall=[{{shape="box", min=[-1, -1, -1], max=[1, 1, 1], action="{}"}}])",
                         QTest::currentDataTag()),
             R"(source.0.velocity={distribution="isotropic", energy=0.5})", "field.0.E=['0.1*sin(3*t)', 0, 0]",
             "source.0.count=1000", "source.0.respawn=true", "source.0.emit_over=3", "run.dt=0.05"}));
        Trails trails(simulation);
        trails.follow(20, 1000);
        for (const Count steps : {7, 1, 100, 300}) advance(simulation, trails, steps);
        const std::vector<ParticleRecord> records = recordsOf(simulation);
        QCOMPARE(trails.all().size(), 20U);
        int jumps = 0;
        for (const auto& [id, source, points, bold] : trails.all()) {
            LARMOR_NEAR(points.back().state.x, records[id].state.x, 1e-9);
            for (std::size_t i = 1; i < points.size(); ++i) {
                jumps += int(!points[i].joined);
                if (points[i].joined)
                    QVERIFY(length(points[i].state.x - points[i - 1].state.x) <
                            1.6 * (points[i].time - points[i - 1].time) + 1e-12);
            }
        }
        QCOMPARE(jumps > 20, breaks);
        QCOMPARE(jumps == 0, !breaks);
    }

    void aPickedParticleHasItsPastAndItsGuidingCentre() {
        // It drifts at 0.25 along x, and circles that at 0.75.
        Simulation simulation =
            start(unitScene({"field.0.E=[0, 0.5, 0]", "field.0.B.2=2", "source.0.mass=3", "run.dt=0.005"}));
        simulation.advance(1000);
        PickedOrbit orbit(simulation, 0);
        advance(simulation, orbit, 500);
        QCOMPARE(orbit.moments().size(), 1501U);
        LARMOR_NEAR(orbit.moments().front().state.x, Vec3d{}, 1e-10);
        LARMOR_NEAR(orbit.moments().front().force, (Vec3d{0, 0.5 - 2, 0}), 1e-10);
        for (const PickedOrbit::Moment& moment : orbit.moments()) {
            LARMOR_NEAR(moment.gyroradius(), 0.75 * 1.5, 1e-5);
            LARMOR_NEAR(moment.guidingCentre, (Vec3d{0.25 * moment.time, -0.75 * 1.5, 0}), 1e-5);
        }
    }

    void thePastIsNotGuessedAcrossAChangeOfTheFields() {
        Simulation simulation = start(unitScene({"field.0.B.2=k", "run.dt=0.01"}));
        simulation.advance(100);
        simulation.update(unitScene({"field.0.B.2=k", "run.dt=0.01", "parameters.k=2"}));
        simulation.advance(30);
        QCOMPARE(PickedOrbit(simulation, 0).moments().size(), 31U);
    }

    void aDipolesLinesKeepTheirShellAndEndOnThePlanet() {
        const model::Wall planet{.shape = WallShape::Sphere, .side = 1, .axis = {0, 0, 1}, .radius = 1};
        const std::vector<FieldLine> lines = linesOf(R"(type="dipole")", &FieldValue::magnetic, {planet});
        QCOMPARE(lines.size(), 24U);
        const auto shell = [](const Vec3d& p) { return std::pow(length(p), 3) / (p.x * p.x + p.y * p.y); };
        for (const FieldLine& line : lines) {
            for (const Vec3d& point : line) LARMOR_NEAR(shell(point) / shell(line[line.size() / 2]), 1.0, 0.01);
            LARMOR_NEAR(length(line.front()), 1.0, 1e-9);
            QVERIFY(line.front().z < 0 && line.back().z > 0);
        }
    }

    void closedLinesCloseAndOthersSuitTheirFields() {
        const std::vector<FieldLine> rings = linesOf(R"(type="straight-wire")", &FieldValue::magnetic);
        QVERIFY(rings.size() > 6 && rings.size() < 24);
        for (const FieldLine& ring : rings) {
            if (std::hypot(ring[0].x, ring[0].y) > 0.1) QCOMPARE(ring.front(), ring.back());
        }
        const std::vector<FieldLine> rays = linesOf(R"(type="point-charge")", &FieldValue::electric);
        QCOMPARE(rays.size(), 24U);
        for (const FieldLine& ray : rays) QVERIFY(length(ray.front()) < 0.01 && length(ray.back()) > 4);
        QVERIFY(linesOf(R"(type="point-charge")", &FieldValue::magnetic).empty());
    }
};

LARMOR_TEST(TestTracing, QCoreApplication)
#include "test_tracing.moc"
