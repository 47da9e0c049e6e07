#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/tables/layout.h"

namespace larmor {

struct ColumnWithUnit {
    std::size_t index;
    double inSi;  ///< of its unit; H comes out as B
};

/// A vector's columns. A component that the table lacks is empty.
using VectorColumns = std::array<std::optional<ColumnWithUnit>, 3>;

/// Hands a table's columns to a reader, and reports their units and which were left over.
class TableColumns {
public:
    TableColumns(const TableLayout& layout, const ImportOptions& options, ImportReport& report);

    /// Throws an InputError if two columns fit.
    std::optional<std::size_t> find(ColumnKind kind, char direction = 0) const;
    bool hasAny(ColumnKind kind, std::string_view directions) const;

    /// Finds a column and counts it as used.
    std::optional<std::size_t> take(ColumnKind kind, char direction = 0);

    /// Throws an InputError if a unit is unknown or of another quantity, and the scene gives none in its place.
    VectorColumns takeVector(ColumnKind kind, std::string_view directions);

    /// Reports that the components which `columns` lacks are taken as 0.
    void reportZeros(ColumnKind kind, std::string_view directions, const VectorColumns& columns);
    void reportUnused();

private:
    const TableLayout& layout_;
    const ImportOptions& options_;
    ImportReport& report_;
    std::vector<bool> used_;
};

}  // namespace larmor
