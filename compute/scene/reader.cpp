#include "scene/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "formats/text_lines.h"
#include "scene/file_keys.h"
#include "scene/key_reader.h"
#include "scene/keys.h"
#include "scene/overrides.h"
#include "support/text.h"

namespace larmor {
namespace {

/// toml++ recurses once for each part of a dotted key, so a line without bounds could overflow the stack.
void checkLineLengths(std::string_view text, const std::string& fileName) {
    constexpr int lineBytesLimit = 32'768;
    int line = 1;
    int length = 0;
    for (const char c : text) {
        line += int(c == '\n');
        length = c == '\n' ? 0 : length + 1;
        if (length > lineBytesLimit) {
            throw InputError({fileName, line, 1},
                             "this line is longer than the limit of " + counted(lineBytesLimit, "byte"));
        }
    }
}

/// What to type, for the slips that word processors and physicists make.
std::optional<std::string> adviceOn(std::string_view text, int lineNumber) {
    TextLines lines(text);
    while (lines.number() + 1 < lineNumber && lines.next()) {
    }
    const std::string line(lines.next().value_or(""));
    std::string outside;  // of strings and comments
    for (bool quoted = false; const char c : line) {
        if (c == '#' && !quoted) break;
        quoted ^= c == '"';
        if (!quoted) outside += c;
    }
    for (const char* curly : {"“", "”", "„", "‘", "’"}) {
        if (outside.find(curly) != std::string::npos)
            return fmt::format("{} is a word processor's quotation mark; type the straight one, \"", curly);
    }
    const std::size_t equals = outside.find('=');
    if (equals == std::string::npos) return std::nullopt;
    std::ranges::replace_if(outside, [](char c) { return c == '[' || c == ']' || c == '{' || c == '}'; }, ' ');
    for (const std::string& item : splitList(outside)) {
        const std::string value(trimmed(item.substr(item.rfind('=') + 1), " \t"));
        if (value.empty() || value.find_first_of("\"'") != std::string::npos) continue;
        try {
            static_cast<void>(toml::parse("value = " + value));
        } catch (const toml::parse_error&) {
            return fmt::format(R"(a number with a unit, a formula or a name goes in quotation marks: write "{}")",
                               value);
        }
    }
    return std::nullopt;
}

}  // namespace

toml::table parseToml(std::string_view typed, const std::string& fileName) {
    std::string text;  // TOML takes LF and CRLF, but not CR
    for (TextLines lines(typed); const std::optional<std::string_view> line = lines.next();) text.append(*line) += '\n';
    checkLineLengths(text, fileName);
    try {
        return toml::parse(text, std::string_view(fileName));
    } catch (const toml::parse_error& error) {
        // Text that was copied from a web page has these for spaces.
        constexpr std::string_view noBreakSpace = "\u00A0";
        if (text.find(noBreakSpace) != std::string::npos) {
            for (std::size_t at = 0; (at = text.find(noBreakSpace, at)) != std::string::npos;)
                text.erase(at, 1)[at] = ' ';
            return parseToml(text, fileName);
        }
        const toml::source_position& at = error.source().begin;
        throw InputError({fileName, int(at.line), int(at.column)},
                         adviceOn(text, int(at.line)).value_or(fmt::format("not valid TOML: {}", error.description())));
    }
}

Scene readScene(std::string_view text, const std::string& fileName, const std::vector<std::string>& overrides) {
    toml::table document = parseToml(text, fileName);
    if (document.empty() && overrides.empty()) throw InputError({fileName}, "this file is empty");
    for (const std::string& assignment : overrides) applyOverride(document, assignment);

    Scene scene;
    Count format = sceneFormat;
    readKeys(document, [&] {
        // First, since a newer file may have any keys.
        KeyTable table{{{.name = "format", .value = &format, .selects = true}}};
        if (format == sceneFormat) return table.add(keysOf(scene).keys);
        table.keys[0].refusal = fmt::format("this version of Larmor reads format {}, not {}{}", sceneFormat, format,
                                            format > sceneFormat ? ", which is newer" : "");
        return table;
    });
    changePaths(scene, [&](const std::string& path) {
        return absolute(std::filesystem::path(fileName).parent_path() / path).string();
    });
    return scene;
}

}  // namespace larmor
