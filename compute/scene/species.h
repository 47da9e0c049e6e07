#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

namespace larmor {

struct Species {
    std::string name;
    double charge;
    double mass;
};

const std::vector<Species>& namedSpecies();

/// A particle by its name or symbol, or an ion such as "O+", "Fe 12+" or "He-3 2+". Throws InputError for any other.
Species findSpecies(const Entry& name);

/// An atom such as He or Ar-36, or one of the commonest molecules.
Species findGas(const Entry& name);

}  // namespace larmor
