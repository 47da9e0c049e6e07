#include "scene/writer.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "scene/forms.h"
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
        const std::string& name = parameter.name.text;
        const bool bare =
            std::ranges::all_of(name, [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '_'); });
        section.addRaw(bare ? name : quoteText(name),
                       table.pairs.size() == 1 ? valueOf(parameter.value) : table.inlineTable());
    }
    return section.section("[parameters]");
}

std::string writeRun(const RunSettings& run) {
    Pairs table;
    table.add("dt", run.dt);
    table.add("steps", run.steps);
    table.add("duration", run.duration);
    if (run.relativistic) table.addRaw("relativistic", *run.relativistic ? "true" : "false");
    table.add("precision", precisionNames[std::size_t(run.precision)]);
    table.addRaw("seed", std::to_string(run.seed));
    return table.section("[run]");
}

std::string writeField(const Field& field) {
    Pairs table;
    table.add("type", fieldTypeNames[std::size_t(field.type)]);
    if (field.electric != Field().electric) table.addRaw("E", listOf(field.electric));
    if (field.magnetic != Field().magnetic) table.addRaw("B", listOf(field.magnetic));
    return table.section("[[field]]");
}

std::string writeForm(const Form& form, const FormFamily& family) {
    const FormKind& kind = family.kind(form.kind);
    if (&kind == &family.kinds.front()) return listOf(form.values.begin()->second);
    Pairs table;
    table.add(family.selector, form.kind);
    for (const FormKey& key : kind.keys) {
        const std::vector<Entry>& entries = form.values.at(key.name);
        const bool single = key.layout != FormKey::Layout::Vector && entries.front() == entries.back();
        table.addRaw(key.name, single ? valueOf(entries.front()) : listOf(entries));
    }
    return table.inlineTable();
}

std::string writeSource(const Source& source) {
    Pairs table;
    table.add("name", source.name);
    table.add("species", source.species);
    table.add("charge", source.charge);
    table.add("mass", source.mass);
    table.add("count", source.count);
    table.addRaw("position", writeForm(source.position, positionForms()));
    table.addRaw("velocity", writeForm(source.velocity, velocityForms()));
    return table.section("[[source]]");
}

std::string writeView(const ViewSettings& view) {
    Pairs table;
    table.add("speed", view.speed);
    if (view.stepsPerFrame != 0) table.addRaw("steps_per_frame", std::to_string(view.stepsPerFrame));
    table.add("draw", drawModeNames[std::size_t(view.draw)]);
    table.add("color", colorByNames[std::size_t(view.color)]);
    if (view.orthographic) table.addRaw("orthographic", "true");
    if (view.follow) table.addRaw("follow", "true");
    if (view.adaptCount) table.addRaw("adapt_count", "true");
    if (view.target != VectorEntry()) table.addRaw("target", listOf(view.target));
    table.add("radius", view.radius);
    table.add("azimuth", view.azimuth);
    table.add("elevation", view.elevation);
    return table.section("[view]");
}

}  // namespace

std::string writeScene(const Scene& scene) {
    Pairs top;
    top.addRaw("format", std::to_string(sceneFormat));
    top.add("title", scene.title);
    top.add("description", scene.description);
    top.add("units", unitsNames[std::size_t(scene.units)]);
    top.add("c", scene.lightSpeed);
    std::string text = fmt::format("{}\n", fmt::join(top.pairs, "\n"));
    text += writeParameters(scene.parameters) + writeRun(scene.run);
    for (const Field& field : scene.fields) text += writeField(field);
    for (const Source& source : scene.sources) text += writeSource(source);
    return text + writeView(scene.view);
}

void saveScene(const Scene& scene, const std::filesystem::path& path) {
    saveWholeFile(path, writeScene(scene));
}

}  // namespace larmor
