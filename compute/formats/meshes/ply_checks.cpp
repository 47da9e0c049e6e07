#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "formats/binary_number.h"
#include "formats/meshes/mesh_checks.h"
#include "formats/meshes/mesh_words.h"

namespace larmor {
namespace {

struct PlyType : BinaryNumber {
    std::string_view sizedName;
};

template <class Number>
constexpr PlyType plyType(std::string_view name, std::string_view sizedName) {
    return {binaryNumber<Number>(name), sizedName};
}

constexpr std::array plyTypes{plyType<std::int8_t>("char", "int8"),    plyType<std::uint8_t>("uchar", "uint8"),
                              plyType<std::int16_t>("short", "int16"), plyType<std::uint16_t>("ushort", "uint16"),
                              plyType<std::int32_t>("int", "int32"),   plyType<std::uint32_t>("uint", "uint32"),
                              plyType<float>("float", "float32"),      plyType<double>("double", "float64")};

struct PlyProperty {
    const PlyType* lengthType;  ///< null unless it is a list
    const PlyType* type;
    std::string_view name;
};

struct PlyElement {
    std::string_view name;
    Count count;
    std::vector<PlyProperty> properties;
};

class PlyWalker {
public:
    PlyWalker(std::string_view bytes, const std::string& path) : words_(bytes, path) {
        if (!words_.nextLine() || words_.word() != "ply")
            words_.fail("this is not a PLY file, which starts with 'ply'");
        while (readHeaderLine()) {
        }
        if (encoding_.empty()) words_.fail("the header names no format");
        if (encoding_ != "ascii") binary_ = words_.takeRest();
    }

    std::string plainCopy() {
        for (const PlyElement& element : elements_) {
            for (Count i = 0; i < element.count && !element.properties.empty(); ++i) readItem(element);
        }
        if (faceCount_ == 0 || vertices_.empty()) words_.fail("this mesh has no faces, or no vertices");
        // Each vertex starts with a zero, as Assimp would take a first byte of 10 for the end of the header's line.
        return fmt::format(
                   "ply\nformat binary_{}_endian 1.0\nelement vertex {}\nproperty uchar zero\n"
                   "property float x\nproperty float y\nproperty float z\n"
                   "element face {}\nproperty list ushort uint vertex_indices\nend_header\n",
                   std::endian::native == std::endian::little ? "little" : "big", vertexCount_, faceCount_) +
               vertices_ + faces_;
    }

private:
    const PlyType* typeNamed(std::string_view name) const {
        const auto* found = std::ranges::find_if(
            plyTypes, [&](const PlyType& type) { return name == type.name || name == type.sizedName; });
        if (found == plyTypes.end()) words_.fail(fmt::format("'{}' is not a type of PLY", name.substr(0, 30)));
        return found;
    }

    /// False after the last.
    bool readHeaderLine() {
        constexpr int mostLines = 10'000;
        if (!words_.nextLine()) words_.fail("the file is cut short within its header");
        if (++headerLines_ > mostLines) words_.fail("the header is past the limit of " + counted(mostLines, "line"));
        const std::string_view kind = words_.word(), first = words_.word();
        if (kind == "format") {
            if (first != "ascii" && first != "binary_little_endian" && first != "binary_big_endian")
                words_.fail("the format must be ascii, binary_little_endian or binary_big_endian");
            encoding_ = first;
        } else if (kind == "element") {
            const double count = plainNumber(words_.word()).value_or(-1);
            const Count limit = first == "face" ? triangleLimit : 3 * triangleLimit;
            if (count < 0) words_.fail("an element needs a name and a count");
            if (count > double(limit)) words_.fail("this count is past the limit of " + withSeparators(limit));
            elements_.push_back({first, Count(count)});
        } else if (kind == "property") {
            if (elements_.empty()) words_.fail("a property comes before any element");
            const PlyType* lengthType = first == "list" ? typeNamed(words_.word()) : nullptr;
            const PlyType* type = typeNamed(first == "list" ? words_.word() : first);
            elements_.back().properties.push_back({lengthType, type, words_.word()});
        }
        return kind != "end_header";
    }

    double next(const PlyType& type) {
        constexpr const char* cut = "the file is cut short: it has less than its header announces";
        if (!binary_) {
            std::string_view word = words_.word();
            for (; word.empty(); word = words_.word()) {
                if (!words_.nextLine()) words_.fail(cut);
            }
            return plainNumber(word).value_or(NAN);
        }
        if (binary_->size() < type.size) words_.fail(cut);
        const double value = type.read(*binary_, encoding_ == "binary_big_endian");
        binary_->remove_prefix(type.size);
        return value;
    }

    Count nextWhole(const PlyType& type) {
        const double value = next(type);
        if (!(value >= 0 && value < 0x1p31 && value == std::floor(value)))
            words_.fail("a list's length, or a vertex's number, is not a whole number from 0 up");
        return Count(value);
    }

    template <class Value>
    static void append(std::string& bytes, const Value& value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }

    void readItem(const PlyElement& element) {
        Vec3d place{NAN, NAN, NAN};
        for (const auto& [lengthType, type, name] : element.properties) {
            const Count items = lengthType != nullptr ? nextWhole(*lengthType) : 1;
            if (element.name == "face" && (name == "vertex_indices" || name == "vertex_index")) {
                words_.addFace(items);
                ++faceCount_;
                append(faces_, std::uint16_t(items));
                for (Count i = 0; i < items; ++i) append(faces_, std::uint32_t(nextWhole(*type)));
                continue;
            }
            for (Count i = 0; i < items; ++i) {
                const double value = next(*type);
                if (name == "x" || name == "y" || name == "z")
                    (name == "x" ? place.x : name == "y" ? place.y : place.z) = value;
            }
        }
        if (element.name != "vertex") return;
        if (!(length(place) < 3e38)) words_.fail("a vertex needs an x, a y and a z that are finite numbers");
        if (++vertexCount_ > 3 * triangleLimit)
            words_.fail("this mesh is past the limit of " + withSeparators(3 * triangleLimit) + " vertices");
        vertices_ += '\0';
        append(vertices_, convert<float>(place));
    }

    MeshWords words_;
    int headerLines_ = 0;
    std::string_view encoding_;
    std::optional<std::string_view> binary_;  ///< what is left of the body
    std::vector<PlyElement> elements_;
    std::string vertices_, faces_;
    Count vertexCount_ = 0, faceCount_ = 0;
};

}  // namespace

std::string checkedPly(std::string_view bytes, const std::string& path) {
    return PlyWalker(bytes, path).plainCopy();
}

}  // namespace larmor
