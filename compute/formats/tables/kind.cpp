#include <algorithm>

#include "formats/tables/layout.h"
#include "formats/tables/tables.h"
#include "formats/text_lines.h"

namespace larmor {
namespace {

/// How many numbers the line holds, which may touch; 0 if it holds anything else.
int realsIn(std::string_view line) {
    int count = 0;
    for (line = stripped(line); takeReal(line); line = stripped(line)) ++count;
    return line.empty() ? count : 0;
}

/// G-EQDSK has a title with two grid sizes at or near its end, and then five numbers to a line.
bool startsLikeEquilibrium(std::string_view text) {
    TextLines lines(text);
    const std::string_view title = lines.next().value_or("");
    if (realsIn(title) == 5 || realsIn(lines.next().value_or("")) != 5) return false;
    std::vector<std::string_view> words;
    splitRow(title, blanks, words);
    const auto isWhole = [](std::string_view word) { return word.find_first_not_of("0123456789") == word.npos; };
    // Sizes of four digits touch.
    if (!words.empty() && words.back().size() >= 8 && isWhole(words.back())) return true;
    return std::ranges::adjacent_find(words, [&](auto a, auto b) { return isWhole(a) && isWhole(b); }) != words.end();
}

/// Whether a line is TOML, or one of MAKEGRID's keywords.
bool hasForeignLine(std::string_view text) {
    TextLines lines(text);
    while (const std::optional<std::string_view> line = lines.next()) {
        if (isFiller(*line)) continue;
        const std::string lower = lowered(stripped(*line));
        if (lower.starts_with("periods") || lower.starts_with("begin filament")) return true;
        if (lower.starts_with('[') || (lower.find('=') != lower.npos && !lower.starts_with("sep="))) return true;
    }
    return false;
}

}  // namespace

TableKind tableKindOf(std::string_view text) {
    text = text.substr(0, 1 << 18);
    if (isBinary(text)) return TableKind::None;
    const TableLayout layout = scanTable(text);
    const std::string_view above =
        layout.firstRow.empty() ? text : text.substr(0, layout.firstRow.data() - text.data());
    if (layout.headings.empty()) {
        const bool table = !layout.firstRow.empty() && !hasForeignLine(above) && !startsLikeEquilibrium(text);
        return table ? TableKind::Field : TableKind::None;
    }
    // A scene may mention columns too, but settings follow them, not rows.
    TextLines lines(text);
    while (lines.number() + 1 < layout.headingLine) lines.next();
    const std::string_view headings = lines.next().value_or("");
    const bool setting = !commentIn(headings) && headings.find('=') < headings.find('@');
    if (setting || hasForeignLine(above.substr(text.size() - layout.body.size()))) return TableKind::None;
    return std::ranges::any_of(layout.headings, &Heading::isMotion) ? TableKind::Particles : TableKind::Field;
}

bool tableNamesItsSpecies(std::string_view text) {
    const std::vector<Heading> headings = scanTable(text).headings;
    const auto has = [&](ColumnKind kind) { return std::ranges::count(headings, kind, &Heading::kind) > 0; };
    return has(ColumnKind::GammaBeta) && has(ColumnKind::Charge) && has(ColumnKind::Mass);
}

}  // namespace larmor
