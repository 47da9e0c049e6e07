#include "formula/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace larmor {
namespace {

struct Spelling {
    std::string_view typed;
    std::string_view meaning;  ///< empty for white space
};

// Longest first. The characters outside ASCII arrive when a formula is pasted from a paper.
constexpr auto spellings = std::to_array<Spelling>(
    {{"**", "^"}, {"<=", "<="}, {">=", ">="},   {"==", "=="},   {"!=", "!="},  {"&&", "&&"}, {"||", "||"},
     {"+", "+"},  {"-", "-"},   {"*", "*"},     {"/", "/"},     {"^", "^"},    {"(", "("},   {")", ")"},
     {",", ","},  {"<", "<"},   {">", ">"},     {"?", "?"},     {":", ":"},    {"−", "-"},   {"×", "*"},
     {"·", "*"},  {"≤", "<="},  {"≥", ">="},    {"²", "²"},     {"³", "³"},    {" ", ""},    {"\t", ""},
     {"\n", ""},  {"\r", ""},   {"\u00A0", ""}, {"\u2009", ""}, {"\u202F", ""}});

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool continuesCharacter(char byte) {
    return (byte & 0xC0) == 0x80;
}

const Spelling* spellingAt(std::string_view text) {
    const auto* found = std::ranges::find_if(spellings, [&](const Spelling& s) { return text.starts_with(s.typed); });
    return found == spellings.end() ? nullptr : found;
}

/// Names are letters of any script, digits and underscores.
std::size_t nameLength(std::string_view text) {
    std::size_t size = 0;
    for (; size < text.size() && spellingAt(text.substr(size)) == nullptr; ++size) {
        const char c = text[size];
        const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
        if (!letter && !isDigit(c) && c != '_') break;
    }
    return size;
}

}  // namespace

InputError formulaError(Place place, int offset, const std::string& cause) {
    place.column += offset;
    return {std::move(place), cause};
}

std::vector<Token> tokenize(std::string_view formula, const Place& place) {
    std::vector<Token> tokens;
    int offset = 0;
    bool afterSpace = false;
    while (!formula.empty()) {
        Token token{Token::Kind::Symbol, "", 0, offset, afterSpace};
        std::size_t size = 0;
        if (const Spelling* spelling = spellingAt(formula)) {
            size = spelling->typed.size();
            token.text = spelling->meaning;
        } else if (isDigit(formula[0]) || (formula[0] == '.' && formula.size() > 1 && isDigit(formula[1]))) {
            const auto [end, error] = std::from_chars(formula.data(), formula.data() + formula.size(), token.number);
            if (error != std::errc()) throw formulaError(place, offset, "this number is past the limit of float64");
            size = end - formula.data();
            token.kind = Token::Kind::Number;
            token.text = formula.substr(0, size);
        } else {
            size = nameLength(formula);
            if (size == 0)
                throw formulaError(place, offset, fmt::format("'{}' has no meaning in a formula", formula[0]));
            token.kind = Token::Kind::Name;
            token.text = formula.substr(0, size);
        }
        afterSpace = token.text.empty();
        if (!afterSpace) tokens.push_back(std::move(token));
        offset += int(size - std::ranges::count_if(formula.substr(0, size), continuesCharacter));
        formula.remove_prefix(size);
    }
    tokens.push_back({Token::Kind::End, "", 0, offset, afterSpace});
    return tokens;
}

}  // namespace larmor
