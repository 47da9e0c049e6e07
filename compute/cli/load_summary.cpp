#include "cli/load_summary.h"

#include <fmt/format.h>

#include <cmath>

#include "scene/flows.h"
#include "support/text.h"

namespace larmor {

JsonValue loadSummaryOf(Simulation& simulation, std::size_t wall) {
    const WallLoad load = simulation.loads()->read(wall);
    JsonValue summary{{"mean_energy", std::isfinite(load.meanEnergy) ? JsonValue(load.meanEnergy) : JsonValue()}};
    if (!givesFlow(simulation.model())) return summary;
    const auto [x, y, z] = load.peak.position;
    summary.update({{"rate", load.rate},
                    {"current", load.current},
                    {"power", load.power},
                    {"peak_power_density", load.peak.density},
                    {"peak_power_density_error", load.peak.error},
                    {"peak_area", load.peak.area},
                    {"peak_position", load.peak.density > 0 ? JsonValue{x, y, z} : JsonValue()}});
    return summary;
}

std::string loadText(const JsonValue& wall, bool normalized) {
    const auto shown = [&](const char* key, const char* unit) { return withPrefix(wall[key], normalized ? "" : unit); };
    if (wall["mean_energy"].is_null()) return "";
    std::string text = ", with a mean energy of " + shown("mean_energy", "eV");
    if (wall.value("peak_power_density", 0.0) == 0) return text;
    const WallLoad::Peak peak{wall["peak_power_density"], wall["peak_power_density_error"]};
    const JsonValue& at = wall["peak_position"];
    return text + fmt::format("\n  power {}, current {}; peak load {} ± {} at {}{}", shown("power", "W"),
                              shown("current", "A"), shown("peak_power_density", "W/m²"),
                              shown("peak_power_density_error", "W/m²"),
                              withPrefix(at[0], at[1], at[2], normalized ? "" : "m"),
                              peak.isNoisy() ? "\n  so few hit each face that the true peak is likely lower" : "");
}

}  // namespace larmor
