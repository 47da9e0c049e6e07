#pragma once

#include "kernel/math/vec3.h"

namespace larmor {

/// Position and u = γv, both of the same instant.
template <class Real>
struct Particle {
    Vec3<Real> x;
    Vec3<Real> u;
};

enum class Status : unsigned char {
    Alive,
    NotFinite,
    Waiting,  ///< for the step at which its source emits it
    Spent,    ///< absorbed, and about to respawn; like the next, never seen between launches
    Reborn,
    OffMap,   ///< it left a field map
    Absorbed  ///< by wall 0; the other walls follow
};

LARMOR_INLINE Status absorbedBy(int wall) {
    return Status(int(Status::Absorbed) + wall);
}

/// The wall that absorbed a particle; negative if none has.
LARMOR_INLINE int wallOf(Status status) {
    return int(status) - int(Status::Absorbed);
}

LARMOR_INLINE bool isLost(Status status) {
    return status == Status::NotFinite || status >= Status::OffMap;
}

template <class Real>
LARMOR_INLINE bool isFinite(const Particle<Real>& p) {
    // An infinity or a NaN in any term survives the sum, and then the product. u² counts: γ and the energy need it.
    return (p.x.x + p.x.y + p.x.z + p.u.x * p.u.x + p.u.y * p.u.y + p.u.z * p.u.z) * Real(0) == Real(0);
}

/// One particle as the host reads it back.
struct ParticleRecord {
    Particle<double> state;
    double lossTime;  ///< 0 unless lost
    Status status;
    Count bornAt;  ///< the step at which this life began; 0 once lost
};

/// A view of particles stored as a structure of arrays.
template <class Real>
struct ParticleArrays {
    Real *x, *y, *z, *ux, *uy, *uz;
    double* lossTime;  ///< until the particle is lost, the step at which its life begins
    Status* status;

    LARMOR_INLINE Particle<Real> load(Count i) const { return {{x[i], y[i], z[i]}, {ux[i], uy[i], uz[i]}}; }

    LARMOR_INLINE void store(Count i, const Particle<Real>& p) const {
        x[i] = p.x.x;
        y[i] = p.x.y;
        z[i] = p.x.z;
        ux[i] = p.u.x;
        uy[i] = p.u.y;
        uz[i] = p.u.z;
    }

    LARMOR_INLINE ParticleRecord record(Count i) const {
        const Particle<Real> p = load(i);
        const bool lost = isLost(status[i]);
        return {{convert<double>(p.x), convert<double>(p.u)},
                lost ? lossTime[i] : 0,
                status[i],
                lost ? 0 : Count(lossTime[i])};
    }
};

/// The particles first, first + 1, ..., first + count − 1.
struct ParticleRange {
    Count first;
    Count count;

    LARMOR_INLINE Count end() const { return first + count; }

    LARMOR_INLINE ParticleRange within(const ParticleRange& other) const {
        const Count start = larger(first, other.first);
        return {start, larger(Count(0), smaller(end(), other.end()) - start)};
    }

    bool operator==(const ParticleRange&) const = default;
};

}  // namespace larmor
