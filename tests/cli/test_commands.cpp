#include <QFileInfo>
#include <QJsonArray>
#include <csignal>

#include "scene/writer.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

class TestCommands : public QObject {
    Q_OBJECT

    static QStringList runArguments(const QStringList& more) {
        return QStringList{"run", "--backend", onCuda() ? "cuda" : "cpu"} + more;
    }

    Outcome run(const QStringList& arguments) const { return shell_->run("larmor-cli", runArguments(arguments)); }

    std::optional<Shell> shell_;

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }
    void init() { shell_.emplace(); }

    void runReportsInJson() {
        const Outcome outcome = run({"crossed-fields", "--particles", "1e3", "--steps", "200", "--json"});
        QCOMPARE(outcome.status, 0);
        const QJsonObject json = outcome.json();
        QCOMPARE(json.keys(), (QStringList{"alive",
                                           "backend",
                                           "device",
                                           "dt",
                                           "imports",
                                           "left_map",
                                           "lost",
                                           "lost_fraction",
                                           "lost_fraction_error",
                                           "measures",
                                           "particles",
                                           "precision",
                                           "push_seconds",
                                           "pushes_per_second",
                                           "ranks",
                                           "respawned",
                                           "steps",
                                           "stopped",
                                           "time",
                                           "waiting",
                                           "walls",
                                           "warnings",
                                           "weight"}));
        QCOMPARE(json["backend"], onCuda() ? "cuda" : "cpu");
        QCOMPARE(json["precision"], "float64");
        QCOMPARE(json["alive"], 1000);
        QCOMPARE(json["time"], 0.2);
        LARMOR_NEAR(json["pushes_per_second"].toDouble() * json["push_seconds"].toDouble(), 2e5, 1e-6);
    }

    void snapshotsStartAtStepZeroAndEndAtTheEnd() {
        shell_->write("s.toml", writeScene(protonScene({"run.dt=1e-9", "source.0.count=2"})));
        QCOMPARE(run({"s.toml", "--steps", "10", "--every", "4", "-o", "out.csv"}).status, 0);
        const QList<QStringList> rows = shell_->rowsOf("out.csv");
        QCOMPARE(rows[0].join(','), "id,source,status,t,x,y,z,vx,vy,vz,energy");
        QCOMPARE(rows.size(), 9);
        for (int i = 0; i < 8; ++i) {
            const QStringList& row = rows[1 + i];
            QCOMPARE(row.first(3), (QStringList{QString::number(i % 2), "0", "alive"}));
            LARMOR_NEAR(row[3].toDouble(), std::min(i / 2 * 4, 10) * 1e-9, 1e-23);
            LARMOR_NEAR(std::hypot(row[7].toDouble(), row[8].toDouble()), 1e6, 1e-8);
            LARMOR_NEAR(row[10].toDouble(), 5219.84246, 1e-4);  // ½mv² in eV
        }
    }

    void velocitiesAreNotProperVelocities() {
        shell_->write("s.toml",
                      writeScene(unitScene({"run.relativistic=true", "source.0.velocity.0=0.6", "run.steps=0"})));
        QCOMPARE(run({"s.toml", "-o", "out.csv"}).status, 0);
        LARMOR_NEAR(shell_->rowsOf("out.csv")[1][7].toDouble(), 0.6, 1e-15);
        LARMOR_NEAR(shell_->rowsOf("out.csv")[1][10].toDouble(), 0.25, 1e-15);
    }

    void lostParticlesKeepTheirReason() {
        shell_->write("s.toml", writeScene(unitScene({"field.0.B.2=1e-30*sqrt(1-x)", "run.dt=0.25", "run.steps=10"})));
        const Outcome outcome = run({"s.toml", "-o", "out.csv", "--json"});
        QCOMPARE(outcome.json()["lost"], 1);
        LARMOR_CONTAINS(outcome.errors, "warning: 1 particle was lost");
        QCOMPARE(shell_->rowsOf("out.csv")[1].mid(2, 3), (QStringList{"non-finite", "1", "1"}));
    }

    void wrongInputExitsWithTwoAndKeepsTheOldFile() {
        shell_->write("bad.toml", "[run]\nstep = 1\n");
        shell_->write("out.csv", "precious");
        const std::vector<std::pair<QStringList, const char*>> cases{
            {{"bad.toml"}, "bad.toml, line 2, column 1: run.step: unknown key"},
            {{"missing.toml"}, "no such scene file"},
            {{"exb-drift", "--particles", "1e12"}, "would fit"},
            {{"exb-drift", "--particles", "0"}, "--particles"},
            {{"exb-drift", "--block-size", "2048"}, "limit"},
            {{"exb-drift", "--steps", "1e12", "--every", "1"}, "free on this disk"},
            {{"exb-drift", "--set", "source=[]"}, "no particles"},
            {{"exb-drift", "--frobnicate"}, "--frobnicate"}};
        for (const auto& [arguments, message] : cases) {
            const Outcome outcome = run(arguments + QStringList{"-o", "out.csv"});
            LARMOR_CONTAINS(outcome.errors, message);
            QCOMPARE(outcome.status, 2);
            QCOMPARE(outcome.output, "");
        }
        QCOMPARE(shell_->read("out.csv"), "precious");
        QVERIFY(!QFile::exists(shell_->pathOf("out.incomplete.csv")));
    }

    void aFailedWriteExitsWithOne() {
        for (const auto& [path, message] :
             {std::pair("/dev/full", "No space left"), {"nowhere/out.csv", "No such file"}}) {
            const Outcome outcome = run({"exb-drift", "--steps", "1", "-o", path});
            LARMOR_CONTAINS(outcome.errors, message);
            QCOMPARE(outcome.status, 1);
        }
    }

    void interruptingKeepsWhatWasWritten() {
        shell_->write("out.csv", "precious");
        QProcess process;
        shell_->start(process, "larmor-cli",
                      runArguments({"exb-drift", "--steps", "1e12", "--every", "1e11", "-o", "out.csv"}));
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo(shell_->pathOf("out.incomplete.csv")).size() > 2000000, 60000);
        QCOMPARE(kill(pid_t(process.processId()), SIGINT), 0);
        const Outcome outcome = Shell::finish(process);
        QCOMPARE(outcome.status, 1);
        LARMOR_CONTAINS(outcome.errors, "incomplete; 20,000 rows kept in out.incomplete.csv");
        QCOMPARE(shell_->rowsOf("out.incomplete.csv").size(), 20001);
        QCOMPARE(shell_->read("out.csv"), "precious");
    }

    void cudaIsNeverAQuietFallback() {
        shell_->environment.insert("CUDA_VISIBLE_DEVICES", "");
        const Outcome insisting = shell_->run("larmor-cli", {"run", "crossed-fields", "--backend", "cuda"});
        QCOMPARE(insisting.status, 1);
        const QString reason =
            shell_->run("larmor-cli", {"info", "--json"}).json()["cuda"].toObject()["reason"].toString();
        QVERIFY(!reason.isEmpty());
        LARMOR_CONTAINS(insisting.errors, reason);
        const Outcome automatic = shell_->run("larmor-cli", {"run", "crossed-fields", "--json"});
        QCOMPARE(automatic.json()["backend"], "cpu");
        LARMOR_CONTAINS(automatic.errors, reason);
    }

    void fieldGivesTheSumAtAPointAndTime() {
        const QJsonObject json =
            shell_
                ->run("larmor-cli", {"field", "radiation-belts", "--at=-10 Re,min(0, 1),0", "--time", "2 ms", "--set",
                                     "field.1.E.0=3*t", "--set", "parameters.Bz=1 nT", "--json"})
                .json();
        LARMOR_NEAR(json["B"][2].toDouble(), 32e-9, 1e-20);
        LARMOR_NEAR(json["E"][0].toDouble(), 6e-3, 1e-17);
        QCOMPARE(shell_->run("larmor-cli", {"field", "radiation-belts", "--at=0,0,0"}).status, 1);
        QCOMPARE(shell_->run("larmor-cli", {"field", "radiation-belts", "--at=1,2"}).status, 2);
    }

    void aDecimalCommaLocaleChangesNothing() {
        if (!shell_->useDecimalComma()) QSKIP("the system has no locale sources");
        shell_->write("s.toml",
                      "units = 'normalized'\nrun = {dt = 9.8e-2, steps = 1}\nsource = [{charge = 1, mass = 1}]");
        QCOMPARE(run({"s.toml", "-o", "out.csv"}).status, 0);
        QCOMPARE(shell_->rowsOf("out.csv")[1][3], "0.098");
    }
};

LARMOR_TEST(TestCommands, QCoreApplication)
#include "test_commands.moc"
