#include "scene/velocities.h"

#include <fmt/format.h>

#include <cmath>

#include "scene/form_values.h"

namespace larmor {
namespace {

using Distribution = VelocitySpec::Distribution;

class VelocityResolver {
public:
    VelocityResolver(const Form& form, const Species& species, const Quantities& quantities, bool relativistic)
        : form_(form, quantities),
          quantities_(quantities),
          mass_(species.mass),
          charge_(std::abs(species.charge)),
          lightSpeed_(quantities.lightSpeed()) {
        const double c = relativistic || !quantities.normalized() ? quantities.lightSpeed() : HUGE_VAL;
        spec_ = {.axis = {0, 0, 1}, .cosine = {-1, 1}, .inverseC2 = relativistic ? 1 / (c * c) : 0, .speedLimit = c};
    }

    VelocitySpec resolve() {
        if (form_.is("fixed")) spec_.u = properVelocityOf("value");
        if (form_.has("drift")) spec_.u = properVelocityOf("drift");
        if (form_.is("maxwellian") || form_.is("maxwell-juttner")) resolveThermal(Distribution::Maxwellian);
        if (form_.is("maxwell-juttner") && spec_.inverseC2 == 0)
            form_.fail("temperature", "a Maxwell–Jüttner gas needs relativistic = true in [run]");
        if (form_.is("kappa")) resolveKappa();
        if (form_.is("bi-maxwellian")) resolveBiMaxwellian();
        if (form_.is("beam") || form_.is("twiss")) resolveBeam();
        if (form_.is("cone") || form_.is("pitch") || form_.is("isotropic")) resolveCone();
        return spec_;
    }

private:
    Vec3d properVelocityOf(const char* key) const {
        const Vec3d v = form_.vector(key, dimensions::speed);
        if (length(v) >= spec_.speedLimit || dot(v, v) * spec_.inverseC2 >= 1) {
            throw InputError(form_.entries(key).front().place,
                             fmt::format("this speed is {:.6g} c, and the limit is the speed of light",
                                         length(v) / spec_.speedLimit));
        }
        return properVelocity(v, spec_.inverseC2);
    }

    /// The one that is given, of the keys that say how fast particles go.
    const char* paceKey() const {
        const char* given = "energy";
        for (const char* key : {"momentum", "rigidity"}) {
            if (!form_.has(key)) continue;
            if (form_.has(given)) form_.fail(key, "give only one of energy, momentum and rigidity");
            given = key;
        }
        return given;
    }

    /// A rigidity is pc/q, in volts, or p/q, in T m.
    Interval momenta(const char* key) const {
        if (key != std::string_view("rigidity")) return form_.range(key, dimensions::momentum);
        if (charge_ == 0) form_.fail(key, "a particle with no charge has no rigidity");
        const Dimension bending = dimensions::magneticField * dimensions::length;
        const bool inVolts = !form_.carries(key, bending, dimensions::voltage);
        const auto [low, high] = form_.range(key, inVolts ? dimensions::voltage : bending);
        const double factor = charge_ / (inVolts ? lightSpeed_ : 1);
        return {factor * low, factor * high};
    }

    /// The key "energy" takes a momentum too.
    Interval kineticEnergies(const char* key) const {
        if (key == std::string_view("energy") && !form_.carries(key, dimensions::momentum, dimensions::energy))
            return form_.range(key, dimensions::energy);
        const auto [low, high] = momenta(key);
        const auto energyOf = [&](double p) {
            return mass_ * kineticEnergyPerMass(Vec3d{p / mass_, 0, 0}, spec_.inverseC2);
        };
        return {energyOf(low), energyOf(high)};
    }

    /// `squares` times the energy per mass is a classical particle's typical v².
    Interval energyPerMass(const char* key, double squares) const {
        const bool isPace = key == std::string_view("energy");
        if (isPace) key = paceKey();
        const Interval energy = isPace ? kineticEnergies(key) : form_.range(key, dimensions::energy);
        const double highest = energy.high / mass_;
        if (!std::isfinite(highest * highest)) form_.fail(key, "at this mass, the speed is past the limit of float64");
        if (spec_.inverseC2 == 0 && squares * highest >= spec_.speedLimit * spec_.speedLimit) {
            form_.fail(key,
                       "classical particles of this energy pass the limit of the speed of light; set "
                       "relativistic = true");
        }
        return {energy.low / mass_, highest};
    }

    Interval anglesOf(const char* key) const {
        const Interval angle = form_.range(key, dimensions::angle);
        if (angle.high > constants::pi * (1 + 1e-12))
            form_.fail(key, "an angle to the axis cannot be more than 180 deg");
        return angle;
    }

    void resolveThermal(Distribution distribution) {
        spec_.distribution = distribution;
        spec_.energyPerMass = energyPerMass("temperature", 3);
    }

    void resolveKappa() {
        resolveThermal(Distribution::Kappa);
        spec_.shape = form_.positive("kappa", dimensions::none);
        if (spec_.shape <= 1.5) form_.fail("kappa", "kappa must be greater than 1.5, or the gas has no temperature");
    }

    void resolveBiMaxwellian() {
        spec_.distribution = Distribution::BiMaxwellian;
        spec_.energyPerMass = {energyPerMass("parallel", 3).low, energyPerMass("perpendicular", 3).low};
        spec_.aboutField = !form_.has("axis");
        if (form_.has("axis")) spec_.axis = form_.direction("axis");
    }

    void resolveBeam() {
        spec_.distribution = Distribution::Beam;
        spec_.energyPerMass = {energyPerMass("energy", 2).low, energyPerMass("energy_spread", 2).low};
        if (form_.is("twiss")) {
            spec_.inX = twissIn(0);
            spec_.inY = twissIn(1);
            return;
        }
        spec_.axis = form_.direction("direction");
        spec_.shape = anglesOf("angle_spread").low;
    }

    /// An emittance may be in m rad, and β in m/rad.
    Twiss twissIn(std::size_t plane) const {
        const auto valueOf = [&](const char* key, const Dimension& plain, double power) {
            const Dimension angular = plain * raised(dimensions::angle, power);
            return quantities_.number(form_.entries(key).at(plane),
                                      form_.carries(key, angular, plain) ? angular : plain);
        };
        const Twiss twiss{valueOf("emittance", dimensions::length, 1), valueOf("beta", dimensions::length, -1),
                          valueOf("alpha", dimensions::none, 0)};
        if (twiss.emittance < 0) form_.fail("emittance", "this cannot be negative");
        if (twiss.beta <= 0) form_.fail("beta", "this must be greater than 0");
        return twiss;
    }

    void resolveCone() {
        spec_.distribution = Distribution::Cone;
        spec_.energyPerMass = energyPerMass("energy", 2);
        spec_.evenInMomentum = !form_.has("energy");
        if (form_.is("isotropic")) return;
        spec_.aboutField = form_.is("pitch");
        const Interval angle = anglesOf(spec_.aboutField ? "pitch" : "angle");
        spec_.cosine = {std::cos(angle.high), std::cos(angle.low)};
        if (!spec_.aboutField) spec_.axis = form_.direction("axis");
    }

    FormValues form_;
    const Quantities& quantities_;
    double mass_, charge_, lightSpeed_;
    VelocitySpec spec_;
};

}  // namespace

VelocitySpec resolveVelocity(const Form& form, const Species& species, const Quantities& quantities,
                             bool relativistic) {
    return VelocityResolver(form, species, quantities, relativistic).resolve();
}

}  // namespace larmor
