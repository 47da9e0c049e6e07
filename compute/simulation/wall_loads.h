#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "backend/backend.h"
#include "scene/model.h"
#include "scene/wall_faces.h"
#include "simulation/communicator.h"
#include "simulation/survey.h"
#include "support/archive.h"

namespace larmor {

/// What has arrived at one wall, summed over the ranks. Units are SI, or the scene's own.
struct WallLoad {
    /// The face whose load, less twice its error, is greatest; so one hit on a sliver is no peak.
    struct Peak {
        double density = 0;
        double error = 0;  ///< the face's own, with what chance adds to the highest of many
        double area = 0;
        Vec3d position{};

        /// Among faces this noisy, chance decides which is highest, and the true peak is likely lower.
        bool isNoisy() const { return error > 0.1 * density; }
    };

    double meanEnergy = 0;  ///< in eV; not a number before any hit
    double rate = 0, current = 0, power = 0;

    // Empty unless a source gives a flow, and the wall is enabled.
    PlacedMesh faces;
    std::vector<double> density, error;  ///< of each face, in W/m²; the error is one standard deviation
    Peak peak;
};

/// The sums that hits add to, in a back end's memory. Each life of a particle stands for its weight's share of its
/// source's flow, among the lives of that source that have had time to arrive.
class WallLoads {
public:
    /// `births` set the scale of an endless plane's faces.
    WallLoads(const Model& model, std::span<const Probe> births, Backend& backend, const Communicator& ranks,
              double now);

    /// `quanta` is the source's Weigher's.
    Deposit depositOf(const SourceSpec& source, double quanta) const;

    /// Starts the sums again from that time.
    void clear(double now);

    /// Every rank must take part in these.
    WallLoad read(std::size_t wall) const;
    void transfer(Archive& archive);

private:
    /// One source.
    struct Stream {
        double rate;  ///< particles a second; 0 with no flow
        double charge, mass;
        double meanWeight;
        Count particles;
        bool respawns;
        double turn;              ///< the least time from one birth of a particle to its next
        std::size_t agesAt = 0;   ///< in bytes, with a flow that respawns
        std::size_t facesAt = 0;  ///< in bytes, with a flow: its WallFaces, and then the sums of all the walls' faces

        bool keepsAges() const { return respawns && rate > 0; }
    };

    std::size_t sumsAt(std::size_t source, std::size_t wall) const;
    std::size_t faceSumsAt(const Stream& stream, std::size_t wall) const;
    std::size_t faceCount(std::size_t wall) const { return faces_[wall].mesh ? faces_[wall].mesh->count : 0; }
    std::size_t sumCount(std::size_t wall) const { return faceCount(wall) * groups_[wall]; }
    WallSums wallSumsOf(std::size_t source, std::size_t wall) const;
    AgeSums ageSumsOf(const Stream& stream, std::size_t row) const;
    /// For the count of a wall's hits or, given it, for their `energy`.
    double livesFor(const Stream& stream, std::size_t wall, std::optional<double> energy) const;
    void transferAges(Archive& archive, const std::string& group, const Stream& stream);
    std::vector<FaceSums> faceSumsOf(const Stream& stream, std::size_t wall, std::size_t first) const;
    void addFaces(const Stream& stream, std::size_t wall, double lives, WallLoad& load) const;
    void transferFaces(Archive& archive, const std::string& name, const Stream& stream, std::size_t wall);

    Backend& backend_;
    const Communicator& ranks_;
    double energyUnit_;
    double since_ = 0;
    std::vector<Stream> streams_;
    std::vector<PlacedMesh> faces_;  ///< for each wall
    std::vector<int> groups_;        ///< for each wall; see WallFaces
    std::size_t bytes_ = 0;
    std::unique_ptr<Buffer> memory_;
};

}  // namespace larmor
