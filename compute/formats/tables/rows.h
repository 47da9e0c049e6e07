#pragma once

#include <string_view>
#include <vector>

#include "formats/tables/columns.h"
#include "formats/text_lines.h"
#include "kernel/math/vec3.h"

namespace larmor {

/// Walks through a table's rows, and refuses one that has too few cells or too many.
class TableRows {
public:
    TableRows(const TableLayout& layout, DecimalMark decimal, ImportProgress progress);

    bool next();

    std::string_view cell(std::size_t column) const { return cells_[column]; }

    /// Perhaps NaN, but not infinite.
    double number(std::size_t column);
    double finiteNumber(std::size_t column);
    Vec3d vector(const VectorColumns& columns, bool mayBeMissing = false);

    /// Leaves the real parts in those cells, and returns the imaginary ones.
    Vec3d takeImaginary(const VectorColumns& columns);

    /// Of a cell in the current row, or in the last once there are no more.
    Place placeOf(std::size_t column) const;

    /// Says how the numbers so far were read.
    void describe(ImportReport& report) const;

private:
    bool startsSummary(std::string_view line) const;
    void checkLength();
    double numberWithComma(std::size_t column);
    [[noreturn]] void refuseCell(std::size_t column, std::string_view cause) const;
    bool endsUnfinished() const;

    const TableLayout& layout_;
    DecimalMark decimal_;
    ImportProgress progress_;
    TextLines lines_;
    std::size_t coordinate_;  ///< the first such column
    std::string_view line_;
    int lineNumber_ = 0, summaryLine_ = 0;
    std::size_t nextProgress_ = 0;  ///< in bytes of the body
    std::vector<std::string_view> cells_;
    int pointLine_ = 0, commaLine_ = 0;  ///< where each decimal mark first appeared
    bool commasMayGroup_ = true;         ///< each so far could be separating thousands
};

}  // namespace larmor
