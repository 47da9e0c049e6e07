#include "simulation/warnings.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace larmor {
namespace {

void addWarningsOfSpaceCharge(const Model& model, const Extremes& seen, std::vector<std::string>& warnings) {
    const SpaceChargeModel& own = *model.spaceCharge;
    Count particles = 0;
    for (const Population& source : model.sources)
        particles += own.charges[source.spec.index] != 0 ? source.spec.range.count : 0;
    const Count enough = std::max<Count>(1000, Count(own.nodes[0]) * own.nodes[1] * own.nodes[2] / 20);
    if (particles > 0 && particles < enough)
        warnings.push_back(
            fmt::format("There are too few particles for the grid of space charge, so its field is noisy. Use {} or "
                        "more, or fewer nodes.",
                        withSeparators(enough)));
    if (seen.coarseCells)
        warnings.emplace_back(
            "The grid of space charge has too few cells: under two in the particles' r.m.s. size. Raise "
            "run.space_charge_nodes.");
    if (seen.plasmaAngle > largestTrustedAngle)
        warnings.push_back(fmt::format(
            "The space charge changes too much in a step: by {:.2g} radians or e-foldings. Use a shorter dt.",
            seen.plasmaAngle));
    if (seen.velocitySpread > 0.3)
        warnings.push_back(
            fmt::format("The velocities spread too far for one frame of rest, by {:.2g} c, so the space charge's "
                        "magnetic force is wrong.",
                        seen.velocitySpread));
}

}  // namespace

std::vector<std::string> warningsFor(const Model& model, const Plan& plan, const Extremes& seen, bool float64,
                                     Count notFinite) {
    std::vector<std::string> warnings;
    const auto advice = [&](double angle) {
        return fmt::format(R"(Use dt = "auto", or about {})",
                           withPrefix(plan.dt * anglePerStep / angle, model.normalized ? "" : "s"));
    };
    const bool isSet = !plan.choosesSteps && model.dt;
    const double gyroAngle = std::max(plan.expected.gyroAngle, seen.gyroAngle);
    if (isSet && gyroAngle > largestTrustedAngle) {
        warnings.push_back(fmt::format(
            "The step is too long for the strongest field that particles reach: ωΔt is {:.3g} there, so their orbits "
            "are wrong even where energy is kept. {}.",
            gyroAngle, advice(gyroAngle)));
    } else if (isSet && plan.expected.changeAngle > 2 * largestTrustedAngle) {
        warnings.push_back(fmt::format("The step is too long for how fast the force changes along the orbits. {}.",
                                       advice(plan.expected.changeAngle)));
    }
    if (model.duration && std::abs(plan.dt) > *model.duration && model.dt)
        warnings.emplace_back("One step is longer than the whole duration.");
    constexpr double nearLight = 0.3;  // γ is 5% above 1
    const double beta = std::max(plan.expected.speed, seen.speed) / model.lightSpeed;
    if (!model.relativistic && !model.normalized && beta > nearLight) {
        warnings.push_back(
            fmt::format("Classical particles reach {:.2g} times the speed of light. Set relativistic = true.", beta));
    }
    const std::string& problem = seen.stepsRoundedAway ? stepsRoundedAway : plan.scaling.float32Problem;
    if (!float64 && !problem.empty() && notFinite < model.particles()) {
        warnings.push_back(fmt::format("float32 cannot hold this scene: {}. Use float64.", problem));
    }
    if (notFinite > 0) {
        warnings.push_back(
            fmt::format("{} lost where the state stopped being finite: look for a singular or undefined field.",
                        counted(notFinite, "particle") + (notFinite == 1 ? " was" : " were")));
    }
    if (model.spaceCharge) addWarningsOfSpaceCharge(model, seen, warnings);
    warnings.insert(warnings.end(), plan.cautions.begin(), plan.cautions.end());
    return warnings;
}

}  // namespace larmor
