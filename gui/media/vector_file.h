#pragma once

#include <QPainter>
#include <functional>

#include "media/frame_sink.h"

namespace larmor {

/// The bytes of a PDF or SVG file with one page. `paint` fills `points` of it, in units of its own.
std::string vectorFileOf(Medium medium, QSizeF millimetres, QSizeF points, const std::function<void(QPainter&)>& paint);

}  // namespace larmor
