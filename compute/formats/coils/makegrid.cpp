#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/coils/coils.h"
#include "formats/tables/cells.h"
#include "formats/text_lines.h"
#include "support/text.h"

namespace larmor {
namespace {

using Words = std::vector<std::string_view>;

/// Up to a comment.
Words wordsOf(std::string_view line, std::string_view separators = " \t,") {
    line = line.substr(0, line.find('!'));
    Words words;
    for (std::size_t end = 0, start = 0; (start = line.find_first_not_of(separators, end)) != std::string_view::npos;) {
        end = line.find_first_of(separators, start);
        words.push_back(line.substr(start, end - start));
    }
    return words;
}

std::optional<double> realOf(std::string_view word) {
    const std::optional<double> value = pointNumber(word);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

bool startsWith(const Words& words, std::string_view keyword) {
    return !words.empty() && equalIgnoringCase(words.front(), keyword);
}

/// A polygon with the circle's area, and so its dipole moment, that has the device's symmetry.
std::vector<CoilPoint> circle(const CoilPoint& row, int periods) {
    constexpr int fewestSides = 360;
    const int sides = (fewestSides + periods - 1) / periods * periods;
    const double angle = 2 * constants::pi / sides;
    const double radius = row.place.x * std::sqrt(angle / std::sin(angle));
    std::vector<CoilPoint> points(sides + 1);
    for (int i = 0; i <= sides; ++i)
        points[i] = {{radius * std::cos(i * angle), radius * std::sin(i * angle), row.place.z},
                     i < sides ? row.current : 0};
    return points;
}

/// Counting rows is many times faster than reading them, so a file that is too long is refused at once.
void checkRowCount(std::string_view text, const std::string& name) {
    Count rows = 0;
    for (TextLines lines(text); const std::optional<std::string_view> line = lines.next();) {
        rows += Count(trimmed(*line, " \t").substr(0, 1).find_first_of("+-.0123456789") == 0);
        if (rows > coilSegmentLimit)
            throw InputError({name, lines.number(), 1},
                             "there are more than the limit of " + counted(coilSegmentLimit, "segment"));
    }
}

class MakegridReader {
public:
    MakegridReader(std::string_view text, const std::string& name, double lengthUnit, ImportReport& report)
        : lines_(text), name_(name), lengthUnit_(lengthUnit), report_(report) {}

    CoilSet read() {
        while (advance() && !startsWith(words_, "begin")) readPreamble();
        while (advance() && !startsWith(words_, "end")) {
            if (!startsWith(words_, "mirror")) {
                readRow();
            } else if (words_.size() > 1 && !equalIgnoringCase(words_[1], "nil") &&
                       !equalIgnoringCase(words_[1], "nul")) {
                fail(1, "only \"mirror NIL\" is read: list every coil");
            }
        }
        if (!coil_.empty()) fail(0, "the file ends inside a coil, whose last row needs a group number and a name");
        if (set_.groups.empty()) fail(0, "the file has no coils");
        if (words_.empty()) report_.assume("The file is whole, though it lacks its last line, \"end\".");
        if (open_ > 0)
            report_.facts.push_back(open_ == 1
                                        ? "1 coil does not end where it starts, and stays open."
                                        : counted(open_, "coil") + " do not end where they start, and stay open.");
        for (const auto& [range, low, high] :
             {std::tuple(&set_.r, "rmin", "rmax"), std::tuple(&set_.z, "zmin", "zmax")}) {
            if (namelist_.contains(low) && namelist_.contains(high) && namelist_[low] < namelist_[high])
                *range = {lengthUnit_ * namelist_[low], lengthUnit_ * namelist_[high]};
        }
        return std::move(set_);
    }

private:
    /// To the next line that has words.
    bool advance() {
        for (words_.clear(); words_.empty(); words_ = wordsOf(line_)) {
            const std::optional<std::string_view> line = lines_.next();
            if (!line) return false;
            line_ = *line;
        }
        return true;
    }

    void readPreamble() {
        if (startsWith(words_, "periods")) set_.periods = wholeNumber(1, "the number of periods", 1, 1000);
        const Words words = wordsOf(line_, " \t,=");
        for (std::size_t i = 0; i + 1 < words.size(); ++i) {
            for (const char* key : {"rmin", "rmax", "zmin", "zmax"}) {
                if (equalIgnoringCase(words[i], key) && realOf(words[i + 1])) namelist_[key] = *realOf(words[i + 1]);
            }
        }
    }

    void readRow() {
        // Split at their commas, numbers with decimal commas would read as a row that ends a coil.
        if (wordsOf(line_, " \t;").size() >= 4 && wordsOf(line_, " \t;").size() < words_.size())
            fail(0, "a coils file has decimal points, and spaces between its numbers");
        const CoilPoint row{lengthUnit_ * Vec3d{real(0, "x"), real(1, "y"), real(2, "z")}, real(3, "the current")};
        coil_.push_back(row);
        if (++segments_ > coilSegmentLimit)
            fail(0, "there are more than the limit of " + counted(coilSegmentLimit, "segment"));
        if (words_.size() == 4) return;

        const int number = wholeNumber(4, "a group number", -1'000'000, 1'000'000);
        const auto known = std::ranges::find(set_.groups, number, &CoilGroup::number);
        CoilGroup& group = known != set_.groups.end() ? *known : set_.groups.emplace_back(CoilGroup{number});
        if (set_.groups.size() > coilGroupLimit)
            fail(4, "there are more than the limit of " + counted(coilGroupLimit, "group"));
        if (group.name.empty() && words_.size() > 5) group.name = words_[5].substr(0, 30);
        if (coil_.size() == 1) {
            if (row.place.x <= 0) fail(0, "a coil of one row is a circle, whose radius x must be greater than 0");
            coil_ = circle(row, set_.periods);
            segments_ += std::ssize(coil_);
        }
        coil_.back().current = 0;
        open_ += int(length(coil_.back().place - coil_.front().place) > 1e-3 * length(coil_[1].place - coil_[0].place));
        group.coils.push_back(std::move(coil_));
        coil_.clear();
    }

    double real(std::size_t word, const char* what) const {
        constexpr double largest = 1e12;
        const std::optional<double> value = word < words_.size() ? realOf(words_[word]) : std::nullopt;
        if (!value) fail(word, fmt::format("expected {}, as a finite number", what));
        if (std::abs(*value) > largest) fail(word, fmt::format("{} is past the limit of {}", what, largest));
        return *value;
    }

    int wholeNumber(std::size_t word, const char* what, int least, int limit) const {
        const double value = real(word, what);
        if (value < least || value > limit || value != std::floor(value))
            fail(word, fmt::format("expected {}: a whole number from {} to the limit of {}", what, least, limit));
        return int(value);
    }

    [[noreturn]] void fail(std::size_t word, const std::string& cause) const {
        const auto column = word < words_.size() ? words_[word].data() - line_.data() : std::ssize(line_);
        throw InputError({name_, lines_.number(), int(column) + 1}, cause);
    }

    TextLines lines_;
    const std::string& name_;
    double lengthUnit_;
    ImportReport& report_;
    std::string_view line_;
    Words words_;
    std::map<std::string, double> namelist_;
    std::vector<CoilPoint> coil_;
    Count segments_ = 0;
    int open_ = 0;
    CoilSet set_;
};

}  // namespace

bool isMakegrid(std::string_view text) {
    TextLines lines(text.substr(0, 1 << 16));
    while (const std::optional<std::string_view> line = lines.next()) {
        const Words words = wordsOf(*line);
        if (startsWith(words, "begin") && words.size() == 2 && equalIgnoringCase(words[1], "filament")) return true;
    }
    return false;
}

CoilSet readMakegrid(std::string_view text, const std::string& name, const ImportOptions& options,
                     ImportReport& report) {
    checkRowCount(text, name);
    CoilSet set = MakegridReader(text, name, options.lengthUnit.value_or(1), report).read();
    Count coils = 0, segments = 0;
    for (const CoilGroup& group : set.groups) {
        coils += std::ssize(group.coils);
        for (const auto& coil : group.coils) segments += std::ssize(coil) - 1;
    }
    report.facts.insert(report.facts.begin(),
                        fmt::format("{} of {} in {}.", counted(coils, "coil"), counted(segments, "segment"),
                                    counted(std::ssize(set.groups), "group")));
    if (!options.lengthUnit) report.assume("Lengths are in metres.", "length_unit");
    return set;
}

bool isFlat(const std::vector<CoilPoint>& coil) {
    Vec3d normal{};
    for (std::size_t i = 1; i < coil.size(); ++i)
        normal = normal + cross(coil[i - 1].place - coil[0].place, coil[i].place - coil[0].place);
    return std::ranges::all_of(coil, [&](const CoilPoint& point) {
        return std::abs(dot(point.place - coil[0].place, normal)) <= 0.01 * std::pow(length(normal), 1.5);
    });
}

}  // namespace larmor
