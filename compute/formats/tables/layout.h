#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/import.h"
#include "formats/tables/cells.h"
#include "formats/tables/headings.h"
#include "support/error.h"

namespace larmor {

enum class TableFormat { Plain, Comsol, Cst, Opera };

/// What the lines above a table's rows say.
struct TableLayout {
    std::string file;
    TableFormat format = TableFormat::Plain;
    std::vector<Heading> headings;  ///< empty if no line names the columns
    int headingLine = 0;            ///< the first, for Opera; 0 if the scene gave the headings
    std::string lengthUnit;         ///< for coordinates whose headings have none
    std::optional<double> statedRows;
    char separator = blanks;
    std::string_view firstRow;  ///< empty if the first lines hold no row of numbers
    std::string_view body;      ///< from the first line that may be a row
    int linesAbove = 0;         ///< of the body

    Place placeOf(std::size_t heading) const;
    std::string formatName() const;
};

/// Judges by the first lines.
bool isBinary(std::string_view text);

/// Reads only the first lines, and refuses nothing.
TableLayout scanTable(std::string_view text);

/// With the scene's `columns` applied. Throws an InputError unless there are headings and something under them.
TableLayout layoutOf(std::string_view text, const std::string& file, const ImportOptions& options);

}  // namespace larmor
