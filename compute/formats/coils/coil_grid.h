#pragma once

#include "formats/coils/coils.h"
#include "maps/field_map.h"

namespace larmor {

/// What the scene says about the grid.
struct CoilGridOptions {
    std::optional<Interval> r, z;
    std::optional<std::array<int, 3>> nodes;  ///< along r, along φ in one period, and along z
    bool apart = false;                       ///< each group has a grid of its own, so that it can be scaled
    bool wholeTurn = false;                   ///< and not one period

    bool operator==(const CoilGridOptions&) const = default;
};

/// The vector potential of each group of coils, summed once on a cylindrical grid over one period.
class CoilGrid {
public:
    CoilGrid(CoilSet coils, const CoilGridOptions& options, ImportReport& report, const ImportProgress& progress);

    const CoilSet& coils() const { return coils_; }

    /// With a scale for each group. It is of the potential.
    FieldMap mapOf(std::span<const double> scales) const;

    /// Says how far a map is from the sum itself.
    std::string errorOf(const FieldMap& map, std::span<const double> scales) const;

    /// Whether the sum with those scales has the periods that were mapped. The groups need not.
    bool hasPeriods(std::span<const double> scales) const;

private:
    /// As a FieldMap of a potential has them.
    struct Sampled {
        std::vector<Vec3d> nodes, onAxis;
    };

    void chooseAxes(const CoilGridOptions& options, ImportReport& report);
    void chooseTrialPoints();
    Sampled sampled(const CoilGroup& group, const std::function<void()>& sheetDone) const;

    CoilSet coils_;
    std::vector<CoilGroup> parts_;  ///< the groups, or all their coils as one
    FieldMap shape_{.cylindrical = true};
    std::vector<Sampled> values_;  ///< of each part; empty if it carries no current
    std::vector<Vec3d> trialPoints_;
    std::vector<std::vector<Vec3d>> trialFields_;  ///< of each part
};

}  // namespace larmor
