#pragma once

#include "view/overlay.h"
#include "view/ribbons.h"

// The axes are three edges of a box, with a grid on its floor. In a view along an axis with no perspective, they
// frame the picture as those of a graph do.

namespace larmor {

/// The part of the subject and of the solids that is in view, out to round numbers.
Box axesRound(Box subject, const Box& solids, const Camera& camera, double aspect);

/// The camera's `reach` at which those axes and their numbers fit.
QSizeF reachOf(const Box& box, const Camera& camera);

/// Made smaller if need be, so that they and their numbers lie in the camera's frame.
Box axesThatFit(const Box& box, const Camera& camera, QSizeF screen);

/// The grid and, but in a figure, the axes' lines.
void addGridLines(Ribbons& ribbons, const Box& box, const Camera& camera, const Canvas& canvas, const Palette& palette);

/// Names every axis, and numbers it wherever `taken` leaves room. Adds what it paints to that.
void paintAxes(QPainter& painter, const Overlay& overlay, std::vector<QRectF>& taken);

void reserveAxes(const Overlay& overlay, std::vector<QRectF>& taken);

/// Returns the area that it covers.
QRectF paintScaleBar(QPainter& painter, const Overlay& overlay, QPointF start);

}  // namespace larmor
