#include "script/edited_scene.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "formats/tables/tables.h"
#include "scene/file_keys.h"
#include "scene/loader.h"
#include "scene/measures.h"
#include "scene/quantities.h"
#include "scene/reader.h"
#include "scene/writer.h"
#include "support/input_file.h"
#include "support/text.h"

namespace larmor {
namespace {

std::string shapeText(const std::vector<std::size_t>& shape) {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

Vec3d rowOf(const NumberArray& array, std::size_t row) {
    return {array.values[3 * row], array.values[3 * row + 1], array.values[3 * row + 2]};
}

std::vector<double> planesOf(const NumberArray& axis, std::size_t index, bool isRadius) {
    const std::string name = fmt::format("axes[{}]", index);
    checkArray(name, axis, {axis.values.size()});
    if (axis.values.size() < 2) throw InputError({name}, "an axis needs at least two values");
    if (isRadius && axis.values[0] < 0) throw InputError({name}, "r is negative; two axes are r and z");
    if (const auto flat = std::ranges::adjacent_find(axis.values, std::greater_equal()); flat != axis.values.end())
        throw InputError({name}, fmt::format("row {} is not above the one before it", flat - axis.values.begin() + 1));
    return {axis.values.begin(), axis.values.end()};
}

/// From the last axis fastest to the first.
std::vector<Vec3d> nodesOf(const std::string& name, const std::optional<NumberArray>& field,
                           std::vector<std::size_t> shape) {
    if (!field) return {};
    const std::size_t across = shape.front(), middle = shape.size() == 3 ? shape[1] : 1, up = shape.back();
    shape.push_back(3);
    checkArray(name, *field, shape);
    std::vector<Vec3d> nodes(across * middle * up);
    for (std::size_t node = 0; node < nodes.size(); ++node)
        nodes[node] = rowOf(*field, (node % across * middle + node / across % middle) * up + node / (across * middle));
    return nodes;
}

}  // namespace

void checkArray(const std::string& name, const NumberArray& array, const std::vector<std::size_t>& shape) {
    if (array.shape != shape)
        throw InputError({name},
                         fmt::format("expected the shape {}, not {}", shapeText(shape), shapeText(array.shape)));
    const auto wrong = std::ranges::find_if(array.values, [](double value) { return !std::isfinite(value); });
    if (wrong == array.values.end()) return;
    std::vector<std::size_t> row(shape.size());
    for (std::size_t axis = shape.size(), rest = wrong - array.values.begin(); axis-- > 0; rest /= shape[axis])
        row[axis] = rest % shape[axis];
    if (row.size() > 1) row.pop_back();
    throw InputError({name}, fmt::format("row {} holds {}", row.size() == 1 ? std::to_string(row[0]) : shapeText(row),
                                         std::isnan(*wrong) ? "NaN" : "an infinity"));
}

EditedScene::EditedScene(std::string text, std::string name, const std::vector<std::string>& assignments)
    : text_(std::move(text)), name_(std::move(name)) {
    set(assignments);
}

EditedScene EditedScene::open(const std::string& name, const std::vector<std::string>& assignments) {
    if (const auto builtIn = builtInSceneNamed(name)) return {builtInSceneText(*builtIn), *builtIn, assignments};
    const Scene loaded = loadScene(name, assignments);  // so that an error is the command line's
    std::error_code ignored;
    if (isDataFile(name) || !std::filesystem::is_regular_file(name, ignored)) return fromText(writeScene(loaded));
    // By its whole path, since the program may change its working folder.
    return {decoded(readWholeFile(name, sceneBytesLimit)), std::filesystem::absolute(name), assignments};
}

EditedScene EditedScene::fromText(const std::string& text, const std::vector<std::string>& assignments) {
    return {text, "scene", assignments};
}

void EditedScene::set(const std::vector<std::string>& assignments) {
    std::vector<std::string> all = assignments_;
    all.insert(all.end(), assignments.begin(), assignments.end());
    scene_ = readScene(text_, name_, all);
    assignments_ = std::move(all);
    // Paths have now been taken from the working folder, and a loop must not grow slower.
    constexpr std::size_t mostAssignments = 16;
    bool hasLoosePaths = false;
    changePaths(scene_, [&](const std::string& path) {
        hasLoosePaths = !std::filesystem::path(name_).is_absolute();
        return path;
    });
    if (hasLoosePaths || assignments_.size() > mostAssignments) {
        text_ = writeScene(scene_);
        assignments_.clear();
    }
    dropUnusedArrays();
}

void EditedScene::rewrite(const Scene& scene) {
    std::string text = writeScene(scene);
    scene_ = readScene(text, name_);
    text_ = std::move(text);
    assignments_.clear();
    dropUnusedArrays();
}

void EditedScene::dropUnusedArrays() {
    std::vector<std::shared_ptr<const HeldArrays>> used;
    const auto keep = [&](const auto& owner) {
        const std::string path = entryIn(owner.file, "path").text;
        const auto own = std::ranges::find(held_, path, &HeldArrays::path);
        if (own != held_.end()) used.push_back(*own);
    };
    std::ranges::for_each(scene_.fields, keep);
    std::ranges::for_each(scene_.sources, keep);
    held_ = std::move(used);
}

std::string EditedScene::setParticles(std::size_t source, const NumberArray& position, const NumberArray& velocity,
                                      const std::optional<NumberArray>& weight, const std::optional<NumberArray>& time,
                                      const std::optional<NumberArray>& centre) {
    checkIndex({std::to_string(source)}, scene_.sources.size(), "source");
    const std::size_t rows =
        position.shape.size() == 2 ? position.shape[0] : std::max<std::size_t>(position.values.size() / 3, 1);
    if (rows == 0 || Count(rows) > listedParticleLimit)
        throw InputError({"position"}, "expected from 1 to " + counted(listedParticleLimit, "row"));
    checkArray("position", position, {rows, 3});
    checkArray("velocity", velocity, {rows, 3});
    const Quantities quantities(scene_);
    const double speedLimit =
        !quantities.normalized() || scene_.run.relativistic.value_or(false) ? quantities.lightSpeed() : HUGE_VAL;
    ParticleList list{.report = {.format = "arrays"}};
    list.states.resize(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        list.states[row] = {rowOf(position, row), rowOf(velocity, row)};
        if (const double speed = length(list.states[row].u); speed >= speedLimit)
            throw InputError({"velocity"},
                             fmt::format("row {} moves at {:.4g} times the speed of light", row, speed / speedLimit));
    }
    const auto take = [rows](const char* name, const std::optional<NumberArray>& array) {
        if (array) checkArray(name, *array, {rows});
        return array ? std::vector(array->values.begin(), array->values.end()) : std::vector<double>();
    };
    list.weights = take("weight", weight);
    list.times = take("time", time);
    for (const double flag : take("centre", centre)) {
        if (flag != 0 && flag != 1)
            throw InputError({"centre"}, fmt::format("row {} is neither 0 nor 1", list.centres.size()));
        list.centres.push_back(flag == 1 ? 1 : 0);
    }
    if (const auto negative = std::ranges::find_if(list.weights, [](double value) { return value < 0; });
        negative != list.weights.end())
        throw InputError({"weight"}, fmt::format("row {} is negative", negative - list.weights.begin()));
    if (weight && std::ranges::max(list.weights) == 0) throw InputError({"weight"}, "all are 0");

    const std::string path = held_.emplace_back(hold({.particles = std::move(list)}))->path;
    Scene next = scene_;
    Source& own = next.sources[source];
    own.position = Source().position;
    own.velocity = Source().velocity;
    own.count = {};
    own.file = {{"path", {{path}}}};
    rewrite(next);
    return path;
}

std::string EditedScene::addMap(const std::vector<NumberArray>& axes, const std::optional<NumberArray>& electric,
                                const std::optional<NumberArray>& magnetic, std::optional<std::size_t> field) {
    if (axes.size() != 2 && axes.size() != 3)
        throw InputError({"axes"}, "expected three, for x, y and z, or two, for r and z");
    if (!electric && !magnetic) throw InputError("a map needs E, B or both");
    std::vector<std::vector<double>> planes;
    std::vector<std::size_t> shape;
    double nodes = 1;
    for (const NumberArray& axis : axes) {
        planes.push_back(planesOf(axis, planes.size(), axes.size() == 2 && planes.empty()));
        nodes *= double(shape.emplace_back(axis.values.size()));
    }
    if (nodes > double(mapNodeLimit))
        throw InputError({"axes"}, "the grid is past the limit of " + counted(mapNodeLimit, "node"));
    MapFile maps = mapsOnPlanes(planes, nodesOf("E", electric, shape), nodesOf("B", magnetic, shape));
    const std::string path = held_.emplace_back(hold({.maps = std::move(maps)}))->path;
    Scene next = scene_;
    (field ? next.fields.at(*field) : next.fields.emplace_back(FieldType::File)).file["path"] = {{path}};
    rewrite(next);
    return path;
}

}  // namespace larmor
