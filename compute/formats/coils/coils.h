#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/import.h"
#include "kernel/births/sampling.h"
#include "solvers/biot_savart.h"

namespace larmor {

struct CoilSet {
    int periods = 1;
    std::vector<CoilGroup> groups;  ///< in the order of their first coils, as MAKEGRID counts them
    std::optional<Interval> r, z;   ///< of the grid that the file's namelist asks for
};

constexpr int coilGroupLimit = 256;
constexpr Count coilSegmentLimit = 2'000'000;

bool isMakegrid(std::string_view text);
CoilSet readMakegrid(std::string_view text, const std::string& name, const ImportOptions& options,
                     ImportReport& report);

/// Whether a coil lies in a plane.
bool isFlat(const std::vector<CoilPoint>& coil);

}  // namespace larmor
