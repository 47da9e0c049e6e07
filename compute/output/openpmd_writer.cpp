#include <algorithm>
#include <map>
#include <numeric>

#include "formats/openpmd/file.h"
#include "output/openpmd_iteration.h"
#include "output/snapshot_folder.h"
#include "support/disk.h"
#include "support/error.h"
#include "support/output_file.h"

namespace larmor {
namespace {

namespace fs = std::filesystem;
using hdf5::Object;

double bytesOf(std::span<const Count> rows) {
    return OpenPmdIteration::bytesPerRow * std::accumulate(rows.begin(), rows.end(), 0.0);
}

std::string groupOf(Count step) {
    return "data/" + std::to_string(step);
}

/// Writes every snapshot straight into the series.
class DirectWriter final : public SeriesWriter {
public:
    DirectWriter(const fs::path& path, SeriesHeader header)
        : path_(path),
          header_(std::move(header)),
          file_(path),
          root_(createOpenPmdSeries(file_.workingPath(), path, header_)) {
        root_.addText(openpmd::sceneDataset, header_.scene);
    }

    void begin(const SnapshotMoment& moment, std::span<const Count> rows) override {
        requireRoom(file_.workingPath(), bytesOf(rows), path_);
        unfinished_ = moment.step;
        iteration_.emplace(root_, header_, moment, rows);
    }

    void write(std::span<const ParticleRow> rows) override { iteration_.value().write(rows); }

    void end() override {
        iteration_.value().finish();
        iteration_.reset();
        unfinished_.reset();
    }

    void commit() override {
        close();
        file_.commit();
    }

    fs::path keepIncomplete() override {
        close();
        return file_.keepIncomplete();
    }

private:
    void close() {
        iteration_.reset();
        if (unfinished_ && root_.find(groupOf(*unfinished_))) root_.remove(groupOf(*unfinished_));
        root_.close();
    }

    fs::path path_;
    SeriesHeader header_;
    OutputFile file_;
    Object root_;
    std::optional<Count> unfinished_;
    std::optional<OpenPmdIteration> iteration_;
};

/// A killed process can leave an open HDF5 file unreadable, so each snapshot has a file of its own until the commit.
/// Those are removed only after the series has taken its name: at any moment, a finished snapshot is in one or both.
class ResumableWriter final : public SeriesWriter {
public:
    ResumableWriter(const fs::path& path, SeriesHeader header)
        : path_(path), header_(std::move(header)), parts_(SnapshotFolder::partsOf(path)) {
        std::optional<Object> committed;
        for (const SnapshotMoment& moment : header_.earlier) {
            const bool inPart = holds(tryToOpen(parts_.fileOf(moment.step)), moment);
            if (!inPart && !committed) committed = tryToOpen(path);
            if (!inPart && !holds(committed, moment)) failToResume(path, parts_, moment.step);
            finished_.emplace(moment.step, inPart);
        }
        file_.emplace(path);
        parts_.create();
        parts_.prune([&](Count step) { return !finished_.contains(step); });
        syncToDisk(path.parent_path());
    }

    ~ResumableWriter() override {
        part_.reset();
        parts_.removeIfEmpty();
    }

    void begin(const SnapshotMoment& moment, std::span<const Count> rows) override {
        requireRoom(parts_.path(), bytesOf(rows), path_);
        part_.emplace(*this, moment, rows);
    }

    void write(std::span<const ParticleRow> rows) override { part_.value().iteration->write(rows); }

    void end() override {
        Part& part = part_.value();
        part.iteration->finish();
        part.iteration.reset();
        part.root.close();
        syncToDisk(part.file.workingPath());
        part.file.commit();
        syncToDisk(parts_.path());
        finished_[part.step] = true;
        part_.reset();
    }

    void commit() override {
        merge();
        file_->commit();
        syncToDisk(file_->workingPath().parent_path());
        parts_.prune([](Count) { return true; });
        parts_.removeIfEmpty();
    }

    fs::path keepIncomplete() override {
        merge();
        return file_->keepIncomplete();
    }

private:
    struct Part {
        Part(const ResumableWriter& writer, const SnapshotMoment& moment, std::span<const Count> rows)
            : step(moment.step),
              file(writer.parts_.fileOf(step)),
              root(createOpenPmdSeries(file.workingPath(), writer.path_, writer.header_)),
              iteration(std::in_place, root, writer.header_, moment, rows) {}

        Count step;
        OutputFile file;
        Object root;
        std::optional<OpenPmdIteration> iteration;
    };

    static std::optional<Object> tryToOpen(const fs::path& path) {
        try {
            return Object::openFile(path.string());
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    static bool holds(const std::optional<Object>& root, const SnapshotMoment& moment) {
        if (!root || root->text("software") != openpmd::softwareName) return false;
        const std::optional<Object> iteration = root->find(groupOf(moment.step));
        return iteration && iteration->number("time") == moment.time;
    }

    void merge() {
        part_.reset();
        Object root = createOpenPmdSeries(file_->workingPath(), path_, header_);
        root.addText(openpmd::sceneDataset, header_.scene);
        for (const auto& [step, inPart] : finished_) {
            const Object source = Object::openFile((inPart ? parts_.fileOf(step) : path_).string());
            root.child("data").addCopy(source.child(groupOf(step)));
        }
        root.close();
        syncToDisk(file_->workingPath());
    }

    fs::path path_;
    SeriesHeader header_;
    SnapshotFolder parts_;
    std::optional<OutputFile> file_;  ///< opened once resuming is known to work, as it empties a kept file
    std::map<Count, bool> finished_;  ///< for each step, whether it is in a part and not in the committed series
    std::optional<Part> part_;
};

}  // namespace

std::unique_ptr<SeriesWriter> makeOpenPmdWriter(const fs::path& path, const SeriesHeader& header) {
    requireOrdinaryFile(path);
    if (header.resumable || !header.earlier.empty()) return std::make_unique<ResumableWriter>(path, header);
    return std::make_unique<DirectWriter>(path, header);
}

}  // namespace larmor
