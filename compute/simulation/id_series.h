#pragma once

#include <algorithm>

#include "kernel/motion/particle.h"

namespace larmor {

/// The particles first, first + stride, ...
struct IdSeries {
    Count first;
    Count count;
    Count stride = 1;

    Count operator[](Count index) const { return first + index * stride; }

    bool contains(Count id) const { return within({id, 1}).count == 1; }

    IdSeries within(const ParticleRange& range) const {
        const auto before = [&](Count id) { return std::clamp<Count>((id - first + stride - 1) / stride, 0, count); };
        return {(*this)[before(range.first)], before(range.end()) - before(range.first), stride};
    }
};

}  // namespace larmor
