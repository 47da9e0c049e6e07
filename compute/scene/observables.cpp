#include "scene/observables.h"

#include <algorithm>

#include "kernel/math/constants.h"

namespace larmor {

const std::vector<ObservableInfo>& observables() {
    static const std::vector<ObservableInfo> table{{"x", "x", "m"},
                                                   {"y", "y", "m"},
                                                   {"z", "z", "m"},
                                                   {"r", "distance from the z axis", "m", {0, HUGE_VAL}},
                                                   {"phi", "azimuth", "deg", {-180, 180}},
                                                   {"distance", "distance from the origin", "m", {0, HUGE_VAL}},
                                                   {"vx", "vx", "m/s"},
                                                   {"vy", "vy", "m/s"},
                                                   {"vz", "vz", "m/s"},
                                                   {"vr", "radial velocity", "m/s"},
                                                   {"vphi", "azimuthal velocity", "m/s"},
                                                   {"speed", "speed", "m/s", {0, HUGE_VAL}},
                                                   {"v_parallel", "velocity along B", "m/s"},
                                                   {"v_perp", "speed across B", "m/s", {0, HUGE_VAL}},
                                                   {"pitch", "pitch angle", "deg", {0, 180}},
                                                   {"B", "field strength", "T", {0, HUGE_VAL}},
                                                   {"energy", "kinetic energy", "eV", {0, HUGE_VAL}},
                                                   {"total_energy", "total energy", "eV"},
                                                   {"mu", "magnetic moment", "eV/T", {0, HUGE_VAL}},
                                                   {"momentum", "canonical momentum", "kg m/s"},
                                                   {"t", "time", "s"},
                                                   {"psi", "normalised flux", "", {0, HUGE_VAL}},
                                                   {"potential", "electric potential", "V"}};
    return table;
}

std::vector<std::string> observableNames() {
    std::vector<std::string> names(observables().size());
    std::ranges::transform(observables(), names.begin(), &ObservableInfo::name);
    return names;
}

double toShown(Observable what, bool normalized) {
    const std::string& unit = infoOf(what).unit;
    return unit == "deg"                           ? 180 / constants::pi
           : unit.starts_with("eV") && !normalized ? 1 / constants::elementaryCharge
                                                   : 1;
}

}  // namespace larmor
