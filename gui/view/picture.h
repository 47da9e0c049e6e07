#pragma once

#include <memory>

#include "scene/walls.h"
#include "tracing/field_lines.h"
#include "view/overlay.h"
#include "view/ribbons.h"

namespace larmor {

class Buffer;

/// A plane coloured by the strength of a field.
struct Slice {
    static constexpr int side = 128;

    Patch patch;
    std::vector<float> places;  ///< on the colour bar, row after row; not a number off a map
};

/// What lies under the particles. It is drawn again only when this changes.
struct Scenery {
    Canvas canvas;
    Camera camera;
    Palette palette;
    std::vector<model::Solid> solids;
    std::shared_ptr<const Slice> slice;
    bool grid = false;
    std::vector<PlacedFile> files;  ///< whose curves are drawn

    bool operator==(const Scenery&) const = default;
};

/// A small image, and its top left corner in pixels.
struct Sticker {
    QImage image;
    QPoint corner;
};

/// All that the renderer draws besides the particles, from back to front.
struct Picture {
    Scenery scenery;
    ColorScale colors;
    bool glow = false;
    std::vector<RibbonVertex> lines;
    Overlay overlay;
    std::vector<Sticker> stickers;
    Buffer* shades = nullptr;  ///< if the colours need them
};

}  // namespace larmor
