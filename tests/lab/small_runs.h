#pragma once

#include "lab/lab.h"
#include "lab/studies.h"
#include "testing.h"

namespace larmor::testing {

/// One timed run a row, on the back end under test.
inline lab::LabSettings quickSettings() {
    return {.backend = onCuda() ? BackendChoice::Cuda : BackendChoice::Cpu, .method = {.once = true}};
}

/// A study with every size that it has set to `size`, and a few steps.
inline lab::Assignment atSize(const lab::Study& study, Count size) {
    lab::Assignment assignment{&study};
    for (const lab::Knob& knob : study.knobs) {
        if (knob.name.ends_with("size") && knob.name != "block-size") assignment.knobs[knob.name] = size;
        if (knob.name == "rows") assignment.knobs[knob.name] = size;
        if (knob.name == "steps") assignment.knobs[knob.name] = 7;
    }
    return assignment;
}

}  // namespace larmor::testing
