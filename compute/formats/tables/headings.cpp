#include "formats/tables/headings.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "formats/tables/cells.h"
#include "formats/tables/units.h"

namespace larmor {
namespace {

char directionOf(std::string_view name) {
    if (name == "x" || name == "y" || name == "z" || name == "r") return name[0];
    return name == "phi" || name == "theta" || name == "φ" || name == "θ" ? 'p' : 0;
}

/// Fills in what `written` names, if that is known.
bool recognise(std::string_view written, Heading& heading) {
    using enum ColumnKind;
    using Named = std::pair<std::string_view, ColumnKind>;
    static constexpr auto scalars = std::to_array<Named>({{"w", Weight},
                                                          {"weight", Weight},
                                                          {"weights", Weight},
                                                          {"weighting", Weight},
                                                          {"nmacro", Weight},
                                                          {"id", Id},
                                                          {"source", Source},
                                                          {"status", Status},
                                                          {"t", Time},
                                                          {"energy", Energy},
                                                          {"centre", Centre},
                                                          {"q", Charge},
                                                          {"m", Mass},
                                                          {"v", Voltage},
                                                          {"potential", Voltage},
                                                          {"voltage", Voltage},
                                                          {"electricpotential", Voltage}});
    static constexpr auto vectors = std::to_array<Named>(
        {{"", Position}, {"e", E}, {"b", B}, {"h", H}, {"v", Velocity}, {"p", Momentum}, {"gb", GammaBeta}});
    std::string name = lowered(written);
    std::erase_if(name, [](char c) { return c == '_' || c == ' ' || c == '.'; });
    for (const auto& [known, kind] : scalars) {
        if (name != known) continue;
        heading.kind = kind;
        return true;
    }
    const bool imaginary = name.size() > 3 && name.ends_with("im"),
               isPart = imaginary || (name.size() > 3 && name.ends_with("re"));
    if (isPart) name.resize(name.size() - 2);
    for (const auto& [letter, kind] : vectors) {
        if (!name.starts_with(letter)) continue;
        const std::string_view rest = std::string_view(name).substr(letter.size());
        const bool field = kind == E || kind == B || kind == H;
        const char direction = field && rest == "t" ? 'p' : directionOf(rest);
        if (direction == 0 || (isPart && !field)) continue;
        heading.kind = kind;
        heading.direction = imaginary ? char(direction + 'A' - 'a') : direction;
        return true;
    }
    return false;
}

/// Also looks past the interface that COMSOL puts first, as in mf.Bx.
bool recogniseQualified(std::string_view name, Heading& heading) {
    if (recognise(name, heading)) return true;
    const std::size_t dot = name.rfind('.');
    Heading last = heading;
    if (dot == std::string_view::npos || !recognise(name.substr(dot + 1), last) ||
        (!last.isField() && last.kind != ColumnKind::Voltage))
        return false;
    heading = last;
    return true;
}

}  // namespace

std::string_view withoutBrackets(std::string_view unit) {
    unit = stripped(unit);
    const bool bracketed =
        (unit.starts_with('(') && unit.ends_with(')')) || (unit.starts_with('[') && unit.ends_with(']'));
    return bracketed ? stripped(unit.substr(1, unit.size() - 2)) : unit;
}

void letUnitsDecide(std::vector<Heading>& headings) {
    using enum ColumnKind;
    namespace d = dimensions;
    for (Heading& heading : headings) {
        const std::vector<Unit> readings = readingsOfUnit(heading.unit, true);
        const auto isIn = [&](const Dimension& wanted) {
            return std::ranges::count(readings, wanted, &Unit::dimension) > 0;
        };
        if (heading.kind == Weight && !readings.empty() && !isIn(d::charge)) heading.kind = Unknown;
        if (heading.kind == Voltage && !readings.empty() && !isIn(d::voltage)) heading.kind = Unknown;
        // With no r beside it, phi is no angle.
        if (heading.kind == Position && heading.direction == 'p' &&
            (isIn(d::voltage) || (readings.empty() && std::ranges::count(headings, 'r', &Heading::direction) == 0)))
            std::tie(heading.kind, heading.direction) = std::pair(Voltage, 0);
        const auto same = [&](const Heading& other) {
            return other.kind == Position && other.direction == heading.direction;
        };
        if (heading.kind != Position || std::ranges::count_if(headings, same) < 2) continue;
        for (const auto& [kind, wanted] :
             {std::pair(E, d::electricField), {B, d::magneticField}, {H, d::fieldStrength}})
            if (isIn(wanted)) heading.kind = kind;
    }
}

Heading parseHeading(std::string_view text) {
    constexpr std::size_t lengthLimit = 100;
    Heading heading{.text = std::string(text)};
    std::string plain(text.substr(0, text.find('@')));
    for (std::size_t at = 0; (at = plain.find("\u00A0")) != plain.npos;) plain.replace(at, 2, " ");
    // As in real(emw.Ex).
    if (const std::string lower = lowered(stripped(plain));
        (lower.starts_with("real(") || lower.starts_with("imag(")) && plain.find(')') != plain.npos) {
        plain.replace(plain.find(')'), 1, lower.substr(0, 2));
        plain.erase(0, plain.find('(') + 1);
    }
    const std::string_view name = stripped(plain);
    if (name.size() > lengthLimit) return heading;
    if (const std::size_t bracket = name.find_first_of("(["); bracket != std::string_view::npos) {
        heading.unit = withoutBrackets(name.substr(bracket));
        recogniseQualified(name.substr(0, bracket), heading);
        return heading;
    }
    if (recogniseQualified(name, heading)) return heading;
    // The longest name wins, so that Bx_re_mT is a real part in mT.
    for (std::size_t end = name.find_last_of("_ /"); end != std::string_view::npos && end > 0;
         end = name.find_last_of("_ /", end - 1)) {
        Heading suffixed = heading;
        if (!recogniseQualified(name.substr(0, end), suffixed) ||
            (suffixed.direction == 0 && suffixed.kind != ColumnKind::Voltage))
            continue;
        std::string_view unit = stripped(name.substr(end + 1));
        if (unit.starts_with("in ") || unit.starts_with("in_")) unit.remove_prefix(3);
        suffixed.unit = unit;
        suffixed.doubtful = readingsOfUnit(unit, true).empty();
        if (suffixed.doubtful && suffixed.direction == 0) continue;
        return suffixed;
    }
    return heading;
}

}  // namespace larmor
