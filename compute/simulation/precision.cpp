#include "simulation/precision.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "simulation/field_sampler.h"
#include "simulation/plan.h"
#include "simulation/quantile.h"

namespace larmor {
namespace {

using Waypoints = std::span<const Survey::Waypoint>;

constexpr double smallestShare = 2e-6;  // of the position; rounding then takes 3% of each step, often the same way

/// A power of four, whose square root is exact too: the choice then changes no result unless something overflows.
double scaleNear(double distance) {
    return distance > 0 ? std::exp2(2 * std::round(std::log2(distance) / 2)) : 1;
}

bool fieldSurvivesFloat32(const Model& model, const Program& program, Waypoints waypoints, double startTime, double dt,
                          double lengthScale) {
    constexpr std::size_t trials = 64;
    constexpr double tolerance = 1e-3;
    std::map<std::size_t, ProgramCoefficients> coefficients;
    std::size_t tried = 0;
    std::size_t failed = 0;
    for (std::size_t i = 0; i < waypoints.size(); i += waypoints.size() / trials + 1, ++tried) {
        const auto& [time, probe] = waypoints[i];
        const Population& source = model.sources[probe.source];
        ProgramCoefficients& own =
            coefficients
                .try_emplace(probe.source, program, model.parameters,
                             ProgramCoefficients::Scales{.length = lengthScale,
                                                         .chargeToMass = source.charge / source.mass,
                                                         .dt = dt,
                                                         .charge = source.charge,
                                                         .mass = source.mass})
                .first->second;
        std::vector<double> timed;
        own.appendTimed(startTime + std::copysign(time, dt), timed);
        const Vec3d position = (1 / lengthScale) * probe.state.x;
        const ScaledField<double> exact = interpret<double>(program.code(), position, own.fixed(), timed);
        const ScaledField<float> rough = interpret<float>(program.code(), position, own.fixed(), timed);
        // An error is harmless if it is a small part of the field, or too small ever to move the particle.
        constexpr double harmless = 1e-10;
        const bool agree = length(convert<double>(rough.b) - exact.b) <= tolerance * length(exact.b) + harmless &&
                           length(convert<double>(rough.e) - exact.e) <=
                               tolerance * length(exact.e) + harmless * length(probe.state.u);
        failed += int(!agree && isFinite(Particle<double>{exact.e, exact.b}));
    }
    return failed * 20 <= tried;  // a stray failure is a point on a null or on an edge
}

/// Whether the electric impulse along B is below the last place of the velocity, yet would add up in a long run.
bool accelerationRoundedAway(const Model& model, std::span<const Probe> probes, double time, double dt) {
    FieldSampler sampler(model);
    const double share = quantile(probes, 0.5, [&](const Probe& probe) {
        const FieldValue field = sampler.at(probe.state.x, time);
        const Population& source = model.sources[probe.source];
        const Vec3d push = field.acceleration(source);
        const double along =
            source.charge * length(field.magnetic) != 0 ? dot(push, unit(field.magnetic)) : length(push);
        return std::abs(along * dt) / length(probe.state.u);
    });
    return share > 1e-9 && share < 2e-7;
}

/// The median length of a step over the distance from the origin, in the source where that is least.
double smallestStepShare(const Model& model, std::span<const Probe> probes, double dt) {
    std::map<std::size_t, std::vector<double>> shares;
    for (const auto& [p, source] : probes) {
        const double step = length(velocity(p.u, model.inverseC2())) * std::abs(dt);
        if (step > 0) shares[source].push_back(std::min(step / length(p.x), 1.0));
    }
    double smallest = 1;
    for (const auto& own : shares) smallest = std::min(smallest, quantile(own.second, 0.5, std::identity()));
    return smallest;
}

/// A gyration's steps may be long while those along B, which all round the same way, are lost.
bool streamingRoundedAway(const Model& model, std::span<const Probe> probes, double time, double dt, Count steps) {
    FieldSampler sampler(model);
    const auto stalls = [&](const Probe& probe) {
        const Vec3d along = unit(sampler.at(probe.state.x, time).magnetic), &x = probe.state.x;
        const double step = std::abs(dot(velocity(probe.state.u, model.inverseC2()), along) * dt);
        const double distance = std::abs(x.x * along.x) + std::abs(x.y * along.y) + std::abs(x.z * along.z);
        return step < smallestShare * distance && double(steps) * step > 0.01 * distance;
    };
    return 2 * std::ranges::count_if(probes, stalls) > std::ssize(probes);
}

std::string motionProblem(const Model& model, Waypoints waypoints, double startTime, double dt) {
    std::vector<Probe> probes(waypoints.size());
    std::ranges::transform(waypoints, probes.begin(), &Survey::Waypoint::probe);
    // A step of 1e-5 of the position is about a hundred units in the last place.
    if (smallestStepShare(model, probes, dt) < 1e-5) return stepsRoundedAway;
    // Only at a launch, since a slider passes through any small field on its way from zero.
    if (startTime == 0 && accelerationRoundedAway(model, probes, startTime, dt)) {
        return "the electric field or gravity changes the velocity so little in a step that it is rounded away";
    }
    const double speed = quantile(waypoints, 0.9, [](const auto& point) { return length(point.probe.state.u); });
    const double distance = quantile(waypoints, 0.9, [](const auto& point) { return length(point.probe.state.x); });
    for (const double size : {speed, distance, model.relativistic ? model.lightSpeed : 1}) {
        if (size > 1e17 || (size > 0 && size < 1e-17))
            return "its speeds or distances are too large or too small to square";
    }
    return "";
}

}  // namespace

bool roundingShows(const Model& model, std::span<const Probe> probes, double time, double dt, Count steps) {
    constexpr Count early = 1000;  // particles may only be slow to start
    constexpr double halfLastPlace = 0x1p-25;
    const double share = smallestStepShare(model, probes, dt);
    if (steps > early && streamingRoundedAway(model, probes, time, dt, steps)) return true;
    if (steps <= early || share >= smallestShare) return false;
    // Particles that are all but at rest in a wide cloud lose nothing that could be seen.
    const auto [center, radius] = boundsOf(probes);
    return double(steps) * std::min(share, halfLastPlace) * (length(center) + radius) > 1e-3 * radius;
}

Scaling chooseScaling(const Model& model, const Program& program, Waypoints waypoints, double startTime, double dt) {
    const auto distance = [](const Survey::Waypoint& point) { return length(point.probe.state.x); };
    const double typical = scaleNear(quantile(waypoints, 0.5, distance));
    for (const double scale : {typical, scaleNear(quantile(waypoints, 1, distance)), 1.0}) {
        if (fieldSurvivesFloat32(model, program, waypoints, startTime, dt, scale))
            return {scale, motionProblem(model, waypoints, startTime, dt)};
    }
    return {typical, "its formulas overflow, or cancel to noise"};
}

}  // namespace larmor
