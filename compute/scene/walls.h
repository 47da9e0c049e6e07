#pragma once

#include "kernel/births/sampling.h"
#include "kernel/walls/walls.h"
#include "scene/file_fields.h"

namespace larmor {

/// Checks a wall, and works out its numbers.
model::Wall resolveWall(const scene::Wall& typed, const Quantities& quantities, std::span<const PlacedFile> files);

namespace model {

/// A surface to draw.
struct Solid {
    Wall shape;
    Look look;
    int sense = 0;  ///< of its current
    std::optional<Interval> arc;

    bool operator==(const Solid&) const = default;
};

}  // namespace model

model::Solid resolveSolid(const scene::Solid& solid, const Quantities& quantities,
                          std::span<const PlacedFile> files = {});

/// What to call a wall in a table or a message.
std::string labelOf(const scene::Wall& wall, std::size_t index);

}  // namespace larmor
