#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "formats/meshes/mesh_checks.h"
#include "formats/meshes/mesh_words.h"

namespace larmor {
namespace {

constexpr std::size_t headerBytes = 84, facetBytes = 50;

std::string binaryOfTextStl(std::string_view text, const std::string& path) {
    MeshWords words(text, path);
    std::string binary(headerBytes, '\0');
    std::array<Vec3f, 5> facet{};  // a normal, the corners, and room for two last bytes
    Count corners = 0;
    bool ended = false;
    while (words.nextLine()) {
        for (std::string_view word = words.word(); !word.empty(); word = words.word()) {
            ended = word == "endsolid";
            if (ended || word == "solid") break;  // a name follows
            if (word == "vertex" && ++corners > 3) words.fail("a facet must have three vertices");
            if (word == "vertex") facet[corners] = {words.coordinate(), words.coordinate(), words.coordinate()};
            if (word != "endfacet") continue;
            words.addFace(std::exchange(corners, 0));
            binary.append(reinterpret_cast<const char*>(facet.data()), facetBytes);
        }
    }
    if (!ended || corners != 0) words.fail("the file is cut short: it does not end with a whole facet and 'endsolid'");
    if (words.triangles() == 0) words.fail("this mesh has no faces");
    const auto facets = std::uint32_t(words.triangles());
    std::memcpy(&binary[headerBytes - sizeof facets], &facets, sizeof facets);
    return binary;
}

}  // namespace

std::string checkedStl(std::string_view bytes, const std::string& path) {
    std::uint32_t facets = 0;
    if (bytes.size() >= headerBytes) std::memcpy(&facets, bytes.data() + headerBytes - sizeof facets, sizeof facets);
    const std::size_t whole = headerBytes + facetBytes * facets;
    // Binary files may start with "solid" too, but their count of facets has a zero byte.
    const std::string_view start = bytes.substr(0, headerBytes);
    if (whole != bytes.size() && start.find('\0') == std::string_view::npos) {
        if (trimmed(start, " \t\r\n").starts_with("solid")) return binaryOfTextStl(bytes, path);
        throw InputError({path}, "this is not an STL file: it is not binary, and does not start with 'solid'");
    }
    if (bytes.size() < headerBytes) throw InputError({path}, "the file is cut short within its header");
    if (facets > triangleLimit)
        throw InputError({path}, fmt::format("the header announces {}, past the limit of {}",
                                             counted(facets, "triangle"), withSeparators(triangleLimit)));
    if (bytes.size() < whole)
        throw InputError({path}, fmt::format("the file is cut short: it has {} of its {}",
                                             withSeparators(Count((bytes.size() - headerBytes) / facetBytes)),
                                             counted(facets, "triangle")));
    if (bytes.size() >= whole + facetBytes)
        throw InputError({path}, fmt::format("the file is longer than the {} that its header announces",
                                             counted(facets, "triangle")));
    if (facets == 0) throw InputError({path}, "this mesh has no faces");
    // Assimp would look for colours in the header.
    return std::string(headerBytes - sizeof facets, '\0')
        .append(bytes.substr(0, whole).substr(headerBytes - sizeof facets));
}

}  // namespace larmor
