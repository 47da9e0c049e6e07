#include "formats/vtk/vtk_document.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "formats/binary_number.h"
#include "formats/tables/cells.h"
#include "formats/text_lines.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr std::string_view xmlSpace = " \t\r\n";

/// Gives the bytes of an array, which are raw or in base64. VTK may pad base64 after an array's header too.
class ArrayBytes {
public:
    ArrayBytes(std::string_view text, bool base64) : rest_(text), base64_(base64) {}

    /// Valid until the next call. Nothing if the data ends first.
    std::optional<std::string_view> take(std::uint64_t size) {
        if (size > rest_.size() + decoded_.size()) return std::nullopt;
        if (!base64_) return std::exchange(rest_, rest_.substr(size)).substr(0, size);
        decoded_.erase(0, std::exchange(given_, size));
        while (decoded_.size() < size) {
            if (!decodeLetter()) return std::nullopt;
        }
        return std::string_view(decoded_).substr(0, size);
    }

private:
    bool decodeLetter() {
        static constexpr auto digits = [] {
            constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
            std::array<int, 256> table{};
            for (int i = 0; i < 256; ++i) table[i] = int(letters.find(char(i)));
            return table;
        }();
        if (rest_.empty()) return false;
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        const int digit = digits[static_cast<unsigned char>(letter)];
        if (letter == '=') bitCount_ = 0;
        if (digit < 0) return letter == '=' || xmlSpace.find(letter) != xmlSpace.npos;
        bits_ = bits_ << 6 | unsigned(digit);
        bitCount_ += 6;
        if (bitCount_ >= 8) decoded_.push_back(char(bits_ >> (bitCount_ -= 8)));
        return true;
    }

    std::string_view rest_;
    bool base64_;
    std::string decoded_;
    std::size_t given_ = 0;
    unsigned bits_ = 0;
    int bitCount_ = 0;
};

constexpr std::array numberTypes{binaryNumber<float>("Float32"),      binaryNumber<double>("Float64"),
                                 binaryNumber<std::int8_t>("Int8"),   binaryNumber<std::uint8_t>("UInt8"),
                                 binaryNumber<std::int16_t>("Int16"), binaryNumber<std::uint16_t>("UInt16"),
                                 binaryNumber<std::int32_t>("Int32"), binaryNumber<std::uint32_t>("UInt32"),
                                 binaryNumber<std::int64_t>("Int64"), binaryNumber<std::uint64_t>("UInt64")};

}  // namespace

VtkDocument::VtkDocument(std::string_view bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {
    // Appended data may be raw bytes, which XML does not allow. It starts after an underscore.
    const std::size_t mark = bytes.find('_', bytes.find("<AppendedData"));
    const std::string_view head = bytes.substr(0, mark);
    constexpr std::ptrdiff_t mostTags = 100'000;
    if (std::ranges::count(head, '<') + std::ranges::count(head, '"') / 2 > mostTags)
        throw InputError({name_}, "the XML is past the limit of " + withSeparators(mostTags) + " tags and attributes");
    std::string closed;
    if (mark != bytes.npos) {
        appended_ = bytes.substr(mark + 1);
        closed = std::string(head) + "</AppendedData></VTKFile>";
    }
    const std::string_view xml = closed.empty() ? head : closed;
    const pugi::xml_parse_result result =
        document_.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) failAt(result.offset, fmt::format("the XML is damaged or cut short ({})", result.description()));
    if (!root()) failAt(0, "the XML has no VTKFile");
    bigEndian_ = root().attribute("byte_order").value() == std::string_view("BigEndian");
}

void VtkDocument::failAt(std::ptrdiff_t offset, const std::string& cause) const {
    const std::string_view before = bytes_.substr(0, std::max<std::ptrdiff_t>(offset, 0));
    throw InputError({name_, int(std::ranges::count(before, '\n')) + 1, int(before.size() - before.rfind('\n'))},
                     cause);
}

void VtkDocument::fail(pugi::xml_node element, const std::string& cause) const {
    const std::string_view name = element.attribute("Name").value();
    failAt(element.offset_debug(), name.empty() ? cause : fmt::format("the array {}: {}", excerpt(name), cause));
}

pugi::xml_node VtkDocument::childOf(pugi::xml_node parent, const char* name) const {
    const pugi::xml_node child = parent.child(name);
    if (!child) fail(parent, fmt::format("{} has no {}", parent.name(), name));
    return child;
}

std::vector<double> VtkDocument::numbersInText(pugi::xml_node element, std::string_view text, std::size_t count) const {
    std::vector<double> values;
    for (text = trimmed(text, xmlSpace); !text.empty(); text = trimmed(text, xmlSpace)) {
        const std::optional<double> value = takeReal(text);
        if (!value) fail(element, fmt::format("value {} is not a number: {}", values.size() + 1, excerpt(text)));
        if (values.size() == count)
            fail(element, "this has more than the " + counted(std::int64_t(count), "number") + " expected");
        values.push_back(*value);
    }
    if (values.size() < count) {
        fail(element, fmt::format("this ends after {} of its {}", withSeparators(std::ssize(values)),
                                  counted(std::int64_t(count), "number")));
    }
    return values;
}

std::vector<double> VtkDocument::numbersIn(pugi::xml_node element, const char* attribute,
                                           std::vector<double> fallback) const {
    if (!element.attribute(attribute)) return fallback;
    std::vector<double> values = numbersInText(element, element.attribute(attribute).value(), fallback.size());
    if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e100; }))
        fail(element, fmt::format("{} has a number that is too large, or not finite", attribute));
    return values;
}

std::string VtkDocument::bytesOf(pugi::xml_node array, std::size_t size) const {
    const bool appended = array.attribute("format").value() == std::string_view("appended");
    const bool raw = appended && root().child("AppendedData").attribute("encoding").value() == std::string_view("raw");
    const std::size_t offset = std::min<std::size_t>(array.attribute("offset").as_ullong(), appended_.size());
    ArrayBytes source(appended ? appended_.substr(offset) : array.text().get(), !raw);
    const auto take = [&](std::uint64_t count) {
        const std::optional<std::string_view> taken = source.take(count);
        if (!taken) fail(array, "its data is damaged or cut short");
        return *taken;
    };
    const bool wide = root().attribute("header_type").value() == std::string_view("UInt64");
    const auto word = [&]() -> std::uint64_t {
        return wide ? numberFrom<std::uint64_t>(take(8), bigEndian_) : numberFrom<std::uint32_t>(take(4), bigEndian_);
    };
    const auto checkSize = [&](double stated) {
        if (stated != double(size))
            fail(array, fmt::format("it has {:.0f} bytes, but the grid calls for {}", stated, size));
    };
    const std::string_view compressor = root().attribute("compressor").value();
    if (compressor.empty()) {
        checkSize(double(word()));
        return std::string(take(size));
    }
    if (compressor != "vtkZLibDataCompressor")
        fail(root(),
             fmt::format("the compressor {} cannot be read; save with zlib, or with none", excerpt(compressor)));
    // The last block's size is given as 0 if it is whole.
    const std::uint64_t blocks = word(), blockSize = word(), lastSize = word();
    checkSize((double(blocks) - 1) * double(blockSize) + double(lastSize == 0 ? blockSize : lastSize));
    std::vector<std::uint64_t> packedSizes;
    while (packedSizes.size() < blocks) packedSizes.push_back(word());
    std::string bytes;
    for (std::size_t block = 0; block < blocks; ++block) {
        const std::string_view packed = take(packedSizes[block]);
        const std::size_t had = bytes.size(), wanted = block + 1 < blocks ? blockSize : size - had;
        constexpr std::size_t zlibsBestRatio = 1032;
        uLongf unpacked = std::min(wanted, zlibsBestRatio * packed.size());
        bytes.resize(had + unpacked);
        if (uncompress(reinterpret_cast<Bytef*>(&bytes[had]), &unpacked, reinterpret_cast<const Bytef*>(packed.data()),
                       packed.size()) != Z_OK ||
            unpacked != wanted)
            fail(array, fmt::format("block {} of its compressed data is damaged", block + 1));
    }
    if (bytes.size() != size) fail(array, "its data is damaged or cut short");
    return bytes;
}

std::vector<double> VtkDocument::valuesOf(pugi::xml_node array, std::size_t count) const {
    const std::string_view format = array.attribute("format").value(), typeName = array.attribute("type").value();
    if (format == "ascii") return numbersInText(array, array.text().get(), count);
    if (format != "binary" && format != "appended")
        fail(array, fmt::format("its format is {}, and not ascii, binary or appended", excerpt(format)));
    const auto* type = std::ranges::find(numberTypes, typeName, &BinaryNumber::name);
    if (type == numberTypes.end()) fail(array, fmt::format("its type {} is not one of numbers", excerpt(typeName)));
    const std::string bytes = bytesOf(array, count * type->size);
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i)
        values[i] = type->read(std::string_view(bytes).substr(i * type->size), bigEndian_);
    return values;
}

}  // namespace larmor
