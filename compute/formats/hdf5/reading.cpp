#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "formats/hdf5/hdf5.h"

namespace larmor::hdf5 {
namespace {

constexpr Count attributeSizeLimit = 64;
constexpr std::size_t textBytesLimit = 1 << 26;
constexpr Count blockElements = 1 << 19;
constexpr double spareChunkElements = 1 << 24;  // a dataset that may grow can have a chunk larger than itself

using Triple = std::array<hsize_t, 3>;

/// With ones in front.
Triple padded(const Shape& shape) {
    Triple result{1, 1, 1};
    std::copy_backward(shape.begin(), shape.end(), result.end());
    return result;
}

/// Whole chunks, so that none is decompressed twice.
Triple blockOf(const Triple& size, const Triple& chunk) {
    Triple block;
    for (int axis = 0; axis < 3; ++axis) block[axis] = std::min(size[axis], chunk[axis]);
    for (int axis = 2; axis >= 0; --axis) {
        const hsize_t times = std::max<hsize_t>(1, blockElements / (block[0] * block[1] * block[2]));
        block[axis] = std::min(size[axis], block[axis] * times);
    }
    return block;
}

}  // namespace

bool Object::has(const char* attribute) const {
    const Lock lock;
    return check(H5Aexists(handle_, attribute)) > 0;
}

Handle Object::openAttribute(const char* attribute, Count& size) const {
    Handle opened = own(H5Aopen(handle_, attribute, H5P_DEFAULT));
    size = check(H5Sget_simple_extent_npoints(own(H5Aget_space(opened))));
    if (size > attributeSizeLimit) fail(fmt::format("the attribute {} is too long, with {} values", attribute, size));
    return opened;
}

/// What to read a stored number as: a double, or a pair of them.
Handle Object::numberType(hid_t stored, bool& complex) const {
    const H5T_class_t kind = check(H5Tget_class(stored));
    complex = kind == H5T_COMPOUND;
    if (kind == H5T_FLOAT || kind == H5T_INTEGER) return own(H5Tcopy(H5T_NATIVE_DOUBLE));
    if (complex) {
        for (const auto& [real, imaginary] : {std::pair{"r", "i"}, {"re", "im"}, {"real", "imag"}}) {
            if (H5Tget_member_index(stored, real) < 0 || H5Tget_member_index(stored, imaginary) < 0) continue;
            Handle pair = own(H5Tcreate(H5T_COMPOUND, 2 * sizeof(double)));
            check(H5Tinsert(pair, real, 0, H5T_NATIVE_DOUBLE));
            check(H5Tinsert(pair, imaginary, sizeof(double), H5T_NATIVE_DOUBLE));
            return pair;
        }
    }
    fail("the values are not numbers");
}

std::vector<double> Object::numbers(const char* attribute) const {
    if (!has(attribute)) return {};
    const Lock lock;
    Count size = 0;
    const Handle opened = openAttribute(attribute, size);
    const H5T_class_t kind = check(H5Tget_class(own(H5Aget_type(opened))));
    if (kind != H5T_FLOAT && kind != H5T_INTEGER) fail(fmt::format("the attribute {} is not a number", attribute));
    std::vector<double> values(size);
    if (size > 0) check(H5Aread(opened, H5T_NATIVE_DOUBLE, values.data()));
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
        fail(fmt::format("the attribute {} is not finite", attribute));
    return values;
}

std::optional<double> Object::number(const char* attribute) const {
    const std::vector<double> values = numbers(attribute);
    if (values.size() > 1) fail(fmt::format("the attribute {} has {} values, not one", attribute, values.size()));
    return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::complex<double> Object::complexNumber(const char* attribute) const {
    const Lock lock;
    Count size = 0;
    const Handle opened = openAttribute(attribute, size);
    if (size != 1) fail(fmt::format("the attribute {} has {} values, not one", attribute, size));
    bool complex = false;
    std::array<double, 2> parts{};
    check(H5Aread(opened, numberType(own(H5Aget_type(opened)), complex), parts.data()));
    return {parts[0], parts[1]};
}

std::vector<std::string> Object::texts(const char* attribute) const {
    if (!has(attribute)) return {};
    const Lock lock;
    Count size = 0;
    const Handle opened = openAttribute(attribute, size);
    const Handle type = own(H5Aget_type(opened));
    if (check(H5Tget_class(type)) != H5T_STRING) fail(fmt::format("the attribute {} is not text", attribute));
    std::vector<std::string> result;
    if (size == 0) return result;
    if (check(H5Tis_variable_str(type)) > 0) {
        std::vector<char*> pointers(size);
        check(H5Aread(opened, type, static_cast<void*>(pointers.data())));
        for (char* pointer : pointers) {
            const std::unique_ptr<char, herr_t (*)(void*)> owner(pointer, H5free_memory);
            result.emplace_back(pointer ? pointer : "");
        }
        return result;
    }
    const std::size_t width = H5Tget_size(type);
    if (width * size > textBytesLimit) fail(fmt::format("the attribute {} is too long", attribute));
    const bool spaces = check(H5Tget_strpad(type)) == H5T_STR_SPACEPAD;
    std::string bytes(width * size, '\0');
    check(H5Aread(opened, type, bytes.data()));
    for (Count i = 0; i < size; ++i) {
        std::string& one = result.emplace_back(&bytes[i * width], strnlen(&bytes[i * width], width));
        if (spaces) one.erase(one.find_last_not_of(' ') + 1);
    }
    return result;
}

std::string Object::text(const char* attribute) const {
    const std::vector<std::string> all = texts(attribute);
    if (all.size() > 1) fail(fmt::format("the attribute {} has {} values, not one", attribute, all.size()));
    return all.empty() ? "" : all[0];
}

Shape Object::shape() const {
    const Lock lock;
    const Handle space = own(H5Dget_space(handle_));
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int rank = check(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
    Shape result(sizes.begin(), sizes.begin() + rank);
    if (std::ranges::any_of(result, [](Count size) { return size < 0; })) fail("the size is impossible");
    return result;
}

/// Empty unless the dataset is stored in chunks.
Shape Object::chunkShape() const {
    const Lock lock;
    const Handle properties = own(H5Dget_create_plist(handle_));
    if (check(H5Pget_layout(properties)) != H5D_CHUNKED) return {};
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int rank = check(H5Pget_chunk(properties, sizes.size(), sizes.data()));
    Shape result(sizes.begin(), sizes.begin() + rank);
    if (result.size() != shape().size() || std::ranges::count(result, 0) > 0) fail("the chunks do not fit the data");
    return result;
}

bool Object::isComplex() const {
    const Lock lock;
    bool complex = false;
    numberType(own(H5Dget_type(handle_)), complex);
    return complex;
}

void Object::checkStored() const {
    const Lock lock;
    const Handle properties = own(H5Dget_create_plist(handle_));
    if (check(H5Pget_layout(properties)) == H5D_VIRTUAL || check(H5Pget_external_count(properties)) > 0)
        fail("the values are kept in another file, which Larmor does not follow");
    for (int i = 0; i < check(H5Pget_nfilters(properties)); ++i) {
        std::size_t none = 0;
        const H5Z_filter_t filter = check(H5Pget_filter2(properties, i, nullptr, &none, nullptr, 0, nullptr, nullptr));
        if (check(H5Zfilter_avail(filter)) == 0)
            fail(fmt::format("the values are compressed by filter {}, which this HDF5 lacks; use gzip", filter));
    }

    const Shape size = shape(), chunk = chunkShape();
    double elements = 1, chunks = 1, chunkElements = 1;
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        elements *= size[axis];
        if (chunk.empty()) continue;
        chunks *= std::ceil(double(size[axis]) / chunk[axis]);
        chunkElements *= chunk[axis];
    }
    if (elements == 0) return;
    hsize_t fileBytes = 0, storedChunks = 0;
    check(H5Fget_filesize(own(H5Iget_file_id(handle_)), &fileBytes));
    const hsize_t storedBytes = H5Dget_storage_size(handle_);
    if (!chunk.empty()) check(H5Dget_num_chunks(handle_, own(H5Dget_space(handle_)), &storedChunks));
    const bool whole =
        chunk.empty() ? storedBytes >= elements * H5Tget_size(own(H5Dget_type(handle_))) : storedChunks >= chunks;
    if (!whole || storedBytes > fileBytes)
        fail(fmt::format("it claims {:.0f} values, but not all of them were written", elements));
    if (chunkElements > 8 * elements + spareChunkElements) fail("the chunks do not fit the data");
}

void Object::read(std::complex<double> factor, const RunVisitor& visit) const {
    const Shape sizes = shape();
    if (sizes.empty() || sizes.size() > 3) fail(fmt::format("it has {} axes, not 1, 2 or 3", sizes.size()));
    if (std::ranges::count(sizes, 0) > 0) return;
    const Triple size = padded(sizes), block = blockOf(size, padded(chunkShape()));
    std::vector<double> values;

    const auto load = [&](const Triple& start, const Triple& count) {
        const Lock lock;
        bool complex = false;
        const Handle type = numberType(own(H5Dget_type(handle_)), complex);
        const std::size_t elements = count[0] * count[1] * count[2], skip = 3 - sizes.size();
        values.resize(elements * (complex ? 2 : 1));
        const Handle stored = own(H5Dget_space(handle_));
        check(H5Sselect_hyperslab(stored, H5S_SELECT_SET, &start[skip], nullptr, &count[skip], nullptr));
        const Handle given = own(H5Screate_simple(sizes.size(), &count[skip], nullptr));
        check(H5Dread(handle_, type, given, stored, H5P_DEFAULT, values.data()));
        for (std::size_t i = 0; i < elements; ++i)
            values[i] =
                complex ? factor.real() * values[2 * i] - factor.imag() * values[2 * i + 1] : factor.real() * values[i];
    };
    Triple start, count;
    for (start[0] = 0; start[0] < size[0]; start[0] += block[0]) {
        for (start[1] = 0; start[1] < size[1]; start[1] += block[1]) {
            for (start[2] = 0; start[2] < size[2]; start[2] += block[2]) {
                for (int axis = 0; axis < 3; ++axis) count[axis] = std::min(block[axis], size[axis] - start[axis]);
                load(start, count);
                for (hsize_t run = 0; run < count[0] * count[1]; ++run) {
                    const hsize_t row = (start[0] + run / count[1]) * size[1] + start[1] + run % count[1];
                    visit(row * size[2] + start[2], std::span(values).subspan(run * count[2], count[2]));
                }
            }
        }
    }
}

std::string Object::readText() const {
    const Lock lock;
    const Handle type = own(H5Dget_type(handle_));
    if (check(H5Tget_class(type)) != H5T_STRING || check(H5Tis_variable_str(type)) > 0 || !shape().empty())
        fail("this is not one text of fixed length");
    if (H5Tget_size(type) > textBytesLimit) fail("this text is too long");
    checkStored();
    std::string result(H5Tget_size(type), '\0');
    check(H5Dread(handle_, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, result.data()));
    result.erase(result.find_last_not_of('\0') + 1);
    return result;
}

}  // namespace larmor::hdf5
