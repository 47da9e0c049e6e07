#pragma once

#include <vector>

#include "formats/tables/columns.h"
#include "maps/field_map.h"

namespace larmor {

/// The rows of a field table, in the file's order.
struct TableSamples {
    struct Position {
        Coordinate along;
        ColumnWithUnit column;
        std::vector<double> values;  ///< in the column's unit, in which they were rounded
    };

    struct Field {
        bool electric;
        VectorColumns columns;
        std::vector<Vec3d> values;  ///< in SI units; all NaN if any component is
        bool imaginary = false;
        bool ofVoltage = false;  ///< as in a FieldMap
    };

    bool cylindrical = false;
    double frequency = 0;             ///< in Hz, if a heading gives it
    std::vector<Position> positions;  ///< at least one
    std::vector<Field> fields;        ///< at least one
    std::size_t rows = 0;             ///< at least one
};

TableSamples readSamples(const TableLayout& layout, const ImportOptions& options, const ImportProgress& progress,
                         ImportReport& report);

/// Reads the table again up to that row, which costs less than keeping the line of every row.
Place placeOfRow(const TableLayout& layout, std::size_t row, std::size_t column);

}  // namespace larmor
