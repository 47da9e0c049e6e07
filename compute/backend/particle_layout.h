#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "kernel/motion/particle.h"
#include "support/number_type.h"

namespace larmor {

/// What a scene needs to know of each particle.
struct ColumnChoice {
    bool float64 = false;
    bool lateBirths = false;
    bool walls = false;
    bool centres = false;
};

/// One number for every particle.
struct ParticleColumn {
    std::string_view name;
    NumberType type;
    std::size_t offset = 0;  ///< in the buffer

    /// Of the particle that is `index` places from the buffer's first.
    std::size_t offsetOf(Count index) const { return offset + index * bytesOf(type); }
};

/// Where the named columns of some particles lie in one buffer.
class ParticleLayout {
public:
    ParticleLayout() = default;
    ParticleLayout(ParticleRange range, const ColumnChoice& choice);

    Count count() const { return range_.count; }
    ParticleRange range() const { return range_; }
    bool float64() const { return float64_; }
    std::size_t bytes() const { return bytes_; }
    const std::vector<ParticleColumn>& columns() const { return columns_; }

    /// Null if the scene has no need of it.
    const ParticleColumn* find(std::string_view name) const;

    /// The most particles that `bytes` hold.
    static Count capacity(double bytes, const ColumnChoice& choice);

    /// Calls `function` with the ParticleArrays at `base`, in this layout's precision.
    template <class Function>
    void visit(std::byte* base, const Function& function) const {
        if (float64_) {
            function(arrays<double>(base));
        } else {
            function(arrays<float>(base));
        }
    }

private:
    template <class Real>
    ParticleArrays<Real> arrays(std::byte* base) const;

    ParticleRange range_{};
    bool float64_ = false;
    std::vector<ParticleColumn> columns_;
    std::size_t bytes_ = 0;
};

}  // namespace larmor
