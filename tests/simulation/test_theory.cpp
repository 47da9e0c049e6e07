#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// Of a particle with q = m = 1.
Vec3d guidingCentreOf(const Particle<double>& p, const Vec3d& magnetic) {
    return p.x + (1 / dot(magnetic, magnetic)) * cross(p.u, magnetic);
}

}  // namespace

/// Whole runs against results of the textbooks.
class TestTheory : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void gradBDriftIsHalfTheSpeedTimesRadiusOverL() {
        const Particle<double> end =
            endOf(unitScene({R"(field.0={type="gradient-b", B0=1, L=100})", "run.dt=0.02", "run.steps=100000"}));
        const double drift = (guidingCentreOf(end, {0, 0, 1 + end.x.x / 100}).y + 1) / 2000;
        LARMOR_NEAR(drift * 2 * 100, 1.0, 1e-3);
    }

    void curvatureDriftAddsToItRoundAWire() {
        // B = 1 at the guiding centre, which is at r = 200.
        const Particle<double> end = endOf(unitScene(
            {R"(field.0={type="straight-wire", current="400*pi", radius=1})", "source.0.position=[200, 0, -0.5]",
             "source.0.velocity=[0.5, 1, 0]", "run.dt=0.02", "run.steps=100000"}));
        const Vec3d magnetic = (200 / (end.x.x * end.x.x + end.x.y * end.x.y)) * Vec3d{-end.x.y, end.x.x, 0};
        LARMOR_NEAR(guidingCentreOf(end, magnetic).z / 2000 * 200, 1 + 0.25 / 2, 2e-3);
    }

    void gravityDrivesADriftOfMassOverCharge() {
        const Particle<double> end =
            endOf(unitScene({R"(field.0={type="uniform", B=[0, 0, 2], g=[0, -0.3, 0.1]})", "source.0.mass=3",
                             "source.0.velocity=[0, 0, 0]", "run.dt=0.01", "run.steps=1000"}));
        LARMOR_NEAR(end.x.x + 1.5 * end.u.y, -3 * 0.3 / 2 * 10, 1e-9);
        LARMOR_NEAR(end.x.z, 0.1 * 10 * 10 / 2, 1e-9);
    }

    void aNeutralParticleFallsToo() {
        const Scene scene = unitScene({"field.0.g=[0, -2, 0]", "source.0.charge=0", "run.dt=0.1", "run.steps=10"});
        LARMOR_NEAR(endOf(scene).x, (Vec3d{1, -1, 0}), 1e-12);
    }

    void aMirrorLosesItsLossCone() {
        const Scene scene =
            unitScene({R"(field.0={type="magnetic-mirror", B0=1, ratio=4, L=50})", "source.0.count=20000",
                       R"(source.0.velocity={distribution="isotropic", energy=0.5})",
                       R"(wall=[{shape="cylinder", radius=20, length=100}])", "run.dt=0.05", "run.steps=4000"});
        const std::vector<ParticleRecord> records = recordsAtEnd(scene);
        const double expected = 1 - std::sqrt(0.75);  // 13.4%; three standard errors are 0.7%
        LARMOR_NEAR(meanOf(records, [](const ParticleRecord& r) { return isLost(r.status); }), expected, 0.007);
        const Simulation births = start(scene);
        for (Count id = 0; id < 2000; ++id) {
            const double cosine = std::abs(births.birthOf(id).state.u.z);
            if (std::abs(cosine - std::sqrt(0.75)) > 0.002)
                QCOMPARE(isLost(records[id].status), cosine > std::sqrt(0.75));
        }
    }

    void aPaulTrapHoldsUpToQOf0908() {
        const auto distanceAt = [](double q) {
            // With ω = 2 and r0 = 1, Mathieu's q is V.
            return length(
                endOf(unitScene({fmt::format(R"(field.0={{type="paul-trap", V={}, frequency="1/pi", r0=1}})", q),
                                 "source.0.position=[1, 1, 0]", "source.0.velocity=[0, 0, 0]", "run.dt=0.005",
                                 "run.steps=200000"}))
                    .x);
        };
        QVERIFY(distanceAt(0.9075) < 200);
        QVERIFY(distanceAt(0.9085) > 1e6);
    }

    void aMassFilterHasItsEdgesAndItsSecularFrequency() {
        const auto trap = [](double steady, double amplitude) {
            return protonScene({fmt::format("field.0={{type='paul-trap', U={}, V={}, Vz=0, frequency=1e6, r0=0.004}}",
                                            steady, amplitude),
                                "source.0={charge='e', mass=1.66e-25, position=[1e-6, 1e-6, 0]}",
                                "run={relativistic=false, duration=5e-4, dt=4e-9}"});
        };
        for (const auto& [steady, edge, outward] :
             {std::array{0.0, 148.5681, 1.0}, {15, 123.0834, 1}, {15, 101.0391, -1}}) {
            QVERIFY(length(endOf(trap(steady, edge * (1 - 0.002 * outward))).x) < 1e-3);
            QVERIFY(length(endOf(trap(steady, edge * (1 + 0.002 * outward))).x) > 1e-3);
        }
        // From rest at a crest, x is x₀ cos 2πft after each whole period.
        Simulation simulation = start(trap(0, 80));
        LARMOR_NEAR(std::acos(recordsAt(simulation, 1e-6)[0].state.x.x / 1e-6) / (2e-6 * constants::pi), 182241.2, 180);
    }

    void rutherfordsAngleFollowsTheAim() {
        for (const double aim : {0.3, 1.0, 4.0}) {
            const Particle<double> end = endOf(
                unitScene({R"(field.0={type="point-charge", charge="4*pi"})",
                           fmt::format("source.0.position=[-2e4, {}, 0]", aim), "run.dt=0.04", "run.steps=1000000"}));
            LARMOR_NEAR(std::atan2(end.u.y, end.u.x), 2 * std::atan(1 / aim), 3e-4);
        }
    }

    void onlyVayAndHigueraCaryHoldAForceFreeParticle() {
        const auto strayOf = [](const std::string& pusher) {
            return std::abs(endOf(unitScene({"field.0.E=[-0.9999499987499375, 0, 0]",
                                             "source.0.velocity=[0, 0.9999499987499375, 0]", "run.relativistic=true",
                                             "run.dt=1", "run.steps=10000", "run.pusher=" + pusher}))
                                .x.x);
        };
        QVERIFY(strayOf("boris") > 1);
        LARMOR_NEAR(strayOf("vay"), 0.0, 1e-6);
        LARMOR_NEAR(strayOf("higuera-cary"), 0.0, 1e-6);
    }

    void forwardThenBackwardReturnsToTheStart() {
        for (const std::string& pusher : pusherNames) {
            Scene scene = unitScene({R"(field=[{type="dipole", R=3, center=[4, 0, 1]}, {type="plane-wave", E0=0.3}])",
                                     "source.0.velocity=[0.5, 0.1, 0.2]", "run.relativistic=true", "run.dt=0.05",
                                     "run.pusher=" + pusher});
            Simulation simulation = start(scene);
            const Particle<double> first = recordsOf(simulation)[0].state;
            simulation.advance(500);
            QVERIFY(length(recordsOf(simulation)[0].state.x) > 1);
            scene.run.dt = {"-0.05"};
            simulation.update(scene);
            simulation.advance(500);
            LARMOR_NEAR(simulation.time(), 0.0, 1e-12);
            LARMOR_NEAR(recordsOf(simulation)[0].state.x, first.x, 1e-9);
            LARMOR_NEAR(recordsOf(simulation)[0].state.u, first.u, 1e-9);
        }
    }

    void everyPusherKeepsTheInvariantsOfAPlaneWave() {
        for (const std::string& pusher : pusherNames) {
            const Particle<double> end =
                endOf(unitScene({R"(field.0={type="plane-wave", E0=2})", "source.0.velocity=[0, 0, 0]",
                                 "run.relativistic=true", "run.dt=0.002", "run.steps=10000", "run.pusher=" + pusher}));
            LARMOR_NEAR(end.u.x, 2 * std::sin(20 - end.x.z), 1e-4);
            LARMOR_NEAR(end.u.z, end.u.x * end.u.x / 2, 1e-4);
        }
    }
};

LARMOR_TEST(TestTheory, QCoreApplication)
#include "test_theory.moc"
