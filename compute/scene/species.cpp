#include "scene/species.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>

#include "kernel/math/constants.h"
#include "support/resources.h"
#include "support/text.h"

namespace larmor {
namespace {

struct Element {
    std::string symbol;
    int protons;
    double weight;                   ///< in u
    std::map<int, double> isotopes;  ///< the atoms' masses in u, by mass number
};

const std::vector<Element>& elements() {
    static const std::vector<Element> table = [] {
        std::vector<Element> all;
        for (const std::string& line : splitAt(resourceText("resources/data/isotopes.txt"), '\n')) {
            if (line.starts_with('#')) continue;
            const std::vector<std::string> words = splitAt(line, ' ');
            Element element{words[0], int(all.size()) + 1, *plainNumber(words[1])};
            for (std::size_t i = 2; i < words.size(); ++i)
                element.isotopes[int(std::lround(*plainNumber(words[i])))] = *plainNumber(words[i]);
            all.push_back(element);
        }
        return all;
    }();
    return table;
}

const Element* findElement(std::string_view symbol) {
    const auto found =
        std::ranges::find_if(elements(), [&](const Element& each) { return equalIgnoringCase(each.symbol, symbol); });
    return found == elements().end() ? nullptr : &*found;
}

/// Letter case matters: p+ is a proton, and P+ is phosphorus.
const std::map<std::string, std::string, std::less<>> particleSymbols{
    {"p", "proton"},   {"p+", "proton"},   {"p-", "antiproton"}, {"pbar", "antiproton"}, {"anti-proton", "antiproton"},
    {"e", "electron"}, {"e-", "electron"}, {"e+", "positron"},   {"d", "deuteron"},      {"D", "deuteron"},
    {"t", "triton"},   {"T", "triton"},    {"α", "alpha"},       {"mu", "muon"},         {"mu-", "muon"},
    {"µ-", "muon"},    {"μ-", "muon"},     {"mu+", "antimuon"},  {"µ+", "antimuon"},     {"μ+", "antimuon"}};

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

/// Removes the digits at the front, and returns their number; 0 if there are none.
int takeNumber(std::string_view& text) {
    const std::size_t digits = std::min({text.find_first_not_of("0123456789"), text.size(), std::size_t(4)});
    const int number = int(plainNumber(text.substr(0, digits)).value_or(0));
    text.remove_prefix(digits);
    return number;
}

/// An element's symbol, with a mass number before or after it, and then a charge.
class IonReader {
public:
    explicit IonReader(const Entry& entry) : entry_(entry), rest_(trimmed(entry.text, " #^")) {
        massNumber_ = takeNumber(rest_);
        symbol_ = {rest_.begin(), std::ranges::find_if_not(rest_, [](unsigned char c) { return std::isalpha(c); })};
        rest_.remove_prefix(symbol_.size());
        element_ = findElement(symbol_);
        for (const auto& [heavy, number] : {std::pair("D", 2), std::pair("T", 3)}) {
            if (equalIgnoringCase(symbol_, heavy))
                std::tie(element_, massNumber_) = std::pair(findElement("H"), number);
        }
    }

    std::optional<Species> read() {
        if (element_ == nullptr) return std::nullopt;
        refuseMolecules();
        if (massNumber_ == 0) takeMassNumber();
        if (massNumber_ != 0 && !element_->isotopes.contains(massNumber_))
            fail(fmt::format("{} has no isotope of mass number {}", element_->symbol, massNumber_));
        const std::optional<int> charge = chargeOf(std::string(rest_));
        const std::string atom = element_->symbol + (massNumber_ == 0 ? "" : fmt::format("-{}", massNumber_));
        if (!charge || *charge < -3)
            fail(fmt::format(R"({} needs its charge, as in "{} +" or "{} 2+")",
                             massNumber_ == 0 ? "an ion" : "this isotope", atom, atom));
        if (*charge > element_->protons)
            fail(fmt::format("{} has only {} to lose", element_->symbol, counted(element_->protons, "electron")));
        if (massNumber_ == 0 && element_->protons == 1) massNumber_ = 1;
        if (*charge == element_->protons && element_->protons <= 2) {
            if (*charge == 1 && massNumber_ <= 3)
                return findSpecies({std::array{"proton", "deuteron", "triton"}[massNumber_ - 1]});
            if (*charge == 2 && (massNumber_ == 0 || massNumber_ == 4)) return findSpecies({"alpha"});
        }
        const double weight = massNumber_ == 0 ? element_->weight : element_->isotopes.at(massNumber_);
        return Species{std::string(trimmed(entry_.text)), *charge * constants::elementaryCharge,
                       weight * constants::atomicMass - *charge * constants::electronMass};
    }

private:
    void refuseMolecules() const {
        const auto isElement = [](char letter) { return std::isupper(letter) && findElement({&letter, 1}) != nullptr; };
        if (symbol_.size() == 2 && std::ranges::all_of(symbol_, isElement))
            fail("this could be a molecule: the element is written " + element_->symbol);
        for (const char* name : {"H2+", "H3+", "D2+", "N2+", "O2+"}) {
            if (equalIgnoringCase(trimmed(entry_.text), name))
                fail(
                    R"(this could be a molecule: an atom with two charges is written as "O 2+", and an isotope as "H-2 +")");
        }
    }

    /// Digits after the symbol are a charge in "Fe12+" and "O-2", and a mass number in "U238+" and "He-3 2+".
    void takeMassNumber() {
        std::string_view after = rest_.substr(rest_.starts_with('-') ? 1 : 0);
        const int number = takeNumber(after);
        const std::optional<int> asCharge = chargeOf(std::string(rest_));
        const bool chargeIsPossible = asCharge && *asCharge >= -3 && *asCharge <= element_->protons;
        const bool isotope = !chargeIsPossible || (element_->isotopes.contains(number) &&
                                                   (rest_.starts_with('-') || after.starts_with(' ')));
        if (number == 0 || !isotope) return;
        massNumber_ = number;
        rest_ = after;
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(entry_.place, cause + R"(; for anything else, give charge = "1 e" and mass = "28 u", say)");
    }

    const Entry& entry_;
    std::string_view rest_;
    std::string_view symbol_;
    const Element* element_;
    int massNumber_;  ///< 0 for the natural mixture
};

}  // namespace

const std::vector<Species>& namedSpecies() {
    constexpr double e = constants::elementaryCharge;
    static const std::vector<Species> species{
        {"proton", e, constants::protonMass},     {"electron", -e, constants::electronMass},
        {"positron", e, constants::electronMass}, {"deuteron", e, constants::deuteronMass},
        {"triton", e, constants::tritonMass},     {"alpha", 2 * e, constants::alphaMass},
        {"muon", -e, constants::muonMass},        {"antimuon", e, constants::muonMass},
        {"antiproton", -e, constants::protonMass}};
    return species;
}

Species findSpecies(const Entry& name) {
    std::string word(trimmed(name.text));
    if (const auto symbol = particleSymbols.find(word); symbol != particleSymbols.end()) word = symbol->second;
    std::vector<std::string> names;
    for (const Species& species : namedSpecies()) {
        if (equalIgnoringCase(species.name, word) || equalIgnoringCase(species.name + 's', word)) return species;
        names.push_back(species.name);
    }
    if (const std::optional<Species> ion = IonReader(name).read()) return *ion;
    names.emplace_back("an ion such as O+, Fe 12+ or He-3 2+");
    throw InputError(name.place, fmt::format("unknown species '{}'; expected {}", name.text, listAlternatives(names)));
}

Species findGas(const Entry& name) {
    const std::string word(trimmed(name.text));
    constexpr std::array<std::pair<std::string_view, double>, 8> molecules{{{"H2", 2.016},
                                                                            {"D2", 4.028},
                                                                            {"N2", 28.014},
                                                                            {"O2", 31.998},
                                                                            {"CO2", 44.009},
                                                                            {"H2O", 18.015},
                                                                            {"CH4", 16.043},
                                                                            {"air", 28.965}}};
    for (const auto& [formula, weight] : molecules) {
        if (equalIgnoringCase(formula, word)) return {word, 0, weight * constants::atomicMass};
    }
    try {
        if (const std::optional<Species> ion = IonReader({word + " 1+"}).read())
            return {word, 0, ion->mass + constants::electronMass};
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): its advice would be about ions
    }
    throw InputError(name.place, fmt::format("unknown gas '{}'; expected an element such as He, or H2, D2, N2, O2, "
                                             "CO2, H2O, CH4 or air. For any other, give its mass",
                                             name.text));
}

}  // namespace larmor
