#pragma once

#include "simulation/field_sampler.h"
#include "simulation/plan.h"

namespace larmor {

using FieldPart = Vec3d FieldValue::*;

/// Its points run along the field.
using FieldLine = std::vector<Vec3d>;

/// How far lines go from the middle of their region, in its radii.
constexpr double fieldLineReach = 1.3;

struct FieldLineRequest {
    FieldPart part;
    double time;
    Sphere region;
    int count;
    std::vector<model::Wall> stops;  ///< lines end at these, and none starts beyond one
};

/// Seeds lie on rings in a plane that the field crosses squarely or, if there is none, on a sphere. They do not depend
/// on the field's strength, so lines move smoothly with a slider. Seeds that share a line give it once.
std::vector<FieldLine> traceFieldLines(const Model& model, const FieldLineRequest& request);

struct Patch {
    Vec3d corner, first, second;  ///< the last two are its edges

    Vec3d at(double along, double up) const { return corner + along * first + up * second; }

    /// Of one of `side` × `side` cells, which are counted row after row.
    Vec3d middleOf(int cell, int side) const {
        const int row = cell / side;
        return at((cell % side + 0.5) / side, (row + 0.5) / side);
    }

    bool operator==(const Patch&) const = default;
};

/// The field in the middles of `side` × `side` cells, row after row.
std::vector<Vec3d> sampleSlice(const Model& model, FieldPart part, double time, const Patch& patch, int side);

}  // namespace larmor
