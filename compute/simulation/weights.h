#pragma once

#include "backend/backend.h"
#include "scene/model.h"

namespace larmor {

/// What a model's particles count for. A source with no weights gives each of its particles 1.
struct Weights {
    double quanta = 0;  ///< in a weight of 1; 0 if no source has weights
    double total = 0;
    double effectiveCount = 0;  ///< the number of equal particles that would be as noisy

    static constexpr double allSquares = 0x1p60;  ///< what the squares of all the weights are scaled to add up to

    double squareScale() const {
        return quanta > 0 ? allSquares * effectiveCount / (quanta * total * quanta * total) : 0;
    }

    /// The weight of what a Weigher calls 1.
    double ofAQuantum() const { return quanta > 0 ? 1 / quanta : 1; }

    static Weights of(const Model& model);

    Weigher weigherOf(const Population& source, Backend& backend) const;

    /// Of a total that is kept both ways.
    double weightOf(unsigned long long particles, unsigned long long inQuanta) const {
        return quanta > 0 ? double(inQuanta) / quanta : double(particles);
    }
};

}  // namespace larmor
