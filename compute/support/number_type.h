#pragma once

#include <cstddef>

namespace larmor {

/// How the items of a column, or of a saved list, are stored.
enum class NumberType { UInt8, UInt32, Int64, Float32, Float64 };

constexpr std::size_t bytesOf(NumberType type) {
    return type == NumberType::UInt8 ? 1 : type == NumberType::Float32 || type == NumberType::UInt32 ? 4 : 8;
}

}  // namespace larmor
