#pragma once

#include <string>

namespace larmor {

std::string cpuName();

/// The cores that this process may use.
int cpuCores();

/// The vector instructions that the CPU back end picked, such as "AVX2".
std::string simdLevel();

/// Memory that can be taken without swapping, within the process's control group.
double availableHostBytes();

}  // namespace larmor
