#pragma once

#include "formats/import.h"
#include "testing.h"

namespace larmor::testing {

inline std::string textOf(const ImportReport& report) {
    std::string text;
    for (const std::string& fact : report.facts) text += fact + "\n";
    for (const auto& [sentence, key] : report.assumptions) text += fmt::format("[{}] {}\n", key, sentence);
    return text;
}

inline std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

}  // namespace larmor::testing
