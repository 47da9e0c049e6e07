#include "support/output_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/disk.h"
#include "support/error.h"
#include "support/mapped_file.h"

namespace larmor {

namespace fs = std::filesystem;

namespace {

fs::path behindLink(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && fs::is_symlink(path, ignored) ? fs::canonical(path) : path;
}

}  // namespace

fs::path incompleteNameOf(const fs::path& path) {
    fs::path target = behindLink(path);
    return target.replace_extension(".incomplete" + target.extension().string());
}

OutputFile::OutputFile(const fs::path& path, std::optional<Checksum> earlier)
    : target_(behindLink(path)), working_(path), written_(earlier) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    const bool replaceable = !isSpecialFile(path);
    if (earlier && !replaceable)
        throw InputError({path.string()}, "a run with checkpoints needs a regular file to write");
    if (replaceable) {
        requireReplaceable(path);
        working_ = incompleteNameOf(path);
        lock_.emplace(working_, path);
    }
    const bool continues = earlier && earlier->bytes > 0;
    if (continues) reopen();
    file_.reset(std::fopen(working_.c_str(), continues ? "ab" : "wb"));
    if (!file_) fail();
    discard_ = replaceable && !earlier;
    if (fs::is_regular_file(status)) fs::permissions(working_, status.permissions(), ignored);
}

void OutputFile::reopen() {
    const auto holdsStart = [&](const fs::path& path) {
        return fs::exists(path) && Checksum().add(MappedFile(path).bytes().substr(0, written_->bytes)) == written_;
    };
    if (!holdsStart(working_)) {
        if (!holdsStart(target_)) {
            if (fs::is_empty(working_)) fs::remove(working_);  // the lock made it
            throw InputError({working_.string()}, "what was written before the checkpoint is gone, or has changed");
        }
        fs::copy_file(target_, working_, fs::copy_options::overwrite_existing);
    }
    fs::resize_file(working_, written_->bytes);
}

OutputFile::~OutputFile() {
    std::error_code ignored;
    if (discard_) fs::remove(working_, ignored);
}

void OutputFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
    if (written_) written_->add(bytes);
}

Checksum OutputFile::secure() {
    if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) fail();
    return written_.value_or(Checksum());
}

void OutputFile::commit() {
    close();
    if (working_ != target_ && std::rename(working_.c_str(), target_.c_str()) != 0) fail();
    discard_ = false;
    lock_.reset();
}

fs::path OutputFile::keepIncomplete() {
    close();
    discard_ = false;
    return working_;
}

void OutputFile::close() {
    if (file_ && std::fclose(file_.release()) != 0) fail();
}

void OutputFile::fail() const {
    failToWrite(target_, std::strerror(errno));
}

void saveWholeFile(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace larmor
