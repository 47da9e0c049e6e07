#pragma once

#include <QSize>
#include <cmath>

namespace larmor {

/// What a picture is drawn on.
struct Canvas {
    QSize pixels;
    double pixelRatio = 1;  ///< pixels in a point, the unit that text and lines are measured in
    bool exported = false;  ///< looks come before speed
    bool transparent = false;
    int samples = 1;      ///< along each side of a pixel
    bool figure = false;  ///< for a paper: white unless the scene says otherwise, and with narrow margins

    /// Text and lines keep their share of an exported picture, but stay readable in a small one.
    static Canvas forExport(QSize pixels, bool transparent, int samples) {
        return {pixels, std::max(0.8, std::min(pixels.width() / 800.0, pixels.height() / 600.0)), true, transparent,
                samples};
    }

    /// At 600 dpi or a little more. Its smallest type is `fontSize` printer's points.
    static Canvas forFigure(QSizeF millimetres, double fontSize, bool transparent, int samples) {
        constexpr double pixelsPerMillimetre = 600 / 25.4;
        const QSize pixels(int(std::ceil(pixelsPerMillimetre * millimetres.width())),
                           int(std::ceil(pixelsPerMillimetre * millimetres.height())));
        // A hair over, so that rounding in the file cannot bring it under.
        const double typeHeight = 1.003 * fontSize * 25.4 / 72 * pixels.width() / millimetres.width();
        return {pixels, typeHeight / smallestType, true, transparent, samples, true};
    }

    /// With type that can be read from the back of a hall.
    static Canvas forHall(QSize pixels) { return {pixels, std::min(pixels.width() / 860.0, pixels.height() / 500.0)}; }

    static constexpr int smallestType = 11;  ///< in points of the canvas

    QSizeF points() const { return QSizeF(pixels) / pixelRatio; }

    bool operator==(const Canvas&) const = default;
};

}  // namespace larmor
