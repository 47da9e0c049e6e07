#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "kernel/math/portable.h"

namespace larmor::lab {

/// The GPU moves memory in aligned sectors of 32 bytes, however few of them are wanted.
constexpr int floatsInSector = 8;

struct Sector {
    Count number;
    std::array<int, floatsInSector> lanes;  ///< the lane of the warp that takes each float, or −1
};

/// The sectors that one load or store of one warp touches, in the order of their addresses.
struct WarpAccess {
    std::string label;
    std::vector<Sector> sectors;

    /// The share of the bytes moved that are wanted.
    double used() const;
};

/// `floats` holds the float that each lane takes, counted from an aligned address.
WarpAccess accessOf(std::string label, std::span<const Count> floats);

}  // namespace larmor::lab
