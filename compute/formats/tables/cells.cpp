#include "formats/tables/cells.h"

#include <algorithm>
#include <array>

#include "formats/text_lines.h"

namespace larmor {
namespace {

constexpr auto npos = std::string_view::npos;

bool isBlank(char c) {
    return c == ' ' || c == '\t';
}

bool separates(char c, char separator) {
    return separator == blanks ? isBlank(c) : c == separator;
}

std::string_view unquoted(std::string_view cell) {
    cell = stripped(cell);
    const bool quoted =
        cell.size() >= 2 && (cell.front() == '"' || cell.front() == '\'') && cell.back() == cell.front();
    return quoted ? stripped(cell.substr(1, cell.size() - 2)) : cell;
}

/// Where the quotes that open at `at` close; `at` if they never do.
std::size_t closingQuote(std::string_view line, std::size_t at) {
    std::size_t end = line.find('"', at + 1);
    while (end != npos && end + 1 < line.size() && line[end + 1] == '"') end = line.find('"', end + 2);
    return end == npos ? at : end;
}

/// Whether the blank at `at` lies inside a heading: before a unit, or round the @ of COMSOL's "Bx (T) @ t=0".
bool joinsWords(std::string_view line, std::size_t at) {
    const std::string_view after = stripped(line.substr(at));
    if (after.starts_with('(') || after.starts_with('[') || after.starts_with('@')) return true;
    return stripped(line.substr(0, at)).ends_with('@');
}

/// What a spreadsheet saves for a formula that failed, as in #N/A, #DIV/0!, #NAME? or #WERT!.
bool startsWithFailedCell(std::string_view line) {
    if (line.starts_with('"')) line.remove_prefix(1);
    const std::string_view cell = line.substr(0, line.find_first_of(" \t,;\""));
    const bool marked = cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A" || cell == "#NV";
    return marked && cell.starts_with('#') && cell.size() > 2 &&
           std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
}

}  // namespace

std::string_view stripped(std::string_view text) {
    while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
    return text;
}

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    return result;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t limit = 32;
    std::string result = "'";
    for (const char c : text.substr(0, limit)) result += c >= ' ' && c <= '~' ? c : '?';
    return result + (text.size() > limit ? "...'" : "'");
}

std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t limit = 12;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), limit); ++i) {
        if (i > 0) text += i + 1 == names.size() ? " and " : ", ";
        text += names[i];
    }
    return names.size() > limit ? text + " and others" : text;
}

std::optional<std::string_view> commentIn(std::string_view line) {
    line = stripped(line);
    if (startsWithFailedCell(line)) return std::nullopt;
    // A spreadsheet quotes a comment that holds its separator.
    if (line.starts_with("\"#") || line.starts_with("\"%")) return line.substr(2);
    if (line.starts_with('#') || line.starts_with('%') || line.starts_with('!') || line.starts_with("//"))
        return line.substr(std::min(line.find_first_not_of("#%!/"), line.size()));
    return std::nullopt;
}

bool isFiller(std::string_view line) {
    // A lone minus is no rule, but a row that was cut.
    if (stripped(line) == "-") return false;
    // Control-Z ends files from DOS programs.
    return line.find_first_not_of(" \t,;\"-=\x1A") == npos || commentIn(line);
}

void splitRow(std::string_view line, char separator, std::vector<std::string_view>& cells) {
    cells.clear();
    for (std::size_t at = 0; at <= line.size(); ++at) {
        while (at < line.size() && isBlank(line[at]) && (separator != '\t' || line[at] == ' ')) ++at;
        if (at == line.size() && separator == blanks) break;
        const std::size_t first = at;
        if (at < line.size() && line[at] == '"') at = closingQuote(line, at);
        if (separator == blanks) {
            while (at < line.size() && !isBlank(line[at])) ++at;
        } else {
            at = std::min(line.find(separator, at), line.size());
        }
        cells.push_back(unquoted(line.substr(first, at - first)));
    }
}

std::vector<std::string_view> splitHeadings(std::string_view line, char separator) {
    std::vector<std::string_view> cells;
    for (std::size_t at = 0; at < line.size(); ++at) {
        while (separator == blanks && at < line.size() && isBlank(line[at])) ++at;
        const std::size_t first = at;
        for (int depth = 0; at < line.size(); ++at) {
            const char c = line[at];
            if (c == '"') at = closingQuote(line, at);
            if (c == '(' || c == '[') ++depth;
            if (c == ')' || c == ']') --depth;
            if (depth > 0 || !separates(c, separator)) continue;
            // COMSOL lists its parameters, as in "Bx (T) @ t=0, I0=5".
            const std::string_view after = stripped(line.substr(at + 1));
            const std::size_t mark = after.find_first_of("=@ \t,;");
            if (line.substr(first, at - first).find('@') != npos && mark != npos && after[mark] == '=') continue;
            const bool onlyUnits = line[first] == '(' || line[first] == '[';
            if (separator != blanks || onlyUnits || !joinsWords(line, at)) break;
        }
        cells.push_back(unquoted(line.substr(first, at - first)));
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

std::optional<double> pointNumber(std::string_view cell) {
    if (constexpr std::string_view typesetMinus = "−"; cell.starts_with(typesetMinus))
        return pointNumber('-' + std::string(cell.substr(typesetMinus.size())));
    const std::optional<double> value = takeReal(cell);
    return cell.empty() ? value : std::nullopt;
}

std::optional<std::array<std::string_view, 2>> complexParts(std::string_view cell) {
    if (cell.size() < 2 || (cell.back() != 'i' && cell.back() != 'j') ||
        cell.find_last_of("0123456789N") != cell.size() - 2)
        return {};
    cell.remove_suffix(1);
    std::size_t sign = cell.find_last_of("+-");
    if (sign != npos && sign > 0 && (cell[sign - 1] == 'e' || cell[sign - 1] == 'E'))
        sign = cell.find_last_of("+-", sign - 1);
    if (sign == npos || sign == 0) return {{"0", cell}};
    return {{stripped(cell.substr(0, sign)), cell.substr(sign)}};
}

std::optional<double> commaNumber(std::string_view cell) {
    std::array<char, 64> copy;
    const std::size_t comma = cell.find(',');
    if (comma == npos || cell.size() > copy.size()) return std::nullopt;
    std::ranges::copy(cell, copy.begin());
    copy[comma] = '.';
    return pointNumber({copy.data(), cell.size()});
}

}  // namespace larmor
