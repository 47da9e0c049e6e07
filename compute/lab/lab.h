#pragma once

#include "lab/progress.h"
#include "lab/row_meter.h"
#include "simulation/launch_settings.h"

namespace larmor::lab {

/// A study, and those of its knobs that the user set.
struct Assignment {
    const Study* study;
    KnobValues knobs;
    std::vector<OwnKernel> kernels;
};

struct LabSettings {
    BackendChoice backend = BackendChoice::Auto;  ///< Cpu leaves the GPU rows out; Cuda is an error without them
    int device = 0;
    int threads = 0;  ///< for the rows on all cores; 0: one for each
    Method method;

    bool operator==(const LabSettings&) const = default;
};

/// Every knob's value. A size that was not set shrinks to fit `freeBytes`. Throws an InputError for a value out of
/// range, or a size that was set and does not fit.
KnobValues resolveKnobs(const Assignment& assignment, double freeBytes, bool hasGpu);

/// Measures the machine's ceilings, and then the studies. `studyDone` is given the report so far after each.
Report runLab(const std::vector<Assignment>& assignments, const LabSettings& settings, const Progress& progress = {},
              const std::function<void(const Report&)>& studyDone = {});

}  // namespace larmor::lab
