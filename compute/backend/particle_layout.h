#pragma once

#include <cstddef>

#include "kernel/motion/particle.h"

namespace larmor {

/// Where the arrays of `count` particles lie in one buffer: x, y, z, ux, uy, uz, loss time, status.
class ParticleLayout {
public:
    ParticleLayout() = default;
    /// The buffer holds the ids from `first` on.
    ParticleLayout(Count count, bool float64, Count first = 0);

    Count count() const { return count_; }
    ParticleRange range() const { return {first_, count_}; }
    bool float64() const { return float64_; }
    std::size_t realBytes() const { return float64_ ? sizeof(double) : sizeof(float); }

    std::size_t componentOffset(int component) const { return component * stride_ * realBytes(); }
    std::size_t statusOffset() const { return componentOffset(6) + stride_ * sizeof(double); }
    std::size_t bytes() const { return statusOffset() + stride_ * sizeof(Status); }

    /// The most particles that `bytes` hold.
    static Count capacity(double bytes, bool float64);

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
    ParticleArrays<Real> arrays(std::byte* base) const {
        const auto at = [&](int component) { return reinterpret_cast<Real*>(base + componentOffset(component)); };
        // Indexed by id.
        return {at(0) - first_,
                at(1) - first_,
                at(2) - first_,
                at(3) - first_,
                at(4) - first_,
                at(5) - first_,
                reinterpret_cast<double*>(at(6)) - first_,
                reinterpret_cast<Status*>(base + statusOffset()) - first_};
    }

    Count first_ = 0;
    Count count_ = 0;
    std::size_t stride_ = 0;
    bool float64_ = false;
};

}  // namespace larmor
