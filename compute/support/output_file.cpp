#include "support/output_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "support/error.h"

namespace larmor {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path) : target_(path), working_(path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    const bool replaceable = !fs::exists(status) || fs::is_regular_file(status);
    if (replaceable) {
        if (fs::is_regular_file(status) && fs::is_symlink(path, ignored)) target_ = fs::canonical(path);
        working_ = fs::path(target_).replace_extension(".incomplete" + target_.extension().string());
    }
    file_.reset(std::fopen(working_.c_str(), "wb"));
    if (!file_) fail();
    discard_ = replaceable;
    if (fs::is_regular_file(status)) fs::permissions(working_, status.permissions(), ignored);
}

OutputFile::~OutputFile() {
    std::error_code ignored;
    if (discard_) fs::remove(working_, ignored);
}

std::optional<double> OutputFile::freeBytes() const {
    if (working_ == target_) return std::nullopt;
    return double(fs::space(working_).available);
}

void OutputFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::commit() {
    close();
    if (working_ != target_ && std::rename(working_.c_str(), target_.c_str()) != 0) fail();
    discard_ = false;
}

fs::path OutputFile::keepIncomplete() {
    close();
    discard_ = false;
    return working_;
}

void OutputFile::close() {
    if (std::fclose(file_.release()) != 0) fail();
}

void OutputFile::fail() const {
    throw Error(fmt::format("cannot write {}: {}", target_.string(), std::strerror(errno)));
}

void saveWholeFile(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace larmor
