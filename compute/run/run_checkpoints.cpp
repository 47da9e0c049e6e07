// The part of Run that saves checkpoints and goes on from them.
#include <fmt/format.h>

#include "output/checkpoint.h"
#include "run/run.h"
#include "scene/file_keys.h"
#include "scene/reader.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace larmor {

void Run::Saved::transfer(Archive& archive) {
    identity.transfer(archive);
    archive("run/begun_in_format_1", begunInFormat1);
    archive("run/backend", backend);
    archive("run/step", step);
    archive("run/finished", finished);
    archive("run/push_seconds", pushSeconds);
    output.transfer(archive);
    archive("hits/bytes", hits.bytes);
    archive("hits/crc", hits.crc);
}

void Run::startFromCheckpoint() {
    const std::string& path = options_.checkpoint;
    const Communicator& ranks = simulation_.ranks();
    saved_ = {RunIdentity::of(simulation_, options_), simulation_.backend().name()};
    std::error_code ignored;
    const Count seeing = ranks.sum(Count(std::filesystem::exists(path, ignored)));
    if (seeing != 0 && seeing != ranks.size())
        throw InputError({path}, "some ranks cannot see this file; put it on a shared disk");
    if (ranks.leads()) const OutputFile trial(path);
    if (seeing == 0) {
        if (options_.resume) tell(ranks, fmt::format("note: there is no {} yet, so the run starts from step 0", path));
        return openFiles();
    }
    const RunShape shape{std::size_t(simulation_.model().particles()), simulation_.float64(),
                         simulation_.scene().measures.size()};
    restoreCheckpoint(path, shape, [&](Archive& archive) {
        Saved earlier{.identity = saved_.identity, .step = -1, .begunInFormat1 = true};  // as that format says nothing
        earlier.transfer(archive);
        archive.expect(earlier.step >= 0 && earlier.output.rows >= 0 && earlier.output.rows < Count(1) << 62);
        if (!options_.resume) {
            if (earlier.finished) return openFiles();
            throw InputError(
                {path},
                fmt::format("this holds an unfinished run at step {}; add --resume to go on with it, or delete it",
                            withSeparators(earlier.step)));
        }
        if (earlier.begunInFormat1 && isDataFile(options_.scene)) keepMadeUpScene(earlier.identity);
        keepAutomaticDt(earlier.identity);
        saved_.identity.requireSameAs(earlier.identity, path);
        if (earlier.step > simulation_.plan().steps)
            throw InputError({path}, fmt::format("this checkpoint is at step {}, beyond the run's end",
                                                 withSeparators(earlier.step)));
        tell(ranks,
             fmt::format(
                 "note: going on from step {}{}", withSeparators(earlier.step),
                 earlier.backend == saved_.backend ? "" : " on another back end, whose steps differ by rounding"));
        earlier.backend = saved_.backend;
        saved_ = earlier;
        openFiles();
        transferState(archive);
        archive.expect(simulation_.step() == earlier.step);
    });
}

void Run::startAgainWith(const Scene& scene) {
    const LaunchSettings launch = simulation_.launch();
    own_.emplace(scene, launch, Purpose::Numbers);
    saved_.identity = RunIdentity::of(simulation_, options_);
}

/// A data file that is run by itself gets a scene made up for it, and 0.1.0 made up slightly other ones.
void Run::keepMadeUpScene(const RunIdentity& earlier) {
    const std::string& path = options_.checkpoint;
    Scene then = readScene(earlier.scene, path), now = readScene(saved_.identity.scene, path),
          scene = simulation_.scene();
    const auto fileOf = [](Scene own) {
        std::string file;
        changePaths(own, [&](const std::string& each) { return file = each; });
        return file;
    };
    if (then == now || fileOf(then) != fileOf(now) ||
        !std::ranges::equal(then.sources, now.sources, {}, &Source::count, &Source::count))
        return;
    changePaths(then, [&](const std::string& /*checksum*/) { return fileOf(scene); });
    std::tie(scene.parameters, scene.fields, scene.sources, scene.walls) =
        std::tie(then.parameters, then.fields, then.sources, then.walls);
    tell(simulation_.ranks(), "note: the run keeps the fields, sources and walls that are in the checkpoint");
    startAgainWith(scene);
}

/// Another release may choose a slightly different dt for the same scene. One that is far off was set by a flag.
void Run::keepAutomaticDt(const RunIdentity& earlier) {
    const double dt = plainNumber(earlier.settings.at("dt")).value_or(0), ratio = dt / simulation_.plan().dt;
    if (simulation_.scene().run.hasSetDt() || ratio == 1 || ratio < 0.5 || ratio > 2) return;
    Scene scene = simulation_.scene();
    scene.run.trial = {.dt = dt};
    startAgainWith(scene);
}

void Run::transferState(Archive& archive) {
    simulation_.transfer(archive);
    if (diagnostics_) diagnostics_->transfer(archive);
}

/// A launch ends there anyway, so checkpoints change no result.
Count Run::checkpointPeriod() const {
    const Count launch = simulation_.stepsPerLaunch();
    return options_.checkpoint.empty() ? stepLimit
                                       : (options_.checkpointEvery.value_or(1) + launch - 1) / launch * launch;
}

void Run::checkpointIfDue(bool last) {
    if (options_.checkpoint.empty()) return;
    constexpr double usualSeconds = 60;
    const Communicator& ranks = simulation_.ranks();
    const bool interrupted = !last && ranks.sum(Count(wasInterrupted())) > 0;
    const bool due =
        options_.checkpointEvery
            ? simulation_.step() / checkpointPeriod() > saved_.step / checkpointPeriod()
            : ranks.sum(Count(sinceCheckpoint_.seconds() > std::max(usualSeconds, 10 * checkpointSeconds_))) > 0;
    if (last || interrupted || (due && simulation_.step() > saved_.step)) {
        sinceCheckpoint_.lap();
        saved_.step = simulation_.step();
        saved_.finished = last;
        if (output_) saved_.output = output_->secure();
        if (hits_) saved_.hits = hits_->file().secure();
        files_.reserve();
        saveCheckpoint(ranks.leads() ? options_.checkpoint : "", [&](Archive& archive) {
            saved_.transfer(archive);
            transferState(archive);
        });
        checkpointSeconds_ = sinceCheckpoint_.lap();
    }
    if (interrupted) throw Interrupted();
}

}  // namespace larmor
