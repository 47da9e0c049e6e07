#include "simulation/launcher.h"

#include <algorithm>
#include <limits>

#include "simulation/centre_survey.h"

namespace larmor {
namespace {

ProgramCoefficients::Scales scalesFor(const Model& model, const Plan& plan, const Population& source, double dt,
                                      bool float64) {
    return {.length = plan.scaling.lengthScale,
            .chargeToMass = source.charge / source.mass,
            .dt = dt,
            .inverseC2 = model.inverseC2(),
            .angle = model.stepAngle(),
            .roundOff = float64 ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon(),
            .charge = source.charge,
            .mass = source.mass};
}

std::vector<double> parametersFor(const Model& model, const Plan& plan) {
    std::vector<double> all = model.parameters;
    if (const std::optional<int> first = model.potentials.jumpScales) {
        all[*first] = plan.jumpLength;
        all[*first + 1] = 1000 * std::abs(plan.dt);  // a launch's clock must resolve a billionth of it
    }
    return all;
}

}  // namespace

Launcher::Launcher(const Model& model, const Plan& plan, const StepPrograms& programs, const Population& source,
                   double dt, bool float64)
    : field_(*programs.field, parametersFor(model, plan), scalesFor(model, plan, source, dt, float64)),
      timed_(programs.field->code().timedCount > 0),
      ownTimes_(plan.ownTimes),
      common_{.dt = dt,
              .lengthScale = plan.scaling.lengthScale,
              .inverseC2 = model.inverseC2(),
              .own = {.longestStep = float(std::min(plan.longestStep, plan.observedSteps.at(source.spec.index))),
                      .angle = float(model.stepAngle()),
                      .mostStints = plan.mostStints},
              .centres = centreRulesFor(model, source,
                                        std::min(plan.longestCentreStep, plan.observedSteps.at(source.spec.index)),
                                        float64, plan.centresTurn),
              .seed = source.spec.seed,
              .respawn = source.respawn,
              .extent = plan.extent,
              .turn = source.spec.keepsTurns ? source.emissionTime / std::abs(dt) : 0},
      walls_(model.walls) {
    for (const auto& [program, coefficients] :
         {std::pair(programs.outlook, &outlook_), std::pair(programs.centres, &centres_),
          std::pair(programs.glance, &glance_)}) {
        if (program)
            coefficients->emplace(*program, parametersFor(model, plan), scalesFor(model, plan, source, dt, float64));
    }
}

void Launcher::followParameters(const Model& model, const Plan& plan) {
    field_.setParameters(parametersFor(model, plan));
}

PushLaunch Launcher::launch(Count firstStep, int steps, double startTime) {
    PushLaunch launch = common_;
    launch.firstStep = firstStep;
    launch.steps = steps;
    launch.startTime = startTime;
    launch.own.end = launch.own.horizon = steps;
    launch.walls = walls_;
    launch.fixed = field_.fixed();
    table_.clear();
    for (const double time : timed_ ? tableTimes(launch) : std::vector<double>()) field_.appendTimed(time, table_);
    launch.timeTable = table_;
    if (!outlook_) return launch;
    outlookTable_.clear();
    outlook_->appendTimed(startTime, outlookTable_);
    launch.outlookFixed = outlook_->fixed();
    launch.outlookTimed = outlookTable_;
    return launch;
}

PushLaunch Launcher::ofCentres(PushLaunch launch) {
    centreTable_.clear();
    glanceTable_.clear();
    centres_->appendTimed(launch.startTime, centreTable_);
    glance_->appendTimed(launch.startTime, glanceTable_);
    launch.fixed = centres_->fixed();
    launch.timeTable = centreTable_;
    launch.outlookFixed = glance_->fixed();
    launch.outlookTimed = glanceTable_;
    launch.centres.theirPass = true;
    return launch;
}

std::vector<double> Launcher::tableTimes(const PushLaunch& launch) const {
    std::vector<double> times(ownTimes_ ? 1 : launch.steps, launch.startTime);
    for (std::size_t i = 0; i < times.size() && !ownTimes_; ++i) times[i] += (double(i) + 0.5) * launch.dt;
    return times;
}

}  // namespace larmor
