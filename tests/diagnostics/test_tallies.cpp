#include <numeric>
#include <random>

#include "diagnostics/diagnostics.h"
#include "diagnostics/tally_ranges.h"
#include "scene/loader.h"
#include "testing.h"
#include "tracing/orbit_follower.h"

using namespace larmor;
using namespace larmor::testing;

class TestTallies : public QObject {
    Q_OBJECT

    static inline const std::string noField = R"(field.0={type="uniform"})";
    static inline const std::string screen = R"(wall=[{shape="plane", center=[10, 0, 0], normal=[1, 0, 0]}])";
    static inline const std::string cloud = R"(source.0.position={shape="box", min=[0, -1, -1], max=[4, 1, 1]})";

    /// The scene's first tally, at the end of its run.
    static Table tallyOf(const Scene& scene, const LaunchSettings& launch = launchUnderTest()) {
        Simulation simulation(scene, launch, Purpose::Numbers);
        const Diagnostics diagnostics(simulation);
        chooseTallyRanges(simulation);
        simulation.advance(simulation.plan().steps);
        return diagnostics.tableOf(scene.tallies.at(0).name.text);
    }

    static double totalOf(const Table& table) {
        double sum = 0;
        for (std::size_t row = 0; row < table.rows(); ++row) sum += table.at(row, table.columns.size() - 1);
        return sum;
    }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void anExactSumHasTheSameBitsInAnyOrder() {
        std::mt19937_64 random(7);
        for (int trial = 0; trial < 200; ++trial) {
            // Terms of any size that cancel in pairs, among whole numbers whose sum is known.
            std::vector<double> terms;
            Count whole = 0;
            for (int i = 0; i < 20; ++i) {
                const double wild =
                    std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), int(random() % 440) - 280);
                const Count plain = Count(random() % 2'000'001) - 1'000'000;
                terms.insert(terms.end(), {wild, -wild, std::ldexp(double(plain), trial - 150)});
                whole += plain;
            }
            std::ranges::shuffle(terms, random);
            ExactSum sum{};
            for (const double term : terms) sum.add(term);
            QCOMPARE(sum.value() == std::ldexp(double(whole), trial - 150), true);
        }
    }

    void hitsAreBinnedAtTheirExactTimes() {
        // Each step is as long as thirty bins.
        const Scene scene = unitScene({noField, screen, cloud, "source.0.count=5000", "run.dt=0.6", "run.steps=20",
                                       R"(tally=[{name="a", wall=0, axes=[{of="t", range=[6, 10], bins=200}]}])"});
        Simulation births = start(scene);
        std::vector<double> expected(200);
        for (const ParticleRecord& record : recordsOf(births)) ++expected[std::size_t((4 - record.state.x.x) * 50)];
        const Table table = tallyOf(scene);
        QCOMPARE(table.rows(), 200U);
        for (std::size_t bin = 0; bin < 200; ++bin) {
            LARMOR_NEAR(table.at(bin, 0), 6.01 + 0.02 * double(bin), 1e-12);
            QCOMPARE(table.at(bin, 1), expected[bin]);
        }
    }

    void aHitSeesTheFieldOfItsOwnMoment() {
        const Table table = tallyOf(
            unitScene({R"x(field.0={type="uniform", B=["2 + sin(t)", 0, 0]})x", screen, "run.dt=0.7", "run.steps=20",
                       R"(tally=[{name="a", wall=0, weight="-B", axes=[{of="y", range=[-1, 1], bins=1}]}])"}));
        LARMOR_NEAR(table.at(0, 1), -2 - std::sin(10.0), 1e-9);
    }

    void anOscillatorSpendsItsTimeByTheArcsineLaw() {
        for (const std::string precision : {"float32", "float64"}) {
            const Table table = tallyOf(unitScene(
                {R"(field.0={type="formula", phi="x^2/2"})", "run.dt=0.001", "run.steps=62832",
                 "run.precision=" + precision, R"(tally=[{name="a", axes=[{of="x", range=[-1.1, 1.1], bins=10}]}])"}));
            const auto timeBelow = [](double x) { return 20 * std::asin(std::clamp(x, -1.0, 1.0)); };
            for (std::size_t bin = 0; bin < 10; ++bin)
                LARMOR_NEAR(table.at(bin, 1), timeBelow(table.at(bin, 0) + 0.11) - timeBelow(table.at(bin, 0) - 0.11),
                            0.02);
        }
    }

    void aShortFlightIsResolvedInARunOfAnyLength() {
        // At a speed of 1 along B, it spends 0.5 in each bin.
        for (const std::string pusher : {"auto", "guiding-centre"}) {
            for (const std::string duration : {"12", "200", "1e4", "1e9"}) {
                const Table table =
                    tallyOf(unitScene({"field.0.B=[0.01, 0, 0]", screen,
                                       fmt::format("run={{duration={}, pusher='{}'}}", duration, pusher),
                                       "tally=[{name='a', axes=[{of='x', range=[0, 10], bins=20}]}]"}));
                for (std::size_t bin = 0; bin < 20; ++bin) LARMOR_NEAR(table.at(bin, 1), 0.5, 0.01);
            }
        }
    }

    void eachDecadeOfALogarithmicAxisHasItsTime() {
        for (const std::string pusher : {"auto", "guiding-centre"}) {
            const Table table =
                tallyOf(unitScene({"field.0.B=[0.01, 0, 0]", fmt::format("run={{duration=1e3, pusher='{}'}}", pusher),
                                   "tally=[{name='a', axes=[{of='x', range=[1e-3, 1e3], bins=6, scale='log'}]}]"}));
            for (std::size_t bin = 0; bin < 6; ++bin) LARMOR_NEAR(table.at(bin, 1) / std::pow(10, bin), 9e-3, 2e-4);
        }
    }

    void aSetStepThatLeapsBinsIsWarnedOf() {
        const auto warningsAt = [](const std::string& dt) {
            return warningsOf(unitScene({noField, screen, "run={duration=20, dt=" + dt + "}",
                                         "tally=[{name='a', axes=[{of='x', range=[0, 10], bins=20}]}]"}));
        };
        LARMOR_CONTAINS(warningsAt("1"), "too long for the time tallies");
        QCOMPARE(warningsAt("0.01"), "");
    }

    void axesAreShownInTheirUnitsButWeightsAreInSi() {
        // From rest in 1 kV/m, the energy is (eEt)²/2m. It passes 1 eV at t₁.
        const double force = 1e3 * constants::elementaryCharge, mass = 1.67262192595e-27;
        const double t1 = std::sqrt(2 * mass * constants::elementaryCharge) / force;
        const Table table = tallyOf(protonScene(
            {R"(field.0={type="uniform", E=[1e3, 0, 0]})", "source.0.velocity=[0, 0, 0]", "source.0.count=3",
             "run.dt=1e-10", "run.steps=50000",
             R"(tally=[{name="a", weight="energy", axes=[{of="energy", range=["1 eV", "1 keV"], bins=3, scale="log"}]}])"}));
        QCOMPARE(table.columns[0].unit, "eV");
        for (std::size_t bin = 0; bin < 3; ++bin) {
            const double from = t1 * std::pow(10, 0.5 * double(bin)), to = from * std::sqrt(10.0);
            LARMOR_NEAR(table.at(bin, 0), std::pow(10, double(bin) + 0.5), 1e-9);
            LARMOR_NEAR(table.at(bin, 1) / (3 * force * force / (6 * mass) * (std::pow(to, 3) - std::pow(from, 3))),
                        1.0, 1e-3);
        }
        // The integral goes as t³, and the last bin ends at 4.57 µs of the 5.
        LARMOR_CONTAINS(table.note, "24% is outside the bins");
    }

    void threeAxesRunWithTheFirstFastest() {
        const Table table = tallyOf(unitScene(
            {noField, screen, "source.0.position=[0, 1.5, 2.5]", "run.dt=1", "run.steps=20",
             R"(tally=[{name="a", wall=0, axes=[{of="y", range=[0, 2], bins=2}, {of="z", range=[0, 3], bins=3}, {of="2*vx", range=[0, 3], bins=2}]}])"}));
        QCOMPARE(table.rows(), 12U);
        QCOMPARE(totalOf(table), 1.0);
        QCOMPARE(std::vector(table.values.end() - 4, table.values.end()), (std::vector{1.5, 2.5, 2.25, 1.0}));
    }

    void anAxisWithNoRangeHoldsAll() {
        const std::vector<std::string> common{noField,      screen,        cloud, "source.0.count=20000",
                                              "run.dt=0.5", "run.steps=24"};
        for (const std::string wall : {"wall=0,", ""}) {
            std::vector<std::string> keys = common;
            keys.push_back(fmt::format(R"(tally=[{{name="a", {} axes=[{{of="t", bins=24}}]}}])", wall));
            const Table table = tallyOf(unitScene(keys));
            QCOMPARE(table.note, "");
            // Particles arrive from t = 6 to 10, and so live for 8 on average.
            LARMOR_NEAR(totalOf(table), wall.empty() ? 160'000.0 : 20'000.0, wall.empty() ? 600 : 0);
            LARMOR_NEAR(table.at(0, 0), wall.empty() ? 0.25 : 5.7, 0.01);
        }
    }

    void aTallyChangesNoOrbitAndNoBitDependsOnTheLaunch() {
        const std::vector<std::string> plain{R"x(field.0={type="formula", B=[0, "0.1*x", "1 + 0.2*sin(t)"]})x",
                                             cloud,
                                             "source.0.count=3000",
                                             R"(source.0.velocity={distribution="maxwellian", temperature=1})",
                                             "source.0.respawn=true",
                                             R"(wall=[{shape="sphere", radius=6}])",
                                             "run.dt=0.1",
                                             "run.steps=300"};
        std::vector<std::string> tallied = plain;
        tallied.emplace_back(
            R"(tally=[{name="a", weight="vx*mu", axes=[{of="pitch", bins=7}, {of="x", range=[-3, 3], bins=5}]}])");
        const std::vector<ParticleRecord> without = recordsAtEnd(unitScene(plain)),
                                          with = recordsAtEnd(unitScene(tallied));
        // Another kernel may fuse other multiplications and additions.
        for (std::size_t i = 0; i < with.size(); ++i)
            LARMOR_NEAR(with[i].state.x, without[i].state.x, onCuda() ? 1e-9 : 0);
        LaunchSettings other = launchUnderTest();
        other.shape = {.blockSize = 33, .blocksPerMultiprocessor = 1, .threads = 3};
        QVERIFY(tallyOf(unitScene(tallied)).values == tallyOf(unitScene(tallied), other).values);
    }

    void psiIsTheFluxThatSourcesUse() {
        const Table table = tallyOf(loadScene(
            "shaped-tokamak", {R"(source=[{species="electron", count=500, position={shape="flux", psi=[0.41, 0.49]}}])",
                               "measure=[]", "diagnostics={}", "run.dt=1e-12", "run.steps=4",
                               R"(tally=[{name="a", axes=[{of="psi", range=[0, 1], bins=10}]}])"}));
        LARMOR_NEAR(table.at(4, 1), 500 * 4e-12, 1e-20);
    }

    void aParticleStopsWhereItMeetsTheCondition() {
        // v = 1 + t, so the energy passes 8 at t = 3, within the step whose middle is 3.05.
        const std::vector<std::string> keys{R"(field.0={type="uniform", E=[1, 0, 0]})", "source.0.count=300",
                                            "run.dt=0.1", "run.steps=5000", "run.stop=energy > 8"};
        Simulation simulation = start(unitScene(keys));
        const ParticleRecord before = recordsOf(simulation).front();
        simulation.advance(5000);
        QCOMPARE(simulation.step(), 1000);  // the end of the first launch
        QCOMPARE(simulation.lost(), 0);
        QCOMPARE(simulation.ended(), 300);
        QCOMPARE(simulation.pushes(), 300.0 * 31);
        for (const ParticleRecord& record : recordsOf(simulation)) {
            QCOMPARE(record.status, Status::Stopped);
            LARMOR_NEAR(record.lossTime, 3.05, 1e-12);
            LARMOR_NEAR(record.state.u.x, 4.05, 1e-12);
            LARMOR_NEAR(record.state.x.x, 3.05 + 3.05 * 3.05 / 2, 1e-12);
        }
        double trailEnd = 0;
        OrbitFollower(simulation).retrace(0, before, 1000, [&](const OrbitPoint& point) { trailEnd = point.time; });
        LARMOR_NEAR(trailEnd, 3.05, 1e-12);
    }

    void automaticStepsFindWhereAParticleStops() {
        for (const std::string condition : {"x > 3", "x > 3 && x < 3.03", "energy > 3.5"}) {
            const ParticleRecord end = recordsAtEnd(unitScene(
                {"field.0={type='uniform', E=[1, 0, 0]}", "run={duration=1000, stop='" + condition + "'}"}))[0];
            QCOMPARE(end.status, Status::Stopped);
            LARMOR_NEAR(end.state.x.x, 3.0, 0.012);
        }
    }

    void aStoppedParticleCanRespawn() {
        Simulation simulation = start(unitScene({noField, "source.0.respawn=true", "run.dt=0.1", "run.stop=x > 0.98"}));
        simulation.advance(105);  // the tenth life ends in the middle of step 100
        QCOMPARE(simulation.counters().respawned, 10U);
        QCOMPARE(simulation.ended(), 0);
        LARMOR_NEAR(recordsOf(simulation).front().state.x.x, 0.45, 1e-12);
    }

    void theWindowTakesFloat64ForAFormulaThatNeedsIt() {
        const auto float64For = [](const std::string& stop) {
            return Simulation(protonScene({"run.stop=" + stop}), launchUnderTest(), Purpose::Pictures).float64();
        };
        QVERIFY(!float64For("energy < 1 keV"));
        QVERIFY(float64For("energy^4 < (1 keV)^4"));
    }

    void mistakesAreNamed() {
        const auto errorOf = [](const std::string& key) {
            return inputErrorOf([&] { buildModel(protonScene({key})); });
        };
        const auto withAxis = [&](const std::string& axis) {
            return errorOf(R"(tally=[{name="a", axes=[{)" + axis + "}]}]");
        };
        LARMOR_CONTAINS(withAxis(R"(of="psi")"), "needs a field from a G-EQDSK file");
        LARMOR_CONTAINS(withAxis(R"(of="energy", range=[0, 100])"), "must carry a unit");
        LARMOR_CONTAINS(withAxis(R"(of="x", range=[0, "1 s"])"), "tally.0.axes.0.range.1");
        LARMOR_CONTAINS(withAxis(R"(of="x", range=[1, 1])"), "greater than the first");
        LARMOR_CONTAINS(withAxis(R"(of="x", range=[0, 1], scale="log")"), "above 0");
        LARMOR_CONTAINS(withAxis(R"(of="x - x_0")"), "values at birth");
        LARMOR_CONTAINS(withAxis(R"(of="x", bins=3000}, {of="y", bins=3000)"), "limit of 4,000,000 bins");
        LARMOR_CONTAINS(errorOf(R"(tally=[{name="../a", axes=[{of="x"}]}])"), "names a file");
        LARMOR_CONTAINS(errorOf(R"(tally=[{name="Energy", axes=[{of="x"}]}])"), "has this name");
        LARMOR_CONTAINS(errorOf(R"(tally=[{name="a", wall=0, axes=[{of="x"}]}])"), "there is no wall 0");
        LARMOR_CONTAINS(errorOf("run.stop=100 keV"), "must be a condition");
        LARMOR_CONTAINS(errorOf("run.stop=energy < 3 mm"), "run.stop");
    }

    void theWindowsTrialOfRangesSolvesForSpaceChargeOnlyAFewTimes() {
        Simulation simulation(loadBuiltInScene("space-charge-beam", {"tally=[{name='a', axes=[{of='x'}]}]"}),
                              launchUnderTest(), Purpose::Pictures);
        chooseTallyRanges(simulation);
        // The range shows how far the trial went. An electron of 100 keV moves at 0.548 c.
        const double steps = simulation.tallies()->rangesOf(0)[0].high / (0.548 * 3e8 * simulation.plan().dt);
        QVERIFY2(steps > 1 && steps < 20 && simulation.plan().steps > 100, qPrintable(QString::number(steps)));
    }
};

LARMOR_TEST(TestTallies, QCoreApplication)
#include "test_tallies.moc"
