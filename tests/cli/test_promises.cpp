
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <filesystem>

#include "lab/report_file.h"
#include "media/picture_file.h"
#include "scene/loader.h"
#include "scene/writer.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// Those inside another are named as in "walls.name".
QStringList keysOf(const QJsonValue& value, const QString& prefix = "") {
    QStringList keys;
    for (const QJsonValue item : value.toArray()) keys += keysOf(item, prefix);
    const QJsonObject object = value.toObject();
    for (const QString& key : object.keys()) keys << prefix + key << keysOf(object[key], prefix + key + ".");
    return keys;
}

}  // namespace

/// What users have saved or scripted goes on working. The files of data/format-1 must never change.
class TestPromises : public QObject {
    Q_OBJECT

    std::optional<Shell> shell_;

    std::string pathOf(const QString& name) const { return shell_->pathOf(name).toStdString(); }

    Outcome resume() const {
        return shell_->run(
            "larmor-cli",
            QProcess::splitCommand(u"run gyration.toml --steps 100 -o gyration.csv --every 20 --tables tables "
                                   "--measure --checkpoint gyration.ckpt --resume --json"));
    }

private Q_SLOTS:
    void init() {
        shell_.emplace();
        std::filesystem::copy("tests/data/format-1", pathOf(""), std::filesystem::copy_options::recursive);
    }

    void scenesOpenWhole() {
        for (const QString name : {"every-key.toml", "every-model.toml"}) {
            saveScene(loadScene(pathOf(name)), pathOf("again.toml"));
            const QStringList again = shell_->read("again.toml").split('\n');
            for (const QString& line : shell_->read(name).split('\n'))
                QVERIFY2(line.startsWith("format") || again.contains(line), qPrintable(line));
            const Outcome outcome = shell_->run("larmor-cli", {"run", name, "--steps", "1"});
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        }
    }

    void picturesAndOutputGiveBackTheirScenes() {
        const Scene original = loadScene(pathOf("gyration.toml"));
        for (const char* name : {"gyration.png", "gyration.h5"}) {
            const Scene scene = loadSceneOrPicture(pathOf(name));
            QVERIFY(scene.fields == original.fields && scene.sources == original.sources &&
                    scene.walls == original.walls);
        }
    }

    void aCheckpointGoesOn() {
        const Outcome outcome = resume();
        LARMOR_CONTAINS(outcome.errors, "going on from step 60");
        QCOMPARE(outcome.json()["lost"], 1);
        LARMOR_NEAR(outcome.json()["measures"][0]["measured"].toDouble(), 0.5, 1e-12);
        const QList<QStringList> rows = shell_->rowsOf("gyration.csv");
        QCOMPARE(rows.size(), 1 + 2 * 6);
        const QStringList &helix = rows[11], &absorbed = rows[12];
        LARMOR_NEAR((Vec3d{helix[4].toDouble(), helix[5].toDouble(), helix[6].toDouble()}),
                    (Vec3d{std::sin(1.0), std::cos(1.0) - 1, 0.5}), 2e-5);
        LARMOR_NEAR(absorbed[3].toDouble(), 0.5, 1e-9);
        QCOMPARE(shell_->rowsOf("tables/energy.csv").size(), 1 + 101);
    }

    void aCheckpointOfEveryKindOfStateGoesOnWhole() {
        const auto run = [&](const QString& folder, const QString& more) {
            return shell_->run("larmor-cli",
                               QProcess::splitCommand(QString("run every-state/scene.toml --every 4 --details "
                                                              "--measure --json -o %1/out.csv --tables %1/tables ")
                                                          .arg(folder) +
                                                      more));
        };
        QDir(shell_->pathOf("")).mkdir("unbroken");
        run("unbroken", "--steps 40");
        std::filesystem::copy(pathOf("every-state"), pathOf("whole"), std::filesystem::copy_options::recursive);
        const QJsonObject whole = run("whole", "--steps 40 --checkpoint whole/run.ckpt --resume").json();
        // From format 1, and then from the format 2 that this leaves.
        LARMOR_CONTAINS(run("every-state", "--steps 20 --checkpoint every-state/run.ckpt --resume").errors,
                        "going on from step 10");
        const Outcome resumed = run("every-state", "--steps 40 --checkpoint every-state/run.ckpt --resume");
        LARMOR_CONTAINS(resumed.errors, "going on from step 20");
        for (const char* key : {"lost", "alive", "waiting", "respawned", "walls"})
            QCOMPARE(resumed.json()[key], whole[key]);
        QVERIFY(whole["lost"] == 4 && whole["respawned"].toInt() > 2);
        LARMOR_NEAR(resumed.json()["measures"][0]["measured"].toDouble(), whole["measures"][0]["measured"].toDouble(),
                    1e-12);
        // 0.1.0 respawned on whole steps, so only the second source can end as in a run of today's. Particle 0 was
        // last born at t = 1.5 then, and each of its lives since has been as long as its first.
        const QList<QStringList> last = shell_->rowsOf("whole/out.csv").last(6),
                                 unbroken = shell_->rowsOf("unbroken/out.csv").last(6);
        for (int row = 2; row < 6; ++row) {
            for (int i = 3; i < 11; ++i) LARMOR_NEAR(last[row][i].toDouble(), unbroken[row][i].toDouble(), 1e-12);
        }
        const double life = unbroken[0][13].toDouble() / 6;
        LARMOR_NEAR(last[0][13].toDouble(), 1.5 + 5 * life, 0.02);
        for (const QString name : {"out.csv", "tables/all-hits.csv", "tables/section.csv", "tables/energy.csv",
                                   "tables/energy-drift.csv", "tables/hits.csv"}) {
            const QList<QStringList> found = shell_->rowsOf("every-state/" + name),
                                     expected = shell_->rowsOf("whole/" + name);
            QCOMPARE(found.size(), expected.size());
            for (int row = 0; row < found.size(); ++row) {
                for (int i = 0; i < found[row].size(); ++i) {
                    if (found[row][i] != expected[row].at(i))
                        LARMOR_NEAR(std::stod(found[row][i].toStdString()), expected[row][i].toDouble(), 1e-12);
                }
            }
        }
    }

    /// Each was left by `larmor run NAME --particles 12 --steps 300`.
    void checkpointsOfTheGalleryGoOn() {
        const QFileInfoList files = QDir(shell_->pathOf("gallery")).entryInfoList(QDir::Files);
        QCOMPARE(files.size(), 19);
        for (const QFileInfo& file : files) {
            const Outcome outcome = shell_->run("larmor-cli", {"run", file.baseName(), "--particles", "12", "--steps",
                                                               "310", "--checkpoint", file.filePath(), "--resume"});
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
            LARMOR_CONTAINS(outcome.errors, "going on from step 300");
        }
    }

    /// 0.1.0 induced no E, and so chose another dt. A long formula also had longer launches.
    void aCheckpointOutlivesItsAutomaticChoices() {
        const auto run = [&](const QString& command) {
            return shell_->run("larmor-cli", QProcess::splitCommand("run --particles 6 --resume --json " + command));
        };
        // From format 1, and then from the format 2 that this leaves.
        for (const int microseconds : {30, 40}) {
            const Outcome outcome =
                run(QString("ramp.toml --checkpoint ramp.ckpt --set run.duration=%1us").arg(microseconds));
            LARMOR_CONTAINS(outcome.errors, "going on from step");
            LARMOR_NEAR(outcome.json()["dt"].toDouble(), 20e-6 / 5749, 1e-22);
            LARMOR_NEAR(outcome.json()["time"].toDouble(), microseconds * 1e-6, 1e-15);
        }
        LARMOR_CONTAINS(run("every-key.toml --checkpoint every-key.ckpt --steps 60").errors, "going on from step 50");
    }

    void aCheckpointOfADataFileOutlivesItsMadeUpScene() {
        for (const QString name : {"modular.coils", "double-null.geqdsk"}) {
            const auto resume = [&](const QString& count) {
                return shell_
                    ->run("larmor-cli", {"run", QDir("resources/data").absoluteFilePath(name), "--particles", count,
                                         "--steps", "20", "--checkpoint", name + ".ckpt", "--resume"})
                    .errors;
            };
            QVERIFY(!resume("9").contains("going on"));
            LARMOR_CONTAINS(resume("8"), "going on from step 10");
            LARMOR_CONTAINS(resume("8"), "going on from step 20");
        }
    }

    void labResultsOpenWhole() {
        const QJsonObject saved = QJsonDocument::fromJson(shell_->read("results.json").toUtf8()).object();
        const QJsonObject again =
            QJsonDocument::fromJson(lab::jsonOf(lab::loadReport(pathOf("results.json"))).c_str()).object();
        QCOMPARE(again["machine"], saved["machine"]);
        QCOMPARE(again["ceilings"], saved["ceilings"]);
        for (const char* list : {"rows", "skipped"}) {
            QCOMPARE(again[list].toArray().size(), saved[list].toArray().size());
            for (int i = 0; i < saved[list].toArray().size(); ++i) {
                for (const QString& key : saved[list][i].toObject().keys()) {
                    if (key != "order") QCOMPARE(again[list][i][key], saved[list][i][key]);
                }
            }
        }
    }

    void newerFormatsAreRefusedAsSuch() {
        const auto raise = [&](const QString& name, const char* from, const char* to) {
            QFile file(shell_->pathOf(name));
            QVERIFY(file.open(QIODevice::ReadOnly));
            shell_->write(name, file.readAll().replace(from, to).toStdString());
        };
        raise("every-key.toml", "format = 1", "format = 999\nnovelty = true");
        LARMOR_CONTAINS(inputErrorOf([&] { loadScene(pathOf("every-key.toml")); }), "newer");
        raise("results.json", R"("format":1)", R"("format":999)");
        LARMOR_CONTAINS(inputErrorOf([&] { lab::loadReport(pathOf("results.json")); }), "newer");
        raise("gyration.ckpt", "checkpoint 1", "checkpoint 999");
        const Outcome outcome = resume();
        LARMOR_CONTAINS(outcome.errors, "newer format");
        QCOMPARE(outcome.status, 2);
    }

    void commandsKeepTheirFlagsAndJsonKeys() {
        QFile file("tests/data/interface.txt");
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QStringList blocks = QString(file.readAll()).split("\n\n").mid(1);
        QVERIFY(blocks.size() >= 13);
        for (const QString& block : blocks) {
            const QString command = block.section('\n', 0, 0);
            const Outcome outcome = shell_->run("larmor", command.split(' '));
            QVERIFY2(outcome.status == 0, qPrintable(command + ": " + outcome.errors));
            const QStringList found = command.endsWith("--help") ? outcome.output.split(QRegularExpression(R"([\s,])"))
                                                                 : keysOf(outcome.json());
            for (const QString& word : block.section('\n', 1).simplified().split(' '))
                QVERIFY2(found.contains(word), qPrintable(command + " lacks " + word));
        }
    }
};

LARMOR_TEST(TestPromises, QCoreApplication)
#include "test_promises.moc"
