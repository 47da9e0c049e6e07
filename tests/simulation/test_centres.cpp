#include <random>

#include "formats/vtk_fixtures.h"
#include "formula/evaluator.h"
#include "scene/loader.h"
#include "simulation/as_centres.h"
#include "simulation/observatory.h"
#include "testing.h"
#include "tracing/trails.h"

using namespace larmor;
using namespace larmor::testing;

class TestCentres : public QObject {
    Q_OBJECT

    using Settings = std::vector<std::string>;

    static std::vector<Hit> hitsOf(const Scene& scene) {
        Simulation simulation = start(scene);
        std::vector<Hit> all;
        simulation.logHits(simulation.model().particles(),
                           [&](std::span<const Hit> hits) { all.insert(all.end(), hits.begin(), hits.end()); });
        simulation.advance(simulation.plan().steps);
        return all;
    }

    static Observation observed(Simulation& simulation, const ParticleRecord& record) {
        return Observatory(simulation.model(), simulation.plan())
            .observe(simulation.model().sources[0], record.state, simulation.time());
    }

    static Scene beltElectron(const std::string& duration) {
        return protonScene(
            asCentres({"field=[{type='dipole', B0=3.1e-5, R=6.371e6}]", "run={relativistic=true}",
                       "run.duration=" + duration, "source.0={species='electron', position=[2.5484e7, 0, 0]}",
                       "source.0.velocity={distribution='pitch', energy='1 MeV', pitch='30 deg'}",
                       "wall=[{shape='plane', action='count', direction='along'}]"}));
    }

    /// Gyroradii of 1/50 of the major radius, in a field with shear, curvature and a current.
    static Settings smallTokamak(const Settings& more) {
        Settings all{"field=[{type='circular-tokamak', B0=1, R0=50, q=1.5}]", "run={duration=600}",
                     "source.0.position=[62, 0, 0]", "source.0.velocity={distribution='isotropic', energy=0.5}"};
        all.insert(all.end(), more.begin(), more.end());
        return asCentres(all);
    }

    /// A second field, however weak, might break the symmetry. So with one, nothing corrects the canonical momentum.
    static Scene deuterons(const std::string& run, bool secondField) {
        return protonScene(asCentres({fmt::format("field=[{{path='builtin:double-null.geqdsk'}}{}]",
                                                  secondField ? ", {type='uniform', B=[0, 0, 1e-20]}" : ""),
                                      "run={" + run + "}",
                                      "source.0={species='deuteron', count=16, position={shape='flux', psi=[0.1, "
                                      "0.4]}, velocity={distribution='isotropic', energy='10 keV'}}"}));
    }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void anElectronBouncesAndDriftsInADipole() {
        // By quadrature along the field line.
        constexpr double bounce = 0.3612121, drift = 1157.571, mirrorLatitude = 33.15349;
        const std::vector<Hit> hits = hitsOf(beltElectron("10"));
        QCOMPARE(hits.size(), 27);
        LARMOR_NEAR(hits.back().time / 27, bounce, 2e-5 * bounce);
        const Vec3d place = hits.back().state.x;
        LARMOR_NEAR(2 * constants::pi * hits.back().time / std::atan2(place.y, place.x), drift, 1e-4 * drift);
        const Vec3d top = endOf(beltElectron(std::to_string(bounce / 4))).x;
        LARMOR_NEAR(std::asin(top.z / length(top)) * 180 / constants::pi, mirrorLatitude, 0.001);
    }

    void theDriftPeriodHoldsForAnHour() {
        Scene scene = beltElectron("3600");
        scene.walls.clear();
        const Vec3d end = endOf(scene).x;
        const double turns = 3 + std::atan2(end.y, end.x) / (2 * constants::pi);
        LARMOR_NEAR(3600 / turns, 1157.571, 5e-4 * 1157.571);
    }

    void aBananaHasItsWidthPeriodAndAdvance() {
        // From the same equations, integrated to 1e-11.
        for (const auto& [along, width, period, advance] : {std::array{0.35, 0.03387811, 0.0001432159, -0.1398291},
                                                            std::array{-0.35, -0.0344248, 0.000146572, -0.1558921}}) {
            const std::vector<Hit> hits = hitsOf(protonScene(asCentres(
                {"field=[{type='circular-tokamak', B0=5, R0=3, q=2}]", "run={relativistic=false, duration=2e-4}",
                 fmt::format("source.0={{species='deuteron', position=[3.6, 0, 0], velocity={{distribution='pitch', "
                             "energy='10 keV', pitch='{} rad'}}}}",
                             std::acos(along)),
                 "wall=[{shape='plane', action='count'}]"})));
            QCOMPARE(hits.size(), 2);
            LARMOR_NEAR(std::hypot(hits[0].state.x.x, hits[0].state.x.y) - 3.6, width, 0.002 * std::abs(width));
            LARMOR_NEAR(hits[1].time, period, 0.002 * period);
            LARMOR_NEAR(std::atan2(hits[1].state.x.y, hits[1].state.x.x), advance, 0.005 * std::abs(advance));
        }
    }

    void aDriftIntoAStrongerFieldHeats() {
        const Particle<double> end =
            endOf(protonScene(asCentres({"field=[{type='gradient-b', B0=1, L=1}, {type='uniform', E=[0, 5000, 0]}]",
                                         "run={relativistic=false, duration=0.000125}",
                                         "source.0.velocity={distribution='pitch', energy='1 keV', pitch='90 deg'}"})));
        LARMOR_NEAR(end.x.x, 0.5, 0.001 * 0.5);
        LARMOR_NEAR(end.x.y, 0.1, 0.002 * 0.1);
        LARMOR_NEAR(constants::protonMass * dot(end.u, end.u) / 2 / constants::elementaryCharge, 1500.0, 1.5);
    }

    void fieldsThatChangeInTimeAreFollowed() {
        // A growing B keeps μ and the flux inside the centre.
        const Particle<double> squeezed = endOf(
            unitScene(asCentres({"field.0={type='uniform', B=[0, 0, '1 + t/1000']}", "source.0.position=[100, 0, 0]",
                                 "source.0.velocity=[10, 0, 0]", "run={duration=3000}"})));
        LARMOR_NEAR(length(squeezed.u), 20.0, 1e-3);
        LARMOR_NEAR(std::hypot(squeezed.x.x, squeezed.x.y), 50.0, 1e-3);
        // The polarisation drift, m·Ė/qB², goes along E; gravity adds its own, and a fall along B.
        const Particle<double> drifted = endOf(
            unitScene(asCentres({"field.0.E=['t/1000', 0, 0]", "field.0.g=[0, 0.01, 0.001]", "run={duration=500}"})));
        LARMOR_NEAR(drifted.x, (Vec3d{0.5 + 5, -125, 125}), 1e-6);
    }

    void energyAndCanonicalMomentumLastAThousandTransits() {
        for (const char* precision : {"float64", "float32"}) {
            Simulation simulation = start(deuterons(fmt::format("duration=0.02, precision='{}'", precision), true));
            QVERIFY(!simulation.kernelSpec().centresKeepMomentum);
            const std::vector<ParticleRecord> first = recordsOf(simulation);
            simulation.advance(simulation.plan().steps);
            const Equilibrium& equilibrium = *simulation.model().files[0].file->equilibrium;
            const double flux = constants::elementaryCharge * std::abs(equilibrium.fluxAtEdge - equilibrium.fluxOnAxis);
            for (std::size_t i = 0; const ParticleRecord& record : recordsOf(simulation)) {
                const Observation then = observed(simulation, first[i++]), now = observed(simulation, record);
                QCOMPARE(record.status, Status::Alive);
                LARMOR_NEAR(now[Observable::Energy] / then[Observable::Energy], 1.0, 1e-5);
                LARMOR_NEAR(now[Observable::MagneticMoment] / then[Observable::MagneticMoment], 1.0, 2e-3);
                LARMOR_NEAR((now[Observable::CanonicalMomentum] - then[Observable::CanonicalMomentum]) / flux, 0.0,
                            2e-3);
            }
        }
    }

    void keepingTheMomentumLeavesACentreWhereShortStepsTakeIt() {
        Scene scene = deuterons("duration=2e-3", false);
        scene.fields.push_back(protonScene({"field=[{type='formula', A=[1, 0, 0]}]"}).fields[0]);  // which has no curl
        QVERIFY(buildModel(scene).centresKeepMomentum());
        Simulation kept = start(scene), exact = start(deuterons("duration=2e-3, tolerance=1e-6", true));
        for (Simulation* each : {&kept, &exact}) each->advance(each->plan().steps);
        const std::vector<ParticleRecord> expected = recordsOf(exact);
        // After 2 km of path.
        for (std::size_t i = 0; const ParticleRecord& record : recordsOf(kept))
            LARMOR_NEAR(length(record.state.x - expected[i++].state.x), 0.0, 0.02);
        for (const char* change :
             {"field.0.center=[0.01, 0, 0]", "field.0.rotation=['1 deg', 0, 0]", "field.0.scale='1 + t'"}) {
            const Scene other = protonScene(asCentres({"field=[{path='builtin:double-null.geqdsk'}]", change}));
            QVERIFY2(!buildModel(other).centresKeepMomentum(), change);
        }
    }

    void centresThatSkimAWallDependOnNoOthers() {
        // Among many, a GPU takes the skimmers aside, and gives them as many turns as there is time for.
        const Scene scene =
            protonScene({"field=[{path='builtin:double-null.geqdsk'}]",
                         "run={steps=1100, dt='0.2 us', pusher='guiding-centre'}", "wall=[{shape='limiter'}]",
                         "source.0={species='deuteron', position={shape='flux', psi=[0, 0.95]}, "
                         "velocity={distribution='isotropic', energy='200 keV'}}"});
        Simulation few = start(withParticles(scene, onCuda() ? 2000 : 150)),
                   many = start(withParticles(scene, onCuda() ? 200'000 : 300));
        for (Simulation* each : {&few, &many}) each->advance(each->plan().steps);
        QVERIFY(few.counters().becameCentres > 0);
        const std::vector<ParticleRecord> among = recordsOf(many);
        for (std::size_t i = 0; const ParticleRecord& record : recordsOf(few)) {
            QVERIFY(record.state.x == among[i].state.x && record.state.u == among[i].state.u);
            ++i;
        }
    }

    void aFullOrbitStaysRoundItsCentre() {
        const auto endsOf = [&](bool fullOrbit) {
            Scene scene = unitScene(smallTokamak({"source.0.count=40", "run.tolerance=1e-5"}));
            scene.sources[0].fullOrbit = fullOrbit;
            Simulation simulation = start(scene);
            simulation.advance(simulation.plan().steps);
            std::vector<Observation> seen;
            for (const ParticleRecord& record : recordsOf(simulation)) seen.push_back(observed(simulation, record));
            return seen;
        };
        const std::vector<Observation> centres = endsOf(false), orbits = endsOf(true);
        for (std::size_t i = 0; i < centres.size(); ++i) {
            const auto placeOf = [](const Observation& seen) {
                return Vec3d{seen[Observable::X], seen[Observable::Y], seen[Observable::Z]};
            };
            // After a path of 600 gyroradii.
            const double radius = centres[i][Observable::PerpendicularVelocity] / centres[i][Observable::FieldStrength];
            LARMOR_NEAR(length(placeOf(orbits[i]) - placeOf(centres[i])), radius, 1.5);
        }
    }

    void passingAWallLeavesTheMomentAsItWas() {
        // A thin ring lies near the orbits, so that each becomes a full one for a time.
        Simulation simulation = start(unitScene(smallTokamak(
            {"source.0.count=100", "source.0.velocity={distribution='pitch', energy=0.5, pitch='50 deg'}",
             "run.duration=60", "wall=[{shape='torus', radius=63.1, minor_radius=0.01, role='obstacle'}]"})));
        const Observation first = observed(simulation, recordsOf(simulation)[0]);
        simulation.advance(simulation.plan().steps);
        simulation.update([&] {
            Scene longer = simulation.scene();
            longer.run.duration = {"400"};
            return longer;
        }());
        simulation.advance(simulation.plan().steps - simulation.step());
        QVERIFY(simulation.counters().becameOrbits >= 100);
        QVERIFY(simulation.counters().becameCentres >= 90);
        for (const ParticleRecord& record : recordsOf(simulation)) {
            if (record.status != Status::Alive) continue;
            const Observation now = observed(simulation, record);
            // The field changes by 3% in a gyroradius, and so would μ with no first-order terms.
            LARMOR_NEAR(now[Observable::MagneticMoment] / first[Observable::MagneticMoment], 1.0, 3e-3);
            LARMOR_NEAR(now[Observable::Energy], 0.5, 1e-12);
        }
    }

    void theParticleMeetsAWallBeforeItsCentreDoes() {
        // It drifts along x at 0.01 with a gyroradius of 1, so it touches x = 10 when its centre is at 9.
        for (const ParticleRecord& record : recordsAtEnd(unitScene(
                 asCentres({"field.0.E=[0, 0.01, 0]", "source.0.count=20",
                            "source.0.velocity={distribution='pitch', energy=0.5, pitch='90 deg'}",
                            "wall=[{shape='plane', center=[10, 0, 0], normal=[1, 0, 0]}]", "run={duration=2000}"})))) {
            QCOMPARE(record.status, Status::Absorbed);
            LARMOR_NEAR(record.state.x.x, 10.0, 1e-9);
            LARMOR_NEAR(record.lossTime, 900 + constants::pi, constants::pi + 0.3);
        }
    }

    void noStepLeapsASmallObstacleOrAThinFeature() {
        std::mt19937 random(4);
        for (int trial = 0; trial < 6; ++trial) {
            const double where = std::uniform_real_distribution(1e3, 9e3)(random);
            const auto endWith = [&](const std::string& setting) {
                return recordsAtEnd(
                    unitScene(asCentres({"source.0.velocity=[0.1, 0, 1]", "run={duration=1e4}", setting})))[0];
            };
            const ParticleRecord hit = endWith(
                fmt::format("wall=[{{shape='sphere', radius=0.2, role='obstacle', center=[0, 0, {}]}}]", where));
            LARMOR_NEAR(hit.lossTime, where - std::sqrt(0.03), 1e-3);
            // Each takes 0.18 from u∥²/2.
            for (const char* shape : {"0.09*(1 + tanh((z - {0})/20))", "0.09*(1 + tanh((z - {0})*20))",
                                      "if(z > {0}, 0.18, 0)", "0.09*(1 + (z - {0})/sqrt(100 + (z - {0})^2))"}) {
                const ParticleRecord slowed = endWith(fmt::format("field.0={{type='formula', B=[0, 0, 1], phi='{}'}}",
                                                                  fmt::format(fmt::runtime(shape), where)));
                LARMOR_NEAR(slowed.state.u.z, 0.8, 1e-3);
            }
        }
    }

    void noStepLeapsOneCellOfAMap() {
        const Shell files;
        for (int node = 317; node < 900; node += 41) {
            // One node of E takes 0.18 from u∥²/2.
            std::vector<double> electric(1101);
            electric[node] = -0.018;
            std::string table = "z,Ez\n";
            for (int i = 0; i < std::ssize(electric); ++i) table += fmt::format("{},{}\n", 10 * (i - 50), electric[i]);
            VtkWriter writer({});
            const std::string image = writer.file("ImageData", "0 0 0 0 -50 1050", R"(Spacing="1 1 10")",
                                                  "<PointData>" + writer.array("Ez", 1, electric) + "</PointData>");
            for (const auto& [type, text] : {std::pair("csv", table), std::pair("vti", image)}) {
                const QString name = QString("%1.%2").arg(node).arg(type);
                files.write(name, text);
                const std::string fields =
                    fmt::format("field=[{{type='uniform', B=[0, 0, 1]}}, {{path='{}', interpolation='{}'}}]",
                                files.pathOf(name).toStdString(), node % 2 == 0 ? "cubic" : "linear");
                const Scene scene =
                    unitScene(asCentres({"source.0.velocity=[0.1, 0, 1]", "run={duration=1e4}", fields}));
                LARMOR_NEAR(recordsAtEnd(scene)[0].state.u.z, 0.8, 1e-3);
            }
        }
    }

    void aCurrentSheetNeedsFullOrbits() {
        const Settings sheet{"field=[{type='formula', B=['tanh(z)', 0, 0.05]}]", "source.0.position=[-150, 0, 9]",
                             "source.0.velocity={distribution='pitch', energy=0.02, pitch='160 deg'}",
                             "source.0.count=30", "run={duration=3000}"};
        Simulation simulation = start(unitScene(asCentres(sheet)));
        simulation.advance(simulation.plan().steps);
        QVERIFY(simulation.counters().becameOrbits >= 30);
        QVERIFY(simulation.counters().becameCentres >= 20);
        double least = 1, most = 0;
        for (const ParticleRecord& record : recordsOf(simulation)) {
            const Observation now = observed(simulation, record);
            LARMOR_NEAR(now[Observable::Energy], 0.02, 1e-12);
            least = std::min(least, now[Observable::MagneticMoment]);
            most = std::max(most, now[Observable::MagneticMoment]);
        }
        QVERIFY(most > 1.5 * least);  // each gyrophase is scattered in its own way
        // With no B at all, it is an ordinary particle.
        LARMOR_NEAR(endOf(unitScene(asCentres({"field=[]", "run={duration=5}"}))).x, (Vec3d{5, 0, 0}), 1e-12);
    }

    void loopsAndSolenoidsMirrorACentre() {
        // On the axis, μ gives the speed along B from the field there: of a loop at z = 0, and a solenoid that ends
        // there.
        const auto ofLoop = [](double z) { return std::pow(25 + z * z, -1.5); };
        const auto ofSolenoid = [](double z) { return (z + 12) / std::hypot(z + 12, 3) - z / std::hypot(z, 3); };
        for (const auto& [field, strength] :
             {std::pair<const char*, std::function<double(double)>>("{type='current-loop', current=1e5}", ofLoop),
              {"{type='solenoid', B0=1e4, center=[0, 0, -6]}", ofSolenoid}}) {
            Simulation simulation =
                start(unitScene(asCentres({fmt::format("field=[{}]", field), "run={duration=6}",
                                           "source.0.position=[1e-6, 0, 3]", "source.0.velocity=[1, 0, -0.6]"})));
            simulation.advance(simulation.plan().steps);
            const auto [x, u] = recordsOf(simulation)[0].state;
            QVERIFY(u.z > 0 && simulation.counters().becameOrbits == 0);
            LARMOR_NEAR(1.36 - u.z * u.z, strength(x.z) / strength(3), 1e-4);
        }
    }

    void aSourceThatRepeatsTheirDriftIsRefused() {
        const auto errorWith = [](const std::string& drift) {
            return inputErrorOf([&] {
                start(unitScene(
                    asCentres({"field.0.E=[0, 0.5, 0]",
                               "source.0.velocity={distribution='maxwellian', temperature=1, drift=" + drift + "}"})));
            });
        };
        LARMOR_CONTAINS(errorWith("[0.5, 0, 2]"), "source.0.velocity.drift: guiding centres already move");
        QCOMPARE(errorWith("[0, 0, 2]"), "");
    }

    void aPeriodicBoxWrapsTheCentre() {
        const Particle<double> end = endOf(unitScene(
            asCentres({"source.0.velocity=[1, 0, 0.7]", "field.0.E=[0, 0.1, 0]", "run={duration=1000}",
                       "wall=[{shape='box', min=[-1.5, -1.5, -1.5], max=[1.5, 1.5, 1.5], action='periodic'}]"})));
        LARMOR_NEAR(end.x, (Vec3d{1, 0, 1}), 1e-8);
    }

    void aRunGoesBackward() {
        const Particle<double> there = endOf(unitScene(smallTokamak({"source.0.velocity=[0.8, 0.6, 0]"})));
        const Particle<double> back = endOf(unitScene(smallTokamak(
            {fmt::format("source.0.position=[{}, {}, {}]", there.x.x, there.x.y, there.x.z),
             fmt::format("source.0.velocity=[{}, {}, {}]", there.u.x, there.u.y, there.u.z), "run.duration=-600"})));
        QVERIFY(length(there.x - back.x) > 20);
        LARMOR_NEAR(back.x, (Vec3d{62, 0, 0}), 2e-3);
    }

    void lateBirthsRespawnsAndStopsKeepTheirTimes() {
        // Each life takes 100 along B to the plane, or 50 to the stop.
        const Settings beam{"source.0.velocity=[0.01, 0, 1]", "source.0.count=10", "source.0.emit_over=100",
                            "wall=[{shape='plane', center=[0, 0, 100]}]", "run={duration=1055}"};
        Scene scene = unitScene(asCentres(beam));
        scene.sources[0].respawn = true;
        for (int i = 0; const ParticleRecord& record : recordsAtEnd(scene))
            LARMOR_NEAR(record.state.x.z, std::fmod(1055 - 10 * i++, 100), 1e-2);
        scene.sources[0].respawn = false;
        scene.run.stop = {"z > 50"};
        for (int i = 0; const ParticleRecord& record : recordsAtEnd(scene)) {
            QCOMPARE(record.status, Status::Stopped);
            LARMOR_NEAR(record.lossTime - 10 * i++, record.state.x.z, 1e-9);
            LARMOR_NEAR(record.state.x.z, 55.3, 5.3);
        }
    }

    void aTrailFollowsItsCentre() {
        Simulation simulation = start(beltElectron("1"));
        Trails trails(simulation);
        trails.follow(1, 100);
        trails.beforeSteps();
        simulation.advance(simulation.plan().steps);
        trails.afterSteps(simulation.plan().steps);
        const auto& points = trails.all()[0].points;
        QVERIFY(points.size() > 30);
        for (const OrbitPoint& point : points) {
            const Vec3d x = point.state.x;
            LARMOR_NEAR(std::pow(length(x), 3) / (x.x * x.x + x.y * x.y) / 2.5484e7, 1.0, 2e-4);
        }
        LARMOR_NEAR(points.back().state.x, recordsOf(simulation)[0].state.x, 1e3);
    }

    void eitherSpellingServes() {
        QVERIFY(unitScene({"run.pusher=guiding-center"}).run == unitScene({"run.pusher=guiding-centre"}).run);
        QVERIFY(unitScene({"run.pusher=guiding-center"}).run.guidingCentres);
    }

    void aCentreInATurningFrameStaysOnItsHelix() {
        // In a wire's field, it goes round at its own speed, and drifts along z at v²/Ωr.
        Simulation simulation = start(unitScene({"run.pusher=guiding-centre", "run.duration=200",
                                                 "field.0.B=['-1000*y/(x^2 + y^2)', '1000*x/(x^2 + y^2)', 0]",
                                                 "source.0.position=[1, 0, 0]", "source.0.velocity=[0, 1, 0]"}));
        QVERIFY(simulation.plan().centresTurn);
        simulation.advance(simulation.plan().steps);
        LARMOR_NEAR(recordsOf(simulation)[0].state.x, (Vec3d{std::cos(200.0), std::sin(200.0), 0.2}), 1e-5);
    }

    void aSlowElectronStaysOnItsFluxSurface() {
        // Its drift off the surface is under 1e-4 in s, so the rest is the steps' error, which would add up over 6 km.
        Simulation simulation =
            start(protonScene({"run={duration=1e-2, pusher='guiding-centre'}",
                               "field=[{type='file', path='builtin:rotating-ellipse.nc'}]",
                               "source=[{species='electron', count=8, position={shape='flux', psi=0.5}, "
                               "velocity={distribution='pitch', energy='1 eV', pitch='0 deg'}}]"}));
        simulation.advance(simulation.plan().steps);
        const NodeId psi = simulation.model().files[0].psi;
        Evaluator flux(simulation.model().field.graph, {&psi, 1}, simulation.model().parameters);
        const auto fluxAt = [&](const Vec3d& place) {
            flux.evaluate(place, 0);
            return flux[psi];
        };
        for (Count id = 0; const ParticleRecord& record : recordsOf(simulation))
            LARMOR_NEAR(fluxAt(record.state.x), fluxAt(simulation.birthOf(id++).state.x), 1e-4);
    }

    void energyIsKeptInARoughMap() {
        const Scene scene =
            loadBuiltInScene("stellarator", {"run.pusher=guiding-centre", "run.dt=auto", "run.steps=1500"});
        Simulation simulation = start(withParticles(scene, 24));
        simulation.advance(1500);
        for (Count id = 0; const ParticleRecord& record : recordsOf(simulation))
            LARMOR_NEAR(length(record.state.u) / length(simulation.birthOf(id++).state.u), 1.0, 1e-12);
    }
};

LARMOR_TEST(TestCentres, QCoreApplication)
#include "test_centres.moc"
