#include <QFile>
#include <QJsonArray>
#include <QStandardPaths>
#include <array>

#include "formats/fixtures.h"
#include "simulation/mesh_fixtures.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

constexpr double joulesPerEv = 1.602176634e-19;

Vec3d middleOfFace(const WallLoad& load, int face) {
    const auto [a, b, c] = load.faces.mesh->cornersOf(face);
    return load.faces.toScene((1.0 / 3) * (a + b + c));
}

struct Patch {
    double power = 0, area = 0;
};

/// Of the faces whose middles pass the test.
Patch patchOf(const WallLoad& load, const std::function<bool(const Vec3d&)>& holds) {
    Patch patch;
    for (int face = 0; face < load.faces.mesh->count; ++face) {
        if (!holds(middleOfFace(load, face))) continue;
        patch.power += load.density[face] * load.faces.areaOf(face);
        patch.area += load.faces.areaOf(face);
    }
    return patch;
}

WallLoad loadAtEnd(const Scene& scene) {
    Simulation simulation = start(scene);
    simulation.advance(simulation.plan().steps);
    return simulation.loads()->read(0);
}

}  // namespace

/// The expected shares are solid angles. A rectangle at the height h takes Σ ± atan(xy / (h √(x² + y² + h²))) / 4π over
/// its corners, and a disc on its axis (1 − h / √(h² + a²)) / 2.
class TestWallLoads : public QObject {
    Q_OBJECT

    /// A million protons, from a point and in all directions, with no field. They go 1.5 m or more.
    static Scene pointSource(const std::string& wall, std::vector<std::string> overrides) {
        overrides.insert(overrides.begin(),
                         {"field=[]", "wall=[{" + wall + "}]", "source.0.count=1000000", "run.dt=40 ns", "run.steps=10",
                          "source.0.velocity={distribution='isotropic', energy='100 keV'}"});
        return protonScene(overrides);
    }

    std::string meshKeys(const Triangles& mesh) const {
        shell_->write("wall.stl", binaryStlOf(mesh));
        return fmt::format("shape='mesh', path='{}'", shell_->pathOf("wall.stl").toStdString());
    }

    std::optional<Shell> shell_;

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }
    void init() { shell_.emplace(); }

    void aPointSourceInACube() {
        const std::array fractions{0.0963649, 0.2242681, 0.1691914, 0.1116499, 0.08554961, 0.3129762};
        const std::array tolerances{0.0013, 0.0019, 0.0017, 0.0014, 0.0013, 0.0021};
        const std::array means{54.03776, 125.761, 94.87606, 62.60899, 47.97295, 175.5051};
        const std::string box = "shape='box', min=[-0.5, -0.5, -0.5], max=[0.5, 0.5, 0.5]", mesh = meshKeys(cubeMesh());
        for (const auto& [wall, precision] : {std::pair(mesh, "float64"), {mesh, "float32"}, {box, "float64"}}) {
            Simulation simulation =
                start(pointSource(wall, {"source.0.position=[0.2, -0.1, 0.3]", "source.0.velocity.energy=3.5 MeV",
                                         "source.0.rate=1e15", fmt::format("run.precision={}", precision)}));
            simulation.advance(10);
            QCOMPARE(simulation.counters().hits[0], 1'000'000U);
            const WallLoad load = simulation.loads()->read(0);
            LARMOR_NEAR(load.power / 560.7618, 1.0, 1e-6);
            LARMOR_NEAR(load.meanEnergy / 3.5e6, 1.0, 1e-6);
            LARMOR_NEAR(load.current / (1e15 * joulesPerEv), 1.0, 1e-12);
            LARMOR_NEAR(patchOf(load, [](const Vec3d& /*at*/) { return true; }).power / load.power, 1.0, 1e-12);
            for (int panel = 0; panel < 6; ++panel) {
                const auto [power, area] = patchOf(load, [&](const Vec3d& at) {
                    return std::array{-at.x, at.x, -at.y, at.y, -at.z, at.z}[panel] > 0.4999;
                });
                LARMOR_NEAR(power / load.power, fractions[panel], tolerances[panel]);
                LARMOR_NEAR(power / area / means[panel], 1.0, 0.02);
            }
            if (wall != box) continue;
            const auto [power, area] =
                patchOf(load, [](const Vec3d& at) { return at.x > 0 && at.y > 0 && at.z > 0.4999; });
            LARMOR_NEAR(power / area / 168.1508, 1.0, 0.03);
            LARMOR_NEAR(load.peak.density, 1115.6, 3 * load.peak.error);
            LARMOR_NEAR(load.peak.position, (Vec3d{0.2, -0.1, 0.5}), 0.06);
        }
    }

    void aPointSourceOverADisc() {
        const auto loadOn = [](const std::string& wall, const std::string& position) {
            return loadAtEnd(pointSource(wall, {"source.0.position=" + position, "source.0.rate=1e16"}));
        };
        const std::string disc = "shape='plane', radius=0.1";
        const WallLoad load = loadOn(disc, "[0, 0, 0.1]");
        LARMOR_NEAR(load.rate / 1e16, 0.1464466, 0.0016);
        for (const auto& [inner, mean] : {std::pair(true, 1076.819), {false, 636.8752}}) {
            const auto [power, area] =
                patchOf(load, [&, own = inner](const Vec3d& at) { return (length(at) < 0.05) == own; });
            LARMOR_NEAR(power / area / mean, 1.0, 0.02);
        }
        LARMOR_NEAR(loadOn(disc, "[0.06, 0, 0.1]").rate / 1e16, 0.1234832, 0.0015);
        for (const char* position : {"[0, 0, 0.1]", "[0, 0, -0.1]"})
            LARMOR_NEAR(loadOn(meshKeys(polygonMesh(0.1, 12)), position).rate / 1e16, 0.1423806, 0.0016);
    }

    /// A wall of any shape takes P cos θ / 4πd², and its faces scatter about that as their errors say.
    void eachFaceHasItsLoadWithinItsError_data() {
        QTest::addColumn<double>("area");
        QTest::newRow("shape='sphere', radius=0.5, center=[0.1, 0, 0]") << constants::pi;
        QTest::newRow("shape='cylinder', radius=0.4, length=1, axis=[1, 2, 3]") << 1.12 * constants::pi;
        QTest::newRow("shape='box', min=[-0.3, -0.4, -0.5], max=[0.3, 0.5, 0.4]") << 3.78;
        QTest::newRow("shape='plane', center=[0, 0.2, 0], normal=[0, 1, 0]") << 0.0;
    }

    void eachFaceHasItsLoadWithinItsError() {
        QFETCH(double, area);
        const WallLoad load = loadAtEnd(pointSource(QTest::currentDataTag(), {"source.0.power=1 kW"}));
        if (area > 0) LARMOR_NEAR(patchOf(load, [](const Vec3d& /*at*/) { return true; }).area / area, 1.0, 0.005);
        double squares = 0, faces = 0;
        for (int face = 0; face < load.faces.mesh->count; ++face) {
            const auto [a, b, c] = load.faces.mesh->cornersOf(face);
            const Vec3d at = middleOfFace(load, face);
            const double expected =
                1000 * std::abs(dot(unit(cross(b - a, c - a)), unit(at))) / (4 * constants::pi * dot(at, at));
            // With 50 hits or more, and within the particles' reach.
            if (expected * load.faces.areaOf(face) < 0.05 || length(at) > 1.5) continue;
            squares += std::pow((load.density[face] - expected) / load.error[face], 2);
            ++faces;
        }
        QVERIFY(faces > 2000);
        LARMOR_NEAR(squares / faces, 1.0, 0.15);
    }

    void repeatedHitsDoNotShrinkTheError() {
        // From the middle of a mirror ball, each particle hits the same two faces again and again.
        const WallLoad load = loadAtEnd(pointSource("shape='sphere', radius=0.1, action='reflect'",
                                                    {"source.0.count=20000", "source.0.power='1 W'"}));
        const double mean = load.power / (4 * std::numbers::pi * 0.01);
        double misses = 0, variances = 0;
        for (int face = 0; face < load.faces.mesh->count; ++face) {
            const double area = load.faces.areaOf(face);
            misses += std::pow((load.density[face] - mean) * area, 2);
            variances += std::pow(load.error[face] * area, 2);
        }
        LARMOR_NEAR(load.power, 9.0, 1e-3);  // in 1.75 m: the first hit after 0.1 m, and then one every 0.2 m
        LARMOR_NEAR(std::sqrt(misses / variances), 1.0, 0.1);
    }

    void ringsHaveTheirAreasAndTakeAllThePower() {
        shell_->write("g", Solovev::text());
        for (const char* wall : {"shape='torus', radius=2, minor_radius=0.3", "shape='plasma-edge'"}) {
            const WallLoad load = loadAtEnd(pointSource(
                wall, {fmt::format("field=[{{path='{}', scale=0}}]", shell_->pathOf("g").toStdString()),
                       "source.0.position=[2, 0, 0]", "source.0.count=20000", "source.0.power=5 W", "run.steps=50"}));
            const Patch all = patchOf(load, [](const Vec3d& /*at*/) { return true; });
            LARMOR_NEAR(all.power, 5.0, 1e-9);
            LARMOR_NEAR(patchOf(load, [](const Vec3d& at) { return at.z > 0; }).power, 2.5, 0.08);
            QCOMPARE(load.faces.mesh->winding(), 1);
            if (wall[7] == 't') LARMOR_NEAR(all.area / (2.4 * constants::pi * constants::pi), 1.0, 0.005);
        }
    }

    void flowsAddUpAndASourceWithNoneCarriesNoLoad() {
        const WallLoad load = loadAtEnd(pointSource("shape='sphere', radius=0.1", {R"(source=[
            {species='alpha', count=30, power='2 W', velocity={distribution='isotropic', energy='1 MeV'}},
            {species='electron', count=500, current='1 mA', velocity={distribution='isotropic', energy='1 keV'}},
            {species='proton', count=99, velocity={distribution='isotropic', energy='5 MeV'}}])"}));
        LARMOR_NEAR(load.power, 3.0, 1e-12);
        LARMOR_NEAR(load.current, 4e-6 - 1e-3, 1e-15);
        LARMOR_NEAR(load.meanEnergy, 3 / (2e-6 + 1e-3), 1e-9);
    }

    void aPowerIsOfTheMeanEnergyAtBirthAndALoadOfTheEnergyOnArrival() {
        // ⟨E⟩ = 3kT/2, and each gains 3 keV on its way.
        const WallLoad load = loadAtEnd(pointSource(
            "shape='plane', center=[0, 0, 0.1]",
            {"field=[{type='uniform', E=[0, 0, '30 kV/m']}]", "source.0.count=100000", "source.0.power=3 W",
             "source.0.velocity={distribution='maxwellian', temperature='1 keV'}", "run.dt=10 ns", "run.steps=300"}));
        LARMOR_NEAR(load.current / 2e-3, 1.0, 0.003);
        LARMOR_NEAR(load.meanEnergy, 4500.0, 16.0);
    }

    void listedParticlesShareAFlowByTheirWeights() {
        shell_->write("p.csv", "x,y,z,vx,vy,vz,weight\n0,0,0,0,0,1,10\n0,0,0,0,0,2,30\n0,0,0,0,0,-1,60\n");
        std::vector<std::string> overrides{
            "field=[]", "wall=[{shape='plane', center=[0, 0, 1], radius=1}]", "run.dt=0.3",
            fmt::format("source=[{{charge=1, mass=2, path='{}'}}]", shell_->pathOf("p.csv").toStdString())};
        LARMOR_NEAR(loadAtEnd(unitScene(overrides)).meanEnergy, (10 + 30 * 4) / 40.0, 1e-12);
        overrides.emplace_back("source.0.power=19");
        const WallLoad load = loadAtEnd(unitScene(overrides));
        LARMOR_NEAR(load.power, 13.0, 1e-12);
        LARMOR_NEAR(load.rate, 4.0, 1e-12);
        overrides.emplace_back("source.0.respawn=true");
        LARMOR_CONTAINS(inputErrorOf([&] { buildModel(unitScene(overrides)); }), "cannot share a flow");
    }

    void livesStillInFlightDoNotLowerTheLoad() {
        // A life takes 1, so by t = 9.5 each has ended nine and is amid its tenth.
        const WallLoad load =
            loadAtEnd(unitScene({"field=[]", "wall=[{shape='sphere', radius=1}]", "source.0.count=300",
                                 "source.0.respawn=true", "source.0.velocity={distribution='isotropic', energy=0.5}",
                                 "source.0.power=10", "run.dt=0.1", "run.steps=95"}));
        LARMOR_NEAR(load.power, 10.0, 1e-9);
    }

    void aRespawningBeamIsSharedRightlyAfterAFewTransits() {
        // All pass a grid. A plate over a quarter of the beam's area stands near the source, and a screen far from it.
        const std::string walls = R"(wall=[{shape='plane', center=[0, 0, 0.1], action='count'},
            {shape='plane', center=[0, 0, 0.2], radius=0.5}, {shape='plane', center=[0, 0, 1]}])";
        Simulation simulation = start(unitScene(
            {"field=[]", "source.0.count=20000", "source.0.respawn=true", "source.0.rate=1", "source.0.emit_over=0.8",
             "source.0.position={shape='disc', radius=1}", "source.0.velocity=[0, 0, 1]", "run.dt=0.05", walls}));
        simulation.advance(110);
        for (int wall = 0; const double share : {1.0, 0.25, 0.75})
            LARMOR_NEAR(simulation.loads()->read(wall++).rate, share, 0.015);
    }

    void fastLivesThatEndSoonerDoNotRaiseThePower() {
        const WallLoad load = loadAtEnd(
            unitScene({"field=[]", "wall=[{shape='sphere', radius=1}]", "source.0.count=20000", "source.0.respawn=true",
                       "source.0.velocity={distribution='maxwellian', temperature=1}", "source.0.power=1", "run.dt=0.1",
                       "run.steps=35"}));
        LARMOR_NEAR(load.power, 1.0, 0.02);
    }

    void birthsThatComeInWavesAreSharedRightly() {
        // A near disc takes (1 − cos 45°)/2. The rest all reach the sphere together, at each whole time.
        Simulation simulation = start(unitScene(
            {"field=[]", "wall=[{shape='plane', center=[0, 0, 0.05], radius=0.05}, {shape='sphere', radius=1}]",
             "source.0.count=20000", "source.0.respawn=true", "source.0.rate=1",
             "source.0.velocity={distribution='isotropic', energy=0.5}", "run.dt=0.05"}));
        for (const Count steps : {21, 5, 13, 22}) {
            simulation.advance(steps);
            LARMOR_NEAR(simulation.loads()->read(0).rate, 0.14645, 0.008);
            LARMOR_NEAR(simulation.loads()->read(1).rate, 0.85355, 0.012);
        }
    }

    void respawnedParticlesThatStayForEverKeepTheirShare() {
        // An isotropic source sends (1 − cos 60°)/2 at this disc, and the rest never ends.
        const WallLoad load = loadAtEnd(
            unitScene({"field=[]", "wall=[{shape='plane', center=[0, 0, 1], radius='sqrt(3)'}]", "source.0.count=20000",
                       "source.0.respawn=true", "source.0.rate=1",
                       "source.0.velocity={distribution='isotropic', energy=0.5}", "run.dt=0.1", "run.steps=35"}));
        LARMOR_NEAR(load.rate, 0.25, 0.01);
    }

    void aCentreBringsTheEnergyOfItsDriftToADetector() {
        const WallLoad load = loadAtEnd(unitScene(
            {"wall=[{shape='plane', center=[50, 0, 0], normal=[1, 0, 0], action='count'}]", "field.0.E=[0, 2, 0]",
             "source.0.velocity=[0, 0, 1]", "source.0.rate=1", "run={duration=40, pusher='guiding-centre'}"}));
        LARMOR_NEAR(load.power, (1 + 2 * 2) / 2.0, 1e-6);
    }

    void oneHitOnASliverIsNotThePeak() {
        const Triangles floor{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1e-4, 0}}, {{0, 1, 2}, {0, 3, 1}}};
        std::string table = "x,y,z,vx,vy,vz\n0.1,-5e-5,1,0,0,-1\n";
        for (int i = 0; i < 99; ++i) table += "0.2,0.2,1,0,0,-1\n";
        shell_->write("p.csv", table);
        const WallLoad load = loadAtEnd(unitScene({"field=[]", "wall=[{" + meshKeys(floor) + "}]", "run.dt=0.3",
                                                   fmt::format("source=[{{charge=1, mass=1, power=100, path='{}'}}]",
                                                               shell_->pathOf("p.csv").toStdString())}));
        LARMOR_NEAR(load.density[1], 2e4, 0.01);
        LARMOR_NEAR(load.peak.density, 198.0, 1e-9);
        LARMOR_NEAR(load.peak.error, 2 * std::sqrt(100 * 0.99 * 0.01), 1e-9);  // binomial
    }

    void thePeaksErrorAllowsForTheLuckOfManyFaces() {
        // A sphere round the source is loaded evenly. Its luckiest face is some four of its own errors too high.
        for (const int count : {20'000, 200'000}) {
            const WallLoad load = loadAtEnd(pointSource(
                "shape='sphere', radius=0.5", {"source.0.power=1 kW", fmt::format("source.0.count={}", count)}));
            const double excess = load.peak.density - 1000 / constants::pi;
            LARMOR_NEAR(excess / load.peak.error, 1.0, 0.3);
        }
    }

    void aFlowThatMeansNothingIsRefused() {
        const auto errorOf = [](std::vector<std::string> overrides) {
            overrides.emplace_back("wall=[{shape='sphere', radius=1}]");
            return inputErrorOf([&] { start(unitScene(overrides)); });
        };
        LARMOR_CONTAINS(errorOf({"source.0.power=1", "source.0.rate=1"}), "only one");
        LARMOR_CONTAINS(errorOf({"source.0.current=1", "source.0.charge=0"}), "neutral");
        LARMOR_CONTAINS(errorOf({"source.0.power=1", "source.0.velocity=[0, 0, 0]"}), "at rest");
    }

    void threadsRanksAndACheckpointChangeNoBit() {
        shell_->write("cube.obj", objOf(cubeMesh()));
        shell_->write("s.toml", R"(units = "normalized"
            run = { dt = 0.05, steps = 200 }
            field = [{ type = "uniform", B = [0, 0, 1], E = [0, 0.1, 0.2] }]
            wall = [{ shape = "mesh", path = "cube.obj", name = "vessel" },
                    { shape = "sphere", radius = 0.1, center = [0.3, 0, 0], role = "obstacle" }]
            [[source]]
            charge = 1
            mass = 1
            count = 3000
            power = 7
            respawn = true
            velocity = { distribution = "maxwellian", temperature = 0.3 })");
        const auto run = [&](const QString& folder, const QString& flags, int ranks = 1) {
            QStringList words = QString("run s.toml --json --steps-per-launch 20 --backend %1 --tables %2 %3")
                                    .arg(onCuda() ? "cuda" : "cpu", folder, flags)
                                    .split(' ');
            if (ranks > 1)
                words = QStringList{"--allow-run-as-root", "--oversubscribe", "-n", QString::number(ranks),
                                    QCoreApplication::applicationDirPath() + "/larmor-cli"} +
                        words;
            return shell_->run(ranks > 1 ? QStandardPaths::findExecutable("mpirun") : "larmor-cli", words);
        };
        const auto filesIn = [&](const QString& folder) {
            QByteArray all;
            for (const char* name : {"/vessel.vtp", "/wall 1.vtp"}) {
                if (QFile file(shell_->pathOf(folder + name)); file.open(QIODevice::ReadOnly)) all += file.readAll();
            }
            return all;
        };
        const QJsonValue walls = run("one", "--threads 1 --every 20").json()["walls"];
        QVERIFY(walls[0]["peak_power_density"].toDouble() > 0 && walls[1]["power"].toDouble() > 0);
        QVERIFY(filesIn("one").count("power_density_error") == 2);
        QCOMPARE(run("three", "--threads 3 --every 20").json()["walls"], walls);
        QCOMPARE(filesIn("three"), filesIn("one"));
        const bool hasRanks = LARMOR_HAS_MPI && !QStandardPaths::findExecutable("mpirun").isEmpty();
        QCOMPARE(run("resumed", "--every 20 --checkpoint c --steps 100", hasRanks ? 3 : 1).status, 0);
        QCOMPARE(run("resumed", "--every 20 --checkpoint c --resume", hasRanks ? 2 : 1).json()["walls"], walls);
        QCOMPARE(filesIn("resumed"), filesIn("one"));

        shell_->write("cube.obj", objOf(cubeMesh(2)));
        LARMOR_CONTAINS(run("resumed", "--every 20 --checkpoint c --resume").errors, "the walls differ");
        LARMOR_CONTAINS(run("one", "--checkpoint cube.obj").errors, "cube.obj");
        QCOMPARE(shell_->read("cube.obj").remove('\r'), asQString(objOf(cubeMesh(2))).remove('\r'));
        if (!hasRanks) QSKIP("there is no MPI, so the ranks were not tried");
    }
};

LARMOR_TEST(TestWallLoads, QCoreApplication)
#include "test_wall_loads.moc"
