#pragma once

#include "scene/forms.h"
#include "scene/table_reader.h"

namespace larmor {

/// `keys` are those that the table may have besides the form's.
Form readForm(const TableReader& table, const FormFamily& family, std::vector<std::string> keys);

/// Each [[solid]] of a scene or of a library model.
std::vector<scene::Solid> readSolids(const TableReader& top);

}  // namespace larmor
