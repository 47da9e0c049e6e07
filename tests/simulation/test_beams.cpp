#include <QRegularExpression>

#include "diagnostics/beam_line.h"
#include "scene/writer.h"
#include "simulation/field_sampler.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// Twiss sources, rows of magnets, and the plots of a beam line, against linear optics.
class TestBeams : public QObject {
    Q_OBJECT

    static Scene drifting(std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"field=[]", "run={duration=1e-7}",
                                   "source.0={species='proton', count=20000, velocity={distribution='twiss', "
                                   "energy='10 MeV', emittance=[1e-6, 2e-6], beta=[2, 5], alpha=[1, -1]}}"});
        return protonScene(more);
    }

    static std::string cellAt(double z, const std::string& more = "") {
        return fmt::format(
            "{{type='formula', define=['g = 2 T/m*(exp(-((z - 0.5 m)/(0.1 m))^2) - exp(-((z - 1.5 m)/(0.1 m))^2))'], "
            "B=['g*y', 'g*x', 0], center=[0, 0, {}]{}}},",
            z, more);
    }

    static QList<QStringList> tableOf(const Scene& scene, const QString& plot) {
        const Shell files;
        files.write("beam.toml", writeScene(scene));
        files.run("larmor-cli", {"run", "beam.toml", "--tables", "tables", "--backend", onCuda() ? "cuda" : "cpu"});
        return files.rowsOf("tables/" + plot + ".csv").mid(1);
    }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aBeamDriftsAsItsTwissParametersSay() {
        for (const char* emission : {"source.0.emit_over=0", "source.0.emit_over=1e-7"}) {
            const double tolerance = QString(emission).endsWith("=0") ? 0.02 : 0.12;  // a slice has few particles
            const QList<QStringList> sizes = tableOf(drifting({emission}), "beam-size");
            QVERIFY(sizes.size() > 10 && sizes.back()[0].toDouble() > 4);
            for (const QStringList& row : sizes) {
                const double z = row[0].toDouble();
                LARMOR_NEAR(row[1].toDouble() / std::sqrt(1e-6 * (2 - 2 * z + z * z)), 1, tolerance);
                LARMOR_NEAR(row[2].toDouble() / std::sqrt(2e-6 * (5 + 2 * z + 0.4 * z * z)), 1, tolerance);
            }
            for (const QStringList& row : tableOf(drifting({emission}), "emittance"))
                LARMOR_NEAR(row[2].toDouble(), 2e-6, 3e-6 * tolerance);
        }
    }

    void anApertureCutsTheTransmission() {
        const QList<QStringList> rows = tableOf(
            drifting({"source.0.velocity.emittance=1e-6", "source.0.velocity.beta=2", "source.0.velocity.alpha=0",
                      "wall=[{shape='plane', radius=1, hole=2e-3, center=[0, 0, 2]}]"}),
            "transmission");
        QVERIFY(!rows.empty());
        LARMOR_NEAR(rows.front()[1].toDouble(), 1, 1e-9);
        LARMOR_NEAR(rows.back()[1].toDouble(), 1 - std::exp(-0.5), 0.015);
    }

    void arrivingAtTheEndIsNoLoss() {
        const QList<QStringList> rows =
            tableOf(drifting({"source.0.velocity.energy_spread=2 MeV", "wall=[{shape='plane', center=[0, 0, 3]}]"}),
                    "transmission");
        QVERIFY(rows.size() > 10 && rows.back()[0].toDouble() > 2.7);
        for (const QStringList& row : rows) LARMOR_NEAR(row[1].toDouble(), 1, 1e-9);
    }

    void flightTimesHaveTheirWeights() {
        // Times that are even about 1, weighted to a Gaussian whose t/2Δt is 100.
        FlightTimes times;
        double total = 0;
        for (int i = -2000; i <= 2000; ++i) {
            const double late = 1e-5 * i, weight = std::exp2(-std::pow(late / 0.0025, 2));
            times.add(1 + late, 0, weight);
            total += weight;
        }
        const Table table = times.tableOf(drifting(), false);
        for (std::size_t row = 0; row < table.rows(); ++row) total -= table.at(row, 1);
        LARMOR_NEAR(total, 0, 1e-9);
        LARMOR_NEAR(QString::fromStdString(table.note).section(": ", 1).section(' ', 0, 0).toDouble(), 100, 6);
    }

    void aShortPulseIsFollowedAllTheWay() {
        const Scene pulse =
            drifting({"source.0.velocity.emittance=1e-6", "source.0.velocity.beta=2", "source.0.velocity.alpha=0",
                      "source.0.velocity.energy_spread=1 MeV", "source.0.emit_over=2e-8",
                      "wall=[{shape='plane', radius=1, hole=2e-3, center=[0, 0, 2]}]"});
        const QList<QStringList> rows = tableOf(pulse, "transmission");
        QVERIFY(rows.size() > 20 && rows.front()[0].toDouble() < 0.1 && rows.back()[0].toDouble() > 3.5);
        for (const QStringList& row : rows)
            LARMOR_NEAR(row[1].toDouble(), row[0].toDouble() < 2 ? 1 : 1 - std::exp(-0.5), 0.015);
        for (const QStringList& row : tableOf(pulse, "beam-size")) {
            const double z = row[0].toDouble();
            if (z < 1.9) LARMOR_NEAR(row[1].toDouble() / std::sqrt(1e-6 * (2 + z * z / 2)), 1, 0.12);
        }
    }

    void aSpectrumHasItsResolvingPower() {
        const Scene scene =
            drifting({"source.0.velocity.energy_spread='10 keV'", "wall=[{shape='plane', center=[0, 0, 4]}]",
                      "run.relativistic=false", "diagnostics.plots=['time-of-flight']"});
        double count = 0, sum = 0;
        for (const QStringList& row : tableOf(scene, "time-of-flight")) {
            count += row[1].toDouble();
            sum += row[0].toDouble() * row[1].toDouble();
        }
        const double time = 4 / std::sqrt(2e7 * constants::elementaryCharge / constants::protonMass);
        LARMOR_NEAR(sum / count, time, 1e-4 * time);
        FlightTimes times;
        for (const ParticleRecord& each : recordsAtEnd(scene)) times.add(each.lossTime, 0, 1);
        // E/ΔE at half height is 1000/2.355.
        QVERIFY(QString::fromStdString(times.tableOf(scene, false).note).contains(QRegularExpression(": 4[0-4]0 for")));
    }

    void aRepeatedCellIsTheSumOfItsCopies() {
        const auto repeated = [](int count) {
            return "field=[" + cellAt(0, fmt::format(", repeat={{count={}, step=[0, 0, 2]}}", count)) + "]";
        };
        const Scene row = drifting({repeated(3), "source.0.count=1", "run.duration=2e-7"});
        const Scene copies =
            drifting({"field=[" + cellAt(0) + cellAt(2) + cellAt(4) + "]", "source.0.count=1", "run.duration=2e-7"});
        const Model one = buildModel(row), other = buildModel(copies);
        ParticleRandom random(1, 0, 0);
        for (int i = 0; i < 300; ++i) {
            const Vec3d at{0.01, 0.02, 10 * random() - 2};
            LARMOR_NEAR(FieldSampler(one).at(at, 0).magnetic, FieldSampler(other).at(at, 0).magnetic, 4e-6);
        }
        LARMOR_NEAR(endOf(row).x, endOf(copies).x, 2e-5);
        const auto costOf = [&](int count) {
            return buildModel(drifting({repeated(count)})).programFor(Program::Kind::Step).code().stepCost();
        };
        QVERIFY(costOf(100) < 2 * costOf(1));
    }

    void besselFunctionsHaveTheirValues() {
        const Quantities quantities(unitScene());
        for (const double x : {0.01, 0.7, 3.0, 18.0}) {
            for (const int n : {0, 1, 4}) {
                for (const auto& [name, expected] : {std::pair("j", std::cyl_bessel_j(n, x)),
                                                     {"y", std::cyl_neumann(n, x)},
                                                     {"i", std::cyl_bessel_i(n, x)},
                                                     {"k", std::cyl_bessel_k(n, x)}})
                    LARMOR_NEAR(quantities.constant({fmt::format("bessel{}({}, {})", name, n, x)}) / expected, 1, 1e-9);
            }
        }
        LARMOR_NEAR(quantities.constant({"mod(-1, 3)"}), 2, 0);
    }
};

LARMOR_TEST(TestBeams, QCoreApplication)
#include "test_beams.moc"
