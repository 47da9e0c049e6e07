#include <QJsonArray>
#include <QJsonDocument>
#include <random>
#include <set>

#include "lab/report_file.h"
#include "lab/sheet.h"
#include "lab/small_runs.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/child_process.h"
#include "support/text.h"

using namespace larmor;
using namespace larmor::lab;
using namespace larmor::testing;

namespace {

Row timed(const Study& study, const std::string& part, const std::string& variant, Count size, double seconds) {
    Row row = study.row(part, variant, size);
    row.timing = {seconds, seconds, seconds, 7};
    row.correct = true;
    row.operations = double(size);
    return row;
}

QString answerTo(const Study& study, const Report& report) {
    QStringList text;
    for (const std::string& paragraph : study.explain(Results(report, study.name))) text << asQString(paragraph);
    return text.join('\n');
}

std::vector<WarpAccess> accessesOf(const Study& study, const Report& report) {
    const Sheet sheet = sheetOf(study, report);
    return std::ranges::find(sheet.charts, ChartKind::Sectors, &Chart::kind)->accesses;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

Report allRecorded() {
    Report all = recordedReport();
    for (const Report& other : recordings().subspan(1))
        all.rows.insert(all.rows.end(), other.rows.begin(), other.rows.end());
    return all;
}

}  // namespace

/// All that the lab works out without measuring.
class TestFindings : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void timingLeavesOutTheWarmUpAndTakesTheMedian() {
        const std::vector<double> times{9, 0.004, 0.002, 0.5, 0.003};
        std::size_t next = 0;
        const Timing timing = measure([&](int runs) { return runs * times.at(next++); });
        QCOMPARE(timing.samples, 3);
        QCOMPARE(timing.median, 0.004);
    }

    void timingBatchesAwayTheCostOfTheTimer() {
        LARMOR_NEAR(measure([](int runs) { return 5e-6 + runs * 1e-6; }).median, 1e-6, 1e-8);
        QCOMPARE(measure([](int runs) { return 5e-6 + runs * 1e-6; }, Sampling::Single).median, 6e-6);
    }

    void timingGoesOnWhileTheSpreadIsLarge() {
        int calls = 0;
        QCOMPARE(measure([](int) { return 2e-3; }).samples, 7);
        const Timing noisy = measure([&](int) { return ++calls % 2 == 0 ? 2e-3 : 3e-3; });
        QVERIFY(noisy.samples > 40);
        QCOMPARE(noisy.low, 2e-3);
        QCOMPARE(noisy.high, 3e-3);
    }

    void noRatioIsClaimedThatNoiseCouldReverse() {
        std::mt19937 random(2);
        for (const double noise : {0.01, 0.3, 2.0}) {
            const auto rowAt = [&](double seconds) {
                Row row;
                row.timing =
                    measure([&](int runs) { return runs * seconds * std::lognormal_distribution(0.0, noise)(random); });
                return row;
            };
            int claims = 0, misses = 0;
            for (int trial = 0; trial < 300; ++trial) {
                claims += int(asQString(comparedWith(rowAt(0.01), rowAt(0.01))).contains("times"));
                const Ratio five(rowAt(0.01).timing, rowAt(0.002).timing);
                misses += int(five.low > 5 || five.high < 5);
            }
            QVERIFY2(claims <= 3 && misses <= 3, fmt::format("{} {} {}", noise, claims, misses).c_str());
        }
        const Row noisy{.timing = {1, 0.5, 4, 20}}, slow{.timing = {49.4, 20, 100, 20}}, once{.timing = {9, 9, 9, 1}};
        QCOMPARE(comparedWith(noisy, slow), "5 to 200 times as fast as");
        QCOMPARE(comparedWith(noisy, once), "within the noise of");
    }

    void aChildAnswersOrIsStopped() {
        QCOMPARE(outputOfChild({"/bin/cat"}, "a row", 60, [] {}).value_or("stopped"), "a row");
        QVERIFY(!outputOfChild({"/bin/sleep", "600"}, "", 0, [] {}));
    }

    void ownKernelsAreSavedAndOnlyCorrectOnesAreRanked() {
        Report report;
        for (const auto& [variant, seconds] : {std::pair("full-grid", 4e-3), {"wide", 2e-3}})
            report.rows.push_back(timed(vectorAddStudy(), "sizes", variant, 100, seconds));
        for (const char* name : {"good", "wrong", "endless"}) {
            report.rows.emplace_back(timed(vectorAddStudy(), ownPart, "full-grid", 100, 3e-3)).label = name;
            report.kernels.push_back({"vector-add", name, "// \"é\"\n"});
        }
        report.rows[3].correct = false;
        report.rows[3].mismatch = "element 7 is 0";
        report.rows[4].skipped = "it was stopped";
        const Report saved = parseReport(jsonOf(report), "saved.json");
        QCOMPARE(saved.kernels.at(2).text, report.kernels[2].text);
        QString answer;
        const Sheet sheet = sheetOf(vectorAddStudy(), saved);
        for (const std::string& paragraph : sheet.answers.at(0).text) answer += asQString(paragraph);
        for (const char* said : {"It ranks 2 of 3", "1.33 times as fast as “Full grid”",
                                 "wrong is not ranked: element 7 is 0", "endless is not ranked: it was stopped"})
            LARMOR_CONTAINS(answer, said);
    }

    void everyChartHasItsOwnSentence() {
        std::set<std::string> seen;
        for (const Study* study : allStudies()) {
            for (const Chart& chart : sheetOf(*study, recordedReport()).charts) {
                QVERIFY2(chart.finding.size() > 20 && seen.insert(chart.finding).second, chart.title.c_str());
                QVERIFY(chart.note.starts_with(chart.finding));
            }
        }
    }

    void jobsOfDifferentSizesAreComparedParticleForParticle() {
        Report report;
        for (const auto& [variant, size, seconds] :
             {std::tuple("belt-float64", 1000, 4.0), {"cpu-belt-float64", 10, 2.0}}) {
            Row& row = report.rows.emplace_back(jobsStudy().row("belt", variant, size));
            row.timing = {.median = seconds, .low = seconds, .high = seconds};
        }
        const Chart chart = jobsStudy().charts(Results(report, "jobs")).back();
        QCOMPARE(chart.series.at(0).points.at(0).value, 0.004);
        QCOMPARE(chart.series.at(1).points.at(0).value, 0.2);
        QCOMPARE(chart.series[1].points[0].words, "200 ms  ·  2 s for 10");
    }

    void aChartsSentenceFollowsItsRowsAndNamesTheirMachine() {
        Report own{.machine = {.gpu = "A card"}};
        for (const auto& [variant, seconds] :
             {std::pair("thread-per-column", 1e-3), {"warp-per-column", 4e-3}, {"cub", 2e-3}})
            own.rows.push_back(timed(columnSumStudy(), "main", variant, 60'000, seconds));
        own.rows[2].timing.high = 5e-3;
        for (Row& row : own.rows) row.matrixRows = 1000;
        const auto sentence = [&] { return sheetOf(columnSumStudy(), own, {&recordedReport(), 1}).charts[0].finding; };
        for (const char* said :
             {"Measured on A card", "4 times slower than a thread a column", "within the noise of CUB"})
            LARMOR_CONTAINS(sentence(), said);
        own.rows[1].correct = false;
        LARMOR_CONTAINS(sentence(), "H100");
    }

    void trialsFindTheTimeWithoutEverTakingIt() {
        std::mt19937 random(1);
        const auto decades = [&](double from, double to) {
            return std::pow(10.0, std::uniform_real_distribution(from, to)(random));
        };
        for (int i = 0; i < 200; ++i) {
            const double operations = decades(5, 14);
            const double fixed = decades(-6, -2);
            const double whole = operations * decades(-13, -6.5);
            double longest = 0;
            const double estimate =
                estimateSeconds(operations, [&](double share) { return longest = fixed + whole * share; });
            LARMOR_NEAR(estimate / (fixed + whole), 1, 1e-6);
            QVERIFY(longest < 0.07);
        }
    }

    void defaultSizesShrinkAndChosenOnesAreRefused() {
        QCOMPARE(resolveKnobs({&vectorAddStudy()}, 8e9, true).at("size"), 1 << 28);
        QCOMPARE(resolveKnobs({&vectorAddStudy()}, 1e9, true).at("size"), 1 << 25);
        QCOMPARE(resolveKnobs({&vectorAddStudy(), {{"size", 1 << 26}}}, 1e9, true).at("size"), 1 << 26);
        LARMOR_CONTAINS(inputErrorOf([] { resolveKnobs({&vectorAddStudy(), {{"size", 1 << 27}}}, 1e9, true); }),
                        "needs 1.61 GB, which is past the limit of free memory");
        LARMOR_CONTAINS(inputErrorOf([] { resolveKnobs({&borisStudy(), {{"steps", 0}}}, 1e9, true); }),
                        "steps: expected 1 or more");
    }

    void layoutsTouchTheSectorsThatTheirSizesImply() {
        const std::vector<WarpAccess> accesses = accessesOf(borisStudy(), {});
        const std::array bytesApart{12, 16, 4};
        for (std::size_t i = 0; i < bytesApart.size(); ++i) {
            QCOMPARE(int(accesses[i].sectors.size()), bytesApart[i]);  // 32 lanes, and 32 bytes a sector
            QCOMPARE(accesses[i].used(), 4.0 / bytesApart[i]);
        }
        QCOMPARE(accesses[0].sectors[1].lanes, (std::array{-1, 3, -1, -1, 4, -1, -1, 5}));
    }

    void theFormulaScattersAWarpWhenTheLaunchExtendsInY() {
        std::map<std::string, int> sectors;
        for (const WarpAccess& access : accessesOf(indexingStudy(), {}))
            sectors[access.label] = int(access.sectors.size());
        QCOMPARE(sectors["Formula, 3,907 blocks of 512 threads"], 4);
        QCOMPARE(sectors["Formula, 3,907 blocks of 1×512 threads"], 4);
        QCOMPARE(sectors["Formula, 7,813 blocks of 16×16 threads"], 16);
        QCOMPARE(sectors["Formula, 1×3,907 blocks of 512 threads"], 32);
    }

    void bothIndicesCoverEveryElementAndCoincideWhereTheySaySo() {
        std::mt19937 random(2);
        const auto small = [&] { return Count(1 + random() % 3); };
        for (int trial = 0; trial < 300; ++trial) {
            const Launch launch{{small(), small()}, {small(), small(), small()}};
            const Count threads = launch.threads();
            std::set<Count> taken;
            bool same = true;
            for (Count i = 0; i < threads; ++i) {
                const Thread thread = threadOf(launch, i);
                QCOMPARE(CoalescedIndex::of(thread), i);
                taken.insert(FormulaIndex::of(thread));
                same = same && FormulaIndex::of(thread) == i;
            }
            QVERIFY(std::ssize(taken) == threads && *taken.rbegin() == threads - 1);
            QCOMPARE(indicesCoincide(launch), same);
        }
    }

    void theGpuWinsOnlyFromWhereItKeepsWinning() {
        Report report;
        const std::vector<std::array<double, 3>> times{{8, 5, 1}, {64, 5, 6}, {256, 5, 4}, {1024, 5, 9}, {4096, 6, 30}};
        for (const auto& [size, gpu, cpu] : times) {
            report.rows.push_back(timed(vectorAddStudy(), "sizes", "wide", Count(size), gpu));
            report.rows.push_back(timed(vectorAddStudy(), "sizes", "pinned", Count(size), 10 * gpu));
            report.rows.push_back(timed(vectorAddStudy(), "sizes", "cpu-simd", Count(size), cpu));
        }
        const Results results(report, "vector-add");
        QCOMPARE(gpuWinsFrom(results, "wide", {"cpu-simd"}), 1024);
        QVERIFY(!gpuWinsFrom(results, "pinned", {"cpu-simd"}));
    }

    void theVerdictFollowsTheFigures() {
        const auto answer = [](double aligned, double floatLiterals) {
            Report report;
            for (const auto& [variant, seconds] : {std::pair("struct-double", 2e-3),
                                                   {"aligned-double", aligned},
                                                   {"soa-double", 1e-3},
                                                   {"soa-float", floatLiterals}}) {
                report.rows.push_back(timed(borisStudy(), "main", variant, 100, seconds));
            }
            return answerTo(borisStudy(), report);
        };
        LARMOR_CONTAINS(answer(3e-3, 5e-4), "made it slower: 3 ms against 2 ms");
        LARMOR_CONTAINS(answer(1.5e-3, 5e-4), "made it faster");
        LARMOR_CONTAINS(answer(2.01e-3, 5e-4), "made no difference");
        LARMOR_CONTAINS(answer(3e-3, 5e-4), "the layout matters more");
        LARMOR_CONTAINS(answer(3e-3, 1e-4), "the literals matter more");
    }

    void theRecordingHasEveryVariantAndAnAnswerToEachQuestion() {
        const Report all = allRecorded();
        for (const Study* study : allStudies()) {
            const Results results(all, study->name);
            for (const Variant& variant : study->variants) {
                QVERIFY2(
                    std::ranges::any_of(results.rows(),
                                        [&](const Row* row) { return row->variant == variant.name && row->counts(); }),
                    variant.name.c_str());
            }
            QVERIFY(study->explain(results).size() >= 3);
        }
    }

    void recordedRowsStandInOnlyForAMissingGpu() {
        Report own;
        own.rows = {timed(columnSumStudy(), "main", "cpu-scalar", 9, 1)};
        const Sheet sheet = sheetOf(columnSumStudy(), own);
        QVERIFY(sheet.lines.size() > 1);
        for (const Sheet::Line& line : sheet.lines)
            QCOMPARE(line.origin, line.row->cuda ? Origin::Recorded : Origin::Measured);
        LARMOR_CONTAINS(sheet.caveat, "recorded on an NVIDIA H100");
        own.rows.push_back(timed(columnSumStudy(), "main", "cub", 9, 1));
        QCOMPARE(sheetOf(columnSumStudy(), own).lines.size(), 2U);
    }

    void machinesShareAPlotOnlyAtTheSameSize() {
        const auto chartsAt = [](Count size, Report& own) {
            own.rows = {timed(vectorAddStudy(), "sizes", "cpu-scalar", size, 1),
                        timed(vectorAddStudy(), "sizes", "cpu-simd", size, 1)};
            return sheetOf(vectorAddStudy(), own).charts;
        };
        Report own;
        QCOMPARE(chartsAt(1 << 28, own)[2].series.size(), 3U);  // this CPU, and the recorded GPU and CPU
        const std::vector<Chart> charts = chartsAt(1000, own);
        QCOMPARE(charts[2].series.size(), 1U);
        LARMOR_CONTAINS(charts[2].note, "Left out, as it is for 268,435,456 elements");
        LARMOR_CONTAINS(charts[0].markers.at(0).text, "H100 80GB HBM3: the kernel alone wins from here");
    }

    void aRunOnTheCpuAloneKeepsTheOtherStudies() {
        Report report = recordedReport();
        report.update({.rows = {timed(borisStudy(), "main", "cpu-naive", 3, 1)}});
        QCOMPARE(Results(report, "boris").rows().size(), 1U);
        QVERIFY(Results(report, "column-sum").find("main", "cub") != nullptr && report.ceiling("copy") != nullptr);
        QCOMPARE(report.machine.gpu, recordedReport().machine.gpu);
        report.update({.machine = {.gpu = "Another card"}});
        QVERIFY(std::ranges::none_of(report.rows, &Row::cuda) && report.has("column-sum"));
    }

    void anySubsetOfRowsMakesASheet() {
        std::mt19937 random(3);
        for (int trial = 0; trial < 60; ++trial) {
            Report report = allRecorded();
            const unsigned oneIn = 2 + trial;
            std::erase_if(report.rows, [&](const Row&) { return random() % oneIn == 0; });
            for (Row& row : report.rows) row.correct = random() % oneIn != 0;
            if (trial % 3 == 0) std::ranges::shuffle(report.rows, random);
            for (const Study* study : allStudies()) {
                const QString text = answerTo(*study, report);
                QVERIFY2(!text.contains(QRegularExpression("\\b(nan|inf)\\b")), qPrintable(text));
                QVERIFY(!sheetOf(*study, report).charts.empty());
            }
        }
    }

    void aSavedResultOpensWhole() {
        const std::string json = jsonOf(recordedReport());
        const Report again =
            parseReport("\xEF\xBB\xBF" + asQString(json).replace("\n", "\r\n").toStdString(), "r.json");
        QCOMPARE(jsonOf(again), json);
        const QJsonObject object = QJsonDocument::fromJson(QByteArray::fromStdString(json)).object();
        QCOMPARE(object["rows"].toArray().size() + object["skipped"].toArray().size(), std::ssize(again.rows));
        QCOMPARE(object["rows"][0]["seconds"].toDouble(), again.rows[0].seconds());
    }

    void aDamagedResultNamesTheCause() {
        const std::string json = jsonOf(recordedReport());
        const auto errorOf = [](const std::string& text) { return inputErrorOf([&] { parseReport(text, "r.json"); }); };
        LARMOR_CONTAINS(errorOf(json.substr(0, 2000)), "line");
        LARMOR_CONTAINS(errorOf(csvOf(recordedReport())), "saved as JSON");
        LARMOR_CONTAINS(errorOf("[1]"), "not a whole result");
        LARMOR_CONTAINS(errorOf(std::string(100000, '[')), "limit");
        LARMOR_CONTAINS(errorOf(replaced(json, "\"format\":1", "\"format\":2")), "newer Larmor");
        LARMOR_CONTAINS(errorOf(replaced(json, "\"size\":", "\"size\":-")), "r.json: rows.0.size: expected a number");
        LARMOR_CONTAINS(errorOf(replaced(json, "\"block\":[256", "\"block\":[0")), "rows.0.block");
        LARMOR_CONTAINS(errorOf(replaced(json, "\"seconds\":", "\"seconds\":0,\"was\":")), "rows.0.seconds");
    }

    void csvKeepsTextInItsCell() {
        Report report{.machine = {.cpu = "A \"fast\", chip"},
                      .rows = {timed(borisStudy(), "main", "cpu-naive", 3, 0.25)}};
        const QStringList lines = asQString(csvOf(report)).split('\n');
        QVERIFY(lines[0].startsWith("study,part,variant,label,size,"));
        LARMOR_CONTAINS(lines[1], ",\"A \"\"fast\"\", chip\",");
        QCOMPARE(QString(lines[1]).remove(QRegularExpression("\"[^\"]*\"")).count(','), lines[0].count(','));
    }

    void figuresReadPlainly() {
        QCOMPARE(ratio(1194.2), "1,190");
        QCOMPARE(ratio(999.7), "1,000");
        QCOMPARE(ratio(0.0000123), "0.000012");
        QCOMPARE(countOf("50,000", {}, 0, 100000), 50000);
        for (const char* text : {"1,5", "1.5", "0,500", ""})
            LARMOR_CONTAINS(inputErrorOf([&] { countOf(text, {}, 0, 100000); }), "whole number");
        QCOMPARE(percent(0.936), "94%");
        QCOMPARE(percent(0.00123), "0.12%");
    }
};

LARMOR_TEST(TestFindings, QCoreApplication)
#include "test_findings.moc"
