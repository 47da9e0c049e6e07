#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// Particles that are born between steps.
class TestOwnTimes : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aBunchShorterThanAStepKeepsItsLength() {
        for (const char* dt : {"run.dt=auto", "run.dt=0.3"}) {
            for (const double sense : {1, -1}) {
                const Scene scene = unitScene({dt, fmt::format("run.duration={}", 10 * sense), "source.0.count=100",
                                               "source.0.emit_over=0.002", "source.0.velocity=[0, 0, 2]"});
                for (int id = 0; const ParticleRecord& record : recordsAtEnd(scene))
                    LARMOR_NEAR(record.state.x.z, 2 * sense * (10 - 2e-5 * id++), 1e-12);
            }
        }
    }

    void livesShorterThanAStepAllCountAndDiffer() {
        Simulation simulation = start(unitScene({"field=[]", "run.dt=1", "source.0.count=3", "source.0.respawn=true",
                                                 "source.0.velocity={distribution='isotropic', energy=0.5}",
                                                 "wall=[{shape='sphere', radius=0.23}]"}));
        std::vector<double> places;
        simulation.logHits(3, [&](std::span<const Hit> hits) {
            for (const Hit& hit : hits) places.push_back(hit.state.x.x);
        });
        simulation.advance(10);
        QCOMPARE(places.size(), 3U * 43);
        std::ranges::sort(places);
        QVERIFY(std::ranges::adjacent_find(places) == places.end());
    }

    void aSourceThatIsLostAtOnceTakesOneLifeAStep() {
        Simulation simulation = start(
            unitScene({"run.dt=0.1", "source.0.respawn=true", "wall=[{shape='sphere', radius=1, role='obstacle'}]"}));
        simulation.advance(20);
        QCOMPARE(simulation.counters().respawned, 20U);
    }

    void anglesAboutBUseTheFieldOfTheBirth() {
        Simulation simulation =
            start(unitScene({"field.0={type='uniform', B=['sin(t)', 0, 'cos(t)']}", "source.0.count=4",
                             "source.0.emit_over=2", "source.0.velocity={distribution='pitch', energy=0.5, pitch=0}"}));
        for (int id = 0; const ParticleRecord& record : recordsOf(simulation)) {
            LARMOR_NEAR(record.state.u, (Vec3d{std::sin(0.5 * id), 0, std::cos(0.5 * id)}), 1e-12);
            LARMOR_NEAR(simulation.birthOf(id++).state.u, record.state.u, 1e-12);
        }
    }

    void listedParticlesStartAtTheirTimes() {
        const Shell files;
        const auto sceneOf = [&](const QString& name, const std::string& table) {
            files.write(name, table);
            return protonScene({"field.0={type='uniform', E=[0, 0, '1e3*sin(t/(1 us))']}", "run.duration=3 us",
                                "run.tolerance=1e-6",
                                fmt::format("source=[{{species='proton', path='{}'}}, {{species='proton'}}]",
                                            files.pathOf(name).toStdString())});
        };
        Simulation simulation =
            start(sceneOf("own.csv", "x,y,z,vx,vy,vz,t [ns]\n0,0,0,0,0,0,250\n0,0,0,0,0,0,-1000\n"));
        QCOMPARE(simulation.time(), -1e-6);
        QCOMPARE(simulation.waiting(), 2);
        simulation.advance(simulation.plan().steps);
        QCOMPARE(simulation.waiting(), 0);
        const auto gainFrom = [](double phase) { return 95788.33 * (std::cos(phase) - std::cos(2.0)); };
        for (int id = 0; const double phase : {0.25, -1.0, 0.0})
            LARMOR_NEAR(recordsOf(simulation)[id++].state.u.z, gainFrom(phase), 1);
        LARMOR_NEAR(endOf(sceneOf("same.csv", "x,y,z,vx,vy,vz,t\n0,0,0,0,0,0,7\n0,0,0,0,0,0,7\n")).u.z,
                    95788.33 * (1 - std::cos(3.0)), 1);
    }
};

LARMOR_TEST(TestOwnTimes, QCoreApplication)
#include "test_own_times.moc"
