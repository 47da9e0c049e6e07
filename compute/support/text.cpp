#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <sstream>
#include <utility>

namespace larmor {
namespace {

char lowerCase(char c) {
    return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
}

/// Levenshtein distance in half edits: a change of case alone costs one, any other edit two.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = 2 * j;
    for (const char letter : a) {
        std::size_t diagonal = row[0];
        row[0] += 2;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const int change = int(letter != b[j]) + int(lowerCase(letter) != lowerCase(b[j]));
            const std::size_t best = std::min({row[j] + 2, row[j + 1] + 2, diagonal + change});
            diagonal = std::exchange(row[j + 1], best);
        }
    }
    return row.back();
}

}  // namespace

bool equalIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lowerCase, lowerCase);
}

bool hasExtension(const std::string& path, std::string_view extension) {
    return equalIgnoringCase(std::filesystem::path(path).extension().string(), extension);
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::vector<std::string> splitAt(std::string_view text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream{std::string(text)};
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

std::vector<std::string> splitList(std::string_view list) {
    std::vector<std::string> values(1);
    int depth = 0;
    for (const char c : list) {
        depth += int(c == '(' || c == '[' || c == '{') - int(c == ')' || c == ']' || c == '}');
        if (c == ',' && depth == 0) {
            values.emplace_back();
        } else {
            values.back() += c;
        }
    }
    for (std::string& value : values) value = trimmed(value);
    return values;
}

std::string nearestName(std::string_view word, const std::vector<std::string>& candidates) {
    if (candidates.empty()) return "";
    const std::string_view start = word.substr(0, 64);
    return std::ranges::min(candidates, {}, [&](const std::string& name) { return editDistance(start, name); });
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
    if (candidates.empty()) return "";
    const std::string nearest = nearestName(word, candidates);
    return editDistance(word.substr(0, 64), nearest) <= word.size()
               ? fmt::format("; the nearest known one is '{}'", nearest)
               : "";
}

std::string listAlternatives(const std::vector<std::string>& names) {
    if (names.size() < 2) return names.empty() ? "" : names.front();
    return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::optional<double> plainNumber(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

long long countOf(std::string_view text, const Place& place, long long least, long long limit) {
    std::string digits(text);
    std::erase_if(digits, [](char c) { return c == '_' || c == ','; });
    const double value = plainNumber(digits).value_or(NAN);
    if (value > double(limit)) throw InputError(place, "this is past the limit of " + withSeparators(limit));
    // A comma that does not part thousands may be a decimal mark.
    if (!(value >= double(least)) || value != std::round(value) ||
        (text.find(',') != std::string_view::npos && text != withSeparators(std::llround(value)))) {
        throw InputError(place, fmt::format("expected a whole number, {} or more, not '{}'", least, text));
    }
    return std::llround(value);
}

double roundedToDigits(double value, int digits) {
    return plainNumber(fmt::format("{:.{}g}", value, digits)).value_or(0);
}

std::string withSeparators(long long count) {
    return (count < 0 ? "-" : "") + fmt::format("{}", fmt::group_digits(std::abs(count)));
}

std::string withPrefix(double value, std::string_view unit) {
    static constexpr std::array prefixes{"a", "f", "p", "n", "µ", "m", "", "k", "M", "G", "T", "P"};
    constexpr int unprefixed = 6;
    const std::string digits = fmt::format("{:.3g}", value);
    const double rounded = roundedToDigits(value, 3);
    if (unit.empty()) return std::abs(rounded) >= 1e3 && std::abs(rounded) < 1e6 ? fmt::format("{}", rounded) : digits;
    const int thousands = rounded == 0 ? 0 : int(std::floor(std::log10(std::abs(rounded)) / 3 + 1e-9));
    const int index = thousands + unprefixed;
    if (rounded == 0 || index < 0 || index >= int(prefixes.size())) return fmt::format("{} {}", digits, unit);
    return fmt::format("{:.3g} {}{}", rounded / std::pow(1000.0, thousands), prefixes[index], unit);
}

std::string counted(long long count, std::string_view noun) {
    return fmt::format("{} {}{}", withSeparators(count), noun, count == 1 ? "" : "s");
}

std::string csvCell(std::string_view text) {
    if (plainNumber(text)) return std::string(text);
    std::string cell = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

std::string withPrefix(double x, double y, double z, std::string_view unit) {
    const double size = std::max({std::abs(x), std::abs(y), std::abs(z)});
    double factor = size > 0 && !unit.empty() ? std::pow(1000.0, std::floor(std::log10(size) / 3)) : 1;
    if (!withPrefix(factor, unit).starts_with("1 ")) factor = 1;
    // What is far below the largest is round-off.
    const auto text = [&](double value) { return withPrefix(std::abs(value) < 1e-6 * size ? 0 : value / factor, ""); };
    return fmt::format("({}, {}, {}){}", text(x), text(y), text(z), withPrefix(factor, unit).substr(1));
}

}  // namespace larmor
