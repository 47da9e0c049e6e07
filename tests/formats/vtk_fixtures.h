#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace larmor::testing {

/// Writes VTK's XML files in each of their encodings.
class VtkWriter {
public:
    struct Encoding {
        std::string format = "ascii";  ///< or binary, or appended
        bool raw = false, compressed = false, wideHeaders = false, bigEndian = false, float32 = false;
    };

    explicit VtkWriter(Encoding encoding) : encoding_(std::move(encoding)) {}

    std::string array(const std::string& name, int components, const std::vector<double>& values) {
        const std::string start =
            fmt::format(R"(<DataArray type="Float{}" Name="{}" NumberOfComponents="{}" format="{}")",
                        encoding_.float32 ? 32 : 64, name, components, encoding_.format);
        if (encoding_.format == "ascii") return fmt::format("{}>\n{}\n</DataArray>\n", start, fmt::join(values, " "));
        if (encoding_.format == "binary") return fmt::format("{}>\n  {}\n</DataArray>\n", start, encoded(values));
        const std::size_t offset = appended_.size();
        appended_ += encoded(values);
        return fmt::format("{} offset=\"{}\"/>\n", start, offset);
    }

    /// `piece` holds the arrays, in their PointData, CellData and Coordinates.
    std::string file(const std::string& type, const std::string& extent, const std::string& attributes,
                     const std::string& piece) const {
        return fmt::format(
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" byte_order=\"{1}Endian\" header_type=\"UInt{2}\"{3}>\n"
            "<{0} WholeExtent=\"{4}\" {5}>\n<Piece Extent=\"{4}\">\n{6}</Piece>\n</{0}>\n{7}</VTKFile>\n",
            type, encoding_.bigEndian ? "Big" : "Little", encoding_.wideHeaders ? 64 : 32,
            encoding_.compressed ? R"( compressor="vtkZLibDataCompressor")" : "", extent, attributes, piece,
            appended_.empty() ? ""
                              : fmt::format("<AppendedData encoding=\"{}\">\n _{}\n</AppendedData>\n",
                                            encoding_.raw ? "raw" : "base64", appended_));
    }

private:
    template <class Number>
    std::string bytesOf(Number number) const {
        auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
        if (encoding_.bigEndian) std::ranges::reverse(bytes);
        return {bytes.begin(), bytes.end()};
    }

    std::string word(std::uint64_t count) const {
        return encoding_.wideHeaders ? bytesOf(count) : bytesOf(std::uint32_t(count));
    }

    std::string textOf(const std::string& bytes) const {
        if (encoding_.raw) return bytes;
        const std::string padded = bytes + '\0';
        std::string text;
        for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
            const unsigned pair = std::uint8_t(padded[bit / 8]) << 8 | std::uint8_t(padded[bit / 8 + 1]);
            text += "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[pair >> (10 - bit % 8) & 63];
        }
        return text.append((4 - text.size() % 4) % 4, '=');
    }

    std::string encoded(const std::vector<double>& values) const {
        std::string bytes;
        for (const double value : values) bytes += encoding_.float32 ? bytesOf(float(value)) : bytesOf(value);
        if (!encoding_.compressed) return textOf(word(bytes.size()) + bytes);
        constexpr std::size_t block = 160;
        std::string header = word((bytes.size() + block - 1) / block) + word(block) + word(bytes.size() % block), body;
        for (std::size_t at = 0; at < bytes.size(); at += block) {
            std::array<Bytef, 2 * block> packed{};
            uLongf size = packed.size();
            compress(packed.data(), &size, reinterpret_cast<const Bytef*>(&bytes[at]),
                     std::min(block, bytes.size() - at));
            header += word(size);
            body.append(packed.begin(), packed.begin() + size);
        }
        return textOf(header) + textOf(body);
    }

    Encoding encoding_;
    std::string appended_;
};

}  // namespace larmor::testing
