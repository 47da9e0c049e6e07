#include "output/csv_writer.h"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include "output/reported_particle.h"

namespace larmor {
namespace {

constexpr std::size_t rowsPerTask = 2048;

void appendCell(fmt::memory_buffer& text, double value) {
    text.push_back(',');
    if (std::isfinite(value)) fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
}

}  // namespace

CsvWriter::CsvWriter(const std::filesystem::path& path, const Simulation& simulation, RowValues values,
                     std::optional<Checksum> earlier)
    : file_(path, earlier), simulation_(simulation), values_(std::move(values)) {
    if (!earlier || earlier->bytes == 0)
        file_.write(fmt::format("id,source,status,{}\n", fmt::join(values_.names(), ",")));
}

void CsvWriter::write(std::span<const ParticleRow> rows) {
    writeRows(tableRowsOf(rows));
}

void CsvWriter::writeHits(std::span<const Hit> hits) {
    writeRows(tableRowsOf(hits, simulation_.model()));
}

void CsvWriter::writeRows(std::span<const TableRow> rows) {
    std::vector<fmt::memory_buffer> texts((rows.size() + rowsPerTask - 1) / rowsPerTask);
    tbb::parallel_for(std::size_t(0), texts.size(), [&](std::size_t task) {
        fmt::memory_buffer& text = texts[task];
        RowValues values = values_;
        for (const TableRow& row :
             rows.subspan(task * rowsPerTask, std::min(rowsPerTask, rows.size() - task * rowsPerTask))) {
            fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},{}"), row.id,
                           simulation_.sourceOf(row.id).spec.index, statusNames[row.status]);
            for (const double value : values.of(row)) appendCell(text, value);
            text.push_back('\n');
        }
    });
    for (const fmt::memory_buffer& text : texts) file_.write({text.data(), text.size()});
}

}  // namespace larmor
