#include "output/particle_output.h"

#include <fmt/format.h>

#include "output/snapshot_folder.h"
#include "scene/writer.h"
#include "support/disk.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace larmor {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view sidecarMark = "# Written by Larmor ";

bool takesSidecars(const std::string& path) {
    return seriesFormatOf(path) == SeriesFormat::Csv && !isSpecialFile(path) && !fs::is_symlink(path);
}

/// An earlier run's sidecar may be replaced, but not a scene that happens to have its name.
void requireOwnSidecar(const std::string& path) {
    std::error_code ignored;
    const std::string sidecar = path + ".toml";
    if (!fs::is_regular_file(sidecar, ignored)) return;
    if (MappedFile(sidecar).bytes().starts_with(sidecarMark) &&
        (fs::path(path).has_extension() || fs::exists(path, ignored)))
        return;
    throw InputError(
        {sidecar}, fmt::format("the scene that is saved beside {} would replace this file; choose another name", path));
}

/// With all that was "auto" in the numbers decided, so that it runs the same again. Steps that the
/// particles choose must stay theirs.
std::string sceneAsRun(const Simulation& simulation) {
    Scene scene = simulation.scene();
    if (!simulation.plan().choosesSteps) scene.run.dt = {fmt::format("{}", simulation.plan().dt)};
    scene.run.precision = simulation.float64() ? Precision::Float64 : Precision::Float32;
    return std::string(sidecarMark) + LARMOR_VERSION "\n" + writeScene(scene);
}

SeriesHeader headerOf(const Simulation& simulation, const std::optional<OutputProgress>& earlier) {
    const Model& model = simulation.model();
    SeriesHeader header{
        sceneAsRun(simulation), {}, model.normalized, model.inverseC2(), model.energyUnit(), simulation.plan().dt,
        earlier.has_value()};
    for (const Population& source : model.sources) {
        const Source& typed = simulation.scene().sources[source.spec.index];
        header.sources.push_back({typed.name.empty() ? typed.species.text : typed.name, source.charge, source.mass});
    }
    header.guidingCentres = model.guidingCentres;
    if (earlier) header.earlier = earlier->snapshots;
    return header;
}

}  // namespace

SeriesFormat seriesFormatOf(const std::string& path) {
    const std::string extension = fs::path(path).extension();
    if (extension.empty() || equalIgnoringCase(extension, ".csv")) return SeriesFormat::Csv;
    if (equalIgnoringCase(extension, ".h5") || equalIgnoringCase(extension, ".hdf5")) return SeriesFormat::OpenPmd;
    if (equalIgnoringCase(extension, ".pvd")) return SeriesFormat::Vtk;
    throw InputError({path}, fmt::format("Larmor writes .csv, .h5 (openPMD) or .pvd (VTK), not {}", extension));
}

void OutputProgress::transfer(Archive& archive) {
    archive.table("output/snapshots", snapshots, [](SnapshotMoment& moment, const auto& member) {
        member("step", moment.step);
        member("time", moment.time);
    });
    archive("output/rows", rows);
    archive("output/bytes", text.bytes);
    archive("output/crc", text.crc);
}

void planParticleOutput(FilePlan& plan, const std::string& path, const OutputChoice& choice) {
    if (path.empty()) return;
    plan.writes(path, "the output");
    const SeriesFormat format = seriesFormatOf(path);
    if (format == SeriesFormat::OpenPmd) SnapshotFolder::partsOf(path).addTo(plan);
    if (format == SeriesFormat::Vtk) {
        SnapshotFolder::waitingDataOf(path).addTo(plan);
        SnapshotFolder::dataOf(path).addTo(plan);
    }
    if (!takesSidecars(path)) return;
    requireOwnSidecar(path);
    plan.writes(path + ".toml", "the scene that is saved beside the output");
    if (choice.details) plan.writes(path + ".limiter.csv", "the limiter that is saved beside the output");
}

ParticleOutput::ParticleOutput(Simulation& simulation, const std::string& path, const OutputChoice& choice,
                               Count snapshots, const std::optional<OutputProgress>& earlier)
    : simulation_(simulation),
      path_(path),
      format_(seriesFormatOf(path)),
      choice_(choice),
      chosen_(choice.subset.among(simulation.model().particles())),
      progress_(earlier.value_or(OutputProgress())) {
    if (choice.details && format_ != SeriesFormat::Csv) throw InputError({"--details"}, "only a .csv file takes these");
    if (!simulation.ranks().leads()) return;
    checkRoom(snapshots - std::ssize(progress_.snapshots), earlier.has_value());
    if (format_ == SeriesFormat::Csv) {
        writer_ = std::make_unique<CsvWriter>(path, simulation, RowValues(simulation, choice.details),
                                              earlier ? std::optional(earlier->text) : std::nullopt);
    } else {
        writer_ =
            (format_ == SeriesFormat::OpenPmd ? makeOpenPmdWriter : makeVtkWriter)(path, headerOf(simulation, earlier));
    }
}

ParticleOutput::ParticleOutput(Simulation& simulation, const OutputChoice& choice, std::unique_ptr<SeriesWriter> writer)
    : simulation_(simulation),
      format_(SeriesFormat::Csv),
      choice_(choice),
      chosen_(choice.subset.among(simulation.model().particles())),
      writer_(std::move(writer)) {}

void ParticleOutput::checkRoom(Count snapshots, bool resumable) const {
    std::error_code error;
    const auto available = double(fs::space(fs::absolute(path_).parent_path(), error).available);
    if (error || isSpecialFile(path_)) return;
    constexpr double textBytes = 170;  // seven numbers of 17 digits, and the short columns
    constexpr double binaryBytes = 100;
    constexpr double speciesBytes = 25e3;  // HDF5's groups and attributes
    constexpr double fileBytes = 8192;     // a heading, and the rest of the disk's last block
    const double rowBytes = format_ != SeriesFormat::Csv ? binaryBytes : (choice_.details ? 2 : 1) * textBytes;
    double rows = 0;
    for (const IdSeries& ids : chosen_) rows += choice_.onlyLost ? 0 : double(ids.count);  // losses are not known yet
    double each = rows * rowBytes;
    if (format_ == SeriesFormat::Vtk) each += fileBytes;
    if (format_ == SeriesFormat::OpenPmd) {
        each += speciesBytes * double(simulation_.model().sources.size());
        if (resumable) each = 2 * each + fileBytes;  // the parts stay until they are merged
    }
    if (double(snapshots) * each <= available) return;
    throw InputError(
        {path_}, fmt::format("{:.3g} rows in {} need about {}, past the limit of {} free on this disk; {} would fit",
                             double(snapshots) * rows, counted(snapshots, "snapshot"),
                             withPrefix(double(snapshots) * each, "B"), withPrefix(available, "B"),
                             each <= available ? counted(Count(available / each), "snapshot")
                                               : counted(Count(available / rowBytes), "row")));
}

void ParticleOutput::forEachChunk(const std::function<void(double)>& progress,
                                  const std::function<void(std::span<const ParticleRow>)>& take) {
    constexpr Count rowsPerChunk = 1 << 16;
    std::vector<ParticleRow> rows;
    for (const IdSeries& ids : chosen_) {
        for (Count done = 0; done < ids.count; done += rowsPerChunk) {
            progress(double(ids[done]) / double(simulation_.model().particles()));
            std::vector<ParticleRecord> records(std::min(rowsPerChunk, ids.count - done));
            simulation_.read(ids[done], records, ids.stride);
            rows.clear();
            for (Count i = 0; i < std::ssize(records) && writer_; ++i) {
                const auto& [state, lossTime, status, life, wall, pace, centreStep] = records[i];
                if (choice_.onlyLost && !isLost(status)) continue;
                const Count id = ids[done + i];
                const Population& source = simulation_.sourceOf(id);
                rows.push_back({id, source.spec.index, status, hasEnded(status) ? lossTime : simulation_.time(), state,
                                source.weightOf(id), life, wall, centreStep > 0});
            }
            take(rows);
        }
    }
}

std::vector<Count> ParticleOutput::rowsOfEachSource(const std::function<void(double)>& progress) {
    std::vector<Count> counts(simulation_.model().sources.size());
    if (!choice_.onlyLost) {
        for (const Population& source : simulation_.model().sources) {
            for (const IdSeries& ids : chosen_) counts[source.spec.index] += ids.within(source.spec.range).count;
        }
    } else if (format_ != SeriesFormat::Csv) {
        forEachChunk(progress, [&](std::span<const ParticleRow> rows) {
            for (const ParticleRow& row : rows) ++counts[row.source];
        });
    }
    return counts;
}

void ParticleOutput::writeSnapshot(const std::function<void(double)>& progress) {
    const SnapshotMoment moment{simulation_.step(), simulation_.time()};
    const std::vector<Count> counts = rowsOfEachSource(progress);
    if (writer_) writer_->begin(moment, counts);
    forEachChunk(progress, [&](std::span<const ParticleRow> rows) {
        if (writer_) writer_->write(rows);
        progress_.rows += std::ssize(rows);
    });
    if (writer_) writer_->end();
    progress_.snapshots.push_back(moment);
}

OutputProgress ParticleOutput::secure() {
    if (auto* text = dynamic_cast<CsvWriter*>(writer_.get())) progress_.text = text->file().secure();
    return progress_;
}

void ParticleOutput::commit() {
    if (!writer_) return;
    writer_->commit();
    if (!takesSidecars(path_)) return;
    saveWholeFile(path_ + ".toml", sceneAsRun(simulation_));
    if (const Profile* limiter = simulation_.model().limiter(); limiter != nullptr && choice_.details) {
        std::string text = "r,z\n";
        for (const auto& [r, z] : std::span(limiter->corner, limiter->corners)) text += fmt::format("{},{}\n", r, z);
        saveWholeFile(path_ + ".limiter.csv", text);
    }
}

std::string ParticleOutput::abandon() {
    const bool text = format_ == SeriesFormat::Csv;
    const Count kept = text ? progress_.rows : std::ssize(progress_.snapshots);
    if (!writer_ || kept == 0) return "nothing was written";
    return fmt::format("{} kept in {}", counted(kept, text ? "row" : "snapshot"), writer_->keepIncomplete().string());
}

}  // namespace larmor
