#include "support/input_file.h"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <span>

#include "support/error.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr std::size_t startBytes = 1 << 20;
constexpr std::size_t copyLimit = 1'000'000'000;

/// At least `bytes` of the file, if it has so many.
std::string readStart(const std::string& path, std::size_t bytes) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file) throw InputError({path}, std::string("cannot read this file: ") + std::strerror(errno));
    std::string text;
    for (int count = 1; count > 0 && text.size() < bytes;) {
        const std::size_t had = text.size();
        text.resize(had + startBytes);
        count = gzread(file.get(), &text[had], startBytes);
        text.resize(had + std::max(count, 0));
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_OK) return text;
    throw InputError({path}, std::string("cannot read this file: ") +
                                 (status == Z_ERRNO ? std::strerror(errno) : "it is gzip, but damaged or cut short"));
}

/// Null if the bytes need no decoding. Between 8-bit encodings, a table has too few words for ICU to judge by.
const char* encodingOf(std::string_view bytes) {
    bytes = bytes.substr(0, startBytes);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), bytes.data(), int(bytes.size()), &status);
    int count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(matches, count)) {
        constexpr int mereGuess = 10;  // per cent
        const char* name = ucsdet_getName(match, &status);
        if (!std::string_view(name).starts_with("UTF") || ucsdet_getConfidence(match, &status) <= mereGuess) continue;
        // Binary data can pass for UTF-16, but no text holds a null.
        const bool binary = icu::UnicodeString(bytes.data(), int(bytes.size()), name).indexOf(u'\0') >= 0;
        return binary || name == std::string_view("UTF-8") ? nullptr : name;
    }
    return bytes.find('\0') == std::string_view::npos ? "windows-1252" : nullptr;
}

}  // namespace

std::string readWholeFile(const std::string& path, std::size_t bytesLimit) {
    std::string text = readStart(path, bytesLimit + 1);
    if (text.size() > bytesLimit)
        throw InputError({path}, "this file is larger than the limit of " + counted(bytesLimit, "byte"));
    return text;
}

bool isUtf8(std::string_view bytes) {
    std::string again;
    return icu::UnicodeString::fromUTF8({bytes.data(), int(bytes.size())}).toUTF8String(again) == bytes;
}

std::string decoded(std::string_view bytes) {
    const char* encoding = encodingOf(bytes);
    if (encoding == nullptr) return std::string(bytes);
    std::string text;
    return icu::UnicodeString(bytes.data(), int(bytes.size()), encoding).toUTF8String(text);
}

TextFile::TextFile(const std::string& path, Extent extent) : file_(path) {
    if (!text().starts_with("\x1F\x8B") && encodingOf(text()) == nullptr) return;
    const std::string bytes = readStart(path, extent == Extent::Start ? startBytes : copyLimit + 1);
    if (bytes.size() > copyLimit)
        throw InputError(
            {path},
            "this file is past the limit of 1 GB for gzip or for another encoding than UTF-8; unpack or convert it");
    copy_ = decoded(bytes);
}

}  // namespace larmor
