#include "formats/foreign_formats.h"

#include <fmt/format.h>

#include <array>

#include "support/error.h"

namespace larmor {

void refuseForeignFormat(std::string_view start, const std::string& path) {
    using Mark = std::pair<std::string_view, std::string_view>;
    constexpr std::string_view otherNetCdf = "a NetCDF file, but no wout or mgrid, or one cut short in its header";
    static constexpr auto marks =
        std::to_array<Mark>({{"SDDS1", "an SDDS file"},
                             {"SDDS2", "an SDDS file"},
                             {"SDDS3", "an SDDS file"},
                             {"SDDS4", "an SDDS file"},
                             {"SDDS5", "an SDDS file"},
                             {"CDF\1", otherNetCdf},
                             {"CDF\2", otherNetCdf},
                             {"CDF\5", otherNetCdf},
                             {"# vtk DataFile", "a VTK file in the legacy format; save it as .vti or .vtr"},
                             {"<VTKFile", "a VTK file, but no image or rectilinear grid"},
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
    throw InputError({path},
                     fmt::format("this is {}. Larmor reads scenes, tables of text, openPMD, VTK grids, G-EQDSK, VMEC, "
                                 "MAKEGRID coils and mgrid",
                                 what));
}

}  // namespace larmor
