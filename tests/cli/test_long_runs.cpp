#include <QStandardPaths>
#include <csignal>
#include <random>

#include "formats/fixtures.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// Series, checkpoints and ranks. The scene s.toml has a map, walls, weights, late starts and rebirths.
class TestLongRuns : public QObject {
    Q_OBJECT

    static QStringList command(const QString& flags) {
        return QStringList{"run", "s.toml", "--backend", onCuda() ? "cuda" : "cpu", "--steps-per-launch", "50"} +
               flags.split(' ');
    }

    Outcome run(const QString& flags) const { return shell_->run("larmor-cli", command(flags)); }

    static QStringList job(int ranks, const QString& flags) {
        return QStringList{"--allow-run-as-root", "--oversubscribe", "-n", QString::number(ranks),
                           QCoreApplication::applicationDirPath() + "/larmor-cli"} +
               command(flags);
    }

    Outcome runRanks(int ranks, const QString& flags) const { return shell_->run(mpirun_, job(ranks, flags)); }

    /// All that one folder of tables holds.
    QString tablesIn(const QString& folder) const {
        QString all;
        for (const QString& name : QDir(shell_->pathOf(folder)).entryList(QDir::Files))
            all += name + shell_->read(folder + "/" + name);
        return all;
    }

    std::optional<Shell> shell_;
    QString mpirun_ = LARMOR_HAS_MPI ? QStandardPaths::findExecutable("mpirun") : "";

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void init() {
        shell_.emplace().write("b.csv", cubeTable([](const Vec3d& p) { return Vec3d{p.y, 0.3, 4 + p.x}; }));
        std::string listed = "x,y,z,vx,vy,vz,weight\n";
        for (int i = 0; i < 37; ++i)
            listed += fmt::format("0,0,0,0.5,{},{},{}\n", 0.01 * i, 1e-3 * (i - 10), 1 + i % 3);
        shell_->write("p.csv", listed);
        shell_->write("s.toml", R"(units = "normalized"
            run = { dt = 0.01, steps = 1000, stop = "z < -0.06 && q < 0" }
            tally = [{ name = "stay", weight = "vx", axes = [{ of = "z", bins = 9 }, { of = "pitch", bins = 3 }] },
                     { name = "gate", wall = 1, axes = [{ of = "t", range = [0, 8] }] }]
            field = [{ type = "file", path = "b.csv" }]
            wall = [{ shape = "plane", center = [0, 0, 0.5] }, { shape = "plane", normal = [1, 0, 0], action = "count" }]
            measure = [{ name = "drift", statistic = "rate", of = "z" }, { name = "turn", statistic = "period", wall = 1 }]
            [[source]]
            charge = 1
            mass = 1
            count = 200
            velocity = { distribution = "maxwellian", temperature = 0.1 }
            emit_over = 3
            respawn = true
            [[source]]
            path = "p.csv"
            charge = -1
            mass = 2)");
    }

    void aSubsetKeepsWholeOrbits() {
        QCOMPARE(run("-o all.csv --every 500").status, 0);
        QCOMPARE(run("-o some.csv --every 500 --ids 236,5-7,6").status, 0);
        QCOMPARE(run("-o even.csv --sample 3").status, 0);
        const QList<QStringList> all = shell_->rowsOf("all.csv");
        QList<QStringList> expected{all[0]};
        for (const int start : {1, 238, 475}) expected << all.mid(start + 5, 3) << all[start + 236];
        QCOMPARE(shell_->rowsOf("some.csv"), expected);
        QCOMPARE(shell_->rowsOf("even.csv"), (QList<QStringList>{all[0], all[475], all[475 + 79], all[475 + 158]}));
        QCOMPARE(all[0].last() + all.last().last(), "weight1");
        QCOMPARE(run("-o most.csv --sample 130").status, 0);
        const QList<QStringList> most = shell_->rowsOf("most.csv").mid(1);
        QCOMPARE(most.size(), 130);
        for (int i = 0; i < 130; ++i) LARMOR_NEAR(most[i][0].toDouble(), i * 237.0 / 130, 2.5);
        LARMOR_CONTAINS(run("-o p.csv").errors, "a file that the scene reads");
        LARMOR_CONTAINS(run("-o x.csv --ids 237").errors, "there is no particle 237");
        LARMOR_CONTAINS(run("-o x.vtk").errors, ".csv, .h5 (openPMD) or .pvd (VTK)");

        QCOMPARE(
            shell_->run("larmor-cli", command("-o again.csv --every 500").replaceInStrings("s.toml", "all.csv.toml"))
                .status,
            0);
        QCOMPARE(shell_->read("again.csv"), shell_->read("all.csv"));
    }

    void anUltrarelativisticEnergyComesBack() {
        shell_->write("s.toml",
                      "source = [{species='electron', velocity={distribution='beam', energy='50 TeV'}}]\nrun = "
                      "{steps=0, dt='1 ns'}");
        QCOMPARE(run("-o fast.csv").status, 0);
        QCOMPARE(run("--set source=[{species='electron',path='fast.csv'}] -o again.csv").status, 0);
        LARMOR_NEAR(shell_->rowsOf("again.csv")[1][10].toDouble() / 50e12, 1, 1e-12);
    }

    void outputComesBackAsASource() {
        QCOMPARE(run("-o first.csv").status, 0);
        QList<QStringList> expected = shell_->rowsOf("first.csv").mid(201);
        expected.removeIf([](const QStringList& row) { return row[2] != "alive"; });
        QVERIFY(expected.size() > 5 && expected.size() < 37);
        QCOMPARE(run("-o first.h5 --every 400 --set source.1.name=heavy").status, 0);
        for (const char* source : {"path='first.h5',group='heavy'", "path='first.csv',group=1,charge=-1,mass=2"}) {
            QCOMPARE(run(QString("-o second.csv --steps 0 --set measure=[] --set source=[{%1}]").arg(source))
                         .errors.count("field.0"),
                     1);
            const QList<QStringList> found = shell_->rowsOf("second.csv").mid(1);
            QCOMPARE(found.size(), expected.size());
            for (int i = 0; i < found.size(); ++i) QCOMPARE(found[i].mid(4), expected[i].mid(4));
            QFile::remove(shell_->pathOf("second.csv"));
        }
    }

    void particlesWithTheirOwnStepsResumeAndShareOutToTheBit() {
        const QString flags =
            "--set run.dt=auto --set field.0.scale=1+t/9 --steps 700 --steps-per-launch 10 --details -o ";
        QCOMPARE(run(flags + "whole.csv").status, 0);
        QProcess killed;
        shell_->start(killed, "larmor-cli",
                      command(flags + "parts.csv --checkpoint c.ckpt --checkpoint-every 10 --threads 1"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(shell_->pathOf("c.ckpt")), 60'000);
        killed.kill();
        killed.waitForFinished();
        LARMOR_CONTAINS(run(flags + "parts.csv --checkpoint c.ckpt --resume").errors, "going on from step");
        QCOMPARE(shell_->read("parts.csv"), shell_->read("whole.csv"));
        if (mpirun_.isEmpty()) return;
        QCOMPARE(runRanks(3, flags + "shared.csv").status, 0);
        QCOMPARE(shell_->read("shared.csv"), shell_->read("whole.csv"));
    }

    void aRunKilledAtAnyMomentEndsTheSame() {
        const QString flags = "--steps 3000 --every 100 --details --json -o %1.csv --tables %1";
        QElapsedTimer clock;
        clock.start();
        const QJsonObject plain = run(flags.arg("alone")).json();
        const qint64 whole = clock.elapsed();
        std::mt19937 random(7);
        const QStringList resuming = command(flags.arg("killed") + " --checkpoint c --checkpoint-every 100 --resume");
        for (int kill = 0; kill < 5; ++kill) {
            const QDateTime last = QFileInfo(shell_->pathOf("c")).lastModified();
            QProcess process;
            shell_->start(process, "larmor-cli", resuming);
            while (QFileInfo(shell_->pathOf("c")).lastModified() == last && !process.waitForFinished(1)) {
            }
            if (!process.waitForFinished(int(random() % (whole / 30 + 1))))
                ::kill(pid_t(process.processId()), kill == 2 ? SIGTERM : SIGKILL);
            Shell::finish(process);
        }
        const Outcome resumed = shell_->run("larmor-cli", resuming);
        LARMOR_CONTAINS(resumed.errors, "going on from step");
        QCOMPARE(shell_->read("killed.csv"), shell_->read("alone.csv"));
        QCOMPARE(tablesIn("killed"), tablesIn("alone"));
        for (const char* key : {"lost", "respawned", "walls", "measures"}) QCOMPARE(resumed.json()[key], plain[key]);
    }

    void aFinishedRunGoesFurther() {
        for (const QString suffix : {"csv", "pvd"}) {
            const QString flags = "--every 200 -o " + suffix + "." + suffix;
            const auto result = [&] {
                return shell_->read(suffix + "." + suffix) + tablesIn("pvd_data").section("step_1000", 1);
            };
            QCOMPARE(run(flags).status, 0);
            const QString expected = result();
            QCOMPARE(run(flags + " --steps 500 --checkpoint c").status, 0);
            LARMOR_CONTAINS(run(flags + " --checkpoint c --resume").errors, "going on from step 500");
            QCOMPARE(result(), expected);
        }
    }

    void aCheckpointOfAnotherRunIsRefused() {
        QCOMPARE(run("--steps 100 --every 50 -o a.csv --checkpoint c").status, 0);
        const auto refusal = [&](const QString& flags) {
            const Outcome outcome = run("--every 50 -o a.csv --checkpoint c --resume " + flags);
            return outcome.status == 2 ? outcome.errors : "";
        };
        LARMOR_CONTAINS(refusal("--set run.dt=0.02"), "dt was 0.01, and is now 0.02");
        LARMOR_CONTAINS(refusal("--particles 100"), "sources");
        LARMOR_CONTAINS(refusal("--steps 50"), "beyond the run's end");
        shell_->write("a.csv", shell_->read("a.csv").replace("alive", "ALIVE").toStdString());
        LARMOR_CONTAINS(refusal("--json"), "is gone, or has changed");
        shell_->write("b.csv", shell_->read("b.csv").replace("0.3", "0.4").toStdString());
        LARMOR_CONTAINS(refusal("--json"), "the fields, or their files, differ");
        QFile::resize(shell_->pathOf("c"), 5000);
        LARMOR_CONTAINS(refusal("--json"), "cut short");
        LARMOR_CONTAINS(run("--checkpoint s.toml").errors, "this is the scene");
        shell_->write("notes", "precious");
        LARMOR_CONTAINS(run("--checkpoint notes").errors, "not a checkpoint");
    }

    void ranksGiveIdenticalParticles() {
        if (mpirun_.isEmpty()) QSKIP("there is no MPI");
        const QString flags = "--every 250 --json -o %1.csv --tables %1";
        const QJsonObject plain = run(flags.arg(0)).json();
        for (const int ranks : {1, 2, 3}) {
            const Outcome outcome = runRanks(ranks, flags.arg(ranks));
            QVERIFY2(outcome.json()["ranks"] == ranks, qPrintable(outcome.errors));
            for (const char* key : {"lost", "alive", "lost_fraction", "respawned", "walls", "measures"})
                QCOMPARE(outcome.json()[key], plain[key]);
            for (const QString name :
                 {"%1.csv", "%1/all-hits.csv", "%1/section.csv", "%1/lost.csv", "%1/phase-space.csv"})
                QCOMPARE(shell_->read(name.arg(ranks)), shell_->read(name.arg(0)));
            const auto energy = [&](int folder) {
                return shell_->rowsOf(QString("%1/energy.csv").arg(folder)).last()[1].toDouble();
            };
            LARMOR_NEAR(energy(ranks), energy(0), 1e-13);
        }
    }

    void aCheckpointServesAnyNumberOfRanks() {
        if (mpirun_.isEmpty()) QSKIP("there is no MPI");
        QCOMPARE(run("-o alone.csv").status, 0);
        QCOMPARE(runRanks(3, "-o shared.csv --steps 500 --checkpoint c").status, 0);
        QCOMPARE(runRanks(2, "-o shared.csv --checkpoint c --resume").status, 0);
        QCOMPARE(shell_->read("shared.csv"), shell_->read("alone.csv"));
        const Outcome failed = runRanks(2, "-o nowhere/x.csv");
        QCOMPARE(failed.status, 1);
        LARMOR_CONTAINS(failed.errors, "rank 0 of 2");
    }

    void aRankThatDiesEndsTheJobAndLeavesItsCheckpoint() {
        if (mpirun_.isEmpty()) QSKIP("there is no MPI");
        QProcess process;
        shell_->start(process, mpirun_, job(2, "--steps 1e9 --checkpoint c --checkpoint-every 100"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(shell_->pathOf("c")), 60000);
        QFile children(QString("/proc/%1/task/%1/children").arg(process.processId()));
        QVERIFY(children.open(QIODevice::ReadOnly));
        const pid_t rank = children.readAll().trimmed().split(' ').last().toInt();
        QVERIFY(rank > 0);
        ::kill(rank, SIGKILL);
        const Outcome ended = Shell::finish(process);
        QVERIFY(ended.status != 0);
        LARMOR_CONTAINS(ended.errors + ended.output, "Killed");
        // The other rank may outlive mpirun by a moment, and holds the lock until then.
        QTRY_VERIFY_WITH_TIMEOUT(run("--steps 1 --checkpoint c --resume").errors.contains("beyond the run's end"),
                                 30000);
    }
};

LARMOR_TEST(TestLongRuns, QCoreApplication)
#include "test_long_runs.moc"
