#include "scene/forms.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace larmor {

using enum FormKey::Layout;

const FormKind& FormFamily::kind(const std::string& name) const {
    const auto found = std::ranges::find(kinds, name, &FormKind::name);
    if (found == kinds.end()) throw InputError("the " + selector + " must be " + listAlternatives(kindNames()));
    return *found;
}

std::vector<std::string> FormFamily::kindNames() const {
    std::vector<std::string> names(kinds.size());
    std::ranges::transform(kinds, names.begin(), &FormKind::name);
    return names;
}

std::vector<Key> FormFamily::keysOf(Form& form) const {
    std::vector<Key> keys{
        wordKey({.name = selector, .help = "Which kind", .choices = kindNames(), .selects = true, .required = true},
                form.kind)};
    std::get<Words>(keys.front().value).set = [&](const auto& chosen) { form = kinds[chosen[0]].with({}); };
    const auto isGiven = [&](const char* name) {
        return form.values.contains(name) && !form.values[name].empty() && !form.values[name].front().text.empty();
    };
    for (const FormKey& key : form.kind.empty() ? std::span<const FormKey>() : kind(form.kind).keys) {
        const auto open = [&] {
            form.values[key.name].resize(key.size());
            return std::span(form.values[key.name]);
        };
        keys.push_back(
            {.name = key.name,
             .value = Entries{open, key.layout != Vector},
             .help = key.help,
             .unit = key.unit,
             .required = key.fallback.empty() && key.name != "energy",
             .replaces = key.name == "momentum" || key.name == "rigidity" ? "energy" : "",
             .lack = key.name == "energy" && !isGiven("energy") && !isGiven("momentum") && !isGiven("rigidity")
                         ? "give it, or a momentum or a rigidity"
                         : ""});
    }
    return keys;
}

Form FormKind::with(std::map<std::string, std::vector<Entry>> values) const {
    for (const FormKey& key : keys) {
        std::vector<Entry> usual(key.fallback.size());
        std::ranges::transform(key.fallback, usual.begin(), [](const std::string& text) { return Entry{text}; });
        values.try_emplace(key.name, usual);
    }
    return {name, values};
}

namespace {

const FormKey centerKey{"center", Vector, "The middle", "m", {"0", "0", "0"}};
const FormKey axisKey{"axis", Vector, "The direction of the axis", "", {"0", "0", "1"}};
const FormKey lowestKey{"min", Vector, "The lowest corner", "m"};
const FormKey highestKey{"max", Vector, "The highest corner", "m"};
const FormKey radiusKey{"radius", Scalar, "The radius", "m"};
const FormKey heightKey{"height", Scalar, "The thickness along the axis", "m", {"0"}};
const FormKey energies{"energy", Range, "The lowest and highest kinetic energy", "keV"};
const FormKey momenta{"momentum", Range, "In place of the energy", "MeV/c", {"", ""}};
const FormKey rigidities{"rigidity", Range, "In place of the energy: pc/q in V, or p/q in T m", "V", {"", ""}};
const FormKey temperature{"temperature", Scalar, "kT as an energy, or a temperature in K", "keV"};
const FormKey drift{"drift", Vector, "The velocity of the whole gas", "m/s", {"0", "0", "0"}};

}  // namespace

const FormFamily& positionForms() {
    static const FormFamily family{
        "shape",
        {{"point", {{"at", Vector, "Where every particle starts", "m"}}},
         {"box", {lowestKey, highestKey}},
         {"ring", {{"radius", Range, "The inner and outer radius", "m"}, heightKey, centerKey, axisKey}},
         {"disc", {radiusKey, heightKey, centerKey, axisKey}},
         {"sphere", {radiusKey, centerKey}},
         {"shell", {{"radius", Range, "The inner and outer radius", "m"}, centerKey}},
         {"gaussian", {{"sigma", Spread, "The standard deviation along x, y and z", "m"}, centerKey}},
         {"density", {{"density", Scalar, "A formula of x, y and z, in any unit", ""}, lowestKey, highestKey}},
         {"flux",
          {{"psi",
            Range,
            "The least and greatest normalised flux: 0 on the magnetic axis, and 1 at the edge",
            "",
            {"0", "1"}},
           {"density", Scalar, "A formula of psi, in any unit", "", {"1"}}}}}};
    return family;
}

const FormFamily& velocityForms() {
    static const FormFamily family{
        "distribution",
        {{"fixed", {{"value", Vector, "The velocity of every particle", "m/s"}}},
         {"maxwellian", {temperature, drift}},
         {"cone",
          {energies,
           {"angle", Range, "The smallest and largest angle to the axis", "deg", {"0 deg", "180 deg"}},
           {"axis", Vector, "The direction that angles are measured from", "", {"0", "0", "1"}},
           momenta,
           rigidities}},
         {"beam",
          {{"energy", Scalar, "The mean kinetic energy", "keV"},
           {"direction", Vector, "Where the beam points", "", {"0", "0", "1"}},
           {"energy_spread", Scalar, "The standard deviation of the energy", "keV", {"0"}},
           {"angle_spread", Scalar, "The standard deviation of the angle, in each of two planes", "deg", {"0"}},
           {"momentum", Scalar, momenta.help, momenta.unit, {""}},
           {"rigidity", Scalar, rigidities.help, rigidities.unit, {""}}}},
         {"isotropic", {energies, momenta, rigidities}},
         {"pitch",
          {energies,
           {"pitch", Range, "The smallest and largest angle to B, where the particle starts", "deg"},
           momenta,
           rigidities}},
         {"bi-maxwellian",
          {{"parallel", Scalar, "The temperature along the axis", "keV"},
           {"perpendicular", Scalar, "The temperature across the axis", "keV"},
           {"axis", Vector, "If empty, B where the particle starts", "", {"", "", ""}},
           drift}},
         {"kappa", {temperature, {"kappa", Scalar, "Above 1.5; the smaller, the longer the tail", ""}, drift}},
         {"maxwell-juttner", {temperature, drift}},
         {"twiss",
          {{"energy", Scalar, "The mean kinetic energy. The beam goes along z", "keV"},
           {"emittance", Range, "The geometric r.m.s. emittance, in x and in y", "m"},
           {"beta", Range, "Twiss's β, in x and in y", "m"},
           {"alpha", Range, "Twiss's α, in x and in y. A beam converges where it is positive", "", {"0", "0"}},
           {"energy_spread", Scalar, "The standard deviation of the energy", "keV", {"0"}},
           {"momentum", Scalar, momenta.help, momenta.unit, {""}},
           {"rigidity", Scalar, rigidities.help, rigidities.unit, {""}}}}}};
    return family;
}

const FormFamily& wallForms() {
    static const FormFamily family{
        "shape",
        {{"box", {lowestKey, highestKey}},
         {"sphere", {radiusKey, centerKey}},
         {"cylinder", {radiusKey, {"length", Scalar, "From end to end", "m"}, centerKey, axisKey}},
         {"torus",
          {{"radius", Scalar, "From the axis to the middle of the tube", "m"},
           {"minor_radius", Scalar, "The radius of the tube", "m"},
           centerKey,
           axisKey}},
         {"plane",
          {{"center", Vector, "A point of the plane", "m", {"0", "0", "0"}},
           {"normal", Vector, "The direction across the plane", "", {"0", "0", "1"}},
           {"radius", Scalar, "Makes it a disc; if empty, it has no edge", "m", {""}},
           {"hole", Scalar, "The radius of a hole in the middle of that disc", "m", {""}}}},
         {"mesh",
          {{"path", Scalar, "An STL, OBJ or PLY file", ""},
           {"length_unit", Scalar, "The unit of the file's lengths, as in mm; if empty, the metre", "", {""}},
           {"center", Vector, "Where the file's origin lies", "m", {"0", "0", "0"}}}},
         {"limiter", {}},
         {"plasma-edge", {}},
         {"tube",
          {{"radius", Scalar, "The inner radius", "m"},
           {"length", Scalar, "From end to end", "m"},
           {"thickness", Scalar, "Of its wall; if empty, a tenth of the radius", "m", {""}},
           centerKey,
           axisKey}}}};
    return family;
}

}  // namespace larmor
