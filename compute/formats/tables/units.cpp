#include "formats/tables/units.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/tables/cells.h"
#include "support/text.h"

namespace larmor {
namespace {

std::vector<Unit> readingsOfSymbol(std::string_view symbol, bool ignoreCase) {
    std::vector<Unit> readings;
    if (const std::string_view usual = usualSpellingOf(symbol); ignoreCase && usual != symbol)
        return {*findUnit(usual)};
    if (const std::optional<Unit> unit = findUnit(symbol)) readings.push_back(*unit);
    static const std::vector<std::string> symbols = unitSymbols();
    for (const std::string& known : symbols)
        if (ignoreCase && known != symbol && equalIgnoringCase(known, symbol)) readings.push_back(*findUnit(known));
    return readings;
}

/// Removes the power from "m^2", "m2" or "s-1".
double takePower(std::string_view& factor) {
    const std::size_t at = factor.find_first_of("^-123456789");
    if (at == std::string_view::npos) return 1;
    const std::optional<double> power = pointNumber(factor.substr(at + (factor[at] == '^' ? 1 : 0)));
    if (!power || !(std::abs(*power) <= 4)) return 1;
    factor = factor.substr(0, at);
    return *power;
}

}  // namespace

std::vector<Unit> readingsOfUnit(std::string_view text, bool ignoreCase) {
    constexpr int factorLimit = 5;
    std::string plain(text);
    for (std::size_t at = plain.find("·"); at != std::string::npos; at = plain.find("·")) plain.erase(at, 1)[at] = ' ';
    std::vector<Unit> products{{1, dimensions::none}};
    int factors = 0;
    double sign = 1;
    for (std::string_view rest = plain; !rest.empty();) {
        const std::size_t end = std::min(rest.find_first_of(" */._"), rest.size());
        std::string_view factor = rest.substr(0, end);
        if (equalIgnoringCase(factor, "per")) {
            sign = -1;
        } else if (!factor.empty()) {
            if (++factors > factorLimit) return {};
            const double power = sign * takePower(factor);
            std::vector<Unit> longer;
            for (const Unit& unit : readingsOfSymbol(factor, ignoreCase)) {
                for (const Unit& product : products)
                    longer.push_back(
                        {product.inSi * std::pow(unit.inSi, power), product.dimension * raised(unit.dimension, power)});
            }
            products = std::move(longer);
        }
        if (rest.substr(end).starts_with('/')) sign = -1;
        rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    return factors > 0 ? products : std::vector<Unit>{};
}

std::string_view usualSpellingOf(std::string_view symbol) {
    for (const auto& [flat, usual] :
         {std::pair("MM", "mm"), {"MT", "mT"}, {"mt", "mT"}, {"MEV", "MeV"}, {"mev", "MeV"}})
        if (symbol == flat) return usual;
    return symbol;
}

bool isPlaceholderUnit(std::string_view text) {
    constexpr std::array placeholders{"1", "-", "LENGU", "FLUXU", "FIELU", "FIELDU", "ELECU"};
    return std::ranges::any_of(placeholders, [&](const char* word) { return equalIgnoringCase(text, word); });
}

}  // namespace larmor
