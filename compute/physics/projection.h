#pragma once

#include "physics/kinematics.h"
#include "physics/particle.h"

namespace larmor {

/// Maps positions to the cells of an image whose row 0 is at the bottom.
struct Projection {
    Vec3d center;                    ///< positions are taken relative to this, in the particles' own precision
    double inverseSize;              ///< and then scaled to about 1, so that float32 serves from there on
    Vec3<float> right, up, forward;  ///< depth = 1 + forward·p; the cell is (right·p, up·p)/depth from the middle
    float middleColumn, middleRow;
    int width, height;

    /// The cell's index, or −1 if the point is off the image or behind the eye.
    template <class Real>
    LARMOR_INLINE int cellOf(const Vec3<Real>& position) const {
        const Vec3<float> p = convert<float>(Real(inverseSize) * (position - convert<Real>(center)));
        const float depth = 1 + dot(forward, p);
        const float column = dot(right, p) / depth + middleColumn;
        const float row = dot(up, p) / depth + middleRow;
        const bool visible =
            depth > nearestDepth && column >= 0 && column < float(width) && row >= 0 && row < float(height);
        return visible ? int(row) * width + int(column) : -1;
    }

    static constexpr float nearestDepth = 0.01F;
};

enum class ColorBy { Energy, Speed, Source };

/// Gives the particles of one source their place on the colour bar.
struct Coloring {
    ColorBy quantity;
    bool logarithmic;
    float offset, slope;  ///< place = offset + slope · value, or · log(value)
    float energyFactor;   ///< mass, in the unit of energy that is shown
    float inverseC2;
    unsigned source;

    LARMOR_INLINE float valueOf(const Vec3<float>& u) const {
        return quantity == ColorBy::Energy ? energyFactor * kineticEnergyPerMass(u, inverseC2)
                                           : length(velocity(u, inverseC2));
    }

    /// From 0 to 1.
    LARMOR_INLINE float placeOf(const Vec3<float>& u) const {
        const float value = valueOf(u);
        const float place = offset + slope * (logarithmic ? log(value) : value);
        return place > 0 ? (place < 1 ? place : 1) : 0;
    }
};

}  // namespace larmor
