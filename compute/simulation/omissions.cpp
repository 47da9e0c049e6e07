#include "simulation/omissions.h"

#include <fmt/format.h>

#include <algorithm>

#include "processes/radiation.h"
#include "scene/flows.h"
#include "simulation/cloud.h"
#include "simulation/field_sampler.h"
#include "support/text.h"

namespace larmor {
namespace {

/// One source's particles, as if nothing acted on them.
struct FreeBeam {
    FreeBeam(const Model& model, const Population& source, std::span<const Probe> probes, const Survey& survey,
             double horizon) {
        std::vector<Particle<double>> own;
        for (const Probe& probe : probes) {
            if (probe.source == source.spec.index)
                own.push_back({probe.state.x, velocity(probe.state.u, model.inverseC2())});
        }
        const double share = 1 / double(own.size());
        Particle<double> mean{};
        for (const auto& [x, v] : own) mean = {mean.x + share * x, mean.u + share * v};
        const bool steady = source.flow != Flow();
        const Vec3d along = steady && length(mean.u) > 0 ? unit(mean.u) : Vec3d{};
        for (const auto& [x, v] : own) {
            size2 += share * std::pow(length(across(x - mean.x, along)), 2);
            stray2 += share * std::pow(length(across(v - mean.u, along)), 2);
        }
        // A beam that starts at rest is judged at the speed that it mostly has.
        double speed = length(mean.u), path = 0, flight = 0;
        for (const auto& [time, probe] : survey.waypoints) {
            if (probe.source != source.spec.index || time <= life || time > horizon) continue;
            path += (time - life) * length(velocity(probe.state.u, model.inverseC2()));
            flight = life = time;
        }
        if (flight > 0) speed = path / flight;
        if (model.walls.empty() || life == 0) life = horizon;
        const double inverseGamma = std::sqrt(std::max(0.0, 1 - speed * speed * model.inverseC2()));
        const double pull = source.charge * source.charge / source.mass / permittivityOf(model);
        // Of an even cylinder, or of an even ball that may be drawn out along its path.
        if (steady) {
            if (speed > 0)
                byArea = pull * particleRateOf(source, model.inverseC2()) / (2 * constants::pi * speed) *
                         std::pow(inverseGamma, 3);
        } else {
            const double stated = model.spaceCharge
                                      ? std::abs(model.spaceCharge->charges[source.spec.index] / source.charge) *
                                            model.spaceCharge->meanWeights[source.spec.index] *
                                            double(source.spec.range.count)
                                      : source.bunch;
            if (source.charge != 0) byVolume = pull * stated / 9 * std::pow(inverseGamma, 3);
            drawnOut = speed * source.emissionTime / 3;
        }
    }

    /// The plasma frequency, after it has spread for a time.
    double rateAfter(double time) const {
        const double now2 = size2 + stray2 * time * time;
        return now2 > 0 ? std::sqrt((byArea + byVolume / std::sqrt(now2 + drawnOut * drawnOut)) / now2) : 0;
    }

    double size2 = 0, stray2 = 0;  ///< the variances of position and of velocity
    double life = 0;
    double byArea = 0, byVolume = 0, drawnOut = 0;
};

void addCautionsAboutCharge(const Model& model, const Survey& survey, double horizon,
                            std::vector<std::string>& cautions) {
    std::vector<Probe> starts;
    for (const auto& [time, probe] : survey.waypoints) {
        if (time == 0) starts.push_back(probe);
    }
    for (const Population& source : model.sources) {
        // A power or a rate is of a source in a plasma as often as not, which is neutral.
        if (source.spec.range.count == 0 || (source.bunch == 0 && !source.flow.isCurrent)) continue;
        const FreeBeam beam(model, source, starts, survey, horizon);
        const double growth = std::pow(beam.rateAfter(beam.life / 2) * beam.life, 2) / 4;
        if (growth < 0.05 || !std::isfinite(growth)) continue;
        cautions.push_back(fmt::format(
            "The space charge of source {} would widen it by {}, but is left out. Set run.space_charge = true.",
            source.spec.index,
            growth < 1 ? fmt::format("about {:g}%", roundedToDigits(100 * growth, 1)) : "more than its size"));
    }
}

void addCautionsAboutRadiation(const Model& model, const Survey& survey, double startTime, double horizon,
                               std::vector<std::string>& cautions) {
    constexpr double c = constants::lightSpeed;
    constexpr std::size_t mostPlaces = 2000;
    FieldSampler sampler(model);
    double topChi = 0, topLoss = 0, radiated = 0, topEnergy = 0, last = 0;
    const std::size_t stride = survey.waypoints.size() / mostPlaces + 1;
    for (std::size_t i = 0; i < survey.waypoints.size(); i += stride) {
        const auto& [time, probe] = survey.waypoints[i];
        const Population& source = model.sources[probe.source];
        const FieldValue field = sampler.at(probe.state.x, startTime + model.direction() * time);
        const Vec3d force = source.charge / source.mass *
                            addCross(field.electric, velocity(probe.state.u, model.inverseC2()), field.magnetic);
        const double proper2 = dot(force, force) + std::pow(length(cross(force, probe.state.u)), 2) * model.inverseC2();
        const double energy = kineticEnergyPerMass(probe.state.u, model.inverseC2());
        if (time < last) radiated = topEnergy = last = 0;  // another orbit begins
        if (!std::isfinite(proper2) || !(energy > 0)) continue;
        topChi = std::max(topChi, std::sqrt(proper2) * constants::reducedPlanck / (source.mass * c * c * c));
        radiated += (time - std::exchange(last, time)) * radiationTimeOf(source.charge, source.mass) * proper2;
        topEnergy = std::max(topEnergy, energy);
        const double loss = radiated / topEnergy;
        // A trace stands for the whole run once it has gone round many times, unless a wall may end it.
        const bool goesRound = time * gyrofrequency(model, probe, field.magnetic) > 30;
        topLoss = std::max(topLoss, goesRound ? loss * horizon / time : loss);
    }
    if (model.radiates && topChi > 0.1) {
        cautions.push_back(fmt::format(
            "Quantum effects matter here: χ reaches {:.2g}, and the classical radiation is too strong above about 0.1.",
            topChi));
    } else if (!model.radiates && topLoss > 0.01) {
        cautions.push_back(fmt::format(
            R"(Particles would radiate {} of their energy, but that is left out. Set run.radiation = "landau-lifshitz".)",
            topLoss < 0.5 ? fmt::format("about {:g}%", roundedToDigits(100 * topLoss, 1)) : "much"));
    }
}

}  // namespace

double spaceChargeRateOf(const Model& model, std::span<const Probe> probes, const Survey& survey) {
    double most = 0;
    for (const Population& source : model.sources) {
        if (model.spaceCharge->charges[source.spec.index] == 0 ||
            std::ranges::count(probes, source.spec.index, &Probe::source) == 0)
            continue;
        most = std::max(most, FreeBeam(model, source, probes, survey, HUGE_VAL).rateAfter(0));
    }
    return most;
}

std::vector<std::string> cautionsAboutOmissions(const Model& model, const Survey& survey, double startTime,
                                                double horizon) {
    std::vector<std::string> cautions;
    if (!model.spaceCharge) addCautionsAboutCharge(model, survey, horizon, cautions);
    if (!model.normalized) addCautionsAboutRadiation(model, survey, startTime, horizon, cautions);
    if (model.frozenRadio)
        cautions.emplace_back(
            "A complex map gives no frequency, so it is frozen. Set the field's frequency, or set that to 0.");
    if (const double error = model.electrodes ? model.electrodes->solved->solution.error() : 0; error > 0.01) {
        cautions.push_back(
            fmt::format("The electrodes' potential is good only to about {:g}%. Faces that lie along the axes, and "
                        "fewer electrodes, are solved better.",
                        roundedToDigits(100 * error, 1)));
    }
    return cautions;
}

}  // namespace larmor
