#pragma once

#include <optional>

#include "formats/equilibria/vmec.h"

namespace larmor {

/// A VMEC equilibrium in the half plane at one φ.
class CrossSection {
public:
    /// √s exp(iθ). Unlike s and θ, it is regular on the axis.
    using Label = std::complex<double>;

    /// A place as r + iz, and its derivatives.
    struct Point {
        std::complex<double> place, byRho, byTheta;

        /// Its sign tells which way θ runs.
        double jacobian() const { return byRho.real() * byTheta.imag() - byRho.imag() * byTheta.real(); }
        std::complex<double> outward() const;
    };

    CrossSection(const Vmec& file, double phi);

    Point pointAt(Label label) const;

    /// ∂(r + iz)/∂φ at a fixed label.
    std::complex<double> driftAt(Label label) const;

    /// Along r, φ and z.
    Vec3d fieldAt(Label label) const;

    /// By Newton's method. Nothing if that does not reach the place from the guess, within the plasma or just beyond.
    std::optional<Label> labelOf(std::complex<double> place, Label guess) const;

private:
    PoloidalSeries r_, z_, rByPhi_, zByPhi_, poloidal_, toroidal_;
};

}  // namespace larmor
