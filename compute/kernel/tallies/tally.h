#pragma once

#include "kernel/math/outputs.h"
#include "kernel/tallies/exact_sum.h"

// A tally sums a weight into the bins of up to three axes. All are formulas, which one program works out.
namespace larmor {

constexpr int tallyAxisLimit = 3;

/// One tally's outputs of that program. An axis that the tally lacks has the value 0.
template <class Number>
struct TallyEntry {
    Number at[tallyAxisLimit];
    Number weight;
};

/// The outputs are the condition to stop on, and then an entry for each tally.
template <class Real, class Outputs>
LARMOR_INLINE TallyEntry<Real> entryOf(const Outputs& outputs, int tally) {
    const int first = 1 + tally * (tallyAxisLimit + 1);
    return {{outputs[first], outputs[first + 1], outputs[first + 2]}, outputs[first + 3]};
}

/// A weight as a byte; 0 if it is not a number.
template <class Real>
LARMOR_INLINE unsigned char shadeOf(Real weight) {
    return static_cast<unsigned char>(weight > 0 ? smaller(weight + Real(0.5), Real(255)) : 0);
}

/// What has missed a tally's bins. All zeros say that nothing has.
struct TallyMisses {
    /// For each axis, the `keyOf` the greatest value, and then of the greatest negated one.
    unsigned long long reach[2 * tallyAxisLimit];
    unsigned long long weightless;  ///< entries whose weight was not finite, or too large

    /// Keys are in the order of their numbers.
    LARMOR_INLINE static unsigned long long keyOf(double value) {
        const unsigned long long bits = bitsOf(value);
        return Count(bits) < 0 ? ~bits : bits | 1ULL << 63;
    }
};

template <class Real>
struct Tally {
    struct Axis {
        Real low;
        Real slope;  ///< bins a unit: 0 if the tally lacks the axis, and not a number while that has no range
        int bins;
    };

    Axis axes[tallyAxisLimit];
    int wall;          ///< whose hits it counts, or −1
    int outside;       ///< the slot of what misses the bins. Theirs follow it, with the first axis fastest
    ExactSum* totals;  ///< a slot for each bin of every tally
    TallyMisses* misses;

    /// Calls `add(slot, weight)`, unless the weight is not finite.
    template <class Add>
    LARMOR_INLINE void enter(const TallyEntry<Real>& entry, const Add& add) const {
        constexpr Real rounding = Real(sizeof(Real) == sizeof(float) ? 1e-6 : 1e-14);  // 180° belongs to the last bin
        if (!(fabs(entry.weight) < Real(1e38))) {
            addAtomically(misses->weightless, 1);
            return;
        }
        int bin = 0;
        bool inside = true;
        LARMOR_UNROLL
        for (int i = tallyAxisLimit - 1; i >= 0; --i) {
            if (axes[i].slope == 0) continue;
            const Real place = (entry.at[i] - axes[i].low) * axes[i].slope;
            inside = inside & (place >= 0) & (place <= Real(axes[i].bins) * (1 + rounding));
            bin = bin * axes[i].bins + smaller(int(inside ? place : 0), axes[i].bins - 1);
        }
        if (!inside) noteMiss(*misses, entry);
        add(inside ? outside + 1 + bin : outside, entry.weight);
    }

    LARMOR_OUT_OF_LINE static void noteMiss(TallyMisses& noted, const TallyEntry<Real> entry) {
        for (int i = 0; i < tallyAxisLimit; ++i) {
            if (entry.at[i] * Real(0) != 0) continue;
            raiseAtomically(noted.reach[2 * i], TallyMisses::keyOf(entry.at[i]));
            raiseAtomically(noted.reach[2 * i + 1], TallyMisses::keyOf(-entry.at[i]));
        }
    }
};

/// The latest entries, while they keep to one bin. A particle takes many steps to leave a bin, so few reach memory.
struct TallyRun {
    int slot = 0;
    double sum = 0;

    template <class Flush>
    LARMOR_INLINE void add(int next, double amount, const Flush& flush) {
        if (next != slot) end(flush);
        slot = next;
        sum += amount;
    }

    template <class Flush>
    LARMOR_INLINE void end(const Flush& flush) {
        if (sum != 0) flush(slot, sum);
        sum = 0;
    }
};

/// Out of line, as it is seldom reached.
LARMOR_OUT_OF_LINE inline void addToSlot(ExactSum& slot, double amount) {
    slot.add(amount);
}

}  // namespace larmor
