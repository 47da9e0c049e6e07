#include "simulation/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "kernel/births/birth.h"
#include "kernel/centres/centre_walls.h"
#include "scene/flows.h"
#include "simulation/cautions.h"
#include "simulation/field_sampler.h"
#include "simulation/id_series.h"
#include "simulation/observed_step.h"
#include "simulation/quantile.h"
#include "simulation/rounding_trial.h"
#include "simulation/splatter.h"
#include "simulation/warnings.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr Count planningSample = 512;
constexpr Count reviewSample = 2048;

Count startingLate(const SourceSpec& source) {
    if (source.listing.starts == nullptr && source.runStart != 0) return source.range.count;
    if (source.listing.starts == nullptr)
        return source.emissionTime != 0 ? std::max<Count>(source.range.count - 1, 0) : 0;
    return std::ranges::count_if(std::views::iota(source.range.first, source.range.end()),
                                 [&](Count id) { return firstLifeOf(source, id).start != source.runStart; });
}

}  // namespace

Simulation::Simulation(const Scene& scene, const LaunchSettings& launch, Purpose purpose, BufferFactory factory)
    : purpose_(purpose), launch_(launch), factory_(std::move(factory)) {
    Setup first = compile(scene, buildModel(scene));
    opened_ = openBackend(launch);
    launchAfresh(std::move(first));
}

Simulation::Setup Simulation::compile(const Scene& scene, Model built) {
    Setup setup{scene, std::move(built)};
    requireParticles(setup.model);
    setup.programs.field = std::make_shared<Program>(setup.model.programFor(Program::Kind::Step));
    setup.births = std::make_shared<Births>(setup.model);
    setup.birthSample = setup.births->sample(setup.model, planningSample);
    refuseDoubledDrifts(setup.model, setup.birthSample);
    setup.birthCautions = cautionsAboutBirths(scene, setup.model, setup.birthSample);
    return setup;
}

void Simulation::Setup::setPlan(const PlanRequest& request) {
    plan = keptPlan ? *keptPlan : makePlan(model, *programs.field, request);
    const auto programOf = [&](Program::Kind kind) { return std::make_shared<Program>(model.programFor(kind)); };
    if (plan.ownTimes && programs.field->code().timedCount > 0) programs.field = programOf(Program::Kind::OwnStep);
    if (spaceCharge) {
        const Program::Kind kind = plan.ownTimes ? Program::Kind::OwnStep : Program::Kind::Step;
        programs.field = std::make_shared<Program>(model.programFor(kind, withSelfField(model, spaceCharge->maps())));
        setSelfField(noSelfField, model);
    }
    const auto boundsOf = [&](Program::Kind kind, double radiansInAStep) {
        if (plan.gradedAxes.empty()) return programOf(kind);
        const double radians = radiansInAStep * beamRefinement / model.stepAngle();
        return std::make_shared<Program>(
            model.programFor(kind, Observatory(model, plan).fieldWatching(model, plan.gradedAxes, radians)));
    };
    if (plan.choosesSteps) programs.outlook = boundsOf(Program::Kind::Outlook, model.stepAngle());
    if (model.guidingCentres) {
        programs.centres = programOf(Program::Kind::Centre);
        programs.glance = boundsOf(Program::Kind::Glance, 2);
    }
    if (model.tallies.empty() && model.stop == Graph::zero) return;
    observer = std::make_shared<TallyProgram>(model, plan, Observatory(model, plan), model.formulas, model.tallies,
                                              model.stop);
    if (plan.scaling.float32Problem.empty() && !observer->survivesFloat32(model, request.probes, request.startTime))
        plan.scaling.float32Problem = "the formula of a tally, or of run.stop, overflows or cancels to noise";
}

void Simulation::setPlan(Setup& next, const PlanRequest& request) {
    if (next.model.spaceCharge) {
        const bool stays = setup_.spaceCharge && setup_.spaceCharge->maps().suit(next.model);
        next.spaceCharge = stays ? setup_.spaceCharge : std::make_shared<SpaceCharge>(next.model, backend(), ranks());
    }
    next.setPlan(request);
}

KernelSpec Simulation::Setup::kernel() const {
    KernelSpec spec{programs.field->code(), float64, model.relativistic, plan.pusher};
    for (const model::Wall& wall : model.walls) spec.walls.push_back(wall.shape);
    if (observer) spec.observer = observer->code();
    spec.events = model.guidingCentres || !spec.walls.empty() || observer ||
                  std::ranges::any_of(model.sources, &Population::bearsLate);
    spec.ownTimes = plan.ownTimes;
    if (programs.outlook) spec.outlook = programs.outlook->code();
    if (programs.centres) {
        spec.centres = programs.centres->code();
        spec.glance = programs.glance->code();
        // At -O1, GCC cannot inline this function through a pointer.
        spec.wallsMeetCentres = std::ranges::any_of(model.walls, [](const auto& wall) { return meetsCentres(wall); });
        spec.centresTurn = plan.centresTurn;
        spec.centresKeepMomentum = model.centresKeepMomentum();
    }
    const auto turnsOrMoves = [](const model::Wall& wall) {
        return wall.action == WallAction::Reflect || wall.action == WallAction::Periodic;
    };
    spec.bounces =
        plan.choosesSteps && std::ranges::any_of(model.walls, turnsOrMoves) &&
        std::ranges::any_of(model.field.roots(), [&](NodeId id) { return model.field.graph[id].usesPosition; });
    spec.processes = model.processes;
    spec.mayPaint = model.particles() >= Splatter::usualFewest && !spec.isWatched() && !spaceCharge;
    spec.loads = !spec.walls.empty() && givesFlow(model);
    return spec;
}

ColumnChoice Simulation::Setup::columns(bool inFloat64) const {
    return {inFloat64, std::ranges::any_of(model.sources, &Population::bearsLate), !model.walls.empty(),
            model.guidingCentres};
}

void Simulation::update(const Scene& scene, Model built, bool hurried) {
    Setup next = compile(scene, std::move(built));
    const Scene& last = setup_.scene;
    if (hurried && plan().choosesSteps && plan().gradedAxes.empty() && scene.run == last.run &&
        scene.sources.size() == last.sources.size())
        next.keptPlan = plan();
    // A lost particle names its wall by number.
    if (next.model.sources != model().sources || scene.walls.size() != last.walls.size() ||
        scene.run.precision != last.run.precision || scene.run.guidingCentres != last.run.guidingCentres) {
        launchAfresh(std::move(next));
    } else if (scene.fields != last.fields || next.model.movable != model().movable || (setup_.keptPlan && !hurried) ||
               scene.parameters != last.parameters || scene.run != last.run || scene.processes != last.processes ||
               scene.tallies != last.tallies || next.model.field.graph.grids() != model().field.graph.grids() ||
               next.model.walls != model().walls ||
               !std::ranges::equal(scene.walls, last.walls, {}, &scene::Wall::voltage, &scene::Wall::voltage) ||
               scene.view.speed != last.view.speed || scene.view.stepsPerFrame != last.view.stepsPerFrame) {
        continueWith(std::move(next), sample(planningSample));
    } else {
        setup_.scene = scene;
        next.model.parameters = model().parameters;  // with those of the space charge
        setup_.model = std::move(next.model);
        setup_.birthCautions = std::move(next.birthCautions);
    }
}

void Simulation::restart(const Scene& scene, Model built) {
    launchAfresh(compile(scene, std::move(built)));
}

void Simulation::setLaunch(const LaunchSettings& launch) {
    kernel_ = backend().prepare(setup_.kernel(), launch.shape, kernelWait_);
    launch_.shape = launch.shape;
    launch_.stepsPerLaunch = launch.stepsPerLaunch;
}

void Simulation::launchAfresh(Setup next) {
    setPlan(next, {next.birthSample, next.model.startTime, purpose_});
    const Precision precision = next.scene.run.precision;
    const auto float32Serves = [&] {
        if (purpose_ != Purpose::Numbers) return true;
        return !launch_.resumable && ranks().size() == 1 &&
               float32WouldPay(double(next.model.particles()) * double(next.plan.steps) * next.stepCost(),
                               backend().operationsPerSecond(false), backend().operationsPerSecond(true)) &&
               float32ErrorOf(next.scene, launch_) <= next.model.tolerance;
    };
    next.float64 = precision == Precision::Auto ? !next.plan.scaling.float32Problem.empty() || !float32Serves()
                                                : precision == Precision::Float64;
    if (const Count most = capacityFor(next.columns(next.float64));
        ranks().shareOf(next.model.particles()).count > most) {
        throw InputError(fmt::format("{} in {} are past the limit of free memory {}; at most {} would fit",
                                     counted(next.model.particles(), "particle"), next.float64 ? "float64" : "float32",
                                     backend().isCuda() ? "on the " + backend().device() : "on this computer",
                                     withSeparators(most * ranks().size())));
    }
    Setup last = setup_;
    adopt(std::move(next));
    try {
        allocateAndCreate();
    } catch (const Error&) {
        // Another program took the memory after it was counted.
        if (!last.programs.field) throw;
        adopt(std::move(last));
        allocateAndCreate();
        throw;
    }
}

void Simulation::continueWith(Setup next, std::vector<Probe> probes) {
    if (probes.empty() || waiting() > 0 || std::ranges::any_of(model().sources, &Population::respawn))
        probes.insert(probes.end(), next.birthSample.begin(), next.birthSample.end());
    // A run that ends is planned for the time that it has left.
    const std::optional<double> whole = purpose_ == Purpose::Numbers ? next.model.duration : std::nullopt;
    const double left = whole ? *whole - std::abs(time() - model().startTime) : 0;
    const bool goesOn = whole && left > 1e-12 * *whole;
    if (goesOn) next.model.duration = left;
    setPlan(next, {probes, time(), purpose_, plan().playbackSpeed});
    if (whole) {
        next.model.duration = whole;
        next.plan.steps = step_ + (goesOn ? next.plan.steps : 0);
        if (!goesOn) next.plan.shortfall = 0;
    }
    next.float64 = float64();
    const double now = time();
    adopt(std::move(next));
    originTime_ = now;
    originStep_ = step_;
    shortfall_ = 0;
}

void Simulation::adopt(Setup next) {
    const Weights weights = next.model.sources == model().sources ? weights_ : Weights::of(next.model);
    auto tallies = next.observer
                       ? std::make_unique<TallySet>(next.observer, next.model, backend(), ranks(), weights.ofAQuantum())
                       : nullptr;
    const bool sameLoads = next.model.walls == model().walls && next.model.sources == model().sources;
    auto loads = sameLoads || next.model.walls.empty()
                     ? nullptr
                     : std::make_unique<WallLoads>(next.model, next.birthSample, backend(), ranks(), time());
    kernel_ = backend().prepare(next.kernel(), launch_.shape, kernelWait_);
    if (!sameLoads) loads_ = std::move(loads);
    const auto flowsOn = [](const Population& source) { return source.respawn && source.flow != Flow(); };
    if (loads_ && std::ranges::any_of(next.model.sources, flowsOn)) loads_->clear(time());
    setup_ = std::move(next);
    weights_ = weights;
    tallies_ = std::move(tallies);
    seen_ = {};
    ++epoch_;
    launchers_ = launchersFor(plan().dt);
    stepsInADt_.assign(model().sources.size(), 1);
}

std::vector<Launcher> Simulation::launchersFor(double dt) const {
    std::vector<Launcher> all;
    for (const Population& source : model().sources)
        all.emplace_back(model(), plan(), programs(), source, dt, float64());
    return all;
}

void Simulation::allocateAndCreate() {
    const ParticleRange share = ranks().shareOf(model().particles());
    const ParticleLayout layout(share, setup_.columns(float64()));
    // A program that still holds the old columns keeps them as they were.
    if (store_.buffer.use_count() != 1 || layout.bytes() != store_.layout.bytes()) {
        store_ = {};
        store_.buffer = factory_ ? factory_(backend(), layout.bytes()) : backend().allocate(layout.bytes());
    }
    store_.layout = layout;
    specs_.clear();
    startingLate_ = droppedHits_ = 0;
    passed_ = {};
    for (const Population& source : model().sources) {
        SourceSpec& spec = specs_.emplace_back(source.spec);
        spec.runStart = model().startTime;
        spec.emissionTime = model().direction() * source.emissionTime;
        spec.emissionSteps = std::llround(std::min(source.emissionTime / std::abs(plan().dt), double(stepLimit)));
        startingLate_ += startingLate(spec);
        giveBirth(source, spec.range.within(share), false);
    }
    backend().setCounters({});
    if (loads_) loads_->clear(model().startTime);
    backend().finish();
    step_ = ownSteps_ = originStep_ = 0;
    originTime_ = model().startTime;
    shortfall_ = 0;
    ++generation_;
}

void Simulation::review() {
    const std::vector<Probe> probes = sample(reviewSample);
    FieldSampler sampler(model());
    const double frequency = quantile(probes, 1, [&](const Probe& probe) {
        return gyrofrequency(model(), probe, sampler.at(probe.state.x, time()).magnetic);
    });
    if (purpose_ == Purpose::Pictures && !model().dt && !model().guidingCentres &&
        frequency * std::abs(plan().dt) > 3 * anglePerStep) {
        continueWith(compile(scene(), model()), probes);
    }
    seen_.gyroAngle = std::max(seen_.gyroAngle, frequency * std::abs(plan().dt));
    seen_.speed = std::max(seen_.speed, quantile(probes, 1, [](const Probe& probe) { return length(probe.state.u); }));
    if (!float64() && roundingShows(model(), probes, time(), plan().dt, step_)) seen_.stepsRoundedAway = true;
}

void Simulation::read(Count first, std::span<ParticleRecord> records, Count stride) {
    if (ranks().size() == 1) return backend().gather(store_, first, stride, records);
    const IdSeries own = IdSeries{first, std::ssize(records), stride}.within(store_.layout.range());
    std::vector<ParticleRecord> part(own.count);
    if (own.count > 0) backend().gather(store_, own.first, stride, part);
    std::ranges::copy(ranks().gather(std::move(part)), records.begin());
}

std::vector<Probe> Simulation::sample(Count size) {
    std::vector<Probe> probes;
    for (const Population& source : model().sources) {
        const IdSeries ids = sampleOf(model(), source, size);
        std::vector<ParticleRecord> records(ids.count);
        if (records.empty()) continue;
        read(ids.first, records, ids.stride > 1 ? ids.stride : source.spec.range.count / ids.count);
        for (const ParticleRecord& record : records) {
            if (record.status == Status::Alive) probes.push_back({record.state, source.spec.index});
        }
    }
    return probes;
}

void Simulation::logHits(Count particles, HitSink sink) {
    logged_ = particles;
    hitSink_ = std::move(sink);
}

const Population& Simulation::sourceOf(Count id) const {
    return *std::ranges::partition_point(model().sources,
                                         [&](const Population& each) { return each.spec.range.end() <= id; });
}

Birth Simulation::birthOf(Count id, std::optional<Life> life) const {
    const SourceSpec& source = specs_[sourceOf(id).spec.index];
    if (!life) life = firstLifeOf(source, id);
    return {setup_.births->state(source, id, *life), life->start};
}

Counters Simulation::counters() {
    Counters total = backend().counters();
    const unsigned long long lastEnd = total.lastEnd;
    ranks().addUp(std::span<Counters>(&total, 1));
    if (total.lastEnd > 0) total.lastEnd = std::ranges::max(ranks().gather(std::vector{lastEnd}));
    return total;
}

Count Simulation::lost() {
    return Count(counters().losses.particles);
}

Count Simulation::ended() {
    const Counters total = counters();
    return Count(total.losses.particles + total.stopped);
}

bool Simulation::allEnded() {
    const Counters total = counters();
    return Count(total.losses.particles + total.stopped) == model().particles() && Count(total.lastEnd) <= step_;
}

Count Simulation::waiting() {
    return std::ranges::any_of(model().sources, &Population::bearsLate) || startingLate_ > 0
               ? startingLate_ - Count(counters().started)
               : 0;
}

double Simulation::pushes() {
    const Counters total = counters();
    const Count alive =
        model().particles() - (startingLate_ - Count(total.started)) - Count(total.losses.particles + total.stopped);
    return double(alive) * double(step_ - ownSteps_) + double(Count(total.losses.stepsTaken));
}

Count Simulation::capacityFor(const ColumnChoice& columns) const {
    constexpr double usable = 0.92;  // the rest is for images, the driver and the desktop
    const Count fitting =
        ParticleLayout::capacity(usable * (opened_.backend->freeBytes() + double(store_.layout.bytes())), columns);
    // Free memory wavers, so a figure is rounded down to two digits; and what is held already fits.
    const auto unit = Count(std::pow(10.0, std::max(0.0, std::floor(std::log10(double(fitting) + 1)) - 1)));
    return std::max(
        fitting / unit * unit,
        ParticleLayout(store_.layout.range(), columns).bytes() <= store_.layout.bytes() ? store_.layout.count() : 0);
}

std::vector<std::string> Simulation::warnings() {
    const Counters total = counters();
    std::vector<std::string> all =
        warningsFor(model(), plan(), seen_, float64(),
                    Count(total.losses.particles - total.absorbed - total.losses.offMap - total.exhausted));
    if (total.exhausted > 0) {
        all.push_back(fmt::format(
            "Some particles would need too many steps, and have ended as too-many-steps: {} so far. Look for a "
            "singularity in the field, and put a wall round it. Between walls that reflect or wrap, shorten run.dt.",
            withSeparators(Count(total.exhausted))));
    }
    all.insert(all.end(), setup_.birthCautions.begin(), setup_.birthCautions.end());
    if (const auto left = Count(total.losses.offMap + total.respawnedOffMap);
        left > 0 && model().limiter() != nullptr) {
        all.push_back(fmt::format(
            "Some particles left the field's map before they met the limiter, so no wall counts them: {} so far. "
            "The table of hits lists them as left-map.",
            withSeparators(left)));
    }
    if (const Count dropped = ranks().sum(droppedHits_); dropped > 0) {
        all.push_back(
            fmt::format("Some hits came too fast to record: {} are counted, but missing from tables and "
                        "plots. Use fewer steps a launch.",
                        withSeparators(dropped)));
    }
    return all;
}

}  // namespace larmor
