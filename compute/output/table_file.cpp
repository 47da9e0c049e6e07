#include "output/table_file.h"

#include <fmt/format.h>

#include <cmath>

namespace larmor {

std::string csvOf(const Table& table) {
    std::string text;
    for (const TableColumn& column : table.columns)
        text += column.unit.empty() ? column.name + "," : fmt::format("{} ({}),", column.name, column.unit);
    text.back() = '\n';
    for (std::size_t i = 0; i < table.values.size(); ++i) {
        if (std::isfinite(table.values[i])) fmt::format_to(std::back_inserter(text), "{}", table.values[i]);
        text += (i + 1) % table.columns.size() == 0 ? '\n' : ',';
    }
    return text;
}

}  // namespace larmor
