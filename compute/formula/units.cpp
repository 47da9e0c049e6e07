#include "formula/units.h"

#include <fmt/format.h>

#include <map>
#include <utility>
#include <vector>

#include "physics/constants.h"

namespace larmor {
namespace {

using UnitTable = std::map<std::string, Unit, std::less<>>;

UnitTable makeUnitTable() {
    namespace d = dimensions;
    constexpr Unit degree{constants::pi / 180, d::angle};
    constexpr Unit earthRadius{6371e3, d::length};
    constexpr Unit dalton{constants::atomicMass, d::mass};
    UnitTable table{{"deg", degree},
                    {"degree", degree},
                    {"degrees", degree},
                    {"°", degree},
                    {"min", {60, d::time}},
                    {"h", {3600, d::time}},
                    {"R_E", earthRadius},
                    {"Re", earthRadius},
                    {"AU", {149597870700.0, d::length}},
                    {"u", dalton},
                    {"amu", dalton},
                    {"c", {constants::lightSpeed, d::speed}},
                    {"e", {constants::elementaryCharge, d::charge}},
                    {"m_e", {constants::electronMass, d::mass}},
                    {"m_p", {constants::protonMass, d::mass}}};
    const UnitTable prefixable{{"m", {1, d::length}},
                               {"g", {1e-3, d::mass}},
                               {"s", {1, d::time}},
                               {"A", {1, d::current}},
                               {"K", {1, d::temperature}},
                               {"rad", {1, d::angle}},
                               {"Hz", {1, d::frequency}},
                               {"C", {1, d::charge}},
                               {"J", {1, d::energy}},
                               {"eV", {constants::elementaryCharge, d::energy}},
                               {"V", {1, d::voltage}},
                               {"N", {1, d::electricField * d::charge}},
                               {"W", {1, d::voltage * d::current}},
                               {"Wb", {1, d::voltage * d::time}},
                               {"T", {1, d::magneticField}},
                               {"G", {1e-4, d::magneticField}}};
    // Micro has two code points besides the plain u.
    const std::vector<std::pair<std::string, double>> prefixes{
        {"", 1},     {"a", 1e-18}, {"f", 1e-15}, {"p", 1e-12}, {"n", 1e-9}, {"u", 1e-6}, {"µ", 1e-6}, {"μ", 1e-6},
        {"m", 1e-3}, {"c", 1e-2},  {"k", 1e3},   {"M", 1e6},   {"G", 1e9},  {"T", 1e12}, {"P", 1e15}};
    for (const auto& [prefix, factor] : prefixes) {
        for (const auto& [symbol, unit] : prefixable)
            table.insert({prefix + symbol, {factor * unit.inSi, unit.dimension}});
    }
    table.insert({"sec", table.at("s")});
    table.insert({"tesla", table.at("T")});
    table.insert({"gauss", table.at("G")});
    return table;
}

const UnitTable& unitTable() {
    static const UnitTable table = makeUnitTable();
    return table;
}

}  // namespace

Dimension operator*(const Dimension& a, const Dimension& b) {
    Dimension product = a;
    for (std::size_t i = 0; i < product.powers.size(); ++i) product.powers[i] += b.powers[i];
    return product;
}

Dimension raised(const Dimension& dimension, double exponent) {
    Dimension result = dimension;
    for (double& power : result.powers) power *= exponent;
    return result;
}

Dimension withoutAngle(Dimension dimension) {
    dimension.powers.back() = 0;
    return dimension;
}

std::string describe(const Dimension& dimension) {
    namespace d = dimensions;
    static constexpr std::array<std::pair<Dimension, const char*>, 15> names{
        {{d::none, "a plain number"},
         {d::length, "a length (m)"},
         {d::mass, "a mass (kg)"},
         {d::time, "a time (s)"},
         {d::current, "a current (A)"},
         {d::temperature, "a temperature (K)"},
         {d::angle, "an angle (deg)"},
         {d::frequency, "a frequency (Hz)"},
         {d::speed, "a speed (m/s)"},
         {d::acceleration, "an acceleration (m/s^2)"},
         {d::charge, "a charge (C)"},
         {d::energy, "an energy (eV)"},
         {d::voltage, "a voltage (V)"},
         {d::electricField, "an electric field (V/m)"},
         {d::magneticField, "a magnetic field (T)"}}};
    for (const auto& [known, name] : names) {
        if (known == dimension) return name;
    }
    static constexpr std::array symbols{"m", "kg", "s", "A", "K", "rad"};
    std::string text = "a quantity in";
    for (std::size_t i = 0; i < symbols.size(); ++i) {
        const double power = dimension.powers[i];
        if (power != 0) text += power == 1 ? fmt::format(" {}", symbols[i]) : fmt::format(" {}^{}", symbols[i], power);
    }
    return text;
}

std::optional<Unit> findUnit(std::string_view symbol) {
    const auto found = unitTable().find(symbol);
    return found == unitTable().end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> unitSymbols() {
    std::vector<std::string> symbols;
    for (const auto& entry : unitTable()) symbols.push_back(entry.first);
    return symbols;
}

}  // namespace larmor
