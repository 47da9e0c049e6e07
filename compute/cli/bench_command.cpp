#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <sstream>
#include <utility>

#include "cli/commands.h"
#include "cuda/cuda_backend.h"
#include "lab/own_kernel.h"
#include "lab/report_file.h"
#include "lab/sheet.h"
#include "lab/studies.h"
#include "lab/studies/jobs.h"
#include "scene/loader.h"
#include "support/file_plan.h"
#include "support/input_file.h"
#include "support/interrupt.h"
#include "support/output_file.h"
#include "support/progress_bar.h"
#include "support/text.h"

namespace larmor {
namespace {

using namespace lab;

std::vector<Assignment> assignmentsOf(const BenchOptions& options, const Study& jobs) {
    std::vector<Assignment> assignments;
    const std::vector<std::string> usual = options.scene.empty() ? studyNames() : std::vector{jobs.name};
    for (const std::string& name : options.studies.empty() ? usual : options.studies) {
        const Study* study = equalIgnoringCase(name, jobs.name) ? &jobs : &studyNamed(name);
        if (std::ranges::count(assignments, study, &Assignment::study) == 0) assignments.push_back({study});
    }
    if (!options.scene.empty() && std::ranges::count(assignments, &jobs, &Assignment::study) == 0)
        throw InputError({"--scene"}, "only the study jobs times a scene");
    const bool cpuAlone = options.settings.backend == BackendChoice::Cpu || !cudaStatus().available();
    for (const auto& [name, value] : options.knobs) {
        if (!value) continue;
        bool used = false;
        for (Assignment& assignment : assignments) {
            const auto knob = std::ranges::find(assignment.study->knobs, name, &Knob::name);
            if (knob == assignment.study->knobs.end()) continue;
            if (knob->gpuOnly && cpuAlone && !used)
                fmt::print(stderr, "note: --{} changes only GPU rows, and none will run\n", name);
            assignment.knobs[name] = *value;
            used = true;
        }
        if (!used) throw InputError({"--" + name}, "none of the chosen studies has this setting; --help says which do");
    }
    if ((options.templateOf || !options.kernels.empty()) && assignments.size() != 1)
        throw InputError({options.templateOf ? "--template" : "--kernel"}, "name one study, as in: bench vector-add");
    for (const std::string& path : options.kernels) {
        std::vector<OwnKernel>& kernels = assignments[0].kernels;
        const std::string name = decoded(std::filesystem::path(path).filename().string());
        if (std::ranges::count(kernels, name, &OwnKernel::name) > 0)
            throw InputError({path}, "another kernel has this name");
        kernels.push_back({assignments[0].study->name, name, decoded(readWholeFile(path, ownKernelBytesLimit))});
    }
    return assignments;
}

/// By default, of the last variant that times a kernel alone.
void printTemplate(const Study& study, const std::string& name) {
    std::vector<std::string> names;
    const Variant* chosen = nullptr;
    for (const Variant& variant : study.variants) {
        if (!variant.canBeCopied()) continue;
        names.push_back(variant.name);
        if (name.empty() ? variant.runs == Runs::Gpu : equalIgnoringCase(name, variant.name)) chosen = &variant;
    }
    if (chosen == nullptr)
        throw InputError({"--template"}, names.empty() ? "this study runs scenes, and has no kernel to copy"
                                                       : "choose " + listAlternatives(names));
    fmt::print("{}", templateOf(study, *chosen));
}

void printWrapped(const std::string& paragraph) {
    constexpr std::size_t width = 110;
    std::istringstream words(paragraph);
    std::string line;
    for (std::string word; words >> word;) {
        if (!line.empty() && line.size() + word.size() >= width) fmt::print("{}\n", std::exchange(line, ""));
        line += (line.empty() ? "" : " ") + word;
    }
    fmt::print("{}\n\n", line);
}

void printTable(const Sheet& sheet) {
    std::vector<std::vector<std::string>> table(1);
    for (const Column& column : columns) table[0].push_back(column.name);
    for (const Sheet::Line& line : sheet.lines) table.push_back(cellsOf(line));
    std::vector<std::size_t> widths(columns.size());
    for (const auto& cells : table) {
        for (std::size_t i = 0; i + 1 < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
    }
    std::string title;
    for (std::size_t i = 0; i < table.size(); ++i) {
        if (i > 0 && titleOf(sheet.lines[i - 1]) != title) fmt::print("{}\n", title = titleOf(sheet.lines[i - 1]));
        std::string text;
        for (std::size_t column = 0; column < table[i].size(); ++column)
            text += fmt::format("  {:<{}}", table[i][column], widths[column]);
        fmt::print("{}\n", text.substr(0, text.find_last_not_of(' ') + 1));
    }
    fmt::print("\n");
}

void printReport(const Report& report, const std::vector<Assignment>& assignments) {
    fmt::print("{}\n", report.machine.description());
    for (const Ceiling& ceiling : report.ceilings)
        fmt::print("  {:<28}{}\n", ceiling.label, withPrefix(ceiling.value, ceiling.unit));
    fmt::print("\n");
    for (const Column& column : columns) {
        if (!column.meaning.empty()) fmt::print("{}: {}.\n", column.name, column.meaning);
    }
    for (const Assignment& assignment : assignments) {
        const Study& study = *assignment.study;
        const Sheet sheet = sheetOf(study, report);
        fmt::print("\n== {}: {}\n", study.name, study.question);
        printWrapped(study.summary + " " + sheet.caveat);
        printTable(sheet);
        for (const Sheet::Answer& answer : sheet.answers) {
            fmt::print("-- {}\n", answer.heading);
            std::ranges::for_each(answer.text, printWrapped);
        }
    }
}

}  // namespace

void benchCommand(const BenchOptions& options) {
    if (options.trial) return fmt::print("{}", answerTrial({std::istreambuf_iterator(std::cin), {}}, options.settings));
    const Scene scene = options.scene.empty() ? Scene() : loadScene(options.scene);
    const Study jobs = options.scene.empty()
                           ? jobsStudy()
                           : jobsStudyOf(scene, decoded(std::filesystem::path(options.scene).filename().string()));
    const std::vector<Assignment> assignments = assignmentsOf(options, jobs);
    if (options.templateOf) return printTemplate(*assignments[0].study, *options.templateOf);
    catchInterrupts();
    std::optional<OutputFile> file;
    if (!options.output.empty()) {
        checkReportName(options.output);
        FilePlan files = filesReadBy(scene, options.scene);
        files.writes(options.output, "the results");
        for (const std::string& path : options.kernels) files.reads(path, "a kernel");
        files.check();
        file.emplace(options.output);  // now, so that a minute of measuring is not lost to a wrong folder
    }
    if (options.settings.backend == BackendChoice::Auto && !cudaStatus().available()) {
        fmt::print(stderr, "note: measuring the CPU alone, because {}\n", cudaStatus().whyUnavailable);
    }
    Report report;
    try {
        ProgressBar bar;
        report = runLab(assignments, options.settings, [&](double share, const std::string& /*doing*/) {
            stopIfInterrupted();
            bar.show(share);
        });
    } catch (const Interrupted&) {
        throw Error("interrupted; nothing was written");
    }
    if (options.json) {
        fmt::print("{}", jsonOf(report));
    } else {
        printReport(report, assignments);
    }
    if (file) {
        file->write(textFor(report, options.output));
        file->commit();
    }
    const auto wrong = std::ranges::count_if(report.rows, [&](const Row& row) {
        return row.wrong() || (row.part == ownPart && !row.counts() && !report.machine.gpu.empty());
    });
    if (wrong > 0) throw Error(counted(wrong, "row") + " gave a wrong result, or none");
}

}  // namespace larmor
