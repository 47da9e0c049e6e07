#include "lab/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "lab/own_kernel.h"
#include "lab/report_file.h"
#include "lab/wording.h"
#include "support/resources.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

void addLines(Sheet& sheet, const Study& study, const Results& results, Origin origin, bool gpuAlone = false) {
    // A part's rows stand together, though they need not have been measured so.
    std::vector<const Row*> rows = results.rows();
    std::erase_if(rows, [&](const Row* row) { return gpuAlone && !row->cuda; });
    for (auto first = rows.begin(); first != rows.end();) {
        first = std::stable_partition(first, rows.end(),
                                      [part = (*first)->part](const Row* row) { return row->part == part; });
    }
    for (const Row* row : rows) sheet.lines.push_back({row, &results.report(), origin, &study});
}

/// The GPU rows that the user's kernels stand beside, and then those kernels.
std::vector<const Row*> fieldOfOwn(const Study& study, const Results& results, const Row& own) {
    const Row* original = originalOf(results, own.variant);
    std::vector<const Row*> rows;
    rows.reserve(study.variants.size());
    for (const Variant& variant : study.variants) rows.push_back(results.find(original->part, variant.name));
    std::ranges::copy_if(results.rows(), std::back_inserter(rows), [](const Row* row) { return row->part == ownPart; });
    std::erase_if(
        rows, [&](const Row* row) { return row == nullptr || !row->cuda || !row->counts() || row->size != own.size; });
    return rows;
}

std::string verdictOn(const Study& study, const Results& results, const Row& own) {
    if (!own.counts()) return fmt::format("{} is not ranked: {}.", own.label, own.wrong() ? own.mismatch : own.skipped);
    const std::vector<const Row*> field = fieldOfOwn(study, results, own);
    const auto best = 1 + std::ranges::count_if(field, [&](const Row* row) { return isFaster(*row, own); });
    const auto worst =
        std::ssize(field) - std::ranges::count_if(field, [&](const Row* row) { return isFaster(own, *row); });
    const Row& original = *originalOf(results, own.variant);
    return fmt::format(
        "{} is correct, and takes {}. It ranks {}{} of {} on the GPU.{} It has {} a thread, and an occupancy of up to "
        "{}.",
        own.label, timeOf(own), best, worst > best ? fmt::format(" to {}", worst) : "", field.size(),
        original.counts() ? fmt::format(" That is {} “{}”.", comparedWith(own, original), original.label) : "",
        counted(own.registers, "register"), percent(own.occupancy));
}

void addCharts(Sheet& sheet, const Study& study, const Results& results, const std::string& machine) {
    std::vector<Chart> charts = study.charts(results);
    Chart own{ChartKind::Bars, "Your kernels", "Your kernels beside the study's"};
    for (const Row* row : results.rows()) {
        if (row->part != ownPart || !row->counts()) continue;
        for (const Row* each : own.empty() ? fieldOfOwn(study, results, *row) : std::vector<const Row*>())
            own.addBar(each->part == ownPart ? "Yours" : "The study's", each->label, each);
        own.finding = verdictOn(study, results, *row);
        if (charts.back().kind == ChartKind::Roofline) charts.back().addUnderRoofs(row->label, row);
    }
    charts.insert(charts.begin(), own);
    sheet.charts.resize(charts.size());
    for (std::size_t i = 0; i < charts.size(); ++i) sheet.charts[i].overlay(charts[i], machine);
}

void addAnswer(Sheet& sheet, const Study& study, const Results& results, const std::string& heading) {
    Paragraphs text = study.explain(results);
    if (std::ranges::none_of(results.rows(),
                             [](const Row* row) { return row->operations > 0 || !row->figures.empty(); }))
        text = {"At this size there is no work to time."};
    for (const Row* row : std::views::reverse(results.rows())) {
        if (row->part == ownPart) text.insert(text.begin(), verdictOn(study, results, *row));
    }
    const auto wrong = std::ranges::count_if(results.rows(), &Row::wrong);
    if (wrong > 0) {
        const std::string& why = (*std::ranges::find_if(results.rows(), &Row::wrong))->mismatch;
        text.insert(text.begin(), counted(wrong, "row") + " gave a WRONG result" +
                                      (why.empty() ? "" : " (" + why + ")") + ". What follows leaves them out.");
    }
    if (text.empty()) text.emplace_back("Too few of its rows ran to give an answer; the table says why.");
    sheet.answers.push_back({heading, std::move(text)});
}

std::string speedUpOf(const Sheet::Line& line) {
    const Row& row = *line.row;
    if (row.speedUp == 0) return "";
    const auto baseline = std::ranges::find_if(line.report->rows, [&](const Row& other) {
        return std::tie(other.study, other.label, other.size, other.steps) ==
                   std::tie(row.study, row.baseline, row.size, row.steps) &&
               other.counts();
    });
    if (baseline == line.report->rows.end() || &*baseline == &row) return ratio(row.speedUp) + "×";
    const Ratio gain(baseline->timing, row.timing);
    return (gain.known ? ratio(gain.low) + " to " + ratio(gain.high) : ratio(gain.value)) + "×";
}

}  // namespace

std::span<const Report> recordings() {
    const auto read = [](const char* path) { return parseReport(resourceText(path), path); };
    static const std::array reports{read("resources/lab/recorded.json"), read("resources/lab/recorded-jobs.json")};
    return reports;
}

Sheet sheetOf(const Study& study, const Report& measured, std::span<const Report> opened) {
    Sheet sheet;
    const auto add = [&](const Report& report, Origin origin, const std::string& how, bool gpuAlone = false) {
        const Results results(report, study.name);
        const std::string machine = how + " on " + report.machine.name();
        addLines(sheet, study, results, origin, gpuAlone);
        addCharts(sheet, study, results, machine);
        addAnswer(sheet, study, results, machine);
    };
    if (measured.has(study.name)) add(measured, Origin::Measured, "Measured");
    for (const Report& report : opened) {
        if (report.has(study.name)) {
            add(report, Origin::Opened, fmt::format("From {}, saved {}", report.file, report.date));
        } else {
            sheet.caveat += report.file + " does not have this study. ";
        }
    }
    const auto isOnGpu = [](const Sheet::Line& line) { return line.row->cuda && line.row->part != ownPart; };
    const bool hasRun = !sheet.lines.empty(), hasGpu = std::ranges::any_of(sheet.lines, isOnGpu);
    std::string cards;
    for (const Report& recorded : recordings()) {
        const auto isOfStudy = [&](const Row* row) { return study.variant(row->variant) != nullptr; };
        if (hasGpu || std::ranges::none_of(Results(recorded, study.name).rows(), isOfStudy)) continue;
        // The plots keep the recorded CPU rows, since the recorded speed-ups and verdicts rest on them.
        add(recorded, Origin::Recorded, "Recorded", hasRun);
        cards += (cards.empty() ? "an " : " or an ") + recorded.machine.gpu;
    }
    if (!cards.empty()) {
        sheet.caveat += hasRun ? "No GPU was measured. The GPU rows were recorded on " + cards +
                                     ", and their speed-ups are over its own host."
                               : "This study has not run on this machine yet: these rows were recorded on " + cards +
                                     " and its host.";
    }
    addLines(sheet, study, Results(study.reported, study.name), Origin::Reported);
    std::erase_if(sheet.charts, [](const Chart& chart) { return chart.empty(); });
    for (Chart& chart : sheet.charts) {
        const bool isShared = std::ssize(chart.machines) - std::ranges::count(chart.machines, "") > 1;
        if (isShared && !chart.finding.empty()) chart.finding = chart.findingOn + ": " + chart.finding;
        chart.note = trimmed(chart.finding + chart.note);
    }
    return sheet;
}

std::vector<std::string> cellsOf(const Sheet::Line& line) {
    static const std::array origins{"measured", "recorded", "saved", "reported"};
    const Row& row = *line.row;
    const bool reported = line.origin == Origin::Reported;
    std::vector<std::string> cells{row.label, origins.at(std::size_t(line.origin)), withSeparators(row.size),
                                   reported   ? ""
                                   : row.cuda ? textOf(row.launch)
                                              : counted(row.threads, "core")};
    if (!row.skipped.empty()) {
        cells.push_back((row.part == ownPart ? "no result: " : "not run: ") + row.skipped);
        return cells;
    }
    const char* check = reported ? "" : row.correct ? "correct" : "WRONG";
    const Ceiling* ceiling = line.report->ceiling(row.ceiling);
    cells.insert(cells.end(),
                 {timeOf(row), row.timing.samples > 1 ? fmt::format("{:.1f}%", 100 * row.timing.spread()) : "",
                  speedUpOf(line), check, row.cache, rateOf(row, *line.report),
                  ceiling != nullptr && row.share > 0 ? percent(row.share) + " of " + ceiling->label : ""});
    return cells;
}

std::string titleOf(const Sheet::Line& line) {
    const Row& row = *line.row;
    if (line.origin == Origin::Reported) return reportedTitle;
    std::string title = line.study->titleOf(row.part);
    if (const std::string size = sizeInWords(row); !size.empty()) title += ", " + size;
    if (line.origin == Origin::Measured) return title;
    return title + (line.origin == Origin::Recorded ? ": recorded" : ": from " + line.report->file + ",") + " on " +
           line.report->machine.name();
}

}  // namespace larmor::lab
