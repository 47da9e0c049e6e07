#pragma once

#include <string>
#include <vector>

#include "kernel/births/sampling.h"

namespace larmor {

/// What can be asked of a particle. An Observatory has their formulas.
enum class Observable {
    X,
    Y,
    Z,
    AxisDistance,
    Azimuth,
    Distance,
    Vx,
    Vy,
    Vz,
    RadialVelocity,
    AzimuthalVelocity,
    Speed,
    ParallelVelocity,
    PerpendicularVelocity,
    Pitch,
    FieldStrength,
    Energy,
    TotalEnergy,
    MagneticMoment,
    CanonicalMomentum,
    Time,
    Flux,
    Potential
};

constexpr std::size_t observableCount = std::size_t(Observable::Potential) + 1;

struct ObservableInfo {
    std::string name;                      ///< in a scene
    std::string label;                     ///< on an axis
    std::string unit;                      ///< as it is shown in an SI scene
    Interval bounds{-HUGE_VAL, HUGE_VAL};  ///< in that unit
};

/// In the order of the enumeration.
const std::vector<ObservableInfo>& observables();
std::vector<std::string> observableNames();

inline const ObservableInfo& infoOf(Observable what) {
    return observables()[std::size_t(what)];
}

/// The factor from SI units and radians to the unit that is shown.
double toShown(Observable what, bool normalized);

}  // namespace larmor
