#pragma once

#include <array>

namespace larmor {

/// An integral from time 0 to a later T, under the weight (s(1 − s))ⁿ with s = t/T, for n = 2 or 3.
///
/// An oscillation that is cut off at both ends leaves about 1/ωT of its amplitude in a plain mean, and 1/(ωT)ⁿ⁺¹ in one
/// with this weight. The weight is a polynomial, so a few moments serve for any T, and no history is kept.
struct TaperedIntegral {
    std::array<double, 5> moments{};  ///< of t² to t⁶

    void add(double time, double amount) {
        amount *= time;
        for (double& moment : moments) moment += amount *= time;
    }

    double upTo(double end, int n) const {
        std::array<double, 5> m{};
        for (double power = end, *next = m.data(); const double moment : moments) *next++ = moment / (power *= end);
        return n == 2 ? m[0] - 2 * m[1] + m[2] : m[1] - 3 * m[2] + 3 * m[3] - m[4];
    }
};

}  // namespace larmor
