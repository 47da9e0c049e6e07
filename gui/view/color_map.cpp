#include "view/color_map.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "physics/constants.h"

namespace larmor {

QColor mapColor(double place) {
    // An arc in Ottosson's Oklab, from blue through magenta and orange to pale yellow.
    const double lightness = 0.5 + 0.42 * place;
    const double chroma = 0.21 - 0.12 * place + 0.04 * place * place;
    const double hue = (262 + 203 * place) * constants::pi / 180;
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

QColor sourceColor(std::size_t source) {
    constexpr std::array<QRgb, 7> palette{0xE69F00, 0x56B4E9, 0x009E73, 0xCC79A7, 0xF0E442, 0xD55E00, 0x0072B2};
    return palette[source % palette.size()];
}

}  // namespace larmor
