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

    /// From 0 to 1. It is quiet, so that particles show on it.
    QColor slice(double place) const;

    QColor either(QRgb onDark, QRgb onLight) const { return light ? onLight : onDark; }
    QColor background() const { return either(0x090b12, 0xffffff); }
    QColor text() const { return either(0xe8ecf4, 0x151923); }
    QColor quietText() const { return either(0xa0a9bc, 0x535c70); }
    QColor fieldLines(bool electric) const {
        return electric ? either(0xffb070, 0xc05a10) : either(0x9fd4f0, 0x2a6f97);
    }

    bool operator==(const Palette&) const = default;
};

inline QColor faded(QColor color, double opacity) {
    color.setAlphaF(float(opacity));
    return color;
}

}  // namespace larmor
