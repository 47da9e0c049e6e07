#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"

namespace larmor::lab {
namespace {

Chart pushChart(const Results& results, const char* name, const char* title, const std::string& part) {
    Chart chart{ChartKind::Bars, name, title, "", {}, {"pushes a second", " pushes/s"}};
    for (const Row* row : results.rows()) {
        if (row->part != part) continue;
        chart.size = particlesBySteps(row->size, row->steps);
        chart.addBar(row->cuda ? "GPU" : "CPU", row->label, row, row->pushes);
    }
    chart.note = "A push is one step of one live particle.";
    return chart;
}

Chart frameChart(const Results& results) {
    Chart chart{ChartKind::Sweep, "Frames", "Ten dipole steps and a 1920×1080 density image", "", {"particles"}};
    for (const char* variant : {"cloud", "beam"})
        chart.addLine(scenesStudy().variant(variant)->label, results.all("frames", variant), sizeOf);
    return chart;
}

}  // namespace

std::vector<Chart> scenesCharts(const Results& results) {
    return {pushChart(results, "GPU", "Pushes a second on the GPU", "gpu"),
            pushChart(results, "CPU", "Pushes a second on the CPU", "cpu"), frameChart(results)};
}

Paragraphs scenesAnswer(const Results& results) {
    Answer answer(results, "gpu");
    answer.say(
        "A particle stays in registers for a whole launch, so the instructions of a step set its speed. A uniform "
        "field takes 6, and runs at <rate uniform>. A dipole that was typed as a formula runs at <rate dipole>.");
    answer.say(
        "On a grid, a thread keeps its cell's nodes, and its whole warp waits when it fetches the next. The map runs "
        "at <rate map>, and the bicubic equilibrium at <rate equilibrium>.");
    answer.say(
        "Live particles are packed into whole warps. With nine in ten lost, the rest run at <rate most-lost>, against "
        "<rate none-lost> with none lost.");
    answer.say(
        "A frame of <size frames/cloud> particles takes <time frames/cloud>. If they all fall on one pixel, it is "
        "<against frames/beam frames/cloud> that.");
    answer.add("A new formula is compiled and drawn in <time frames/edit>.");
    answer.say(
        "On one core, a uniform field is <against cpu/cpu-uniform cpu/cpu-uniform-by-hand> a loop of intrinsics.");
    answer.add("Without AVX-512, it is <against cpu/cpu-narrow cpu/cpu-narrow-by-hand> that loop.");
    answer.add(
        "The dipole's formula is <against cpu/cpu-dipole cpu/cpu-dipole-by-hand> intrinsics for that field alone.");
    answer.add("All cores are <against cpu/cpu-uniform-all cpu/cpu-uniform> one.");
    answer.add("On crossed-fields they are <against small/cpu-uniform-all small/cpu-naive> the naive loop.");
    return answer.text;
}

}  // namespace larmor::lab
