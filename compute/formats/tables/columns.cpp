#include "formats/tables/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/tables/units.h"
#include "kernel/math/constants.h"

namespace larmor {
namespace {

struct Quantity {
    const char* letter;
    const char* noun;
    const char* siUnit;
    const char* key;  ///< of the scene, which gives another unit
    Dimension dimension;
    std::optional<double> given;
};

Quantity quantityOf(ColumnKind kind, const ImportOptions& options) {
    namespace d = dimensions;
    switch (kind) {
        case ColumnKind::E: return {"E", "electric field", "V/m", "E_unit", d::electricField, options.electricUnit};
        case ColumnKind::B: return {"B", "magnetic field", "T", "B_unit", d::magneticField, options.magneticUnit};
        case ColumnKind::H:
            return {"H", "magnetic field strength", "A/m", "B_unit", d::fieldStrength, options.magneticUnit};
        case ColumnKind::Voltage: return {"V", "potential", "V", "columns", d::voltage, std::nullopt};
        case ColumnKind::GammaBeta: return {"GB", "γβ", "c", "columns", d::none, constants::lightSpeed};
        case ColumnKind::Velocity: return {"v", "velocity", "m/s", "velocity_unit", d::speed, options.velocityUnit};
        case ColumnKind::Momentum: return {"p", "momentum", "kg m/s", "columns", d::momentum, std::nullopt};
        case ColumnKind::Time: return {"t", "time", "s", "columns", d::time, std::nullopt};
        default: return {"", "length", "m", "length_unit", d::length, options.lengthUnit};
    }
}

std::string nameOf(const Quantity& quantity, char direction) {
    if (direction == 0) return quantity.letter;
    if (direction < 'a') return "Im " + nameOf(quantity, char(direction + 'a' - 'A'));
    return quantity.letter + (direction == 'p' ? std::string("phi") : std::string(1, direction));
}

bool hasOneCase(std::string_view text) {
    return std::ranges::none_of(text, [](char c) { return c >= 'a' && c <= 'z'; }) || lowered(text) == text;
}

/// Letter case is ignored where the heading seems to have lost it, or where the unit is otherwise unknown.
double unitInSi(std::string unit, const Heading& heading, const Quantity& quantity, const Place& place) {
    unit = std::string(usualSpellingOf(unit));
    // A suffix has no room for the stroke of Ex_kV_m.
    const bool quotient = heading.kind != ColumnKind::Position && heading.kind != ColumnKind::B;
    const std::string lower = lowered(unit);
    if (quotient && lower.find('/') == lower.npos && lower.find("per") == lower.npos && lower.find('_') != lower.npos)
        unit[unit.rfind('_')] = '/';
    std::vector<Unit> readings = readingsOfUnit(unit, false);
    const bool exact = !readings.empty() && readings.front().dimension == quantity.dimension;
    const bool capitals = lower != unit && hasOneCase(heading.text + unit);
    if (readings.empty() || capitals || (!exact && hasOneCase(heading.text + unit)))
        readings = readingsOfUnit(unit, true);

    const auto refusal = [&](const std::string& cause) {
        return InputError(place, fmt::format("the unit {} of {} {}; correct it, or give the unit in `{}`",
                                             excerpt(unit), excerpt(heading.text), cause, quantity.key));
    };
    if (readings.empty()) throw refusal("is unknown");
    std::erase_if(readings, [&](const Unit& reading) { return reading.dimension != quantity.dimension; });
    if (readings.empty()) throw refusal(fmt::format("is not one of {}, such as {}", quantity.noun, quantity.siUnit));
    for (const Unit& reading : readings)
        if (reading.inSi != readings.front().inSi) throw refusal("is ambiguous in this letter case");
    return readings.front().inSi;
}

}  // namespace

TableColumns::TableColumns(const TableLayout& layout, const ImportOptions& options, ImportReport& report)
    : layout_(layout), options_(options), report_(report), used_(layout.headings.size()) {}

std::optional<std::size_t> TableColumns::find(ColumnKind kind, char direction) const {
    std::optional<std::size_t> found, doubtful;
    for (std::size_t i = 0; i < layout_.headings.size(); ++i) {
        const Heading& heading = layout_.headings[i];
        if (heading.kind != kind || heading.direction != direction) continue;
        if (heading.doubtful) {
            if (!doubtful) doubtful = i;
        } else if (found) {
            throw InputError(layout_.placeOf(i),
                             fmt::format("{} and {} name the same quantity; skip one with \"-\" in `columns`",
                                         excerpt(layout_.headings[*found].text), excerpt(heading.text)));
        } else {
            found = i;
        }
    }
    return found ? found : doubtful;
}

bool TableColumns::hasAny(ColumnKind kind, std::string_view directions) const {
    return std::ranges::any_of(layout_.headings, [&](const Heading& heading) {
        return heading.kind == kind && directions.find(heading.direction) != directions.npos;
    });
}

std::optional<std::size_t> TableColumns::take(ColumnKind kind, char direction) {
    const std::optional<std::size_t> index = find(kind, direction);
    if (index) used_[*index] = true;
    return index;
}

VectorColumns TableColumns::takeVector(ColumnKind kind, std::string_view directions) {
    const Quantity quantity = quantityOf(kind, options_);
    const double toB = kind == ColumnKind::H ? constants::vacuumPermeability : 1;
    VectorColumns columns;
    std::vector<std::string> names, unitless;
    std::map<std::string, std::vector<std::string>> namesByUnit;
    std::string placeholder;
    for (std::size_t i = 0; i < directions.size(); ++i) {
        const std::optional<std::size_t> index = take(kind, directions[i]);
        if (!index) continue;
        const Heading& heading = layout_.headings[*index];
        std::string unit = heading.unit;
        if (kind == ColumnKind::Position && !layout_.lengthUnit.empty() && (unit.empty() || isPlaceholderUnit(unit)))
            unit = layout_.lengthUnit;
        names.push_back(nameOf(quantity, directions[i]));
        if (quantity.given) {
            columns[i] = {*index, *quantity.given};
        } else if (unit.empty() || isPlaceholderUnit(unit)) {
            columns[i] = {*index, toB};
            unitless.push_back(names.back());
            if (!unit.empty()) placeholder = fmt::format(", only the placeholder {}", excerpt(unit));
        } else {
            columns[i] = {*index, toB * unitInSi(unit, heading, quantity, layout_.placeOf(*index))};
            namesByUnit[std::string(usualSpellingOf(unit))].push_back(names.back());
        }
    }
    if (names.empty()) return columns;
    for (const auto& [unit, named] : namesByUnit)
        report_.facts.push_back(fmt::format("The unit of {} is {}.", listed(named), unit));
    if (quantity.given && kind != ColumnKind::GammaBeta)
        report_.facts.push_back(fmt::format("The unit of {} is the scene's {}.", listed(names), quantity.key));
    if (!unitless.empty()) {
        report_.assume(fmt::format("The table gives no unit for {}{}; {} is assumed.", listed(unitless), placeholder,
                                   quantity.siUnit),
                       kind == ColumnKind::H ? "columns" : quantity.key);
    }
    if (kind == ColumnKind::H && !quantity.given)
        report_.facts.emplace_back("B is μ0 times the table's H, as in a vacuum.");
    return columns;
}

void TableColumns::reportZeros(ColumnKind kind, std::string_view directions, const VectorColumns& columns) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < directions.size(); ++i)
        if (!columns[i]) names.push_back(nameOf(quantityOf(kind, options_), directions[i]));
    if (!names.empty()) report_.assume(fmt::format("The table lacks {}; 0 is assumed.", listed(names)));
}

void TableColumns::reportUnused() {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < used_.size(); ++i) {
        const std::string& text = layout_.headings[i].text;
        if (!used_[i] && text != "-") names.push_back(text.empty() ? fmt::format("column {}", i + 1) : excerpt(text));
    }
    if (!names.empty()) report_.facts.push_back(fmt::format("Ignored columns: {}.", listed(names)));
}

}  // namespace larmor
