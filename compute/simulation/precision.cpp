#include "simulation/precision.h"

#include <cmath>
#include <map>

#include "simulation/quantile.h"

namespace larmor {
namespace {

using Waypoints = std::span<const Survey::Waypoint>;

/// A power of four, whose square root is exact too: the choice then changes no result unless something overflows.
double scaleNear(double distance) {
    return distance > 0 ? std::exp2(2 * std::round(std::log2(distance) / 2)) : 1;
}

bool fieldSurvivesFloat32(const Model& model, const FieldProgram& program, Waypoints waypoints, double startTime,
                          double dt, double lengthScale) {
    constexpr std::size_t trials = 64;
    constexpr double tolerance = 1e-3;
    std::map<std::size_t, FieldCoefficients> coefficients;
    std::size_t tried = 0;
    std::size_t failed = 0;
    for (std::size_t i = 0; i < waypoints.size(); i += waypoints.size() / trials + 1, ++tried) {
        const auto& [time, probe] = waypoints[i];
        const Population& source = model.sources[probe.source];
        FieldCoefficients& own =
            coefficients
                .try_emplace(probe.source, program, model.parameters, source.charge / source.mass * dt / 2, lengthScale)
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

std::string motionProblem(const Model& model, Waypoints waypoints, double dt) {
    // In units of the last place, a step of 1e-5 of the position is about a hundred.
    constexpr double smallestStep = 1e-5;
    const auto share = [&](const Survey::Waypoint& point) {
        const Particle<double>& p = point.probe.state;
        const double step = length(velocity(p.u, model.inverseC2())) * std::abs(dt);
        return step > 0 ? std::min(step / length(p.x), 1.0) : NAN;
    };
    for (std::size_t source = 0; source < model.sources.size(); ++source) {
        const double typical = quantile(
            waypoints, 0.5, [&](const auto& point) { return point.probe.source == source ? share(point) : NAN; });
        if (typical > 0 && typical < smallestStep)
            return "a step is so small beside the distance from the origin that it would be rounded away";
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

Scaling chooseScaling(const Model& model, const FieldProgram& program, Waypoints waypoints, double startTime,
                      double dt) {
    const auto distance = [](const Survey::Waypoint& point) { return length(point.probe.state.x); };
    const double typical = scaleNear(quantile(waypoints, 0.5, distance));
    for (const double scale : {typical, scaleNear(quantile(waypoints, 1, distance)), 1.0}) {
        if (fieldSurvivesFloat32(model, program, waypoints, startTime, dt, scale))
            return {scale, motionProblem(model, waypoints, dt)};
    }
    return {typical, "its formulas overflow, or cancel to noise"};
}

}  // namespace larmor
