#include "formats/hdf5/hdf5.h"

#include <fmt/format.h>

#include <filesystem>

#include "support/error.h"

namespace larmor::hdf5 {
namespace {

std::recursive_mutex libraryMutex;

/// The innermost cause on the library's stack, or the system's own words where it quotes them.
std::string lastCause() {
    const H5E_walk2_t keepFirst = [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0 && error->desc) *static_cast<std::string*>(text) = error->desc;
        return 0;
    };
    std::string cause;
    if (H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepFirst, &cause) < 0 || cause.empty()) return "HDF5 gives no cause";
    constexpr std::string_view quote = "error message = '";
    const std::size_t at = cause.find(quote);
    if (at == std::string::npos) return cause;
    cause.erase(0, at + quote.size());
    return cause.substr(0, cause.find('\''));
}

herr_t refuseLink(const char*, const char*, const char*, const char*, unsigned*, hid_t, void* refused) {
    *static_cast<bool*>(refused) = true;
    return -1;
}

}  // namespace

Lock::Lock() : lock_(libraryMutex) {
    // HDF5 1.10 keeps the identifier of a file that failed to close, and crashes when it tries again at exit.
    [[maybe_unused]] static const herr_t once = H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // a setting of each thread
}

Handle::~Handle() {
    if (id_ < 0) return;
    const Lock lock;
    H5Idec_ref(id_);
}

Object::Object(const std::string& fileName, bool written)
    : file_(std::make_shared<const File>(File{fileName, written})) {}

Object::Object(const Object& parent, const std::string& name, Handle handle)
    : file_(parent.file_), path_(parent.path_ + "/" + name), name_(name), handle_(std::move(handle)) {}

Handle Object::fileAccess() const {
    Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 10, 7)
    check(H5Pset_file_locking(access, false, true));  // many clusters' file systems have no locks
#endif
    return access;
}

Object Object::openFile(const std::string& path) {
    Object root(path, false);
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
        root.fail("cannot read this file: " + (error ? error.message() : "it is not an ordinary file"));
    const Lock lock;
    if (root.check(H5Fis_hdf5(path.c_str())) == 0) root.fail("this is not an HDF5 file");
    root.handle_ = root.own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, root.fileAccess()));
    return root;
}

void Object::fail(const std::string& cause) const {
    if (file_->written) throw Error(fmt::format("cannot write {}: {}", file_->name, cause));
    throw InputError({file_->name}, path_.empty() ? cause : path_ + ": " + cause);
}

void Object::failInLibrary() const {
    fail(file_->written ? lastCause() : fmt::format("HDF5 cannot read this ({})", lastCause()));
}

bool Object::isDataset() const {
    const Lock lock;
    return check(H5Iget_type(handle_)) == H5I_DATASET;
}

std::vector<std::string> Object::childNames() const {
    if (isDataset()) return {};
    const Lock lock;
    const H5L_iterate_t collect = [](hid_t, const char* name, const H5L_info_t*, void* names) {
        static_cast<std::vector<std::string>*>(names)->emplace_back(name);
        return 0;
    };
    std::vector<std::string> names;
    check(H5Literate(handle_, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
    return names;
}

std::optional<Object> Object::find(const std::string& relative) const {
    const Lock lock;
    bool refused = false;
    const Handle access = own(H5Pcreate(H5P_LINK_ACCESS));
    check(H5Pset_elink_cb(access, refuseLink, &refused));
    Object object(*this, ".", own(H5Oopen(handle_, ".", access)));
    object.path_ = path_;
    for (const std::filesystem::path& part : std::filesystem::path(relative).relative_path()) {
        if (part.empty() || part == ".") continue;
        if (object.isDataset() || object.check(H5Lexists(object.handle_, part.c_str(), access)) == 0)
            return std::nullopt;
        Object next(object, part.string(), Handle(H5Oopen(object.handle_, part.c_str(), access)));
        if (refused) next.fail("this is a link to another file, which Larmor does not follow");
        next.check(next.id());
        object = std::move(next);
    }
    return object;
}

Object Object::child(const std::string& relative) const {
    std::optional<Object> object = find(relative);
    if (!object) fail(fmt::format("'{}' is missing", relative));
    return std::move(*object);
}

}  // namespace larmor::hdf5
