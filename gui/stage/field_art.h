#pragma once

#include "simulation/simulation.h"
#include "support/stopwatch.h"
#include "view/picture.h"

namespace larmor {

/// The field lines, the equipotentials and the slice of a scene, worked out again when the fields or the region change.
class FieldArt {
public:
    /// In the window, what changes at every frame takes no more than a fifth of the time.
    void update(const Simulation& simulation, const std::vector<model::Solid>& solids, const Sphere& region,
                const Scenery& shown);

    /// Whether another update would keep within that share.
    bool hasRested() const { return sinceUpdate_.seconds() >= 4 * cost_; }

    /// Adds the keys to its colours.
    void describe(Lettering& words) const;

    /// Adds the lines and the arrows to `ribbons`, and the slice to the picture.
    void addTo(Picture& picture, Ribbons& ribbons) const;

private:
    struct Inputs {
        int epoch = 0;
        ShownFields lines{};
        Sliced slice{};
        Count lineCount = 0;
        Axis axis{};
        double sliceAt = 0;
        std::vector<model::Wall> stops;
        int side = 0;
        bool equipotentials = false;

        bool operator==(const Inputs&) const = default;
    };

    void traceLines(const Model& model);
    void traceEquipotentials(const Model& model);
    void cutSlice(const Model& model);
    void addLine(Ribbons& ribbons, const FieldLine& line, const QColor& color, const Camera& camera) const;
    void addSliceArrows(Ribbons& ribbons, const QColor& color) const;

    Inputs inputs_;
    Sphere region_{};
    Patch patch_{};
    double time_ = 0;
    bool arrows_ = true;
    Stopwatch sinceUpdate_;
    double cost_ = 0;

    std::array<std::vector<FieldLine>, 2> lines_;  ///< of B, and of E
    std::vector<FieldLine> equipotentials_;
    double spacing_ = 0;  ///< between those, in volts
    std::shared_ptr<const Slice> slice_;
    std::vector<Vec3d> sliceField_;
    ColorScale sliceScale_;
    Interval strengths_{HUGE_VAL, 0};  ///< only ever widens, so that a colour keeps its meaning
};

}  // namespace larmor
