#include "scene/file_keys.h"
#include "scene/forms.h"
#include "scene/keys.h"

namespace larmor {
namespace {

/// The family's first kind is one vector, and may be written as just that.
Key partKey(const char* name, const char* help, const FormFamily& family, Form& form, bool fromFile) {
    const auto list = [&] {
        const FormKind& plain = family.kinds.front();
        return KeyTable{family.keysOf(form), form.kind == plain.name ? plain.keys.front().name : ""};
    };
    return {.name = name,
            .value = Section{list, [] { return KeyTable(); }},
            .help = help,
            .alwaysWritten = true,
            .refusal = fromFile ? "a source with a path takes this from its file" : ""};
}

}  // namespace

KeyTable keysOf(Source& source) {
    const bool fromFile = !source.file.empty();
    const bool known = fromFile || !source.species.text.empty();
    const bool hasCharge = !source.charge.text.empty(), hasMass = !source.mass.text.empty();
    const auto lack = [&](bool lacking) {
        return lacking && !known ? "a source needs a species, or a charge and a mass" : "";
    };
    KeyTable table{.keys = {{"name", &source.name, "For the legend"},
                            {.name = "species",
                             .value = entries(source.species),
                             .help = "A name, or an element and its charge, as in O+, He++, Fe 12+ or H-",
                             .lack = lack(!hasCharge && !hasMass)},
                            {.name = "charge",
                             .value = entries(source.charge),
                             .help = "In place of a species",
                             .unit = "C",
                             .lack = lack(!hasCharge)},
                            {.name = "mass",
                             .value = entries(source.mass),
                             .help = "In place of a species",
                             .unit = "kg",
                             .lack = lack(!hasMass)},
                            {.name = "count",
                             .value = entries(source.count),
                             .help = "How many particles",
                             .alwaysWritten = true}},
                   .prepare = [&](const auto& isGiven) {
                       if (isGiven("path")) source = {.count = {}, .file = {{"path", {Entry()}}}};
                   }};
    std::vector<Key> ofFile = keysOf(source.file, sourceFileKeys());
    ofFile.front().required = fromFile;
    ofFile.resize(fromFile ? ofFile.size() : 1);  // the path, so that a slip in it is recognised
    return table.add(ofFile).add(
        {partKey("position", "Where the particles start", positionForms(), source.position, fromFile),
         partKey("velocity", "How they move at first", velocityForms(), source.velocity, fromFile),
         {"emit_over", entries(source.emitOver), "The particles start one after another over this time", "s"},
         {"respawn", &source.respawn,
          "A particle that is absorbed or stopped starts again. Emitted over one lifetime, they make a steady beam"},
         {"power", entries(source.power),
          "The kinetic energy that it gives off a second. The walls then show their load", "W"},
         {"rate", entries(source.rate), "In place of a power: the real particles that it gives off a second", "1/s"},
         {"current", entries(source.current), "In place of a power: the charge that it gives off a second", "A"},
         {"total_charge", entries(source.totalCharge),
          "In place of a flow: the charge of a bunch, for run.space_charge", "C"},
         {.name = "bold",
          .value = EntryList{[&]() -> auto& { return source.bold; }},
          .help = "The numbers, from 0, of those of its particles whose orbits stand out",
          .limit = boldLimit},
         {"full_orbit", &source.fullOrbit,
          "Among guiding centres, these particles gyrate about the centres that they are given"},
         {"visible", &source.visible, "Whether its particles are drawn"},
         {"enabled", &source.enabled, "If false, it makes no particles"}});
}

}  // namespace larmor
