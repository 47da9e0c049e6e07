#include "lab/reference_orbits.h"

#include <algorithm>
#include <cmath>

#include "simulation/field_sampler.h"
#include "simulation/quantile.h"

namespace larmor::lab {
namespace {

struct Orbit {
    Particle<double> end;
    double fastest = 0;           ///< |u|
    double leastRoom = HUGE_VAL;  ///< from the walls
    bool leftMap = false;
};

class ReferenceMover {
public:
    explicit ReferenceMover(const Simulation& simulation)
        : simulation_(simulation), model_(simulation.model()), dt_(simulation.plan().dt), field_(model_) {}

    bool agreesWith(Count id, const ParticleRecord& record, Count steps) {
        const bool lost = isLost(record.status);
        if (lost) steps = std::min(steps, std::llround(record.lossTime / dt_));
        const Orbit exact = follow<double>(id, steps);
        // A twin that is rounded at each step shows how much this orbit magnifies rounding.
        const Orbit twin = simulation_.float64() ? exact : follow<float>(id, steps);
        const double rounding = (simulation_.float64() ? 1e-14 : 1e-6) * double(steps + 4);
        const auto allowed = [&](Vec3d Particle<double>::* part, double size) {
            return rounding * size + 20 * length(twin.end.*part - exact.end.*part);
        };
        const double stride = exact.fastest * dt_;
        const double place = allowed(&Particle<double>::x, length(exact.end.x) + stride * double(steps));
        const double miss = length(record.state.x - exact.end.x);
        if (lost || exact.leftMap) return miss <= place + 2 * stride && isAtAnEnd(exact, place + 2 * stride);
        return miss <= place && exact.leastRoom >= -place &&
               length(record.state.u - exact.end.u) <= allowed(&Particle<double>::u, exact.fastest);
    }

private:
    template <class Kept>
    Orbit follow(Count id, Count steps) {
        const Population& source = simulation_.sourceOf(id);
        const double kick = source.charge / source.mass * dt_ / 2;
        const auto halfDrift = [&](const Particle<double>& p) {
            return p.x + dt_ / 2 * velocity(p.u, model_.inverseC2());
        };
        Orbit orbit{simulation_.birthOf(id).state};
        Particle<double>& p = orbit.end;
        orbit.fastest = length(p.u);
        for (Count step = 0; step < steps; ++step) {
            const Vec3d middle = halfDrift(p);
            const FieldValue here = field_.at(middle, (double(step) + 0.5) * dt_);
            orbit.leftMap = field_.wasOffMap();
            if (orbit.leftMap) break;
            const Vec3d u = borisKick<true>(p.u, {kick * here.electric, kick * here.magnetic}, model_.inverseC2());
            p = {convert<double>(convert<Kept>(halfDrift({middle, u}))), convert<double>(convert<Kept>(u))};
            orbit.fastest = std::max(orbit.fastest, length(u));
            orbit.leastRoom = std::min(orbit.leastRoom, roomAt(p.x));
        }
        return orbit;
    }

    double roomAt(const Vec3d& position) const {
        double least = HUGE_VAL;
        for (const model::Wall& wall : model_.walls) least = std::min(least, clearance(wall.shape, wall, position));
        return least;
    }

    bool isAtAnEnd(const Orbit& orbit, double reach) {
        const auto isOffMap = [&](const Vec3d& offset) {
            field_.at(orbit.end.x + offset, 0);
            return field_.wasOffMap();
        };
        return roomAt(orbit.end.x) <= reach ||
               std::ranges::any_of(std::array<Vec3d, 3>{{{reach, 0, 0}, {0, reach, 0}, {0, 0, reach}}},
                                   [&](const Vec3d& offset) { return isOffMap(offset) || isOffMap(-1.0 * offset); });
    }

    const Simulation& simulation_;
    const Model& model_;
    double dt_;
    FieldSampler field_;
};

}  // namespace

bool matchesReference(Simulation& simulation, Count steps) {
    constexpr Count intervals = 63;
    ReferenceMover mover(simulation);
    for (Count i = 0; i <= intervals; ++i) {
        const Count id = i * (simulation.model().particles() - 1) / intervals;
        ParticleRecord record{};
        simulation.read(id, {&record, 1});
        if (!mover.agreesWith(id, record, steps)) return false;
    }
    return true;
}

bool matchesGaussianBunch(Simulation& simulation, Count steps) {
    using namespace constants;
    constexpr double sigma = 1e-3, charge = 1e-10;  // metres and coulombs
    const Population& source = simulation.model().sources[0];
    const double impulse = source.charge / source.mass * double(steps) * simulation.plan().dt;
    const double error = quantile(simulation.sample(256), 0.5, [&](const Probe& probe) {
        const double r = length(probe.state.x), s = r / sigma / std::sqrt(2.0);
        const double within = charge * (std::erf(s) - 2 / std::sqrt(pi) * s * std::exp(-s * s));
        const Vec3d u = (impulse * within / (4 * pi * vacuumPermittivity * r * r * r)) * probe.state.x;
        return length(probe.state.u - u) / length(u);
    });
    // The field of a particle's nearest neighbours, over the mean field, falls as the cube root of their number.
    return simulation.lost() == 0 && error < 0.01 + 4 / std::cbrt(double(simulation.model().particles()));
}

}  // namespace larmor::lab
