#pragma once

#include <string>
#include <string_view>

namespace larmor::fuzz {

/// Makes an HDF5 file from text, so that a change to the text reaches Larmor's reader, where one to the file's bytes
/// would stop in HDF5's. Throws an InputError if the text describes no file. Each line is one of:
///
///     /a/b             a group, which the lines below apply to
///     /a/b 2 3         a dataset of that shape, holding 1, 2, 3 and so on
///     name 0.5 1       an attribute of numbers
///     name x y         an attribute of texts
void saveOutlinedHdf5(const std::string& path, std::string_view outline);

}  // namespace larmor::fuzz
