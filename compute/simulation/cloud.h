#pragma once

#include <array>
#include <span>

#include "scene/model.h"
#include "simulation/survey.h"

namespace larmor {

/// What a sample says of the charged particles as a whole. Arrays are along its `axes`.
struct Cloud {
    /// `live` has each source's count in flight, and `births` is where a steady beam begins.
    Cloud(const Model& model, std::span<const Probe> sample, std::span<const double> live,
          std::span<const Probe> births = {});

    /// The radians or e-foldings a second at which its own field moves it, or its shape changes.
    double rate(const Vec3d& acceleration) const;

    /// That a grid must span, after each particle has drifted for a time.
    std::array<Interval, 3> extentAfter(double time) const;

    /// Of the whole sample along one axis, with its strays.
    Interval reachAfter(double time, std::size_t axis) const;

    std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< the last is along the beam, if it is one
    Vec3d center{}, drift{};                                       ///< the second is the mean velocity
    std::array<double, 3> sizes{}, speeds{};                       ///< r.m.s., about those
    double gamma = 1;                                              ///< of a bunch's frame of rest
    double charge = 0;
    double particles = 0;
    double topSpeed = 0;
    double spread = 0;  ///< r.m.s., over c: of the velocities in that frame, or across a steady beam

private:
    void chooseAxes(double inverseC2, const Vec3d& meanU, double scatter);

    bool steady_;
    double stiffness_ = 0;                      ///< Σ |Q q/m|/ε₀, at the most
    std::vector<Particle<double>> members_;     ///< with v in place of u
    std::vector<Particle<double>> bystanders_;  ///< test particles among electrodes, which may widen the grid a little
};

double permittivityOf(const Model& model);

}  // namespace larmor
