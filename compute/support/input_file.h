#pragma once

#include <optional>
#include <string>

#include "support/mapped_file.h"

namespace larmor {

/// The whole of a file, unpacked if it is gzip. Throws an InputError if it cannot be read or is past the limit.
std::string readWholeFile(const std::string& path, std::size_t bytesLimit);

bool isUtf8(std::string_view bytes);

/// Text in UTF-8, from any Unicode encoding or else Windows-1252. Binary data is left as it is.
std::string decoded(std::string_view bytes);

/// A file, unpacked and decoded. One that needs neither is read only as its bytes are asked for.
class TextFile {
public:
    enum class Extent { Start, Whole };

    explicit TextFile(const std::string& path, Extent extent = Extent::Whole);

    std::string_view text() const { return copy_ ? *copy_ : file_.bytes(); }

private:
    MappedFile file_;
    std::optional<std::string> copy_;
};

}  // namespace larmor
