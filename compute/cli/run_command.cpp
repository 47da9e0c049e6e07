#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/cluster.h"
#include "cli/import_notes.h"
#include "cli/run_summary.h"
#include "cli/scan.h"
#include "cuda/cuda_backend.h"
#include "run/run.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace larmor {
namespace {

void checkFileOptions(const RunOptions& options) {
    if (options.output == "-") throw InputError({"-o"}, "standard output carries the summary; give a file's name");
    if (seriesFormatOf(options.output) != SeriesFormat::Csv && !options.scan.empty())
        throw InputError({options.output}, "a scan's table is a .csv file");
    const auto& [onlyLost, details, subset] = options.choice;
    const char* needsFile = onlyLost              ? "--only-lost"
                            : details             ? "--details"
                            : subset.sample       ? "--sample"
                            : !subset.ids.empty() ? "--ids"
                                                  : nullptr;
    if (needsFile != nullptr && options.output.empty())
        throw InputError({needsFile}, "this needs a file: add -o F.csv");
    if (options.checkpoint.empty() && (options.resume || options.checkpointEvery))
        throw InputError({options.resume ? "--resume" : "--checkpoint-every"}, "this needs a file: add --checkpoint F");
}

void noteSetup(const Simulation& simulation) {
    if (simulation.ranks().leads()) printImports(simulation.scene(), simulation.model());
    if (!simulation.whyNotCuda().empty())
        tell(simulation.ranks(), "note: running on the CPU, because " + simulation.whyNotCuda());
    if (const RunSettings& run = simulation.scene().run; run.duration.text.empty() && run.steps.text.empty()) {
        tell(simulation.ranks(),
             fmt::format("note: the scene gives no length, so the run ends after {}; set run.duration, or use --steps",
                         counted(simulation.plan().steps, "step")));
    }
}

void scan(const RunOptions& options) {
    const Scan plan = scanOf(options);
    const std::string& key = plan.key;
    RunOptions each = options;
    each.output.clear();
    each.overrides.emplace_back();
    const auto sceneWith = [&](const std::string& value) {
        each.overrides.back() = key + "=" + value;
        return each.load();
    };
    std::vector<std::string> walls;
    // A wrong value or file name must not wait for hours of other runs.
    for (const std::string& value : plan.values) {
        try {
            const Scene scene = sceneWith(value);
            requireParticles(buildModel(scene));
            FilePlan files = filesReadBy(scene, options.scene);
            files.writes(options.output, "the scan's table");
            files.check();
            for (std::size_t i = walls.size(); i < scene.walls.size(); ++i) walls.push_back(labelOf(scene.walls[i], i));
        } catch (const InputError& error) {
            throw InputError({"--scan " + each.overrides.back()}, error.what());
        }
    }
    std::optional<OutputFile> file;
    if (!options.output.empty() && options.launch.ranks->leads()) file.emplace(options.output);

    const auto write = [&](const std::string& text) {
        if (file) file->write(text);
        if (!file && !options.json) fmt::print("{}", text);
    };
    const std::array columns{"particles", "lost", "lost_fraction", "lost_fraction_error", "time"};
    std::string heading = fmt::format("{},{}", csvCell(key), fmt::join(columns, ","));
    for (const std::string& wall : walls) heading += "," + csvCell(wall + " fraction");
    write(heading + ",stopped\n");
    JsonValue rows = JsonValue::array();
    for (const std::string& value : plan.values) {
        try {
            Run run(sceneWith(value), each);
            if (rows.empty()) noteSetup(run.simulation());
            run.execute(each.overrides.back() + ": ");
            if (!options.json) printReadings(run, stderr, each.overrides.back() + ": ");
            rows.push_back({{"value", value}});
            rows.back().update(summaryOf(run, each));
        } catch (const Error&) {
            if (file && !rows.empty())
                fmt::print(stderr, "note: the finished rows are kept in {}\n", file->keepIncomplete().string());
            throw;
        }
        std::string line = csvCell(value);
        for (const char* column : columns) line += "," + rows.back()[column].dump();
        const JsonValue& hit = rows.back()["walls"];
        for (std::size_t i = 0; i < walls.size(); ++i) line += "," + (i < hit.size() ? hit[i]["fraction"].dump() : "");
        write(line + "," + rows.back()["stopped"].dump() + "\n");
        if (rows.back().contains("accuracy") && !options.json)
            fmt::print(stderr, "{}: {}\n", each.overrides.back(), std::string(rows.back()["accuracy"]["sentence"]));
    }
    if (file) file->commit();
    if (options.json) printJsonLine({{"key", key}, {"rows", rows}});
}

void runOnce(const RunOptions& options) {
    Run run(options.load(), options);
    const Communicator& ranks = run.simulation().ranks();
    noteSetup(run.simulation());
    if (options.every && options.output.empty() && options.tables.empty())
        tell(ranks, "note: with no -o, --every writes nothing");
    if (options.choice.onlyLost && std::ranges::any_of(run.simulation().model().sources, &Population::respawn))
        tell(ranks, "note: a particle that respawns is not lost; --tables writes every hit to all-hits.csv");
    run.execute();
    const JsonValue summary = summaryOf(run, options);
    options.json ? printJsonLine(summary) : printSummary(summary, run);
}

}  // namespace

void runCommand(const RunOptions& options) {
    runOnRanks([&](const Communicator& ranks, int localRank) {
        checkFileOptions(options);
        RunOptions own = options;
        LaunchSettings& launch = own.launch;
        launch.ranks = &ranks;
        // Ranks share GPUs only where there are too few.
        if (localRank > 0 && launch.backend != BackendChoice::Cpu && cudaStatus().available())
            launch.device = (launch.device + localRank) % int(cudaStatus().devices.size());
        catchInterrupts();
        options.scan.empty() ? runOnce(own) : scan(own);
    });
}

}  // namespace larmor
