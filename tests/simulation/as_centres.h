#pragma once

#include <string>
#include <vector>

namespace larmor::testing {

/// A scene's overrides, and then those that make its particles guiding centres.
inline std::vector<std::string> asCentres(std::vector<std::string> settings) {
    settings.emplace_back("run.pusher='guiding-centre'");
    settings.emplace_back("run.dt='auto'");
    return settings;
}

}  // namespace larmor::testing
