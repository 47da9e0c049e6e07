#include <QJsonArray>
#include <csignal>

#include "lab/studies.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

class TestBench : public QObject {
    Q_OBJECT

    static QStringList argumentsOf(const QString& line) {
        return QStringList{"bench", "--backend", onCuda() ? "cuda" : "cpu"} + line.split(' ');
    }
    Outcome bench(const QString& line) const { return shell_->run("larmor-cli", argumentsOf(line)); }

    std::optional<Shell> shell_;

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }
    void init() { shell_.emplace(); }

    void jsonHasOnlyRowsThatWereMeasuredHere() {
        const Outcome outcome = bench("--once --size 2e3 --large-size 99 --steps 5 --rows 33 --json -o r.json");
        QCOMPARE(outcome.status, 0);
        QStringList studies;
        QSet<QString> backends;
        for (const QJsonValue row : outcome.json()["rows"].toArray()) {
            QVERIFY(row["variant"].isString() && row["size"].toInt() <= 2000 && row["seconds"].toDouble() > 0 &&
                    row["correct"].toBool());
            studies << row["study"].toString();
            backends << row["backend"].toString();
        }
        studies.removeDuplicates();
        QCOMPARE(studies,
                 (QStringList{"boris", "indexing", "column-sum", "vector-add", "single-thread", "scenes", "jobs"}));
        QCOMPARE(backends.contains("cuda"), onCuda());
        QCOMPARE(outcome.json()["skipped"].toArray().size(), onCuda() ? 1 : 0);  // one block of 2,000 threads
        QCOMPARE(shell_->read("r.json"), outcome.output);
    }

    void theTableMarksWhatWasNotMeasuredHere() {
        const Outcome outcome = bench("Boris --once --size 40 --large-size 0 -o r.CSV");
        QCOMPARE(outcome.status, 0);
        QVERIFY(
            outcome.output.contains(QRegularExpression("Tesla C2070: aligned struct +reported +50,000 +24.5 ms +53×")));
        QVERIFY(outcome.output.contains(
            QRegularExpression(QString("Larmor's own kernel +") + (onCuda() ? "measured +40 " : "recorded +50,000 "))));
        QCOMPARE(shell_->read("r.CSV").contains("\"cuda\""), onCuda());
    }

    void aNamedSceneIsTimedInPlaceOfTheJobs() {
        // Half of an isotropic source goes toward a plane beside it.
        shell_->write("half.toml", R"(units = "normalized"
run = { duration = 1 }
source = [{ charge = 1, mass = 1, count = 4000, velocity = { distribution = "isotropic", energy = 0.5 } }]
wall = [{ shape = "sphere", role = "obstacle", center = [1000.0001, 0, 0], radius = 1000 }]
)");
        const Outcome outcome = bench("--once --scene half.toml --size 2000 -o r.json");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QVERIFY(outcome.output.contains("half.toml, float64") && !outcome.output.contains("recorded"));
        const QJsonArray rows = bench("jobs --once --scene half.toml --json").json()["rows"].toArray();
        QCOMPARE(rows.size(), 2);
        for (const QJsonValue row : rows) {
            QVERIFY(row["size"] == 4000 && row["correct"].toBool());
            LARMOR_NEAR(row["lost_fraction"].toDouble(), 0.5, 0.03);
        }
        LARMOR_CONTAINS(bench("--scene gyration boris").errors, "only the study jobs");
    }

    void ownKernelsAreRankedAndABadOneCostsOnlyItsRow() {
        if (!onCuda()) QSKIP("this needs a GPU");
        const QString plain = bench("vector-add --template full-grid").output;
        const QString sum = "c[i] = a[i] + b[i];";
        for (const auto& [name, body] : {std::pair("good", "c[i] = __ldg(b + i) + __ldg(a + i);"),
                                         {"wrong", "c[i] = i == 77 ? 0 : a[i] + b[i];"},
                                         {"faulty", "if (i == 77) __trap();"},
                                         {"endless", "while (*(volatile const float*)a > 0) c[i] = 1;"}})
            shell_->write(name + QString(".cu"), QString(plain).replace(sum, body).toStdString());
        const Outcome outcome = bench(
            "vector-add --size 1e5 --kernel endless.cu --kernel faulty.cu --kernel wrong.cu --kernel good.cu -o "
            "r.json");
        QCOMPARE(outcome.status, 1);
        for (const char* said :
             {"good.cu is correct", "wrong.cu is not ranked: element 77 is 0", "endless loop", "launch failure"})
            LARMOR_CONTAINS(outcome.output.simplified(), said);
        LARMOR_CONTAINS(shell_->read("r.json"), "__ldg(b + i)");
    }

    void aStrayAccessIsNamedAndNeverMade() {
        if (!onCuda()) QSKIP("this needs a GPU");
        const QString plain = bench("vector-add --template full-grid").output;
        const QString sum = "c[i] = a[i] + b[i];";
        const QString line = QString("line %1 ").arg(plain.first(plain.indexOf(sum)).count('\n') + 1);
        const QString variables = "__shared__ float s[1024]; static __device__ float g[4]; float l[9] = {}; ";
        const QList<std::pair<QString, QString>> cases{
            {"c[i] = c[i + 1 == n ? n : i] = a[i] + b[i];", line + "writes out of bounds, at element 100000 of 100000"},
            {"c[i] = a[i - 1];", line + "reads out of bounds, at element -1 of 100000"},
            {"c[i + (1LL << 40)] = 1;", line + "writes out of bounds, far from any array"},
            {"atomicAdd((float*)0, 1);", line + "writes out of bounds, far from any array"},
            {"*(float4*)(c + i / 2) = {1, 2, 3, 4};", line + "writes 16 bytes at an address that is not a multiple"},
            {"s[i] = a[i]; __syncwarp(); c[i] = s[0];", line + "writes out of the bounds of its shared memory"},
            {"l[i % 9] = a[i]; c[i] = l[i];", line + "reads out of the bounds of a local array"},
            {"l[i % 9] = a[i], s[threadIdx.x] = b[i], g[i % 4] = 0; volatile float* p = n > 9 ? s + threadIdx.x : l; "
             "c[i] = l[(i + n - 1) % 9] + *p + g[n % 4] * sinf(a[i]);",
             "is correct"}};
        for (const auto& [body, said] : cases) {
            shell_->write("k.cu", QString(plain).replace(sum, "{ " + variables + body + " }").toStdString());
            LARMOR_CONTAINS(bench("vector-add --once --size 1e5 --kernel k.cu").output.simplified(), said);
        }
    }

    // A copy has each access tested, so this also shows that the lab's own kernels stay within their arrays.
    void everyTemplateIsCorrectAsItStands() {
        if (!onCuda()) QSKIP("this needs a GPU");
        for (const lab::Study* study : lab::allStudies()) {
            const QString name = QString::fromStdString(study->name);
            QString kernels;
            for (const lab::Variant& variant : study->variants) {
                if (!variant.canBeCopied()) continue;
                const QString file = QString::fromStdString(variant.name + ".cu");
                shell_->write(file, bench(name + " --template " + file.chopped(3)).output.toStdString());
                kernels += " --kernel " + file;
            }
            if (kernels.isEmpty()) continue;
            const Outcome outcome =
                bench(name + " --once --size 1021 --json" + (name == "boris" ? " --large-size 0" : "") + kernels);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
            QCOMPARE(outcome.output.count(R"("part":"own")"), kernels.count(".cu"));
        }
    }

    void wrongInputIsRefusedBeforeAnythingRuns_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("message");
        QTest::newRow("study") << "borris" << "no study named 'borris'; choose boris, indexing";
        QTest::newRow("unused flag") << "boris --rows 5" << "--rows: none of the chosen studies";
        QTest::newRow("block") << "vector-add --block-size 2048" << "block-size: 2,048 is past the limit of 1,024";
        QTest::newRow("negative") << "--size=-1" << "--size: expected a whole number";
        QTest::newRow("memory") << "column-sum --size 1e8 --rows 1e6" << "past the limit of free memory";
        QTest::newRow("template") << "vector-add --template cpu-simd" << "choose blocks-of-one";
        QTest::newRow("kernel") << "--kernel a.cu" << "name one study";
        QTest::newRow("scene") << "jobs --scene none.toml" << "no such scene file";
        QTest::newRow("extension") << "-o r.txt" << "must end in .json or .csv";
    }

    void wrongInputIsRefusedBeforeAnythingRuns() {
        QFETCH(QString, line);
        QFETCH(QString, message);
        const Outcome outcome = bench(line);
        QCOMPARE(outcome.status, 2);
        LARMOR_CONTAINS(outcome.errors, message);
        QCOMPARE(outcome.output, "");
    }

    void anInterruptKeepsTheEarlierFile() {
        shell_->write("r.json", "earlier");
        QProcess process;
        shell_->start(process, "larmor-cli", argumentsOf("-o r.json"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(shell_->pathOf("r.incomplete.json")), 30000);
        kill(pid_t(process.processId()), SIGINT);
        QCOMPARE(Shell::finish(process).status, 1);
        QCOMPARE(shell_->read("r.json"), "earlier");
        QVERIFY(!QFile::exists(shell_->pathOf("r.incomplete.json")));
    }
};

LARMOR_TEST(TestBench, QCoreApplication)
#include "test_bench.moc"
