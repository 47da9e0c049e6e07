// Included once for each instruction set, inside its namespace.

constexpr int vectorBytes = std::clamp(HWY_MAX_BYTES, 16, 64);
using Floats [[gnu::vector_size(vectorBytes)]] = float;
using Doubles [[gnu::vector_size(vectorBytes)]] = double;

/// One SIMD register of numbers.
template <class Real>
using Lanes = std::conditional_t<std::is_same_v<Real, float>, Floats, Doubles>;
