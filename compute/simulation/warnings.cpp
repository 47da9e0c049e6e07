#include "simulation/warnings.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace larmor {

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
    warnings.insert(warnings.end(), plan.cautions.begin(), plan.cautions.end());
    return warnings;
}

}  // namespace larmor
