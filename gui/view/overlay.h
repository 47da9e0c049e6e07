#pragma once

#include <QImage>
#include <string>
#include <vector>

#include "view/camera.h"
#include "view/canvas.h"
#include "view/color_scale.h"
#include "view/palette.h"

namespace larmor {

/// The words, numbers and colour bars of a picture.
struct Overlay {
    Canvas canvas;
    Camera camera;
    Palette palette;
    std::set<Annotation> show;
    ColorScale colors;
    bool normalized = false;
    std::string title, description, caption;
    std::vector<std::string> kinds;  ///< for a legend; empty if no particle shows
    ShownFields lines = ShownFields::None;
    ShownFields slice = ShownFields::None;
    ColorScale sliceColors;
    QSizeF insets{0, 0};  ///< of the top right corner that is kept free for plots

    /// Where the colour bar and the scale bar stand, in points from the top: a caption has the bottom edge to itself.
    double aboveCaption() const;

    // Each paints on an image of the canvas's size, and returns the areas that it wrote in, in points.

    /// All that the camera does not move.
    std::vector<QRectF> paintWords(QImage& image) const;

    /// The scale bar and the numbers of the axes, which keep clear of `words`.
    std::vector<QRectF> paintRulers(QImage& image, std::vector<QRectF> words) const;

    bool operator==(const Overlay&) const = default;
};

/// The points between a picture's edge and its words.
constexpr double overlayMargin = 20;

/// Plain text on a backdrop, for words that change at every frame. The size is in points.
QImage labelImage(const QString& text, const QColor& color, int size, const Canvas& canvas, const Palette& palette);

}  // namespace larmor
