#include "scene/loader.h"

#include <algorithm>
#include <filesystem>

#include "formats/foreign_formats.h"
#include "formats/text_lines.h"
#include "scene/file_keys.h"
#include "scene/reader.h"
#include "scene/starter_scene.h"
#include "support/input_file.h"
#include "support/resources.h"
#include "support/text.h"

namespace larmor {
namespace {

const std::string sceneFolder = "resources/scenes/";

/// Whether the first line that is no comment is a table's name or a key.
bool startsLikeScene(std::string_view text) {
    for (TextLines lines(text); const std::optional<std::string_view> line = lines.next();) {
        const std::string_view words = trimmed(*line, " \t");
        if (!words.empty() && !words.starts_with('#'))
            return words.find('\0') == words.npos && (words.starts_with('[') || words.find('=') != words.npos);
    }
    return true;
}

}  // namespace

std::vector<std::string> builtInSceneNames() {
    std::vector<std::string> names;
    for (const Resource& resource : resources()) {
        if (resource.path.starts_with(sceneFolder)) names.push_back(std::filesystem::path(resource.path).stem());
    }
    // From the simplest to the most involved; any other comes last.
    static const std::vector<std::string> order{"gyration",           "exb-drift",          "grad-b-drift",
                                                "curvature-drift",    "polarisation-drift", "gravitational-drift",
                                                "magnetic-mirror",    "radiation-belts",    "belts-hour",
                                                "cosmic-ray-cutoffs", "tokamak-banana",     "shaped-tokamak",
                                                "alpha-heating",      "stellarator",        "stellarator-losses",
                                                "penning-trap",       "penning-electrodes", "paul-trap",
                                                "quadrupole-filter",  "cyclotron",          "cyclotron-dees",
                                                "mass-spectrometer",  "reflectron",         "einzel-lens",
                                                "space-charge-beam",  "rf-cavity",          "rutherford-scattering",
                                                "speiser-orbits",     "laser-pulse"};
    std::ranges::stable_sort(names, {}, [](const std::string& name) { return std::ranges::find(order, name); });
    return names;
}

std::optional<std::string> builtInSceneNamed(const std::string& name) {
    std::error_code ignored;
    if (std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored)) return {};
    for (const std::string& own : builtInSceneNames()) {
        if (equalIgnoringCase(own, name)) return own;
    }
    return {};
}

bool isDataFile(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && formatOf(path) != FileFormat::Unknown;
}

Scene loadScene(const std::string& name, const std::vector<std::string>& overrides) {
    if (const auto builtIn = builtInSceneNamed(name)) return loadBuiltInScene(*builtIn, overrides);
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::status(name, ignored);
    if (!exists(status) || is_directory(status)) {
        if (std::filesystem::exists(name + ".toml", ignored))
            throw InputError({name}, "there is no such file, but there is " + name + ".toml");
        throw InputError({name}, "there is no such scene file, and it is not a built-in scene: " +
                                     listAlternatives(builtInSceneNames()));
    }
    if (hasExtension(name, ".png"))
        throw InputError({name}, "only the window and render open a picture; save its scene from the window");
    if (isDataFile(name)) return starterScene(name, formatOf(name), overrides);
    // A data file is not to be judged by a scene's rules.
    if (is_regular_file(status) && !hasExtension(name, ".toml")) {
        const TextFile file(name, TextFile::Extent::Start);
        if (!startsLikeScene(file.text())) refuseFormat(name, "not a kind of file that Larmor knows");
    }
    const std::string text = decoded(readWholeFile(name, sceneBytesLimit));
    return readScene(text, name, overrides);
}

FilePlan filesReadBy(Scene scene, const std::string& name) {
    FilePlan plan;
    changePaths(scene, [&](const std::string& path) {
        plan.reads(path, "a file that the scene reads");
        return path;
    });
    plan.reads(name, "the scene");
    return plan;
}

std::string builtInSceneText(const std::string& name) {
    return std::string(resourceText(sceneFolder + name + ".toml"));
}

Scene loadBuiltInScene(const std::string& name, const std::vector<std::string>& overrides) {
    return readScene(builtInSceneText(name), name, overrides);
}

}  // namespace larmor
