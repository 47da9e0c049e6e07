#include <algorithm>
#include <bit>

#include "formats/hdf5/hdf5.h"

namespace larmor::hdf5 {
namespace {

constexpr Count elementsPerCopy = 1 << 18;
constexpr std::size_t inlineTextLimit = 32'000;  // an object's header takes no attribute past 64 KiB

hid_t storedType(Type type) {
    switch (type) {
        case Type::Float: return H5T_IEEE_F32LE;
        case Type::Int64: return H5T_STD_I64LE;
        case Type::UInt8: return H5T_STD_U8LE;
        case Type::UInt32: return H5T_STD_U32LE;
        case Type::UInt64: return H5T_STD_U64LE;
        default: return H5T_IEEE_F64LE;
    }
}

}  // namespace

/// Without timestamps, so that equal runs give equal files.
Handle Object::creation(hid_t propertyClass) const {
    Handle properties = own(H5Pcreate(propertyClass));
    check(H5Pset_obj_track_times(properties, false));
    return properties;
}

Handle Object::textType(std::size_t bytes) const {
    Handle type = own(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type, bytes));
    return type;
}

Object Object::createFile(const std::string& path, const std::string& shownName, std::size_t ownBytes) {
    const Lock lock;
    Object root(shownName, true);
    const Handle access = root.fileAccess();
    // With no buffer, a full disk fails the write itself, and not the dataset's destructor.
    root.check(H5Pset_sieve_buf_size(access, 0));
    const Handle creation = root.creation(H5P_FILE_CREATE);
    root.check(H5Pset_userblock(creation, ownBytes));
    root.handle_ = root.own(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access));
    return root;
}

Object Object::addGroup(const std::string& name) const {
    const Lock lock;
    return {*this, name, own(H5Gcreate2(handle_, name.c_str(), H5P_DEFAULT, creation(H5P_GROUP_CREATE), H5P_DEFAULT))};
}

Object Object::addDataset(const std::string& name, Type type, Count size) const {
    const Lock lock;
    return addList(name, storedType(type), size);
}

Object Object::addList(const std::string& name, hid_t type, hsize_t size) const {
    const Handle space = own(H5Screate_simple(1, &size, nullptr));
    return {
        *this, name,
        own(H5Dcreate2(handle_, name.c_str(), type, space, H5P_DEFAULT, creation(H5P_DATASET_CREATE), H5P_DEFAULT))};
}

void Object::addText(const std::string& name, const std::string& text) const {
    const Lock lock;
    const Handle type = textType(text.size() + 1);
    check(H5Tset_cset(type, H5T_CSET_UTF8));
    const Handle dataset = own(H5Dcreate2(handle_, name.c_str(), type, own(H5Screate(H5S_SCALAR)), H5P_DEFAULT,
                                          creation(H5P_DATASET_CREATE), H5P_DEFAULT));
    check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.c_str()));
}

// Not H5Ocopy, which in HDF5 1.10 crashes when the disk is full.
void Object::addCopy(const Object& original) const {
    if (original.isDataset()) return addDatasetCopy(original);
    const Object group = addGroup(original.name());
    group.copyAttributes(original);
    for (const std::string& name : original.childNames()) group.addCopy(original.child(name));
}

void Object::addDatasetCopy(const Object& original) const {
    const Shape size = original.shape();
    if (size.size() != 1) original.fail("this is not a list");
    const Lock lock;
    const Handle type = original.own(H5Dget_type(original.handle_));
    const Object copy = addList(original.name(), type, size[0]);
    copy.copyAttributes(original);
    std::vector<char> bytes(std::min(size[0], elementsPerCopy) * H5Tget_size(type));
    for (Count first = 0; first < size[0]; first += elementsPerCopy) {
        const hsize_t count = std::min(size[0] - first, elementsPerCopy);
        original.check(H5Dread(original.handle_, type, own(H5Screate_simple(1, &count, nullptr)),
                               original.range(first, count), H5P_DEFAULT, bytes.data()));
        copy.writeRaw(first, count, type, bytes.data());
    }
}

void Object::copyAttributes(const Object& original) const {
    const Lock lock;
    const H5A_operator2_t collect = [](hid_t, const char* name, const H5A_info_t*, void* names) {
        static_cast<std::vector<std::string>*>(names)->emplace_back(name);
        return 0;
    };
    std::vector<std::string> names;
    original.check(H5Aiterate2(original.handle_, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
    for (const std::string& name : names) {
        Count size = 0;
        const Handle attribute = original.openAttribute(name.c_str(), size);
        const Handle type = original.own(H5Aget_type(attribute));
        if (original.check(H5Tget_class(type)) == H5T_STRING) {
            set(name.c_str(), original.text(name.c_str()));
            continue;
        }
        std::vector<char> bytes(size * H5Tget_size(type));
        original.check(H5Aread(attribute, type, bytes.data()));
        setRaw(name.c_str(), type, original.own(H5Aget_space(attribute)), type, bytes.data());
    }
}

void Object::remove(const std::string& name) const {
    const Lock lock;
    check(H5Ldelete(handle_, name.c_str(), H5P_DEFAULT));
}

void Object::setRaw(const char* attribute, hid_t stored, hid_t space, hid_t given, const void* data) const {
    check(H5Awrite(own(H5Acreate2(handle_, attribute, stored, space, H5P_DEFAULT, H5P_DEFAULT)), given, data));
}

void Object::set(const char* attribute, const std::string& text) const {
    const Lock lock;
    const bool fixed = text.size() < inlineTextLimit;
    const Handle type = textType(fixed ? text.size() + 1 : H5T_VARIABLE);
    if (std::ranges::any_of(text, [](unsigned char c) { return c > 127; })) check(H5Tset_cset(type, H5T_CSET_UTF8));
    const char* const bytes = text.c_str();
    setRaw(attribute, type, own(H5Screate(H5S_SCALAR)), type, fixed ? bytes : static_cast<const void*>(&bytes));
}

void Object::set(const char* attribute, double value, Type type) const {
    const Lock lock;
    setRaw(attribute, storedType(type), own(H5Screate(H5S_SCALAR)), H5T_NATIVE_DOUBLE, &value);
}

void Object::setList(const char* attribute, const std::vector<double>& values, Type type) const {
    const Lock lock;
    const hsize_t size = values.size();
    setRaw(attribute, storedType(type), own(H5Screate_simple(1, &size, nullptr)), H5T_NATIVE_DOUBLE, values.data());
}

Handle Object::range(hsize_t first, hsize_t count) const {
    Handle space = own(H5Dget_space(handle_));
    check(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
    return space;
}

void Object::writeRaw(hsize_t first, hsize_t count, hid_t given, const void* data) const {
    check(H5Dwrite(handle_, given, own(H5Screate_simple(1, &count, nullptr)), range(first, count), H5P_DEFAULT, data));
}

void Object::write(Count first, std::span<const double> values) const {
    const Lock lock;
    writeRaw(first, values.size(), H5T_NATIVE_DOUBLE, values.data());
}

void Object::write(Count first, std::span<const std::uint64_t> values) const {
    const Lock lock;
    writeRaw(first, values.size(), H5T_NATIVE_UINT64, values.data());
}

static_assert(std::endian::native == std::endian::little, "items are handed over as they are stored");

void Object::write(Count first, Count count, Type type, const void* items) const {
    const Lock lock;
    writeRaw(first, count, storedType(type), items);
}

void Object::read(Count first, Count count, Type type, void* items) const {
    const Lock lock;
    const hsize_t size = count;
    check(H5Dread(handle_, storedType(type), own(H5Screate_simple(1, &size, nullptr)), range(first, count), H5P_DEFAULT,
                  items));
}

void Object::close() {
    const Lock lock;
    check(H5Fflush(handle_, H5F_SCOPE_LOCAL));
    check(H5Fclose(handle_.release()));
}

}  // namespace larmor::hdf5
