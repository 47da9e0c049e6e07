#pragma once

#include "kernel/math/vec3.h"

namespace larmor {

/// Position and u = γv, both of the same instant.
template <class Real>
struct Particle {
    Vec3<Real> x;
    Vec3<Real> u;
};

/// Files show these numbers.
enum class Status : unsigned char {
    Alive = 0,
    NotFinite = 1,
    Waiting = 2,  ///< for the step at which its source emits it
    Stopped = 3,  ///< by `run.stop`
    OffMap = 5,   ///< it left a field map
    Absorbed = 6,
    Spent = 7,  ///< about to respawn; like the next, never seen between launches
    Reborn = 8
};

LARMOR_INLINE bool isLost(Status status) {
    return status == Status::NotFinite || status == Status::OffMap || status == Status::Absorbed;
}

/// Whether it will never move again.
LARMOR_INLINE bool hasEnded(Status status) {
    return isLost(status) || status == Status::Stopped;
}

template <class Real>
LARMOR_INLINE bool isFinite(const Particle<Real>& p) {
    // An infinity or a NaN in any term survives the sum, and then the product. u² counts: γ and the energy need it.
    return (p.x.x + p.x.y + p.x.z + p.u.x * p.u.x + p.u.y * p.u.y + p.u.z * p.u.z) * Real(0) == Real(0);
}

/// One particle as the host reads it back.
struct ParticleRecord {
    Particle<double> state;
    double lossTime;  ///< 0 unless it has ended
    Status status;
    Count bornAt;   ///< the step at which this life began
    int wall = -1;  ///< that absorbed it
};

/// The columns of the particles, indexed by id. ParticleLayout names them.
template <class Real>
struct ParticleArrays {
    Real *x, *y, *z, *ux, *uy, *uz;
    double* lossTime;
    Status* status;
    Count* bornAt;        ///< null if every life begins at step 0
    unsigned char* wall;  ///< null if there are no walls

    LARMOR_INLINE Count birthStepOf(Count i) const { return bornAt != nullptr ? bornAt[i] : 0; }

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
        return {{convert<double>(p.x), convert<double>(p.u)},
                lossTime[i],
                status[i],
                birthStepOf(i),
                status[i] == Status::Absorbed ? wall[i] : -1};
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
