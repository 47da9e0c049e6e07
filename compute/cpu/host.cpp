#include "cpu/host.h"

#include <hwy/targets.h>
#include <tbb/info.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <optional>
#include <sstream>

namespace larmor {
namespace {

/// What follows `label` on the first line that starts with it.
std::string valueIn(const std::string& path, const std::string& label) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(label))
            return line.substr(std::min(line.find_first_not_of(" \t:", label.size()), line.size()));
    }
    return "";
}

std::optional<double> numberIn(const std::string& path, const std::string& label = "") {
    long long value = 0;
    return std::istringstream(valueIn(path, label)) >> value ? std::optional<double>(value) : std::nullopt;
}

}  // namespace

std::string cpuName() {
    static const std::string name = valueIn("/proc/cpuinfo", "model name");
    return name.empty() ? "CPU" : name;
}

int cpuCores() {
    return tbb::info::default_concurrency();
}

int cpuThreadsFor(int setting) {
    return setting > 0 ? std::min(setting, cpuCores()) : cpuCores();
}

std::string simdLevel() {
    const std::string name = hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
    return name.starts_with("AVX3") ? "AVX-512" : name;
}

double cpuCacheBytes() {
    const std::string caches = "/sys/devices/system/cpu/cpu0/cache/";
    return 1024 * std::max(numberIn(caches + "index2/size").value_or(0), numberIn(caches + "index3/size").value_or(0));
}

double availableHostBytes() {
    double bytes = 1024 * numberIn("/proc/meminfo", "MemAvailable").value_or(HUGE_VAL);
    // A limit on any enclosing group holds too: that is how containers and batch systems ration memory.
    std::string group = valueIn("/proc/self/cgroup", "0:") + "/";
    for (; !group.empty(); group.erase(group.rfind('/', group.size() - 2) + 1)) {
        const std::string folder = "/sys/fs/cgroup" + group;
        const double used = numberIn(folder + "memory.stat", "anon ").value_or(0);
        bytes = std::min(bytes, numberIn(folder + "memory.max").value_or(HUGE_VAL) - used);
        if (group.size() == 1) break;
    }
    return bytes;
}

}  // namespace larmor
