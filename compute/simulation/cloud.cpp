#include "simulation/cloud.h"

#include <algorithm>

namespace larmor {
namespace {

/// A flat or a thin cloud is taken to be at least this share of its next size.
std::array<double, 3> fattened(std::array<double, 3> sizes, double share) {
    std::array sorted = sizes;
    std::ranges::sort(sorted);
    const double middle = std::max(sorted[1], 1e-5 * sorted[2]);
    for (double& size : sizes) size = std::max(size, sorted[1] < middle ? middle : share * middle);
    return sizes;
}

}  // namespace

double permittivityOf(const Model& model) {
    return model.normalized ? 1 : constants::vacuumPermittivity;
}

Cloud::Cloud(const Model& model, std::span<const Probe> sample, std::span<const double> live,
             std::span<const Probe> births)
    : steady_(model.spaceCharge->steady) {
    const SpaceChargeModel& own = *model.spaceCharge;
    const double inverseC2 = model.inverseC2();
    std::vector<double> sampled(live.size()), shares(live.size());
    for (const Probe& probe : sample) ++sampled[probe.source];
    double all = 0, perMass = 0;
    for (const Population& source : model.sources) {
        const std::size_t i = source.spec.index;
        const double whole = own.charges[i] * own.meanWeights[i] * live[i];
        charge += whole;
        all += std::abs(whole);
        shares[i] = sampled[i] > 0 ? std::abs(whole) / sampled[i] : 0;
        if (whole == 0) continue;
        particles += live[i];
        perMass = std::max(perMass, std::abs(source.charge / source.mass));
    }
    if (all == 0) return;
    stiffness_ = all * perMass / permittivityOf(model);
    Vec3d meanU{};
    for (const auto& [state, source] : sample) {
        const Vec3d v = velocity(state.u, inverseC2);
        const double share = shares[source] / all;
        center = center + share * state.x;
        drift = drift + share * v;
        meanU = meanU + share * state.u;
        if (share > 0) topSpeed = std::max(topSpeed, length(v));
        if (share > 0 || own.images) (share > 0 ? members_ : bystanders_).push_back({state.x, v});
    }
    for (const auto& [state, source] : births) {
        if (own.charges[source] != 0) members_.push_back({state.x, {}});
    }
    double scatter2 = 0;
    for (const auto& [state, source] : sample) scatter2 += shares[source] / all * dot(state.u - meanU, state.u - meanU);
    chooseAxes(inverseC2, meanU, std::sqrt(scatter2));
    double spread2 = 0;
    for (const auto& [state, source] : sample) {
        const double share = shares[source] / all;
        const Vec3d stray = velocity(state.u, inverseC2) - drift;
        for (std::size_t i = 0; i < 3; ++i) {
            sizes[i] += share * std::pow(dot(state.x - center, axes[i]), 2);
            speeds[i] += share * std::pow(dot(stray, axes[i]), 2);
            const double inFrame =
                steady_ ? double(i < 2) * dot(stray, axes[i]) : dot(state.u - meanU, axes[i]) / (i < 2 ? 1 : gamma);
            spread2 += share * inFrame * inFrame * inverseC2;
        }
    }
    spread = std::sqrt(spread2);
    for (std::size_t i = 0; i < 3; ++i)
        std::tie(sizes[i], speeds[i]) = std::pair(std::sqrt(sizes[i]), std::sqrt(speeds[i]));
}

void Cloud::chooseAxes(double inverseC2, const Vec3d& meanU, double scatter) {
    if (!(length(meanU) > (steady_ ? 0.2 : 1) * scatter)) return;
    Vec3d along = unit(meanU);
    // The noise of a sample should not tilt the grid of a beam that goes along an axis.
    for (const Vec3d& axis : axes) {
        if (length(across(meanU, axis)) < 0.2 * scatter && length(across(along, axis)) < 0.02)
            along = dot(along, axis) > 0 ? axis : -1.0 * axis;
    }
    const Vec3d second = perpendicularTo(along);
    axes = {cross(second, along), second, along};
    if (!steady_) gamma = 1 / inverseGamma(meanU, inverseC2);
}

double Cloud::rate(const Vec3d& acceleration) const {
    const std::array<double, 3> atRest = fattened({sizes[0], sizes[1], gamma * sizes[2]}, 0.1);
    if (atRest[0] == 0) return 0;
    constexpr double volumePerSigmas = 46.83;  // of an even ellipsoid
    double most = std::sqrt(stiffness_ / (volumePerSigmas * atRest[0] * atRest[1] * atRest[2])) / gamma;
    // A steady beam keeps its shape. A bunch's grid goes straight on through a step, while the bunch may swerve.
    for (std::size_t i = 0; i < 3 && !steady_; ++i) {
        const double size = atRest[i] / (i < 2 ? 1 : gamma);
        most = std::max({most, speeds[i] / size, 0.3 * std::sqrt(std::abs(dot(acceleration, axes[i])) / size)});
    }
    return most;
}

Interval Cloud::reachAfter(double time, std::size_t axis) const {
    Interval reach{HUGE_VAL, -HUGE_VAL};
    for (const auto* group : {&members_, &bystanders_}) {
        for (const Particle<double>& p : *group) {
            const double place = dot(p.x + time * p.u, axes[axis]);
            reach = {std::min(reach.low, place), std::max(reach.high, place)};
        }
    }
    return reach;
}

std::array<Interval, 3> Cloud::extentAfter(double time) const {
    std::array<Interval, 3> extent{};
    std::array<double, 3> widths{};
    std::vector<double> places(members_.size());
    for (std::size_t i = 0; i < 3; ++i) {
        std::ranges::transform(members_, places.begin(),
                               [&](const Particle<double>& p) { return dot(p.x + time * p.u, axes[i]); });
        const auto [least, greatest] = reachAfter(time, i);
        // A few strays must not make the grid coarse for all the rest.
        const auto strays = std::ptrdiff_t(places.size() / 200);
        std::ranges::nth_element(places, places.begin() + strays);
        const double low = places[strays];
        std::ranges::nth_element(places, places.end() - 1 - strays);
        const double high = places.end()[-1 - strays], room = (high - low) / 2;
        extent[i] = {std::max(least, low - room), std::min(greatest, high + room)};
        widths[i] = (extent[i].high - extent[i].low) * (i < 2 ? 1 : gamma);
    }
    widths = fattened(widths, 0.02);
    for (std::size_t i = 0; i < 3; ++i) {
        const double middle = extent[i].at(0.5), half = widths[i] / (i < 2 ? 1 : gamma) / 2;
        extent[i] = {middle - half, middle + half};
    }
    return extent;
}

}  // namespace larmor
