#include "output/csv_writer.h"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "output/reported_particle.h"

namespace larmor {
namespace {

constexpr std::size_t rowsPerTask = 2048;

void appendState(fmt::memory_buffer& text, const Particle<double>& state, const Population& source,
                 const Model& model) {
    const Vec3d& x = state.x;
    const auto [v, energy] = motionOf(state, source, model);
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},{},{},{},{},{}"), x.x, x.y, x.z, v.x, v.y, v.z, energy);
}

void appendCell(fmt::memory_buffer& text, double value) {
    text.push_back(',');
    if (std::isfinite(value)) fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
}

}  // namespace

CsvWriter::CsvWriter(const std::filesystem::path& path, const Simulation& simulation, bool details,
                     std::optional<Checksum> earlier)
    : file_(path, earlier), simulation_(simulation) {
    if (details) observatory_.emplace(simulation.model(), simulation.plan());
    if (earlier && earlier->bytes > 0) return;
    file_.write(fmt::format("id,source,status,t,x,y,z,vx,vy,vz,energy{}{}\n",
                            details ? ",wall,mu,t0,x0,y0,z0,energy0,pitch0" : "",
                            simulation.model().weighted() ? ",weight" : ""));
}

void CsvWriter::write(std::span<const ParticleRow> rows) {
    std::vector<Line> lines(rows.size());
    std::ranges::transform(rows, lines.begin(), [](const ParticleRow& row) {
        return Line{row.id,    nameOf(row.status), row.time,
                    row.state, row.wall,           isLost(row.status) ? std::nullopt : std::optional(row.life)};
    });
    writeLines(lines);
}

void CsvWriter::writeHits(std::span<const Hit> hits) {
    constexpr std::array names{"absorbed", "reflected", "wrapped", "crossed"};
    std::vector<Line> lines(hits.size());
    std::ranges::transform(hits, lines.begin(), [&](const Hit& hit) {
        const char* fate =
            hit.wall < 0 ? nameOf(Status::OffMap) : names[std::size_t(simulation_.model().walls[hit.wall].action)];
        return Line{hit.id, fate, hit.time, hit.state, int(hit.wall), hit.life};
    });
    writeLines(lines);
}

void CsvWriter::writeLines(std::span<const Line> lines) {
    const bool weighted = simulation_.model().weighted();
    std::vector<fmt::memory_buffer> texts((lines.size() + rowsPerTask - 1) / rowsPerTask);
    tbb::parallel_for(std::size_t(0), texts.size(), [&](std::size_t task) {
        fmt::memory_buffer& text = texts[task];
        std::optional<Observatory> observatory = observatory_;
        for (const Line& line :
             lines.subspan(task * rowsPerTask, std::min(rowsPerTask, lines.size() - task * rowsPerTask))) {
            const Population& source = simulation_.sourceOf(line.id);
            fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},{},{},"), line.id, source.spec.index, line.status,
                           line.time);
            appendState(text, line.state, source, simulation_.model());
            if (observatory) {
                using enum Observable;
                const Birth birth = simulation_.birthOf(line.id, line.life);
                const Observation born = observatory->observe(source, birth.state, birth.time);
                appendCell(text, line.wall < 0 ? NAN : line.wall);
                appendCell(text, observatory->toShown(MagneticMoment) *
                                     observatory->observe(source, line.state, line.time)[MagneticMoment]);
                appendCell(text, birth.time);
                for (const Observable what : {X, Y, Z, Energy, Pitch})
                    appendCell(text, observatory->toShown(what) * born[what]);
            }
            if (weighted) appendCell(text, source.weightOf(line.id));
            text.push_back('\n');
        }
    });
    for (const fmt::memory_buffer& text : texts) file_.write({text.data(), text.size()});
}

}  // namespace larmor
