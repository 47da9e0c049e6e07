#pragma once

/// CODATA 2022, in SI units.
namespace larmor::constants {

constexpr double pi = 3.141592653589793;
constexpr double lightSpeed = 299792458.0;
constexpr double elementaryCharge = 1.602176634e-19;
constexpr double boltzmann = 1.380649e-23;
constexpr double vacuumPermeability = 1.25663706127e-6;
constexpr double vacuumPermittivity = 8.8541878188e-12;
constexpr double atomicMass = 1.66053906892e-27;
constexpr double electronMass = 9.1093837139e-31;
constexpr double muonMass = 1.883531627e-28;
constexpr double protonMass = 1.67262192595e-27;
constexpr double neutronMass = 1.67492750056e-27;
constexpr double deuteronMass = 3.3435837768e-27;
constexpr double tritonMass = 5.0073567512e-27;
constexpr double alphaMass = 6.6446573450e-27;
constexpr double reducedPlanck = 1.054571817e-34;

}  // namespace larmor::constants
