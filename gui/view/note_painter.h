#pragma once

#include "view/overlay.h"

namespace larmor {

/// Where a note's parts come to lie, in points.
struct PlacedNote {
    const Note* note;
    QLineF arrow;    ///< from its place; of no length if it has none, or is seen end on
    int toward = 0;  ///< 1 for ⊙, which points at the eye, and −1 for ⊗
    QRectF label;
};

/// Those that are in view, with no labels yet. Adds their arrows to what is `taken`.
std::vector<PlacedNote> placeArrows(const Overlay& overlay, std::vector<QRectF>& taken);

/// Each beside its place, and clear of the others, of the paths and of what is `taken`.
void placeLabels(std::vector<PlacedNote>& all, const Overlay& overlay, std::vector<QRectF> taken);

/// Returns the areas that it painted in.
std::vector<QRectF> paintNotes(QPainter& painter, const Overlay& overlay, const std::vector<PlacedNote>& all);

}  // namespace larmor
