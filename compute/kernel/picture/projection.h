#pragma once

#include "kernel/motion/kinematics.h"
#include "kernel/motion/particle.h"

namespace larmor {

/// A place in an image, in cells, and how far it lies beyond the image's centre, in the view's radii.
struct Spot {
    float column, row, away;
    bool inside;  ///< on the image, and in front of the eye
};

/// Maps positions to the cells of an image whose row 0 is at the bottom.
struct Projection {
    Vec3d center;                    ///< positions are taken relative to this, in the particles' own precision
    double inverseSize;              ///< and then scaled to about 1, so that float32 serves from there on
    Vec3<float> right, up, forward;  ///< the cell is (right·p, up·p)/depth from the middle
    float convergence;               ///< depth = 1 + convergence · forward·p
    float middleColumn, middleRow;
    int width, height;
    Vec3<float> cutNormal;  ///< what has cutNormal·p above cutAt is left out
    float cutAt;
    bool folded;  ///< a position shows at (r, 0, z)

    bool operator==(const Projection&) const = default;

    template <class Real>
    LARMOR_INLINE Spot spotOf(Vec3<Real> position) const {
        if (folded) position = {length(Vec3<Real>{position.x, position.y, 0}), 0, position.z};
        const Vec3<float> p = convert<float>(Real(inverseSize) * (position - convert<Real>(center)));
        const float away = dot(forward, p);
        const float depth = 1 + convergence * away;
        const float shrinking = reciprocal(depth);
        const float column = dot(right, p) * shrinking + middleColumn;
        const float row = dot(up, p) * shrinking + middleRow;
        return {column, row, away,
                depth > nearestDepth && dot(cutNormal, p) <= cutAt && column >= 0 && column < float(width) &&
                    row >= 0 && row < float(height)};
    }

    /// −1 if the spot is not inside.
    LARMOR_INLINE int cellOf(const Spot& spot) const {
        return spot.inside ? int(spot.row) * width + int(spot.column) : -1;
    }

    static constexpr float nearestDepth = 0.01F;
};

/// How far away the nearest solid is, in each pixel of a rectangle round the solids.
struct Occlusion {
    const float* away;  ///< in the back end's memory
    float pixelsPerCell;
    int left, bottom, width, height;

    bool operator==(const Occlusion&) const = default;

    LARMOR_INLINE bool hides(const Spot& spot) const {
        const int column = int(spot.column * pixelsPerCell) - left;
        const int row = int(spot.row * pixelsPerCell) - bottom;
        return unsigned(column) < unsigned(width) && unsigned(row) < unsigned(height) &&
               spot.away > away[row * width + column];
    }
};

/// The first two come from u. `Observed` and `Highlight` come from *shades*, a byte for each particle.
enum class ColorBy { Energy, Speed, Observed, Source, Fate, Highlight };

/// Whether colours stand for kinds, and not for places on a bar.
LARMOR_INLINE bool showsKinds(ColorBy quantity) {
    return quantity >= ColorBy::Source;
}

/// Gives the particles of one source their place on the colour bar.
struct Coloring {
    ColorBy quantity;
    bool logarithmic;
    float offset, slope;  ///< place = offset + slope · value, or · log(value)
    float energyFactor;   ///< mass, in the unit of energy that is shown
    float inverseC2;
    unsigned source;
    const unsigned char* shades;  ///< by id, in the back end's memory

    bool operator==(const Coloring&) const = default;

    /// In flight, absorbed, off a map, stopped or failed, for a fate.
    LARMOR_INLINE unsigned kindOf(Status status, unsigned shade) const {
        if (quantity != ColorBy::Fate) return quantity == ColorBy::Source ? source : shade;
        return status == Status::Alive      ? 0
               : status == Status::Absorbed ? 1
               : status == Status::OffMap   ? 2
               : status == Status::Stopped  ? 3
                                            : 4;
    }

    LARMOR_INLINE float valueOf(const Vec3<float>& u) const {
        return quantity == ColorBy::Energy ? energyFactor * kineticEnergyPerMass(u, inverseC2)
                                           : length(velocity(u, inverseC2));
    }

    /// From 0 to 1.
    LARMOR_INLINE float placeOf(const Vec3<float>& u) const {
        const float value = valueOf(u);
        const float place = offset + slope * (logarithmic ? roughLog(value) : value);
        return place > 0 ? (place < 1 ? place : 1) : 0;
    }
};

}  // namespace larmor
