#include "formats/foreign_formats.h"

#include <fmt/format.h>

#include <array>

#include "support/error.h"

namespace larmor {

void refuseForeignFormat(std::string_view start, const std::string& path) {
    using Mark = std::pair<std::string_view, std::string_view>;
    static constexpr auto marks =
        std::to_array<Mark>({{"SDDS1", "an SDDS file"},
                             {"SDDS2", "an SDDS file"},
                             {"SDDS3", "an SDDS file"},
                             {"SDDS4", "an SDDS file"},
                             {"SDDS5", "an SDDS file"},
                             {"CDF\1", "a NetCDF file"},
                             {"CDF\2", "a NetCDF file"},
                             {"CDF\5", "a NetCDF file"},
                             {"# vtk DataFile", "a VTK file"},
                             {"<VTKFile", "a VTK file"},
                             {"<?xml", "an XML file"},
                             {"\223NUMPY", "a NumPy array"},
                             {"MATLAB ", "a MATLAB file"},
                             {"PK\3\4", "a zip archive or a spreadsheet's workbook"},
                             {"%PDF-", "a PDF document"},
                             {"Larmor checkpoint ", "a checkpoint, which goes after --checkpoint"}});
    for (const auto& [mark, what] : marks) {
        if (start.starts_with(mark)) refuseFormat(path, what);
    }
}

void refuseFormat(const std::string& path, std::string_view what) {
    throw InputError(
        {path},
        fmt::format("this is {}. Larmor reads scenes, tables of text, openPMD, G-EQDSK and MAKEGRID coils", what));
}

}  // namespace larmor
