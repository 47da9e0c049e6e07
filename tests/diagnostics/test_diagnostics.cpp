#include "diagnostics/accuracy_text.h"
#include "diagnostics/diagnostics.h"
#include "scene/loader.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// A scene that has run to its end, and was sampled at even steps on the way.
struct Watched {
    explicit Watched(const Scene& scene, Count samples = 10, bool plots = true) : simulation(start(scene)) {
        diagnostics.follow(plots);
        diagnostics.sample();
        for (Count i = 1; i <= samples; ++i) {
            simulation.advance(simulation.plan().steps * i / samples - simulation.step());
            diagnostics.sample();
        }
    }

    double last(PlotKind kind, std::size_t column = 1) const {
        const Table table = diagnostics.tableOf(kind);
        return table.rows() == 0 ? NAN : table.at(table.rows() - 1, column);
    }

    Simulation simulation;
    Diagnostics diagnostics{simulation};
};

/// The mean of a function of a histogram's first columns, weighted by its last.
double weightedMean(const Table& table, const std::function<double(double, double)>& of, double particles) {
    double sum = 0;
    for (std::size_t row = 0; row < table.rows(); ++row)
        sum += of(table.at(row, 0), table.at(row, 1)) * table.at(row, table.columns.size() - 1);
    return sum / particles;
}

Accuracy accuracyOf(const Scene& scene) {
    const Simulation simulation = start(scene);
    return checkAccuracy(
        {scene, launchUnderTest(), simulation.plan().dt, simulation.plan().steps, simulation.float64()});
}

}  // namespace

class TestDiagnostics : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void meansAreInTheUnitsThatTheyName() {
        for (const std::string precision : {"float32", "float64"}) {
            const Watched run(
                protonScene({R"(field.0={type="uniform", B=[0, 0, 2]})", "source.0.count=3001",
                             "source.0.velocity=[6e5, 0, 8e5]", "run.steps=100", "run.precision=" + precision}));
            QCOMPARE(run.diagnostics.tableOf(PlotKind::Energy).columns[1].unit, "eV");
            LARMOR_NEAR(run.last(PlotKind::Energy), 5219.842, 0.05);
            QCOMPARE(run.diagnostics.tableOf(PlotKind::MagneticMoment).columns[1].unit, "eV/T");
            LARMOR_NEAR(run.last(PlotKind::MagneticMoment), 0.36 * 5219.842 / 2, 0.01);
            LARMOR_NEAR(run.last(PlotKind::EnergyDrift), 0.0, 1e-5);
        }
    }

    void theTotalEnergyCountsBothPotentials() {
        const Watched run(unitScene({R"(field.0={type="uniform", E=[2, 0, 0], g=[0, 0, -3]})", "source.0.mass=2",
                                     "run.dt=0.01", "run.steps=100"}));
        LARMOR_NEAR(run.last(PlotKind::Energy), 4.0 + 9.0, 1e-10);
        LARMOR_NEAR(run.last(PlotKind::Energy, 2), 1.0, 1e-10);
    }

    void canonicalMomentumNeedsASymmetry() {
        const std::vector<std::string> orbit{"source.0.position=[0, 0, 10]", "source.0.velocity=[0.1, 0.2, 0]",
                                             "run.dt=0.01"};
        const auto in = [&](const std::string& fields) {
            std::vector<std::string> overrides = orbit;
            overrides.push_back("field=" + fields);
            return unitScene(overrides);
        };
        // About x, A is −1000/r² at the equator.
        const Watched turned(in(R"([{type="dipole", B0=1, R=10, rotation=[0, "90 deg", 0]}])"));
        LARMOR_NEAR(turned.last(PlotKind::CanonicalMomentum), -2.0 - 100.0, 1e-4);
        const Watched broken(in(R"([{type="dipole", rotation=[0, "90 deg", 0]}, {type="uniform", B=[0, 0, 0.1]}])"));
        QCOMPARE(broken.diagnostics.tableOf(PlotKind::CanonicalMomentum).rows(), 0U);
    }

    void histogramsCountEveryParticleWhereTheoryPutsIt() {
        constexpr double count = 100003;
        const Watched run(
            unitScene({R"(source.0.velocity={distribution="maxwellian", temperature=2})", "source.0.count=100003",
                       "field.0.B.2=1e-9", "run.dt=0.5", "run.steps=6", "run.precision=float32"}),
            2);
        const Table energies = run.diagnostics.tableOf(PlotKind::EnergyHistogram);
        const Table pitches = run.diagnostics.tableOf(PlotKind::PitchHistogram);
        const Table phases = run.diagnostics.tableOf(PlotKind::PhaseSpace);
        for (const Table* table : {&energies, &pitches, &phases})
            QCOMPARE(weightedMean(*table, [](double, double) { return 1; }, count), 1.0);
        LARMOR_NEAR(weightedMean(energies, [](double energy, double) { return energy; }, count), 3.0, 0.04);
        LARMOR_NEAR(weightedMean(pitches, [](double pitch, double) { return pitch < 60; }, count), 0.25, 0.005);
        LARMOR_NEAR(weightedMean(phases, [](double x, double vx) { return x * vx; }, count), 3 * 2.0, 0.1);
        const double onHost = meanOf(recordsAtEnd(run.simulation.scene()),
                                     [](const ParticleRecord& r) { return dot(r.state.u, r.state.u) / 2; });
        LARMOR_NEAR(run.last(PlotKind::Energy), onHost, 1e-5);
    }

    void theLostLeaveTheMeans() {
        const Watched run(
            unitScene({"source=[{charge=1, mass=1, count=30, velocity=[3, 0, 0]}, {charge=1, mass=1, count=90, "
                       "velocity=[1, 0, 0]}]",
                       R"(wall=[{shape="sphere", radius=4}])", "run.dt=0.01"}));
        QCOMPARE(run.last(PlotKind::Lost), 25.0);
        QCOMPARE(run.last(PlotKind::Hits), 30.0);
        LARMOR_NEAR(run.last(PlotKind::Energy), 0.5, 1e-12);
    }

    void aSectionInterpolatesItsCrossings() {
        const Watched run(unitScene(
            {R"(wall=[{shape="plane", center=[0.6, 0, 0], normal=[1, 0, 0], action="count", direction="along"}])",
             R"(diagnostics.section=["y", "vx"])", "run.dt=0.02", "run.steps=1000"}));
        const Table section = run.diagnostics.tableOf(PlotKind::Section);
        QCOMPARE(section.rows(), 4U);
        for (std::size_t row = 0; row < section.rows(); ++row) {
            LARMOR_NEAR(section.at(row, 0), -0.2, 1e-4);
            LARMOR_NEAR(section.at(row, 1), 0.8, 1e-4);
        }
    }

    void theLostFractionHasAnErrorEvenAtNone() {
        LARMOR_NEAR(LostFraction::withError(0.2, 10000).error, 0.004, 1e-6);
        LARMOR_NEAR(LostFraction::withError(0, 99).error, 0.005, 1e-12);
    }

    void theAccuracyCheckFindsTheTrueError() {
        const auto unitCircle = [](double dt) { return unitScene({fmt::format("run.dt={}", dt), "run.duration=200"}); };
        for (const auto& [dt, verdict] :
             {std::pair(0.005, "Believe the orbits:"), {0.05, "only roughly"}, {0.25, "Do not believe"}}) {
            const Accuracy accuracy = accuracyOf(unitCircle(dt));
            const double error = length(endOf(unitCircle(dt)).x - Vec3d{std::sin(200.0), std::cos(200.0) - 1, 0});
            LARMOR_NEAR(accuracy.positionError / error, 1.0, 0.05);
            LARMOR_CONTAINS(accuracy.sentence, verdict);
        }
    }

    void aWholeTurnOfErrorIsNotTakenForNone() {
        // The two runs part by dt²/16 a radian, and so by 2π at the end.
        LARMOR_CONTAINS(accuracyOf(unitScene({"run.dt=0.1", "run.steps=100719"})).sentence, "Do not believe");
    }

    void aWrongDirectionIsNotTakenForAGyrophase() {
        const auto verdictOn = [](double parallelError) {
            const Accuracy accuracy{
                .particles = 1, .positionError = 1, .extent = 50, .velocityError = 1, .parallelError = parallelError};
            return describe(accuracy, Scene(), 1);
        };
        LARMOR_CONTAINS(verdictOn(0.01), "but not the phase");
        LARMOR_CONTAINS(verdictOn(0.9), "Do not believe");
        // A long helix, whose phase lags by dt²/12 a radian: by 1 in all.
        const Accuracy helix =
            accuracyOf(unitScene({"source.0.velocity=[1, 0, 1]", "run.dt=0.1", "run.duration=1200"}));
        LARMOR_NEAR(helix.velocityError, std::sqrt(2.0) * std::sin(0.5), 0.02);
        LARMOR_CONTAINS(helix.sentence, "but not the phase");
    }

    void theSpreadIsOfFlightTimesWithinASource() {
        // Each source's flights are even over a range of 1/2, however late or far away it starts.
        const Accuracy accuracy = accuracyOf(unitScene(
            {"field=[]", "wall=[{shape='plane', center=[0, 0, 1]}]", "run.dt=0.1", "run.duration=12",
             R"(source=[{charge=1, mass=1, count=500, emit_over=5, velocity=[0, 0, 1], position={shape='box', min=[0, 0, -0.5], max=[0, 0, 0]}},
                 {charge=1, mass=1, count=500, velocity=[0, 0, 1], position={shape='box', min=[0, 0, -5.5], max=[0, 0, -5]}}])"}));
        LARMOR_NEAR(accuracy.arrivalSpread, 0.5 / std::sqrt(12.0), 0.01);
    }

    void theReferenceTakesOtherStepsEvenWhereTheToleranceChangesNone() {
        const Accuracy accuracy = accuracyOf(withParticles(loadBuiltInScene("reflectron"), 30));
        QVERIFY(accuracy.worstPositionError > 0 && accuracy.worstPositionError < 1e-6);
        QVERIFY2(accuracy.sentence.find(" 0 m") == std::string::npos, accuracy.sentence.c_str());
    }

    void chanceCollisionsAreNoErrorOfTheSteps() {
        const Accuracy accuracy =
            accuracyOf(protonScene({"collision=[{type='gas', species='He', temperature='300 K', rate=1e7}]",
                                    "source.0.count=20", "run.dt=0.1 ns", "run.steps=5000"}));
        LARMOR_CONTAINS(accuracy.sentence, "Believe the orbits:");
        LARMOR_CONTAINS(accuracy.sentence, "leaves them out");
    }

    void sampledMeasuresCoverAWholeBeam() {
        // Births are even from t = 0 to 4, and the run ends at 6. The first 512 alone would give 0.05.
        const Watched run(
            unitScene({"field=[]", "source.0.count=20000", "source.0.emit_over=4", "run.dt=0.1", "run.steps=60",
                       "measure=[{name='birth', of='t_0'}, {name='last', statistic='least', of='age'}]"}),
            1, false);
        const std::vector<Reading> readings = run.diagnostics.readings();
        QVERIFY(readings[0].sample > 400 && readings[0].sample <= WatchList::size);
        LARMOR_NEAR(readings[0].measured, 2.0, 0.02);
        LARMOR_NEAR(readings[1].measured, 2.0, 0.02);
    }

    void becomingACentreIsNoDrift() {
        const Shell files;
        files.write("p.csv", "x,y,z,vx,vy,vz\n3,0,0,0,1,0\n");
        Simulation simulation = start(
            unitScene({"run.pusher=guiding-centre", "run.dt=1",
                       fmt::format("source.0={{charge=1, mass=1, path='{}'}}", files.pathOf("p.csv").toStdString())}));
        Observatory observatory(simulation.model(), simulation.plan());
        WatchList watched(simulation, observatory);
        for (const double x : {3.0, 4.0, 4.0}) {
            LARMOR_NEAR(watched.look().at(0).now[Observable::X], x, 1e-9);
            simulation.advance(5);
        }
        LARMOR_NEAR(watched.drifts().canonicalMomentum, 0.0, 1e-9);
    }

    void aDriftOfShortLivesIsExact() {
        // −∮ (sin θ/B) dθ / ∮ (1/B) dθ with B = √(1 + (2/L) sin θ), since the momentum along y is conserved.
        for (const double scale : {4.0, 6.0}) {
            double moved = 0, time = 0;
            for (int i = 0; i < 64; ++i) {
                const double sine = std::sin(i * constants::pi / 32), field = std::sqrt(1 + 2 * sine / scale);
                moved -= sine / field;
                time += 1 / field;
            }
            const Scene scene = loadBuiltInScene("grad-b-drift", {fmt::format("parameters.L={}", scale)});
            const Reading ions = Watched(withParticles(scene, 400), 500, false).diagnostics.readings()[0];
            LARMOR_NEAR(ions.measured / (moved / time), 1.0, 0.003);
        }
    }

    void aRateRunsBackwardAndFollowsItsTheorysTrend() {
        // z is t³/6 in this field.
        for (const char* dt : {"run.dt=0.001", "run.dt=-0.001"}) {
            const Watched run(unitScene({"field=[{type='uniform', E=[0, 0, 't']}]", dt, "run.steps=1000",
                                         "measure=[{name='a', statistic='rate', of='z', theory='t^2/2'}]"}),
                              1000, false);
            const Reading reading = run.diagnostics.readings()[0];
            LARMOR_NEAR(reading.measured / reading.theory, 1.0, 0.003);
            LARMOR_NEAR(reading.error, 0.0, 1e-6);
        }
    }

    void aTrappedCosmicRayIsNotAllowed() {
        // At 60° in a dipole, none escapes below Størmer's cutoff of 14.72 cos⁴ 60° = 0.92 GV, and all do well above
        // it.
        for (const auto& [rigidities, percent] :
             {std::pair("['0.3 GV', '0.9 GV']", 0.0), {"['1.3 GV', '2 GV']", 100.0}}) {
            Watched run(
                loadBuiltInScene("cosmic-ray-cutoffs",
                                 {"field.0={type='dipole'}", "parameters.latitude=60 deg", "source.0.count=50",
                                  "run.duration=2 s", fmt::format("source.0.velocity.rigidity={}", rigidities)}),
                1, false);
            QCOMPARE(run.diagnostics.readings()[0].measured, percent);
            QCOMPARE(run.simulation.lost() < 50, percent == 0);
        }
    }

    void aLostFractionOnAWallNeedsParticlesToEndThere() {
        for (const auto& [change, message] :
             {std::pair("wall.1.action=reflect", "does not absorb"), {"source.0.respawn=true", "respawns"}}) {
            const std::string set = change;
            LARMOR_CONTAINS(inputErrorOf([&] { buildModel(loadBuiltInScene("cosmic-ray-cutoffs", {set})); }), message);
        }
    }

    void theLeastIsOfThoseStillInFlight() {
        // The slower of two streams meets a wall at t = 2.
        const auto leastAfter = [](const std::string& steps) {
            const Watched run(
                unitScene({"source=[{charge=1, mass=1, velocity=[0, 0, -1]}, {charge=1, mass=1, velocity=[0, 0, 3]}]",
                           "wall=[{shape='plane', center=[0, 0, -2], normal=[0, 0, 1]}]", "run.dt=0.1",
                           "measure=[{name='a', statistic='least', of='speed'}]", "run.steps=" + steps}));
            return run.diagnostics.readings()[0].measured;
        };
        LARMOR_NEAR(leastAfter("10"), 1.0, 1e-12);
        LARMOR_NEAR(leastAfter("30"), 3.0, 1e-12);
    }

    void theMirrorsPlotsMarkItsTheory() {
        const Watched run(loadBuiltInScene("magnetic-mirror", {"source.0.count=50", "run.steps=10"}));
        const auto [along, across] = run.diagnostics.tableOf(PlotKind::PhaseSpace).marks.at(0).points.back();
        LARMOR_NEAR(across / std::hypot(along, across), 0.5, 1e-12);
        const Table pitches = run.diagnostics.tableOf(PlotKind::PitchHistogram);
        LARMOR_NEAR(pitches.marks.at(0).points[0][0], 30.0, 1e-9);
        LARMOR_NEAR(pitches.marks.at(1).points[0][0], 150.0, 1e-9);
        LARMOR_NEAR(run.diagnostics.tableOf(PlotKind::Lost).marks.at(0).points[0][1], 13.39746, 1e-5);
    }

    void eachSceneOfTheGalleryMeasuresItsTheory_data() {
        QTest::addColumn<double>("tolerance");
        // These theories are approximate, or are compared with a small sample; their guides say so.
        const std::map<std::string, double> looser{
            {"grad-b-drift", 0.05},  {"laser-pulse", 0.1},  {"magnetic-mirror", 0.15}, {"radiation-belts", 0.05},
            {"speiser-orbits", 0.1}, {"stellarator", 0.05}, {"tokamak-banana", 0.05},  {"cosmic-ray-cutoffs", 0.07}};
        for (const std::string& name : builtInSceneNames())
            QTest::newRow(name.c_str()) << (looser.contains(name) ? looser.at(name) : 0.02);
    }

    void eachSceneOfTheGalleryMeasuresItsTheory() {
        QFETCH(double, tolerance);
        Scene scene = loadBuiltInScene(QTest::currentDataTag());
        QVERIFY(!scene.guide.empty() && !scene.measures.empty());
        QVERIFY(!Simulation(scene, {.backend = BackendChoice::Cpu}, Purpose::Pictures).float64());
        const bool slow = scene.title == "Stellarator";  // a few turns round it are enough
        if (slow) scene.run.duration = {"40 µs"};
        // Of the hour, a hundred bounces are enough too.
        if (scene.title == "An hour of the outer belt") scene.run.duration = {"1 min"};
        shareOutParticles(scene, slow || scene.run.guidingCentres ? 100 : 2000, buildModel(scene).counts());
        Watched run(scene, 100, false);
        run.simulation.review();
        QCOMPARE(run.simulation.warnings(), std::vector<std::string>());
        for (const Reading& reading : run.diagnostics.readings())
            LARMOR_NEAR(reading.measured / reading.theory, 1.0, tolerance);
    }

    void aSteadyBeamWithSpaceChargeCanBeChecked() {
        const Accuracy accuracy = accuracyOf(protonScene(
            {"field=[]", "run={duration=1e-8, space_charge=true, space_charge_nodes=8}", "source.0.count=60",
             "source.0.current=1e-6", "source.0.position={shape='disc', radius=1e-3, axis=[1, 0, 0]}"}));
        LARMOR_CONTAINS(accuracy.sentence, "60 sampled particles");
    }
};

LARMOR_TEST(TestDiagnostics, QCoreApplication)
#include "test_diagnostics.moc"
