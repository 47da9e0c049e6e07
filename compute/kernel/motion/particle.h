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
    Waiting = 2,  ///< for its source to emit it
    Stopped = 3,  ///< by `run.stop`
    TooManySteps = 4,
    OffMap = 5,  ///< it left a field map
    Absorbed = 6,
    Spent = 7  ///< about to respawn; never seen between launches
};

LARMOR_INLINE bool isLost(Status status) {
    return status == Status::NotFinite || status == Status::TooManySteps || status == Status::OffMap ||
           status == Status::Absorbed;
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

/// One life of a particle, which has several if it respawns.
struct Life {
    Count number;  ///< keys its random numbers. About the step at which it began, but always above the last life's
    double start;  ///< the time

    bool operator==(const Life&) const = default;
};

/// What a particle remembers of its own steps; all 0 at birth. Times are powers of two of dt. See own_steps.h.
struct Pace {
    int step : 7;
    int span : 7;       ///< to look ahead for, less 7
    unsigned hold : 2;  ///< how often the run may yet double in length before it lets go of that step
    /// If not 0, its last look holds until the next multiple of 4·2^lease steps from the epoch's start.
    unsigned lease : 3;
    /// An eighth of those since it last passed a whole dt. While this is not 0 it has a time of its own, which
    /// `lossTime` holds in steps.
    unsigned stints : 13;

    bool operator==(const Pace&) const = default;
};

/// What the column of a centre's next step holds when that is not known. It is in units of dt.
struct CentreSteps {
    static constexpr float first = 1;
    static constexpr float fullOrbit = 0;
    static constexpr float listed = -1;  ///< a particle from a file, which has yet to become a centre
};

/// One particle as the host reads it back.
struct ParticleRecord {
    Particle<double> state;
    double lossTime;  ///< 0 unless it has ended
    Status status;
    Life life;
    int wall = -1;  ///< that absorbed it
    Pace pace{};
    float centreStep = CentreSteps::fullOrbit;
};

/// The columns of the particles, indexed by id. ParticleLayout names them.
template <class Real>
struct ParticleArrays {
    Real *x, *y, *z, *ux, *uy, *uz;
    double* lossTime;
    Status* status;
    Pace* pace;
    Count* lifeNumber;  ///< null, like the next, if every life begins at time 0
    double* birthTime;
    unsigned char* wall;  ///< null if there are no walls
    float* centreStep;    ///< null without guiding centres

    LARMOR_INLINE Life lifeOf(Count i) const {
        return birthTime != nullptr ? Life{lifeNumber[i], birthTime[i]} : Life{};
    }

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
                hasEnded(status[i]) ? lossTime[i] : 0,
                status[i],
                lifeOf(i),
                status[i] == Status::Absorbed ? wall[i] : -1,
                pace[i],
                centreStep != nullptr ? centreStep[i] : CentreSteps::fullOrbit};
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
