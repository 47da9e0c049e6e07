#pragma once

#include <QColor>

#include "scene/view_settings.h"

namespace larmor {

/// The colours of a picture.
struct Palette {
    bool light = false;
    ColorMap map = ColorMap::Ember;

    /// From 0 to 1. Lightness rises evenly, so the order shows without hue, and keeps clear of the background's.
    QColor mapped(double place) const;

    /// Okabe and Ito's colours, which colour-blind viewers can tell apart; they repeat after seven.
    QColor source(std::size_t index) const;

    /// Of a source, a fate, or a particle that is highlighted or not.
    QColor kind(ColorBy quantity, std::size_t index) const;

    /// From 0 to 1, in its field's hue; a negative component is violet. It is quiet, so that particles show on it.
    QColor slice(Sliced what, double place) const;

    /// From 0 to 1, of a wall's load: as metal glows or, on white, as paper scorches.
    QColor heat(double place) const;

    QColor either(QRgb onDark, QRgb onLight) const { return light ? onLight : onDark; }
    QColor background() const { return either(0x090b12, 0xffffff); }
    QColor text() const { return either(0xe8ecf4, 0x151923); }
    QColor quietText() const { return either(0xa0a9bc, 0x535c70); }

    // No source, fate or colour map has these.
    QColor field(bool electric) const { return electric ? either(0xb4e05a, 0x5c8a00) : either(0x4fd6c8, 0x00857c); }
    QColor equipotential() const { return either(0x7fd6b4, 0x1f8a64); }
    QColor gravity() const { return either(0xb9a4ff, 0x6a45c8); }

    bool operator==(const Palette&) const = default;
};

inline QColor faded(QColor color, double opacity) {
    color.setAlphaF(float(opacity));
    return color;
}

}  // namespace larmor
