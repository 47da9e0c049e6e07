#include <set>

#include "cpu/host.h"
#include "lab/reference_orbits.h"
#include "lab/report_file.h"
#include "lab/sheet.h"
#include "lab/small_runs.h"
#include "lab/studies/jobs.h"
#include "lab/tuner.h"
#include "scene/loader.h"

using namespace larmor;
using namespace larmor::lab;
using namespace larmor::testing;

namespace {

struct Cancelled {};

/// A real problem, of whose work one variant leaves out the end.
class Careless final : public Problem {
public:
    Careless(std::unique_ptr<Problem> real, std::string victim) : real_(std::move(real)), victim_(std::move(victim)) {}

    Job job(const Variant& variant, Row& row) override {
        Job job = real_->job(variant, row);
        if (variant.name != victim_ && !victim_.empty()) return job;
        if (job.loop) --job.items;
        if (job.sample) job.sample = [](int /*runs*/, const std::function<void()>& /*poll*/) { return 1.0; };
        if (variant.name == "cub" || variant.name == "one-block" || (variant.runs == Runs::GpuWithCopies)) {
            job.queue = [](double) {};
        } else if (job.queue) {
            job.queue = [queue = job.queue](double share) { queue(0.45 * share); };
        }
        return job;
    }

private:
    std::unique_ptr<Problem> real_;
    std::string victim_;
};

/// With no victim, every variant is careless.
Study carelessCopyOf(const Study& study, const std::string& victim = "") {
    Study copy = study;
    copy.prepare = [&study, victim](const Workbench& bench, const Row& row) {
        return std::make_unique<Careless>(study.prepare(bench, row), victim);
    };
    return copy;
}

std::string nameOf(const Row& row) {
    return fmt::format("{} {} {} at {}, {} {}", row.study, row.part, row.variant, row.size, textOf(row.launch),
                       row.skipped);
}

}  // namespace

class TestStudies : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void everyVariantIsRightAtAwkwardSizes() {
        std::vector<Assignment> assignments;
        for (const Study* study : allStudies()) {
            // A job is slow to plan, and has no loop of the lab's own for a size to upset.
            for (const Count size : study == &jobsStudy() ? std::vector{33} : std::vector{0, 1, 31, 33, 1031})
                assignments.push_back(atSize(*study, size));
        }
        const Report report = runLab(assignments, quickSettings());
        QCOMPARE(jsonOf(parseReport(jsonOf(report), "saved.json")), jsonOf(report));
        std::set<std::string> seen;
        for (const Row& row : report.rows) {
            const bool impossible = (row.variant == "one-block" && row.size > 1024) ||
                                    (row.variant == "bunch" && row.size < 1000) ||
                                    ((row.variant == "larmor" || row.study == "scenes") && row.size == 0);
            QVERIFY2(impossible ? !row.skipped.empty() : row.counts(), nameOf(row).c_str());
            seen.insert(fmt::format("{} {} {}", row.study, row.variant, row.size));
        }
        for (const Assignment& assignment : assignments) {
            for (const Variant& variant : assignment.study->variants) {
                const std::string key =
                    fmt::format("{} {} {}", assignment.study->name, variant.name, assignment.knobs.at("size"));
                const bool leftOut = key == "scenes cloud 0" || key == "scenes beam 0";  // by --large-size 0
                QVERIFY2(seen.contains(key) == (!leftOut && (onCuda() || !variant.onGpu())), key.c_str());
            }
        }
    }

    void oddBlocksAndLongRunsAreRightToo() {
        const Report report = runLab(
            {{&borisStudy(),
              {{"size", 131}, {"steps", 20000}, {"large-size", 0}, {"block-size", 33}, {"blocks-per-sm", 1}}},
             {&columnSumStudy(), {{"size", 5}, {"rows", 999983}, {"block-size", 33}}},
             {&columnSumStudy(), {{"size", 7}, {"rows", 0}}},
             {&indexingStudy(), {{"size", 10007}, {"blocks", 3}, {"blocks-y", 5}, {"block-size", 7}, {"block-y", 11}}},
             {&vectorAddStudy(), {{"size", 1021}, {"block-size", 33}}}},
            quickSettings());
        for (const Row& row : report.rows) QVERIFY2(row.counts(), nameOf(row).c_str());
    }

    void everyCheckCatchesWorkThatWasLeftOut() {
        for (const Study* study : allStudies()) {
            const Study careless = carelessCopyOf(*study);
            constexpr Count size = 10007;
            Assignment assignment = atSize(careless, size);
            if (study->name == "column-sum") assignment.knobs["rows"] = 33;
            for (const Row& row : runLab({assignment}, quickSettings()).rows) {
                if (row.size != size || !row.skipped.empty()) continue;
                QVERIFY2(row.wrong() && row.speedUp == 0 && row.share == 0, nameOf(row).c_str());
            }
        }
    }

    void theReferenceMoverSeesOneStepAndAMissedWall() {
        const auto sceneWith = [](const std::string& radius) {
            return unitScene({"run.dt=0.02", "run.precision=float32", "field.0.B.2=1 + x/9", "source.0.count=500",
                              "source.0.velocity={distribution='isotropic', energy=0.5}",
                              "wall=[{shape='cylinder', length=99, radius=" + radius + "}]"});
        };
        Simulation simulation = start(sceneWith("1.5"));
        simulation.advance(1000);
        QVERIFY(simulation.lost() > 100 && simulation.lost() < 400);
        QVERIFY(matchesReference(simulation, 1000));
        QVERIFY(!matchesReference(simulation, 999));
        for (const char* radius : {"1.3", "1.7"}) {
            simulation.update(sceneWith(radius));
            QVERIFY(!matchesReference(simulation, 1000));
        }
    }

    void theCostlyStepsAreRightOnEitherBackEnd() {
        Study study = scenesStudy();
        study.plan = [](const KnobValues& knobs, const Machine& machine) {
            std::vector<Row> rows = scenesStudy().plan(knobs, machine);
            std::erase_if(rows, [](const Row& row) { return row.part != "short"; });
            for (Row& row : rows) row.cuda = onCuda();
            return rows;
        };
        const Report report = runLab({atSize(study, 4000)}, quickSettings());
        QCOMPARE(report.rows.size(), 2U);
        for (const Row& row : report.rows) QVERIFY2(row.counts(), nameOf(row).c_str());
        const Study careless = carelessCopyOf(study);
        for (const Row& row : runLab({atSize(careless, 4000)}, quickSettings()).rows) QVERIFY(row.wrong());
    }

    void aJobIsWrongIfFloat32ChangesItsAnswer() {
        const auto rowsOf = [](const std::vector<std::string>& overrides) {
            const Study study = jobsStudyOf(unitScene(overrides), "mine.toml");
            return runLab({{&study}}, quickSettings()).rows;
        };
        // Each step's rounding changes the energy by about 1e-7, which is past this tolerance.
        const std::vector<Row> tight =
            rowsOf({"run.dt=0.02", "run.tolerance=1e-9", "field.0.B.2=1 + x/9", "source.0.count=50",
                    "source.0.velocity={distribution='isotropic', energy=0.5}"});
        QVERIFY2(tight.at(0).counts(), tight.at(0).mismatch.c_str());
        QVERIFY(tight.at(1).wrong());
        LARMOR_CONTAINS(tight.at(1).mismatch, "and the limit is");
    }

    void aWrongRowIsShownAsWrongAndGetsNoSpeedUp() {
        const Study study = carelessCopyOf(columnSumStudy(), "cpu-simd");
        const Report report = runLab({atSize(study, 33)}, quickSettings());
        const Results results(report, study.name);
        const Row& right = *results.find("main", "cpu-all-cores");
        QCOMPARE(right.speedUp, results.find("main", "cpu-scalar")->seconds() / right.seconds());
        const Row* wrong = results.last("main", "cpu-simd");
        const std::vector<std::string> cells = cellsOf({wrong, &report, Origin::Measured});
        QCOMPARE(cells[7], "WRONG");
        QCOMPARE(cells[6], "");
        LARMOR_CONTAINS(sheetOf(study, report).answers[0].text[0], "1 row gave a WRONG result");
    }

    void everyRowHasARateAndAShareOfACeiling() {
        LabSettings settings = quickSettings();
        settings.method = {};
        const Report report = runLab({atSize(indexingStudy(), 1031)}, settings);
        QCOMPARE(report.ceilings.size(), (onCuda() ? 7U : 0U) + (cpuCores() > 1 ? 6U : 3U));
        for (const Row& row : report.rows) {
            const Ceiling* ceiling = report.ceiling(row.ceiling);
            QVERIFY2(ceiling != nullptr && row.timing.samples >= 3, nameOf(row).c_str());
            const double reached = ceiling->unit == "s"
                                       ? ceiling->value / row.seconds()
                                       : (ceiling->unit == "B/s" ? 12 : 1) * 1031 / row.seconds() / ceiling->value;
            LARMOR_NEAR(row.share, reached, 1e-12);
        }
    }

    void launchesThatCannotOrShouldNotBeMadeSayWhy() {
        if (!onCuda()) QSKIP("these are the GPU's limits");
        const Report report =
            runLab({{&indexingStudy(), {{"size", 200000000}, {"block-size", 1024}, {"block-y", 2}}}}, quickSettings());
        const std::vector<const Row*> rows = Results(report, "indexing").all("launches", "coalesced");
        LARMOR_CONTAINS(rows.front()->skipped, "would freeze a desktop");
        QVERIFY(rows[4]->counts());
        LARMOR_CONTAINS(rows[9]->skipped, "390,625 blocks along y are past this device's limit of 65,535");
        LARMOR_CONTAINS(rows.back()->skipped, "2,048 threads a block are past this device's limit of 1,024");
    }

    void aFlushedCacheIsReported() {
        if (!onCuda()) QSKIP("only the GPU's cache is flushed");
        LabSettings settings = quickSettings();
        settings.method.flushL2 = true;
        for (const Row& row : runLab({atSize(borisStudy(), 33)}, settings).rows) {
            QVERIFY(row.counts());
            QCOMPARE(row.cache == "flushed", row.cuda);
        }
    }

    void aCpuRunOfHoursIsNotStarted() {
        const Report report = runLab({{&borisStudy(), {{"size", 20000000}, {"steps", 20000}}}},
                                     {.backend = BackendChoice::Cpu, .threads = 1, .method = {.once = true}});
        QCOMPARE(report.rows.size(), 3U);
        for (const Row& row : report.rows) LARMOR_CONTAINS(row.skipped, "the limit is 10 s");
    }

    void cancellingKeepsTheStudiesThatWereDone() {
        double last = 0;
        const auto progress = [&](double share, const std::string& /*doing*/) {
            if (share < std::exchange(last, share)) throw Error("progress went back");
            if (share > 0.5) throw Cancelled();
        };
        Report kept;
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, runLab({atSize(indexingStudy(), 31), atSize(vectorAddStudy(), 70000)}, quickSettings(), progress,
                              [&](const Report& soFar) { kept = soFar; }));
        QVERIFY(kept.has("indexing") && !kept.has("vector-add"));
    }

    void tuningChoosesAPointOfItsSweepThatBeatsTheStart() {
        LaunchSettings poor = launchUnderTest();
        poor.shape = {1, 1, 1};
        poor.stepsPerLaunch = 1;
        const Tuning tuning = tune({loadBuiltInScene("exb-drift", {"source.0.count=2000"}), poor, 16});
        QCOMPARE(tuning.charts.size(), 2U);
        QCOMPARE(tuning.charts[1].series[0].points.size(), 3U);  // 1, 4 and 1,000 steps a launch
        QCOMPARE(tuning.charts[1].markers[0].x, double(tuning.best.stepsPerLaunch));
        QCOMPARE(tuning.best.backend, poor.backend);
        bool found = tuning.best == poor;
        for (const Chart& chart : tuning.charts) {
            for (const Series& series : chart.series)
                found = found || std::ranges::count(series.points, tuning.rate, &Point::value) > 0;
        }
        QVERIFY(found);
        QCOMPARE(tuning.rate > tuning.rateBefore, tuning.best != poor);
    }
};

LARMOR_TEST(TestStudies, QCoreApplication)
#include "test_studies.moc"
