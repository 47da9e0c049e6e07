#include "formats/vtk/vtk_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "formats/tables/columns.h"
#include "formats/tables/tables.h"
#include "formats/vtk/vtk_document.h"
#include "support/text.h"

namespace larmor {
namespace {

/// One component of an array. Arrays are named as a table's columns are, and so share their rules and units.
struct ArrayColumn {
    pugi::xml_node array;
    int component, components;
};

/// "B [mT]" becomes "Bx [mT]", and "electric_field" becomes "Ex".
std::string headingOfComponent(std::string_view name, char direction) {
    const std::size_t bracket = std::min(name.find_first_of("(["), name.size());
    std::string words = lowered(name.substr(0, bracket));
    std::erase_if(words, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    using Alias = std::pair<std::string_view, char>;
    static constexpr auto aliases = std::to_array<Alias>({{"bfield", 'B'},
                                                          {"efield", 'E'},
                                                          {"hfield", 'H'},
                                                          {"magneticfield", 'B'},
                                                          {"magneticfluxdensity", 'B'},
                                                          {"magneticfieldstrength", 'H'},
                                                          {"electricfield", 'E'}});
    const auto* alias = std::ranges::find(aliases, words, &Alias::first);
    if (alias != aliases.end()) return fmt::format("{}{} {}", alias->second, direction, name.substr(bracket));
    const std::size_t end = std::min(name.find_first_of("([ _"), name.size());
    return fmt::format("{}{}{}", name.substr(0, end), direction, name.substr(end));
}

class VtkGridReader {
public:
    VtkGridReader(std::string_view bytes, const std::string& name, const ImportOptions& options)
        : document_(bytes, name),
          options_(options),
          isImage_(!document_.root().child("ImageData").empty()),
          grid_(document_.childOf(document_.root(), isImage_ ? "ImageData" : "RectilinearGrid")),
          piece_(document_.childOf(grid_, "Piece")),
          layout_{.file = name} {}

    MapFile read(const ImportProgress& progress) {
        if (!piece_.next_sibling("Piece").empty())
            document_.fail(piece_.next_sibling("Piece"), "the grid is in several pieces; save it as one");
        findArrays();
        findPlanes();
        TableColumns columns(layout_, options_, report_);
        std::vector<Vec3d> electric = fieldOf(columns, ColumnKind::E);
        progress(0.4);
        std::vector<Vec3d> magnetic =
            fieldOf(columns, columns.hasAny(ColumnKind::B, "xyz") ? ColumnKind::B : ColumnKind::H);
        progress(0.8);
        columns.reportUnused();
        if (!options_.lengthUnit) report_.assume("VTK gives no unit of length; m is assumed.", "length_unit");
        std::vector<Coordinate> along;
        std::vector<std::vector<double>> planes;
        for (int axis = 0; axis < 3; ++axis) {
            if (planes_[axis].size() == 1) {
                report_.assume(fmt::format("The field is taken to be the same along {}.", "xyz"[axis]));
                continue;
            }
            along.push_back(Coordinate(axis));
            planes.push_back(planes_[axis]);
        }
        if (planes.empty()) document_.fail(piece_, "the grid has one point, and a map needs at least two");
        MapFile file = mapsOnPlanes(along, planes, std::move(electric), std::move(magnetic));
        report_.format = isImage_ ? "VTK image" : "VTK rectilinear grid";
        report_.facts.insert(report_.facts.end(), file.report.facts.begin(), file.report.facts.end());
        return {std::move(file.maps), report_};
    }

private:
    /// Those on the points if they have a field, or else those on the cells.
    void findArrays() {
        std::vector<std::pair<pugi::xml_node, std::string>> named;
        for (const char* data : {"PointData", "CellData"}) {
            for (const pugi::xml_node array : piece_.child(data).children("DataArray"))
                named.emplace_back(array, array.attribute("Name").value());
        }
        std::vector<std::string> names;
        for (std::size_t i = 0; i < named.size(); ++i) {
            names.push_back(excerpt(named[i].second));
            if (!options_.columns.empty()) named[i].second = i < options_.columns.size() ? options_.columns[i] : "-";
        }
        if (takeFieldsAmong(named)) return;
        const auto isVector = [](const auto& each) { return each.first.attribute("NumberOfComponents").as_int() == 3; };
        if (options_.columns.empty() && std::ranges::count_if(named, isVector) == 1) {
            std::string& name = std::ranges::find_if(named, isVector)->second;
            report_.assume(fmt::format("The only array of vectors, {}, is B.", excerpt(name)), "columns");
            name = "B";
            if (takeFieldsAmong(named)) return;
        }
        document_.fail(piece_, names.empty() ? "the grid has no arrays"
                                             : fmt::format("no array is named as a field, such as B, E or Bz; name {} "
                                                           "in that order in `columns`",
                                                           listed(names)));
    }

    bool takeFieldsAmong(const std::vector<std::pair<pugi::xml_node, std::string>>& named) {
        for (const char* data : {"PointData", "CellData"}) {
            layout_.headings.clear();
            columns_.clear();
            for (const auto& [array, name] : named) {
                const int components = array.attribute("NumberOfComponents").as_int(1);
                if (array.parent() != piece_.child(data) || name == "-" || components < 1 || components > 3) continue;
                for (int i = 0; i < components; ++i) {
                    layout_.headings.push_back(
                        parseHeading(components == 1 ? name : headingOfComponent(name, "xyz"[i])));
                    columns_.push_back({array, i, components});
                }
            }
            onCells_ = data == std::string_view("CellData");
            if (std::ranges::any_of(layout_.headings, [](const Heading& each) {
                    return each.isField() && std::string_view("xyz").find(each.direction) != std::string_view::npos;
                }))
                return true;
        }
        return false;
    }

    void findPlanes() {
        const std::vector<double> extent =
            document_.numbersIn(piece_, "Extent", document_.numbersIn(grid_, "WholeExtent", std::vector(6, 0.0)));
        constexpr double longestSide = 1e6;
        std::array<double, 3> points{};
        for (int axis = 0; axis < 3; ++axis) {
            points[axis] = extent[2 * axis + 1] - extent[2 * axis] + 1;
            if (points[axis] < 1 || points[axis] != std::floor(points[axis]))
                document_.fail(piece_, fmt::format("the extent along {} holds no whole number of points", "xyz"[axis]));
        }
        if (points[0] * points[1] * points[2] > double(mapNodeLimit) || std::ranges::max(points) > longestSide) {
            document_.fail(piece_, fmt::format("the grid is past the limit of {}, or of {} along one axis",
                                               counted(mapNodeLimit, "node"), withSeparators(Count(longestSide))));
        }
        pugi::xml_node coordinates =
            isImage_ ? grid_ : document_.childOf(document_.childOf(piece_, "Coordinates"), "DataArray");
        for (int axis = 0; axis < 3; ++axis) {
            if (!coordinates) document_.fail(piece_, fmt::format("the grid has no coordinates along {}", "xyz"[axis]));
            const auto count = std::size_t(points[axis]);
            setPlanes(axis,
                      isImage_ ? imagePlanes(axis, extent[2 * axis], count) : document_.valuesOf(coordinates, count),
                      coordinates);
            if (!isImage_) coordinates = coordinates.next_sibling("DataArray");
        }
        if (onCells_)
            report_.facts.emplace_back("The values are of cells, so the map runs between the cells' centres.");
    }

    std::vector<double> imagePlanes(int axis, double firstIndex, std::size_t count) const {
        const std::vector<double> identity{1, 0, 0, 0, 1, 0, 0, 0, 1};
        if (document_.numbersIn(grid_, "Direction", identity) != identity)
            document_.fail(grid_, "the image has a Direction; save it unturned, and give the field a rotation");
        const double origin = document_.numbersIn(grid_, "Origin", {0, 0, 0})[axis];
        const double spacing = document_.numbersIn(grid_, "Spacing", {1, 1, 1})[axis];
        std::vector<double> planes(count);
        for (std::size_t i = 0; i < count; ++i) planes[i] = origin + spacing * (firstIndex + double(i));
        return planes;
    }

    void setPlanes(int axis, std::vector<double> planes, pugi::xml_node source) {
        for (double& plane : planes) plane *= options_.lengthUnit.value_or(1);
        if (onCells_ && planes.size() > 1) {
            for (std::size_t i = 1; i < planes.size(); ++i) planes[i - 1] = (planes[i - 1] + planes[i]) / 2;
            planes.pop_back();
        }
        falls_[axis] = planes.front() > planes.back();
        if (falls_[axis]) std::ranges::reverse(planes);
        const auto isStep = [](double low, double high) { return high - low > 1e-100 && high - low < 1e100; };
        if (std::ranges::adjacent_find(planes, std::not_fn(isStep)) != planes.end())
            document_.fail(source,
                           fmt::format("the coordinates along {} must be finite, and rise or fall", "xyz"[axis]));
        planes_[axis] = std::move(planes);
    }

    /// The place in the map of a value in the file.
    std::size_t nodeOf(std::size_t index) const {
        std::size_t node = 0, stride = 1;
        for (int axis = 0; axis < 3; stride *= planes_[axis++].size()) {
            const std::size_t count = planes_[axis].size(), plane = index / stride % count;
            node += stride * (falls_[axis] ? count - 1 - plane : plane);
        }
        return node;
    }

    /// Empty if the file lacks it.
    std::vector<Vec3d> fieldOf(TableColumns& columns, ColumnKind kind) const {
        if (!columns.hasAny(kind, "xyz")) return {};
        const VectorColumns taken = columns.takeVector(kind, "xyz");
        columns.reportZeros(kind, "xyz", taken);
        const std::size_t nodes = planes_[0].size() * planes_[1].size() * planes_[2].size();
        std::vector<Vec3d> field;
        std::vector<double> values;
        pugi::xml_node inValues;
        for (int i = 0; double Vec3d::* channel : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
            const std::optional<ColumnWithUnit>& column = taken[i++];
            if (!column) continue;
            const auto& [array, component, components] = columns_[column->index];
            if (std::exchange(inValues, array) != array) values = document_.valuesOf(array, nodes * components);
            field.resize(nodes);
            for (std::size_t k = 0; k < nodes; ++k) {
                const double value = field[nodeOf(k)].*channel = column->inSi * values[k * components + component];
                if (std::abs(value) > 1e100)
                    document_.fail(array, fmt::format("the value at point {} is too large", k));
            }
        }
        for (Vec3d& value : field) value = std::isnan(value.x + value.y + value.z) ? notANumber<double>() : value;
        if (std::ranges::all_of(field, [](const Vec3d& value) { return std::isnan(value.x); }))
            document_.fail(inValues, "it is NaN at every point");
        return field;
    }

    VtkDocument document_;
    const ImportOptions& options_;
    bool isImage_, onCells_ = false;
    pugi::xml_node grid_, piece_;
    TableLayout layout_;
    std::vector<ArrayColumn> columns_;           ///< one for each heading of the layout
    std::array<std::vector<double>, 3> planes_;  ///< in metres; each list rises
    std::array<bool, 3> falls_{};                ///< in the file
    ImportReport report_;
};

}  // namespace

bool isVtkGrid(std::string_view text) {
    constexpr std::size_t startBytes = 4096;
    text = trimmed(text.substr(0, startBytes), " \t\r\n\xEF\xBB\xBF");
    const auto has = [&](std::string_view tag) { return text.find(tag) != text.npos; };
    return text.starts_with('<') && has("<VTKFile") && (has("<ImageData") || has("<RectilinearGrid"));
}

MapFile readVtkGrid(std::string_view bytes, const std::string& name, const ImportOptions& options,
                    const ImportProgress& progress) {
    return VtkGridReader(bytes, name, options).read(progress);
}

}  // namespace larmor
