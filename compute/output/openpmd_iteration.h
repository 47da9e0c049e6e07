#pragma once

#include <array>
#include <optional>

#include "formats/hdf5/hdf5.h"
#include "output/series.h"

namespace larmor {

/// Makes a series with no iterations yet, and returns its root. The scene is left to the caller.
hdf5::Object createOpenPmdSeries(const std::filesystem::path& path, const std::filesystem::path& shownName,
                                 const SeriesHeader& header);

/// Writes one snapshot into a series, a species at a time.
class OpenPmdIteration {
public:
    static constexpr double bytesPerRow = 9 * 8 + 2;

    OpenPmdIteration(const hdf5::Object& root, const SeriesHeader& header, const SnapshotMoment& moment,
                     std::span<const Count> rows);

    void write(std::span<const ParticleRow> rows);
    void finish();

private:
    struct Species {
        hdf5::Object group;
        hdf5::Object id, status;
        std::vector<hdf5::Object> reals;  ///< position, momentum, weighting and time
        std::optional<hdf5::Object> centre;
        std::array<double, 3> low, high;
        Count written = 0;
    };

    void advanceTo(std::size_t source);
    void openSpecies();
    void closeSpecies();
    void append(std::span<const ParticleRow> rows);

    const SeriesHeader& header_;
    std::vector<Count> rows_;
    std::vector<std::string> names_;
    std::optional<hdf5::Object> particles_;
    std::size_t source_ = 0;
    std::optional<Species> species_;  ///< of `source_`
};

}  // namespace larmor
