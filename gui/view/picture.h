#pragma once

#include <memory>

#include "scene/solids.h"
#include "tracing/field_lines.h"
#include "view/facets.h"
#include "view/overlay.h"
#include "view/ribbons.h"

namespace larmor {

class Buffer;

/// A plane coloured by a field's strength, or by a component.
struct Slice {
    Patch patch;
    int side;
    Sliced what;
    std::vector<float> places;  ///< on the colour bar, row after row; not a number off a map
};

/// What lies under the particles. It is drawn again only when this changes.
struct Scenery {
    Canvas canvas;
    Camera camera;
    Palette palette;
    std::vector<model::Solid> solids;
    std::shared_ptr<const Slice> slice;
    std::optional<Box> axes;
    std::vector<DrawnFile> files;
    std::vector<Facets> facets;  ///< each stands for the surface of one of the solids

    QColor background() const { return canvas.transparent ? QColor(0, 0, 0, 0) : palette.background(); }

    bool operator==(const Scenery&) const = default;
};

/// Paints something of that size. It is shared, so that a picture can tell that it has not changed.
using Art = std::shared_ptr<const std::function<void(QPainter&, QSizeF)>>;

/// A plot or the clock, and where it stands, in points.
struct Sticker {
    Art art;
    QRectF area;

    bool operator==(const Sticker&) const = default;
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
    double opacity = 1;        ///< of the cloud
    bool bare = false;         ///< the overlay and the stickers are left out, to be painted as vectors
};

}  // namespace larmor
