#pragma once

#include "cli/commands.h"

namespace larmor {

struct Scan {
    std::string key;
    std::vector<std::string> values;
};

/// Reads --scan, whose list may hold ranges, FIRST:LAST:STEP. Throws if another flag would override its key.
Scan scanOf(const RunOptions& options);

}  // namespace larmor
