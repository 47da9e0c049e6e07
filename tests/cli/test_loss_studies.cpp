#include <QJsonArray>

#include "scene/writer.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// In the scene s.toml, an isotropic source of speed 1 streams along B to a plate at z = k, until t = 2.
class TestLossStudies : public QObject {
    Q_OBJECT

    Outcome run(const QStringList& arguments) const {
        return shell_->run("larmor-cli",
                           QStringList{"run", "s.toml", "--backend", onCuda() ? "cuda" : "cpu"} + arguments);
    }

    std::optional<Shell> shell_;

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void init() {
        shell_.emplace().write("s.toml",
                               writeScene(unitScene({R"(source.0.velocity={distribution="isotropic", energy=0.5})",
                                                     "source.0.count=4000", "source.0.position=[3, 4, 0]",
                                                     R"(wall=[{name="plate", shape="plane", center=[0, 0, "k"]}])",
                                                     "run.dt=0.01", "run.steps=200"})));
    }

    void theLostComeWithTheirBirths() {
        const QJsonObject json = run({"-o", "lost.csv", "--only-lost", "--details", "--json"}).json();
        LARMOR_NEAR(json["lost_fraction"].toDouble(), 0.25, 0.02);
        QCOMPARE(json["walls"][0]["hits"], json["lost"]);
        QList<QStringList> rows = shell_->rowsOf("lost.csv");
        const QStringList header = rows.takeFirst();
        QCOMPARE(header.join(','), "id,source,status,t,x,y,z,vx,vy,vz,energy,wall,mu,t0,x0,y0,z0,energy0,pitch0");
        QCOMPARE(rows.size(), json["lost"].toInt());
        for (const QStringList& row : rows) {
            const auto cell = [&](const char* name) { return row[header.indexOf(name)].toDouble(); };
            const double pitch = cell("pitch0") * constants::pi / 180;
            QCOMPARE(row[2] + row[11], "absorbed0");
            LARMOR_NEAR(cell("t") * std::cos(pitch), 1.0, 1e-10);
            LARMOR_NEAR(cell("mu"), std::pow(std::sin(pitch), 2) / 2, 1e-10);
            LARMOR_NEAR((Vec3d{cell("x0"), cell("y0"), cell("energy0")}), (Vec3d{3, 4, 0.5}), 1e-12);
        }
    }

    void aScanGivesTheLostFractionOfEachValue() {
        QCOMPARE(run({"--scan", "parameters.k=0.5, max(1,0), 3", "-o", "scan.csv"}).status, 0);
        const QList<QStringList> rows = shell_->rowsOf("scan.csv");
        QCOMPARE(rows.size(), 4);
        QCOMPARE(rows[0].mid(1).join(','),
                 "particles,lost,lost_fraction,lost_fraction_error,time,\"plate fraction\",stopped");
        LARMOR_CONTAINS(shell_->read("scan.csv"), "\n\"max(1,0)\",4000,");
        for (const auto& [row, fraction] : {std::pair(1, 0.375), {2, 0.25}, {3, 0.0}}) {
            const QStringList cells = rows[row].last(5);
            QCOMPARE(cells[3], cells[0]);
            LARMOR_NEAR(cells[0].toDouble(), fraction, 3 * cells[1].toDouble());
            LARMOR_NEAR(cells[1].toDouble(), std::sqrt(fraction * (1 - fraction) / 4000), 2e-4);
        }
    }

    void aScanTakesRangesAndTellsTheWallsApart() {
        const QString walls =
            "wall=[{name='up', shape='plane', center=[0, 0, 'k']}, {name='down', shape='plane', center=[0, 0, -1], "
            "normal=[0, 0, -1]}]";
        QCOMPARE(run({"--set", walls, "--scan", "parameters.k=0.5:1.5:0.5", "-o", "scan.csv"}).status, 0);
        const QList<QStringList> rows = shell_->rowsOf("scan.csv");
        QCOMPARE(rows.size(), 4);
        for (int i = 1; i <= 3; ++i) {
            QCOMPARE(rows[i][0].toDouble(), 0.5 * i);
            LARMOR_NEAR(rows[i].last(3)[0].toDouble(), (1 - 0.25 * i) / 2, 0.025);
            LARMOR_NEAR(rows[i].last(3)[1].toDouble(), 0.25, 0.025);
        }
        LARMOR_CONTAINS(run({"--steps", "300", "--scan", "run.steps=10,100"}).errors, "would override");
        LARMOR_CONTAINS(run({"--scan", "parameters.k=1:2:-1"}).errors, "does not lead");
    }

    void aMeasureUsesEveryParticleOrShowsItsSample() {
        const QString three =
            "measure=[{name='low', of='z', statistic='least'}, {name='mean', of='z'}, "
            "{name='drift', of='z', statistic='rate'}]";
        const QJsonArray measures = run({"--set", "wall=[]", "--set", three, "--measure", "--json", "-o", "all.csv"})
                                        .json()["measures"]
                                        .toArray();
        double least = 0, sum = 0;
        for (const QStringList& row : shell_->rowsOf("all.csv").mid(1)) {
            least = std::min(least, row[6].toDouble());
            sum += row[6].toDouble();
        }
        LARMOR_NEAR(measures[0]["measured"].toDouble(), least, 1e-12);
        LARMOR_NEAR(measures[1]["measured"].toDouble(), sum / 4000, 1e-12);
        QVERIFY(measures[1]["sample"].isNull());
        // An isotropic unit speed has a deviation of 1/√3 along z.
        const double error = 1 / std::sqrt(3 * measures[2]["sample"].toDouble());
        LARMOR_NEAR(measures[2]["error"].toDouble() / error, 1, 0.5);
    }

    void aRateMissesNoTurnAndNoWrap() {
        const auto rateOf = [&](const QString& what, const QStringList& settings) {
            QStringList arguments{"--measure", "--json", "--tables", "t", "--particles", "1", "--steps", "30000"};
            for (const QString& each :
                 settings + QStringList{"measure=[{name='a', statistic='rate', of='" + what + "'}]"})
                arguments << "--set" << each;
            return run(arguments).json()["measures"][0]["measured"].toDouble();
        };
        // Boris turns by 2 atan(dt/2) in a step, and this run has 470 turns.
        LARMOR_NEAR(
            rateOf("phi", {"wall=[]", "run.dt=0.1", "source.0.position=[1, 0, 0]", "source.0.velocity=[0, -1, 0]"}),
            -20 * std::atan(0.05), 1e-5);
        LARMOR_NEAR(rateOf("z", {"wall=[{shape='box', min=[-9, -9, -1], max=[9, 9, 1], action='periodic'}]",
                                 "run.dt=0.1", "source.0.velocity=[1, 0, 0.7]"}),
                    0.7, 1e-9);
        // Here a step takes it almost right through the box.
        LARMOR_NEAR(rateOf("z", {"wall=[{shape='box', min=[-9, -9, -1], max=[9, 9, 1], action='periodic'}]", "field=[]",
                                 "run.dt=2.5", "source.0.velocity=[0, 0, 0.7]"}),
                    0.7, 1e-9);
    }

    void aScanCountsTheStopped() {
        // Those with v_z under −1/2 get there in time.
        QCOMPARE(run({"--set", "run.stop=z < -k", "--scan", "parameters.k=1,3", "-o", "scan.csv"}).status, 0);
        const QList<QStringList> rows = shell_->rowsOf("scan.csv");
        LARMOR_NEAR(rows[1].last().toDouble(), 1000.0, 90);
        QCOMPARE(rows[2].last(), "0");
    }

    void measuringChangesNoParticle() {
        shell_->write("s.toml", R"toml(run.duration = "2 us"
            field = [{ type = "gradient-b", B0 = "1 T", L = "1 m" }]
            source = [{ species = "proton", count = 40, velocity = { distribution = "isotropic", energy = "1 keV" } }]
            collision = [{ type = "coulomb", species = "deuteron", density = 1e21, temperature = "100 eV" }]
            measure = [{ name = "mean", of = "energy" }, { name = "clock", statistic = "rate", of = "3*t" }])toml");
        for (const char* pusher : {"run.pusher=boris", "run.pusher=guiding-centre"}) {
            QCOMPARE(run({"--set", pusher, "-o", "plain.csv"}).status, 0);
            const QJsonObject json = run({"--set", pusher, "-o", "measured.csv", "--measure", "--json"}).json();
            QCOMPARE(shell_->read("measured.csv"), shell_->read("plain.csv"));
            LARMOR_NEAR(json["measures"][1]["measured"].toDouble(), 3.0, 1e-9);
        }
    }

    void aRunOfNoStatedLengthSaysWhereItEnds() {
        QVERIFY(!run({}).errors.contains("run.duration"));
        shell_->write("s.toml", "source = [{ species = 'proton' }]");
        LARMOR_CONTAINS(run({}).errors, "ends after 1,000 steps; set run.duration");
        QVERIFY(!run({"--steps", "5"}).errors.contains("run.duration"));
    }

    void aWrongScanRunsNothingAndKeepsTheOldFile() {
        shell_->write("scan.csv", "precious");
        for (const auto& [scan, message] : {std::pair("parameters.k", "KEY=A,B,C"),
                                            {"parameters.k=1,,2", "empty"},
                                            {"source.0.velocity.energy=1,-1", "source.0.velocity.energy"}}) {
            const Outcome outcome = run({"--scan", scan, "--steps", "1e12", "-o", "scan.csv"});
            LARMOR_CONTAINS(outcome.errors, message);
            QCOMPARE(outcome.status, 2);
        }
        QCOMPARE(shell_->read("scan.csv"), "precious");
    }

    void aRunStopsOnceAllAreLost() {
        const Outcome outcome =
            run({"--set", R"(wall.0={shape="sphere", radius=5.5})", "--set", "field.0.B.2=0", "--steps", "1e12"});
        LARMOR_CONTAINS(outcome.output, "4,000 ended on \"wall 0\"");
        LARMOR_CONTAINS(outcome.output, "stopped early");
    }

    void tablesHoldEveryPlotAndEveryHit() {
        const QJsonObject json = run({"--tables", "out/tables", "--json"}).json();
        for (const std::string& name : plotNames)
            QVERIFY(!shell_->read("out/tables/" + asQString(name) + ".csv").isEmpty());
        QCOMPARE(shell_->rowsOf("out/tables/all-hits.csv").size(), json["lost"].toInt() + 1);
        const QList<QStringList> lost = shell_->rowsOf("out/tables/lost.csv");
        QCOMPARE(lost[0].join(','), "t,lost (%)");
        for (const QStringList& row : lost.mid(2))
            LARMOR_NEAR(row[1].toDouble(), std::max(0.0, 50 - 50 / row[0].toDouble()), 2);
    }

    void theAccuracyCheckSpeaksOfOrbitsAndLosses() {
        const QString sentence =
            run({"--check-accuracy", "--json"}).json()["accuracy"].toObject()["sentence"].toString();
        LARMOR_CONTAINS(sentence, "Believe the orbits:");
        LARMOR_CONTAINS(sentence, "the lost fraction");
    }
};

LARMOR_TEST(TestLossStudies, QCoreApplication)
#include "test_loss_studies.moc"
