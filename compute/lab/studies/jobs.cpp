#include "lab/studies/jobs.h"

#include "lab/answer.h"
#include "lab/studies.h"
#include "lab/wording.h"
#include "scene/model.h"
#include "scene/reader.h"
#include "support/resources.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

constexpr Count coreDivisor = 4096;  // one core takes that many times fewer particles, in about the GPU's time

std::vector<Variant> jobVariants(const std::vector<WholeJob>& jobs) {
    std::vector<Variant> variants;
    for (const WholeJob& job : jobs) {
        const auto add = [&](const char* prefix, const std::string& where, Runs runs) {
            for (const char* precision : {"float64", "float32"}) {
                variants.push_back({.name = fmt::format("{}{}-{}", prefix, job.name, precision),
                                    .label = fmt::format("{}, {}", where, precision),
                                    .runs = runs,
                                    .kernel = "push",
                                    .scene = job.text});
            }
        };
        add("", job.builtIn() ? "GPU" : job.file, Runs::Gpu);
        job.builtIn() ? add("cpu-", "One core", Runs::Simd) : add("cpu-", job.file, Runs::AllCores);
    }
    return variants;
}

std::vector<Row> jobsPlan(const std::vector<WholeJob>& jobs, const KnobValues& knobs, const Machine& machine) {
    std::vector<Row> rows;
    for (const WholeJob& job : jobs) {
        const Model model = buildModel(job.load());
        requireParticles(model);
        for (const Variant& variant : jobVariants({job})) {
            if (variant.runs == Runs::AllCores && !machine.gpu.empty()) continue;
            const Count own = model.particles() / (variant.runs == Runs::Simd ? coreDivisor : 1);
            rows.push_back({.study = "jobs",
                            .part = job.name,
                            .variant = variant.name,
                            .label = variant.label,
                            .cuda = variant.onGpu(),
                            .size = knobs.at("size") > 0 ? knobs.at("size") : own,
                            .steps = knobs.at("steps")});
        }
    }
    return rows;
}

std::vector<Chart> jobsCharts(const std::vector<WholeJob>& jobs, const Results& results) {
    std::vector<Chart> charts;
    for (const WholeJob& job : jobs) {
        const std::string finding = fmt::format(
            "On the GPU, <size {0}-float64> particles take <time {0}-float64> in float64, and <time {0}-float32> in "
            "float32.",
            job.name);
        const Row* last = results.last(job.name);
        Chart& chart =
            charts.emplace_back(Chart{.kind = ChartKind::Bars,
                                      .name = job.title,
                                      .title = job.title + ": the pushing of each particle",
                                      .size = last != nullptr && last->steps > 0 ? counted(last->steps, "step") : "",
                                      .value = {"time a particle", "s"},
                                      .note = " Each bar is one run; starting is left out.",
                                      .finding = Answer(results, job.name).filled(finding)});
        for (const Row* row : results.all(job.name)) chart.addBarOfOne(row->cuda ? "GPU" : "CPU", row->label, *row);
    }
    return charts;
}

Paragraphs jobsAnswer(const std::vector<WholeJob>& jobs, const Results& results) {
    Paragraphs text;
    for (const WholeJob& job : jobs) {
        for (const Row* row : results.all(job.name)) {
            if (!row->counts()) continue;
            std::string& said = text.emplace_back(
                fmt::format("{} ({}): {} for {}", job.title, row->label, timeOf(*row), sizeInWords(*row, "particle")));
            const auto add = [&](const char* name, const char* words, const auto& write) {
                if (row->figures.contains(name)) said += fmt::format(fmt::runtime(words), write(row->figures.at(name)));
            };
            const auto power = [](double error) { return fmt::format("{:.1e}", error); };
            add("start_seconds", ", after {} to start", [](double seconds) { return withPrefix(seconds, "s"); });
            add("lost_fraction", "; {} are lost", percent);
            add("position_error", ". The relative error is {} in position at first", power);
            add("energy_error", ", {} in energy at the end", power);
            add("momentum_error", ", and {} in canonical momentum", power);
            said += ".";
        }
    }
    return text;
}

Study studyOfJobs(const std::vector<WholeJob>& jobs) {
    Study study{.name = "jobs",
                .title = "Whole jobs",
                .question = "How long does a whole job take?",
                .summary = "Each scene runs once to its end, with its own settings, in float64 and then in float32.",
                .knobs = {{"size", "Particles", 0, 0, 2'000'000'000, true}, {"steps", "Steps", 0, 0, 1'000'000'000}},
                .variants = jobVariants(jobs),
                .bytesEach = [](const KnobValues&) { return 70.0; },  // of a guiding centre in float64
                .plan = std::bind_front(jobsPlan, jobs),
                .prepare = [jobs](const Workbench& bench, const Row&) { return makeJobsProblem(bench, jobs); },
                .baselineOf = [](const Row&) { return ""; },
                .charts = std::bind_front(jobsCharts, jobs),
                .explain = std::bind_front(jobsAnswer, jobs)};
    for (const WholeJob& job : jobs) study.partTitles[job.name] = job.title;
    return study;
}

WholeJob builtInJob(const std::string& name, const std::string& title, const std::string& file) {
    const std::string text(resourceText("resources/lab/scenes/" + file));
    return {name, title, text, [=] { return readScene(text, file); }};
}

}  // namespace

const Study& jobsStudy() {
    static const Study study = studyOfJobs({builtInJob("tokamak", "Tokamak alphas", "tokamak-alphas.toml"),
                                            builtInJob("stellarator", "Stellarator alphas", "stellarator-alphas.toml"),
                                            builtInJob("belt", "Belt electrons", "belt-electrons.toml")});
    return study;
}

Study jobsStudyOf(const Scene& scene, const std::string& file) {
    return studyOfJobs({{"scene", "Your scene", "", [scene] { return scene; }, file}});
}

}  // namespace larmor::lab
