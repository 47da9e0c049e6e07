#include "support/error.h"

#include <fmt/format.h>

#include <utility>

namespace larmor {
namespace {

std::string describe(const Place& place, const std::string& cause) {
    std::string text = place.file;
    if (place.line > 0) text += fmt::format(", line {}, column {}", place.line, place.column);
    if (!text.empty()) text += ": ";
    if (!place.key.empty()) text += place.key + ": ";
    return text + cause;
}

}  // namespace

InputError::InputError(Place place, std::string cause)
    : Error(describe(place, cause)), place_(std::move(place)), cause_(std::move(cause)) {}

InputError::InputError(std::string cause) : InputError(Place{}, std::move(cause)) {}

const char* causeOf(const std::exception& error) {
    const bool memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    return memory ? "there is not enough memory; use fewer particles, or a coarser map" : error.what();
}

}  // namespace larmor
