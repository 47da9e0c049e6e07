#include <fmt/format.h>

#include <charconv>
#include <iterator>

#include "formats/meshes/mesh_checks.h"
#include "formats/meshes/mesh_words.h"

namespace larmor {
namespace {

/// A corner is "VERTEX/TEXTURE/NORMAL". Vertices count from 1, or back from the latest.
Count vertexOfCorner(std::string_view corner, Count vertices, const MeshWords& words) {
    const std::string_view digits = corner.substr(0, corner.find('/'));
    Count number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc() || end != digits.end())
        words.fail(fmt::format("expected the number of a vertex, not '{}'", corner.substr(0, 30)));
    if (number == 0 || number > vertices || number < -vertices)
        words.fail(fmt::format("a face names vertex {}, but only {} come before it", number, withSeparators(vertices)));
    return number > 0 ? number : vertices + 1 + number;
}

}  // namespace

std::string checkedObj(std::string_view bytes, const std::string& path) {
    MeshWords words(bytes, path);
    std::string kept = "o wall\n";
    Count vertices = 0;
    while (words.nextLine()) {
        const std::string_view kind = words.word();
        if (kind == "v") {
            if (++vertices > 3 * triangleLimit)
                words.fail("this mesh is past the limit of " + withSeparators(3 * triangleLimit) + " vertices");
            kept += 'v';
            for (int axis = 0; axis < 3; ++axis) fmt::format_to(std::back_inserter(kept), " {}", words.coordinate());
            kept += '\n';
        } else if (kind == "f") {
            kept += 'f';
            Count corners = 0;
            for (auto corner = words.word(); !corner.empty() && corner[0] != '#'; corner = words.word()) {
                if (corner == "\\" && words.nextLine()) continue;
                fmt::format_to(std::back_inserter(kept), " {}", vertexOfCorner(corner, vertices, words));
                if (++corners > polygonCornerLimit) break;
            }
            words.addFace(corners);
            kept += '\n';
        }
    }
    if (words.triangles() == 0) throw InputError({path}, "this mesh has no faces; the file may be cut short");
    return kept;
}

}  // namespace larmor
