// The part of Simulation that decides what to launch.
#include <algorithm>

#include "simulation/pacer.h"
#include "simulation/simulation.h"

namespace larmor {
namespace {

// In multiply-adds, for the pacer.
constexpr double loadAndStoreCost = 500;
constexpr double creationCost = 2000;
constexpr int longestChain = 1'000'000;  // one after another: about 4 ms on a GPU

}  // namespace

int Simulation::Setup::stepCost() const {
    constexpr int wallCost = 25, tallyCost = 100, stages = 6, stageCost = 100;
    const ObserverCode* sights = observer ? &observer->code() : nullptr;
    const int motion = programs.centres ? stages * (programs.centres->code().stepCost() + stageCost) +
                                              programs.glance->code().stepCost()
                                        : programs.field->code().stepCost();
    return motion + wallCost * int(model.walls.size()) +
           (sights != nullptr && seesSteps(sights->shape)
                ? sights->program.stepCost() + tallyCost * sights->shape.tallies
                : 0);
}

int Simulation::stepsPerLaunch() const {
    // The passes of guiding centres are short whatever the launch, and a long one keeps their warps full.
    if (model().guidingCentres) return launch_.stepsPerLaunch * (float64() ? 16 : 1);
    return std::clamp(longestChain / stepCost(), 1, launch_.stepsPerLaunch);
}

int Simulation::stepsToLaunchEnd() const {
    constexpr Count longest = 1 << 30, fillsADevice = 1 << 17;
    if (setup_.spaceCharge) return 1;
    // Each launch waits for its slowest particle, and among centres one that skims a wall is far slower than the rest.
    const Count launchesOfOneLength = model().guidingCentres && model().particles() < fillsADevice ? 4 : 256;
    Count length = stepsPerLaunch();
    // In float32, the time from a launch's start would lose its precision.
    if (plan().choosesSteps && (float64() || !program().code().readsDelay)) {
        while (2 * launchesOfOneLength * length <= step_ && 2 * length <= longest) length *= 2;
    }
    return int(length - step_ % length);
}

/// Live particles that lie far apart are slow to load, so packing them pays only before many steps.
bool Simulation::isSparse(int steps) {
    constexpr double leastLost = 0.2;
    if (!canLose() || double(steps) * stepCost() <= 4 * loadAndStoreCost) return false;
    const Counters own = backend().counters();
    return double(own.losses.particles + own.stopped) > leastLost * double(store_.layout.count());
}

/// Null if no launch is to draw.
std::shared_ptr<StandingImage> Simulation::blankStandingImage() {
    std::shared_ptr<StandingImage> image = standingImage_.lock();
    if (!image || image->generation != generation_ || setup_.kernel().isWatched() || setup_.spaceCharge) return nullptr;
    image->shows.reset();
    const Projection& projection = image->specs.front().projection;
    backend().clearImage(*image->cells, projection.width * projection.height);
    return image;
}

void Simulation::giveBirth(const Population& source, ParticleRange range, bool again) {
    const FrozenProgram* field = setup_.births->fieldOf(source.spec.index);
    const double tries = field == nullptr ? 0 : (field->code.stepCost() + creationCost / 4) / source.density.acceptance;
    SourceSpec spec = specs_[source.spec.index];
    const auto mirror = [&]<class Row>(const Row*& column) {
        if (column != nullptr)
            column = static_cast<const Row*>(backend().mirror({source.file, column}, spec.listing.rows * sizeof(Row)));
    };
    mirror(spec.listing.states);
    mirror(spec.listing.starts);
    mirror(spec.listing.centres);
    Pacer(backend(), true).run(range, creationCost + tries, [&](ParticleRange part) {
        backend().create(store_, {spec, part, field, again});
    });
}

void Simulation::advance(Count steps, const ProgressCallback& progress, Count toOutput) {
    const Count firstStep = step_;
    Pacer pacer(backend(), float64(), kernel_.deviceShare);
    const ParticleRange share = store_.layout.range();
    const Count shortStep = plan().shortfall > 0 ? plan().steps - 1 : -1;
    const auto shortfallAt = [&](Count step) { return step - 1 == shortStep ? plan().shortfall : 0; };
    if (const double left = steps > 0 ? 0 : shortfallAt(step_); left < shortfall_)
        pushCoupled({step_ - 1, 1, {1 - std::exchange(shortfall_, left), 1 - left}}, pacer,
                    [](ParticleRange /*part*/) {});
    const Count goal = firstStep + steps;
    const bool endsShort = shortfallAt(goal) > 0;
    const double output = double(goal + toOutput) - shortfallAt(goal + toOutput);
    while (step_ < goal) {
        if (purpose_ == Purpose::Numbers && canLose() && allEnded()) break;
        const bool isShort = endsShort && step_ == shortStep;
        const int batch = isShort ? 1 : int(std::min(goal - Count(endsShort) - step_, Count(stepsToLaunchEnd())));
        const auto report = [&](ParticleRange part) {
            if (progress)
                progress(double(step_ - firstStep) + batch * double(part.end() - share.first) / double(share.count));
        };
        const auto image = step_ + batch == goal ? blankStandingImage() : nullptr;
        pushCoupled({step_,
                     batch,
                     {0, isShort ? 1 - plan().shortfall : 1},
                     image.get(),
                     isShort ? 0 : output - double(step_ + batch)},
                    pacer, report);
        step_ += batch;
        if (plan().ownTimes) ownSteps_ += batch;
        if (isShort) shortfall_ = plan().shortfall;
        if (image) image->shows = {epoch_, step_};
    }
    backend().finish();
}

void Simulation::pushAll(const Stretch& stretch, Pacer& pacer, const PartDone& report) {
    // Particles with their own times end within a step by themselves. Others take it with a shorter dt.
    const Interval part = plan().ownTimes ? Interval{0, 1} : stretch.part;
    const double stepShare = part.high - part.low;
    const auto sinceEpoch = double(stretch.firstStep - originStep_);
    const bool sparse = isSparse(stretch.steps);
    std::vector<Launcher> shortened = stepShare < 1 ? launchersFor(stepShare * plan().dt) : std::vector<Launcher>();
    for (const Population& source : model().sources) {
        Launcher& launcher = (stepShare < 1 ? shortened : launchers_)[source.spec.index];
        PushLaunch launch =
            launcher.launch(stretch.firstStep, stretch.steps, originTime_ + (sinceEpoch + part.low) * plan().dt);
        launch.range = source.spec.range.within(store_.layout.range());
        launch.sharedSteps = std::max<Count>(stretch.firstStep - ownSteps_, 0);
        launch.stepShare = stepShare;
        launch.own.start = stretch.part.low;
        launch.own.end = stretch.steps - 1 + stretch.part.high;
        launch.own.horizon = launch.own.end + stretch.toOutput;
        launch.own.sinceEpoch = sinceEpoch;
        // In one long pass, the few with the shortest steps go on beside the rest, and not after them.
        launch.own.work = 2 * std::min(stretch.steps, 8 * longestChain / stepCost()) + 64;
        if (tallies_) launch.observer = tallies_->launchFor(source, launcher.tableTimes(launch));
        launch.weigher = weights_.weigherOf(source, backend());
        if (loads_) launch.deposit = loads_->depositOf(specs_[source.spec.index], weights_.quanta);
        launch.sparse = sparse;
        if (stretch.image != nullptr) {
            launch.splat = &stretch.image->specs[source.spec.index];
            launch.image = stretch.image->cells;
        }
        pushSource(source, launch, pacer, report);
    }
}

TallySet Simulation::makeTallies(std::shared_ptr<const TallyProgram> program) {
    return {std::move(program), model(), backend(), ranks(), weights_.ofAQuantum()};
}

void Simulation::takeSnapshot(TallySet& tallies, Buffer* shades) {
    const ObserverCode& code = tallies.program().code();
    tallies.clear();
    Pacer pacer(backend(), float64());
    for (const Population& source : model().sources) {
        SnapshotLaunch launch{.code = code,
                              .observer = tallies.launchFor(source, std::array{time()}),
                              .slotCount = tallies.slotCount(),
                              .lengthScale = tallies.program().lengthScale(),
                              .weigher = weights_.weigherOf(source, backend()),
                              .shades = shades != nullptr ? reinterpret_cast<unsigned char*>(shades->data()) : nullptr};
        pacer.run(source.spec.range.within(store_.layout.range()), 2 * loadAndStoreCost + code.program.stepCost(),
                  [&](ParticleRange part) {
                      launch.range = part;
                      backend().tally(store_, launch);
                  });
    }
}

/// The particles whose hits are logged go first, in parts that the log should hold.
void Simulation::pushSource(const Population& source, PushLaunch launch, Pacer& pacer, const PartDone& report) {
    const ParticleRange all = launch.range;
    const bool logs = hitSink_ && (!model().walls.empty() || program().code().hasEdge());
    const IdSeries logged = sampleOf(model(), source, logged_);
    launch.loggedEnd =
        all.within({source.spec.range.first, logs ? logged[logged.count] - source.spec.range.first : 0}).end();
    launch.loggedStride = logged.stride;
    std::vector<Hit> held;  // in a job of several ranks, until all have pushed
    for (Count first = all.first; first < launch.loggedEnd; first = launch.range.end()) {
        const double room = double(logged.stride) * hitLogCapacity / (8 * hitsPerPush_ * launch.steps);
        launch.range = {first, std::min(Count(room) + 1, launch.loggedEnd - first)};
        pushInPasses(source, launch, pacer, report);
        const auto total = Count(backend().counters().logged);
        if (total == 0) continue;
        constexpr double leastExpected = 1.0 / 256;
        hitsPerPush_ = std::max({leastExpected, 0.9 * hitsPerPush_,
                                 double(total * logged.stride) / double(launch.range.count) / launch.steps});
        std::vector<Hit> hits = backend().takeHits();
        droppedHits_ += total - std::ssize(hits);
        std::ranges::sort(hits, {},
                          [&](const Hit& hit) { return std::tuple(hit.id, model().direction() * hit.time, hit.wall); });
        if (ranks().size() == 1) {
            hitSink_(hits);
        } else {
            held.insert(held.end(), hits.begin(), hits.end());
        }
    }
    launch.range = {launch.loggedEnd, all.end() - launch.loggedEnd};
    launch.loggedEnd = 0;
    if (launch.range.count > 0) pushInPasses(source, launch, pacer, report);
    if (logs && ranks().size() > 1) hitSink_(ranks().gather(std::move(held)));
}

/// `cost` is that of one particle's steps.
void Simulation::runPass(PushLaunch launch, double cost, Pacer& pacer, const PartDone& report) {
    pacer.run(
        launch.range, loadAndStoreCost + cost,
        [&](ParticleRange part) {
            launch.range = part;
            backend().push(store_, launch);
        },
        report);
}

/// Centres and full orbits take turns. Each does a fixed amount of work, so that none waits long for the other kind,
/// and where a pass ends depends on no other particle.
void Simulation::pushCentresInPasses(const Population& source, PushLaunch launch, Pacer& pacer,
                                     const PartDone& report) {
    PushLaunch centres = launchers_[source.spec.index].ofCentres(launch);
    centres.own.work = std::clamp(8 * longestChain / stepCost(), 16, centreWork);
    launch.own.work = std::clamp(8 * longestChain / program().code().stepCost(), 32, orbitWork);
    launch.again = launch.sparse = true;
    // Those that are left of a range are seldom all in one part of it.
    const auto shareOf = [&](Count some) { return std::min(1.0, 2 * double(some) / double(launch.range.count)); };
    Count aside = 0;
    for (double expected = std::min(centres.own.work, launch.steps);;) {
        const Counters last = passed_;
        const auto pushCentres = [&] { runPass(centres, expected * stepCost(), pacer, report); };
        aside > 0 ? backend().pushAside(store_, centres, launch, aside, pushCentres) : pushCentres();
        const Counters between = passed_ = backend().counters();
        if (const auto orbits = Count(passed_.orbiting - last.orbiting); orbits > 0) {
            runPass(launch, shareOf(orbits) * launch.own.work * program().code().stepCost(), pacer, report);
            passed_ = backend().counters();
        }
        const auto spent = Count(passed_.respawned - last.respawned);
        const Count left = spent + Count(passed_.unfinished - last.unfinished);
        if (left == 0) return;
        aside = Count(passed_.unfinished - between.unfinished);
        if (left < 8 * aside) aside = 0;  // there is nothing to run beside
        if (spent > 0) giveBirth(source, launch.range, true);
        centres.again = centres.sparse = true;
        expected = shareOf(left) * centres.own.work;
    }
}

/// A particle that respawns, or has more steps to take than one pass allows, goes on in the next from its own time.
void Simulation::pushInPasses(const Population& source, PushLaunch launch, Pacer& pacer, const PartDone& report) {
    if (model().guidingCentres) return pushCentresInPasses(source, launch, pacer, report);
    const ParticleRange range = launch.range;
    const auto pass = [&](double stepsEach) { runPass(launch, stepsEach * stepCost(), pacer, report); };
    if (!plan().ownTimes) return pass(launch.steps);
    constexpr int laterWork = 4096;
    constexpr double worstSurprise = 32;  // which would make a kernel last under a second
    double& stepsInADt = stepsInADt_[source.spec.index];
    const auto before = Count(passed_.losses.stepsTaken);
    for (double expected = stepsInADt * launch.steps;;) {
        pass(std::clamp<double>(expected, launch.own.work / worstSurprise, launch.own.work));
        const Counters last = std::exchange(passed_, backend().counters());
        const Count spent = Count(passed_.respawned - last.respawned);
        const Count left = spent + Count(passed_.unfinished - last.unfinished);
        if (left == 0) break;
        if (spent > 0) giveBirth(source, range, true);
        launch.again = launch.sparse = true;
        launch.own.work = std::max(launch.own.work, std::min(laterWork, 4 * launch.own.work));
        expected = launch.own.work * double(left) / double(range.count);
    }
    stepsInADt = double(Count(passed_.losses.stepsTaken) - before) / (double(range.count) * launch.steps);
}

}  // namespace larmor
