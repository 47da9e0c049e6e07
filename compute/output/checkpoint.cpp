#include "output/checkpoint.h"

#include <cstring>

#include "support/error.h"
#include "support/mapped_file.h"
#include "support/output_file.h"

namespace larmor {
namespace {

constexpr std::string_view kind = "Larmor checkpoint ";
constexpr std::string_view heading = "Larmor checkpoint 1\n";

class Saver final : public Archive {
public:
    explicit Saver(const std::string& path) {
        if (!path.empty()) file_.emplace(path);
        write(heading);
    }

    bool restoring() const override { return false; }
    void bytes(void* data, std::size_t size) override { write({static_cast<const char*>(data), size}); }
    void expect(bool /*plausible*/) const override {}

    void commit() {
        if (!file_) return;
        file_->write({reinterpret_cast<const char*>(&sum_), sizeof sum_});
        file_->secure();
        file_->commit();
    }

private:
    std::size_t bytesLeft() const override { return 0; }

    void write(std::string_view more) {
        if (!file_) return;
        file_->write(more);
        sum_.add(more);
    }

    std::optional<OutputFile> file_;
    Checksum sum_;
};

class Restorer final : public Archive {
public:
    explicit Restorer(const std::string& path) : path_(path), file_(path), rest_(file_.bytes()) {
        if (!rest_.starts_with(kind)) fail("this is not a checkpoint of Larmor's");
        if (!rest_.starts_with(heading))
            fail("this checkpoint is of a newer format than 1; open it with a newer Larmor");
        Checksum stored;
        if (rest_.size() < heading.size() + sizeof stored) fail("this checkpoint is cut short");
        std::memcpy(&stored, &rest_[rest_.size() - sizeof stored], sizeof stored);
        rest_.remove_suffix(sizeof stored);
        if (Checksum().add(rest_) != stored) fail("this checkpoint is cut short or damaged: its checksum is wrong");
        rest_.remove_prefix(heading.size());
    }

    bool restoring() const override { return true; }

    void bytes(void* data, std::size_t size) override {
        if (size > rest_.size()) fail("this checkpoint is cut short");
        rest_.remove_prefix(rest_.copy(static_cast<char*>(data), size));
    }

    void expect(bool plausible) const override {
        if (!plausible) fail("this checkpoint is damaged: it holds values that no run could have saved");
    }

private:
    std::size_t bytesLeft() const override { return rest_.size(); }

    [[noreturn]] void fail(const std::string& cause) const { throw InputError({path_}, cause); }

    const std::string& path_;
    MappedFile file_;
    std::string_view rest_;
};

}  // namespace

void saveCheckpoint(const std::string& path, const Contents& contents) {
    Saver saver(path);
    contents(saver);
    saver.commit();
}

void restoreCheckpoint(const std::string& path, const Contents& contents) {
    Restorer restorer(path);
    contents(restorer);
}

}  // namespace larmor
