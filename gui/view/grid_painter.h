#pragma once

#include <QPainter>

#include "view/camera.h"

namespace larmor {

/// Paints a grid across z with numbered axes, and a scale bar. Lengths are in metres unless `normalized`. The grid
/// keeps out of `reserved`.
void paintGrid(QPainter& painter, const Camera& camera, QSizeF screen, bool normalized, const QRectF& reserved);

}  // namespace larmor
