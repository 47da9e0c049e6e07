#include <hwy/targets.h>

#include <QScopeGuard>
#include <random>

#include "formats/fixtures.h"
#include "formula/program_listing.h"
#include "scene/loader.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

std::string listOf(const Vec3d& v) {
    return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
}

/// 67 particles fill no vector and no warp exactly.
Scene uniformScene(const Vec3d& electric, const Vec3d& magnetic, double dt, int steps, const std::string& precision) {
    return unitScene({"field.0.E=" + listOf(electric), "field.0.B=" + listOf(magnetic), fmt::format("run.dt={}", dt),
                      fmt::format("run.steps={}", steps), "run.precision=" + precision, "source.0.count=67",
                      "source.0.velocity={distribution='isotropic', energy=0.5}"});
}

/// The same field, which the compiler can no longer tell is uniform.
Scene disguised(Scene scene) {
    scene.fields[0].electric[0].text += " + (x > 1e30)";
    return scene;
}

/// The largest difference between two runs, as a share of the largest position or velocity.
double missBetween(const std::vector<ParticleRecord>& found, const std::vector<ParticleRecord>& expected) {
    double miss = 0;
    for (const auto part : {&Particle<double>::x, &Particle<double>::u}) {
        double size = 0;
        for (const ParticleRecord& record : expected) size = std::max(size, length(record.state.*part));
        for (std::size_t i = 0; i < found.size(); ++i) {
            const double share = length(found[i].state.*part - expected[i].state.*part) / size;
            miss = worseOf(miss, share);
        }
    }
    return miss;
}

/// The root mean square change of |u|² = 1.
double energyDriftOf(const Scene& scene, int stepsPerLaunch) {
    LaunchSettings launch = launchUnderTest();
    launch.stepsPerLaunch = stepsPerLaunch;
    Simulation simulation(scene, launch, Purpose::Numbers);
    simulation.advance(simulation.plan().steps);
    return std::sqrt(meanOf(recordsOf(simulation), [](const ParticleRecord& record) {
        return std::pow(dot(record.state.u, record.state.u) - 1, 2);
    }));
}

struct Ending {
    std::vector<ParticleRecord> sample;
    Count lost;
    double pushes;
};

Ending endingOf(const Scene& scene, int stepsPerLaunch) {
    LaunchSettings launch = launchUnderTest();
    launch.stepsPerLaunch = stepsPerLaunch;
    Simulation simulation(scene, launch, Purpose::Numbers);
    simulation.advance(simulation.plan().steps);
    std::vector<ParticleRecord> sample(1000);
    simulation.read(0, sample, (simulation.model().particles() - 1) / (std::ssize(sample) - 1));
    return {sample, simulation.lost(), simulation.pushes()};
}

void compareEndings(const Ending& found, const Ending& expected) {
    QCOMPARE(found.lost, expected.lost);
    LARMOR_NEAR(found.pushes, expected.pushes, 0);
    QVERIFY(std::ranges::equal(found.sample, expected.sample, {}, &ParticleRecord::status, &ParticleRecord::status));
    LARMOR_NEAR(missBetween(found.sample, expected.sample), 0.0, 1e-10);
}

}  // namespace

/// Each short cut gives what the plain way gives.
class TestFastPaths : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aUniformFieldGivesThePlainOrbits() {
        std::vector<std::pair<Vec3d, Vec3d>> fields{{{0.3, -0.7, 0.2}, {0, 0, 0}}, {{1, 2, 3}, {2, 4, 6}},
                                                    {{10, 0, 1}, {0, 1e-3, 1e-3}}, {{1e4, 0, 0}, {0, 0.3, 0.3}},
                                                    {{0, 0, 0}, {-2, 0, 0}},       {{0, 0, 0}, {0, 1e-9, 0}},
                                                    {{0.3, 0, 0}, {0, 100, -170}}, {{0.3, 0, 0}, {0, 3e3, 1e3}}};
        std::mt19937 random(7);
        std::normal_distribution<double> normal;
        const auto any = [&] { return Vec3d{normal(random), normal(random), normal(random)}; };
        for (int i = 0; i < 12; ++i) fields.emplace_back(any(), any());

        const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
        const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
        Simulation plain = start(disguised(unitScene({"field.0.E=[0, 0, 0]"})));
        Simulation fast = start(unitScene());
        const auto run = [](Simulation& simulation, const Scene& scene) {
            simulation.restart(scene);
            simulation.advance(simulation.plan().steps);
            return recordsOf(simulation);
        };
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const auto& [electric, magnetic] = fields[i];
            const double dt = i % 4 == 3 ? -0.01 : 0.01;
            const int steps = 301 + int(i);
            const auto expected = run(plain, disguised(uniformScene(electric, magnetic, dt, steps, "float64")));
            for (const std::int64_t target : targets) {
                hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
                for (const auto& [precision, roundOff] : {std::pair("float64", 2.3e-16), {"float32", 1.2e-7}}) {
                    const auto found = run(fast, uniformScene(electric, magnetic, dt, steps, precision));
                    LARMOR_NEAR(missBetween(found, expected), 0.0, 4 * roundOff * steps);
                }
            }
        }
    }

    /// The drift is 1e7 times the particle's speed.
    void aFastDriftRoundsNoDeflectionAway() {
        const Particle<double> end = endOf(unitScene({"field.0.E=[10, 0, 0]", "field.0.B=[0, 0, 1e-6]", "run.dt=1e-3",
                                                      "run.steps=1000", "run.precision=float32"}));
        // uy = −B x, and x = t + 5t².
        LARMOR_NEAR(end.u.y, -6e-6, 1e-9);
    }

    /// Rounding that leans neither way adds up as a random walk. A leaning of 1e-8 a launch would be 5 times the limit.
    void changingFrameGainsNoEnergy() {
        constexpr int steps = 1'000'000;
        for (const Vec3d& magnetic :
             {Vec3d{0, 0, 1}, {2e-4, 0, 1}, {1e-4, 1, -1e-4}, {0.3, -0.5, 0.81}, {0.7, 0.7, 0.1}}) {
            const double drift = energyDriftOf(uniformScene({}, magnetic, 0.1537, steps, "float32"), 20);
            LARMOR_NEAR(drift, 0.0, 1e-7 * std::sqrt(steps));
        }
    }

    /// A launch of one step looks at the walls before each move. The kick comes between two looks of a long one.
    void lookingAtWallsNowAndThenMissesNoHit() {
        const std::string walls =
            "wall=[{shape='box', min=[12, -9, -1], max=[12.001, 9, 1], role='obstacle'}, "
            "{shape='torus', center=[17, 0, 0], axis=[1, 0, 0], radius=2.5, minor_radius=0.1, role='obstacle'}]";
        const Scene scene = unitScene({"field.0.E=['300 * (t > 1) * (t < 1.1)', 0, 0]", "field.0.B.2=0.1",
                                       "run.dt=0.01", "run.steps=200", "source.0.count=1000",
                                       "source.0.velocity={distribution='maxwellian', temperature=0.1}",
                                       "source.0.position={shape='box', min=[-9, -3, -3], max=[9, 3, 3]}", walls});
        const Ending expected = endingOf(scene, 1);
        QVERIFY(expected.lost > 250 && expected.lost < 500);
        compareEndings(endingOf(scene, 200), expected);
    }

    /// A single launch begins with none lost, so it packs nothing. On a GPU the particles overfill one active list.
    void packingTheLiveParticlesChangesNoOrbit() {
        const Count count = onCuda() ? 17'000'003 : 5003;
        const Scene scene = unitScene({"run.dt=0.01", "run.steps=1000", fmt::format("source.0.count={}", count),
                                       "source.0.velocity={distribution='maxwellian', temperature=1}",
                                       "wall=[{shape='sphere', radius=2}]"});
        const Ending expected = endingOf(scene, 1000);
        QVERIFY(expected.lost > 0.8 * double(count) && expected.lost < count);
        compareEndings(endingOf(scene, 250), expected);
    }

    /// Short launches are not sorted.
    void sortingByPlaceChangesNoOrbit() {
        if (!onCuda()) QSKIP("only the GPU sorts");
        const Shell shell;
        shell.write("map.csv",
                    cubeTable([](const Vec3d& at) { return Vec3d{at.y, std::sin(3 * at.z), 2 + at.x}; }, 128));
        const Scene scene =
            protonScene({fmt::format("field=[{{type='file', path='{}'}}]", shell.pathOf("map.csv").toStdString()),
                         "run.dt=1 ns", "run.steps=1000", "source.0.count=17000003",
                         "source.0.velocity={distribution='isotropic', energy='5 keV'}",
                         "source.0.position={shape='box', min=['-1 m', '-1 m', '-1 m'], max=['1 m', '1 m', '1 m']}"});
        const Ending expected = endingOf(scene, 20);
        QVERIFY(expected.lost > 1'000'000 && expected.lost < 10'000'000);
        compareEndings(endingOf(scene, 500), expected);
    }

    void aListingGivesWhatItsProgramDoes() {
        std::mt19937 random(5);
        std::normal_distribution<double> normal;
        for (const char* name : {"radiation-belts", "magnetic-mirror", "paul-trap", "tokamak-banana"}) {
            const Model model = buildModel(loadBuiltInScene(name));
            for (const Program::Kind kind : {Program::Kind::Step, Program::Kind::Outlook}) {
                const ProgramCode code = model.programFor(kind).code();
                std::vector<double> fixed(code.fixedCount), timed(code.timedCount);
                for (auto* numbers : {&fixed, &timed})
                    std::ranges::generate(*numbers, [&] { return std::abs(normal(random)); });
                const InterpretedProgram<double, 6, 0> listed{
                    listingOf<double>(code, fixed).value_or(ProgramListing<double>{})};
                QVERIFY2(listed.length > 0, name);
                const Vec3d place{normal(random), normal(random), normal(random)};
                const Passage<double> passage{{normal(random), normal(random), normal(random)}, 0.5, 0.01};
                const Interpreter<double> plain(code, fixed);
                for (int i = 0; i < 6; ++i) {
                    const double expected = plain.at(place, timed.data(), passage)[i],
                                 found = listed.at(place, timed.data(), passage)[i];
                    QVERIFY2(found == expected || std::abs(found / expected - 1) < 1e-9 ||
                                 (std::isnan(found) && std::isnan(expected)),
                             name);
                }
            }
        }
    }

    void aStandInTakesTheSameStepsUntilTheKernelHasCompiled() {
        if (!onCuda()) QSKIP("the CPU compiles nothing");
        const auto sceneWith = [](const std::string& formula) {
            return unitScene({"field.0.B=[0, 0, '" + formula + "']", "run.dt='auto'", "run.duration=20",
                              "source.0.count=67", "source.0.velocity={distribution='isotropic', energy=0.5}"});
        };
        std::string formula = "1 + x/9 - sin(y)/7";
        Simulation live = start(sceneWith(formula));
        live.setKernelWait(KernelWait::IfNeeded);
        // Each edit waits for its own kernel, until the stand-in has compiled beside them.
        for (int edits = 0; !live.kernel().interpreted; ++edits) {
            QVERIFY(edits < 100);
            formula = fmt::format("sqrt(1 + ({})^2)/1.4", formula);
            live.restart(sceneWith(formula));
        }
        Simulation compiled = start(sceneWith(formula));
        for (Simulation* each : {&live, &compiled}) each->advance(each->plan().steps);
        LARMOR_NEAR(missBetween(recordsOf(live), recordsOf(compiled)), 0.0, 1e-10);
        QTRY_VERIFY_WITH_TIMEOUT((live.setLaunch(launchUnderTest()), !live.kernel().interpreted), 60'000);
    }
};

LARMOR_TEST(TestFastPaths, QCoreApplication)
#include "test_fast_paths.moc"
