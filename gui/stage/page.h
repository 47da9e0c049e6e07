#pragma once

#include "media/frame_sink.h"
#include "view/renderer.h"

namespace larmor {

/// The bytes of a figure's file: PDF or SVG, with all but the rendered image as vectors, or a PNG that carries `scene`.
std::string figureFileOf(Renderer& renderer, Picture picture, Medium medium, QSizeF millimetres, const Scene& scene);

/// Throws unless a figure can have this size.
void checkFigureSize(QSizeF millimetres, const Place& place);

constexpr QSizeF usualFigureSize(86, 60);  ///< one column of a journal, in millimetres
constexpr int usualFontSize = 7;

}  // namespace larmor
