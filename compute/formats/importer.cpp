#include "formats/importer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "formats/curves.h"
#include "formats/finishing.h"
#include "formats/foreign_formats.h"
#include "formats/held_arrays.h"
#include "formats/import_cache.h"
#include "formats/netcdf/netcdf_file.h"
#include "formats/openpmd/openpmd.h"
#include "formats/tables/tables.h"
#include "formats/vtk/vtk_grid.h"
#include "support/input_file.h"
#include "support/resources.h"
#include "support/text.h"

namespace larmor {
namespace {

thread_local ImportWatcher::Callback watcher;

class FileText {
public:
    explicit FileText(const std::string& path, TextFile::Extent extent = TextFile::Extent::Whole) {
        if (!path.starts_with(builtInPrefix)) {
            text = file_.emplace(path, extent).text();
            return;
        }
        const auto found =
            std::ranges::find(resources(), "resources/data/" + path.substr(builtInPrefix.size()), &Resource::path);
        if (found == resources().end()) throw InputError({path}, "there is no such built-in file");
        text = found->text;
    }

    std::string_view text;

private:
    std::optional<TextFile> file_;
};

FileFormat formatOfText(std::string_view text, const std::string& path) {
    if (namesNetCdfVariable(text, path, "rmnc")) return FileFormat::Vmec;
    if (namesNetCdfVariable(text, path, "br_001")) return FileFormat::Mgrid;
    if (isVtkGrid(text)) return FileFormat::VtkGrid;
    refuseForeignFormat(text, path);
    if (text.starts_with("\211HDF\r\n")) return FileFormat::OpenPmd;
    text = text.substr(0, 1 << 24);  // a file with no line endings is not read to its end
    if (isMakegrid(text)) return FileFormat::Makegrid;
    if (isGeqdsk(text)) return FileFormat::Geqdsk;
    const TableKind kind = tableKindOf(text);
    return kind == TableKind::None    ? FileFormat::Unknown
           : kind == TableKind::Field ? FileFormat::FieldTable
                                      : FileFormat::ParticleTable;
}

/// Before the rows are read, so that a file far past the limits on its contents is refused at once.
FileFormat checkedFormatOf(std::string_view text, const std::string& path) {
    const FileFormat format = formatOfText(text, path);
    const bool small = format == FileFormat::Geqdsk || format == FileFormat::Vmec || format == FileFormat::Makegrid;
    const double limit = small ? 1e9 : format == FileFormat::VtkGrid ? 20e9 : 250e9;
    if (format != FileFormat::OpenPmd && double(text.size()) > limit)
        throw InputError({path}, "this file is larger than the limit of " + withPrefix(limit, "B") + " for its format");
    return format;
}

std::string describeAngles(const FieldMap& map) {
    return fmt::format("The grid has {:.0f} cells along φ in each of {}.",
                       2 * constants::pi / map.periods / map.axes[1].step, counted(map.periods, "period"));
}

void describeMap(const FieldMap& map, FieldFile& file) {
    Count missing = 0;
    double peak = 0;
    for (const Vec3d& value : map.grid->values) {
        missing += Count(std::isnan(value.x));
        peak = std::fmax(peak, map.paraxial ? std::abs(value.z) : length(value));
    }
    const std::string what = std::string(map.ofVoltage  ? "The potential"
                                         : map.electric ? "E"
                                                        : "B") +
                             (map.imaginary ? "'s imaginary part" : "");
    const char* unit = map.ofVoltage ? "V" : map.electric ? "V/m" : "T";
    file.strengths.push_back({what + " at its peak", peak, unit});
    file.report.facts.push_back(fmt::format(
        "{} Its peak is {}{}.", describeGrid(what, map.axes), withPrefix(peak, unit),
        missing == 0 ? "" : fmt::format("; the cells round {} are off the map", counted(missing, "missing node"))));
}

FieldFile fileOfMaps(FileFormat format, MapFile read) {
    FieldFile file{format, std::move(read.report), std::move(read.maps)};
    file.frequency = read.frequency;
    for (const FieldMap& map : file.maps) {
        if (map.mode == 0) describeMap(map, file);
    }
    file.curves = curvesOf(file.maps.front());
    return file;
}

ParticleFile readParticles(const std::string& path, const ImportOptions& options) {
    if (const auto held = heldAt(path)) {
        if (!held->particles) throw InputError({path}, "these arrays are a field, and no particles");
        return {*held->particles, FileFormat::ParticleTable};
    }
    const WatchedImport import(path);
    const FileText content(path);
    if (checkedFormatOf(content.text, path) == FileFormat::OpenPmd)
        return {readOpenPmdParticles(path, options, import.progress), FileFormat::OpenPmd};
    return {readParticleTable(content.text, path, options, import.progress), FileFormat::ParticleTable};
}

/// All of the work that no slider changes.
FieldFile readField(const FieldRequest& request) {
    const std::string& path = request.path;
    if (const auto held = heldAt(path)) {
        if (!held->maps) throw InputError({path}, "these arrays are particles, and no field");
        return fileOfMaps(FileFormat::FieldTable, *held->maps);
    }
    const WatchedImport import(path);
    const FileText content(path);
    FieldFile file{checkedFormatOf(content.text, path)};
    if (content.text.empty()) throw InputError({path}, "this file is empty");
    if (file.format == FileFormat::Geqdsk) {
        const Geqdsk data = readGeqdsk(content.text, path);
        file.report = {"G-EQDSK equilibrium", {describeGrid("ψ", std::array{data.r, data.z})}};
        file.equilibrium = equilibriumOf(data, request.equilibrium, path, file.report);
        file.curves = curvesOf(*file.equilibrium);
        const PlanePoint axis = file.equilibrium->axis;
        file.strengths = {{"B on the axis", file.equilibrium->sample(axis).y / axis.r, "T"},
                          {"The plasma current", data.current, "A"}};
    } else if (file.format == FileFormat::Makegrid) {
        file.report.format = "MAKEGRID coils";
        CoilSet coils = readMakegrid(content.text, path, request.options, file.report);
        file.curves = curvesOf(coils);
        file.coils = std::make_shared<CoilGrid>(std::move(coils), request.coilGrid, file.report, import.progress);
    } else if (file.format == FileFormat::Vmec) {
        file.report.format = "VMEC equilibrium";
        file.stellarator = stellaratorOf(readVmec(content.text, path, file.report), request.coilGrid.nodes, path,
                                         file.report, import.progress);
        const FieldMap& map = file.maps.emplace_back(file.stellarator->field);
        file.report.facts.insert(file.report.facts.end() - 1,
                                 {describeGrid("B and s are mapped", map.axes), describeAngles(map)});
        file.curves = curvesOf(*file.stellarator);
        file.strengths = {{"B on the axis at φ = 0", length(map.at(file.stellarator->pointAt(0, 0, 0))), "T"}};
    } else if (file.format == FileFormat::Mgrid) {
        file.report.format = "mgrid table";
        file.mgrid = std::make_shared<Mgrid>(readMgrid(content.text, path, file.report));
        const FieldMap& shape = file.mgrid->shape;
        file.report.facts.insert(file.report.facts.end(),
                                 {describeGrid("B is given", shape.axes), describeAngles(shape)});
        file.curves = curvesOf(shape);
    } else if (file.format == FileFormat::VtkGrid) {
        return fileOfMaps(file.format, readVtkGrid(content.text, path, request.options, import.progress));
    } else if (file.format == FileFormat::Unknown && request.options.columns.empty()) {
        throw InputError({path},
                         "this is not a G-EQDSK file, a VMEC wout, MAKEGRID coils, an mgrid, a table of E or B, "
                         "a VTK grid, or openPMD in HDF5");
    } else {
        return file.format == FileFormat::OpenPmd
                   ? fileOfMaps(file.format, readOpenPmdMeshes(path, request.options, import.progress))
                   : fileOfMaps(FileFormat::FieldTable,
                                readFieldTable(content.text, path, request.options, import.progress));
    }
    return file;
}

}  // namespace

FileFormat formatOf(const std::string& path) {
    return formatOfText(FileText(path, TextFile::Extent::Start).text, path);
}

std::shared_ptr<const FieldFile> importField(const FieldRequest& request) {
    struct Finished : FieldFile {
        std::shared_ptr<const FieldFile> read;  ///< in use for as long as this is
    };
    static ImportCache<std::pair<FieldRequest, Stamp>, FieldFile> read;
    static ImportCache<std::pair<FieldRequest, Stamp>, Finished> finished;
    const Stamp stamp = stampOf(request.path);
    return finished.get({request, stamp}, [&] {
        FieldRequest reading{request.path, request.options, request.equilibrium, request.coilGrid};
        reading.coilGrid.apart = !request.groupScales.empty();
        const auto readOnce = [&] { return read.get({reading, stamp}, [&] { return readField(reading); }); };
        std::shared_ptr<const FieldFile> file = readOnce();
        reading.coilGrid.wholeTurn = file->coils && !file->coils->hasPeriods(scalesOf(*file->coils, request));
        if (reading.coilGrid.wholeTurn) file = readOnce();
        return Finished{finishField(*file, request), file};
    });
}

std::shared_ptr<const ParticleFile> importParticles(const std::string& path, const ImportOptions& options) {
    static ImportCache<std::tuple<std::string, ImportOptions, Stamp>, ParticleFile> cache;
    return cache.get({path, options, stampOf(path)}, [&] {
        ParticleFile file = readParticles(path, options);
        for (const Particle<double>& state : file.states) file.topMotion = std::max(file.topMotion, length(state.u));
        if (std::ranges::adjacent_find(file.times, std::not_equal_to()) == file.times.end()) {
            if (!file.times.empty() && file.times.front() != 0)
                file.report.assume("The particles are all of one time, and start at t = 0.");
            file.times = {};
        } else {
            file.report.facts.emplace_back("Each particle starts at its own time.");
        }
        if (const Count centres = std::ranges::count(file.centres, 1); centres > 0) {
            file.report.facts.push_back(fmt::format("Rows that are guiding centres: {}.", withSeparators(centres)));
        } else {
            file.centres = {};
        }
        return file;
    });
}

void WatchedImport::tell(double share) const {
    if (watcher) watcher(path_, share);
}

ImportWatcher::ImportWatcher(Callback callback) : earlier_(std::exchange(watcher, std::move(callback))) {}

ImportWatcher::~ImportWatcher() {
    watcher = std::move(earlier_);
}

std::vector<std::string> linesOf(const ImportReport& report) {
    std::vector<std::string> lines = report.facts;
    for (const auto& [text, key] : report.assumptions)
        lines.push_back("Assumed: " + text + (key.empty() ? "" : " To change this, set " + key + "."));
    return lines;
}

}  // namespace larmor
