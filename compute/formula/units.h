#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace larmor {

/// Powers of the metre, kilogram, second, ampere, kelvin and radian.
struct Dimension {
    std::array<double, 6> powers{};

    bool operator==(const Dimension&) const = default;
};

Dimension operator*(const Dimension& a, const Dimension& b);
Dimension raised(const Dimension& dimension, double exponent);

/// "a magnetic field (T)", for messages.
std::string describe(const Dimension& dimension);

/// Whether `describe` has a name for it.
bool isFamiliar(const Dimension& dimension);

namespace dimensions {
constexpr Dimension none{};
constexpr Dimension length{{1, 0, 0, 0, 0, 0}};
constexpr Dimension mass{{0, 1, 0, 0, 0, 0}};
constexpr Dimension time{{0, 0, 1, 0, 0, 0}};
constexpr Dimension current{{0, 0, 0, 1, 0, 0}};
constexpr Dimension temperature{{0, 0, 0, 0, 1, 0}};
constexpr Dimension angle{{0, 0, 0, 0, 0, 1}};
constexpr Dimension frequency{{0, 0, -1, 0, 0, 0}};
constexpr Dimension speed{{1, 0, -1, 0, 0, 0}};
constexpr Dimension momentum{{1, 1, -1, 0, 0, 0}};
constexpr Dimension pressure{{-1, 1, -2, 0, 0, 0}};
constexpr Dimension acceleration{{1, 0, -2, 0, 0, 0}};
constexpr Dimension charge{{0, 0, 1, 1, 0, 0}};
constexpr Dimension energy{{2, 1, -2, 0, 0, 0}};
constexpr Dimension voltage{{2, 1, -3, -1, 0, 0}};
constexpr Dimension electricField{{1, 1, -3, -1, 0, 0}};
constexpr Dimension magneticField{{0, 1, -2, -1, 0, 0}};
constexpr Dimension fieldStrength{{-1, 0, 0, 1, 0, 0}};  ///< of H
}  // namespace dimensions

/// The radian is a dimension only so that an angle can be asked for; comparisons of other quantities ignore it.
Dimension withoutAngle(Dimension dimension);

struct Unit {
    double inSi;
    Dimension dimension;
};

/// A unit's symbol, with or without an SI prefix, or its name in any letter case, singular or plural.
std::optional<Unit> findUnit(std::string_view symbol);

/// Whether a symbol may be read as a unit even in a scene that has a parameter of that name.
bool isReservedUnit(std::string_view symbol);

std::vector<std::string> unitSymbols();

}  // namespace larmor
