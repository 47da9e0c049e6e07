#include "support/resources.h"

#include <fmt/format.h>

#include "support/error.h"

namespace larmor {

std::string_view resourceText(std::string_view path) {
    for (const Resource& resource : resources()) {
        if (resource.path == path) return resource.text;
    }
    throw Error(fmt::format("{} was not built into this program", path));
}

}  // namespace larmor
