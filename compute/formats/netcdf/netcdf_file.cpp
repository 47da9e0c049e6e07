#include "formats/netcdf/netcdf_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/netcdf/classic_header.h"
#include "support/text.h"

namespace larmor {

NetCdfFile::NetCdfFile(std::string_view bytes, std::string name) : name_(std::move(name)) {
    if (isClassicNetCdf(bytes)) checkClassicHeader(bytes, name_);
    // The library would take some paths for addresses on a network, so it is given none. It does not write.
    const int status = nc_open_mem("memory", NC_NOWRITE, bytes.size(), const_cast<char*>(bytes.data()), &id_);
    if (status != NC_NOERR)
        throw InputError({name_}, fmt::format("this NetCDF file is damaged or cut short ({})", nc_strerror(status)));
}

NetCdfFile::~NetCdfFile() {
    nc_close(id_);
}

void NetCdfFile::fail(const std::string& variable, const std::string& cause) const {
    throw InputError({name_}, variable + ": " + cause);
}

void NetCdfFile::check(int status, const std::string& variable) const {
    if (status != NC_NOERR) fail(variable, fmt::format("this variable cannot be read ({})", nc_strerror(status)));
}

bool NetCdfFile::has(const std::string& variable) const {
    int id = 0;
    return nc_inq_varid(id_, variable.c_str(), &id) == NC_NOERR;
}

int NetCdfFile::idOf(const std::string& variable) const {
    int id = 0;
    if (nc_inq_varid(id_, variable.c_str(), &id) != NC_NOERR) fail(variable, "the file lacks this variable");
    return id;
}

std::vector<std::size_t> NetCdfFile::shapeOf(const std::string& variable) const {
    int rank = 0;
    check(nc_inq_varndims(id_, idOf(variable), &rank), variable);
    std::vector<int> dimensions(rank);
    check(nc_inq_vardimid(id_, idOf(variable), dimensions.data()), variable);
    std::vector<std::size_t> shape(rank);
    for (int i = 0; i < rank; ++i) check(nc_inq_dimlen(id_, dimensions[i], &shape[i]), variable);
    return shape;
}

int NetCdfFile::lengthOf(const std::string& variable, int limit) const {
    const std::vector<std::size_t> shape = shapeOf(variable);
    if (shape.size() != 1 || shape[0] == 0) fail(variable, "this must be a list of numbers");
    if (shape[0] > std::size_t(limit)) fail(variable, "this is past the limit of " + counted(limit, "value"));
    return int(shape[0]);
}

std::vector<double> NetCdfFile::numbers(const std::string& variable, std::initializer_list<int> shape) const {
    std::vector<std::size_t> counts = shapeOf(variable);
    const bool single = shape.size() == 0 && counts == std::vector<std::size_t>{1};
    if (!single && !std::ranges::equal(counts, shape, [](std::size_t a, int b) { return a == std::size_t(b); })) {
        fail(variable, fmt::format("its shape is ({}), but the file's counts call for ({})", fmt::join(counts, ", "),
                                   fmt::join(shape, ", ")));
    }
    // A slice at a time, since a small netCDF-4 file can declare a vast variable that it does not hold.
    const std::size_t slices = counts.size() > 1 ? std::exchange(counts[0], 1) : 1;
    std::size_t size = 1;
    for (const std::size_t count : counts) size *= count;
    std::vector<std::size_t> start(counts.size());
    std::vector<double> values;
    for (std::size_t slice = 0; slice < slices; ++slice) {
        if (slice > 0) start[0] = slice;
        values.resize(values.size() + size);
        check(nc_get_vara_double(id_, idOf(variable), start.data(), counts.data(), &values[slice * size]), variable);
        constexpr double largest = 1e30;  // netCDF gives 1e37 for what was never written
        for (std::size_t i = slice * size; i < values.size(); ++i) {
            if (!(std::abs(values[i]) < largest))
                fail(variable, fmt::format("value {} is {:.3g}: it is not finite, or was never written",
                                           withSeparators(Count(i) + 1), values[i]));
        }
    }
    return values;
}

int NetCdfFile::whole(const std::string& variable, int least, int limit) const {
    const double value = number(variable);
    if (value != std::floor(value) || value < least || value > limit) {
        fail(variable, fmt::format("this is {}, but must be a whole number from {} to the limit of {}", value, least,
                                   withSeparators(limit)));
    }
    return int(value);
}

char NetCdfFile::firstLetterOf(const std::string& variable) const {
    const std::vector<std::size_t> first(shapeOf(variable).size());
    char letter = 0;
    check(nc_get_var1_text(id_, idOf(variable), first.data(), &letter), variable);
    return letter;
}

bool isClassicNetCdf(std::string_view bytes) {
    return bytes.starts_with("CDF\1") || bytes.starts_with("CDF\2") || bytes.starts_with("CDF\5");
}

bool namesNetCdfVariable(std::string_view start, const std::string& path, const std::string& variable) {
    constexpr std::size_t searched = 1 << 20;
    // A name follows its length.
    if (isClassicNetCdf(start)) return start.substr(0, searched).find(char(variable.size()) + variable) != start.npos;
    return start.starts_with("\211HDF\r\n") && hdf5::Object::openFile(path).find(variable).has_value();
}

}  // namespace larmor
