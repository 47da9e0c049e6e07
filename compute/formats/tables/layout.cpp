#include "formats/tables/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <tuple>

#include "formats/tables/units.h"
#include "formats/text_lines.h"
#include "support/text.h"

namespace larmor {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t scannedBytes = 1 << 18;
constexpr std::size_t scannedRows = 20;  // of numbers, below which no heading is looked for
constexpr std::string_view separators = ";,\t ";

struct Split {
    char separator = blanks;
    int cells = 0;
    int numbers = 0;
    int words = 0;
};

/// By the separator that leaves most numbers and fewest words; of equals, one that gives `columns` cells.
Split splitOf(std::string_view line, std::size_t columns) {
    Split best;
    int bestScore = std::numeric_limits<int>::min();
    std::vector<std::string_view> cells;
    for (const char separator : separators) {
        splitRow(line, separator, cells);
        while (cells.size() > columns && cells.back().empty()) cells.pop_back();
        if (cells.size() < 2) continue;
        Split split{separator, int(cells.size())};
        for (const std::string_view cell : cells)
            if (!cell.empty())
                ++(pointNumber(cell) || commaNumber(cell) || complexParts(cell) ? split.numbers : split.words);
        const bool gaps = split.numbers + split.words < split.cells;
        const int score = 4 * (split.numbers - split.words) + 2 * int(cells.size() == columns) - int(gaps);
        if (split.numbers == 0 || score <= bestScore) continue;
        best = split;
        bestScore = score;
    }
    return best;
}

bool isRow(std::string_view line) {
    if (isFiller(line)) return false;
    const Split split = splitOf(line, 0);
    return split.numbers >= 2 && split.numbers > split.words && line.find('=') == std::string_view::npos;
}

int knownAmong(const std::vector<Heading>& headings) {
    return int(std::ranges::count_if(headings, [](const Heading& heading) {
        return heading.direction != 0 || heading.kind == ColumnKind::Voltage;
    }));
}

/// In "x mm  Bx T", once the first heading has had a word for its unit, the others do too.
bool takesBareUnit(std::vector<Heading>& headings, std::string_view word) {
    if (headings.empty() || headings.back().direction == 0 || !headings.back().unit.empty()) return false;
    const std::vector<Unit> readings = readingsOfUnit(word, true);
    const bool begun = headings.front().text.ends_with(' ' + headings.front().unit);
    if (readings.empty() || (!begun && (headings.size() > 1 || readings.front().dimension != dimensions::length)))
        return false;
    headings.back().text += ' ' + (headings.back().unit = word);
    return true;
}

/// Empty unless the line names a coordinate, and is more than a title that happens to.
std::vector<Heading> headingsOf(std::string_view line) {
    const std::string_view names = commentIn(line).value_or(line);
    std::vector<Heading> best;
    for (const char separator : separators) {
        std::vector<Heading> headings;
        for (const std::string_view cell : splitHeadings(names, separator)) {
            if (separator == blanks && takesBareUnit(headings, cell)) continue;
            headings.push_back(parseHeading(cell));
            headings.back().column = int(cell.data() - line.data()) + 1;
        }
        if (knownAmong(headings) > knownAmong(best)) best = std::move(headings);
    }
    const bool position = std::ranges::count(best, ColumnKind::Position, &Heading::kind) > 0;
    const bool vector = std::ranges::any_of(best, [](const Heading& h) { return h.isField() || h.isMotion(); });
    const int known = knownAmong(best);
    if (!position || known < 2 || (!vector && 2 * known < std::ssize(best))) best.clear();
    return best;
}

/// Returns whether the line is a row of units for the headings. Of a line that may be any sentence, more is asked.
bool readUnitRow(std::string_view line, bool mayBeSentence, std::vector<Heading>& headings) {
    for (const char separator : separators) {
        const std::vector<std::string_view> cells = splitHeadings(commentIn(line).value_or(line), separator);
        if (cells.size() < 2 || cells.size() > headings.size()) continue;
        int units = 0, numbers = 0, others = 0;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::string_view cell = withoutBrackets(cells[i]);
            if (headings[i].direction == 0 || cell.empty() || cell == "-") continue;
            ++(pointNumber(cell) || commaNumber(cell) ? numbers : readingsOfUnit(cell, true).empty() ? others : units);
        }
        if (units == 0 || numbers > 0 || (mayBeSentence && others > 0) ||
            (separator == blanks && cells.size() != headings.size()))
            continue;
        for (std::size_t i = 0; i < cells.size(); ++i)
            if (headings[i].unit.empty()) headings[i].unit = withoutBrackets(cells[i]);
        return true;
    }
    return false;
}

/// The number and the rest of a line such as "4 BX [GAUSS]".
std::pair<double, std::string_view> numbered(std::string_view line) {
    line = stripped(line);
    const double number = takeReal(line).value_or(-1);
    return {number, trimmed(line, " \t,;")};
}

/// Returns the index of the body's first line, if Opera's numbered columns start at `first`.
std::optional<std::size_t> readOpera(Lines lines, std::size_t first, TableLayout& layout) {
    std::vector<Heading> headings;
    std::size_t at = first;
    for (; at < lines.size(); ++at) {
        const auto [number, name] = numbered(lines[at]);
        if (number != double(headings.size() + 1) || name.empty() || isRow(lines[at])) break;
        headings.push_back(parseHeading(name));
        headings.back().column = int(name.data() - lines[at].data()) + 1;
    }
    if (headings.size() < 2 || at == lines.size() || numbered(lines[at]).first != 0 || isRow(lines[at]))
        return std::nullopt;
    layout.format = TableFormat::Opera;
    layout.headings = std::move(headings);
    layout.headingLine = int(first) + 1;
    layout.lengthUnit = withoutBrackets(numbered(lines[at]).second);
    const bool cgs = equalIgnoringCase(layout.lengthUnit, "CGS");
    if (cgs || equalIgnoringCase(layout.lengthUnit, "SI")) layout.lengthUnit = cgs ? "cm" : "m";
    for (Heading& heading : layout.headings) {
        if (cgs && heading.isField() && (heading.unit.empty() || isPlaceholderUnit(heading.unit)))
            heading.unit = heading.kind == ColumnKind::B ? "gauss" : heading.kind == ColumnKind::H ? "oersted" : "V/cm";
    }
    if (first > 0 && isRow(lines[first - 1])) {
        // A fourth number is a code, not a count.
        std::string_view counts = lines[first - 1];
        layout.statedRows = 1;
        for (int axis = 0; axis < 3 && !counts.empty(); ++axis) {
            const auto [count, rest] = numbered(counts);
            *layout.statedRows *= std::max(count, 1.0);
            counts = rest;
        }
    }
    return at + 1;
}

void readComsolKey(std::string_view line, TableLayout& layout) {
    if (!line.starts_with('%') && !line.starts_with("\"%")) return;
    const std::string_view comment = *commentIn(line);
    const std::size_t end = comment.find_first_of(":,;\t");
    if (end == std::string_view::npos) return;
    const std::string key = lowered(stripped(comment.substr(0, end)));
    const std::string_view value = trimmed(comment.substr(end), " \t:,;\"");
    if (key == "length unit") layout.lengthUnit = value;
    if (key == "nodes") layout.statedRows = pointNumber(value);
    if (key == "length unit" || key == "nodes" || key == "model") layout.format = TableFormat::Comsol;
}

/// Takes the likeliest of the lines that may be headings, and returns the index of the body's first line.
std::size_t chooseHeadings(Lines lines, const std::vector<std::size_t>& candidates, std::string_view row,
                           TableLayout& layout) {
    std::tuple<bool, int, bool> best{};
    for (const std::size_t at : candidates) {
        std::vector<Heading> headings = headingsOf(lines[at]);
        const std::tuple merit{splitOf(row, headings.size()).cells == std::ssize(headings), knownAmong(headings),
                               !commentIn(lines[at])};
        if (merit < best) continue;
        best = merit;
        layout.headings = std::move(headings);
        layout.headingLine = int(at) + 1;
    }
    const auto isEmpty = [&](std::size_t at) { return trimmed(lines[at], " \t,;").empty(); };
    std::size_t next = layout.headingLine, above = next - 1;
    while (next < lines.size() && isEmpty(next)) ++next;
    while (above > 0 && isEmpty(above - 1)) --above;
    if (next == lines.size()) return next;
    if (layout.format == TableFormat::Plain && stripped(lines[next]).starts_with("---"))
        layout.format = TableFormat::Cst;
    if (readUnitRow(lines[next], commentIn(lines[next]).has_value(), layout.headings)) return next + 1;
    if (above > 0) readUnitRow(lines[above - 1], true, layout.headings);
    return next;
}

/// Returns the index of the body's first line.
std::size_t readHeader(Lines lines, TableLayout& layout) {
    std::vector<std::size_t> candidates, rows;
    for (std::size_t at = 0; at < lines.size() && rows.size() < scannedRows; ++at) {
        if (const std::optional<std::size_t> body = readOpera(lines, at, layout)) return *body;
        if (isRow(lines[at])) {
            if (!candidates.empty()) return chooseHeadings(lines, candidates, lines[at], layout);
            rows.push_back(at);
        } else {
            readComsolKey(lines[at], layout);
            // One row may be a date or some counts. After more, headings would leave data above them unread.
            if (rows.size() < 3 && !headingsOf(lines[at]).empty()) candidates.push_back(at);
        }
    }
    if (!candidates.empty()) return chooseHeadings(lines, candidates, {}, layout);
    return rows.empty() ? lines.size() : rows.front();
}

void applyColumns(const std::vector<std::string>& columns, TableLayout& layout) {
    std::vector<Heading> headings;
    for (const std::string& column : columns) {
        Heading heading = parseHeading(column);
        if (heading.kind == ColumnKind::Unknown && column != "-") {
            throw InputError({.file = layout.file, .key = "columns"},
                             fmt::format("{} is no heading that Larmor knows, such as x, r, Bx, Ez or vx; write \"-\" "
                                         "to skip a column",
                                         excerpt(column)));
        }
        // Renaming a column does not change its unit.
        if (heading.unit.empty() && layout.headings.size() == columns.size() &&
            !layout.headings[headings.size()].doubtful)
            heading.unit = layout.headings[headings.size()].unit;
        headings.push_back(std::move(heading));
    }
    layout.headings = std::move(headings);
    layout.headingLine = 0;
    layout.separator = splitOf(layout.firstRow, columns.size()).separator;
}

}  // namespace

Place TableLayout::placeOf(std::size_t heading) const {
    if (headingLine == 0) return {.file = file, .key = "columns"};
    return {file, headingLine + (format == TableFormat::Opera ? int(heading) : 0), headings[heading].column};
}

std::string TableLayout::formatName() const {
    if (format == TableFormat::Comsol) return "COMSOL table";
    if (format == TableFormat::Cst) return "CST table";
    if (format == TableFormat::Opera) return "Opera table";
    return separator == ',' || separator == ';' ? "CSV table" : "text table";
}

bool isBinary(std::string_view text) {
    return std::ranges::any_of(text.substr(0, 1024), [](unsigned char c) { return c < '\t'; });
}

TableLayout scanTable(std::string_view text) {
    constexpr std::size_t lineLimit = 1 << 14;
    std::vector<std::string_view> lines;
    TextLines reader(text.substr(0, scannedBytes));
    while (const std::optional<std::string_view> line = reader.next()) lines.push_back(line->substr(0, lineLimit));
    TableLayout layout;
    auto body = lines.begin() + std::ptrdiff_t(readHeader(lines, layout));
    const auto holdsNumbers = [](std::string_view line) { return !isFiller(line) && splitOf(line, 0).numbers >= 2; };
    auto row = std::find_if(body, lines.end(), holdsNumbers);
    // Counts are a few whole numbers above a longer row.
    while (row != lines.end() && row->find_first_not_of("0123456789 \t,;") == row->npos) {
        const auto next = std::find_if(row + 1, lines.end(), holdsNumbers);
        if (next == lines.end() || splitOf(*row, 0).cells >= std::min(5, splitOf(*next, 0).cells)) break;
        body = row = next;
    }
    layout.linesAbove = int(body - lines.begin());
    if (body != lines.end()) layout.body = text.substr(body->data() - text.data());
    if (row != lines.end()) layout.firstRow = *row;
    // R names its rows, and gives that column no heading.
    if (layout.firstRow.starts_with('"') && splitOf(layout.firstRow, 0).cells == std::ssize(layout.headings) + 1)
        layout.headings.insert(layout.headings.begin(), Heading{"-"});
    letUnitsDecide(layout.headings);
    layout.separator = splitOf(layout.firstRow, layout.headings.size()).separator;
    return layout;
}

TableLayout layoutOf(std::string_view text, const std::string& file, const ImportOptions& options) {
    if (isBinary(text)) throw InputError({file}, "this is binary data, not a table of text");
    TableLayout layout = scanTable(text);
    layout.file = file;
    if (layout.firstRow.empty()) {
        throw InputError({file, layout.headingLine, 1}, layout.headings.empty()
                                                            ? "found no rows of numbers"
                                                            : "no rows of numbers follow the headings");
    }
    if (!options.columns.empty()) applyColumns(options.columns, layout);
    if (layout.headings.empty()) {
        const Count cells = splitOf(layout.firstRow, 0).cells;
        throw InputError(
            {file, layout.linesAbove + 1, 1},
            fmt::format("no heading that Larmor knows names these {}; list them in `columns`, such as {}",
                        counted(cells, "column"),
                        cells == 2 ? R"(["z [m]", "Bz [T]"])" : R"(["x [mm]", "y [mm]", "z [mm]", "Bx", "By", "Bz"])"));
    }
    return layout;
}

}  // namespace larmor
