#include "scene/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "scene/file_keys.h"
#include "scene/forms.h"
#include "scene/measures.h"
#include "support/output_file.h"
#include "support/text.h"

// toml++ would sort the keys and unfold the inline tables, so it only quotes the strings here.
namespace larmor {
namespace {

std::string quoteText(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string keyOf(const std::string& name) {
    const bool bare =
        std::ranges::all_of(name, [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '_'); });
    return bare ? name : quoteText(name);
}

std::string valueOf(const Entry& entry) {
    const std::optional<double> number = plainNumber(entry.text);
    const bool readsBack = number && fmt::format("{}", *number) == entry.text && entry.text != "-0";
    return readsBack ? entry.text : quoteText(entry.text);
}

std::string listOf(std::span<const Entry> entries) {
    std::vector<std::string> values(entries.size());
    std::ranges::transform(entries, values.begin(), valueOf);
    return fmt::format("[{}]", fmt::join(values, ", "));
}

/// Collects `key = value` pairs, leaving out what is empty.
struct Pairs {
    std::vector<std::string> pairs;

    void addRaw(std::string_view key, std::string_view value) { pairs.push_back(fmt::format("{} = {}", key, value)); }

    void add(std::string_view key, const std::string& text) {
        if (!text.empty()) addRaw(key, quoteText(text));
    }

    void add(std::string_view key, const Entry& entry) {
        if (!entry.text.empty()) addRaw(key, valueOf(entry));
    }

    void add(std::string_view key, const VectorEntry& vector) {
        if (vector != zeroVector) addRaw(key, listOf(vector));
    }

    /// Leaves out the first of the names, which is the default.
    template <class Choice>
    void add(std::string_view key, const std::vector<std::string>& names, Choice choice) {
        if (choice != Choice()) add(key, names[std::size_t(choice)]);
    }

    template <class Choices>
    void addList(std::string_view key, const std::vector<std::string>& names, const Choices& choices) {
        std::vector<Entry> entries(choices.size());
        std::ranges::transform(choices, entries.begin(),
                               [&](auto choice) { return Entry{names[std::size_t(choice)]}; });
        addRaw(key, listOf(entries));
    }

    void add(const Pose& pose) {
        if (pose.target != VectorEntry()) addRaw("target", listOf(pose.target));
        add("radius", pose.radius);
        add("azimuth", pose.azimuth);
        add("elevation", pose.elevation);
    }

    /// Leaves out a value that is the usual one.
    template <class Settings, class Value>
    void addIfSet(std::string_view key, const Settings& settings, Value Settings::* member) {
        if (settings.*member == Settings().*member) return;
        if constexpr (std::is_same_v<Value, Entry>) {
            add(key, settings.*member);
        } else {
            addRaw(key, fmt::format("{}", settings.*member));
        }
    }

    void add(const Form& form, const FormFamily& family) {
        add(family.selector, form.kind);
        for (const FormKey& key : family.kind(form.kind).keys) {
            const std::vector<Entry>& entries = form.values.at(key.name);
            const bool alike = std::ranges::count(entries, entries.front()) == std::ssize(entries);
            if (entries.front().text.empty()) continue;
            addRaw(key.name,
                   alike && key.layout != FormKey::Layout::Vector ? valueOf(entries.front()) : listOf(entries));
        }
    }

    void add(const FileKeys& keys, const std::vector<FileKey>& known) {
        for (const FileKey& key : known) {
            const std::span<const Entry> entries = entriesIn(keys, key.name);
            if (!entries.empty()) addRaw(key.name, key.size == 1 ? valueOf(entries.front()) : listOf(entries));
        }
    }

    std::string inlineTable() const { return fmt::format("{{ {} }}", fmt::join(pairs, ", ")); }

    std::string section(std::string_view heading) const {
        return pairs.empty() ? "" : fmt::format("\n{}\n{}\n", heading, fmt::join(pairs, "\n"));
    }
};

std::string writeParameters(const std::vector<Parameter>& parameters) {
    Pairs section;
    for (const Parameter& parameter : parameters) {
        Pairs table;
        table.add("value", parameter.value);
        table.add("min", parameter.min);
        table.add("max", parameter.max);
        table.add("description", parameter.description);
        table.addIfSet("presented", parameter, &Parameter::presented);
        section.addRaw(keyOf(parameter.name.text),
                       table.pairs.size() == 1 ? valueOf(parameter.value) : table.inlineTable());
    }
    return section.section("[parameters]");
}

std::string writeRun(const RunSettings& run) {
    Pairs table;
    table.add("dt", run.dt);
    table.add("steps", run.steps);
    table.add("duration", run.duration);
    table.add("pusher", pusherNames, run.pusher);
    if (run.relativistic) table.addRaw("relativistic", *run.relativistic ? "true" : "false");
    table.add("precision", precisionNames[std::size_t(run.precision)]);
    table.addRaw("seed", std::to_string(run.seed));
    return table.section("[run]");
}

std::string writeField(const Field& field) {
    Pairs table;
    table.add("type", field.type == FieldType::Model  ? field.model
                      : field.type == FieldType::File ? "file"
                                                      : fieldTypeNames[std::size_t(field.type)]);
    table.add(field.file, fieldFileKeys());
    for (const auto& [name, entry] : field.settings) table.add(name, entry);
    table.add("coordinates", coordinatesNames, field.coordinates);
    if (!field.definitions.empty()) table.addRaw("define", listOf(field.definitions));
    table.add("E", field.electric);
    table.add("B", field.magnetic);
    table.add("g", field.gravity);
    if (field.potential != Field().potential) table.add("phi", field.potential);
    table.add("A", field.vectorPotential);
    table.add("center", field.center);
    table.add("rotation", field.rotation);
    table.addIfSet("visible", field, &Field::visible);
    return table.section("[[field]]");
}

std::string writeForm(const Form& form, const FormFamily& family) {
    const FormKind& kind = family.kind(form.kind);
    if (&kind == &family.kinds.front()) return listOf(form.values.begin()->second);
    Pairs table;
    table.add(form, family);
    return table.inlineTable();
}

std::string writeSource(const Source& source) {
    Pairs table;
    table.add("name", source.name);
    table.add("species", source.species);
    table.add("charge", source.charge);
    table.add("mass", source.mass);
    table.add("count", source.count);
    table.add(source.file, sourceFileKeys());
    if (source.file.empty()) {
        table.addRaw("position", writeForm(source.position, positionForms()));
        table.addRaw("velocity", writeForm(source.velocity, velocityForms()));
    }
    table.add("emit_over", source.emitOver);
    table.addIfSet("respawn", source, &Source::respawn);
    return table.section("[[source]]");
}

std::string writeWall(const scene::Wall& wall) {
    Pairs table;
    table.add("name", wall.name);
    table.add(wall.shape, wallForms());
    table.add("action", wallActionNames[std::size_t(wall.action)]);
    table.add("role", wallRoleNames, wall.role);
    table.add("direction", crossingsNames, wall.direction);
    table.addIfSet("visible", wall, &scene::Wall::visible);
    return table.section("[[wall]]");
}

std::string writeProcess(const scene::Process& process) {
    Pairs table;
    table.add("type", process.type);
    for (const auto& [name, entry] : process.values) table.add(name, entry);
    return table.section("[[collision]]");
}

std::string writeMeasure(const Measure& measure) {
    Pairs table;
    table.addRaw("name", quoteText(measure.name));
    table.add("statistic", statisticNames, measure.statistic);
    table.add("of", measure.of);
    table.add("theory", measure.theory);
    table.add("unit", measure.unit);
    table.add("source", measure.source);
    table.add("wall", measure.wall);
    return table.section("[[measure]]");
}

std::string writeDiagnostics(const DiagnosticsSettings& settings) {
    const DiagnosticsSettings usual;
    Pairs table;
    if (!settings.plots.empty()) table.addList("plots", plotNames, settings.plots);
    if (settings.phaseSpace != usual.phaseSpace) table.addList("phase_space", observableNames(), settings.phaseSpace);
    if (settings.section != usual.section) table.addList("section", observableNames(), settings.section);
    table.add("section_wall", settings.sectionWall);
    table.add("cone", settings.cone);
    table.addIfSet("tracked", settings, &DiagnosticsSettings::tracked);
    return table.section("[diagnostics]");
}

std::string writeView(const ViewSettings& view) {
    Pairs table;
    table.add("speed", view.speed);
    table.addIfSet("steps_per_frame", view, &ViewSettings::stepsPerFrame);
    table.add("draw", drawModeNames[std::size_t(view.draw)]);
    table.add("color", colorByNames[std::size_t(view.color)]);
    table.addIfSet("orthographic", view, &ViewSettings::orthographic);
    table.addIfSet("follow", view, &ViewSettings::follow);
    table.addIfSet("adapt_count", view, &ViewSettings::adaptCount);
    table.add(view.pose);
    table.addIfSet("turntable", view, &ViewSettings::turntable);
    table.add("theme", themeNames, view.theme);
    table.add("color_map", colorMapNames, view.colorMap);
    table.addIfSet("glow", view, &ViewSettings::glow);
    if (view.show != ViewSettings().show) table.addList("show", annotationNames, view.show);
    table.addIfSet("trails", view, &ViewSettings::trails);
    table.addIfSet("trail_length", view, &ViewSettings::trailLength);
    table.add("field_lines", fieldLineNames, view.fieldLines);
    table.addIfSet("field_line_count", view, &ViewSettings::fieldLineCount);
    table.addIfSet("arrows", view, &ViewSettings::arrows);
    table.add("slice", sliceNames, view.slice);
    if (view.sliceAxis != ViewSettings().sliceAxis) table.add("slice_axis", axisNames[std::size_t(view.sliceAxis)]);
    table.addIfSet("slice_at", view, &ViewSettings::sliceAt);
    return table.section("[view]");
}

std::string writeSolid(const scene::Solid& solid) {
    Pairs table;
    table.add(solid.shape, wallForms());
    table.add("look", lookNames, solid.look);
    return table.section("[[solid]]");
}

std::string writeCamera(const SavedView& camera) {
    Pairs table;
    table.addRaw("name", quoteText(camera.name));
    table.add(camera.pose);
    return table.section("[[camera]]");
}

std::string writeKeyframe(const Keyframe& keyframe) {
    Pairs table, parameters;
    table.add("at", keyframe.at);
    table.add("caption", keyframe.caption);
    table.add(keyframe.pose);
    for (const auto& [name, value] : keyframe.parameters) parameters.add(keyOf(name), value);
    if (!parameters.pairs.empty()) table.addRaw("parameters", parameters.inlineTable());
    return table.section("[[keyframe]]");
}

std::string writeVideo(const VideoSettings& video) {
    Pairs table;
    table.addIfSet("width", video, &VideoSettings::width);
    table.addIfSet("height", video, &VideoSettings::height);
    table.addIfSet("fps", video, &VideoSettings::fps);
    table.add("seconds", video.seconds);
    table.addIfSet("start", video, &VideoSettings::start);
    return table.section("[video]");
}

}  // namespace

std::string writeScene(const Scene& scene) {
    Pairs top;
    top.addRaw("format", std::to_string(sceneFormat));
    top.add("title", scene.title);
    top.add("description", scene.description);
    top.add("guide", scene.guide);
    top.add("units", unitsNames[std::size_t(scene.units)]);
    top.add("c", scene.lightSpeed);
    std::string text = fmt::format("{}\n", fmt::join(top.pairs, "\n"));
    text += writeParameters(scene.parameters) + writeRun(scene.run);
    for (const Field& field : scene.fields) text += writeField(field);
    for (const Source& source : scene.sources) text += writeSource(source);
    for (const scene::Wall& wall : scene.walls) text += writeWall(wall);
    for (const scene::Process& process : scene.processes) text += writeProcess(process);
    for (const Measure& measure : scene.measures) text += writeMeasure(measure);
    for (const scene::Solid& solid : scene.solids) text += writeSolid(solid);
    text += writeDiagnostics(scene.diagnostics) + writeView(scene.view) + writeVideo(scene.video);
    for (const SavedView& camera : scene.cameras) text += writeCamera(camera);
    for (const Keyframe& keyframe : scene.keyframes) text += writeKeyframe(keyframe);
    return text;
}

void saveScene(const Scene& scene, const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    Scene portable = scene;
    changePaths(portable, [&](const std::string& file) {
        // A file near the scene is likely to travel with it.
        std::error_code ignored;
        const std::string near = relative(fs::path(file).parent_path(), absolute(path).parent_path(), ignored);
        if (near.empty() || near.starts_with("../../..")) return file;
        return (near / fs::path(file).filename()).lexically_normal().string();
    });
    saveWholeFile(path, writeScene(portable));
}

}  // namespace larmor
