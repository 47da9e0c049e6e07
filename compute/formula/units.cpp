#include "formula/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "kernel/math/constants.h"
#include "support/text.h"

namespace larmor {
namespace {

using UnitTable = std::map<std::string, Unit, std::less<>>;

UnitTable makeReservedUnits() {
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

const UnitTable& reservedUnits() {
    static const UnitTable table = makeReservedUnits();
    return table;
}

UnitTable makeAllSymbols() {
    constexpr double atmosphere = 101325;
    UnitTable table = reservedUnits();
    for (const auto& [symbol, pascals] :
         std::initializer_list<std::pair<const char*, double>>{{"Pa", 1},
                                                               {"mPa", 1e-3},
                                                               {"hPa", 100},
                                                               {"kPa", 1e3},
                                                               {"MPa", 1e6},
                                                               {"bar", 1e5},
                                                               {"mbar", 100},
                                                               {"atm", atmosphere},
                                                               {"Torr", atmosphere / 760},
                                                               {"mTorr", atmosphere / 760e3}})
        table.insert({symbol, {pascals, dimensions::pressure}});
    for (const auto& [symbol, same] : std::initializer_list<std::pair<const char*, const char*>>{{"RE", "R_E"},
                                                                                                 {"au", "AU"},
                                                                                                 {"Da", "u"},
                                                                                                 {"KeV", "keV"},
                                                                                                 {"kev", "keV"},
                                                                                                 {"ev", "eV"},
                                                                                                 {"Mev", "MeV"},
                                                                                                 {"Gev", "GeV"},
                                                                                                 {"KV", "kV"},
                                                                                                 {"KHz", "kHz"}})
        table.insert({symbol, table.at(same)});
    table.insert({"kDa", {1e3 * constants::atomicMass, dimensions::mass}});
    return table;
}

const UnitTable& allSymbols() {
    static const UnitTable table = makeAllSymbols();
    return table;
}

std::optional<Unit> spelledOut(std::string_view word) {
    namespace d = dimensions;
    constexpr Unit inch{0.0254, d::length}, oersted{250 / constants::pi, d::fieldStrength};
    static const UnitTable names{{"metre", {1, d::length}},
                                 {"meter", {1, d::length}},
                                 {"centimetre", {1e-2, d::length}},
                                 {"centimeter", {1e-2, d::length}},
                                 {"millimetre", {1e-3, d::length}},
                                 {"millimeter", {1e-3, d::length}},
                                 {"micron", {1e-6, d::length}},
                                 {"inch", inch},
                                 {"inches", inch},
                                 {"in", inch},
                                 {"ft", {0.3048, d::length}},
                                 {"mil", {2.54e-5, d::length}},
                                 {"tesla", {1, d::magneticField}},
                                 {"gauss", {1e-4, d::magneticField}},
                                 {"kgauss", {0.1, d::magneticField}},
                                 {"kilogauss", {0.1, d::magneticField}},
                                 {"oersted", oersted},
                                 {"oe", oersted},
                                 {"volt", {1, d::voltage}},
                                 {"amp", {1, d::current}},
                                 {"ampere", {1, d::current}},
                                 {"second", {1, d::time}},
                                 {"kelvin", {1, d::temperature}},
                                 {"torr", allSymbols().at("Torr")},
                                 {"dalton", allSymbols().at("u")}};
    for (const auto& [name, unit] : names) {
        if (equalIgnoringCase(word, name) || (name.size() > 2 && equalIgnoringCase(word, name + 's'))) return unit;
    }
    return std::nullopt;
}

const char* nameOfDimension(const Dimension& dimension) {
    namespace d = dimensions;
    static const std::vector<std::pair<Dimension, const char*>> names{
        {d::none, "a plain number"},
        {d::length, "a length (m)"},
        {d::mass, "a mass (kg)"},
        {d::time, "a time (s)"},
        {d::current, "a current (A)"},
        {d::temperature, "a temperature (K)"},
        {d::angle, "an angle (deg)"},
        {d::frequency, "a frequency (Hz)"},
        {d::speed, "a speed (m/s)"},
        {d::acceleration, "an acceleration (m/s^2)"},
        {d::momentum, "a momentum (eV/c)"},
        {d::pressure, "a pressure (Pa)"},
        {d::charge, "a charge (C)"},
        {d::energy, "an energy (eV)"},
        {d::voltage, "a voltage (V)"},
        {d::electricField, "an electric field (V/m)"},
        {d::magneticField, "a magnetic field (T)"},
        {d::fieldStrength, "a magnetic field strength (A/m)"},
        {d::angle * raised(d::length, -1), "a wave number (rad/m)"},
        {d::angle * d::frequency, "an angular frequency (rad/s)"},
        {d::electricField * raised(d::length, -1), "an electric gradient (V/m^2)"},
        {d::magneticField * raised(d::length, -1), "a magnetic gradient (T/m)"},
        {d::magneticField * d::length, "a vector potential or a rigidity (T m)"}};
    const auto found = std::ranges::find(names, dimension, &std::pair<Dimension, const char*>::first);
    return found == names.end() ? nullptr : found->second;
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

bool isFamiliar(const Dimension& dimension) {
    return nameOfDimension(dimension) != nullptr;
}

std::string describe(const Dimension& dimension) {
    if (const char* name = nameOfDimension(dimension)) return name;
    static constexpr std::array symbols{"m", "kg", "s", "A", "K", "rad"};
    std::string text = "a quantity in";
    for (std::size_t i = 0; i < symbols.size(); ++i) {
        const double power = dimension.powers[i];
        if (power != 0) text += power == 1 ? fmt::format(" {}", symbols[i]) : fmt::format(" {}^{}", symbols[i], power);
    }
    return text;
}

std::optional<Unit> findUnit(std::string_view symbol) {
    const auto found = allSymbols().find(symbol);
    return found == allSymbols().end() ? spelledOut(symbol) : found->second;
}

bool isReservedUnit(std::string_view symbol) {
    return reservedUnits().contains(symbol);
}

std::vector<std::string> unitSymbols() {
    std::vector<std::string> symbols;
    for (const auto& entry : allSymbols()) symbols.push_back(entry.first);
    return symbols;
}

}  // namespace larmor
