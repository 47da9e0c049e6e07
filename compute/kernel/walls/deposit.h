#pragma once

#include "kernel/births/listing.h"
#include "kernel/motion/kinematics.h"
#include "kernel/motion/particle.h"
#include "kernel/tallies/exact_sum.h"
#include "kernel/walls/walls.h"

// What hits leave on the walls. Energies are in the unit of the output, eV or 1, and a source's weights average 1.
namespace larmor {

/// Of all one source's hits at one wall.
struct WallSums {
    /// Each wall has this many, so that threads seldom add to the same.
    static constexpr int copies = 16;

    ExactSum weight, energy;
};

/// How long one source's lives take to reach one wall, or to end. Kept only for a flow that respawns.
struct AgeSums {
    ExactSum count, age;
    ExactSum firstLives;   ///< of that count, the ones that no earlier ending began
    ExactSum firstEnergy;  ///< that those brought
};

/// The same as WallSums, at one face. There may be millions, so these are only as wide as energies need: 4e-15 to 6e23
/// in all.
struct FaceSums {
    FixedSum<2, -48> energy;
    FixedSum<3, -80> squares;  ///< for the statistical error
};

/// A hit on any shape of wall belongs to the nearest triangle of a mesh that stands for it.
struct WallFaces {
    Mesh mesh;  ///< with no triangles if the wall takes no load
    Vec3d origin;
    double unit;     ///< the mesh's, in the scene's
    FaceSums* sums;  ///< by face, and then by group
    int groups;      ///< of particles, by their ids; a power of two
};

/// Where the hits of one source go.
struct Deposit {
    WallSums* sums;          ///< for each wall; null if nothing is summed
    const WallFaces* faces;  ///< for each wall; null unless the source gives a flow
    double mass;             ///< over the unit of energy
    double perQuantum;       ///< turns a Weigher's number into a weight
    AgeSums* ages;           ///< for the ends of lives, and then for each wall; null unless a flow respawns
    double since;            ///< when the sums began
    ParticleRange source;
    Count emissionSteps;

    /// A periodic box is crossed so often that its sums would slow a scene, so it has them only for a flow.
    LARMOR_INLINE bool takes(WallAction action) const {
        return sums != nullptr && (action != WallAction::Periodic || faces != nullptr);
    }
};

LARMOR_INLINE int copyFor(Count id) {
    constexpr int idsOfACopy = 256;  // a block, which one CPU thread takes
    return int(id / idsOfACopy % WallSums::copies);
}

/// Of a hit, with its energy per unit mass; or with a wall of −1, of a life's end.
template <class = void>
LARMOR_OUT_OF_LINE void depositAge(const Deposit& deposit, Count id, int wall, const Life life, double now,
                                   double energy = 0) {
    AgeSums& sums = deposit.ages[(wall + 1) * WallSums::copies + copyFor(id)];
    sums.count.add(1);
    sums.age.add(fabs(now - life.start));
    const bool isOlderThanSums = (life.start - deposit.since) * (now - deposit.since) < 0;
    if (isOlderThanSums || life.number == firstLifeNumberOf(id, deposit.source, deposit.emissionSteps)) {
        sums.firstLives.add(1);
        sums.firstEnergy.add(deposit.mass * energy);
    }
}

template <class Real>
LARMOR_OUT_OF_LINE void depositHit(const Deposit& deposit, Count id, int wall, const Particle<Real> p, Real inverseC2,
                                   const Weigher& weigher) {
    const double weight = weigher.unrounded(id) * deposit.perQuantum;
    const double energy = weight * deposit.mass * kineticEnergyPerMass(p.u, inverseC2);
    WallSums& sums = deposit.sums[wall * WallSums::copies + copyFor(id)];
    sums.weight.add(weight);
    sums.energy.add(energy);
    if constexpr (meshesAreCompiled) {
        if (deposit.faces == nullptr || deposit.faces[wall].mesh.count == 0) return;
        const WallFaces& faces = deposit.faces[wall];
        const Vec3f own = convert<float>((1 / faces.unit) * (convert<double>(p.x) - faces.origin));
        const Count triangle = nearestTriangle(faces.mesh, own, 1.0F).triangle;
        FaceSums& face = faces.sums[triangle * faces.groups + (id & (faces.groups - 1))];
        face.energy.add(energy);
        face.squares.add(energy * energy);
    }
}

}  // namespace larmor
