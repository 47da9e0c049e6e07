#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace larmor {

/// A file in one of VTK's XML formats, and the arrays that it holds. Failures are InputErrors with the element's line.
class VtkDocument {
public:
    /// `bytes` must outlive it. `name` is for errors.
    VtkDocument(std::string_view bytes, std::string name);

    pugi::xml_node root() const { return document_.child("VTKFile"); }

    /// Fails if there is none.
    pugi::xml_node childOf(pugi::xml_node parent, const char* name) const;

    /// An attribute with as many finite numbers as `fallback`, which stands in if it is absent.
    std::vector<double> numbersIn(pugi::xml_node element, const char* attribute, std::vector<double> fallback) const;

    /// Of a DataArray, which must have that many.
    std::vector<double> valuesOf(pugi::xml_node array, std::size_t count) const;

    [[noreturn]] void fail(pugi::xml_node element, const std::string& cause) const;

private:
    std::vector<double> numbersInText(pugi::xml_node element, std::string_view text, std::size_t count) const;
    std::string bytesOf(pugi::xml_node array, std::size_t size) const;
    [[noreturn]] void failAt(std::ptrdiff_t offset, const std::string& cause) const;

    std::string_view bytes_, appended_;
    std::string name_;
    pugi::xml_document document_;
    bool bigEndian_ = false;
};

}  // namespace larmor
