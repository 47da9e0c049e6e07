#include "tracing/picked_orbit.h"
#include "diagnostics/columns.h"

#include <fmt/format.h>

namespace larmor {

PickedOrbit::PickedOrbit(Simulation& simulation, Count id) : simulation_(simulation), id_(id) {
    constexpr Count recalled = 20'000;
    beforeSteps();
    OrbitFollower(simulation).recall(id, record_, recalled, std::bind_front(&PickedOrbit::add, this));
}

void PickedOrbit::beforeSteps() {
    if (std::exchange(epoch_, simulation_.epoch()) != simulation_.epoch()) {
        observatory_.emplace(simulation_.model(), simulation_.plan());
        sampler_.emplace(simulation_.model());
    }
    simulation_.read(id_, {&record_, 1});
}

void PickedOrbit::afterSteps(Count steps) {
    OrbitFollower(simulation_).retrace(id_, record_, steps, std::bind_front(&PickedOrbit::add, this));
    simulation_.read(id_, {&record_, 1});
}

void PickedOrbit::add(const OrbitPoint& point) {
    const Population& source = simulation_.sourceOf(id_);
    const double inverseC2 = simulation_.model().inverseC2();
    const FieldValue field = sampler_->at(point.state.x, point.time);
    const Vec3d force = source.mass * field.acceleration(source) +
                        source.charge * cross(velocity(point.state.u, inverseC2), field.magnetic);
    // The centre of curvature across B, for a particle whose steady drift has been taken out: γm F⊥/(qB)².
    const Vec3d turning = source.charge * field.magnetic;
    const double mass = source.mass / inverseGamma(point.state.u, inverseC2);
    const Vec3d centre = point.state.x + (mass / dot(turning, turning)) * across(force, unit(turning));
    moments_.push_back({point, observatory_->observe(source, point.state, point.time), centre, force});
    if (moments_.size() > pickedStepLimit) moments_.pop_front();
}

Table PickedOrbit::history(std::span<const Observable> columns, std::size_t rows) const {
    Table table{.title = fmt::format("Particle {}", id_), .columns = {columnOf(Observable::Time, *observatory_)}};
    for (const Observable what : columns) table.columns.push_back(columnOf(what, *observatory_));
    table.valueLabel = table.columns.back().label;
    const std::size_t stride = (moments_.size() - 1) / rows + 1;
    for (std::size_t i = (moments_.size() - 1) % stride; i < moments_.size(); i += stride) {
        table.values.push_back(moments_[i].time);
        for (const Observable what : columns)
            table.values.push_back(observatory_->toShown(what) * moments_[i].seen[what]);
    }
    return table;
}

Table PickedOrbit::orbit() const {
    using enum Observable;
    Table table = history(std::array{X, Y, Z, Vx, Vy, Vz, Energy, Pitch, MagneticMoment, FieldStrength});
    const Table plain = table;
    for (const char* name : {"gyroradius", "guiding_x", "guiding_y", "guiding_z"})
        table.columns.push_back({name, name, plain.columns[1].unit});
    table.values.clear();
    for (std::size_t row = 0; row < plain.rows(); ++row) {
        for (std::size_t column = 0; column < plain.columns.size(); ++column)
            table.values.push_back(plain.at(row, column));
        const Vec3d& centre = moments_[row].guidingCentre;
        table.values.insert(table.values.end(), {moments_[row].gyroradius(), centre.x, centre.y, centre.z});
    }
    return table;
}

}  // namespace larmor
