#include "formats/text_lines.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <string>

namespace larmor {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isSign(char c) {
    return c == '+' || c == '-';
}

std::size_t afterDigits(std::string_view text, std::size_t at) {
    while (at < text.size() && isDigit(text[at])) ++at;
    return at;
}

/// Of the exponent at the front of `rest`, in a form that only Fortran writes; 0 if there is none.
std::size_t fortranExponentLength(std::string_view mantissa, std::string_view rest) {
    if (rest.size() < 2) return 0;
    const bool lettered = rest[0] == 'D' || rest[0] == 'd';
    if (!lettered && !isSign(rest[0])) return 0;
    if (mantissa.find_first_not_of("-.0123456789") != std::string_view::npos) return 0;
    const std::size_t digits = lettered && isSign(rest[1]) ? 2 : 1;
    const std::size_t end = afterDigits(rest, digits);
    if (lettered) return end > digits ? end : 0;
    // The letter is dropped only to make room for a third digit. Anything else is the next number.
    const bool nextNumber = end < rest.size() && rest[end] == '.';
    return end == 4 && !nextNumber && mantissa.find('.') != std::string_view::npos ? end : 0;
}

/// What a number that no double holds rounds to.
double outOfRange(std::string_view number) {
    const std::size_t letter = std::min(number.find_first_of("eE"), number.size());
    double power = double(std::min(number.find('.'), letter)) - double(number.find_first_of("123456789"));
    double exponent = 0;
    for (const char c : number.substr(letter))
        if (isDigit(c)) exponent = 10 * exponent + (c - '0');
    power += number.find('-', letter) == std::string_view::npos ? exponent : -exponent;
    const double size = power > 0 ? std::numeric_limits<double>::infinity() : 0;
    return number.front() == '-' ? -size : size;
}

/// Returns how many characters it read.
std::size_t readPlain(std::string_view text, double& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::size_t length = end - text.data();
    if (error == std::errc::result_out_of_range) value = outOfRange(text.substr(0, length));
    return length;
}

}  // namespace

TextLines::TextLines(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

std::optional<std::string_view> TextLines::next() {
    if (rest_.empty()) return std::nullopt;
    // Searching a window at a time keeps a file with only one kind of ending linear.
    constexpr std::size_t windowSize = 256;
    std::size_t end = 0;
    while (end < rest_.size()) {
        std::string_view window = rest_.substr(end, windowSize);
        window = window.substr(0, window.find('\n'));
        window = window.substr(0, window.find('\r'));
        end += window.size();
        if (window.size() < windowSize) break;
    }
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(end);
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    if (number_ < std::numeric_limits<int>::max()) ++number_;
    return line;
}

std::optional<double> takeReal(std::string_view& text) {
    std::string_view rest = text;
    if (rest.starts_with('+') && !rest.starts_with("+-")) rest.remove_prefix(1);
    double value = 0;
    const std::string_view mantissa = rest.substr(0, readPlain(rest, value));
    if (mantissa.empty()) return std::nullopt;
    rest.remove_prefix(mantissa.size());
    if (const std::size_t length = fortranExponentLength(mantissa, rest)) {
        std::string number(mantissa);
        number += 'e';
        number += isSign(rest[0]) ? rest.substr(0, length) : rest.substr(1, length - 1);
        readPlain(number, value);
        rest.remove_prefix(length);
    }
    text = rest;
    return value;
}

}  // namespace larmor
