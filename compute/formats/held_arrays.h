#pragma once

#include <memory>

#include "formats/map_file.h"
#include "formats/particle_list.h"

// Particles or maps that a program holds in memory. A scene names them by a path, as it would a file.

namespace larmor {

inline const std::string heldPrefix = "arrays:";

struct HeldArrays {
    std::optional<ParticleList> particles;
    std::optional<MapFile> maps;
    std::string path;
};

/// Gives them a path that is never used again, and that leads to them for as long as the result lives.
std::shared_ptr<const HeldArrays> hold(HeldArrays arrays);

/// Null for the path of a file. Throws if they have gone.
std::shared_ptr<const HeldArrays> heldAt(const std::string& path);

}  // namespace larmor
