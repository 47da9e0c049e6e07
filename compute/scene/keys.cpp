// The keys of a scene, but for those of its fields, sources and pictures.
#include "scene/keys.h"

#include <algorithm>

#include "kernel/tallies/tally.h"
#include "processes/process_kind.h"
#include "scene/forms.h"
#include "scene/tallies.h"

namespace larmor {
namespace scene {

KeyTable keysOf(Solid& solid) {
    KeyTable table{{{"name", &solid.name, "For the window's list"}}};
    return table.add(wallForms().keysOf(solid.shape))
        .add({choiceKey({.name = "look", .help = "Its material", .choices = lookNames}, solid.look),
              {"current", entries(solid.current),
               "If not 0, arrows show its sense: round a torus's axis, or along a cylinder's", "A"},
              {"arc", entries(solid.arc), "Two angles about its axis, between which a round shape is drawn", "deg"},
              {"visible", &solid.visible, "Whether it is drawn"}});
}

static KeyTable keysOf(Wall& wall) {
    KeyTable table{.keys = {{"name", &wall.name, "For the legend and the summary"}},
                   .prepare =
                       [&](const auto& isGiven) {
                           if (isGiven("voltage") && !isGiven("role")) wall.role = WallRole::Obstacle;
                       },
                   .place = &wall.place.place};
    return table.add(wallForms().keysOf(wall.shape))
        .add({{"voltage", entries(wall.voltage), "Makes it an electrode. A formula of the parameters and t", "V"},
              choiceKey({.name = "action",
                         .help = "What becomes of a particle that meets it",
                         .choices = wallActionNames,
                         .alwaysWritten = true},
                        wall.action),
              choiceKey(
                  {.name = "role",
                   .help = "A container keeps particles in, and an obstacle keeps them out. Metal fills the other side",
                   .choices = wallRoleNames,
                   .alwaysWritten = !wall.voltage.text.empty() && wall.role == WallRole::Container},
                  wall.role),
              choiceKey({.name = "direction",
                         .help = "Which crossings of a plane count, by its normal",
                         .choices = crossingsNames},
                        wall.direction),
              {"visible", &wall.visible, "Whether it is drawn"},
              {"enabled", &wall.enabled, "If false, particles pass through it"}});
}

static KeyTable keysOf(Process& process) {
    Key type{.name = "type", .help = "The kind of collision", .selects = true, .required = true};
    for (const ProcessKind& kind : processKinds()) type.choices.push_back(kind.type);
    KeyTable table{.keys = {wordKey(type, process.type)}, .place = &process.place.place};
    const auto kind = std::ranges::find(processKinds(), process.type, &ProcessKind::type);
    if (kind == processKinds().end()) return table;
    const auto value = [&](const std::string& name) { return entries(process.values[name]); };
    if (kind->background != ProcessKind::Background::None) {
        const bool charged = kind->background == ProcessKind::Background::Charged;
        table.add({{"species", value("species"),
                    charged ? "Of the background, such as electron, D+ or C 6+" : "Of the gas, such as He, Ar or N2"}});
        if (charged) table.add({{"charge", value("charge"), "With a mass, in place of a species", "C"}});
        table.add({{"mass", value("mass"), "In place of a species", "kg"}});
    }
    for (const ProcessKind::Key& own : kind->keys) {
        Key key{.name = own.name, .help = own.help, .unit = own.unit, .choices = own.choices, .required = own.required};
        std::string& word = process.values[own.name].text;
        if (own.choices.empty()) {
            key.value = value(own.name);
        } else {
            key.limit = 1;
            key.value = Words{[&] { return std::vector{own.choiceOf(word)}; },
                              [&](const auto& chosen) { word = chosen[0] > 0 ? own.choices[chosen[0]] : ""; }};
        }
        table.add({key});
    }
    return table.add({{"enabled", &process.enabled, "If false, nothing collides with it"}});
}

static KeyTable keysOf(Tally::Axis& axis) {
    return {{{.name = "of", .value = entries(axis.of), .help = "An observable, or a formula of them", .required = true},
             {"range", entries(axis.range), "The two ends; if empty, a trial run finds them"},
             {.name = "bins", .value = &axis.bins, .help = "How many", .least = 1, .limit = tallyBinLimit},
             choiceKey({.name = "scale",
                        .help = "The bins are even in the value, or in its logarithm",
                        .choices = axisScaleNames},
                       axis.scale)}};
}

static KeyTable keysOf(Tally& tally) {
    return {
        {{.name = "name", .value = entries(tally.name), .help = "Of its plot and its file", .required = true},
         {"wall", entries(tally.wall),
          "The number of the wall whose hits it counts; if empty, it sums the time that particles spend in each bin"},
         {.name = "axes",
          .value = sectionsOf(tally.axes),
          .help = "One to three",
          .least = 1,
          .limit = tallyAxisLimit,
          .required = true},
         {"weight", entries(tally.weight), "What each particle adds: a formula of the observables, in SI units"}}};
}

}  // namespace scene

static KeyTable keysOf(Parameter& parameter) {
    return {{{.name = "value",
              .value = entries(parameter.value),
              .help = "It may use the parameters above it",
              .required = true},
             {"min", entries(parameter.min), "The slider's left end"},
             {"max", entries(parameter.max), "The slider's right end"},
             {"description", &parameter.description, "The slider's tooltip"},
             {"presented", &parameter.presented, "Whether its slider stays in presentation mode"}},
            "value"};
}

static Key pusherKey(RunSettings& run) {
    Key key{.name = "pusher",
            .help =
                "Auto is Boris, but Higuera–Cary where a relativistic particle meets both E and B. Guiding centres "
                "leave out the gyration, and are far faster where that is small",
            .choices = pusherNames,
            .spellings = {{"guiding-center", std::string(centresName)}},
            .limit = 1};
    key.choices.emplace_back(centresName);
    const auto get = [&] {
        return std::vector{run.guidingCentres ? pusherNames.size() : run.pusher ? std::size_t(*run.pusher) + 1 : 0};
    };
    key.value = Words{get, [&](const auto& chosen) {
                          run.guidingCentres = chosen[0] == pusherNames.size();
                          run.pusher = chosen[0] > 0 && !run.guidingCentres ? std::optional(Pusher(chosen[0] - 1))
                                                                            : std::nullopt;
                      }};
    return key;
}

static KeyTable keysOf(RunSettings& run) {
    return {
        {{.name = "dt",
          .value = entries(run.dt),
          .help = "A time, or auto, with which each particle takes the steps that it needs. A negative "
                  "one traces backward",
          .unit = "s",
          .alwaysWritten = true},
         {"tolerance", entries(run.tolerance),
          "With an automatic dt, the relative error allowed in a gyration's rate, and in the impulse from any one "
          "feature of the field. A guiding centre's step may err by about 1/500 of this, times its length"},
         {.name = "steps",
          .value = entries(run.steps),
          .help = "The length of a run without the window",
          .replaces = "duration"},
         {.name = "duration",
          .value = entries(run.duration),
          .help = "The same, as a time. A negative one traces backward",
          .unit = "s",
          .replaces = "steps"},
         {"stop", entries(run.stop),
          "A particle ends where it meets this condition, such as energy < 100 keV, and is not lost"},
         pusherKey(run),
         {"space_charge", &run.spaceCharge,
          "The particles act on each other. A source must give its current or its total charge"},
         {"space_charge_nodes", Entries{[&] { return std::span<Entry>(run.spaceChargeNodes); }, true},
          "Of that grid, twice across the beam and once along it; if empty, they follow from the count"},
         choiceKey(
             {.name = "radiation", .help = "The force on a particle from its own radiation", .choices = radiationNames},
             run.radiation),
         {"relativistic", &run.relativistic, "By default, true in SI units"},
         choiceKey({.name = "precision",
                    .help = "Auto is float32 for pictures, unless the scene's scales defeat that. For numbers it is "
                            "float64, unless the card is slow at that and float32 meets the tolerance",
                    .choices = precisionNames,
                    .alwaysWritten = true},
                   run.precision),
         {.name = "seed", .value = &run.seed, .help = "Of the random numbers", .alwaysWritten = true}}};
}

static KeyTable keysOf(Measure& measure) {
    using enum Statistic;
    const Statistic statistic = measure.statistic;
    return {{{.name = "name", .value = &measure.name, .help = "As it is shown", .required = true},
             choiceKey({.name = "statistic",
                        .help = "What is worked out from the particles",
                        .choices = statisticNames,
                        .selects = true},
                       measure.statistic),
             {.name = "of",
              .value = entries(measure.of),
              .help = "A formula of the observables",
              .required = statistic != Period && statistic != Lost},
             {"theory", entries(measure.theory), "What it should come to"},
             {"unit", entries(measure.unit), "That it is shown in"},
             {.name = "source",
              .value = entries(measure.source),
              .help = "Which one, by number; if empty, all",
              .refusal = statistic == Lost ? "the lost fraction is of all sources" : ""},
             {.name = "wall",
              .value = entries(measure.wall),
              .help = "Which one, by number",
              .required = statistic == Period || statistic == AtWall}}};
}

static KeyTable diagnosticsKeys(DiagnosticsSettings& settings, const std::vector<std::string>& plots) {
    const auto axes = [](const char* name, const char* help, std::array<Observable, 2>& pair) {
        const Words words{[&] { return std::vector{std::size_t(pair[0]), std::size_t(pair[1])}; },
                          [&](const auto& chosen) { pair = {Observable(chosen[0]), Observable(chosen[1])}; }};
        return Key{.name = name, .value = words, .help = help, .choices = observableNames(), .least = 2, .limit = 2};
    };
    const auto shown = [&, plots] {
        std::vector<std::size_t> chosen(settings.plots.size());
        std::ranges::transform(settings.plots, chosen.begin(),
                               [&](const std::string& name) { return std::ranges::find(plots, name) - plots.begin(); });
        return chosen;
    };
    const auto show = [&, plots](const std::vector<std::size_t>& chosen) {
        settings.plots.clear();
        for (const std::size_t index : chosen) settings.plots.push_back(plots[index]);
    };
    return {{{.name = "plots",
              .value = Words{shown, show},
              .help = "Those that the window shows",
              .choices = plots,
              .limit = plotLimit},
             axes("phase_space", "The two observables of that plot", settings.phaseSpace),
             axes("section", "The two observables of the Poincaré section", settings.section),
             {"section_wall", entries(settings.sectionWall), "By number; if empty, the first detector"},
             {"cone", entries(settings.cone), "A pitch angle to mark as the loss cone", "deg"},
             {.name = "tracked",
              .value = &settings.tracked,
              .help = "The particles whose hits make the section",
              .limit = trackedLimit}}};
}

static Sections parameterSections(std::vector<Parameter>& parameters) {
    const auto list = [&] {
        std::vector<std::pair<std::string, Section>> all;
        all.reserve(parameters.size());
        for (Parameter& parameter : parameters) all.emplace_back(parameter.name.text, sectionOf(parameter));
        return all;
    };
    return {list, [&](const Entry& name) { return sectionOf(parameters.emplace_back(name)); }, true};
}

KeyTable keysOf(Scene& scene) {
    const auto list = [](const char* name, auto& owners, Count limit, const char* help) {
        return Key{.name = name, .value = sectionsOf(owners), .help = help, .limit = limit};
    };
    const Section diagnostics{
        [&] { return diagnosticsKeys(scene.diagnostics, plotChoicesOf(scene)); },
        [blank = std::make_shared<DiagnosticsSettings>()] { return diagnosticsKeys(*blank, plotNames); }};
    return {{{"title", &scene.title, "Shown in the picture"},
             {"description", &scene.description, "Shown under the title"},
             {"guide", &scene.guide, "What to watch, and what to try"},
             choiceKey({.name = "units",
                        .help = "A normalized scene has plain numbers",
                        .choices = unitsNames,
                        .alwaysWritten = true},
                       scene.units),
             {"c", entries(scene.lightSpeed), "The speed of light in a normalized scene"},
             {.name = "parameters",
              .value = parameterSections(scene.parameters),
              .help = "Names for formulas, each with a slider",
              .limit = parameterLimit},
             {"run", sectionOf(scene.run), "The steps"},
             list("field", scene.fields, fieldLimit, "They add up"),
             list("source", scene.sources, sourceLimit, "Where particles start"),
             list("wall", scene.walls, wallLimit, "They absorb, reflect or count particles"),
             list("collision", scene.processes, processLimit, "What acts on particles besides the fields"),
             list("tally", scene.tallies, tallyLimit, "Sums over all particles, in bins"),
             list("measure", scene.measures, measureLimit, "Numbers that are shown beside their theory"),
             list("solid", scene.solids, wallLimit, "They are drawn, but particles pass through them"),
             list("note", scene.notes, noteLimit, "Labels, arrows and predicted paths"),
             {"diagnostics", diagnostics, "The plots"},
             {"view", sectionOf(scene.view), "The picture"},
             {"video", sectionOf(scene.video), "The clip"},
             list("camera", scene.cameras, savedViewLimit, "Saved views"),
             list("keyframe", scene.keyframes, keyframeLimit, "What the clip shows when")}};
}

}  // namespace larmor
