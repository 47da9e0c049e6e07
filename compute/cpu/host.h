#pragma once

#include <string>

namespace larmor {

std::string cpuName();

/// The cores that this process may use.
int cpuCores();

/// The threads that a setting gives: at most one for each core, which is also what 0 means.
int cpuThreadsFor(int setting);

/// The vector instructions that the CPU back end picked, such as "AVX2".
std::string simdLevel();

/// The last-level cache; 0 if the system does not say.
double cpuCacheBytes();

/// Memory that can be taken without swapping, within the process's control group.
double availableHostBytes();

}  // namespace larmor
