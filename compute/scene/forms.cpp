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

const FormFamily& positionForms() {
    static const FormFamily family{
        "shape",
        {{"point", {{"at", Vector, "Where every particle starts"}}},
         {"box", {{"min", Vector, "The lowest corner"}, {"max", Vector, "The highest corner"}}},
         {"ring",
          {{"radius", Range, "The inner and outer radius of a flat ring round the z direction"},
           {"height", Scalar, "The thickness along z", {"0"}},
           {"center", Vector, "The middle of the ring", {"0", "0", "0"}}}}}};
    return family;
}

const FormFamily& velocityForms() {
    static const FormFamily family{
        "distribution",
        {{"fixed", {{"value", Vector, "The velocity of every particle"}}},
         {"maxwellian", {{"temperature", Scalar, "kT as an energy, or a temperature in K"}}},
         {"cone",
          {{"energy", Range, "The lowest and highest kinetic energy"},
           {"angle", Range, "The smallest and largest angle to the axis", {"0 deg", "180 deg"}},
           {"axis", Vector, "The direction that angles are measured from", {"0", "0", "1"}}}}}};
    return family;
}

}  // namespace larmor
