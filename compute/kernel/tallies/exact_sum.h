#pragma once

#include "kernel/math/portable.h"

namespace larmor {

/// A sum that does not depend on the order of its terms, so that any threads and ranks give the same bits. It is one
/// whole number of `Size` words, in two's complement, that counts units of 2^LowestBit.
template <int Size, int LowestBit>
struct FixedSum {
    using Word = unsigned long long;

    static constexpr int size = Size;
    static constexpr int lowestBit = LowestBit;

    Word words[size];

    /// A term touches two words, and a whole number one. `Shared` is false where no other thread adds to this.
    template <bool Shared = true>
    LARMOR_INLINE void add(double term) {
        constexpr int fractionBits = 52, bias = 1075;
        constexpr Word leadingOne = Word(1) << fractionBits;
        const Word bits = bitsOf(fabs(term));
        const int shift = int(bits >> fractionBits) - bias - lowestBit;
        if (shift < -fractionBits) return;
        const Word digits = ((bits & (leadingOne - 1)) | leadingOne) >> larger(-shift, 0);
        const int place = larger(shift, 0) % 64;
        addAt<Shared>(larger(shift, 0) / 64, digits << place, digits >> 1 >> (63 - place), term < 0);
    }

    /// Adds, or takes away, a number of two words whose lower one stands at `word`.
    template <bool Shared = true>
    LARMOR_INLINE void addAt(int word, Word low, Word high = 0, bool negative = false) {
        for (; word < size && (low | high) != 0; ++word) {
            const Word change = negative ? -low : low;
            const Word before = low == 0 ? 0
                                : Shared ? Word(addAtomically(words[word], Count(change)))
                                         : (words[word] += change) - change;
            low = high + Word(negative ? before < low : before + low < before);
            high = 0;
        }
    }

    LARMOR_INLINE double value() const {
        const bool negative = Count(words[size - 1]) < 0;
        Word carry = negative ? 1 : 0;
        double magnitude = 0;
        for (int i = 0; i < size; ++i) {
            const Word word = (negative ? ~words[i] : words[i]) + carry;
            if (word == 0) continue;
            carry = 0;
            magnitude += ldexp(double(word), lowestBit + 64 * i);
        }
        return negative ? -magnitude : magnitude;
    }
};

/// Wide enough for anything in SI units.
using ExactSum = FixedSum<8, -256>;

}  // namespace larmor
