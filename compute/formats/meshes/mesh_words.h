#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "formats/meshes/mesh_file.h"
#include "support/text.h"

namespace larmor {

/// Walks the lines of a mesh file, and the words of each.
class MeshWords {
public:
    MeshWords(std::string_view text, const std::string& path) : rest_(text), path_(path) {}

    /// False at the end.
    bool nextLine() {
        if (rest_.empty()) return false;
        const std::size_t end = std::min(rest_.find('\n'), rest_.size());
        line_ = rest_.substr(0, end);
        rest_.remove_prefix(std::min(end + 1, rest_.size()));
        start_ = line_.data();
        column_ = 1;
        ++number_;
        return true;
    }

    /// Empty at the end of the line.
    std::string_view word() {
        const auto isBlank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
        const auto* const first = std::ranges::find_if_not(line_, isBlank);
        const auto* const end = std::find_if(first, line_.end(), isBlank);
        column_ = int(first - start_) + 1;
        line_ = {end, line_.end()};
        return {first, end};
    }

    /// The next word, which must be a number that float32 holds.
    float coordinate() {
        const std::string_view text = word();
        if (text.empty()) fail("a vertex needs three coordinates; the file may be cut short");
        const double value = plainNumber(text.substr(text.starts_with('+') ? 1 : 0)).value_or(NAN);
        if (!(std::abs(value) < 3e38)) fail("expected a finite number, not '" + std::string(text.substr(0, 30)) + "'");
        return float(value);
    }

    /// Counts a face against the limits.
    void addFace(Count corners) {
        if (corners < 3) fail("a face needs three corners; the file may be cut short");
        if (corners > polygonCornerLimit) fail("a face is past the limit of " + counted(polygonCornerLimit, "corner"));
        triangles_ += corners - 2;
        if (triangles_ > triangleLimit) fail("this mesh is past the limit of " + counted(triangleLimit, "triangle"));
    }

    Count triangles() const { return triangles_; }

    /// After the present line. What follows has no line numbers.
    std::string_view takeRest() {
        number_ = 0;
        return rest_;
    }

    [[noreturn]] void fail(const std::string& cause) const { throw InputError({path_, number_, column_}, cause); }

private:
    std::string_view rest_, line_;
    const std::string& path_;
    const char* start_ = nullptr;  ///< of the line
    int number_ = 0, column_ = 1;
    Count triangles_ = 0;
};

}  // namespace larmor
