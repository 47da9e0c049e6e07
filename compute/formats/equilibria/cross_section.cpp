#include "formats/equilibria/cross_section.h"

#include <algorithm>
#include <cmath>

namespace larmor {
namespace {

/// ρ and exp(iθ). The axis itself has no θ, so a point just beside it stands in.
std::pair<double, std::complex<double>> polarOf(CrossSection::Label label) {
    constexpr double leastRho = 1e-10;
    const double rho = std::sqrt(std::norm(label));
    return rho < leastRho ? std::pair(leastRho, std::complex(1.0)) : std::pair(rho, label / rho);
}

}  // namespace

std::complex<double> CrossSection::Point::outward() const {
    return std::complex(byTheta.imag(), -byTheta.real()) / std::copysign(std::sqrt(std::norm(byTheta)), jacobian());
}

CrossSection::CrossSection(const Vmec& file, double phi)
    : r_(file.r.cutAt(phi)),
      z_(file.z.cutAt(phi)),
      rByPhi_(file.r.slopeCutAt(phi)),
      zByPhi_(file.z.slopeCutAt(phi)),
      poloidal_(file.poloidal.cutAt(phi)),
      toroidal_(file.toroidal.cutAt(phi)) {}

CrossSection::Point CrossSection::pointAt(Label label) const {
    const auto [rho, way] = polarOf(label);
    const PoloidalSeries::Value r = r_.at(rho, way), z = z_.at(rho, way);
    return {{r.value, z.value}, {r.byRho, z.byRho}, {r.byTheta, z.byTheta}};
}

std::complex<double> CrossSection::driftAt(Label label) const {
    const auto [rho, way] = polarOf(label);
    return {rByPhi_.at(rho, way).value, zByPhi_.at(rho, way).value};
}

Vec3d CrossSection::fieldAt(Label label) const {
    const auto [rho, way] = polarOf(label);
    const Point point = pointAt(label);
    const double toroidal = toroidal_.at(rho, way).value;
    const std::complex<double> inPlane = poloidal_.at(rho, way).value * point.byTheta + toroidal * driftAt(label);
    return {inPlane.real(), toroidal * point.place.real(), inPlane.imag()};
}

std::optional<CrossSection::Label> CrossSection::labelOf(std::complex<double> place, Label guess) const {
    // Far beyond the edge the series folds over, and has false roots.
    constexpr double farthest = 1.02, longestStep = 0.25;
    constexpr double lastStep = 1e-5;  // which leaves an error of about its square
    constexpr int mostSteps = 30;
    for (int i = 0; i < mostSteps; ++i) {
        const auto [rho, way] = polarOf(guess);
        const Point point = pointAt(guess);
        const std::complex<double> miss = place - point.place;
        const double outward = miss.real() * point.byTheta.imag() - miss.imag() * point.byTheta.real();
        const double around = point.byRho.real() * miss.imag() - point.byRho.imag() * miss.real();
        const Label step = way * Label(outward, rho * around) / point.jacobian();
        const double size = std::sqrt(std::norm(step));
        if (!std::isfinite(size)) break;
        if (size < lastStep) return guess + step;
        guess += std::min(1.0, longestStep / size) * step;
        guess *= std::min(1.0, farthest / std::sqrt(std::norm(guess)));
    }
    return std::nullopt;
}

}  // namespace larmor
