#include "output/load_file.h"

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/output_file.h"

namespace larmor {

void saveLoad(const std::filesystem::path& path, const WallLoad& load) {
    const IndexedMesh& mesh = *load.faces.mesh;
    std::vector<Vec3d> points(mesh.vertexCount());
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = load.faces.toScene(convert<double>(mesh.vertices[i]));
    std::vector<double> areas(mesh.count);
    std::vector<std::int32_t> ends(mesh.count);
    for (int i = 0; i < mesh.count; ++i) {
        areas[i] = load.faces.areaOf(i);
        ends[i] = 3 * (i + 1);
    }

    std::string xml = fmt::format(
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"{}\" header_type=\"UInt64\">\n"
        "<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfPolys=\"{}\">\n<CellData Scalars=\"power_density\">\n",
        std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian", points.size(), mesh.count);
    std::vector<std::string_view> blocks;
    std::size_t offset = 0;
    const auto add = [&](const char* name, const char* type, int components, const auto items) {
        xml += fmt::format(
            "<DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" offset=\"{}\"/>\n", type,
            name, components, offset);
        blocks.emplace_back(reinterpret_cast<const char*>(items.data()), items.size_bytes());
        offset += sizeof(std::uint64_t) + items.size_bytes();
    };
    add("power_density", "Float64", 1, std::span(load.density));
    add("power_density_error", "Float64", 1, std::span(load.error));
    add("area", "Float64", 1, std::span(areas));
    xml += "</CellData>\n<Points>\n";
    add("position", "Float64", 3, std::span(points));
    xml += "</Points>\n<Polys>\n";
    add("connectivity", "Int32", 1, std::span(mesh.triangles, mesh.count));
    add("offsets", "Int32", 1, std::span(ends));

    OutputFile file(path);
    file.write(xml + "</Polys>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_");
    for (const std::string_view block : blocks) {
        const std::uint64_t size = block.size();
        file.write({reinterpret_cast<const char*>(&size), sizeof size});
        file.write(block);
    }
    file.write("\n</AppendedData>\n</VTKFile>\n");
    file.commit();
}

}  // namespace larmor
