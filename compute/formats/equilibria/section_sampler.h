#pragma once

#include <optional>
#include <vector>

#include "formats/equilibria/cross_section.h"

namespace larmor {

/// Gives s and B anywhere in a cross-section. VMEC knows neither beyond s = 1, and its series soon fold over there. So
/// each is continued along the normal from the nearest point of the edge, as the parabola through its values there and
/// at two depths within.
class SectionSampler {
public:
    struct Sample {
        double flux;  ///< above 1 everywhere outside the plasma
        Vec3d field;  ///< along r, φ and z; not a number beyond the reach
    };

    /// B is continued for `reach`, from depths about `cell` apart. Both are in metres.
    SectionSampler(CrossSection section, double cell, double reach);

    /// At r + iz. Nothing where the flux surfaces cross. It is fastest if each place is near the last.
    std::optional<Sample> at(std::complex<double> place);

private:
    /// The θ of the nearest point of the edge.
    double footOf(std::complex<double> place) const;
    std::optional<CrossSection::Label> search(std::complex<double> place, CrossSection::Label guess) const;
    std::optional<Sample> beyond(CrossSection::Label foot, const CrossSection::Point& edge, double distance) const;

    CrossSection section_;
    double cell_, reach_;
    std::vector<std::complex<double>> rim_;  ///< the edge, evenly in θ
    std::optional<CrossSection::Label> last_;
};

}  // namespace larmor
