#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fields/import.h"
#include "physics/sampling.h"

namespace larmor {

struct CoilPoint {
    Vec3d place;
    double current;  ///< from here to the next point; 0 at a coil's end
};

struct CoilGroup {
    int number = 0;
    std::string name;
    std::vector<std::vector<CoilPoint>> coils;
};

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

/// The sum of Biot and Savart's law over straight segments, in float64.
Vec3d coilField(const CoilGroup& group, const Vec3d& point);

/// The same at many points, with SIMD in float32. Within `core` of a wire, the field is tamed.
void coilFields(const CoilGroup& group, std::span<const Vec3d> points, double core, std::span<Vec3d> fields);

/// Whether a coil lies in a plane.
bool isFlat(const std::vector<CoilPoint>& coil);

}  // namespace larmor
