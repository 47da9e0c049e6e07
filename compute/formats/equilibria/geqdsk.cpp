#include "formats/equilibria/geqdsk.h"

#include <fmt/format.h>

#include <cmath>

#include "formats/text_lines.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr int fieldWidth = 16;
constexpr int sideLimit = 4097;
constexpr double sizeLimit = 1e15;  // of a number that is used, so that its square fits in float32

std::string_view withoutBlanks(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// Numbers stand apart, or touch at a sign, or fill their sixteen columns.
std::optional<double> takeField(std::string_view& text) {
    std::string_view rest = text;
    std::optional<double> value = takeReal(rest);
    if (value && !rest.empty() && std::string_view(" \t+-").find(rest.front()) == std::string_view::npos) {
        std::string_view field = text.substr(0, fieldWidth);
        rest = text.substr(field.size());
        value = takeReal(field);
        if (!field.empty()) return std::nullopt;
    }
    if (value) text = withoutBlanks(rest);
    return value;
}

bool holdsFiveReals(std::string_view line) {
    int count = 0;
    const bool hasPoint = line.find('.') != std::string_view::npos;
    for (line = withoutBlanks(line); takeField(line);) ++count;
    return count == 5 && line.empty() && hasPoint;
}

/// The two whole numbers that end the title. From 1,000 on they touch, in four columns each.
std::optional<std::array<double, 2>> sizesIn(std::string_view title) {
    std::array<double, 2> sizes{};
    for (int i = 1; i >= 0; --i) {
        title = title.substr(0, title.find_last_not_of(" \t") + 1);
        std::size_t digits = title.size() - (title.find_last_not_of("0123456789") + 1);
        if (digits == 0) return std::nullopt;
        if (digits > 4 && title[title.size() - 4] != '0' && title.size() > 50) digits = 4;
        sizes[i] = plainNumber(title.substr(title.size() - digits)).value_or(HUGE_VAL);
        title.remove_suffix(digits);
    }
    return sizes;
}

/// Leaves `lines` just after the title, which is the line before the first row of five.
std::optional<std::array<double, 2>> findTitle(TextLines& lines) {
    constexpr int mostLines = 20;
    for (std::optional<std::string_view> title; lines.number() < mostLines && (title = lines.next());) {
        const auto sizes = sizesIn(*title);
        if (!sizes || holdsFiveReals(*title)) continue;
        TextLines ahead = lines;
        std::optional<std::string_view> row = ahead.next();
        while (row && withoutBlanks(*row).empty()) row = ahead.next();
        if (row && holdsFiveReals(*row)) return sizes;
    }
    return std::nullopt;
}

class NumberStream {
public:
    NumberStream(const TextLines& lines, const std::string& name) : lines_(lines), name_(name) {}

    std::vector<double> take(double count, const char* what, double limit = sizeLimit) {
        const bool fits = 2 * count <= double(rest_.size() + lines_.rest().size()) + 1;
        std::vector<double> values;
        values.reserve(fits ? std::size_t(count) : 0);
        while (double(values.size()) < count) {
            while (rest_.empty()) {
                const std::optional<std::string_view> line = lines_.next();
                if (!line)
                    fail(fmt::format("the file ends after {} of the {} of {}", withSeparators(std::ssize(values)),
                                     counted(Count(count), "number"), what));
                rest_ = withoutBlanks(line_ = *line);
            }
            const std::optional<double> value = takeField(rest_);
            if (!value || !std::isfinite(*value))
                fail(fmt::format("expected a finite number: value {} of the {} of {}", values.size() + 1, count, what));
            if (std::abs(*value) > limit)
                fail(fmt::format("value {} of {} is past the limit of {}", values.size() + 1, what, limit));
            values.push_back(*value);
        }
        return values;
    }

    Outline takeOutline(double points, const char* what) {
        const std::vector<double> values = take(2 * points, what);
        Outline outline;
        for (std::size_t i = 0; i < values.size(); i += 2) outline.push_back({values[i], values[i + 1]});
        return outline;
    }

    /// Whether what was just taken ended its line.
    bool atLineEnd() const { return rest_.empty(); }

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError({name_, lines_.number(), int(line_.size() - rest_.size()) + 1}, cause);
    }

private:
    TextLines lines_;
    const std::string& name_;
    std::string_view line_, rest_;
};

}  // namespace

bool isGeqdsk(std::string_view text) {
    TextLines lines(text);
    return findTitle(lines).has_value();
}

Geqdsk readGeqdsk(std::string_view text, const std::string& name) {
    TextLines lines(text);
    const auto [width, height] = findTitle(lines).value();
    const Place title{name, lines.number(), 1};
    if (std::min(width, height) < 4) throw InputError(title, "the grid needs at least 4 nodes each way");
    if (std::max(width, height) > sideLimit)
        throw InputError(title,
                         fmt::format("a grid of {} × {} is past the limit of {} each way", width, height, sideLimit));

    NumberStream numbers(lines, name);
    const std::vector<double> head = numbers.take(20, "the header");
    if (head[0] < 1 / sizeLimit || head[1] < 1 / sizeLimit || head[3] < 0)
        throw InputError({name, title.line + 1, 1},
                         "rdim and zdim must be greater than 0, and rleft cannot be negative");
    Geqdsk file{{Coordinate::R, head[3], head[0] / (width - 1), int(width)},
                {Coordinate::Z, head[4] - head[1] / 2, head[1] / (height - 1), int(height)},
                {head[5], head[6]},
                head[7],
                head[8],
                head[10]};
    file.f = numbers.take(width, "F");
    for (const char* unused : {"the pressure", "FF′", "p′"}) numbers.take(width, unused, HUGE_VAL);
    file.psi = numbers.take(width * height, "ψ");
    numbers.take(width, "q", HUGE_VAL);
    const bool aligned = numbers.atLineEnd();
    const std::vector<double> counts = numbers.take(2, "the outlines' sizes");
    for (const double count : counts) {
        constexpr double pointLimit = 1e6;
        if (aligned && numbers.atLineEnd() && count >= 0 && count <= pointLimit && count == std::floor(count)) continue;
        numbers.fail(
            fmt::format("expected a line with the sizes of the boundary and the limiter; a line is missing "
                        "or extra, or the grid is not {} × {} as line {} says",
                        width, height, title.line));
    }
    file.boundary = numbers.takeOutline(counts[0], "the boundary");
    file.limiter = numbers.takeOutline(counts[1], "the limiter");
    return file;
}

}  // namespace larmor
