#include "simulation/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "backend/birth.h"
#include "simulation/field_sampler.h"
#include "simulation/pacer.h"
#include "simulation/quantile.h"
#include "simulation/warnings.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr Count planningSample = 512;
constexpr Count reviewSample = 2048;

// In multiply-adds, for the pacer.
constexpr double loadAndStoreCost = 500;
constexpr double creationCost = 2000;

/// How many particles of a source go into a sample of about `size`.
Count quotaOf(const Model& model, const Population& source, Count size) {
    constexpr Count fewest = 16;
    const Count count = source.spec.range.count;
    return std::min(count, std::max(fewest, Count(double(size) * double(count) / double(model.particles()))));
}

std::vector<Probe> birthSample(const Model& model) {
    std::vector<Probe> probes;
    for (const Population& source : model.sources) {
        for (Count i = 0; i < quotaOf(model, source, planningSample); ++i) {
            const Particle<double> p = birthState(source.spec, source.spec.range.first + i);
            const bool repeats = i > 0 && p.x == probes.back().state.x && p.u == probes.back().state.u;
            if (!repeats) probes.push_back({p, source.spec.index});
        }
    }
    return probes;
}

}  // namespace

Simulation::Simulation(const Scene& scene, const LaunchSettings& launch, Purpose purpose, BufferFactory factory)
    : purpose_(purpose), launch_(launch), factory_(std::move(factory)) {
    Setup first = compile(scene);
    opened_ = openBackend(launch);
    launchAfresh(std::move(first));
}

Simulation::Setup Simulation::compile(const Scene& scene) {
    Setup setup{scene, buildModel(scene)};
    requireParticles(setup.model);
    setup.program = std::make_shared<FieldProgram>(setup.model.field, int(setup.model.parameters.size()));
    return setup;
}

void Simulation::update(const Scene& scene) {
    Setup next = compile(scene);
    const Scene& last = setup_.scene;
    if (next.model.sources != model().sources || scene.run.precision != last.run.precision) {
        launchAfresh(std::move(next));
    } else if (scene.fields != last.fields || scene.parameters != last.parameters || scene.run != last.run ||
               scene.view.speed != last.view.speed || scene.view.stepsPerFrame != last.view.stepsPerFrame) {
        continueWith(std::move(next), sample(planningSample));
    } else {
        setup_.scene = scene;
        setup_.model = std::move(next.model);
    }
}

void Simulation::restart(const Scene& scene) {
    launchAfresh(compile(scene));
}

void Simulation::setLaunch(const LaunchSettings& launch) {
    kernel_ = backend().prepare(setup_.kernel(), launch.shape);
    launch_.shape = launch.shape;
    launch_.stepsPerLaunch = launch.stepsPerLaunch;
}

void Simulation::launchAfresh(Setup next) {
    next.plan = makePlan(next.model, *next.program, {birthSample(next.model), 0, purpose_});
    const Precision precision = next.scene.run.precision;
    next.float64 = precision == Precision::Auto
                       ? purpose_ == Purpose::Numbers || !next.plan.scaling.float32Problem.empty()
                       : precision == Precision::Float64;
    if (const Count most = capacity(next.float64); next.model.particles() > most) {
        throw InputError(fmt::format("{} in {} are past the limit of free memory {}; at most {} would fit",
                                     counted(next.model.particles(), "particle"), next.float64 ? "float64" : "float32",
                                     backend().name() == "cpu" ? "on this computer" : "on the " + backend().device(),
                                     withSeparators(most)));
    }
    Setup last = setup_;
    adopt(std::move(next));
    try {
        allocateAndCreate();
    } catch (const Error&) {
        // Another program took the memory after it was counted.
        if (!last.program) throw;
        adopt(std::move(last));
        allocateAndCreate();
        throw;
    }
}

void Simulation::continueWith(Setup next, std::vector<Probe> probes) {
    if (probes.empty()) probes = birthSample(next.model);
    next.plan = makePlan(next.model, *next.program, {probes, time(), purpose_, plan().playbackSpeed});
    next.float64 = float64();
    const double now = time();
    adopt(std::move(next));
    originTime_ = now;
    originStep_ = step_;
}

void Simulation::adopt(Setup next) {
    kernel_ = backend().prepare(next.kernel(), launch_.shape);
    setup_ = std::move(next);
    seen_ = {};
    coefficients_.clear();
    for (const Population& source : model().sources) {
        coefficients_.emplace_back(*setup_.program, model().parameters, source.charge / source.mass * plan().dt / 2,
                                   plan().scaling.lengthScale);
    }
}

void Simulation::allocateAndCreate() {
    const ParticleLayout layout(model().particles(), float64());
    if (!store_.buffer || layout.bytes() != store_.layout.bytes()) {
        store_ = {};
        store_.buffer = factory_ ? factory_(backend(), layout.bytes()) : backend().allocate(layout.bytes());
    }
    store_.layout = layout;
    Pacer pacer(backend(), true);
    for (const Population& source : model().sources) {
        pacer.run(source.spec.range, creationCost,
                  [&](ParticleRange part) { backend().create(store_, source.spec, part); });
    }
    backend().clearLosses();
    backend().finish();
    step_ = originStep_ = 0;
    originTime_ = 0;
    ++generation_;
}

int Simulation::stepsPerLaunch() const {
    constexpr int longestChain = 1'000'000;  // multiply-adds, one after another
    return std::clamp(longestChain / stepCost(), 1, launch_.stepsPerLaunch);
}

void Simulation::advance(Count steps, const ProgressCallback& progress) {
    const FieldCode& code = setup_.program->code();
    const int longest = stepsPerLaunch();
    const int cost = stepCost();
    const Count firstStep = step_;
    Pacer pacer(backend(), float64(), kernel_.deviceShare);
    std::vector<double> table;
    while (step_ < firstStep + steps) {
        const int batch = int(std::min(firstStep + steps - step_, longest - step_ % longest));
        for (const Population& source : model().sources) {
            FieldCoefficients& coefficients = coefficients_[source.spec.index];
            table.clear();
            for (int i = 0; i < batch && code.timedCount > 0; ++i) {
                coefficients.appendTimed(originTime_ + (double(step_ - originStep_ + i) + 0.5) * plan().dt, table);
            }
            const auto push = [&](ParticleRange part) {
                backend().push(store_, {part, batch, step_, time(), plan().dt, plan().scaling.lengthScale,
                                        model().inverseC2(), coefficients.fixed(), table});
            };
            const auto report = [&](ParticleRange part) {
                if (progress)
                    progress(double(step_ - firstStep) + batch * double(part.end()) / double(model().particles()));
            };
            pacer.run(source.spec.range, loadAndStoreCost + double(batch) * cost, push, report);
        }
        step_ += batch;
    }
    backend().finish();
}

void Simulation::review() {
    const std::vector<Probe> probes = sample(reviewSample);
    FieldSampler sampler(model());
    const double frequency = quantile(probes, 1, [&](const Probe& probe) {
        return gyrofrequency(model(), probe, sampler.at(probe.state.x, time()).magnetic);
    });
    if (purpose_ == Purpose::Pictures && !model().dt && frequency * plan().dt > 3 * anglePerStep)
        continueWith(setup_, probes);
    seen_.gyroAngle = std::max(seen_.gyroAngle, frequency * std::abs(plan().dt));
    seen_.speed = std::max(seen_.speed, quantile(probes, 1, [](const Probe& probe) { return length(probe.state.u); }));
    // Rounding then takes up to 3% of each step, often the same way. Early on, particles may only be slow to start.
    constexpr double smallestShare = 2e-6;
    constexpr Count early = 1000;
    if (step_ > early && smallestStepShare(model(), probes, plan().dt) < smallestShare) seen_.stepsRoundedAway = true;
}

void Simulation::read(Count first, std::span<ParticleRecord> records) {
    backend().gather(store_, first, 1, records);
}

std::vector<Probe> Simulation::sample(Count size) {
    std::vector<Probe> probes;
    for (const Population& source : model().sources) {
        std::vector<ParticleRecord> records(quotaOf(model(), source, size));
        if (records.empty()) continue;
        backend().gather(store_, source.spec.range.first, source.spec.range.count / std::ssize(records), records);
        for (const ParticleRecord& record : records) {
            if (record.status == Status::Alive) probes.push_back({record.state, source.spec.index});
        }
    }
    return probes;
}

Count Simulation::lost() {
    return Count(backend().losses().particles);
}

double Simulation::pushes() {
    const Losses losses = backend().losses();
    return double(model().particles() - Count(losses.particles)) * double(step_) + double(losses.stepsTaken);
}

Count Simulation::capacity(bool float64) const {
    constexpr double usable = 0.92;  // the rest is for images, the driver and the desktop
    const Count fitting =
        ParticleLayout::capacity(usable * (opened_.backend->freeBytes() + double(store_.layout.bytes())), float64);
    // Free memory wavers, so a figure is rounded down to two digits; and what is held already fits.
    const auto unit = Count(std::pow(10.0, std::max(0.0, std::floor(std::log10(double(fitting) + 1)) - 1)));
    return std::max(fitting / unit * unit, float64 && !store_.layout.float64() ? 0 : store_.layout.count());
}

std::vector<std::string> Simulation::warnings() {
    return warningsFor(model(), plan(), seen_, float64(), lost());
}

}  // namespace larmor
