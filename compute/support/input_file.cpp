#include "support/input_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "support/error.h"
#include "support/text.h"

namespace larmor {

std::string readWholeFile(const std::string& path, std::size_t bytesLimit) {
    std::ifstream file(path, std::ios::binary);
    std::string text(bytesLimit + 1, '\0');
    file.read(text.data(), std::ssize(text));
    if (!file.is_open() || file.bad())
        throw InputError({path}, std::string("cannot read this file: ") + std::strerror(errno));
    if (!file.eof()) throw InputError({path}, "this file is larger than the limit of " + counted(bytesLimit, "byte"));
    text.resize(file.gcount());
    return text;
}

}  // namespace larmor
