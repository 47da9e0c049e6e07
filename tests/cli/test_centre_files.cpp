#include <QStandardPaths>

#include "scene/writer.h"
#include "simulation/as_centres.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// Guiding centres in sources' files, in output and in checkpoints.
class TestCentreFiles : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void threadsRanksAndACheckpointChangeNoBit() {
        const Shell shell;
        shell.write("s.toml", R"toml(run = { pusher = "guiding-centre", steps = 96 }
            field = [{ path = "builtin:double-null.geqdsk" }]
            wall = [{ shape = "limiter" }]
            collision = [{ type = "coulomb", species = "electron", density = "1e22*(1.1 - psi)", temperature = "1 keV" }]
            [[source]]
            species = "deuteron"
            count = 300
            position = { shape = "flux", psi = [0.7, 0.95] }
            velocity = { distribution = "isotropic", energy = "200 keV" })toml");
        const auto run = [&](const QString& flags, int ranks = 1) {
            QStringList words = QString("run s.toml --json --every 48 --backend %1 %2")
                                    .arg(onCuda() ? "cuda" : "cpu", flags)
                                    .split(' ');
            if (ranks > 1)
                words = QStringList{"--allow-run-as-root", "--oversubscribe", "-n", QString::number(ranks),
                                    QCoreApplication::applicationDirPath() + "/larmor-cli"} +
                        words;
            return shell.run(ranks > 1 ? QStandardPaths::findExecutable("mpirun") : "larmor-cli", words).json();
        };
        const QJsonObject whole = run("--threads 1 -o whole.csv");
        QVERIFY(whole["to_guiding_centre"].toInt() > 0 && whole["lost"].toInt() > 0);
        const bool hasRanks = LARMOR_HAS_MPI && !QStandardPaths::findExecutable("mpirun").isEmpty();
        QCOMPARE(run("-o parts.csv --checkpoint c --steps 48", hasRanks ? 3 : 1)["steps"].toInt(), 48);
        QCOMPARE(run("-o parts.csv --checkpoint c --resume")["to_full_orbit"], whole["to_full_orbit"]);
        QCOMPARE(shell.read("parts.csv"), shell.read("whole.csv"));
        if (!hasRanks) QSKIP("there is no MPI, so the ranks were not tried");
    }

    void aListedParticleBecomesItsCentre() {
        // At the origin with v = x̂ in B = ẑ, it circles (0, −1, 0).
        const Shell shell;
        shell.write("p.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0.5\n");
        const Particle<double> end = endOf(unitScene(asCentres(
            {"source.0={charge=1, mass=1, path='" + shell.pathOf("p.csv").toStdString() + "'}", "run={duration=10}"})));
        LARMOR_NEAR(end.x, (Vec3d{0, -1, 5}), 1e-12);
    }

    void aRunGoesOnFromItsOutput() {
        // As above. The second source stays a full orbit, so the output has both kinds of row.
        const Shell shell;
        shell.write("p.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0.5\n");
        const auto sceneFrom = [&](const QString& file, const std::string& first, const std::string& second) {
            const std::string source = "charge=1, mass=1, path='" + shell.pathOf(file).toStdString() + "'";
            return unitScene(
                asCentres({fmt::format("source=[{{{0}{1}}}, {{{0}{2}, full_orbit=true}}]", source, first, second),
                           "run={duration=10, tolerance=1e-5, precision='float64'}"}));
        };
        shell.write("first.toml", writeScene(sceneFrom("p.csv", "", "")));
        for (const QString output : {"end.csv", "end.h5"}) {
            QCOMPARE(shell.run("larmor-cli", {"run", "first.toml", "-o", output}).status, 0);
            const bool text = output.endsWith("csv");
            const std::string centre = text ? ", group='0'" : ", group='source'",
                              orbit = text ? ", group='1'" : ", group='source_2'";
            const std::vector<ParticleRecord> ends = recordsAtEnd(sceneFrom(output, centre, orbit));
            LARMOR_NEAR(ends[0].state.x, (Vec3d{0, -1, 10}), 1e-9);
            LARMOR_NEAR(ends[1].state.x, (Vec3d{std::sin(20.0), std::cos(20.0) - 1, 10}), 1e-3);

            Scene swapped = sceneFrom(output, orbit, centre);
            const std::vector<ParticleRecord> others = recordsAtEnd(swapped);
            LARMOR_NEAR(others[0].state.x, (Vec3d{0, -1, 10}), 1e-3);
            LARMOR_NEAR(length(others[1].state.x - Vec3d{0, -1, 10}), 1.0, 1e-3);
            swapped.run.guidingCentres = false;
            LARMOR_CONTAINS(inputErrorOf([&] { buildModel(swapped); }), "these are guiding centres");
        }
        shell.write("bad.csv", "x,y,z,vx,vy,vz,centre\n0,0,0,1,0,0,2\n");
        LARMOR_CONTAINS(inputErrorOf([&] { buildModel(sceneFrom("bad.csv", "", "")); }), "line 2");
    }
};

LARMOR_TEST(TestCentreFiles, QCoreApplication)
#include "test_centre_files.moc"
