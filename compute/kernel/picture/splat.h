#pragma once

#include "kernel/births/listing.h"
#include "kernel/picture/projection.h"

namespace larmor {

/// One cell of a density image. The low half counts *marks*: one for each particle or, with weights, in proportion to
/// them. The high half sums their colour levels or, when colours show kinds, holds the kind of one of them picked at
/// random: a mean of kinds would mean nothing.
using DensityCell = unsigned long long;

constexpr unsigned sourceMask = 0xFF;

struct SplatSpec {
    Projection projection;
    Coloring coloring;
    float levels;  ///< of colour: few enough that all particles in one cell cannot overflow the sum
    Occlusion occlusion;
    Weigher marks;  ///< its quanta are marks

    bool operator==(const SplatSpec&) const = default;
};

/// Where a particle shows. It is not inside if it is lost, waiting, or behind a solid.
template <class Real>
LARMOR_INLINE Spot shownAt(const Vec3<Real>& position, Status status, const Projection& projection,
                           const Occlusion& occlusion) {
    Spot spot = projection.spotOf(position);
    spot.inside = spot.inside && status == Status::Alive && !occlusion.hides(spot);
    return spot;
}

/// A click on an image.
struct PickSpec {
    Projection projection;
    Occlusion occlusion;
    float column, row, reach;
};

/// The distance from a click above a particle's id, so that the least is the nearest particle.
using PickKey = unsigned long long;
constexpr int pickIdBits = 40;
constexpr PickKey nothingPicked = ~0ULL;

/// Of particles first, first + stride, ...
template <class Real>
LARMOR_INLINE PickKey nearestTo(const PickSpec& click, const ParticleArrays<Real>& arrays, Count first, Count end,
                                Count stride) {
    PickKey least = nothingPicked;
    for (Count i = first; i < end; i += stride) {
        const Spot spot = shownAt(arrays.load(i).x, arrays.status[i], click.projection, click.occlusion);
        const float share = length(Vec3<float>{spot.column - click.column, spot.row - click.row, 0}) / click.reach;
        if (!spot.inside || share >= 1) continue;
        const PickKey key = PickKey(share * 65536) << pickIdBits | PickKey(i);
        least = key < least ? key : least;
    }
    return least;
}

/// What some particles add to one cell.
struct Speck {
    int cell = -1;  ///< negative if they do not show
    DensityCell sum = 0;
    unsigned ticket = 0;  ///< the highest in a cell gives it its kind, which is the low byte

    template <class Real>
    LARMOR_INLINE static Speck of(const Particle<Real>& p, Status status, Count id, const SplatSpec& spec,
                                  unsigned shade = 0) {
        const Coloring& coloring = spec.coloring;
        // A golden-ratio sequence: the lottery ticket, and a dither that keeps the mean of coarse levels unbiased.
        unsigned ticket = unsigned(id) * 0x9E3779B9U;
        float level = 0;
        if (showsKinds(coloring.quantity)) {
            if (coloring.quantity == ColorBy::Highlight) ticket = shade << 31 | ticket >> 1;
            ticket = (ticket & ~sourceMask) | coloring.kindOf(status, shade);
            if (coloring.quantity == ColorBy::Fate && hasEnded(status)) status = Status::Alive;  // so that it shows
        } else {
            const float place = coloring.quantity == ColorBy::Observed ? float(shade) * (1.0F / 255)
                                                                       : coloring.placeOf(convert<float>(p.u));
            level = place * spec.levels + float(ticket >> 17) * (1.0F / 32768);
        }
        return {spec.projection.cellOf(shownAt(p.x, status, spec.projection, spec.occlusion)),
                DensityCell(unsigned(level)) << 32 | 1, ticket};
    }

    /// The same particle, with a weight. A part of a mark is drawn by lot.
    LARMOR_INLINE Speck weighed(Count id, const SplatSpec& spec) const {
        const auto marks = unsigned(spec.marks.unrounded(id) + (unsigned(id) * 0xC13FA9A9U) * 0x1p-32);
        if (marks == 0) return {};
        // The highest of that many tickets.
        const float best = exp(roughLog((float(ticket >> 8) + 0.5F) * 0x1p-24F) / float(marks));
        return {cell, sum * marks, unsigned(smaller(best, 1.0F) * 0xFFFFFF) << 8 | (ticket & sourceMask)};
    }

    /// Through `image.add(cell, value)` and `image.raiseHigh(cell, value)`.
    template <class Image>
    LARMOR_INLINE void addTo(const Image& image, const Coloring& coloring) const {
        if (cell < 0) return;
        image.add(cell, sum);
        if (showsKinds(coloring.quantity)) image.raiseHigh(cell, ticket);
    }
};

/// Adds particles first, first + stride, ... to an image. Neighbours that share a cell are added at once.
template <class Real, class Image>
LARMOR_INLINE void splat(const ParticleArrays<Real>& arrays, Count first, Count end, Count stride,
                         const SplatSpec& spec, const Image& image) {
    Speck pending;
    for (Count i = first; i < end; i += stride) {
        Speck speck = Speck::of(arrays.load(i), arrays.status[i], i, spec,
                                spec.coloring.shades != nullptr ? spec.coloring.shades[i] : 0);
        if (spec.marks.quanta > 0) speck = speck.weighed(i, spec);
        if (speck.cell == pending.cell) {
            pending = {speck.cell, pending.sum + speck.sum, larger(pending.ticket, speck.ticket)};
        } else {
            pending.addTo(image, spec.coloring);
            pending = speck;
        }
    }
    pending.addTo(image, spec.coloring);
}

/// Occupied cells are counted in bins of a quarter octave, for automatic exposure.
constexpr int densityBinsPerOctave = 4;
constexpr int densityBins = 33 * densityBinsPerOctave;

LARMOR_INLINE int densityBin(unsigned particles) {
    return int(log2(float(particles)) * densityBinsPerOctave);
}

}  // namespace larmor
