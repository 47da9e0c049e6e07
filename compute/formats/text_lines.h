#pragma once

#include <optional>
#include <string_view>

namespace larmor {

/// Gives a text line by line, after any UTF-8 byte-order mark.
class TextLines {
public:
    explicit TextLines(std::string_view text);

    /// Without its ending, which is LF, CRLF or CR.
    std::optional<std::string_view> next();

    /// Of the line last given, from 1.
    int number() const { return number_; }

    std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
    int number_ = 0;
};

/// Consumes one number from the very front of `text`, or nothing if there is none. Knows Fortran's 1.0D+00 and 1.0-100,
/// NaN and inf, and stops at a sign that starts the next number. What is too large for a double is infinite.
std::optional<double> takeReal(std::string_view& text);

}  // namespace larmor
