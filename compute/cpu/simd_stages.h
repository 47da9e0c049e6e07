#pragma once

#include <variant>

#include "cpu/simd_rows.h"
#include "kernel/centres/centre_step.h"

namespace larmor {

/// The steps that a block of guiding centres has planned.
template <class Real>
struct PlannedSteps {
    template <bool Electric>
    using List = std::span<CentreStep<Real, Electric>* const>;

    std::variant<List<false>, List<true>> steps;
    const Real* starts;  ///< the time of each
    bool turn;           ///< whether any may have a frame that turns
    BlockValues<Real>& fields;
    const Real* timed;
    Real inverseC2;
};

/// Aims and takes all stages of each step. `fields` is left with the last stage's.
void takeStages(const PlannedSteps<float>& planned);
void takeStages(const PlannedSteps<double>& planned);

}  // namespace larmor
