#pragma once

#include <hdf5.h>

#include <complex>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "kernel/math/portable.h"

// The part of HDF5 that openPMD and checkpoints need, with owners and exceptions. Any thread may call it.
namespace larmor::hdf5 {

/// Held round every call, since the library may be built without thread safety. It also stops the library printing.
class Lock {
public:
    Lock();

private:
    std::unique_lock<std::recursive_mutex> lock_;
};

/// Owns an identifier of any kind.
class Handle {
public:
    explicit Handle(hid_t id = H5I_INVALID_HID) : id_(id) {}
    Handle(Handle&& other) noexcept : id_(other.release()) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle();

    operator hid_t() const { return id_; }
    hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

private:
    hid_t id_;
};

enum class Type { Double, Float, Int64, UInt8, UInt32, UInt64 };

using Shape = std::vector<Count>;

/// Takes neighbours along the last axis, and the index of the first in the flattened array.
using RunVisitor = std::function<void(Count first, std::span<const double> values)>;

/// A file's root, a group or a dataset. Failures are InputErrors in a file that is read, and Errors in one written.
class Object {
public:
    static Object openFile(const std::string& path);
    /// Messages call the file `shownName`. HDF5 leaves its first `ownBytes` alone: 0, or a power of two from 512.
    static Object createFile(const std::string& path, const std::string& shownName, std::size_t ownBytes = 0);

    hid_t id() const { return handle_; }
    const std::string& path() const { return path_; }
    const std::string& name() const { return name_; }

    [[noreturn]] void fail(const std::string& cause) const;

    bool isDataset() const;
    std::vector<std::string> childNames() const;
    /// Both take a path below this object, and refuse to leave the file.
    std::optional<Object> find(const std::string& relative) const;
    Object child(const std::string& relative) const;

    // Attributes. One that is absent is empty; one of the wrong kind is a failure.
    bool has(const char* attribute) const;
    std::vector<double> numbers(const char* attribute) const;
    std::optional<double> number(const char* attribute) const;
    std::complex<double> complexNumber(const char* attribute) const;
    std::vector<std::string> texts(const char* attribute) const;
    std::string text(const char* attribute) const;

    // Datasets.
    Shape shape() const;
    bool isComplex() const;
    /// Fails unless this file itself holds every element, in a form that can be decoded.
    void checkStored() const;
    /// Visits the real part of `factor` times each element, a block at a time and in no fixed order.
    void read(std::complex<double> factor, const RunVisitor& visit) const;
    std::string readText() const;
    /// Part of a list.
    void read(Count first, Count count, Type type, void* items) const;

    // Writing.
    Object addGroup(const std::string& name) const;
    Object addDataset(const std::string& name, Type type, Count size) const;
    void addText(const std::string& name, const std::string& text) const;
    /// Under its own name. The original holds only what these functions write.
    void addCopy(const Object& original) const;
    void remove(const std::string& name) const;
    void set(const char* attribute, const std::string& text) const;
    void set(const char* attribute, double value, Type type = Type::Double) const;
    void setList(const char* attribute, const std::vector<double>& values, Type type = Type::Double) const;
    void write(Count first, std::span<const double> values) const;
    void write(Count first, std::span<const std::uint64_t> values) const;
    void write(Count first, Count count, Type type, const void* items) const;
    /// Of a root whose other objects are gone. Unlike the destructor, it reports what could not be written.
    void close();

private:
    struct File {
        std::string name;
        bool written;
    };

    Object(const std::string& fileName, bool written);
    Object(const Object& parent, const std::string& name, Handle handle);

    template <class Result>
    Result check(Result result) const {
        if (result < 0) failInLibrary();
        return result;
    }
    Handle own(hid_t id) const { return Handle(check(id)); }
    [[noreturn]] void failInLibrary() const;

    Handle fileAccess() const;
    Handle creation(hid_t propertyClass) const;
    Handle textType(std::size_t bytes) const;
    Handle numberType(hid_t stored, bool& complex) const;
    Handle openAttribute(const char* attribute, Count& size) const;
    Shape chunkShape() const;
    void setRaw(const char* attribute, hid_t stored, hid_t space, hid_t given, const void* data) const;
    Object addList(const std::string& name, hid_t type, hsize_t size) const;
    void addDatasetCopy(const Object& original) const;
    void copyAttributes(const Object& original) const;
    Handle range(hsize_t first, hsize_t count) const;
    void writeRaw(hsize_t first, hsize_t count, hid_t given, const void* data) const;

    std::shared_ptr<const File> file_;
    std::string path_;
    std::string name_;
    Handle handle_;
};

}  // namespace larmor::hdf5
