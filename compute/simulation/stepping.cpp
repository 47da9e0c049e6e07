// The part of Simulation that decides what to launch.
#include <algorithm>

#include "simulation/pacer.h"
#include "simulation/simulation.h"

namespace larmor {
namespace {

// In multiply-adds, for the pacer.
constexpr double loadAndStoreCost = 500;
constexpr double creationCost = 2000;

}  // namespace

int Simulation::stepCost() const {
    constexpr int wallCost = 25;
    const ObserverCode* observer = setup_.observer ? &setup_.observer->code() : nullptr;
    constexpr int tallyCost = 100;
    return setup_.program->code().stepCost() + wallCost * int(model().walls.size()) +
           (observer != nullptr && seesSteps(observer->shape)
                ? observer->program.stepCost() + tallyCost * observer->shape.tallies
                : 0);
}

int Simulation::stepsPerLaunch() const {
    constexpr int longestChain = 1'000'000;  // multiply-adds, one after another
    return std::clamp(longestChain / stepCost(), 1, launch_.stepsPerLaunch);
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
    if (!image || image->generation != generation_ || setup_.kernel().events || !model().processes.empty())
        return nullptr;
    image->shows.reset();
    const Projection& projection = image->specs.front().projection;
    backend().clearImage(*image->cells, projection.width * projection.height);
    return image;
}

void Simulation::giveBirth(const Population& source, ParticleRange range, bool again) {
    const FrozenProgram* field = setup_.births->fieldOf(source.spec.index);
    const double tries = field == nullptr ? 0 : (field->code.stepCost() + creationCost / 4) / source.density.acceptance;
    SourceSpec spec = specs_[source.spec.index];
    if (source.file) {
        spec.listing.states = static_cast<const Particle<double>*>(
            backend().mirror({source.file, source.file->states.data()}, spec.listing.rows * sizeof(Particle<double>)));
    }
    Pacer(backend(), true).run(range, creationCost + tries, [&](ParticleRange part) {
        backend().create(store_, {spec, part, field, again});
    });
}

void Simulation::advance(Count steps, const ProgressCallback& progress) {
    const int longest = stepsPerLaunch();
    const Count firstStep = step_;
    Pacer pacer(backend(), float64(), kernel_.deviceShare);
    const ParticleRange share = store_.layout.range();
    const Count shortStep = plan().shortfall > 0 ? plan().steps - 1 : -1;
    const auto shortfallAt = [&](Count step) { return step - 1 == shortStep ? plan().shortfall : 0; };
    if (const double left = steps > 0 ? 0 : shortfallAt(step_); left < shortfall_)
        pushAll({step_ - 1, 1, {1 - std::exchange(shortfall_, left), 1 - left}}, pacer, [](ParticleRange /*part*/) {});
    const Count goal = firstStep + steps;
    const bool endsShort = shortfallAt(goal) > 0;
    while (step_ < goal) {
        if (purpose_ == Purpose::Numbers && canLose() && ended() == model().particles()) break;
        const bool isShort = endsShort && step_ == shortStep;
        const int batch = isShort ? 1 : int(std::min(goal - Count(endsShort) - step_, longest - step_ % longest));
        const auto report = [&](ParticleRange part) {
            if (progress)
                progress(double(step_ - firstStep) + batch * double(part.end() - share.first) / double(share.count));
        };
        const auto image = step_ + batch == goal ? blankStandingImage() : nullptr;
        pushAll({step_, batch, {0, isShort ? 1 - plan().shortfall : 1}, image.get()}, pacer, report);
        step_ += batch;
        if (isShort) shortfall_ = plan().shortfall;
        if (image) image->shows = {epoch_, step_};
    }
    backend().finish();
}

void Simulation::pushAll(const Stretch& stretch, Pacer& pacer, const PartDone& report) {
    const double stepShare = stretch.part.high - stretch.part.low;
    const auto timeAfter = [&](double steps) {
        return originTime_ +
               (double(stretch.firstStep - originStep_) + stretch.part.low + steps * stepShare) * plan().dt;
    };
    const bool timed = setup_.program->code().timedCount > 0, sparse = isSparse(stretch.steps);
    std::vector<double> midSteps(timed || tallies_ ? stretch.steps : 0), table;
    for (std::size_t i = 0; i < midSteps.size(); ++i) midSteps[i] = timeAfter(double(i) + 0.5);
    std::vector<ProgramCoefficients> shortened =
        stepShare < 1 ? coefficientsFor(stepShare * plan().dt) : std::vector<ProgramCoefficients>();
    for (const Population& source : model().sources) {
        ProgramCoefficients& coefficients = (stepShare < 1 ? shortened : coefficients_)[source.spec.index];
        table.clear();
        for (int i = 0; i < stretch.steps && timed; ++i) coefficients.appendTimed(midSteps[i], table);
        PushLaunch launch{.range = source.spec.range.within(store_.layout.range()),
                          .steps = stretch.steps,
                          .firstStep = stretch.firstStep,
                          .startTime = timeAfter(0),
                          .dt = stepShare * plan().dt,
                          .stepShare = stepShare,
                          .lengthScale = plan().scaling.lengthScale,
                          .inverseC2 = model().inverseC2(),
                          .fixed = coefficients.fixed(),
                          .timeTable = table,
                          .walls = model().walls,
                          .observer = tallies_ ? tallies_->launchFor(source, midSteps) : ObserverLaunch(),
                          .respawn = source.respawn,
                          .weigher = weights_.weigherOf(source, backend()),
                          .sparse = sparse,
                          .extent = plan().extent};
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

void Simulation::takeSnapshot(TallySet& tallies) {
    const ObserverCode& code = tallies.program().code();
    tallies.clear();
    Pacer pacer(backend(), float64());
    for (const Population& source : model().sources) {
        SnapshotLaunch launch{.code = code,
                              .observer = tallies.launchFor(source, std::array{time()}),
                              .slotCount = tallies.slotCount(),
                              .lengthScale = tallies.program().lengthScale(),
                              .weigher = weights_.weigherOf(source, backend())};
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
        pushWithRebirths(source, launch, pacer, report);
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
    if (launch.range.count > 0) pushWithRebirths(source, launch, pacer, report);
    if (logs && ranks().size() > 1) hitSink_(ranks().gather(std::move(held)));
}

/// A particle that respawns goes on from the step of its loss, so no result depends on where launches end.
void Simulation::pushWithRebirths(const Population& source, PushLaunch launch, Pacer& pacer, const PartDone& report) {
    const ParticleRange range = launch.range;
    while (true) {
        const auto push = [&](ParticleRange part) {
            launch.range = part;
            backend().push(store_, launch);
        };
        pacer.run(range, loadAndStoreCost + double(launch.steps) * stepCost(), push, report);
        if (!launch.respawn) return;
        const auto respawned = Count(backend().counters().respawned);
        if (std::exchange(reborn_, respawned) == respawned) return;
        giveBirth(source, range, true);
        launch.rebornOnly = launch.sparse = true;
    }
}

}  // namespace larmor
