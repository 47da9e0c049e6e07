#include <QRegularExpression>

#include "formats/fixtures.h"
#include "scene/key_manual.h"
#include "scene/loader.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

QStringList pages() {
    const QDir root = QDir::current();
    QStringList all{root.filePath("README.md"), root.filePath("CONTRIBUTING.md")};
    for (const QFileInfo& page : QDir(root.filePath("docs")).entryInfoList({"*.md"})) all << page.filePath();
    return all;
}

QString textOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QString();
}

QStringList matchesOf(const QString& pattern, const QString& text) {
    QStringList found;
    for (const QRegularExpressionMatch& match : QRegularExpression(pattern).globalMatch(text))
        found << match.captured(1);
    return found;
}

QStringList blocksOf(const QString& language) {
    QStringList blocks;
    for (const QString& page : pages()) blocks += matchesOf("(?s)```" + language + "\n(.*?)```", textOf(page));
    return blocks;
}

/// Of two flags the later wins, so these make a command brief and leave it otherwise as it was.
QStringList briefly(const QStringList& words) {
    const QString& command = words.front();
    if (command == "info" || command == "field") return {};
    if (command == "bench" && words.contains("jobs")) return {"--backend=cpu", "--once", "--size=16", "--steps=16"};
    if (command == "bench") return {"--backend=cpu", "--once", "--size=2048", "--steps=16", "--large-size=0"};
    if (command == "render" && words.back().endsWith("mm")) return {"--particles=20", "--supersample=1"};
    if (command == "render") return {"--particles=20", "--size=64x48", "--seconds=0.1"};
    if (command == "run") return {"--particles=20", "--steps=10"};
    return {"--particles=20", "--frames=1"};
}

}  // namespace

class TestManual : public QObject {
    Q_OBJECT

    Shell shell_;

private Q_SLOTS:
    /// The files that the manual supposes its reader to have.
    void initTestCase() {
        shell_.write("g145419.02100", Solovev::text());
        shell_.write("map.csv", cubeTable([](const Vec3d& /*at*/) { return Vec3d{0, 0, 1}; }));
        shell_.write("beam.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n");
        shell_.write("scene.toml", blocksOf("toml").filter("format = 1").front().toStdString());
    }

    void itsCommandsRun() {
        int ran = 0;
        for (const QString& block : blocksOf("sh")) {
            const QString joined = QString(block).replace("\\\n", " ");
            for (const QString& line :
                 matchesOf(R"((?m)^(?:mpirun .*? |build/bin/)?(larmor(?:-cli)? [^#>\n]*))", joined)) {
                QStringList words = QProcess::splitCommand(line);
                const QString program = words.takeFirst();
                if (words.contains("--lab")) {
                    words << "--help";  // a whole study takes too long here; test_lab_page opens one this way
                } else {
                    words << briefly(words);
                }
                if (words.contains("cuda")) words << "--backend=auto";
                QFile::remove(shell_.pathOf("run.ckpt"));
                const Outcome outcome = shell_.run(program, words);
                QVERIFY2(outcome.status == 0, qPrintable(line + ": " + outcome.errors));
                ++ran;
            }
        }
        QVERIFY(ran >= 15);
    }

    void itsScenesLoad() {
        const QStringList blocks = blocksOf("toml");
        QVERIFY(blocks.size() >= 5);
        for (const QString& block : blocks) {
            // The keyframes are for the opening scene's parameters.
            const QString start = block.startsWith("[[keyframe]]") ? "parameters = { Bz = '0 nT', R = '1 R_E' }\n" : "";
            shell_.write("block.toml", (start + block).toStdString());
            const std::string path = shell_.pathOf("block.toml").toStdString();
            QCOMPARE(asQString(inputErrorOf([&] { buildModel(loadScene(path)); })), "");
        }
    }

    void itsReferenceOfKeysIsTheGeneratedOne() {
        const QString manual = asQString(keyManual());
        QVERIFY2(textOf("docs/keys.md") == manual, "write it again: larmor info --keys > docs/keys.md");
        for (const char* key : {"`total_charge`", "`psi_unit`", "`hole`", "`cross_section`", "`group`", "`emittance`"})
            LARMOR_CONTAINS(manual, key);
        for (const QString& row : manual.split('\n').filter(QRegularExpression("^\\| `")))
            QVERIFY2(!row.section(" | ", 3, 3).remove('|').trimmed().isEmpty(), qPrintable(row));
    }

    void itsLinksLeadSomewhere() {
        for (const QString& page : pages()) {
            for (const QString& link : matchesOf(R"(\]\(((?!http)[^) ]+)\))", textOf(page))) {
                const QString file = link.section('#', 0, 0), anchor = link.section('#', 1);
                const QString target = file.isEmpty() ? page : QFileInfo(page).dir().filePath(file);
                QStringList anchors{""};
                for (const QString& heading : matchesOf("(?m)^#+ (.*)", anchor.isEmpty() ? "" : textOf(target)))
                    anchors << heading.toLower().remove(QRegularExpression("[^\\w -]")).replace(' ', '-');
                QVERIFY2(QFile::exists(target) && anchors.contains(anchor), qPrintable(page + ": " + link));
            }
        }
    }
};

LARMOR_TEST(TestManual, QCoreApplication)
#include "test_manual.moc"
