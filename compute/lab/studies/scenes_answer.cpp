#include <fmt/format.h>

#include "lab/studies.h"
#include "lab/studies/answers.h"
#include "lab/wording.h"
#include "support/text.h"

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

void explainFields(const Results& results, Paragraphs& text) {
    const Report& report = results.report();
    const Row* uniform = results.find("gpu", "uniform");
    const Row* dipole = results.find("gpu", "dipole");
    if (uniform != nullptr && dipole != nullptr) {
        text.push_back(fmt::format(
            "A particle stays in registers for a whole launch, so the instructions of a step set its speed. A uniform "
            "field takes 6, and runs at {}. A dipole that was typed as a formula runs at {}.",
            rateOf(*uniform, report), rateOf(*dipole, report)));
    }
    const Row* map = results.find("gpu", "map");
    const Row* equilibrium = results.find("gpu", "equilibrium");
    if (map != nullptr && equilibrium != nullptr) {
        text.push_back(fmt::format(
            "On a grid, a thread keeps its cell's nodes, and its whole warp waits when it fetches the next. The map "
            "runs at {}, and the bicubic equilibrium at {}.",
            rateOf(*map, report), rateOf(*equilibrium, report)));
    }
    const Row* full = results.find("gpu", "none-lost");
    const Row* sparse = results.find("gpu", "most-lost");
    if (full != nullptr && sparse != nullptr && full->pushes > 0) {
        text.push_back(fmt::format(
            "Live particles are packed into whole warps. With nine in ten lost, the rest run at {} of the full rate.",
            percent(sparse->pushes / sparse->seconds() * full->seconds() / full->pushes)));
    }
}

void explainFrames(const Results& results, Paragraphs& text) {
    const Row* cloud = results.find("frames", "cloud");
    const Row* beam = results.find("frames", "beam");
    if (cloud == nullptr || beam == nullptr) return;
    text.push_back(fmt::format("A frame of {} takes {}, and {} times that if they all fall on one pixel.",
                               counted(cloud->size, "particle"), timeOf(*cloud),
                               ratio(beam->seconds() / cloud->seconds())));
    if (const Row* edit = results.find("frames", "edit"))
        text.back() += fmt::format(" A new formula is compiled and drawn in {}.", timeOf(*edit));
}

void explainCpu(const Results& results, Paragraphs& text) {
    std::string paragraph;
    const auto compare = [&](const char* part, const char* variant, const char* other, const char* sentence) {
        const Row* first = results.find(part, variant);
        const Row* second = results.find(part, other);
        if (first == nullptr || second == nullptr) return;
        paragraph +=
            (paragraph.empty() ? "" : " ") + fmt::format(fmt::runtime(sentence), comparedWith(*first, *second));
    };
    compare("cpu", "cpu-uniform", "cpu-uniform-by-hand", "On one core, a uniform field is {} a loop of intrinsics.");
    compare("cpu", "cpu-narrow", "cpu-narrow-by-hand", "Without AVX-512, it is {} that loop.");
    compare("cpu", "cpu-dipole", "cpu-dipole-by-hand", "The dipole's formula is {} intrinsics for that field alone.");
    compare("cpu", "cpu-uniform-all", "cpu-uniform", "All cores are {} one.");
    compare("small", "cpu-uniform-all", "cpu-naive", "On crossed-fields they are {} the naive loop.");
    if (!paragraph.empty()) text.push_back(paragraph);
}

}  // namespace

std::vector<Chart> scenesCharts(const Results& results) {
    return {pushChart(results, "GPU", "Pushes a second on the GPU", "gpu"),
            pushChart(results, "CPU", "Pushes a second on the CPU", "cpu"), frameChart(results)};
}

Paragraphs scenesAnswer(const Results& results) {
    Paragraphs text;
    explainFields(results, text);
    explainFrames(results, text);
    explainCpu(results, text);
    return text;
}

}  // namespace larmor::lab
