#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "output/snapshot_folder.h"
#include "output/vtk_snapshot.h"
#include "support/disk.h"

namespace larmor {
namespace {

namespace fs = std::filesystem;

std::string xmlEscaped(std::string_view text) {
    std::string result;
    for (const char c : text) {
        const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
        result += special ? fmt::format("&#{};", int(c)) : std::string(1, c);
    }
    return result;
}

/// Snapshots wait in F.incomplete_data, so that an earlier series stays whole until the commit moves them to F_data.
/// A move is atomic: at any moment, a finished snapshot is in one folder or the other.
class VtkWriter final : public SeriesWriter {
public:
    VtkWriter(const fs::path& path, SeriesHeader header)
        : path_(path),
          header_(std::move(header)),
          working_(SnapshotFolder::waitingDataOf(path)),
          final_(SnapshotFolder::dataOf(path)),
          keep_(header_.resumable || !header_.earlier.empty()) {
        if (std::ranges::any_of(path.stem().string(), [](unsigned char c) { return c < ' '; }))
            failToWrite(path, "XML cannot hold the control character in this name");
        std::error_code ignored;
        if (fs::exists(final_.path(), ignored) &&
            (!fs::is_directory(final_.path(), ignored) || ::access(final_.path().c_str(), W_OK) != 0))
            failToWrite(final_.path(), "it is not a folder that can be written to");
        for (const auto& [step, time] : header_.earlier) {
            const bool waiting = VtkSnapshot::isSnapshot(working_.fileOf(step), step, time);
            if (!waiting && !VtkSnapshot::isSnapshot(final_.fileOf(step), step, time))
                failToResume(path, working_, step);
            finished_[step] = {time, waiting};
        }
        index_.emplace(path);
        working_.create();
        working_.prune([&](Count step) { return !finished_.contains(step); });
        if (header_.resumable) syncToDisk(path.parent_path());
    }

    ~VtkWriter() override {
        snapshot_.reset();
        if (!keep_) working_.prune([](Count) { return true; });
        working_.removeIfEmpty();
    }

    void begin(const SnapshotMoment& moment, std::span<const Count> rows) override {
        moment_ = moment;
        snapshot_.emplace(working_.fileOf(moment.step), header_, moment,
                          std::accumulate(rows.begin(), rows.end(), Count(0)));
    }

    void write(std::span<const ParticleRow> rows) override { snapshot_.value().write(rows); }

    void end() override {
        snapshot_.value().commit(header_.resumable);
        snapshot_.reset();
        finished_[moment_.step] = {moment_.time, true};
    }

    void commit() override {
        snapshot_.reset();
        // The index comes first, since it is the last thing that a full disk can stop.
        writeIndex([&](Count step) { return final_.path().filename() / final_.fileOf(step).filename(); });
        final_.create();
        for (auto& [step, snapshot] : finished_) {
            std::error_code error;
            if (snapshot.waiting) fs::rename(working_.fileOf(step), final_.fileOf(step), error);
            if (error) failToWrite(final_.fileOf(step), error.message());
            snapshot.waiting = false;
        }
        if (header_.resumable) syncToDisk(final_.path());
        index_->commit();
        if (header_.resumable) syncToDisk(path_.parent_path());
        final_.prune([&](Count step) {
            return !finished_.contains(step) && VtkSnapshot::isSnapshot(final_.fileOf(step), step, std::nullopt);
        });
        working_.prune([](Count) { return true; });
        working_.removeIfEmpty();
    }

    fs::path keepIncomplete() override {
        snapshot_.reset();
        const fs::path home = fs::absolute(index_->workingPath()).parent_path();
        writeIndex([&](Count step) {
            return fs::proximate((finished_.at(step).waiting ? working_ : final_).fileOf(step), home);
        });
        keep_ = true;
        return index_->keepIncomplete();
    }

private:
    struct Finished {
        double time;
        bool waiting;  ///< in the working folder
    };

    void writeIndex(const std::function<fs::path(Count)>& nameOf) const {
        std::ofstream index(index_->workingPath(), std::ios::binary);
        index << "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
        for (const auto& [step, snapshot] : finished_) {
            index << fmt::format("<DataSet timestep=\"{}\" part=\"0\" file=\"{}\"/>\n", snapshot.time,
                                 xmlEscaped(nameOf(step).generic_string()));
        }
        index << "</Collection>\n</VTKFile>\n";
        index.close();
        if (!index) failToWrite(path_, std::generic_category().message(errno));
        if (header_.resumable) syncToDisk(index_->workingPath());
    }

    fs::path path_;
    SeriesHeader header_;
    SnapshotFolder working_, final_;
    bool keep_;
    std::optional<OutputFile> index_;  ///< opened once resuming is known to work, as it empties a kept file
    std::map<Count, Finished> finished_;
    SnapshotMoment moment_{};
    std::optional<VtkSnapshot> snapshot_;
};

}  // namespace

std::unique_ptr<SeriesWriter> makeVtkWriter(const fs::path& path, const SeriesHeader& header) {
    requireOrdinaryFile(path);
    return std::make_unique<VtkWriter>(path, header);
}

}  // namespace larmor
