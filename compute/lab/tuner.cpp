#include "lab/tuner.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cpu/host.h"
#include "lab/study.h"
#include "lab/wording.h"
#include "simulation/simulation.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace larmor::lab {
namespace {

constexpr double clearGain = 1.02;

struct Candidate {
    std::string series;
    double x;
    LaunchSettings launch;
};

std::vector<Candidate> stepCandidates(const LaunchSettings& now, Count steps) {
    // Any number from a frame's steps up gives one launch a frame; the usual one stands for them all.
    std::set<int> counts{now.stepsPerLaunch, LaunchSettings().stepsPerLaunch};
    for (int count = 1; count < steps; count *= 4) counts.insert(count);
    std::vector<Candidate> all;
    for (const int count : counts)
        all.emplace_back(Candidate{"The present shape", double(count), now}).launch.stepsPerLaunch = count;
    return all;
}

std::vector<Candidate> blockCandidates(const LaunchSettings& now) {
    std::vector<Candidate> all;
    for (const int blocks : {0, 2, 8, 32}) {
        for (const Count size : sweptBlockSizes) {
            const std::string series =
                blocks == 0 ? "A thread a particle" : counted(blocks, "block") + " a multiprocessor";
            all.emplace_back(Candidate{series, double(size), now}).launch.shape = {int(size), blocks,
                                                                                   now.shape.threads};
        }
    }
    return all;
}

std::vector<Candidate> threadCandidates(const LaunchSettings& now) {
    std::vector<Candidate> all;
    for (int threads = 1; threads < cpuCores(); threads *= 2)
        all.emplace_back(Candidate{"CPU", double(threads), now}).launch.shape.threads = threads;
    all.emplace_back(Candidate{"CPU", double(cpuCores()), now}).launch.shape.threads = 0;
    return all;
}

class Tuner {
public:
    Tuner(const TuneRequest& request, const Progress& progress)
        : request_(request),
          progress_(progress),
          simulation_(withParticles(request.scene, 1), request.launch, Purpose::Pictures) {
        // The scene's own count, unless that would not fit beside the live particles, or would take too long.
        constexpr double sampleSeconds = 0.01;
        const double affordable = sampleSeconds * simulation_.backend().operationsPerSecond(simulation_.float64()) /
                                  (double(request.steps * simulation_.stepCost()) + 500);
        const Count most = std::min(simulation_.capacity(true) / 2, Count(affordable));
        simulation_.restart(withParticles(
            request.scene, std::clamp<Count>(buildModel(request.scene).particles(), 1, std::max<Count>(most, 1))));
    }

    Tuning run() {
        const bool cuda = request_.launch.backend == BackendChoice::Cuda;
        const std::vector<Candidate> steps = stepCandidates(request_.launch, request_.steps);
        const auto shapes = cuda ? blockCandidates : threadCandidates;
        total_ = 1 + steps.size() + shapes(request_.launch).size();
        result_.best = request_.launch;
        result_.rate = result_.rateBefore = rateOf(request_.launch).value;

        Chart bySteps = sweep("Steps a launch", "steps a launch", steps);
        Chart byShape =
            sweep(cuda ? "Block size" : "Threads", cuda ? "threads a block" : "CPU threads", shapes(result_.best));
        const LaunchShape& shape = result_.best.shape;
        bySteps.markers = {{double(result_.best.stepsPerLaunch), "chosen"}};
        byShape.markers = {{double(cuda ? shape.blockSize : cpuThreadsFor(shape.threads)), "chosen"}};
        bySteps.note = fmt::format("A frame takes {}, so every higher setting gives the same launches.",
                                   counted(request_.steps, "step"));
        result_.charts = {byShape, bySteps};

        const std::string blocks = shape.blocksPerMultiprocessor > 0
                                       ? counted(shape.blocksPerMultiprocessor, "block") + " a multiprocessor"
                                       : "blocks as needed";
        const std::string settings = fmt::format("{}, and {} a launch",
                                                 cuda ? counted(shape.blockSize, "thread") + " a block, " + blocks
                                                      : counted(cpuThreadsFor(shape.threads), "thread"),
                                                 counted(result_.best.stepsPerLaunch, "step"));
        result_.summary = result_.best == request_.launch
                              ? fmt::format("Nothing was clearly faster than the present settings: {}.", settings)
                              : fmt::format("Now using {}: {} times as fast as before.", settings,
                                            ratio(result_.rate / result_.rateBefore));
        return result_;
    }

private:
    Point rateOf(const LaunchSettings& launch) {
        const auto poll = [&](double /*steps*/) {
            if (progress_) progress_(double(done_) / double(total_), "Timing each launch configuration");
        };
        simulation_.setLaunch(launch);
        if (simulation_.ended() > 0) simulation_.restart(simulation_.scene());
        const double pushesBefore = simulation_.pushes();
        double frames = 0;
        // By the clock, so that the waits between launches count, as they do in a frame.
        const Timing time = measure([&](int runs) {
            poll(0);
            frames += runs;
            return wallSecondsOf([&] {
                for (int run = 0; run < runs; ++run) simulation_.advance(request_.steps, poll);
            });
        });
        ++done_;
        return ratePoint(simulation_.plan().choosesSteps ? (simulation_.pushes() - pushesBefore) / frames
                                                         : double(simulation_.model().particles() * request_.steps),
                         time);
    }

    Chart sweep(const std::string& name, const std::string& axis, const std::vector<Candidate>& candidates) {
        Chart chart{ChartKind::Sweep,
                    name,
                    "This scene's rate against " + axis,
                    sizeInWords({.size = simulation_.model().particles(), .steps = request_.steps}, "particle"),
                    {axis},
                    {"pushes a second", "/s"}};
        chart.machines = {"Measured on " + simulation_.backend().device()};
        const double toBeat = clearGain * result_.rate;
        for (const Candidate& candidate : candidates) {
            Point point = rateOf(candidate.launch);
            point.x = candidate.x;
            chart.seriesNamed(candidate.series).points.push_back(point);
            if (point.low <= toBeat || point.value <= result_.rate || candidate.launch == result_.best) continue;
            result_.best = candidate.launch;
            result_.rate = point.value;
        }
        return chart;
    }

    const TuneRequest& request_;
    const Progress& progress_;
    Simulation simulation_;
    Tuning result_;
    std::size_t done_ = 0;
    std::size_t total_ = 1;
};

}  // namespace

Tuning tune(const TuneRequest& request, const Progress& progress) {
    return Tuner(request, progress).run();
}

}  // namespace larmor::lab
