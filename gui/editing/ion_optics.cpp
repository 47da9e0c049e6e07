#include "editing/ion_optics.h"

#include <fmt/format.h>

#include "scene/forms.h"
#include "support/text.h"

namespace larmor {
namespace {

struct Line {
    double bore = 0.01;
    Interval span{HUGE_VAL, -HUGE_VAL};  ///< of the electrodes, along z

    explicit Line(const Model& model) {
        for (const std::size_t index : model.electrodes ? model.electrodes->walls : std::vector<std::size_t>()) {
            const model::Wall& wall = model.walls[index];
            if (wall.bore == 0) continue;
            bore = wall.bore;
            span = {std::min(span.low, wall.center.z - wall.extent), std::max(span.high, wall.center.z + wall.extent)};
        }
    }

    bool isEmpty() const { return span.low > span.high; }
};

Entry entryOf(const Model& model, double value, const std::string& unit) {
    return {fmt::format("{:g}{}", value, model.normalized ? "" : " " + unit)};
}

Entry lengthOf(const Model& model, double metres) {
    return entryOf(model, model.normalized ? metres : 1000 * metres, "mm");
}

}  // namespace

Thing addElectrode(Scene& scene, const Model& model, const std::string& shape) {
    const Line line(model);
    const bool isTube = shape == "tube";
    const double half = isTube ? 1.5 * line.bore : 0, gap = isTube ? line.bore / 5 : line.bore;
    Form form = wallForms().kind(shape).with(
        {{"center", {{"0"}, {"0"}, lengthOf(model, line.isEmpty() ? 0 : line.span.high + gap + half)}},
         {"radius", {lengthOf(model, isTube ? line.bore : 3 * line.bore)}},
         {isTube ? "length" : "hole", {lengthOf(model, isTube ? 2 * half : line.bore)}}});
    // The equipotentials say the same more clearly.
    if (!model.electrodes && scene.fields.empty()) scene.view.fieldLines = ShownFields::None;
    scene.walls.push_back({.shape = form, .role = WallRole::Obstacle, .voltage = entryOf(model, 0, "V")});
    return {"wall", scene.walls.size() - 1};
}

Thing addBeam(Scene& scene, const Model& model) {
    constexpr double volts = 1000;
    const Line line(model);
    const double start = (line.isEmpty() ? 0 : line.span.low) - 2 * line.bore;
    const double end = (line.isEmpty() ? 0 : line.span.high) + 8 * line.bore;
    const double speed =
        std::sqrt(2 * volts * (model.normalized ? 1 : constants::elementaryCharge / constants::protonMass));
    Source source = model.normalized ? Source{.charge = {"1"}, .mass = {"1"}} : Source{.species = {"proton"}};
    source.count = {"20000"};
    source.position = positionForms().kind("disc").with(
        {{"radius", {lengthOf(model, 0.3 * line.bore)}}, {"center", {{"0"}, {"0"}, lengthOf(model, start)}}});
    source.velocity = velocityForms().kind("beam").with({{"energy", {entryOf(model, volts, "eV")}}});
    source.emitOver = {withPrefix((end - start) / speed, model.normalized ? "" : "s")};
    source.respawn = true;
    scene.sources.push_back(source);
    scene.walls.push_back({.name = fmt::format("screen {}", scene.sources.size()),
                           .shape = wallForms().kind("plane").with({{"center", {{"0"}, {"0"}, lengthOf(model, end)}},
                                                                    {"radius", {lengthOf(model, 3 * line.bore)}}})});
    return {"source", scene.sources.size() - 1};
}

}  // namespace larmor
