#pragma once

#include <QPainter>
#include <optional>
#include <string>
#include <vector>

#include "view/canvas.h"
#include "view/color_scale.h"
#include "view/palette.h"

namespace larmor {

/// A measure beside its theory.
struct Comparison {
    std::string name, measured, theory;

    bool operator==(const Comparison&) const = default;
};

/// The colours of the walls' load, and its peak. All are in W/m².
struct LoadKey {
    ColorScale colors;
    double peak, error;
    bool noisy;

    bool operator==(const LoadKey&) const = default;
};

/// The words and the keys round a picture, which the camera does not move. Lengths are in points.
struct Lettering {
    Canvas canvas;
    Palette palette;
    std::set<Annotation> show;
    ColorScale colors;
    bool normalized = false;
    std::string title, description, caption;
    std::vector<std::string> captions;  ///< all that may come; room is kept for the longest, so the subject holds still
    std::vector<Comparison> measures;
    std::vector<std::string> kinds;  ///< for a legend; empty if no particle shows
    ShownFields lines = ShownFields::None;
    double equipotentials = 0;  ///< the volts between them
    Sliced slice = Sliced::None;
    ColorScale sliceColors;
    double insetWidth = 0;  ///< of the column on the right that is kept for plots
    std::optional<LoadKey> load;

    struct Layout {
        QRectF room;  ///< what is left for the subject and its axes
        QRectF insets;
        QPointF scaleBar;           ///< its left end
        std::vector<QRectF> taken;  ///< by words
    };

    /// Paints too, if there is a painter.
    Layout layOut(QPainter* painter = nullptr) const;

    /// From the picture's edge to its words.
    double margin() const { return canvas.figure ? 4 : 16; }

    /// Keeps text readable where particles pass behind it.
    void paintBackdrop(QPainter& painter, const QRectF& area) const;

    bool operator==(const Lettering&) const = default;
};

QFont pictureFont(int size = 12, bool bold = false);

}  // namespace larmor
