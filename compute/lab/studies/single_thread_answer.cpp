#include <fmt/format.h>

#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

double threadsOf(const Row& row) {
    return double(row.launch.threads());
}

std::string timeEach(const Row& row) {
    return withPrefix(row.seconds() / double(row.size), "s");
}

void explainLatency(const Results& results, Paragraphs& text) {
    const Row* add = results.find("lengths", "cpu-add");
    const Row* fma = results.find("lengths", "cpu-fma");
    if (add == nullptr || fma == nullptr || add->size == 0) return;
    const Row* gpuAdd = results.find("lengths", "gpu-add");
    const Row* gpuFma = results.find("lengths", "gpu-fma");
    text.push_back(fmt::format(
        "A CPU core is built to finish one operation soon: a dependent integer add takes {}, and an FMA {}.",
        timeEach(*add), timeEach(*fma)));
    if (gpuAdd == nullptr || gpuFma == nullptr) return;
    text.back() += fmt::format(
        " A GPU is built to start many, at a lower clock: they take {} and {}. So one GPU thread adds {} one core.",
        timeEach(*gpuAdd), timeEach(*gpuFma), comparedWith(*gpuAdd, *add));
}

void explainHiding(const Results& results, Paragraphs& text) {
    const Row* full = results.find("threads", "gpu-fma");
    const Row* core = results.find("lengths", "cpu-fma");
    if (full == nullptr || core == nullptr || full->size == 0) return;
    const std::vector<const Row*> rows = results.all("threads", "gpu-fma");
    if (!rows.front()->counts()) return;
    const Row* free = rows.front();
    for (const Row* row : rows) {
        if (row->counts() && row->seconds() < 1.25 * rows.front()->seconds()) free = row;
    }
    text.push_back(
        fmt::format("While one thread waits, others run. {} take {}, against {} for one. A full device of {} does {}: "
                    "{} times the rate of that chain on a CPU core.",
                    counted(Count(threadsOf(*free)), "thread"), timeOf(*free), timeOf(*rows.front()),
                    counted(Count(threadsOf(*full)), "thread"), withPrefix(full->operations / full->seconds(), "op/s"),
                    ratio(threadsOf(*full) * core->seconds() / full->seconds())));
}

void explainFolding(const Results& results, Paragraphs& text) {
    const Row* folded = results.find("lengths", "cpu-folded");
    const Row* real = results.find("lengths", "cpu-add");
    if (folded == nullptr || real == nullptr) return;
    text.push_back(
        fmt::format("If your CPU loop takes “0 ms”, the compiler removed it. It turned {} of one number into a single "
                    "multiplication, which takes {}; the real chain takes {}. "
                    "Check that the time grows with the count.",
                    counted(folded->size, "addition"), timeOf(*folded), timeOf(*real)));
}

}  // namespace

std::vector<Chart> singleThreadCharts(const Results& results) {
    const std::string size =
        results.rows().empty() ? "" : "chains of " + counted(results.rows().back()->size, "operation");
    Chart bars{ChartKind::Bars, "One thread", "One GPU thread against one CPU core", size};
    bars.linear = true;
    for (const Family& link : chainLinks) {
        bars.addBar("GPU", link.label, results.last("lengths", "gpu-" + link.name));
        bars.addBar("CPU", link.label, results.last("lengths", "cpu-" + link.name));
    }
    bars.addBar("CPU", "Folded by the compiler", results.last("lengths", "cpu-folded"));

    const std::vector<const Row*> sweep = results.all("threads", "gpu-fma");
    Chart rate{ChartKind::Sweep, "More threads",           "Threads hide one another's latency", size,
               {"threads"},      {"FMAs a second", "op/s"}};
    rate.addLine("Float FMA, GPU", sweep, threadsOf, &Row::operations);
    rate.addLine("Float FMA, CPU", {results.find("lengths", "cpu-fma")}, threadsOf, &Row::operations);
    Chart time{
        ChartKind::Sweep, "Time of more threads", "Threads are free until the pipelines fill", size, {"threads"}};
    time.addLine("Float FMA, GPU", sweep, threadsOf);

    Chart lengths{
        ChartKind::Sweep, "Length", "A real chain's time grows with its length", "", {"operations in the chain"}};
    for (const Variant& variant : singleThreadStudy().variants)
        lengths.addLine(variant.label, results.all("lengths", variant.name), sizeOf);

    Chart roofline =
        rooflineOf(results.report(), {results.find("lengths", "gpu-fma"), results.find("lengths", "cpu-fma")});
    roofline.addLine(
        "Float FMA, a full GPU", {results.find("threads", "gpu-fma")},
        [](const Row& row) { return row.operations / row.bytes; }, &Row::operations);
    return {bars, rate, time, lengths, roofline};
}

Paragraphs singleThreadAnswer(const Results& results) {
    Paragraphs text;
    for (const auto explain : {explainLatency, explainHiding, explainFolding}) explain(results, text);
    return text;
}

}  // namespace larmor::lab
