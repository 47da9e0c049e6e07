#include "formats/tables/rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace larmor {
namespace {

constexpr std::size_t bytesPerProgress = 1 << 20;

bool isWord(std::string_view cell) {
    return !cell.empty() && (cell.front() > '9' || cell.front() == '(' || cell.front() == '*') && !pointNumber(cell);
}

/// As in 12,345.
bool mayGroupThousands(std::string_view cell) {
    if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0' &&
           cell.find_first_not_of("0123456789,") == cell.npos;
}

}  // namespace

TableRows::TableRows(const TableLayout& layout, DecimalMark decimal, ImportProgress progress)
    : layout_(layout),
      decimal_(decimal),
      progress_(std::move(progress)),
      lines_(layout.body),
      coordinate_(std::ranges::find(layout.headings, ColumnKind::Position, &Heading::kind) - layout.headings.begin()) {}

/// Words end the table, unless a row follows them.
bool TableRows::startsSummary(std::string_view line) const {
    std::vector<std::string_view> cells;
    const auto isProse = [&](std::string_view text) {
        splitRow(text, layout_.separator, cells);
        if (cells.size() == layout_.headings.size()) return coordinate_ < cells.size() && isWord(cells[coordinate_]);
        return 2 * std::ranges::count_if(cells, isWord) >= std::ssize(cells);
    };
    if (lineNumber_ == 0 || !isProse(line)) return false;
    for (TextLines rest = lines_; const std::optional<std::string_view> later = rest.next();)
        if (!isFiller(*later) && !isProse(*later) && cells.size() == layout_.headings.size()) return false;
    return true;
}

bool TableRows::next() {
    while (const std::optional<std::string_view> line = lines_.next()) {
        const std::size_t done = layout_.body.size() - lines_.rest().size();
        if (done >= nextProgress_ && progress_) {
            progress_(double(done) / double(layout_.body.size()));
            nextProgress_ = done + bytesPerProgress;
        }
        if (isFiller(*line)) continue;
        constexpr std::size_t lineLimit = 1 << 20;
        const int number = layout_.linesAbove + lines_.number();
        if (line->size() > lineLimit)
            throw InputError({layout_.file, number, 1}, "this line is too long to be a row: the limit is 1 MiB");
        splitRow(*line, layout_.separator, cells_);
        if ((cells_.size() != layout_.headings.size() || coordinate_ == cells_.size() || isWord(cells_[coordinate_])) &&
            startsSummary(*line)) {
            summaryLine_ = number;
            return false;
        }
        line_ = *line;
        lineNumber_ = number;
        if (cells_.size() != layout_.headings.size()) checkLength();
        return true;
    }
    return false;
}

void TableRows::checkLength() {
    const std::size_t columns = layout_.headings.size();
    while (cells_.size() > columns && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() > columns && commentIn(cells_[columns])) cells_.resize(columns);
    if (cells_.size() == columns) return;
    std::string cause = fmt::format("this row has {}, but {} {}", counted(std::ssize(cells_), "cell"),
                                    layout_.headingLine > 0 ? "the headings name" : "`columns` names",
                                    counted(Count(columns), "column"));
    if (cells_.size() > columns) {
        if (layout_.separator == ',')
            cause += "; if its numbers have decimal commas, save it with semicolons between the cells";
        throw InputError(placeOf(columns), cause);
    }
    if (lines_.rest().find_first_not_of(" \t\r\n") == std::string_view::npos)
        cause += "; the file seems to be cut short";
    throw InputError({layout_.file, lineNumber_, int(line_.size()) + 1}, cause);
}

double TableRows::number(std::size_t column) {
    const std::string_view text = cells_[column];
    std::optional<double> value = pointNumber(text);
    if (!value) {
        value = numberWithComma(column);
    } else if (pointLine_ == 0 && text.find('.') != text.npos) {
        if (decimal_ == DecimalMark::Comma) refuseCell(column, "has a point, but `decimal` asks for commas");
        if (commaLine_ > 0)
            refuseCell(column, fmt::format("has a point, but line {} has a comma in a number, so it is ambiguous which "
                                           "is the decimal mark",
                                           commaLine_));
        pointLine_ = lineNumber_;
    }
    if (std::isinf(*value)) refuseCell(column, "is not finite");
    return *value;
}

double TableRows::numberWithComma(std::size_t column) {
    const std::string_view text = cells_[column];
    const std::optional<double> value = commaNumber(text);
    const bool last = column + 1 == cells_.size() && endsUnfinished();
    if (!value && last) refuseCell(column, "is not a number; the file seems to be cut short");
    // Data frames write NaN as nothing.
    if (text.empty()) return NAN;
    if (!value && text.find(',') != text.npos && text.find('.') != text.npos)
        refuseCell(column, "has both a point and a comma, which is ambiguous; save it with no thousands separators");
    if (std::ranges::any_of(text, [](unsigned char c) { return c > '~'; }))
        refuseCell(column, "is not a number: it has a character outside ASCII, such as a typeset space");
    if (!value) refuseCell(column, "is not a number");
    if (decimal_ == DecimalMark::Point) refuseCell(column, "has a comma, but `decimal` asks for points");
    if (pointLine_ > 0)
        refuseCell(column, fmt::format("has a comma, but line {} has a point in a number, so it is ambiguous which is "
                                       "the decimal mark",
                                       pointLine_));
    if (commaLine_ == 0) commaLine_ = lineNumber_;
    commasMayGroup_ = commasMayGroup_ && mayGroupThousands(text);
    return *value;
}

double TableRows::finiteNumber(std::size_t column) {
    const double value = number(column);
    if (std::isnan(value)) refuseCell(column, "is not a number");
    return value;
}

Vec3d TableRows::vector(const VectorColumns& columns, bool mayBeMissing) {
    std::array<double, 3> parts{};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (!columns[i]) continue;
        parts[i] = (mayBeMissing ? number(columns[i]->index) : finiteNumber(columns[i]->index)) * columns[i]->inSi;
        if (std::isinf(parts[i])) throw InputError(placeOf(columns[i]->index), "this number is too large in SI units");
    }
    return std::isnan(parts[0] + parts[1] + parts[2]) ? Vec3d{NAN, NAN, NAN} : Vec3d{parts[0], parts[1], parts[2]};
}

Vec3d TableRows::takeImaginary(const VectorColumns& columns) {
    std::array<double, 3> parts{};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const auto both = columns[i] ? complexParts(cells_[columns[i]->index]) : std::nullopt;
        if (!both) continue;
        std::string_view& cell = cells_[columns[i]->index];
        cell = (*both)[1];
        parts[i] = number(columns[i]->index) * columns[i]->inSi;
        cell = (*both)[0];
    }
    return {parts[0], parts[1], parts[2]};
}

Place TableRows::placeOf(std::size_t column) const {
    return {layout_.file, lineNumber_, column < cells_.size() ? int(cells_[column].data() - line_.data()) + 1 : 1};
}

void TableRows::refuseCell(std::size_t column, std::string_view cause) const {
    throw InputError(placeOf(column),
                     fmt::format("{} under {} {}", cell(column).empty() ? "the empty cell" : excerpt(cell(column)),
                                 excerpt(layout_.headings[column].text), cause));
}

bool TableRows::endsUnfinished() const {
    return line_.data() + line_.size() == layout_.body.data() + layout_.body.size();
}

void TableRows::describe(ImportReport& report) const {
    if (commaLine_ > 0 && commasMayGroup_ && decimal_ == DecimalMark::Auto) {
        report.assume("The commas in numbers are taken as decimal marks, though each could be separating thousands.",
                      "decimal");
    } else if (commaLine_ > 0) {
        report.facts.emplace_back("The numbers have decimal commas.");
    }
    if (summaryLine_ > 0)
        report.facts.push_back(fmt::format("The text from line {} on is not part of the table.", summaryLine_));
    if (endsUnfinished())
        report.facts.emplace_back(
            "The last row has no line ending; if the file was cut there, its last number may be short.");
}

}  // namespace larmor
