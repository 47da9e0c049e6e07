#include "output/csv_writer.h"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "support/text.h"

namespace larmor {
namespace {

constexpr double bytesPerRow = 170;  // seven numbers of 17 digits, and the short columns
constexpr Count rowsPerChunk = 1 << 16;
constexpr std::size_t rowsPerTask = 2048;

void appendRow(fmt::memory_buffer& text, Count id, const ParticleRecord& record, const Population& source,
               const Model& model, double time) {
    const bool alive = record.status == Status::Alive;
    const auto& [x, u] = record.state;
    const Vec3d v = model.relativistic ? velocity(u, model.inverseC2()) : u;
    const double perMass = model.relativistic ? kineticEnergyPerMass(u, model.inverseC2()) : dot(u, u) / 2;
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{}\n"), id, source.spec.index,
                   alive ? "alive" : "non-finite", alive ? time : record.lossTime, x.x, x.y, x.z, v.x, v.y, v.z,
                   source.mass / model.energyUnit() * perMass);
}

}  // namespace

CsvWriter::CsvWriter(const std::filesystem::path& path, double rows) : file_(path) {
    const std::optional<double> available = file_.freeBytes();
    if (available && rows * bytesPerRow > *available) {
        throw InputError({path.string()},
                         fmt::format("{:.3g} rows need about {}, past the limit of {} free on this disk; {} would fit",
                                     rows, withPrefix(rows * bytesPerRow, "B"), withPrefix(*available, "B"),
                                     counted(Count(*available / bytesPerRow), "row")));
    }
    file_.write("id,source,status,t,x,y,z,vx,vy,vz,energy\n");
}

void CsvWriter::writeSnapshot(Simulation& simulation, const std::function<void()>& betweenChunks) {
    const Model& model = simulation.model();
    const double time = simulation.time();
    for (const Population& source : model.sources) {
        const ParticleRange range = source.spec.range;
        for (Count first = range.first; first < range.end(); first += rowsPerChunk) {
            betweenChunks();
            std::vector<ParticleRecord> records(std::min(rowsPerChunk, range.end() - first));
            simulation.read(first, records);
            std::vector<fmt::memory_buffer> texts((records.size() + rowsPerTask - 1) / rowsPerTask);
            tbb::parallel_for(std::size_t(0), texts.size(), [&](std::size_t task) {
                for (std::size_t i = task * rowsPerTask; i < std::min((task + 1) * rowsPerTask, records.size()); ++i) {
                    appendRow(texts[task], first + Count(i), records[i], source, model, time);
                }
            });
            for (const fmt::memory_buffer& text : texts) file_.write({text.data(), text.size()});
            rows_ += std::ssize(records);
        }
    }
}

}  // namespace larmor
