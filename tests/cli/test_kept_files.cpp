#include <QDirIterator>
#include <csignal>

#include "formats/fixtures.h"
#include "scene/writer.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// No command replaces a file that the user, or another run, still needs.
class TestKeptFiles : public QObject {
    Q_OBJECT

    static QStringList command(const QString& words) { return ("run --backend cpu " + words).split(' '); }
    Outcome run(const QString& words) const { return shell_->run("larmor-cli", command(words)); }

    QMap<QString, QString> everyFile() const {
        QMap<QString, QString> files;
        const QDir folder(shell_->pathOf(""));
        for (QDirIterator each(folder.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             each.hasNext();) {
            const QString name = folder.relativeFilePath(each.next());
            files[name] = shell_->read(name);
        }
        return files;
    }

    /// A run that goes on until it is stopped.
    bool beginEndless(QProcess& process, const QString& flags, const QString& awaited) const {
        shell_->start(process, "larmor-cli", command("beam.toml --steps 1000000000000 " + flags));
        return QTest::qWaitFor([&] { return QFile::exists(shell_->pathOf(awaited)); }, 60000);
    }

    std::optional<Shell> shell_;

private Q_SLOTS:
    void init() {
        shell_.emplace().write("beam.toml", writeScene(unitScene({"run={dt=0.1, steps=10}"})));
        for (const char* name : {"map.csv", "energy.csv"})
            shell_->write(name, cubeTable([](const Vec3d& /*at*/) { return Vec3d{0, 0, 1}; }));
        shell_->write("out.incomplete.csv", "x,vx\n0,1\n");
        shell_->write("fixed.csv", "precious");
        QFile::setPermissions(shell_->pathOf("fixed.csv"), QFile::ReadOwner);
        QFile::link("map.csv", shell_->pathOf("link.csv"));
    }

    void aClashIsRefusedBeforeAnythingIsWritten_data() {
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* words, const char* cause) { QTest::newRow(words) << cause; };
        row("beam.toml -o beam", "would replace");
        row("magnetic-mirror -o beam", "would replace");
        row("map.csv -o ./link.csv", "would replace");
        row("map.csv --scan run.steps=1,2 -o map.csv", "would replace");
        row("beam.toml --set field=[{path='energy.csv'}] --scan field.0.path=energy.csv,map.csv -o map.csv",
            "would replace");
        row("beam.toml --only-lost -o lost.csv --tables .", "a plot's table");
        row("energy.csv --tables .", "a plot's table");
        row("beam.toml --set source=[{path='out.incomplete.csv',charge=1,mass=1}] -o out.csv",
            "while it is unfinished");
        row("beam.toml -o a.csv --checkpoint a.csv.toml", "the checkpoint");
        row("beam.toml -o a.csv --checkpoint a.csv", "the checkpoint");
        row("beam.toml -o fixed.csv", "read-only");
        row("beam.toml --steps 100000000000 --every 1 -o a.h5", "free on this disk");
    }

    void aClashIsRefusedBeforeAnythingIsWritten() {
        QFETCH(QString, cause);
        const QMap<QString, QString> before = everyFile();
        const Outcome outcome = run(QTest::currentDataTag());
        QCOMPARE(outcome.status, 2);
        LARMOR_CONTAINS(outcome.errors, cause);
        QVERIFY(everyFile() == before);
    }

    void aRunReplacesItsOwnEarlierFiles() {
        for (const char* name : {"a", "a.csv", "a.h5", "a.pvd"}) {
            for (int time = 0; time < 2; ++time) QCOMPARE(run(QString("beam.toml --tables t -o ") + name).status, 0);
        }
    }

    void aSecondRunToOneFileIsRefused() {
        for (const QString kind : {"csv", "h5", "pvd"}) {
            QProcess first;
            QVERIFY(beginEndless(first, "-o a." + kind, "a.incomplete." + kind));
            const Outcome second = run("beam.toml -o a." + kind);
            first.kill();
            first.waitForFinished();
            QCOMPARE(second.status, 2);
            LARMOR_CONTAINS(second.errors, "another");
            QCOMPARE(run("beam.toml -o a." + kind).status, 0);  // a lock dies with its process
        }
    }

    void anInterruptedRunKeepsItsOutputUntilItIsResumed() {
        QProcess first;
        QVERIFY(beginEndless(first, "--every 1000000000000 -o a.csv --checkpoint c", "a.incomplete.csv"));
        kill(pid_t(first.processId()), SIGINT);
        Shell::finish(first);
        const QMap<QString, QString> before = everyFile();
        LARMOR_CONTAINS(before["a.incomplete.csv"], "alive");
        LARMOR_CONTAINS(run("beam.toml -o a.csv").errors, "Finish it with --resume");
        QVERIFY(everyFile() == before);
        QFile::remove(shell_->pathOf("c"));
        QCOMPARE(run("beam.toml -o a.csv").status, 0);
    }
};

LARMOR_TEST(TestKeptFiles, QCoreApplication)
#include "test_kept_files.moc"
