#include "formats/netcdf/classic_header.h"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <vector>

#include "formats/tables/cells.h"
#include "support/text.h"

namespace larmor {
namespace {

/// The header is a list of dimensions, one of attributes and one of variables, in big-endian words.
class HeaderWalk {
public:
    HeaderWalk(std::string_view bytes, const std::string& name)
        : bytes_(bytes), name_(name), countBytes_(bytes[3] == 5 ? 8 : 4), offsetBytes_(bytes[3] == 1 ? 4 : 8) {}

    void run() {
        take(4 + countBytes_);  // the mark, and the number of records
        std::vector<double> dimensions(listLength());
        for (double& size : dimensions) {
            nextName();
            size = double(word(countBytes_));
        }
        skipAttributes();
        for (std::size_t left = listLength(); left > 0; --left) checkVariable(dimensions);
    }

private:
    static constexpr std::size_t mostInList = 8192, mostDimensions = 1024, longestName = 256;

    void checkVariable(const std::vector<double>& dimensions) {
        const std::string_view variable = nextName();
        double size = 1;
        for (std::size_t rank = countBelow(mostDimensions + 1); rank > 0; --rank)
            size *= dimensions[countBelow(dimensions.size())];
        skipAttributes();
        size *= double(typeBytes());
        take(countBytes_);  // the size again, but rounded up and capped
        const double end = double(word(offsetBytes_)) + size;
        if (size == 0 || end <= double(bytes_.size())) return;
        throw InputError({name_},
                         fmt::format("the file is cut short: it has {}, and the variable {} ends at byte {:.0f}",
                                     counted(std::ssize(bytes_), "byte"), excerpt(variable), end));
    }

    void skipAttributes() {
        for (std::size_t left = listLength(); left > 0; --left) {
            nextName();
            const std::size_t each = typeBytes();
            takePadded(each * countBelow(bytes_.size()));
        }
    }

    std::size_t listLength() {
        take(4);  // which list it is
        return countBelow(mostInList + 1);
    }

    std::size_t typeBytes() {
        constexpr std::array<std::size_t, 12> sizes{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
        const std::uint64_t type = word(4);
        if (type == 0 || type >= (countBytes_ == 8 ? sizes.size() : 7)) refuseWord(4);
        return sizes[type];
    }

    std::string_view nextName() { return takePadded(countBelow(longestName + 1)); }

    std::size_t countBelow(std::size_t end) {
        const std::uint64_t count = word(countBytes_);
        if (count >= end) refuseWord(countBytes_);
        return count;
    }

    std::uint64_t word(std::size_t size) {
        std::uint64_t value = 0;
        for (const unsigned char byte : take(size)) value = value << 8 | byte;
        return value;
    }

    std::string_view takePadded(std::size_t size) { return take((size + 3) / 4 * 4).substr(0, size); }

    std::string_view take(std::size_t size) {
        if (size > bytes_.size() - at_) {
            throw InputError({name_}, "the file is cut short: it ends within its NetCDF header, after " +
                                          counted(std::ssize(bytes_), "byte"));
        }
        at_ += size;
        return bytes_.substr(at_ - size, size);
    }

    [[noreturn]] void refuseWord(std::size_t size) const {
        throw InputError({name_}, fmt::format("the NetCDF header is damaged: the number at byte {} is out of range",
                                              withSeparators(std::int64_t(at_ - size))));
    }

    std::string_view bytes_;
    const std::string& name_;
    std::size_t countBytes_, offsetBytes_, at_ = 0;
};

}  // namespace

void checkClassicHeader(std::string_view bytes, const std::string& name) {
    HeaderWalk(bytes, name).run();
}

}  // namespace larmor
