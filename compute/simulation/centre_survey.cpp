#include "simulation/centre_survey.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "kernel/centres/centre_step.h"
#include "simulation/orbit_tracer.h"

namespace larmor {
namespace {

constexpr std::size_t tracedCentres = 16;
constexpr int traceSteps = 100;

/// In the scene's own units, with a dt of ±1.
class CentreTracer {
public:
    CentreTracer(const Model& model, const Program& program, const Population& source, double startTime)
        : model_(model),
          source_(source),
          coefficients_(program, model.parameters,
                        {.chargeToMass = source.charge / source.mass, .dt = model.direction()}),
          interpreter_(program.code(), coefficients_.fixed()),
          electric_(program.code().electric) {
        coefficients_.appendTimed(startTime, timed_);
    }

    /// The typical step is the mean of the later ones.
    CentreSurvey trace(const Probe& probe, double horizon, bool turns) {
        const CentreRules rules = centreRulesFor(model_, source_, 1, true, turns);
        Field field = fieldAt(probe.state.x, 0);
        const Vec3d u = model_.direction() * probe.state.u, across = cross(u, field.b);
        CentreStep<double, true> step{.start = {probe.state.x, dot(u, field.b), dot(u, u)},
                                      .moment = dot(across, across) * field.period / 2,
                                      .span = field.period};
        CentreSurvey found;
        Survey::Path& path = found.paths.emplace_back(std::vector<Survey::Waypoint>{{0, probe}});
        double time = 0, settled = 0;
        for (int taken = 0, tries = 0; tries < 2 * traceSteps && taken < traceSteps; ++tries) {
            if (!rules.allowed ||
                !(field.unevenness(step.start.speed2, model_.inverseC2()) < std::pow(rules.unevenness, 2)))
                break;
            step.inverseGamma = inverseSqrt(1 + step.start.speed2 * model_.inverseC2());
            step.rates[0] = field.rateOf(step.start.along, step.moment, step.inverseGamma);
            step.turnWithCentre(turns);
            Field last;
            for (int stage = 1; stage < CentreStep<double, true>::stages; ++stage) {
                const double share = step.aim(stage);
                last = fieldAt(step.trial.x, time + share * step.span);
                step.take(last, model_.inverseC2());
            }
            const double error =
                step.error2() > 0 ? std::sqrt(step.error2() / step.length2()) / rules.error : step.error2();
            if (!(error <= 1)) {
                step.span /= 2;
                continue;
            }
            time += step.span;
            constexpr int toSettle = 20;  // from a radian of a gyration, the step may have to grow a billionfold
            if (++taken == toSettle) settled = time;
            found.typicalStep = error < 1e-6       ? HUGE_VAL
                                : taken > toSettle ? (time - settled) / (taken - toSettle)
                                                   : step.span;
            const Vec3d move = step.trial.x - step.start.x;
            const Vec3d own =
                model_.direction() * momentumAt(last.b, step.trial.along, 2 * step.moment * last.frequency, 0);
            const double share = std::min(shareBeforeWall(model_, step.start.x, move), 1.0);
            path.points.push_back({time - (1 - share) * step.span, {{step.start.x + share * move, own}, probe.source}});
            path.ends = share < 1;
            if (time > horizon || meetsWall(model_, step.start.x, move)) break;
            step.start = step.trial;
            field = last;
            step.span *= growthAfter(float(error * error));
            found.waypoints.push_back(path.points.back());
        }
        return found;
    }

private:
    using Field = CentreField<double, true>;

    Field fieldAt(const Vec3d& place, double time) const {
        const double* outputs = interpreter_.at(place, timed_.data(), {.delay = time});
        if (electric_) return Field::of(outputs);
        const auto [b, frequency, period, slope, curl, flux, none] = CentreField<double, false>::of(outputs);
        return {b, frequency, period, slope, curl};
    }

    const Model& model_;
    const Population& source_;
    ProgramCoefficients coefficients_;
    Interpreter<double> interpreter_;
    bool electric_;
    std::vector<double> timed_;
};

}  // namespace

CentreRules centreRulesFor(const Model& model, const Population& source, double longestStep, bool float64, bool turns) {
    // Where the field changes by ε in a radian of a gyration, μ jumps by about exp(−0.7/ε).
    const double unevenness = 0.7 / std::log(1 / std::min(model.tolerance, 0.01));
    // Without the circle round the axis, more of a step's error is of the kind that adds up. With both invariants kept,
    // none of it is.
    const double leeway = model.centresKeepMomentum() ? 2 : turns ? 0.125 : 1;
    const double error = leeway * std::max(0.006 * model.tolerance, float64 ? 1e-12 : 6e-6);
    return {.allowed = !source.fullOrbit,
            .error = float(error),
            .unevenness = float(unevenness),
            .longest = float(longestStep)};
}

CentreSurvey surveyCentres(const Model& model, std::span<const Probe> probes, double startTime, double horizon) {
    const Program program = model.programFor(Program::Kind::Centre);
    std::vector<CentreSurvey> traces(std::min(probes.size(), tracedCentres)), turned(traces.size());
    tbb::parallel_for(std::size_t(0), traces.size(), [&](std::size_t i) {
        const Probe& probe = probes[i * probes.size() / traces.size()];
        CentreTracer tracer(model, program, model.sources[probe.source], startTime);
        traces[i] = tracer.trace(probe, horizon, false);
        const double plain = traces[i].typicalStep;
        turned[i] = plain > 0 && std::isfinite(plain) ? tracer.trace(probe, horizon, true) : traces[i];
    });
    constexpr double leastGain = 1.15;  // a step in that frame takes about a tenth longer
    std::size_t gainers = 0;
    for (std::size_t i = 0; i < traces.size(); ++i)
        gainers += int(turned[i].typicalStep > leastGain * traces[i].typicalStep);
    CentreSurvey all{.turningPays = 2 * gainers > traces.size()};
    if (all.turningPays) traces = std::move(turned);
    std::erase_if(traces, [](const CentreSurvey& trace) { return trace.typicalStep == 0; });
    for (const CentreSurvey& trace : traces) {
        all.waypoints.insert(all.waypoints.end(), trace.waypoints.begin(), trace.waypoints.end());
        all.paths.push_back(trace.paths[0]);
    }
    std::ranges::sort(traces, {}, &CentreSurvey::typicalStep);
    if (!traces.empty()) all.typicalStep = traces[traces.size() / 2].typicalStep;
    return all;
}

}  // namespace larmor
