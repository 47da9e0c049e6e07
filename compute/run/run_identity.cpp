#include "run/run_identity.h"

#include <fmt/format.h>

#include "scene/reader.h"
#include "scene/writer.h"
#include "support/mapped_file.h"

namespace larmor {

namespace {

/// Without the keys that change only a picture.
Scene withoutLooks(Scene scene) {
    for (Field& field : scene.fields) std::tie(field.name, field.visible) = std::pair("", true);
    for (Source& source : scene.sources) std::tie(source.bold, source.visible) = std::pair(std::vector<Entry>(), true);
    for (scene::Wall& wall : scene.walls) wall.visible = true;
    return scene;
}

}  // namespace

RunIdentity RunIdentity::of(const Simulation& simulation, const RunOptions& options) {
    const Scene& whole = simulation.scene();
    Scene scene{
        .units = whole.units,
        .lightSpeed = whole.lightSpeed,
        .parameters = whole.parameters,
        .run = {.relativistic = whole.run.relativistic,
                .seed = whole.run.seed,
                .pusher = whole.run.pusher == Pusher::Boris ? std::nullopt : whole.run.pusher,  // as format 1 has it
                .guidingCentres = whole.run.guidingCentres,
                .stop = whole.run.stop,
                .tolerance = whole.run.tolerance,
                .radiation = whole.run.radiation,
                .spaceCharge = whole.run.spaceCharge,
                .spaceChargeNodes = whole.run.spaceChargeNodes},
        .fields = whole.fields,
        .sources = whole.sources,
        .walls = whole.walls,
        .measures = whole.measures,
        .diagnostics = whole.diagnostics,
        .processes = whole.processes,
        .tallies = whole.tallies};
    changePaths(scene, [](const std::string& path) {
        return fmt::format("/{:08x}", Checksum().add(MappedFile(path).bytes()).crc);
    });
    const auto flag = [](bool given) { return given ? "on" : "off"; };
    const auto count = [](std::optional<Count> given) { return given ? std::to_string(*given) : "none"; };
    const auto text = [](const std::string& given) { return given.empty() ? "none" : given; };
    return {writeScene(scene),
            {{"dt", fmt::format("{}", simulation.plan().dt)},
             {"the precision", simulation.float64() ? "float64" : "float32"},
             {"the pusher", pusherNames[std::size_t(simulation.plan().pusher) + 1]},
             {"-o", text(std::filesystem::path(options.output).filename())},
             {"--every", count(options.every)},
             {"--only-lost", flag(options.choice.onlyLost)},
             {"--details", flag(options.choice.details)},
             {"--ids", text(options.choice.subset.ids)},
             {"--sample", count(options.choice.subset.sample)},
             {"--tables", flag(!options.tables.empty())},
             {"--measure", flag(options.measure)}}};
}

void RunIdentity::transfer(Archive& archive) {
    archive("run/scene", scene);
    for (auto& [name, value] : settings) archive("run/settings/" + name, value);
}

void RunIdentity::requireSameAs(const RunIdentity& saved, const std::string& path) const {
    const Scene now = withoutLooks(readScene(scene, path)), then = withoutLooks(readScene(saved.scene, path));
    if (now != then) {
        const char* part = now.parameters != then.parameters ? "parameters"
                           : now.fields != then.fields       ? "fields, or their files,"
                           : now.sources != then.sources     ? "sources, or their counts,"
                           : now.walls != then.walls         ? "walls"
                                                             : "settings";
        throw InputError({path}, fmt::format("this checkpoint is of another scene: the {} differ", part));
    }
    for (const auto& [name, value] : saved.settings) {
        if (settings.at(name) != value)
            throw InputError({path}, fmt::format("this checkpoint is of another run: {} was {}, and is now {}", name,
                                                 value, settings.at(name)));
    }
}

}  // namespace larmor
