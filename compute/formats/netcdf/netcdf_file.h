#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "formats/hdf5/hdf5.h"

namespace larmor {

/// A netCDF file, classic or netCDF-4, that is read from memory. Failures are InputErrors that name the variable.
class NetCdfFile {
public:
    /// `bytes` must outlive it. `name` is for errors.
    NetCdfFile(std::string_view bytes, std::string name);
    NetCdfFile(const NetCdfFile&) = delete;
    NetCdfFile& operator=(const NetCdfFile&) = delete;
    ~NetCdfFile();

    const std::string& name() const { return name_; }
    bool has(const std::string& variable) const;

    /// How many values a variable of one dimension has.
    int lengthOf(const std::string& variable, int limit) const;

    /// With the last dimension fastest. Fails unless the variable has that shape, and each value is finite and was
    /// written.
    std::vector<double> numbers(const std::string& variable, std::initializer_list<int> shape) const;
    double number(const std::string& variable) const { return numbers(variable, {}).front(); }
    int whole(const std::string& variable, int least, int limit) const;
    char firstLetterOf(const std::string& variable) const;

    [[noreturn]] void fail(const std::string& variable, const std::string& cause) const;

private:
    int idOf(const std::string& variable) const;
    std::vector<std::size_t> shapeOf(const std::string& variable) const;
    void check(int status, const std::string& variable) const;

    hdf5::Lock lock_;  ///< netCDF is not safe for threads, and calls HDF5
    std::string name_;
    int id_ = -1;
};

bool isClassicNetCdf(std::string_view bytes);

/// Judges by the start of a classic file, or by the root of one in HDF5. False for any other file.
bool namesNetCdfVariable(std::string_view start, const std::string& path, const std::string& variable);

}  // namespace larmor
