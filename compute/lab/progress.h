#pragma once

#include <functional>
#include <string>

namespace larmor::lab {

/// Told the share done and what is being measured, between any two samples. It may throw to cancel.
using Progress = std::function<void(double share, const std::string& doing)>;

}  // namespace larmor::lab
