#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "backend/backend.h"
#include "simulation/plan.h"

namespace larmor {

/// The programs that a plan needs for its steps.
struct StepPrograms {
    std::shared_ptr<const Program> field;
    std::shared_ptr<const Program> outlook;          ///< null unless particles choose their steps
    std::shared_ptr<const Program> centres, glance;  ///< null unless they are guiding centres
};

/// The usual steps in one pass of a guiding centre, and of a full orbit among those. A centre's passes are short, since
/// a GPU's side lane can start only as one of their blocks ends.
constexpr int centreWork = 128, orbitWork = 2048;

/// Works out the numbers that the launches of one source need.
class Launcher {
public:
    /// `dt` is the plan's, or a part of it, or its opposite.
    Launcher(const Model& model, const Plan& plan, const StepPrograms& programs, const Population& source, double dt,
             bool float64);

    /// For when those of the space charge have changed.
    void followParameters(const Model& model, const Plan& plan);

    /// Some whole steps, which end at an output. It holds until the next call.
    PushLaunch launch(Count firstStep, int steps, double startTime);

    /// The same launch, for its passes of guiding centres.
    PushLaunch ofCentres(PushLaunch launch);

    /// For which that launch needs a row of the coefficients that depend on time.
    std::vector<double> tableTimes(const PushLaunch& launch) const;

private:
    ProgramCoefficients field_;
    std::optional<ProgramCoefficients> outlook_, centres_, glance_;
    bool timed_, ownTimes_;
    PushLaunch common_;
    std::vector<model::Wall> walls_;
    std::vector<double> table_, outlookTable_, centreTable_, glanceTable_;
};

}  // namespace larmor
