#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/progress_bar.h"
#include "output/csv_writer.h"
#include "support/text.h"

namespace larmor {
namespace {

void checkOutputName(const RunOptions& options) {
    if (options.output == "-") throw InputError({"-o"}, "standard output carries the summary; give a file's name");
    const std::string extension = std::filesystem::path(options.output).extension();
    if (!extension.empty() && !equalIgnoringCase(extension, ".csv")) {
        throw InputError({options.output}, fmt::format("this version writes .csv, not {}", extension));
    }
}

/// Runs to the end and returns the seconds spent pushing.
double runToEnd(Simulation& simulation, std::optional<Count> every, CsvWriter* writer) {
    const Count steps = simulation.plan().steps;
    // A few reviews on the way, at steps where a launch ends anyway.
    constexpr Count reviews = 16;
    const Count reviewEvery = (steps / reviews / simulation.stepsPerLaunch() + 1) * simulation.stepsPerLaunch();
    const auto untilNext = [&](Count period) { return period - simulation.step() % period; };

    ProgressBar bar;
    double pushSeconds = 0;
    while (true) {
        const Count start = simulation.step();
        if (start == steps || start % reviewEvery == 0) simulation.review();
        if (writer != nullptr && (start == steps || (every && start % *every == 0))) {
            writer->writeSnapshot(simulation, stopIfInterrupted);
        }
        if (start == steps) return pushSeconds;

        const auto progress = [&](double done) {
            stopIfInterrupted();
            bar.show((double(start) + done) / double(steps));
        };
        progress(0);
        const Stopwatch stopwatch;
        simulation.advance(std::min({steps - start, untilNext(reviewEvery), untilNext(every.value_or(reviewEvery))}),
                           progress);
        pushSeconds += stopwatch.seconds();
    }
}

void report(Simulation& simulation, double pushSeconds, bool json) {
    const Count particles = simulation.model().particles();
    const Count lost = simulation.lost();
    const double rate = pushSeconds > 0 ? simulation.pushes() / pushSeconds : 0;
    const char* precision = simulation.float64() ? "float64" : "float32";
    if (json) {
        const nlohmann::ordered_json result{{"backend", simulation.backend().name()},
                                            {"device", simulation.backend().device()},
                                            {"precision", precision},
                                            {"particles", particles},
                                            {"alive", particles - lost},
                                            {"lost", lost},
                                            {"steps", simulation.step()},
                                            {"dt", simulation.plan().dt},
                                            {"time", simulation.time()},
                                            {"push_seconds", pushSeconds},
                                            {"pushes_per_second", rate},
                                            {"warnings", simulation.warnings()}};
        fmt::print("{}\n", result.dump());
        return;
    }
    const char* second = simulation.model().normalized ? "" : "s";
    fmt::print("{}, {} of {}, to t = {}; {} lost\n", counted(particles, "particle"), counted(simulation.step(), "step"),
               withPrefix(simulation.plan().dt, second), withPrefix(simulation.time(), second), withSeparators(lost));
    fmt::print("{} in {} on {} ({}): {:.3g} G pushes/s\n", withPrefix(pushSeconds, "s"), precision,
               simulation.backend().device(), simulation.backend().name(), rate / 1e9);
}

}  // namespace

void runCommand(const RunOptions& options) {
    checkOutputName(options);
    Simulation simulation(options.load(), options.launch, Purpose::Numbers);
    const Count steps = simulation.plan().steps;
    const Count particles = simulation.model().particles();
    std::optional<CsvWriter> writer;
    catchInterrupts();
    if (!options.output.empty()) {
        const Count snapshots = options.every ? (steps + *options.every - 1) / *options.every + 1 : 1;
        writer.emplace(options.output, double(snapshots) * double(particles));
    }

    if (!simulation.whyNotCuda().empty())
        fmt::print(stderr, "note: running on the CPU, because {}\n", simulation.whyNotCuda());
    if (options.every && !writer) fmt::print(stderr, "note: with no -o, --every writes nothing\n");
    const std::vector<std::string> expected = simulation.warnings();
    for (const std::string& warning : expected) fmt::print(stderr, "warning: {}\n", warning);

    double pushSeconds = 0;
    try {
        pushSeconds = runToEnd(simulation, options.every, writer ? &*writer : nullptr);
    } catch (const Interrupted&) {
        std::string kept = "nothing was written";
        if (writer && writer->rowsWritten() > 0) {
            kept = fmt::format("{} kept in {}", counted(writer->rowsWritten(), "row"),
                               writer->file().keepIncomplete().string());
        }
        throw Error(fmt::format("interrupted at step {} of {}, so the run is incomplete; {}",
                                withSeparators(simulation.step()), withSeparators(steps), kept));
    }
    if (writer) writer->file().commit();
    for (const std::string& warning : simulation.warnings()) {
        // The same warning with other figures starts with the same words.
        const auto same = [&](const std::string& earlier) { return earlier.starts_with(warning.substr(0, 25)); };
        if (std::ranges::none_of(expected, same)) fmt::print(stderr, "warning: {}\n", warning);
    }
    report(simulation, pushSeconds, options.json);
}

}  // namespace larmor
