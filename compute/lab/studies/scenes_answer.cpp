#include "lab/studies.h"
#include "lab/studies/answers.h"

namespace larmor::lab {

std::vector<Chart> scenesCharts(const Results& results) {
    Charts charts(scenesStudy(), {results, "gpu"}, "particle");
    const auto pushes = [&](const std::string& part, const Caption& caption) {
        Chart& chart = charts.bars(caption, part);
        chart.value = {"pushes a second", " pushes/s"};
        chart.note += " A push is one step of one live particle, G is 10⁹, and “peak” is the nearest measured ceiling.";
        for (const Row* row : results.all(part)) chart.addBar(caption.name, row->label, row, row->pushes);
    };
    pushes("gpu", {"GPU", "Pushes a second on the GPU",
                   "The field sets the cost of a step: a dipole's formula is <against dipole uniform> a uniform field, "
                   "and a map is <against map dipole> the formula.",
                   "A map is a field on a grid; G-EQDSK is a tokamak's equilibrium."});
    pushes("cpu", {"CPU", "Pushes a second on the CPU",
                   "On one core, Larmor is <against cpu-uniform cpu-uniform-by-hand> intrinsics in a uniform field, "
                   "and <against cpu-dipole cpu-dipole-by-hand> intrinsics in a dipole.",
                   "Intrinsics are SIMD instructions, written out for that field alone."});
    charts.lines({"Frames", "Dipole steps and a 1920×1080 density image",
                  "A frame takes <time cloud@first> with <size cloud@first> particles, and <time cloud> with <size "
                  "cloud>. If those all fall on one pixel, it is <against beam cloud> that."},
                 "frames", {"cloud", "beam"});
    return charts.all;
}

Paragraphs scenesAnswer(const Results& results) {
    Answer answer(results, "gpu");
    answer.say(
        "A particle stays in registers for a whole launch, so the instructions of a step set its speed. A uniform "
        "field takes 6, and runs at <rate uniform>. A dipole that was typed as a formula runs at <rate dipole>.");
    answer.say(
        "On a grid, a thread keeps its cell's nodes, and its whole warp waits when it fetches the next. The map runs "
        "at <rate map>, and the bicubic equilibrium at <rate equilibrium>.");
    answer.add("With cubic interpolation, the map runs at <rate short/cubic-map>.");
    answer.say("A step with space charge takes <step short/bunch> for <size short/bunch> particles.");
    answer.say(
        "Live particles are packed into whole warps. With nine in ten lost, the rest run at <rate most-lost>, against "
        "<rate none-lost> with none lost.");
    answer.say(
        "A frame of <size frames/cloud> particles takes <time frames/cloud>. If they all fall on one pixel, it is "
        "<against frames/beam frames/cloud> that.");
    answer.add("A new formula is compiled and drawn in <time frames/edit>.");
    answer.part = "cpu";
    answer.say("On one core, a uniform field is <against cpu-uniform cpu-uniform-by-hand> a loop of intrinsics.");
    answer.add("Without AVX-512, it is <against cpu-narrow cpu-narrow-by-hand> that loop.");
    answer.add("The dipole's formula is <against cpu-dipole cpu-dipole-by-hand> intrinsics for that field alone.");
    answer.add("All cores are <against cpu-uniform-all cpu-uniform> one.");
    answer.add("On crossed-fields they are <against small/cpu-uniform-all small/cpu-naive> the naive loop.");
    return answer.text;
}

}  // namespace larmor::lab
