#include "lab/studies/scene_files.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "kernel/math/constants.h"
#include "support/output_file.h"
#include "support/resources.h"

namespace larmor::lab {
namespace {

std::string mapTable(int nodes) {
    std::string text = "x,y,z,Bx,By,Bz\n";
    for (int i = 0; i < nodes * nodes * nodes; ++i) {
        const int x = i % nodes, y = i / nodes % nodes, z = i / nodes / nodes;
        fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{}\n", x, y, z, float(std::sin(y / 9.0) / 100),
                       float(std::cos(z / 7.0) / 100), float((2 + std::sin(x / 8.0)) / 100));
    }
    return text;
}

/// The built-in equilibrium, with its limiter drawn as finely as a real machine's.
std::string equilibriumWithFineLimiter() {
    constexpr int corners = 555, boundaryPoints = 97, numbersALine = 5;
    std::string text(resourceText("resources/data/double-null.geqdsk"));
    std::size_t end = text.find(fmt::format("\n{:5}{:5}\n", boundaryPoints, 49));
    text.replace(end + 6, 5, fmt::format("{:5}", corners));
    for (int line = 0; line <= (2 * boundaryPoints + numbersALine - 1) / numbersALine; ++line)
        end = text.find('\n', end + 1);
    text.resize(end + 1);
    for (int i = 0; i < corners; ++i) {
        const double angle = 2 * constants::pi * i / corners;
        text += fmt::format("{:16.9E}{:16.9E}\n", 1.71 + 0.66 * std::cos(angle + 0.42 * std::sin(angle)),
                            1.22 * std::sin(angle));
    }
    return text;
}

}  // namespace

SceneFiles::SceneFiles()
    : folder_(std::filesystem::temp_directory_path() / fmt::format("larmor-{}", std::random_device()())) {}

SceneFiles::~SceneFiles() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

void SceneFiles::save(const std::string& name, const std::string& text) const {
    std::filesystem::create_directory(folder_);
    saveWholeFile(folder_ / name, text);
}

std::vector<std::string> SceneFiles::writeFor(const SceneCase& chosen, Count particles) const {
    if (chosen.scene == "lab/scenes/limiter") save("limiter.geqdsk", equilibriumWithFineLimiter());
    const int nodes = particles < 4096 ? 16 : 128;  // a trial with a few particles should not wait for a large grid
    if (chosen.scene == "lab/scenes/bunch")
        return {fmt::format("run.space_charge_nodes={}", particles < 4096 ? 32 : nodes)};
    if (chosen.scene != "lab/scenes/map") return {};
    save("map.csv", mapTable(nodes));
    return {fmt::format("parameters.side={}", nodes - 1)};
}

}  // namespace larmor::lab
