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

void explainHiding(Answer& answer) {
    const Row *full = answer["threads/gpu-fma"], *core = answer["cpu-fma"];
    const std::vector<const Row*> rows = answer.results.all("threads", "gpu-fma");
    if (full == nullptr || core == nullptr || !rows.front()->counts()) return;
    const Row* free = rows.front();
    for (const Row* row : rows) {
        if (row->counts() && Ratio(row->timing, rows.front()->timing).high < 1.25) free = row;
    }
    answer.say(
        fmt::format("While one thread waits, others run. {} take {}, against {} for one. A full device of {} does {}: "
                    "{} times the rate of that chain on a CPU core.",
                    counted(Count(threadsOf(*free)), "thread"), timeOf(*free), timeOf(*rows.front()),
                    counted(Count(threadsOf(*full)), "thread"), withPrefix(full->operations / full->seconds(), "op/s"),
                    Ratio(core->timing, full->timing, threadsOf(*full)).text()));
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
    roofline.addUnderRoofs("Float FMA, a full GPU", results.find("threads", "gpu-fma"));
    return {bars, rate, time, lengths, roofline};
}

Paragraphs singleThreadAnswer(const Results& results) {
    Answer answer(results, "lengths");
    answer.say(
        "A CPU core is built to finish one operation soon: a dependent integer add takes <each cpu-add>, and an FMA "
        "<each cpu-fma>.");
    answer.add(
        "A GPU is built to start many, at a lower clock: they take <each gpu-add> and <each gpu-fma>. So at adding, "
        "one GPU thread is <against gpu-add cpu-add> one core.");
    explainHiding(answer);
    answer.say(
        "If your CPU loop takes “0 ms”, the compiler removed it. It turned <size cpu-folded> additions of one number "
        "into a single multiplication, which takes <time cpu-folded>; the real chain takes <time cpu-add>. Check that "
        "the time grows with the count.");
    return answer.text;
}

}  // namespace larmor::lab
