#include "engine/baseline_meter.h"

#include <algorithm>
#include <bit>

#include "cpu/host.h"
#include "simulation/launch_settings.h"
#include "support/stopwatch.h"

namespace larmor {

void BaselineMeter::follow(Simulation& live, Count stepsInFrame) {
    const std::scoped_lock lock(mutex_);
    if (const bool coupled = live.model().spaceCharge.has_value(); coupled || latest_.impossible)
        latest_ = {.impossible = coupled};
    if (!wantsJob_ || stepsInFrame == 0 || latest_.impossible) return;

    Job job{live.scene(), live.launch()};
    Baseline& baseline = job.baseline;
    const bool liveOnCpu = !live.backend().isCuda();
    baseline.cuda = liveOnCpu && machineGpus().available() && live.whyNotCuda().empty();
    const int chosenThreads = cpuThreadsFor(job.launch.shape.threads);
    baseline.threads = !liveOnCpu ? chosenThreads : chosenThreads > 1 ? 1 : cpuCores();
    baseline.stepsPerLaunch = int(std::min<Count>({stepsInFrame, live.stepsPerLaunch(), 1000}));
    if (liveOnCpu && !baseline.cuda) job.liveThreads = chosenThreads;
    // A launch of about a millisecond. A power of two, so that the sample is seldom made anew.
    const auto perThread = Count(std::bit_floor(
        unsigned(std::clamp(2e7 / (baseline.stepsPerLaunch * double(live.stepCost())), 256.0, 32768.0))));
    baseline.particles =
        std::min(live.model().particles(),
                 baseline.cuda ? Count(1) << 21 : perThread * std::max(baseline.threads, job.liveThreads));

    job.launch.backend = baseline.cuda ? BackendChoice::Cuda : BackendChoice::Cpu;
    job.launch.shape.threads = baseline.threads;
    job.launch.stepsPerLaunch = stepsPerLaunchLimit;
    job.scene.run.trial = {live.plan().dt};
    job.scene.run.precision = live.float64() ? Precision::Float64 : Precision::Float32;
    for (Source& source : job.scene.sources) source.emitOver = {};  // or most of the sample would still be waiting
    shareOutParticles(job.scene, baseline.particles, live.model().counts());
    job_ = std::move(job);
    wantsJob_ = false;
    jobArrived_.notify_one();
}

Baseline BaselineMeter::latest() const {
    const std::scoped_lock lock(mutex_);
    return latest_;
}

void BaselineMeter::run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (jobArrived_.wait(lock, stop, [&] { return job_.has_value(); })) {
        Job job = *std::exchange(job_, std::nullopt);
        lock.unlock();
        // The live scene waits while this measures. Where a step is slow, it should lose no more than a tenth.
        double rest = 1;  // seconds
        try {
            rest = std::max(rest, 10 * measure(job));
            if (rest > 1) sample_.reset();
        } catch (const std::exception&) {
            sample_.reset();  // the plot shows a gap; the live simulation reports its own errors
        }
        lock.lock();
        latest_ = job.baseline;
        jobArrived_.wait_for(lock, stop, std::chrono::duration<double>(rest), [] { return false; });
        wantsJob_ = true;
        // While nothing plays, the sample would keep the maps of a scene that may have been closed.
        if (!jobArrived_.wait_for(lock, stop, std::chrono::seconds(1), [&] { return job_.has_value(); }))
            sample_.reset();
    }
}

double BaselineMeter::measure(Job& job) {
    if (!sample_ || sample_->launch().backend != job.launch.backend) {
        sample_.emplace(job.scene, job.launch, Purpose::Pictures);
    } else if (sample_->ended() > 0) {
        sample_->restart(job.scene);
    } else if (sample_->scene() != job.scene) {
        sample_->update(job.scene);
    }
    const std::scoped_lock turn(cpuTurn_);
    const Stopwatch held;
    job.baseline.pushesPerSecond = bestRate(job.launch, job.baseline.stepsPerLaunch);
    if (job.liveThreads > 0) {
        job.launch.shape.threads = job.liveThreads;
        job.baseline.onLiveThreads = bestRate(job.launch, job.baseline.stepsPerLaunch);
    }
    return held.seconds();
}

/// The best of several launches: the others have woken threads, filled caches or shared a core with the window.
/// One long launch is enough.
double BaselineMeter::bestRate(const LaunchSettings& launch, int steps) {
    sample_->setLaunch(launch);
    double best = 0;
    const Stopwatch total;
    for (int launches = 0; total.seconds() < (launches < 2 ? 0.1 : 0.015); ++launches) {
        const double before = sample_->pushes();
        const Stopwatch stopwatch;
        sample_->advance(steps);
        const double seconds = stopwatch.seconds();
        best = std::max(best, (sample_->pushes() - before) / seconds);
    }
    return best;
}

}  // namespace larmor
