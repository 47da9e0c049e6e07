#pragma once

#include "scene/model.h"

namespace larmor {

/// The numbers of the particles' own field at one step. They are parameters of the model.
template <class Number>
struct SelfField {
    Vec3<Number> perCell[3];  ///< a point is at perCell·x − offset − t·motion, in cells
    Vec3<Number> offset, motion;
    Vec3<Number> electric[3], magnetic[3];  ///< for a fall of 1 along each axis

    // Beyond the grid, the charge is taken to be an even line along the last axis.
    Vec3<Number> middle;  ///< in cells
    Vec3<Number> cell;    ///< as in the PoissonProblem, and in the unit of the next two
    Number halfLength;
    Number softening;
    Number charge, current;  ///< as shares of all that there may be

    // With electrodes, a wider grid holds the field of the images alone, at widening·cells + wideOffset.
    Vec3<Number> widening, wideOffset;
};

/// The maps that a back end rewrites at each step, with the falls of the potentials of the charge and the current.
struct SelfFieldMaps {
    SelfFieldMaps() = default;
    explicit SelfFieldMaps(const Model& model);

    static constexpr int wideNodes = 25;  ///< along each axis

    bool suit(const Model& model) const;

    std::vector<std::shared_ptr<Grid>> each;  ///< there is one for the current only in a steady, relativistic beam
    std::shared_ptr<Grid> wide;               ///< null without electrodes
};

/// The model's field, and the particles' own.
FieldGraph withSelfField(const Model& model, const SelfFieldMaps& maps);

void setSelfField(const SelfField<double>& numbers, Model& model);

/// For when no charge is in flight.
constexpr SelfField<double> noSelfField{.cell = {1, 1, 1}, .softening = 1};

}  // namespace larmor
