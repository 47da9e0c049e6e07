#include "scene/file_keys.h"
#include <algorithm>
#include "formats/held_arrays.h"

namespace larmor {
namespace {

using enum FileFormat;

const FileKey pathKey{"path", "The file"};
const FileKey lengthKey{
    "length_unit", "The unit of the file's lengths, as in mm", {Makegrid, FieldTable, ParticleTable, OpenPmd, VtkGrid}};
const FileKey columnsKey{"columns",
                         "The table's headings, or the names of a VTK file's arrays, in order",
                         {FieldTable, ParticleTable, VtkGrid},
                         0};
const FileKey decimalKey{
    "decimal", "The table's decimal mark", {FieldTable, ParticleTable}, 1, {"auto", "point", "comma"}};
const FileKey snapshotKey{
    "snapshot", "Which of the file's moments, counted from 0; if empty, the last", {OpenPmd, ParticleTable}};
const std::vector<std::string> senses{"auto", "anticlockwise", "clockwise"};

/// A unit, or a quantity of it. It is in SI units even in a normalized scene.
std::optional<double> unitIn(const FileKeys& keys, const std::string& name, const Dimension& dimension) {
    Entry entry = entryIn(keys, name);
    if (entry.text.empty()) return std::nullopt;
    if (std::isdigit(static_cast<unsigned char>(entry.text.front())) == 0 && entry.text.front() != '.') {
        entry.text.insert(0, "1 ");
        entry.place.column -= 2;
    }
    return Quantities(Scene()).positive(entry, dimension);
}

}  // namespace

const std::vector<FileKey>& fieldFileKeys() {
    static const std::vector<FileKey> keys{
        pathKey,
        {"scale", "Multiplies the field: a number, or a formula of t and the parameters"},
        {"frequency",
         "At which the map oscillates; if empty, the file's own. 0 freezes it",
         {FieldTable, OpenPmd, VtkGrid}},
        {"phase", "Of that oscillation at t = 0, as in 30 deg", {FieldTable, OpenPmd, VtkGrid}},
        {"interpolation",
         "Linear is several times faster, but its kinks spoil μ",
         {Makegrid, FileFormat::Mgrid, FieldTable, OpenPmd, VtkGrid},
         1,
         {"cubic", "linear"}},
        {"outside", "A particle that leaves the map is lost, or sees zero field", {}, 1, {"lost", "zero"}},
        {"off_axis",
         "A table along z alone is a field on its axis of symmetry, or is the same at every x and y",
         {FieldTable},
         1,
         {"paraxial", "same"}},
        {"periods", "How often a table over r, φ and z repeats round the z axis", {FieldTable}},
        {"groups", "A scale for each group of coils", {Makegrid, FileFormat::Mgrid}, 0},
        {"in_plasma",
         "Inside the plasma of a VMEC file, the coils' field is replaced by that file's, or added to it",
         {Makegrid, FileFormat::Mgrid},
         1,
         {"replaced", "added"}},
        lengthKey,
        {"B_unit", "The unit of the file's B, as in mT", {FieldTable, OpenPmd, VtkGrid}},
        {"E_unit", "The unit of the file's E, as in kV/cm", {FieldTable, OpenPmd, VtkGrid}},
        columnsKey,
        decimalKey,
        snapshotKey,
        {"Ip_sign", "The way that the plasma current runs, seen from above", {FileFormat::Geqdsk}, 1, senses},
        {"Bt_sign", "The way that the toroidal field runs, seen from above", {FileFormat::Geqdsk}, 1, senses},
        {"psi_unit", "The unit of the file's ψ", {FileFormat::Geqdsk}, 1, {"auto", "Wb/rad", "Wb"}},
        {"r", "The least and greatest distance from the z axis to map", {Makegrid}, 2},
        {"z", "The least and greatest height to map", {Makegrid}, 2},
        {"nodes", "The grid's size along r, along φ in one period, and along z", {Makegrid, FileFormat::Vmec}, 3}};
    return keys;
}

const std::vector<FileKey>& sourceFileKeys() {
    static const std::vector<FileKey> keys{
        pathKey,
        {"group", "The file's species, or a value of its source column"},
        snapshotKey,
        lengthKey,
        {"velocity_unit", "The unit of the file's velocities, as in km/s", {ParticleTable}},
        columnsKey,
        decimalKey};
    return keys;
}

std::vector<Key> keysOf(FileKeys& values, const std::vector<FileKey>& known) {
    std::vector<Key> keys;
    for (const FileKey& own : known) {
        Key& key = keys.emplace_back(Key{.name = own.name,
                                         .help = own.help,
                                         .choices = own.choices,
                                         .limit = own.size == 0 ? coilGroupLimit : 1,
                                         .required = keys.empty()});
        const auto chosen = [&] {
            const std::size_t index =
                std::ranges::find(own.choices, entryIn(values, own.name).text) - own.choices.begin();
            return std::vector<std::size_t>(index < own.choices.size() ? 1 : 0, index);
        };
        if (!own.choices.empty()) {
            key.value = Words{chosen, [&](const auto& word) { values[own.name] = {{own.choices[word[0]]}}; },
                              [&]() -> Place& { return values[own.name].front().place; }};
        } else if (own.size == 0) {
            key.value = EntryList{[&]() -> auto& { return values[own.name]; }};
        } else {
            key.value = Entries{.open = [&] { return std::span(values.try_emplace(own.name, own.size).first->second); },
                                .sparse = true};
        }
    }
    return keys;
}

std::span<const Entry> entriesIn(const FileKeys& keys, const std::string& name) {
    const auto found = keys.find(name);
    if (found == keys.end() || std::ranges::count(found->second, Entry()) == std::ssize(found->second)) return {};
    return found->second;
}

Entry entryIn(const FileKeys& keys, const std::string& name) {
    const std::span<const Entry> entries = entriesIn(keys, name);
    return entries.empty() ? Entry() : entries.front();
}

ImportOptions importOptionsOf(const FileKeys& keys, const Quantities& quantities) {
    ImportOptions options{
        unitIn(keys, "length_unit", dimensions::length), unitIn(keys, "E_unit", dimensions::electricField),
        unitIn(keys, "B_unit", dimensions::magneticField), unitIn(keys, "velocity_unit", dimensions::speed)};
    for (const Entry& column : entriesIn(keys, "columns")) options.columns.push_back(column.text);
    const std::string decimal = entryIn(keys, "decimal").text;
    options.decimal = decimal == "point"   ? DecimalMark::Point
                      : decimal == "comma" ? DecimalMark::Comma
                                           : DecimalMark::Auto;
    for (const Entry& snapshot : entriesIn(keys, "snapshot")) options.snapshot = quantities.count(snapshot, stepLimit);
    for (const Entry& periods : entriesIn(keys, "periods")) {
        constexpr Count mostPeriods = 1000;
        options.periods = int(quantities.count(periods, mostPeriods));
        if (options.periods == 0) throw InputError(periods.place, "this must be 1 or more");
    }
    options.group = entryIn(keys, "group").text;
    options.sameOffAxis = entryIn(keys, "off_axis").text == "same";
    return options;
}

void importAt(const FileKeys& keys, const std::function<void(const std::string& path)>& import) {
    const Entry path = entryIn(keys, "path");
    try {
        import(path.text);
    } catch (const InputError& error) {
        if (error.place().line > 0) throw;
        throw InputError(path.place, error.what());
    }
}

void checkKeysApply(const FileKeys& keys, const std::vector<FileKey>& known, FileFormat format,
                    const std::string& formatName) {
    for (const FileKey& key : known) {
        if (!entriesIn(keys, key.name).empty() && !key.appliesTo(format))
            throw InputError(entryIn(keys, key.name).place,
                             "this key does not apply to the file's format: " + formatName);
    }
}

void changePaths(Scene& scene, const std::function<std::string(const std::string&)>& change) {
    const auto visit = [&](FileKeys& keys) {
        const std::string path = entryIn(keys, "path").text;
        if (!path.empty() && !path.starts_with(builtInPrefix) && !path.starts_with(heldPrefix))
            keys["path"].front().text = change(path);
    };
    for (Field& field : scene.fields) visit(field.file);
    for (Source& source : scene.sources) visit(source.file);
    for (scene::Wall& wall : scene.walls) visit(wall.shape.values);
    for (scene::Solid& solid : scene.solids) visit(solid.shape.values);
}

bool FileKey::appliesTo(FileFormat format) const {
    return formats.empty() || std::ranges::count(formats, format) > 0;
}

}  // namespace larmor
