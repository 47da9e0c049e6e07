// The part of Simulation that lets the particles act on each other.
#include <algorithm>

#include "simulation/field_sampler.h"
#include "simulation/id_series.h"
#include "simulation/simulation.h"

namespace larmor {

Cloud Simulation::cloudNow() {
    constexpr Count usualSample = 2048, fewest = 256;
    std::vector<Probe> probes;
    std::vector<double> live(model().sources.size());
    bool anyLives = true;
    // While few are in flight, it takes a larger sample to find them.
    for (Count size = usualSample; anyLives; size *= 8) {
        probes = sample(size);
        std::ranges::fill(live, 0);
        for (const Probe& probe : probes) {
            const Population& source = model().sources[probe.source];
            live[probe.source] += double(source.spec.range.count) / double(sampleOf(model(), source, size).count);
        }
        anyLives = std::ssize(probes) < fewest && size < std::min<Count>(model().particles(), 1 << 20) &&
                   model().particles() - waiting() - ended() > std::ssize(probes);
    }
    const std::span<const Probe> births = setup_.birthSample;
    return {model(), probes, live, model().spaceCharge->steady ? births : births.first(0)};
}

double Simulation::solveSpaceCharge(double time, double mostSteps) {
    const Cloud cloud = cloudNow();
    const double dt = std::abs(plan().dt);
    double rate = 0;
    const FieldValue field = plan().choosesSteps ? FieldSampler(model()).at(cloud.center, time) : FieldValue{};
    for (const Population& source : model().sources) {
        if (model().spaceCharge->charges[source.spec.index] == 0) continue;
        const Vec3d force = (source.charge / source.mass) * addCross(field.electric, cloud.drift, field.magnetic);
        const Vec3d acceleration =
            (1 / cloud.gamma) * (force - (model().inverseC2() * dot(force, cloud.drift)) * cloud.drift);
        rate = std::max(rate, cloud.rate(field.finite() ? acceleration : Vec3d{}));
        // A bunch that is still being emitted grows within a step.
        if (!model().spaceCharge->steady && std::abs(time - model().startTime) < source.emissionTime)
            rate = std::max(rate, 2 / source.emissionTime);
    }
    constexpr int mostHalvings = 10;
    double share = 1;
    for (int i = 0; i < mostHalvings && !model().dt && rate * share * dt > model().stepAngle(); ++i) share /= 2;
    share = std::min(share, mostSteps);
    setSelfField(setup_.spaceCharge->solve(model(), cloud, store_, time, share * plan().dt), setup_.model);
    for (Launcher& launcher : launchers_) launcher.followParameters(model(), plan());
    seen_.plasmaAngle = std::max(seen_.plasmaAngle, rate * share * dt);
    seen_.velocitySpread = std::max(seen_.velocitySpread, cloud.spread);
    if (cloud.particles > 100) seen_.coarseCells |= setup_.spaceCharge->cellsInSize() < 2;
    return share;
}

void Simulation::pushCoupled(const Stretch& stretch, Pacer& pacer, const PartDone& report) {
    if (!setup_.spaceCharge) return pushAll(stretch, pacer, report);
    for (Stretch own{stretch.firstStep, 1, {stretch.part.low, stretch.part.low}}; own.part.high < stretch.part.high;) {
        const double from = own.part.high,
                     time = originTime_ + (double(stretch.firstStep - originStep_) + from) * plan().dt;
        const double left = stretch.part.high - from, share = solveSpaceCharge(time, left);
        own.part = {from, share < left ? from + share : stretch.part.high};
        pushAll(own, pacer, report);
    }
}

void Simulation::fetchSelfField() {
    if (setup_.spaceCharge) setup_.spaceCharge->fetchMaps();
}

Model Simulation::modelForField(const Scene& scene, double time) {
    if (!scene.run.spaceCharge) return buildModel(scene);
    Simulation start(scene, {.backend = BackendChoice::Cpu}, Purpose::Numbers);
    Model whole = start.model();
    if (time != start.time())
        throw InputError(
            {.key = "run.space_charge"},
            "the particles' own field is known only at the start; set this to false for the rest of the field");
    SpaceCharge& own = *start.setup_.spaceCharge;
    setSelfField(own.solve(whole, start.cloudNow(), start.store_, time, 0), whole);
    own.fetchMaps();
    whole.field = withSelfField(whole, own.maps());
    return whole;
}

}  // namespace larmor
