#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

namespace larmor {

/// From the start of a file's bytes.
template <class Number>
Number numberFrom(std::string_view bytes, bool bigEndian) {
    std::array<char, sizeof(Number)> own{};
    bytes.copy(own.data(), own.size());
    if (bigEndian != (std::endian::native == std::endian::big)) std::ranges::reverse(own);
    return std::bit_cast<Number>(own);
}

/// A type of number that a file names.
struct BinaryNumber {
    std::string_view name;
    std::size_t size;
    double (*read)(std::string_view bytes, bool bigEndian);
};

template <class Number>
constexpr BinaryNumber binaryNumber(std::string_view name) {
    return {name, sizeof(Number),
            [](std::string_view bytes, bool big) { return double(numberFrom<Number>(bytes, big)); }};
}

}  // namespace larmor
