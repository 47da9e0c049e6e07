#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Each of Larmor's parsers, as libFuzzer and test_mutations drive it.
namespace larmor::fuzz {

struct Target {
    std::string_view name;
    /// Reads the bytes, and uses the result as the program would.
    void (*read)(std::string_view bytes);
    /// Inputs that are right.
    std::vector<std::string> (*seeds)();

    /// False if the bytes are refused with an InputError. Any other exception is a fault, and passes through.
    bool accepts(std::string_view bytes) const;
};

std::span<const Target> targets();

}  // namespace larmor::fuzz
