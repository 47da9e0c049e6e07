#include "simulation/cautions.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernel/walls/wall_hits.h"
#include "scene/walls.h"
#include "simulation/field_sampler.h"
#include "simulation/field_slopes.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr double tolerated = 0.02;  // of the terms that should cancel
constexpr double noise = 1e-5;      // of the field, over the orbits' extent or in the time that they take

struct Faults {
    bool divergence;
    bool induction;
};

/// `share` is the spacing of the differences, as a share of the orbits' extent.
Faults faultsAt(FieldSampler& sampler, const StatedFields& stated, const Plan& plan, const Vec3d& point, double time,
                double share) {
    const double size = plan.extent.radius;
    const double h = share * size + 1e-10 * length(point);
    const double moment = 1e3 * share * plan.dt + std::copysign(1e-10 * time, plan.dt);
    const auto valueOf = [&](const VectorNode& nodes, const Vec3d& at, double when) {
        sampler.at(at, when);
        return Vec3d{sampler.valueOf(nodes[0]), sampler.valueOf(nodes[1]), sampler.valueOf(nodes[2])};
    };
    // Interpolation leaves a map a small divergence of its own.
    const Slopes b = Slopes::of([&](const Vec3d& at) { return valueOf(stated.typedB, at, time); }, point, h);
    const Slopes e = Slopes::of([&](const Vec3d& at) { return valueOf(stated.electric, at, time); }, point, h);
    const Vec3d rate = (0.5 / moment) * (valueOf(stated.magnetic, point, time + moment) -
                                         valueOf(stated.magnetic, point, time - moment));
    const double strength = length(sampler.at(point, time).magnetic);
    return {std::abs(b.divergence()) > tolerated * b.size() + noise * strength / size,
            length(rate) * openEndedSteps * std::abs(plan.dt) > 100 * noise * strength &&
                length(rate + e.curl()) > tolerated * length(rate) + noise * e.size()};
}

std::string partOf(double share) {
    return share == 1 ? "All" : fmt::format("About {:g}%", roundedToDigits(100 * share, 2));
}

/// A bare number is in SI units, but no particle has coulombs of charge or kilograms of mass.
std::vector<std::string> cautionsAboutSpecies(const Scene& scene, const Model& model) {
    constexpr double implausible = 1e-4;  // below an electron's mass in u
    std::vector<std::string> cautions;
    const Quantities quantities(scene);
    for (std::size_t i = 0; i < scene.sources.size() && !model.normalized; ++i) {
        const auto check = [&](const char* key, const Entry& entry, double value, const Dimension& dimension,
                               const char* unit) {
            if (entry.text.empty() || std::abs(value) < implausible ||
                quantities.dimensionOf(entry, dimension) != dimensions::none)
                return;
            cautions.push_back(fmt::format(
                R"(The {} of source {} has no unit, so it is {:g} {}. For an ion, give the charge in e and the mass in u, as in "1 e" and "40 u".)",
                key, i, value, unit));
        };
        check("charge", scene.sources[i].charge, model.sources[i].charge, dimensions::charge, "C");
        check("mass", scene.sources[i].mass, model.sources[i].mass, dimensions::mass, "kg");
    }
    return cautions;
}

}  // namespace

std::vector<std::string> cautionsAboutFields(const Model& model, const Plan& plan,
                                             std::span<const Survey::Waypoint> waypoints, double startTime) {
    constexpr std::size_t trials = 48;
    std::vector<NodeId> stated;
    for (const VectorNode& nodes : {model.stated.electric, model.stated.magnetic, model.stated.typedB})
        stated.insert(stated.end(), nodes.begin(), nodes.end());
    FieldSampler sampler(model, stated);
    std::size_t tried = 0, divergent = 0, uninduced = 0;
    for (std::size_t i = 0; i < waypoints.size(); i += waypoints.size() / trials + 1, ++tried) {
        const auto& [time, probe] = waypoints[i];
        // A step on, since many a drive starts at its crest. A fault of the differences themselves shows at one
        // spacing.
        const double when = startTime + std::copysign(time, plan.dt) + plan.dt;
        const Faults coarse = faultsAt(sampler, model.stated, plan, probe.state.x, when, 1e-5);
        if (!coarse.divergence && !coarse.induction) continue;
        const Faults fine = faultsAt(sampler, model.stated, plan, probe.state.x, when, 1e-7);
        divergent += std::size_t(coarse.divergence && fine.divergence);
        uninduced += std::size_t(coarse.induction && fine.induction);
    }
    std::vector<std::string> cautions;
    if (model.potentials.jumpScales && model.dt) {
        cautions.emplace_back(
            "A potential, or a B that induces E, has a condition in it. If it jumps there, a set dt misses the "
            "impulse. Use dt = \"auto\".");
    }
    if (divergent * 10 > tried) {
        cautions.emplace_back(
            "B has a divergence where the particles go, which no real field has, so they will not "
            "mirror or drift as real ones do. Add the missing components, or give the potential A.");
    }
    if (uninduced * 10 > tried) {
        cautions.emplace_back(
            "B changes in time without the E that this induces, so particles will not gain or lose "
            "energy as real ones do. Add that E, or give the potential A.");
    }
    return cautions;
}

void refuseDoubledDrifts(const Model& model, std::span<const Probe> births) {
    if (!model.guidingCentres) return;
    FieldSampler sampler(model);
    for (const auto& [state, source] : births) {
        const VelocitySpec& spec = model.sources[source].spec.velocity;
        if (spec.distribution == VelocitySpec::Distribution::Fixed || spec.u == Vec3d{}) continue;
        const FieldValue field = sampler.at(state.x, model.startTime);
        const Vec3d flow = (1 / dot(field.magnetic, field.magnetic)) * cross(field.electric, field.magnetic);
        const Vec3d sideways = across(velocity(spec.u, model.inverseC2()), unit(field.magnetic));
        if (length(sideways - flow) < length(flow) / 2) {
            throw InputError({.key = fmt::format("source.{}.velocity.drift", source)},
                             "guiding centres already move with the E×B drift, so this would add it twice; give only "
                             "the part along B");
        }
    }
}

std::vector<std::string> cautionsAboutBirths(const Scene& scene, const Model& model, std::span<const Probe> births) {
    std::vector<std::string> cautions = cautionsAboutSpecies(scene, model);
    FieldSampler sampler(model);
    for (std::size_t source = 0; source < model.sources.size(); ++source) {
        const std::string name = fmt::format("source {}", source);
        const auto shareThat = [&](const auto& holds) {
            const auto own = [&](const Probe& probe) { return probe.source == source; };
            const auto found =
                std::ranges::count_if(births, [&](const Probe& p) { return own(p) && holds(p.state.x); });
            return found == 0 ? 0 : double(found) / double(std::ranges::count_if(births, own));
        };
        for (std::size_t i = 0; i < model.walls.size(); ++i) {
            const model::Wall& wall = model.walls[i];
            const double share = shareThat([&](const Vec3d& point) { return isBeyond(wall, point); });
            if (share == 0 || wall.action == WallAction::Periodic || wall.action == WallAction::Ignore) continue;
            cautions.push_back(
                fmt::format("{} of {} starts {} ({}), and {}.", partOf(share), name,
                            wall.side > 0 ? "inside an obstacle" : "outside a container", labelOf(scene.walls[i], i),
                            wall.action == WallAction::Absorb ? "is lost at once" : "is not held by it"));
            break;
        }
        const double offMap =
            shareThat([&](const Vec3d& point) { return !sampler.at(point, 0).finite() && sampler.wasOffMap(); });
        if (offMap > 0) {
            cautions.push_back(
                fmt::format("{} of {} starts off a field's map, and is lost at once. If the field is zero there, set "
                            "its outside = \"zero\".",
                            partOf(offMap), name));
        }
        const auto noField = [&](const Vec3d& point) {
            return !(length(sampler.at(point, 0).magnetic) > 0) && !sampler.wasOffMap();
        };
        if (model.sources[source].spec.velocity.aboutField && shareThat(noField) > 0)
            cautions.push_back(fmt::format("B is zero where {} starts, so its angles are measured from z.", name));
    }
    return cautions;
}

}  // namespace larmor
