#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace larmor {

/// Runs a program on some input, and returns what it printed; nothing if it had to be killed after `seconds`. `poll` is
/// called meanwhile, and may throw.
std::optional<std::string> outputOfChild(std::vector<std::string> command, const std::string& input, double seconds,
                                         const std::function<void()>& poll);

}  // namespace larmor
