#pragma once

#include <complex>
#include <span>
#include <vector>

// Functions of VMEC's coordinates: the normalised toroidal flux s, a poloidal angle θ, and the azimuth φ.
namespace larmor {

/// The wave exp(i(mθ − nφ)). Its n counts the whole turn, so it is a multiple of the periods.
struct FourierMode {
    int m, n;
};

/// A cubic spline in s for each of several complex amplitudes. Beyond its knots, each goes on as a parabola.
struct AmplitudeSplines {
    std::vector<double> knots;
    std::size_t width = 0;                            ///< how many amplitudes
    std::vector<std::complex<double>> values, bends;  ///< `width` for each knot; bends are second derivatives
};

/// A series at one φ, which is far cheaper to evaluate.
class PoloidalSeries {
public:
    struct Value {
        double value, byRho, byTheta;
    };

    /// The amplitudes are for m = 0, 1, 2 and so on, and those of odd m are over ρ.
    explicit PoloidalSeries(AmplitudeSplines splines) : splines_(std::move(splines)) {}

    /// ρ is √s, and `way` is exp(iθ).
    Value at(double rho, std::complex<double> way) const;

private:
    AmplitudeSplines splines_;
};

/// The real part of a sum of waves, whose amplitudes are given on some flux surfaces. It is smooth through the axis:
/// there, an amplitude of odd m goes as √s times a function of s, and one of m > 1 vanishes faster than √s.
class FluxSeries {
public:
    /// `surfaces` are three or more values of s, which rise. `amplitudes` has one for each mode on each, with the modes
    /// fastest; that of a cos + b sin is a − ib.
    FluxSeries(std::vector<FourierMode> modes, std::vector<double> surfaces,
               std::vector<std::complex<double>> amplitudes);

    double at(double s, double theta, double phi) const;

    PoloidalSeries cutAt(double phi) const { return cut(phi, false); }
    /// Of the derivative by φ.
    PoloidalSeries slopeCutAt(double phi) const { return cut(phi, true); }

    std::span<const FourierMode> modes() const { return modes_; }

private:
    PoloidalSeries cut(double phi, bool differentiated) const;

    std::vector<FourierMode> modes_;
    AmplitudeSplines splines_;
};

}  // namespace larmor
