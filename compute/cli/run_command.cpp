#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/cluster.h"
#include "cli/import_notes.h"
#include "cli/interrupt.h"
#include "cli/run.h"
#include "cli/run_summary.h"
#include "cuda/cuda_backend.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr std::size_t scanLimit = 10'000;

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
    const auto fullName = [](const std::string& path) { return std::filesystem::absolute(path).lexically_normal(); };
    if (!options.checkpoint.empty() && !options.output.empty() &&
        fullName(options.checkpoint) == fullName(options.output))
        throw InputError({"--checkpoint"}, "this is the output's name; choose another");
}

void noteSetup(const Simulation& simulation) {
    if (simulation.team().leads()) printImports(simulation.scene(), simulation.model());
    if (!simulation.whyNotCuda().empty())
        tell(simulation.team(), "note: running on the CPU, because " + simulation.whyNotCuda());
}

std::vector<std::string> valuesToScan(std::string_view list) {
    std::vector<std::string> values = splitList(list);
    if (values.size() > scanLimit)
        throw InputError({"--scan"}, "there are more than the limit of " + counted(scanLimit, "value"));
    if (std::ranges::any_of(values, &std::string::empty)) throw InputError({"--scan"}, "one of the values is empty");
    return values;
}

void scan(const RunOptions& options) {
    const std::size_t equals = options.scan.find('=');
    if (equals == std::string::npos) throw InputError({"--scan"}, "expected KEY=A,B,C, as in parameters.ratio=2,4,8");
    const std::string key = options.scan.substr(0, equals);
    const std::vector<std::string> values = valuesToScan(std::string_view(options.scan).substr(equals + 1));
    RunOptions each = options;
    each.output.clear();
    each.overrides.emplace_back();
    const auto sceneWith = [&](const std::string& value) {
        each.overrides.back() = key + "=" + value;
        return each.load();
    };
    // A wrong value or file name must not wait for hours of other runs.
    for (const std::string& value : values) {
        try {
            requireParticles(buildModel(sceneWith(value)));
        } catch (const InputError& error) {
            throw InputError({"--scan " + each.overrides.back()}, error.what());
        }
    }
    std::optional<OutputFile> file;
    if (!options.output.empty() && options.launch.team->leads()) file.emplace(options.output);

    const auto write = [&](const std::string& text) {
        if (file) file->write(text);
        if (!file && !options.json) fmt::print("{}", text);
    };
    const std::array columns{"particles", "lost", "lost_fraction", "lost_fraction_error", "time"};
    write(fmt::format("{},{}\n", csvCell(key), fmt::join(columns, ",")));
    JsonValue rows = JsonValue::array();
    for (const std::string& value : values) {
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
        write(line + "\n");
        if (rows.back().contains("accuracy") && !options.json)
            fmt::print(stderr, "{}: {}\n", each.overrides.back(), std::string(rows.back()["accuracy"]["sentence"]));
    }
    if (file) file->commit();
    if (options.json) printJsonLine({{"key", key}, {"rows", rows}});
}

void runOnce(const RunOptions& options) {
    Run run(options.load(), options);
    const Team& team = run.simulation().team();
    noteSetup(run.simulation());
    if (options.every && options.output.empty() && options.tables.empty())
        tell(team, "note: with no -o, --every writes nothing");
    if (options.choice.onlyLost && std::ranges::any_of(run.simulation().model().sources, &Population::respawn))
        tell(team, "note: a particle that respawns is not lost; --tables writes every hit to all-hits.csv");
    run.execute();
    const JsonValue summary = summaryOf(run, options);
    options.json ? printJsonLine(summary) : printSummary(summary, run);
}

}  // namespace

void runCommand(const RunOptions& options) {
    runInTeam([&](const Team& team, int localRank) {
        checkFileOptions(options);
        RunOptions own = options;
        LaunchSettings& launch = own.launch;
        launch.team = &team;
        // Ranks share GPUs only where there are too few.
        if (localRank > 0 && launch.backend != BackendChoice::Cpu && cudaStatus().available())
            launch.device = (launch.device + localRank) % int(cudaStatus().devices.size());
        catchInterrupts();
        options.scan.empty() ? runOnce(own) : scan(own);
    });
}

}  // namespace larmor
