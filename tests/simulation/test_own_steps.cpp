#include <random>

#include "diagnostics/accuracy.h"
#include "kernel/motion/kinematics.h"
#include "scene/reader.h"
#include "testing.h"
#include "tracing/orbit_follower.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

Scene siScene(const std::string& text) {
    return readScene(text, "steps.toml");
}

double finalElectronvolts(const Scene& scene, std::size_t id = 0) {
    const Model model = buildModel(scene);
    return model.sources[0].mass * kineticEnergyPerMass(recordsAtEnd(scene)[id].state.u, model.inverseC2()) /
           model.energyUnit();
}

Scene protonThrough(const std::string& field) {
    return siScene(fmt::format(R"(run = {{ duration = "5 us" }}
        field = [{{ type = "formula", {} }}]
        source = [{{ species = "proton", velocity = {{ distribution = "beam", energy = "1 keV" }} }}])",
                               field));
}

/// Of `s`, which is 0 in its middle, with its area.
struct Profile1d {
    const char* formula;
    double area;
};

const std::vector<Profile1d> featureShapes{{"if(s > -1 && s < 1, 1, 0)", 2},
                                           {"(abs(s) < 1)*(1 - s^2)", 4.0 / 3},
                                           {"max(0, 1 - abs(s))", 1},
                                           {"exp(-s^2)", std::sqrt(constants::pi)},
                                           {"exp(-s^8)", 2 * std::tgamma(1.125)},
                                           {"1/(1 + s^2)^2", constants::pi / 2},
                                           {"1/cosh(s)^2", 2},
                                           {"tanh(3*(s + 1)) - tanh(3*(s - 1))", 4},
                                           {"erf(s + 2) - erf(s - 2)", 8},
                                           {"if(s^2 < 1, cos(pi*s/2), 0)", 4 / constants::pi},
                                           {"exp(-s^2)*sin(5*s)^2", std::sqrt(constants::pi) / 2}};

const std::string unitDipole =
    R"x(field.0.B=["-3*k*x*z/(x^2+y^2+z^2)^2.5", "-3*k*y*z/(x^2+y^2+z^2)^2.5", "k*(x^2+y^2-2*z^2)/(x^2+y^2+z^2)^2.5"])x";

/// Their steps differ by up to some tens, as their mirror points do.
Scene trappedCloud(const std::string& more = "run.seed=1") {
    return unitScene({unitDipole, "parameters.k=100", "run.duration=50", "source.0.count=600",
                      "source.0.position={shape='ring', radius=[0.5, 1]}",
                      "source.0.velocity={distribution='isotropic', energy=0.5}",
                      "wall=[{shape='sphere', radius=0.35, role='obstacle'}]", more});
}

}  // namespace

class TestOwnSteps : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void noSlabGapOrPulseIsLeapt() {
        std::mt19937 random(17);
        const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
        for (const auto& [shape, area] : featureShapes) {
            // A gap along the path, a pulse, and a slab of B. Each gives an impulse that an integral fixes.
            for (const char* kind :
                 {"E=['a*({})/w', 0, 0], define=['s=(x - p)/w']", "E=['a*({})/w', 0, 0], define=['s=(t - p)/w']",
                  "B=[0, 0, '-a*({})/w'], define=['s=(x - p)/w']"}) {
                std::optional<Simulation> simulation;
                for (int trial = 0; trial < 4; ++trial) {
                    const double width = trial == 0 ? 1e-6 : std::pow(10, between(-6, -2.3)),
                                 strength = between(0.05, 0.5);
                    const Scene scene = unitScene(
                        {fmt::format("parameters={{w={}, p={}, a={}}}", width, between(0.2, 0.7), strength / area),
                         fmt::format("field.0={{type='formula', {}}}", fmt::format(fmt::runtime(kind), shape)),
                         "run.duration=1"});
                    simulation ? simulation->restart(scene)
                               : void(simulation.emplace(scene, launchUnderTest(), Purpose::Numbers));
                    simulation->advance(simulation->plan().steps);
                    const Vec3d u = recordsOf(*simulation)[0].state.u;
                    const std::string_view text(kind);
                    const double found = text.starts_with("B")            ? u.y
                                         : text.find("(t -") != text.npos ? u.x - 1
                                                                          : (u.x * u.x - 1) / 2;
                    QVERIFY2(std::abs(found / strength - 1) < 1e-3,
                             fmt::format("{} in {}, {} wide: {} for {}", shape, kind, width, found, strength).c_str());
                }
            }
        }
    }

    void aThinGapGivesItsVoltage() {
        for (const double width : {1e-3, 5e-3, 0.05})
            LARMOR_NEAR(finalElectronvolts(
                            protonThrough(fmt::format("E = [0, 0, 'if(z > 1 && z < 1 + {0}, 1000/{0}, 0)']", width))),
                        2000, 0.01);
    }

    void aThinMapIsNotLeapt() {
        const Shell files;
        files.write("gap.csv", "z,Ez\n1,0\n1.0001,1e7\n1.0002,0\n");
        const Scene scene = readScene(fmt::format(R"(run = {{ duration = "5 us" }}
            field = [{{ path = "{}", outside = "zero", interpolation = "linear" }}]
            source = [{{ species = "proton", velocity = {{ distribution = "beam", energy = "1 keV" }} }}])",
                                                  files.pathOf("gap.csv").toStdString()),
                                      "map.toml");
        LARMOR_NEAR(finalElectronvolts(scene), 2000, 2);
    }

    void aJumpInAPotentialRefractsOrReflects() {
        LARMOR_NEAR(finalElectronvolts(protonThrough("phi = 'if(z > 1, -1000, 0)'")), 2000, 0.01);
        LARMOR_NEAR(finalElectronvolts(protonThrough("phi = '-1000*(z > 0) - 500*sign(z - 1) - 10*floor(z/1.5)'")),
                    3020, 0.01);
        const auto past = [](const char* height) {
            return endOf(unitScene({fmt::format("field.0={{type='formula', phi='if(x > 1 && y > -9, {}, 0)'}}", height),
                                    "source.0.velocity=[1, 0.5, 0]", "run.duration=2"}));
        };
        LARMOR_NEAR(past("0.32").u, (Vec3d{0.6, 0.5, 0}), 1e-6);
        LARMOR_NEAR(past("0.51").u, (Vec3d{-1, 0.5, 0}), 1e-6);
        LARMOR_NEAR(past("0.51").x, (Vec3d{0, 1, 0}), 1e-6);
        LARMOR_CONTAINS(warningsOf(unitScene({"field.0.phi=z > 1", "run.dt=0.1"})), "a set dt misses");
    }

    void aJumpAtZeroActsInScenesOfAnySize() {
        for (const double size : {1e-12, 1e-9, 1.0, 1e12}) {
            const Particle<double> end = endOf(unitScene(
                {"field.0={type='formula', phi='if(x > 0, 0.32, 0)'}", "source.0.velocity=[1, 0, 0]",
                 fmt::format("source.0.position=[{}, 0, 0]", -size), fmt::format("run.duration={}", 2 * size)}));
            LARMOR_NEAR(end.u.x, 0.6, 1e-6);
            LARMOR_NEAR(end.x.x / size, 0.6, 1e-6);
        }
    }

    void aStepInBAtTheStartGivesItsImpulseUnlessItIsAlreadyTaken() {
        for (const auto& [condition, speed] : {std::pair{"t > 0", 0.5}, {"t >= 0", 0.0}}) {
            const Particle<double> end =
                endOf(unitScene({fmt::format("field.0={{type='uniform', B=[0, 0, 'if({}, 3, 1)']}}", condition),
                                 "source.0.position=[0.5, 0, 0]", "source.0.velocity=[0, 0, 0]", "run.duration=2"}));
            LARMOR_NEAR(length(end.u), speed, 1e-6);
        }
    }

    void aStepInBGivesTheImpulseOfItsInducedE() {
        const Particle<double> end =
            endOf(unitScene({"field.0={type='uniform', B=[0, 0, 'if(t > 1, 3, 1)']}", "source.0.position=[0.5, 0, 0]",
                             "source.0.velocity=[0, 0, 0]", "run.duration=2"}));
        LARMOR_NEAR(length(end.u), 2 * 0.5 / 2, 1e-6);
    }

    void aFieldMayStartFromNothingAtAnyTime() {
        for (const char* precision : {"run.precision=float64", "run.precision=float32"}) {
            const Particle<double> end =
                endOf(unitScene({"field.0={type='uniform', E=[0, 0, 'max(t - 0.7, 0)']}", precision,
                                 "source.0.velocity=[0, 0, 0]", "run.duration=2.7"}));
            LARMOR_NEAR(end.u.z, 2, 2e-3);
            LARMOR_NEAR(end.x.z, 4.0 / 3, 2e-3);
        }
    }

    void aLatePulseIsFelt() {
        const Scene scene = protonScene({"field.0={type='uniform', E=[0, 0, 'if(t > 5 us && t < 5.01 us, 1e5, 0)']}",
                                         "source.0.velocity=[0, 0, 0]", "run.duration=1 ms"});
        LARMOR_NEAR(endOf(scene).u.z, 95788.33, 0.05);
    }

    void theOneFastParticleOfATailMeetsItsGap() {
        const Shell files;
        std::string table = "x,y,z,vx,vy,vz\n";
        for (int i = 0; i < 5000; ++i) table += i == 1234 ? "0,0,0,0,0,2e7\n" : "0,0,0,0,0,1e4\n";
        files.write("tail.csv", table);
        const Scene scene = protonScene(
            {R"x(field.0={type="formula", phi="-50 kV*erf((z - 1 m)/(2 mm))"})x", "run.duration=1 us",
             fmt::format("source.0={{species='proton', path='{}'}}", files.pathOf("tail.csv").toStdString())});
        LARMOR_NEAR(finalElectronvolts(scene, 1234) - 2087937.0, 1e5, 100);
    }

    void timesOfFlightThroughHardEdgesAreExact() {
        Simulation simulation = start(unitScene(
            {"field.0={type='formula', E=[0, 0, 'if(z < 1, 1, if(z < 2, 10, 0))']}", "source.0.count=50",
             "source.0.position={shape='box', min=[0, 0, 0.45], max=[0, 0, 0.55]}", "source.0.velocity=[0, 0, 0]",
             "wall=[{shape='plane', center=[0, 0, 102]}]", "run.duration=100"}));
        simulation.advance(simulation.plan().steps);
        for (Count id = 0; const ParticleRecord& record : recordsOf(simulation)) {
            const double first = std::sqrt(2 * (1 - simulation.birthOf(id++).state.x.z)),
                         second = std::sqrt(first * first + 20);
            LARMOR_NEAR(record.lossTime, first + (second - first) / 10 + 100 / second, 1e-9);
            QVERIFY(record.lossTime <= simulation.time());
        }
    }

    void aFeatureJustAfterAReflectionOrAWrapIsMet() {
        for (const char* action : {"reflect", "periodic"}) {
            // Either way it crosses the slab, at x = −0.9, once.
            const Particle<double> end = endOf(unitScene(
                {"field.0={type='formula', B=[0, 0, '(abs(x + 0.9) < 1e-5)*500']}", "run.duration=2.95",
                 fmt::format("wall=[{{shape='box', min=[-1, -9, -9], max=[1, 9, 9], action='{}'}}]", action)}));
            LARMOR_NEAR(std::abs(end.u.y), 0.01, 1e-5);
        }
    }

    void aParticleMaySlideAlongAnEdge() {
        for (const char* side : {"z > 0", "x + z > 0"}) {
            const bool oblique = side[0] == 'x';
            const Scene scene =
                unitScene({fmt::format("field.0.B=['{0}*(1 + 1e-9*({1}))', 0, '1 + 1e-9*({1})']", int(oblique), side),
                           "source.0.velocity=[0, 1, 0]", "run.duration=6"});
            const ParticleRecord end = recordsAtEnd(scene)[0];
            QCOMPARE(end.status, Status::Alive);
            LARMOR_NEAR(end.state.u.y, std::cos(6 * std::sqrt(1 + int(oblique))), 0.01);
        }
    }

    void aLaserPulseLeavesAnElectronAtRest() {
        Simulation simulation = start(siScene(R"x(run = { duration = "60 ps" }
            source = [{ species = "electron" }]
            [[field]]
            type = "formula"
            define = ["lag = t - z/c - 50 fs"]
            A = ["100*m_e*c/e*exp(-(lag/(10 fs))^2)*cos(2*pi*c*lag/(800 nm))", 0, 0])x"));
        const auto gammaOf = [&](const Vec3d& u) { return 1 / inverseGamma(u, simulation.model().inverseC2()); };
        double peak = 0;
        for (int part = 0; part < 400; ++part) {
            simulation.advance(simulation.plan().steps / 400);
            peak = std::max(peak, gammaOf(recordsOf(simulation)[0].state.u));
        }
        LARMOR_NEAR(peak, 5001, 10);
        QVERIFY(gammaOf(recordsOf(simulation)[0].state.u) < 1.01);
    }

    void aTightToleranceGivesTheQuadratures() {
        const ParticleRecord slab = recordsAtEnd(siScene(R"x(run = { duration = "50 ns", tolerance = 1e-7 }
            field = [{ type = "formula", B = [0, "2*exp(-((z - 10)/0.001)^2)", 0] }]
            wall = [{ shape = "plane", center = [0, 0, 11] }]
            source = [{ species = "electron", velocity = { distribution = "beam", energy = "10 MeV" } }])x"))[0];
        LARMOR_NEAR(slab.state.u.x / length(slab.state.u) / 0.1012268, 1, 1e-5);
        LARMOR_NEAR(slab.state.x.x / 0.1017491, 1, 1e-5);
        LARMOR_NEAR(slab.lossTime / 3.675272e-8, 1, 1e-6);

        const Scene gap = siScene(R"x(run = { duration = "2 us", tolerance = 1e-7 }
            field = [{ type = "formula", phi = "-2e5*(1 + tanh((z - 5)/1e-4))" }]
            wall = [{ shape = "plane", center = [0, 0, 6] }]
            source = [{ species = "proton", velocity = { distribution = "beam", energy = "100 keV" } }])x");
        LARMOR_NEAR(finalElectronvolts(gap) / 5e5, 1, 1e-5);
        LARMOR_NEAR(recordsAtEnd(gap)[0].lossTime / 1.244648e-6, 1, 1e-5);
    }

    void rutherfordsAngleIsMet() {
        for (const auto& [relativistic, degrees] : {std::pair(false, 132.5449), {true, 132.5368}}) {
            const Scene scene =
                siScene(fmt::format(R"(run = {{ duration = "0.2 fs", tolerance = 1e-7, relativistic = {} }}
                field = [{{ type = "point-charge", charge = "79 e" }}]
                wall = [{{ shape = "sphere", radius = 1.0000001e-9 }}]
                source = [{{ species = "alpha", position = [1e-14, 0, -1e-9], velocity = {{ distribution = "beam", energy = "5 MeV" }} }}])",
                                    relativistic));
            const Vec3d u = endOf(scene).u;
            LARMOR_NEAR(std::atan2(u.x, u.z) * 180 / constants::pi, degrees, 1e-3);
            LARMOR_NEAR(finalElectronvolts(scene) / 5e6, 1, 1e-5);
        }
    }

    void stoermersCutoffsAreMet() {
        const auto escapes = [](double volts, double latitude, double toEast) {
            const double up = latitude * constants::pi / 180, east = toEast * constants::pi / 180,
                         radius = 6.371e6 * (1 + 1e-9);
            const Scene scene =
                siScene(fmt::format(R"(run = {{ duration = "4.3 s", tolerance = 1e-7 }}
                field = [{{ type = "dipole", B0 = 3.1e-5, R = 6.371e6 }}]
                wall = [{{ shape = "sphere", radius = 6.371e6, role = "obstacle" }}, {{ shape = "sphere", radius = 1.6e8 }}]
                [[source]]
                species = "antiproton"
                position = [{}, 0, {}]
                velocity = {{ distribution = "beam", energy = "{} eV/c", direction = [{}, {}, {}] }})",
                                    radius * std::cos(up), radius * std::sin(up), volts, std::cos(east) * std::cos(up),
                                    std::sin(east), std::cos(east) * std::sin(up)));
            return recordsAtEnd(scene)[0].wall == 1;
        };
        for (const auto& [toEast, cutoff] : {std::pair(0.0, 1.480233e10), {-30.0, 1.196271e10}, {30.0, 2.031742e10}})
            QVERIFY(escapes(1.001 * cutoff, 0, toEast) && !escapes(0.999 * cutoff, 0, toEast));
        QVERIFY(escapes(1.01 * 1.045e10, 30, 0) && !escapes(8.32e9, 30, 0));
    }

    void theToleranceSetsTheErrorInAGyrationsRate() {
        for (const double tolerance : {1e-3, 1e-5, 1e-7}) {
            const Vec3d u = endOf(unitScene({fmt::format("run.tolerance={}", tolerance), "run.duration=20"})).u;
            const double error = std::abs(std::remainder(std::atan2(-u.y, u.x) - 20, 2 * constants::pi)) / 20;
            QVERIFY(error < tolerance && error > tolerance / 5);
        }
    }

    void aBouncingParticleKeepsItsCanonicalMomentum() {
        // Steps that changed at each bounce would let it wander.
        Simulation simulation = start(unitScene(
            {unitDipole, "parameters.k=100", "source.0.position=[1, 0, 0]", "source.0.velocity=[0, 0.5, 0.8]"}));
        const auto meanMomentum = [&] {
            double sum = 0;
            for (int i = 0; i < 200; ++i) {
                simulation.advance(1000, {}, Count(1e9));
                const auto [x, u] = recordsOf(simulation)[0].state;
                sum += cross(x, u).z - 100 * (x.x * x.x + x.y * x.y) / std::pow(length(x), 3);
            }
            return sum / 200;
        };
        const double early = meanMomentum();
        simulation.advance(1'000'000, {}, Count(1e9));
        LARMOR_NEAR(meanMomentum(), early, 2e-4);
    }

    void aFallIntoAPoleEndsWithAStatusAndAWarning() {
        for (const char* place : {"0", "0.3"}) {
            Simulation simulation = start(
                unitScene({fmt::format("field.0={{type='formula', phi='-1/sqrt((x - {})^2 + y^2 + z^2)'}}", place),
                           fmt::format("source.0.position=['1 + {}', 0, 0]", place), "source.0.velocity=[0, 0, 0]",
                           "run.duration=3"}));
            simulation.advance(simulation.plan().steps);
            const ParticleRecord end = recordsOf(simulation)[0];
            QCOMPARE(end.status, Status::TooManySteps);
            LARMOR_NEAR(end.lossTime, constants::pi / std::sqrt(8.0), 1e-3);
            QCOMPARE(simulation.lost(), 1);
            LARMOR_CONTAINS(simulation.warnings().at(0), "too many steps");
        }
    }

    void aFieldTooStrongToFollowHangsNothing() {
        Scene scene = unitScene({"field.0.B.2=if(t > 0.5, 1e15, 0)", "run.steps=100"});
        scene.run.trial = {0.01};
        QCOMPARE(recordsAtEnd(scene)[0].status, Status::TooManySteps);
    }

    void pausesAndLaunchShapesChangeNoBit() {
        const auto endWith = [](const LaunchShape& shape, Count pause) {
            LaunchSettings launch = launchUnderTest();
            launch.shape = shape;
            launch.stepsPerLaunch = 100;
            Simulation simulation(trappedCloud("source.0.count=20000"), launch, Purpose::Numbers);
            for (Count left = 2000; left > 0; left -= pause) simulation.advance(pause, {}, left - pause);
            return recordsOf(simulation);
        };
        const std::vector<ParticleRecord> whole = endWith({}, 2000);
        QVERIFY(std::ranges::any_of(whole, [&](const ParticleRecord& r) { return r.pace.step != whole[0].pace.step; }));
        for (const std::vector<ParticleRecord>& other : {endWith({33, 2, 1}, 2000), endWith({}, 100)}) {
            QVERIFY(std::ranges::equal(whole, other, [](const ParticleRecord& a, const ParticleRecord& b) {
                return a.state.x == b.state.x && a.state.u == b.state.u && a.lossTime == b.lossTime;
            }));
        }
    }

    void aTrailEndsWhereItsParticleIs() {
        Simulation simulation = start(trappedCloud());
        simulation.advance(300);
        const ParticleRecord before = recordsOf(simulation)[1];
        simulation.advance(700);
        OrbitPoint last{};
        OrbitFollower(simulation).retrace(1, before, 700, [&](const OrbitPoint& point) { last = point; });
        LARMOR_NEAR(last.state.x, recordsOf(simulation)[1].state.x, 1e-9);
        LARMOR_NEAR(last.time, simulation.time(), 1e-12);
    }

    void float32CrossesAnEdgeToo() {
        Simulation simulation(protonThrough("E = [0, 0, 'if(z > 1 && z < 1.01, 1e5, 0)']"), launchUnderTest(),
                              Purpose::Pictures);
        QVERIFY(!simulation.float64());
        while (simulation.time() < 5e-6) simulation.advance(7);
        LARMOR_NEAR(recordsOf(simulation)[0].state.u.z / 618992.8, 1, 1e-3);
    }

    void float32DoesNotStallWhereAFormulaIsSingular() {
        // A solenoid's formula is, all along the cylinder of its winding.
        Simulation simulation = start(protonScene(
            {"field.0={type='solenoid'}", "source.0.species=electron", "source.0.count=32", "run.duration=30 ns",
             "source.0.velocity={distribution='isotropic', energy='10 keV'}", "run.precision=float32"}));
        simulation.advance(simulation.plan().steps);
        QCOMPARE(simulation.lost(), 0);
        QVERIFY(simulation.pushes() < 32 * 10 * double(simulation.plan().steps));
    }

    void theAccuracyCheckCatchesASetDtThatLeaps() {
        Scene scene = protonThrough("E = [0, 0, 'if(z > 1 && z < 1.001, 1e6, 0)']");
        LARMOR_CONTAINS(checkAccuracy({scene, launchUnderTest(), 5e-8, 100, true}).sentence, "Believe the orbits:");
        scene.run.dt = {"50 ns"};
        const Accuracy accuracy = checkAccuracy({scene, launchUnderTest(), 5e-8, 100, true});
        LARMOR_NEAR(accuracy.energyError, 0.5, 1e-3);
        LARMOR_CONTAINS(accuracy.sentence, "Do not believe");
    }

    void theAccuracyCheckWeighsTimesTheWorstParticleAndTheMap() {
        const Shell files;
        files.write("p.csv", "x,y,z,vx,vy,vz,weight\n0,0,0,0,0,1,100\n0,0,0,0,0,1,100\n0,0,-1,0,0,1,1\n");
        // Only the light one passes the gap, which doubles its speed for the last 2.5 of its way.
        const Scene leapt =
            unitScene({"field.0={type='formula', E=[0, 0, '(abs(z + 0.5) < 5e-7)*1.5e6']}", "run.dt=0.1",
                       fmt::format("source.0={{charge=1, mass=1, path='{}'}}", files.pathOf("p.csv").toStdString()),
                       "wall=[{shape='plane', center=[0, 0, 2]}]"});
        const Accuracy accuracy = checkAccuracy({leapt, launchUnderTest(), 0.1, 40, true});
        QVERIFY(accuracy.positionError < 1e-9 && accuracy.arrivalError < 1e-9 && accuracy.arrivals == 3);
        QCOMPARE(accuracy.worstParticle, 2);
        LARMOR_CONTAINS(accuracy.sentence, "but not all");

        std::string table = "z,Ez\n";
        for (int i = 0; i <= 40; ++i) table += fmt::format("{},{}\n", 0.25 * i, 1e-3 * std::sin(0.25 * i));
        files.write("e.csv", table);
        const Scene mapped = unitScene(
            {fmt::format("field.0={{path='{}', interpolation='linear'}}", files.pathOf("e.csv").toStdString()),
             "source.0.count=200", "source.0.position={shape='box', min=[0, 0, 1], max=[0, 0, 8]}",
             "source.0.velocity=[0, 0, 0.1]"});
        // A chord falls short of a sine by up to h²/8 of it.
        LARMOR_NEAR(checkAccuracy({mapped, launchUnderTest(), 0.1, 40, true}).mapError.value_or(0), 0.25 * 0.25 / 8,
                    0.003);
    }
};

LARMOR_TEST(TestOwnSteps, QCoreApplication)
#include "test_own_steps.moc"
