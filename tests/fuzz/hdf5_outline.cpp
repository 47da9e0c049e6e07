#include "hdf5_outline.h"

#include <numeric>

#include "formats/hdf5/hdf5.h"
#include "support/text.h"

namespace larmor::fuzz {
namespace {

using hdf5::Handle;
using hdf5::Object;
using Words = std::span<const std::string>;

void addNode(const Object& root, const std::string& path, Words sizes) {
    const Handle links(H5Pcreate(H5P_LINK_CREATE));
    H5Pset_create_intermediate_group(links, 1);
    if (sizes.empty()) {
        const Handle group(H5Gcreate2(root.id(), path.c_str(), links, H5P_DEFAULT, H5P_DEFAULT));
        return;
    }
    constexpr std::size_t valuesLimit = 1000;
    std::vector<hsize_t> shape;
    std::vector<double> values(1);
    for (const std::string& size : sizes) {
        shape.push_back(countOf(size, {}, 0, Count(valuesLimit / std::max<std::size_t>(1, values.size()))));
        values.resize(values.size() * shape.back());
    }
    std::iota(values.begin(), values.end(), 1.0);
    const Handle space(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
    const Handle data(H5Dcreate2(root.id(), path.c_str(), H5T_NATIVE_DOUBLE, space, links, H5P_DEFAULT, H5P_DEFAULT));
    H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
}

void addAttribute(const Object& root, const std::string& path, const std::string& name, Words words) {
    std::vector<double> numbers;
    std::vector<const char*> texts;
    for (const std::string& word : words) {
        if (const std::optional<double> number = plainNumber(word)) numbers.push_back(*number);
        texts.push_back(word.c_str());
    }
    const bool numeric = numbers.size() == words.size();
    const hsize_t count = words.size();
    const Handle type(H5Tcopy(numeric ? H5T_NATIVE_DOUBLE : H5T_C_S1)), space(H5Screate_simple(1, &count, nullptr));
    if (!numeric) H5Tset_size(type, H5T_VARIABLE);
    const Handle attribute(
        H5Acreate_by_name(root.id(), path.c_str(), name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    H5Awrite(attribute, type, numeric ? numbers.data() : static_cast<const void*>(texts.data()));
}

}  // namespace

// A line that HDF5 refuses, such as a second one of the same name, is left out.
void saveOutlinedHdf5(const std::string& path, std::string_view outline) {
    const hdf5::Lock lock;
    const Object root = Object::createFile(path, path);
    std::string node = "/";
    for (const std::string& line : splitAt(outline, '\n')) {
        const std::vector<std::string> words = splitAt(line, ' ');
        if (words.empty()) continue;
        const Words rest = Words(words).subspan(1);
        if (line.starts_with('/')) {
            node = words[0];
            addNode(root, node, rest);
        } else if (!rest.empty()) {
            addAttribute(root, node, words[0], rest);
        }
    }
}

}  // namespace larmor::fuzz
