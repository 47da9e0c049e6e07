#include "output/row_values.h"

#include "output/reported_particle.h"

namespace larmor {

std::vector<TableRow> tableRowsOf(std::span<const ParticleRow> particles) {
    std::vector<TableRow> rows(particles.size());
    std::ranges::transform(particles, rows.begin(), [](const ParticleRow& row) {
        return TableRow{row.id,    std::size_t(row.status),
                        row.time,  row.state,
                        row.wall,  isLost(row.status) ? std::nullopt : std::optional(row.life),
                        row.centre};
    });
    return rows;
}

std::vector<TableRow> tableRowsOf(std::span<const Hit> hits, const Model& model) {
    std::vector<TableRow> rows(hits.size());
    std::ranges::transform(hits, rows.begin(), [&](const Hit& hit) {
        const std::size_t status = hit.wall < 0
                                       ? std::size_t(Status::OffMap)
                                       : std::size_t(Status::Absorbed) + std::size_t(model.walls[hit.wall].action);
        return TableRow{hit.id, status, hit.time, hit.state, int(hit.wall), hit.life};
    });
    return rows;
}

RowValues::RowValues(const Simulation& simulation, bool details, bool ofHits)
    : simulation_(&simulation),
      wall_(details || ofHits),
      centres_(simulation.model().guidingCentres && !ofHits),
      weighted_(simulation.model().weighted()) {
    if (details) observatory_.emplace(simulation.model(), simulation.plan());
}

std::vector<std::string> RowValues::names() const {
    std::vector<std::string> all{"t", "x", "y", "z", "vx", "vy", "vz", "energy"};
    if (wall_) all.emplace_back("wall");
    if (observatory_) all.insert(all.end(), {"mu", "t0", "x0", "y0", "z0", "energy0", "pitch0"});
    if (centres_) all.emplace_back("centre");
    if (weighted_) all.emplace_back("weight");
    return all;
}

std::span<const double> RowValues::of(const TableRow& row) {
    const Population& source = simulation_->sourceOf(row.id);
    const Vec3d& x = row.state.x;
    const auto [v, energy] = motionOf(row.state, source, simulation_->model());
    values_ = {row.time, x.x, x.y, x.z, v.x, v.y, v.z, energy};
    if (wall_) values_.push_back(row.wall < 0 ? NAN : row.wall);
    if (observatory_) {
        using enum Observable;
        const Birth birth = simulation_->birthOf(row.id, row.life);
        const Observation born = observatory_->observe(source, birth.state, birth.time);
        values_.push_back(observatory_->toShown(MagneticMoment) *
                          observatory_->observe(source, row.state, row.time)[MagneticMoment]);
        values_.push_back(birth.time);
        for (const Observable what : {X, Y, Z, Energy, Pitch})
            values_.push_back(observatory_->toShown(what) * born[what]);
    }
    if (centres_) values_.push_back(row.centre ? 1 : 0);
    if (weighted_) values_.push_back(source.weightOf(row.id));
    return values_;
}

}  // namespace larmor
