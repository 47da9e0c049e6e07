#include "scene/species.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "physics/constants.h"
#include "support/text.h"

namespace larmor {
namespace {

struct Element {
    const char* symbol;
    double weight;  ///< IUPAC's standard atomic weight; where there is none, the mass number of a long-lived isotope
};

// clang-format off
constexpr std::array<Element, 92> elements{{
    {"H", 1.008}, {"He", 4.002602}, {"Li", 6.94}, {"Be", 9.0121831}, {"B", 10.81}, {"C", 12.011}, {"N", 14.007},
    {"O", 15.999}, {"F", 18.998403}, {"Ne", 20.1797}, {"Na", 22.989769}, {"Mg", 24.305}, {"Al", 26.981538},
    {"Si", 28.085}, {"P", 30.973762}, {"S", 32.06}, {"Cl", 35.45}, {"Ar", 39.95}, {"K", 39.0983}, {"Ca", 40.078},
    {"Sc", 44.955907}, {"Ti", 47.867}, {"V", 50.9415}, {"Cr", 51.9961}, {"Mn", 54.938043}, {"Fe", 55.845},
    {"Co", 58.933194}, {"Ni", 58.6934}, {"Cu", 63.546}, {"Zn", 65.38}, {"Ga", 69.723}, {"Ge", 72.630},
    {"As", 74.921595}, {"Se", 78.971}, {"Br", 79.904}, {"Kr", 83.798}, {"Rb", 85.4678}, {"Sr", 87.62},
    {"Y", 88.905838}, {"Zr", 91.224}, {"Nb", 92.90637}, {"Mo", 95.95}, {"Tc", 98}, {"Ru", 101.07}, {"Rh", 102.90549},
    {"Pd", 106.42}, {"Ag", 107.8682}, {"Cd", 112.414}, {"In", 114.818}, {"Sn", 118.710}, {"Sb", 121.760},
    {"Te", 127.60}, {"I", 126.90447}, {"Xe", 131.293}, {"Cs", 132.905452}, {"Ba", 137.327}, {"La", 138.90547},
    {"Ce", 140.116}, {"Pr", 140.90766}, {"Nd", 144.242}, {"Pm", 145}, {"Sm", 150.36}, {"Eu", 151.964}, {"Gd", 157.25},
    {"Tb", 158.925354}, {"Dy", 162.500}, {"Ho", 164.930329}, {"Er", 167.259}, {"Tm", 168.934219}, {"Yb", 173.045},
    {"Lu", 174.9668}, {"Hf", 178.486}, {"Ta", 180.94788}, {"W", 183.84}, {"Re", 186.207}, {"Os", 190.23},
    {"Ir", 192.217}, {"Pt", 195.084}, {"Au", 196.966570}, {"Hg", 200.592}, {"Tl", 204.38}, {"Pb", 207.2},
    {"Bi", 208.98040}, {"Po", 209}, {"At", 210}, {"Rn", 222}, {"Fr", 223}, {"Ra", 226}, {"Ac", 227}, {"Th", 232.0377},
    {"Pa", 231.03588}, {"U", 238.02891}}};
// clang-format on

/// "12+", "+12", "++" or "-", in elementary charges.
std::optional<int> chargeOf(std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '^'; });
    const char sign = text.find('-') == std::string::npos ? '+' : '-';
    const auto signs = std::ranges::count(text, sign);
    if (signs == 0 || text.size() > 4) return std::nullopt;
    std::optional<double> size = double(signs);
    if (signs != std::ssize(text)) {
        if (signs > 1 || (text.front() != sign && text.back() != sign)) return std::nullopt;
        std::erase(text, sign);
        size = plainNumber(text);
    }
    if (!size || *size < 1 || *size != int(*size)) return std::nullopt;
    return int(sign == '-' ? -*size : *size);
}

std::optional<Species> findIon(const Entry& entry) {
    const std::string name(trimmed(entry.text));
    const auto letters = std::ranges::find_if_not(name, [](unsigned char c) { return std::isalpha(c); });
    const std::string symbol(name.begin(), letters);
    const std::optional<int> charge = chargeOf({letters, name.end()});
    for (const auto& [bare, itsCharge, species] : {std::tuple("H", 1, "proton"), std::tuple("D", 1, "deuteron"),
                                                   std::tuple("T", 1, "triton"), std::tuple("He", 2, "alpha")}) {
        if (equalIgnoringCase(symbol, bare) && charge == itsCharge) return findSpecies({species});
    }
    const auto* element =
        std::ranges::find_if(elements, [&](const Element& each) { return equalIgnoringCase(each.symbol, symbol); });
    if (element == elements.end()) return std::nullopt;
    const int protons = int(element - elements.begin()) + 1;
    const std::string otherwise = "for an isotope or a molecule, give charge = \"1 e\" and mass = \"28 u\", say";
    if (!charge || *charge < -3) {
        throw InputError(entry.place,
                         fmt::format("an ion is an element and its charge, as in \"{0}+\" or \"{0} 2+\"; {1}",
                                     element->symbol, otherwise));
    }
    if (*charge > protons) {
        throw InputError(entry.place, fmt::format("{} has only {} to lose; {}", element->symbol,
                                                  counted(protons, "electron"), otherwise));
    }
    const auto isElement = [](char letter) {
        return std::ranges::any_of(elements, [&](const Element& each) { return each.symbol == std::string{letter}; });
    };
    if (symbol.size() == 2 && std::ranges::all_of(symbol, isElement)) {
        throw InputError(entry.place, fmt::format("this could be a molecule: the element is written {}; {}",
                                                  element->symbol, otherwise));
    }
    if (name == "O2+" || name == "N2+") {
        throw InputError(entry.place, fmt::format("this could be a molecule: for the atom with two charges write "
                                                  "\"{} 2+\"; {}",
                                                  element->symbol, otherwise));
    }
    return Species{name, *charge * constants::elementaryCharge,
                   element->weight * constants::atomicMass - *charge * constants::electronMass};
}

}  // namespace

const std::vector<Species>& namedSpecies() {
    constexpr double e = constants::elementaryCharge;
    static const std::vector<Species> species{
        {"proton", e, constants::protonMass},     {"electron", -e, constants::electronMass},
        {"positron", e, constants::electronMass}, {"deuteron", e, constants::deuteronMass},
        {"triton", e, constants::tritonMass},     {"alpha", 2 * e, constants::alphaMass},
        {"muon", -e, constants::muonMass}};
    return species;
}

Species findSpecies(const Entry& name) {
    std::vector<std::string> names;
    for (const Species& species : namedSpecies()) {
        if (equalIgnoringCase(species.name, name.text)) return species;
        names.push_back(species.name);
    }
    if (const std::optional<Species> ion = findIon(name)) return *ion;
    names.emplace_back("an ion such as O+ or Fe 12+");
    throw InputError(name.place, fmt::format("unknown species '{}'; expected {}", name.text, listAlternatives(names)));
}

}  // namespace larmor
