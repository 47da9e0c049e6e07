#include "simulation/plan.h"

#include <fmt/format.h>

#include <cmath>

#include "simulation/cautions.h"
#include "simulation/centre_survey.h"
#include "simulation/field_sampler.h"
#include "simulation/observed_step.h"
#include "simulation/omissions.h"
#include "simulation/quantile.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr double wholeWithin = 1e-12;  // a number of steps that is this near a whole one is taken as whole

double roundDownToTwoDigits(double value) {
    const int exponent = int(std::floor(std::log10(value))) - 1;
    const auto digits = Count(value / std::pow(10.0, exponent) * (1 + 1e-12));
    return plainNumber(std::to_string(digits) + "e" + std::to_string(exponent)).value_or(value);
}

/// For fields that set no time scale, where any step is exact: one that shows the motion in about a thousand.
double stepForSmoothMotion(const Model& model, const PlanRequest& request) {
    FieldSampler sampler(model);
    const double speed = quantile(request.probes, 0.5, [](const Probe& probe) { return length(probe.state.u); });
    const double acceleration = quantile(request.probes, 0.5, [&](const Probe& probe) {
        return length(sampler.at(probe.state.x, request.startTime).acceleration(model.sources[probe.source]));
    });
    const double toWalls = quantile(model.walls, 1, [&](const model::Wall& wall) {
        return std::abs(clearance(wall.shape, wall, request.probes.front().state.x));
    });
    const double radius = std::max(boundsOf(request.probes).radius, toWalls);
    const double size = radius > 0 ? radius : 1;
    if (speed > 0) return 0.01 * (acceleration > 0 ? speed / acceleration : size / speed);
    return 1e-3 * (acceleration > 0 ? std::sqrt(size / acceleration) : 1);
}

double automaticStep(const Model& model, const Survey& survey, const PlanRequest& request,
                     std::optional<double> duration) {
    // A demand is met by a step that resolves it, or by one so short that the run ends first. The second way keeps a
    // distant singularity from taking the step to zero; the field at a mirror point is bounded, and needs none.
    const double steps = duration ? 100 * openEndedSteps : std::max(openEndedSteps, double(model.steps));
    double dt = duration ? std::min(*duration / 100, request.longestDt) : HUGE_VAL;
    bool gyrates = false;
    for (const auto& [time, rate, gyrofrequency, onWayToMirror] : survey.demands) {
        if (duration && time > *duration) continue;
        if (rate > 0 && std::isfinite(rate))
            dt = std::min(dt, std::max(anglePerStep / rate, onWayToMirror ? 0 : time / steps));
        gyrates = gyrates || gyrofrequency > 0;
    }
    if (duration) return *duration / std::ceil(*duration / dt * (1 - 1e-12));
    const bool uniform = std::ranges::none_of(model.field.roots(), [&](NodeId id) {
        return model.field.graph[id].usesPosition || model.field.graph[id].usesTime;
    });
    if (std::isinf(dt) || (uniform && !gyrates)) dt = std::min(dt, stepForSmoothMotion(model, request));
    return roundDownToTwoDigits(dt);
}

Count stepsOf(const Model& model, double dt) {
    if (!model.duration) return model.steps;
    const double exact = *model.duration / std::abs(dt);
    if (exact > double(stepLimit)) {
        throw InputError({.key = "run.duration"},
                         "at this dt, the run is past the limit of " + counted(stepLimit, "step"));
    }
    return Count(std::abs(exact - std::round(exact)) < wholeWithin * exact ? std::round(exact) : std::ceil(exact));
}

/// Boris lets a relativistic particle drift where E and v × B should cancel.
Pusher pusherFor(const Model& model, const Survey& survey, double startTime) {
    constexpr double fastShare = 0.01;  // of c; the false force goes as its square
    FieldSampler sampler(model);
    const auto meetsBoth = [&](const Survey::Waypoint& point) {
        if (!(length(point.probe.state.u) > fastShare * model.lightSpeed)) return false;
        const FieldValue field = sampler.at(point.probe.state.x, startTime + model.direction() * point.time);
        return model.spaceCharge || (length(field.electric) > 0 && length(field.magnetic) > 0);
    };
    return std::ranges::any_of(survey.waypoints, meetsBoth) ? Pusher::HigueraCary : Pusher::Boris;
}

/// A turn in about two seconds where the particles start, or the whole run in ten if that is faster and still shows
/// single turns.
double automaticSpeed(const Survey& survey, double dt, Count steps) {
    const double frequency =
        quantile(survey.demands, 0.5, [](const auto& d) { return d.time == 0 ? d.gyrofrequency : NAN; });
    const double wholeRun = std::abs(dt) * std::max(double(steps), 1000.0) / 10;
    return roundDownToTwoDigits(frequency > 0 ? std::clamp(wholeRun, 3 / frequency, 12 / frequency) : wholeRun);
}

/// Only a constant field can be vouched for: the sample then holds all that any particle will meet.
bool oneStepServesAll(const Model& model, const Plan& plan) {
    const Graph& graph = model.field.graph;
    // The parts of a divided step would all roll the same dice.
    if (model.spaceCharge && !model.processes.empty()) return false;
    const auto varies = [&](NodeId id) { return graph[id].usesPosition || graph[id].usesTime; };
    if (std::ranges::any_of(model.field.roots(), varies) || std::ranges::any_of(model.processNodes.inputs, varies) ||
        varies(model.processNodes.rate))
        return false;
    const FieldValue field = FieldSampler(model).at({}, 0);
    return plan.expected.gyroAngle <= model.stepAngle() &&
           std::ranges::all_of(model.sources, [&](const Population& source) {
               const double impulse = length(field.acceleration(source)) * std::abs(plan.dt);
               return impulse == 0 ||
                      (model.walls.empty() && impulse * std::sqrt(model.inverseC2()) <= model.stepAngle());
           });
}

/// `divides` says that the walls or the observer need steps shorter than dt.
void planOwnSteps(const Model& model, const Program& program, Purpose purpose, bool divides, Plan& plan) {
    const int refinement = model.trial ? model.trial->refinement : 1;
    plan.choosesSteps =
        model.guidingCentres || (!model.dt && (refinement > 1 || divides || !oneStepServesAll(model, plan)));
    plan.ownTimes = plan.choosesSteps || std::ranges::any_of(model.sources, &Population::bearsLate);
    // These act, or are tested, only once in a step.
    const bool onceAStep = program.code().hasEdge() || !model.processes.empty() || model.observesSteps();
    plan.longestStep = (onceAStep || (model.trial && model.trial->withinDt) ? 1 : 0x1p20) / refinement;
    plan.mostStints = purpose == Purpose::Numbers ? 64'000 : 4000;
}

/// Makes the survey one of guiding centres. Returns a typical step, or 0 if they are all full orbits.
double surveyAsCentres(const Model& model, const PlanRequest& request, double horizon, Survey& survey, Plan& plan) {
    const auto [typicalStep, waypoints, paths, turningPays] =
        surveyCentres(model, request.probes, request.startTime, horizon);
    plan.centresTurn = turningPays;
    if (typicalStep == 0) return 0;
    survey.waypoints.insert(survey.waypoints.end(), waypoints.begin(), waypoints.end());
    std::erase_if(survey.paths, [&](const Survey::Path& orbit) {
        return std::ranges::count(paths, orbit.source(), &Survey::Path::source) > 0;
    });
    survey.paths.insert(survey.paths.end(), paths.begin(), paths.end());
    // In a uniform field any step is exact, so one is chosen that shows a gyroradius as small.
    const double gyration =
        quantile(survey.demands, 0.5, [](const auto& d) { return d.time == 0 ? d.gyrofrequency : NAN; });
    const double step = std::isfinite(typicalStep) ? typicalStep
                        : std::isfinite(horizon)   ? horizon / 100
                                                   : 10 / gyration;
    survey.demands = {{0, anglePerStep / step, 0}};
    return step;
}

/// A trace knows nothing of collisions, so their rate at the start must serve.
void addCollisionDemand(const Model& model, const PlanRequest& request, Survey& survey) {
    const NodeId node = model.processNodes.rate;
    if (node == Graph::zero) return;
    const double rate = quantile(request.probes, 0.5, [&](const Probe& probe) {
        std::vector<double> parameters = model.parameters;
        parameters.insert(parameters.end(), {model.sources[probe.source].charge, model.sources[probe.source].mass});
        Evaluator evaluator(model.field.graph, {&node, 1}, parameters);
        evaluator.evaluate(probe.state.x, request.startTime, probe.state.u);
        return evaluator[node];
    });
    survey.demands.push_back({0, rate / anglePerStep, 0});
}

Sphere extentUntil(const Survey& survey, double time) {
    std::vector<Probe> starts;
    std::vector<Probe> later;
    for (const Survey::Waypoint& point : survey.waypoints) {
        // A trace starts with a crowd of tiny steps, which would outvote the rest of the orbit.
        if (point.time == 0) starts.push_back(point.probe);
        if (point.time > time / 100 && point.time <= time) later.push_back(point.probe);
    }
    const Sphere start = boundsOf(starts);
    const Sphere orbits = later.empty() ? start : boundsOf(later);
    const double apart = length(orbits.center - start.center);
    Sphere both = orbits.radius > start.radius ? orbits : start;
    both.radius = std::max(both.radius, apart + std::min(orbits.radius, start.radius));
    if (both.radius == 0) both.radius = length(both.center) > 0 ? length(both.center) : 1;
    return both;
}

}  // namespace

Sphere boundsOf(std::span<const Probe> probes) {
    constexpr double strays = 0.01;
    const auto middle = [&](double Vec3d::* axis) {
        const auto coordinate = [&](const Probe& probe) { return probe.state.x.*axis; };
        return (quantile(probes, strays, coordinate) + quantile(probes, 1 - strays, coordinate)) / 2;
    };
    const Vec3d center{middle(&Vec3d::x), middle(&Vec3d::y), middle(&Vec3d::z)};
    return {center, quantile(probes, 1 - strays, [&](const Probe& probe) { return length(probe.state.x - center); })};
}

Plan makePlan(const Model& model, const Program& program, const PlanRequest& request) {
    const bool ends = request.purpose == Purpose::Numbers;
    const std::optional<double> duration = ends ? model.duration : std::nullopt;
    const double fixedHorizon = ends && model.dt ? std::abs(*model.dt) * double(model.steps) : HUGE_VAL;
    Survey survey = surveyOrbits(model, request.probes, request.startTime, duration.value_or(fixedHorizon));
    Plan plan;
    const double centreStep =
        model.guidingCentres ? surveyAsCentres(model, request, duration.value_or(fixedHorizon), survey, plan) : 0;
    addCollisionDemand(model, request, survey);
    if (model.spaceCharge) survey.demands.push_back({0, spaceChargeRateOf(model, request.probes, survey), 0});

    plan.dt = model.dt ? *model.dt : model.trial ? model.trial->dt : automaticStep(model, survey, request, duration);
    // A slider should show as a change of pace, but a new field may have quite another time scale.
    const double ownSpeed = centreStep > 0 ? roundDownToTwoDigits(20 * std::abs(plan.dt))
                                           : automaticSpeed(survey, plan.dt, stepsOf(model, plan.dt));
    plan.playbackSpeed = std::clamp(request.playbackSpeed.value_or(ownSpeed), ownSpeed / 10, ownSpeed * 10);
    const double speed = model.view.speed.value_or(plan.playbackSpeed);
    if (!ends && !model.dt && !model.trial && model.view.stepsPerFrame == 0) {
        // Slow motion needs a few steps a frame to look smooth; far smaller ones would be lost to rounding.
        constexpr double stepsPerSecond = 240;
        plan.dt = roundDownToTwoDigits(std::clamp(speed / stepsPerSecond, plan.dt / 16, plan.dt));
    }
    plan.dt = model.direction() * std::abs(plan.dt);
    plan.steps = stepsOf(model, plan.dt);
    if (duration) {
        const double exact = *duration / std::abs(plan.dt);
        if (double(plan.steps) - exact >= wholeWithin * exact) plan.shortfall = double(plan.steps) - exact;
    }
    plan.pusher = model.pusher ? *model.pusher : pusherFor(model, survey, request.startTime);

    const double step = std::abs(plan.dt);
    constexpr double firstSeconds = 4;
    plan.extent = extentUntil(survey, firstSeconds * speed);
    const double horizon = step * (ends ? double(plan.steps) : openEndedSteps);
    for (const auto& [time, rate, gyrofrequency, onWayToMirror] : survey.demands) {
        if (time > horizon) continue;
        plan.expected.gyroAngle = std::max(plan.expected.gyroAngle, gyrofrequency * step);
        plan.expected.changeAngle = std::max(plan.expected.changeAngle, rate * step);
    }
    planObservedSteps(model, survey.paths, request.startTime, horizon, plan);
    const double observed = std::ranges::min(plan.observedSteps) / step;
    // Each bounce rounds the time within its step.
    constexpr double bouncesInAStep = 32, shortest = 0x1p-14;
    const double bouncing = bouncesInAStep / (survey.bounceRate * step), longest = std::min(observed, bouncing);
    if (longest < shortest && duration && !model.dt && !model.trial && std::isinf(request.longestDt)) {
        PlanRequest finer = request;
        finer.longestDt = std::max(step * longest / shortest, 10 * *duration / double(stepLimit));
        return makePlan(model, program, finer);
    }
    planOwnSteps(model, program, request.purpose, longest < 1 || !plan.gradedAxes.empty(), plan);
    plan.longestStep = std::min(plan.longestStep, std::max(bouncing, shortest));
    for (double& each : plan.observedSteps) each = std::max(each / step, shortest);
    // Error control sees the field only where a step samples it, so no step goes far beyond the usual.
    plan.longestCentreStep =
        model.dt ? 1 : std::max(1.0, std::min(8 * centreStep, duration.value_or(HUGE_VAL) / 100) / step);
    // The window runs on, but only its first minute is judged in advance: any drift outruns float32 in the end.
    const double judged = ends ? horizon : std::min(horizon, 60 * speed);
    std::erase_if(survey.waypoints, [&](const Survey::Waypoint& point) {
        return point.time > judged || (point.time > 0 && point.time < step);
    });
    plan.expected.speed = quantile(survey.waypoints, 1, [&](const auto& point) {
        return ends || point.time == 0 ? length(point.probe.state.u) : 0;
    });
    plan.scaling = chooseScaling(model, program, survey.waypoints, request.startTime, plan.dt);
    if (model.potentials.jumpScales && !model.dt) {
        plan.scaling.float32Problem = "a jump in a potential is too thin for it";
        const double size =
            quantile(survey.waypoints, 0.5, [](const auto& point) { return length(point.probe.state.x); });
        plan.jumpLength = 10 * (size > 0 ? size : 1);
    }
    plan.cautions = cautionsAboutFields(model, plan, survey.waypoints, request.startTime);
    std::ranges::move(cautionsAboutOmissions(model, survey, request.startTime, judged),
                      std::back_inserter(plan.cautions));
    if (16 * observed < (plan.choosesSteps ? shortest : 1)) {
        plan.cautions.push_back(fmt::format(
            "The steps are too long for the time tallies or run.stop, which are read once a step. Set run.{}.",
            plan.choosesSteps ? "dt far shorter" : "dt shorter, or to \"auto\""));
    }
    return plan;
}

}  // namespace larmor
