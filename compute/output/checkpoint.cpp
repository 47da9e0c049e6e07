#include "output/checkpoint.h"

#include <set>

#include "formats/hdf5/hdf5.h"
#include "output/checkpoint_format_1.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/output_file.h"

namespace larmor {
namespace {

constexpr std::string_view kind = "Larmor checkpoint ";
constexpr std::string_view headingOfFormat1 = "Larmor checkpoint 1\n", heading = "Larmor checkpoint 2\n";
constexpr std::size_t headingBytes = 512;

hdf5::Type hdf5TypeOf(NumberType type) {
    using enum hdf5::Type;
    return type == NumberType::UInt8     ? UInt8
           : type == NumberType::UInt32  ? UInt32
           : type == NumberType::Int64   ? Int64
           : type == NumberType::Float32 ? Float
                                         : Double;
}

class Saver final : public Archive {
public:
    explicit Saver(const std::string& path) {
        if (!path.empty()) root_ = hdf5::Object::createFile(file_.emplace(path).workingPath(), path, headingBytes);
    }

    bool restoring() const override { return false; }
    std::optional<std::size_t> savedSize(const std::string& /*name*/) const override { return std::nullopt; }
    void expect(bool /*plausible*/) const override {}

    void transfer(const Part& part, void* items) override {
        if (!root_) return;
        for (std::size_t end = 0; (end = part.name.find('/', end + 1)) != std::string::npos;) {
            if (groups_.insert(part.name.substr(0, end)).second) root_->addGroup(part.name.substr(0, end));
        }
        const hdf5::Object list = part.first == 0
                                      ? root_->addDataset(part.name, hdf5TypeOf(part.type), Count(part.size))
                                      : root_->child(part.name);
        if (part.count > 0) list.write(Count(part.first), Count(part.count), hdf5TypeOf(part.type), items);
    }

    void commit() {
        if (!root_) return;
        root_->close();
        const Checksum sum = Checksum().add(MappedFile(file_->workingPath()).bytes().substr(headingBytes));
        file_->write(std::string(heading).append(reinterpret_cast<const char*>(&sum), sizeof sum));
        file_->secure();
        file_->commit();
    }

private:
    std::optional<OutputFile> file_;
    std::optional<hdf5::Object> root_;
    std::set<std::string> groups_;
};

class Restorer final : public Archive {
public:
    Restorer(const std::string& path, const RunShape& shape) : path_(path), file_(path) {
        const std::string_view bytes = file_.bytes();
        if (!bytes.starts_with(kind)) fail("this is not a checkpoint of Larmor's");
        if (bytes.starts_with(heading)) {
            checkSum(bytes.substr(std::min(headingBytes, bytes.size())), bytes.substr(heading.size()));
            root_ = hdf5::Object::openFile(path);
        } else if (bytes.starts_with(headingOfFormat1)) {
            const std::string_view summed = bytes.substr(0, bytes.size() - sizeof(Checksum));
            checkSum(summed, bytes.substr(summed.size()));
            ofFormat1_ = listsOfFormat1(summed.substr(std::min(headingOfFormat1.size(), summed.size())), shape);
        } else {
            fail("this checkpoint is of a newer format than 2; open it with a newer Larmor");
        }
    }

    bool restoring() const override { return true; }

    std::optional<std::size_t> savedSize(const std::string& name) const override {
        if (const auto found = ofFormat1_.find(name); found != ofFormat1_.end()) return found->second.size;
        const std::optional<hdf5::Object> list = root_ ? root_->find(name) : std::nullopt;
        if (!list) return std::nullopt;
        list->checkStored();
        expect(list->shape().size() == 1);
        return list->shape()[0];
    }

    void transfer(const Part& part, void* items) override {
        const std::optional<std::size_t> size = savedSize(part.name);
        expect(size.value_or(part.size) == part.size);
        if (!size || part.count == 0) return;
        if (root_)
            return root_->child(part.name).read(Count(part.first), Count(part.count), hdf5TypeOf(part.type), items);
        const SavedList& list = ofFormat1_.at(part.name);
        expect(list.type == part.type);
        list.read(part.first, part.count, items);
    }

    void expect(bool plausible) const override {
        if (!plausible) fail("this checkpoint is damaged: it holds values that no run could have saved");
    }

private:
    /// `stored` starts with the checksum.
    void checkSum(std::string_view summed, std::string_view stored) const {
        const Checksum sum = Checksum().add(summed);
        if (!stored.starts_with({reinterpret_cast<const char*>(&sum), sizeof sum}))
            fail("this checkpoint is cut short or damaged: its checksum is wrong");
    }

    [[noreturn]] void fail(const std::string& cause) const { throw InputError({path_}, cause); }

    const std::string& path_;
    MappedFile file_;
    std::optional<hdf5::Object> root_;
    std::map<std::string, SavedList> ofFormat1_;
};

}  // namespace

void saveCheckpoint(const std::string& path, const Contents& contents) {
    Saver saver(path);
    contents(saver);
    saver.commit();
}

void restoreCheckpoint(const std::string& path, const RunShape& shape, const Contents& contents) {
    Restorer restorer(path, shape);
    contents(restorer);
}

}  // namespace larmor
