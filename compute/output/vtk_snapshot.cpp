#include "output/vtk_snapshot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "kernel/motion/kinematics.h"
#include "support/disk.h"

namespace larmor {
namespace {

constexpr std::size_t pointsPerWrite = 1 << 16;
constexpr std::string_view ending = "\n</AppendedData>\n</VTKFile>\n";

struct Array {
    const char* before;  ///< the XML between the last array and this one
    const char* name;
    const char* type;
    int components;
    int rowBytes;
};

constexpr std::array arrays{
    Array{"<PointData Scalars=\"energy\" Vectors=\"velocity\">\n", "id", "Int64", 1, 8},
    Array{"", "source", "UInt32", 1, 4},
    Array{"", "status", "UInt8", 1, 1},
    Array{"", "time", "Float64", 1, 8},
    Array{"", "velocity", "Float64", 3, 24},
    Array{"", "energy", "Float64", 1, 8},
    Array{"", "weight", "Float64", 1, 8},
    Array{"", "centre", "UInt8", 1, 1},
    Array{"</PointData>\n<Points>\n", "position", "Float64", 3, 24},
    Array{"</Points>\n<Verts>\n", "connectivity", "Int64", 1, 8},
    Array{"", "offsets", "Int64", 1, 8},
};

std::string opening(Count step, std::optional<double> time) {
    return fmt::format("<?xml version=\"1.0\"?>\n<!-- Larmor snapshot of step {}, at t = {}", step,
                       time ? fmt::format("{} -->\n", *time) : "");
}

/// Appends the element to `xml` and the bytes to `data`. Texts stay out of the XML, so none needs escaping.
void addField(std::string& xml, std::string& data, const char* name, const char* type, std::size_t tuples,
              std::string_view bytes) {
    xml += fmt::format("<{} type=\"{}\" Name=\"{}\" NumberOfTuples=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
                       std::string_view(type) == "String" ? "Array" : "DataArray", type, name, tuples, data.size());
    const std::uint64_t size = bytes.size();
    data.append(reinterpret_cast<const char*>(&size), sizeof size).append(bytes);
}

void addFields(std::string& xml, std::string& data, const SeriesHeader& header, double time) {
    const auto addTexts = [&](const char* name, std::vector<std::string> texts) {
        std::string bytes;
        for (std::string& text : texts) {
            std::ranges::replace(text, '\0', ' ');
            bytes.append(text).push_back('\0');
        }
        addField(xml, data, name, "String", texts.size(), bytes);
    };
    std::vector<std::string> names(header.sources.size());
    std::ranges::transform(header.sources, names.begin(), &SeriesSource::name);
    addField(xml, data, "TimeValue", "Float64", 1, {reinterpret_cast<const char*>(&time), sizeof time});
    addTexts("scene", {header.scene});
    addTexts("version", {"Larmor " LARMOR_VERSION});
    addTexts("units", {header.normalized ? "normalized" : "SI"});
    addTexts("sourceNames", names);
}

}  // namespace

VtkSnapshot::VtkSnapshot(const std::filesystem::path& path, const SeriesHeader& header, const SnapshotMoment& moment,
                         Count rows)
    : path_(path), header_(header), file_(path), stream_(file_.workingPath(), std::ios::binary), rows_(rows) {
    check();
    std::string xml = opening(moment.step, moment.time), fields;
    xml += fmt::format(
        "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"{}\" header_type=\"UInt64\">\n"
        "<PolyData>\n<FieldData>\n",
        std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian");
    addFields(xml, fields, header, moment.time);
    xml += fmt::format("</FieldData>\n<Piece NumberOfPoints=\"{0}\" NumberOfVerts=\"{0}\">\n", rows);
    Count offset = std::ssize(fields);
    for (const Array& array : arrays) {
        xml += fmt::format(
            "{}<DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
            array.before, array.type, array.name, array.components, offset);
        offset += sizeof(std::uint64_t);
        starts_.push_back(offset);
        offset += rows * array.rowBytes;
    }
    xml += "</Verts>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_";

    const Count base = std::ssize(xml);
    requireRoom(file_.workingPath(), double(base + offset), path);
    put(0, xml.data(), xml.size());
    put(base, fields.data(), fields.size());
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        starts_[i] += base;
        const std::uint64_t size = rows * arrays[i].rowBytes;
        put(starts_[i] - Count(sizeof size), &size, sizeof size);
    }
    put(base + offset, ending.data(), ending.size());
}

void VtkSnapshot::write(std::span<const ParticleRow> rows) {
    if (written_ + std::ssize(rows) > rows_) throw std::logic_error("a snapshot has rows that it did not announce");
    for (std::size_t first = 0; first < rows.size(); first += pointsPerWrite)
        append(rows.subspan(first, std::min(pointsPerWrite, rows.size() - first)));
}

void VtkSnapshot::append(std::span<const ParticleRow> rows) {
    std::size_t array = 0;
    const auto next = [&](const auto& valueOf) {
        std::vector<decltype(valueOf(rows.front()))> values(rows.size());
        std::ranges::transform(rows, values.begin(), valueOf);
        put(starts_[array++] + written_ * Count(sizeof values[0]), values.data(), std::span(values).size_bytes());
    };
    const double inverseC2 = header_.inverseC2;
    next([](const ParticleRow& row) { return std::int64_t(row.id); });
    next([](const ParticleRow& row) { return std::uint32_t(row.source); });
    next([](const ParticleRow& row) { return std::uint8_t(row.statusCode()); });
    next([](const ParticleRow& row) { return row.time; });
    next([&](const ParticleRow& row) { return velocity(row.state.u, inverseC2); });
    next([&](const ParticleRow& row) {
        return header_.sources.at(row.source).mass / header_.energyUnit * kineticEnergyPerMass(row.state.u, inverseC2);
    });
    next([](const ParticleRow& row) { return row.weight; });
    next([](const ParticleRow& row) { return std::uint8_t(row.centre); });
    next([](const ParticleRow& row) { return row.state.x; });
    // A vertex for each point: ParaView draws cells, and its filters keep or drop whole ones.
    next([&](const ParticleRow& row) { return std::int64_t(written_ + (&row - rows.data())); });
    next([&](const ParticleRow& row) { return std::int64_t(written_ + (&row - rows.data()) + 1); });
    written_ += std::ssize(rows);
}

void VtkSnapshot::commit(bool durably) {
    if (written_ != rows_) throw std::logic_error("a snapshot lacks rows that it announced");
    stream_.close();
    check();
    if (durably) syncToDisk(file_.workingPath());
    file_.commit();
    if (durably) syncToDisk(path_.parent_path());
}

bool VtkSnapshot::isSnapshot(const std::filesystem::path& path, Count step, std::optional<double> time) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return false;
    const std::string expected = opening(step, time);
    std::string first(expected.size(), '\0'), last(ending.size(), '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(first.data(), std::ssize(first));
    file.seekg(-std::ssize(last), std::ios::end).read(last.data(), std::ssize(last));
    return first == expected && last == ending;
}

void VtkSnapshot::put(Count offset, const void* bytes, std::size_t size) {
    stream_.seekp(offset).write(static_cast<const char*>(bytes), std::streamsize(size));
    check();
}

void VtkSnapshot::check() const {
    if (!stream_) failToWrite(path_, std::strerror(errno));
}

}  // namespace larmor
