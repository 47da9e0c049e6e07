#include "diagnostics/accuracy_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/walls.h"
#include "support/text.h"

namespace larmor {
namespace {

/// A smaller share of a quantity is shown as this, since it may be round-off, or exactly 0.
constexpr double leastShare = 1e-8;

std::string verdictOn(const Accuracy& accuracy) {
    const double place = accuracy.positionError / accuracy.extent;
    // Orbits that have flown far apart in direction may still be near, beside their extent. That is no mere gyrophase.
    const bool astray = accuracy.velocityError > 0.1 && accuracy.parallelError > 0.1;
    if (place > 0.1 || accuracy.energyError > 0.1 || astray) return "Do not believe single orbits at this step";
    if (accuracy.velocityError > 0.1) {
        return fmt::format("Believe {}where the particles are{}, but not the phase of their motion",
                           place > 0.01 ? "roughly " : "", accuracy.energyError < 0.01 ? " and their energies" : "");
    }
    return std::max({place, accuracy.velocityError, accuracy.energyError}) > 0.01 ? "Believe the orbits only roughly"
           : accuracy.worstPositionError > 0.1 * accuracy.extent ? "Believe most of the orbits, but not all"
                                                                 : "Believe the orbits";
}

std::string percent(double share) {
    return share < leastShare ? "0.000001%"
           : share >= 0.1     ? fmt::format("{:.0f}%", 100 * share)
                              : withPrefix(100 * share, "") + "%";
}

std::string shareText(const Accuracy::Share& share) {
    return fmt::format("{} {:g} percentage points, at {:.1f}% of the sample", share.differs ? "about" : "under",
                       roundedToDigits(100 * share.error, 2), 100 * share.value);
}

}  // namespace

std::string describe(const Accuracy& accuracy, const Scene& scene, double time) {
    const bool normalized = scene.units == Units::Normalized;
    const auto asTime = [&](double value) { return withPrefix(value, normalized ? "" : "s"); };
    const double leastLength = leastShare * accuracy.extent, leastTime = leastShare * std::abs(time);
    const auto asLength = [&](double value) { return withPrefix(std::max(value, leastLength), normalized ? "" : "m"); };
    std::string text = fmt::format(
        "{}: up to t = {}, {} right to {} ({} of the orbits' extent), to {} in velocity and to {} in energy.",
        verdictOn(accuracy), asTime(time),
        accuracy.particles == 1 ? "the particle is"
                                : fmt::format("nine in ten of {} are", counted(accuracy.particles, "sampled particle")),
        asLength(accuracy.positionError), percent(accuracy.positionError / accuracy.extent),
        percent(accuracy.velocityError), percent(accuracy.energyError));
    if (accuracy.particles > 1 && accuracy.worstPositionError > leastLength)
        text += fmt::format(" The worst, particle {}, is off by {}.", accuracy.worstParticle,
                            asLength(accuracy.worstPositionError));
    if (accuracy.arrivals > 0) {
        text += fmt::format(" Times of flight to the walls are right to {}",
                            asTime(std::max(accuracy.arrivalError, leastTime)));
        text += accuracy.arrivalSpread > leastTime
                    ? fmt::format(", against a spread of {}.", asTime(accuracy.arrivalSpread))
                    : ".";
    }
    if (accuracy.lost + accuracy.lostInReference == 0) {
        text += " None is lost.";
    } else {
        const bool large = accuracy.lostFraction.error > 0.1 * accuracy.lostFraction.value &&
                           std::abs(accuracy.lost - accuracy.lostInReference) > 1;
        text +=
            fmt::format(" {}he steps' own error in the lost fraction is {}{}.",
                        std::ranges::any_of(scene.sources, &Source::respawn) ? "With no particle respawned, t" : "T",
                        large ? "large, " : "", shareText(accuracy.lostFraction));
    }
    if (const std::optional<std::size_t> wall = accuracy.leastSureWall) {
        text += fmt::format(" In the fraction that ends on \"{}\", it is {}.", labelOf(scene.walls[*wall], *wall),
                            shareText(accuracy.wallFraction));
    }
    if (std::ranges::any_of(scene.processes, [](const auto& process) { return process.enabled; }))
        text += " Collisions are random, so this check leaves them out.";
    if (accuracy.mapError) {
        text += fmt::format(" Between a map's nodes, the field along the orbits is right to about {}{}.",
                            percent(*accuracy.mapError), *accuracy.mapError > 0.01 ? ", so use a finer map" : "");
    }
    return text;
}

}  // namespace larmor
