#include "formats/import.h"

#include <algorithm>

namespace larmor {

void ImportReport::assume(const std::string& text, const std::string& key) {
    if (std::ranges::count(assumptions, text, &Assumption::text) == 0) assumptions.push_back({text, key});
}

}  // namespace larmor
