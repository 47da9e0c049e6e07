#pragma once

#include "view/camera.h"
#include "view/lettering.h"

namespace larmor {

/// A label, with an arrow or a path if it has one.
struct Note {
    QString text;
    QColor color;
    Vec3d at;
    std::optional<Vec3d> arrow;  ///< its length is a share of the usual one
    std::vector<Vec3d> path;

    bool operator==(const Note&) const = default;
};

/// Along the axes.
struct Box {
    Vec3d low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

    void include(const Vec3d& point);
    bool empty() const { return low.x > high.x; }
    Vec3d middle() const { return 0.5 * (low + high); }

    bool operator==(const Box&) const = default;
};

/// All that is painted over a picture, as text and lines.
struct Overlay {
    Lettering words;
    Camera camera;
    Box axes;
    std::vector<Note> notes;

    /// What moves with the camera: the scale bar, the axes' numbers and the notes. It keeps clear of the words, and
    /// returns the areas that it painted in.
    std::vector<QRectF> paintMarks(QPainter& painter, const Lettering::Layout& layout) const;

    bool operator==(const Overlay&) const = default;
};

/// Whether an area meets none of the others.
bool isClear(const QRectF& area, const std::vector<QRectF>& taken);

/// Adds small squares along a line.
void reserveLine(const QLineF& line, std::vector<QRectF>& taken);

}  // namespace larmor
