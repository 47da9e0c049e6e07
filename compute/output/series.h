#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernel/motion/particle.h"

namespace larmor {

struct SeriesSource {
    std::string name;  ///< the user's own text; two sources may share one
    double charge;
    double mass;
};

struct SnapshotMoment {
    Count step;
    double time;
};

/// What a file of particles says besides the particles.
struct SeriesHeader {
    std::string scene;  ///< as a scene file
    std::vector<SeriesSource> sources;
    bool normalized = false;
    double inverseC2 = 0;   ///< 0 in a classical scene
    double energyUnit = 1;  ///< energies are written as multiples of this
    double dt = 0;
    /// The process may be killed at any moment, and each finished snapshot must then still be there to go on from.
    bool resumable = false;
    /// The snapshots that a resumable run to the same file has finished, whether or not it went on to commit them.
    std::vector<SnapshotMoment> earlier;
    bool guidingCentres = false;
};

struct ParticleRow {
    Count id;
    unsigned source;
    Status status;
    double time;  ///< the snapshot's, or that of the loss
    Particle<double> state;
    double weight;
    Life life;
    int wall = -1;        ///< that absorbed it
    bool centre = false;  ///< the state is that of its guiding centre

    /// As openPMD and VTK files give it: each wall has a status of its own.
    int statusCode() const { return int(status) + (wall > 0 ? wall : 0); }
};

/// Streams snapshots of particles to a file. What stands under the file's name is replaced only by commit(); a writer
/// that ends without it leaves nothing behind, unless it is resumable or was told to keep its work.
class SeriesWriter {
public:
    SeriesWriter() = default;
    SeriesWriter(const SeriesWriter&) = delete;
    SeriesWriter& operator=(const SeriesWriter&) = delete;
    virtual ~SeriesWriter() = default;

    /// `rows` says how many of each source will follow. Any may be 0.
    virtual void begin(const SnapshotMoment& moment, std::span<const Count> rows) = 0;

    /// The next rows, in order of id, and so of source.
    virtual void write(std::span<const ParticleRow> rows) = 0;
    virtual void end() = 0;

    virtual void commit() = 0;

    /// Leaves the finished snapshots, readable, under another name, which it returns.
    virtual std::filesystem::path keepIncomplete() = 0;
};

// Both throw at once if the file cannot be written.
std::unique_ptr<SeriesWriter> makeOpenPmdWriter(const std::filesystem::path& path, const SeriesHeader& header);
std::unique_ptr<SeriesWriter> makeVtkWriter(const std::filesystem::path& path, const SeriesHeader& header);

}  // namespace larmor
