#include "view/palette.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernel/math/constants.h"

namespace larmor {
namespace {

/// From Ottosson's Oklab, with the hue in degrees.
QColor fromOklch(double lightness, double chroma, double degrees) {
    const double hue = degrees * constants::pi / 180;
    const double a = chroma * std::cos(hue);
    const double b = chroma * std::sin(hue);
    const double l = std::pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = std::pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = std::pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    const auto encode = [](double linear) {
        linear = std::clamp(linear, 0.0, 1.0);
        return float(linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
    };
    return QColor::fromRgbF(encode(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                            encode(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                            encode(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s));
}

}  // namespace

QColor Palette::mapped(double place) const {
    const double lightness = light ? 0.3 + 0.46 * place : 0.5 + 0.42 * place;
    switch (map) {
        case ColorMap::Ember:
            return light ? fromOklch(lightness, 0.16 + 0.16 * place * (1 - place), 275 + 160 * place)
                         : fromOklch(lightness, 0.21 - 0.12 * place + 0.04 * place * place, 262 + 203 * place);
        case ColorMap::Lagoon: return fromOklch(lightness, 0.16 - 0.26 * place * (1 - place), 295 - 180 * place);
        case ColorMap::Dusk: return fromOklch(lightness, 0.3 * std::abs(place - 0.5), place < 0.5 ? 258 : 98);
        case ColorMap::Grey: break;
    }
    return fromOklch(lightness, 0, 0);
}

QColor Palette::heat(double place) const {
    return light ? fromOklch(0.93 - 0.55 * place, 0.08 + 0.36 * place - 0.3 * place * place, 95 - 75 * place)
                 : fromOklch(0.33 + 0.64 * place, 0.1 + 0.42 * place - 0.45 * place * place, 15 + 85 * place * place);
}

QColor Palette::source(std::size_t index) const {
    constexpr std::array<QRgb, 7> onDark{0xE69F00, 0x56B4E9, 0xCC79A7, 0xF0E442, 0xD55E00, 0x0072B2, 0x009E73};
    constexpr std::array<QRgb, 7> onLight{0xD55E00, 0x0072B2, 0xCC79A7, 0x000000, 0xE69F00, 0x56B4E9, 0x009E73};
    return (light ? onLight : onDark)[index % onDark.size()];
}

QColor Palette::kind(ColorBy quantity, std::size_t index) const {
    if (quantity == ColorBy::Highlight) return index > 0 ? source(0) : either(0x465068, 0xb4bccc);
    return source(quantity == ColorBy::Fate && index < 2 ? 1 - index : index);
}

QColor Palette::slice(Sliced what, double place) const {
    const double value = isSigned(what) ? 2 * place - 1 : place, size = std::abs(value);
    const QColor full = fromOklch(light ? 0.8 : 0.44, 0.085, value < 0 ? 305 : isElectric(what) ? 125 : 188);
    const auto channel = [&](float (QColor::*of)() const) {
        return std::lerp((background().*of)(), (full.*of)(), float(size));
    };
    return QColor::fromRgbF(channel(&QColor::redF), channel(&QColor::greenF), channel(&QColor::blueF));
}

}  // namespace larmor
