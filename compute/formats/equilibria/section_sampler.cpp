#include "formats/equilibria/section_sampler.h"

#include <algorithm>
#include <cmath>

#include "kernel/math/constants.h"
#include "kernel/math/interpolation.h"

namespace larmor {
namespace {

constexpr int rimPoints = 128;
constexpr double rimStep = 2 * constants::pi / rimPoints;

double dotInPlane(std::complex<double> a, std::complex<double> b) {
    return a.real() * b.real() + a.imag() * b.imag();
}

}  // namespace

SectionSampler::SectionSampler(CrossSection section, double cell, double reach)
    : section_(std::move(section)), cell_(cell), reach_(reach) {
    for (int i = 0; i < rimPoints; ++i) rim_.push_back(section_.pointAt(std::polar(1.0, i * rimStep)).place);
}

double SectionSampler::footOf(std::complex<double> place) const {
    int nearest = 0;
    double least = HUGE_VAL;
    for (int i = 0; i < rimPoints; ++i) {
        const double square = dotInPlane(rim_[i] - place, rim_[i] - place);
        nearest = square < least ? i : nearest;
        least = std::min(least, square);
    }
    // Newton's method on the quartic through five points round that one, in steps of the rim.
    const auto near = [&](int offset) { return rim_[(nearest + rimPoints + offset) % rimPoints] - rim_[nearest]; };
    const auto odd = near(1) - near(-1), even = near(1) + near(-1);
    const auto third = (near(2) - near(-2) - 2.0 * odd) / 12.0, fourth = (near(2) + near(-2) - 4.0 * even) / 24.0;
    const auto first = odd / 2.0 - third, second = even / 2.0 - fourth;
    double t = 0;
    for (int i = 0; i < 4; ++i) {
        const auto miss = rim_[nearest] - place + t * (first + t * (second + t * (third + t * fourth)));
        const auto slope = first + t * (2.0 * second + t * (3.0 * third + 4 * t * fourth));
        const double bend =
            dotInPlane(slope, slope) + dotInPlane(miss, 2.0 * second + t * (6.0 * third + 12 * t * fourth));
        if (!(bend > 0)) break;
        t = std::clamp(t - dotInPlane(miss, slope) / bend, -1.0, 1.0);
    }
    return (nearest + t) * rimStep;
}

std::optional<CrossSection::Label> SectionSampler::search(std::complex<double> place, CrossSection::Label guess) const {
    std::optional<CrossSection::Label> found = section_.labelOf(place, guess);
    constexpr int tries = 32;
    constexpr double goldenAngle = 2.39996;  // spreads the guesses evenly over the disc
    for (int i = 0; i < tries && !found; ++i)
        found = section_.labelOf(place, std::polar(std::sqrt(double(i) / tries), i * goldenAngle));
    return found;
}

std::optional<SectionSampler::Sample> SectionSampler::at(std::complex<double> place) {
    const CrossSection::Label foot = std::polar(1.0, footOf(place));
    const CrossSection::Point edge = section_.pointAt(foot);
    if (dotInPlane(place - edge.place, edge.outward()) > 0) {
        last_.reset();
        return beyond(foot, edge, std::sqrt(std::norm(place - edge.place)));
    }
    last_ = search(place, last_.value_or(foot));
    if (!last_) return std::nullopt;
    return Sample{std::norm(*last_), section_.fieldAt(*last_)};
}

std::optional<SectionSampler::Sample> SectionSampler::beyond(CrossSection::Label foot, const CrossSection::Point& edge,
                                                             double distance) const {
    const std::complex<double> outward = edge.outward();
    const double slope = 2 / dotInPlane(edge.byRho, outward);  // |∇s|
    if (!std::isfinite(slope)) return std::nullopt;
    if (distance >= reach_) return Sample{1 + slope * distance, notANumber<double>()};

    constexpr double deepest = 0.2;  // in s
    const double depth = std::min(cell_, deepest / slope), x = distance / depth;
    const auto shallow = search(edge.place - depth * outward, foot);
    const auto deep = shallow ? search(edge.place - 2 * depth * outward, *shallow) : std::nullopt;
    if (!deep) return std::nullopt;
    const Vec3d field = (x + 1) * (x + 2) / 2 * section_.fieldAt(foot) - x * (x + 2) * section_.fieldAt(*shallow) +
                        x * (x + 1) / 2 * section_.fieldAt(*deep);
    // The bend of s is limited so that s keeps rising, and fades so that only the slope is left at the reach.
    const double bend = (std::norm(*shallow) - 1 + slope * depth) / (depth * depth), rise = slope * distance;
    const double fade = std::pow(1 - std::pow(distance / reach_, 2), 2), curve = bend * distance / slope;
    return Sample{1 + rise * (1 + fade * curve / std::sqrt(1 + curve * curve)), field};
}

}  // namespace larmor
