#include "formats/equilibria/flux_series.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace larmor {
namespace {

using Amplitude = std::complex<double>;

/// Without the tests for infinities, which cost more than the product.
Amplitude productOf(const Amplitude& a, const Amplitude& b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// The splines at one s.
class SplinePlace {
public:
    SplinePlace(const AmplitudeSplines& splines, double s) : width_(splines.width) {
        const std::vector<double>& knots = splines.knots;
        const auto below = std::upper_bound(knots.begin() + 1, knots.end() - 1, s) - 1;
        values_ = &splines.values[(below - knots.begin()) * width_];
        bends_ = &splines.bends[(below - knots.begin()) * width_];
        const double h = below[1] - below[0], t = (s - below[0]) / h, u = 1 - t;
        forValue_ = {u, t, h * h / 6 * u * (u * u - 1), h * h / 6 * t * (t * t - 1)};
        forSlope_ = {-1 / h, 1 / h, h / 6 * (1 - 3 * u * u), h / 6 * (3 * t * t - 1)};
    }

    Amplitude value(std::size_t i) const { return sum(forValue_, i); }
    Amplitude slope(std::size_t i) const { return sum(forSlope_, i); }

private:
    Amplitude sum(const std::array<double, 4>& weights, std::size_t i) const {
        return weights[0] * values_[i] + weights[1] * values_[i + width_] + weights[2] * bends_[i] +
               weights[3] * bends_[i + width_];
    }

    std::size_t width_;
    const Amplitude *values_, *bends_;
    std::array<double, 4> forValue_{}, forSlope_{};
};

/// The first and the last piece are parabolas, so the bend at each end is that of the knot beside it.
void findBends(AmplitudeSplines& splines) {
    const std::vector<double>& knots = splines.knots;
    const std::size_t last = knots.size() - 1, width = splines.width;
    const std::vector<Amplitude>& f = splines.values;
    std::vector<Amplitude>& bends = splines.bends = std::vector<Amplitude>(f.size());
    std::vector<double> upper(knots.size());
    for (std::size_t k = 1; k < last; ++k) {
        const double before = knots[k] - knots[k - 1], after = knots[k + 1] - knots[k];
        const double pivot = (k == 1 ? 3 : 2) * before + (k + 1 == last ? 3 : 2) * after - before * upper[k - 1];
        upper[k] = k + 1 == last ? 0 : after / pivot;
        for (std::size_t i = k * width; i < (k + 1) * width; ++i) {
            const Amplitude kink = (f[i + width] - f[i]) / after - (f[i] - f[i - width]) / before;
            bends[i] = (6.0 * kink - before * bends[i - width]) / pivot;
        }
    }
    for (std::size_t i = last * width; i-- > width;) bends[i] -= upper[i / width] * bends[i + width];
    std::copy_n(&bends[width], width, bends.begin());
    std::copy_n(&bends[(last - 1) * width], width, &bends[last * width]);
}

}  // namespace

PoloidalSeries::Value PoloidalSeries::at(double rho, Amplitude way) const {
    const SplinePlace place(splines_, rho * rho);
    std::array<double, 2> sum{}, byS{}, byTheta{};  // of the even m, and of the odd
    Amplitude wave = 1;
    for (std::size_t m = 0; m < splines_.width; ++m, wave = productOf(wave, way)) {
        const Amplitude term = productOf(place.value(m), wave);
        sum[m % 2] += term.real();
        byTheta[m % 2] -= double(m) * term.imag();
        byS[m % 2] += productOf(place.slope(m), wave).real();
    }
    return {sum[0] + rho * sum[1], 2 * rho * (byS[0] + rho * byS[1]) + sum[1], byTheta[0] + rho * byTheta[1]};
}

FluxSeries::FluxSeries(std::vector<FourierMode> modes, std::vector<double> surfaces, std::vector<Amplitude> amplitudes)
    : modes_(std::move(modes)), splines_{std::move(surfaces), modes_.size(), std::move(amplitudes)} {
    std::vector<double>& s = splines_.knots;
    std::vector<Amplitude>& f = splines_.values;
    const std::size_t width = modes_.size();
    const bool hasAxis = s.front() == 0;
    if (!hasAxis) {
        s.insert(s.begin(), 0);
        f.insert(f.begin(), width, 0);
    }
    // The parabola through the first three surfaces, or the line through two, gives what the axis lacks.
    const std::size_t known = std::min<std::size_t>(3, s.size() - 1);
    std::array<double, 4> toAxis{0, 1, 1, 1};
    for (std::size_t k = 1; k <= known; ++k) {
        for (std::size_t other = 1; other <= known; ++other) toAxis[k] *= other == k ? 1 : s[other] / (s[other] - s[k]);
    }
    for (std::size_t i = 0; i < width; ++i) {
        const int m = modes_[i].m;
        for (std::size_t k = 1; k < s.size() && m % 2 == 1; ++k) f[k * width + i] /= std::sqrt(s[k]);
        if (m == 0 && hasAxis) continue;
        f[i] = 0;
        for (std::size_t k = 1; k <= known && m <= 1; ++k) f[i] += toAxis[k] * f[k * width + i];
    }
    findBends(splines_);
}

double FluxSeries::at(double s, double theta, double phi) const {
    const SplinePlace place(splines_, s);
    std::array<double, 2> sum{};
    for (std::size_t i = 0; const auto [m, n] : modes_)
        sum[m % 2] += productOf(place.value(i++), std::polar(1.0, m * theta - n * phi)).real();
    return sum[0] + std::sqrt(s) * sum[1];
}

PoloidalSeries FluxSeries::cut(double phi, bool differentiated) const {
    const auto width = std::size_t(std::ranges::max(modes_, {}, &FourierMode::m).m) + 1;
    const std::size_t knots = splines_.knots.size();
    AmplitudeSplines summed{splines_.knots, width, std::vector<Amplitude>(knots * width),
                            std::vector<Amplitude>(knots * width)};
    for (std::size_t i = 0; i < modes_.size(); ++i) {
        const auto [m, n] = modes_[i];
        const Amplitude wave = std::polar(1.0, -n * phi) * (differentiated ? Amplitude(0, -n) : Amplitude(1));
        for (std::size_t k = 0; k < knots; ++k) {
            summed.values[k * width + m] += productOf(splines_.values[k * modes_.size() + i], wave);
            summed.bends[k * width + m] += productOf(splines_.bends[k * modes_.size() + i], wave);
        }
    }
    return PoloidalSeries(std::move(summed));
}

}  // namespace larmor
