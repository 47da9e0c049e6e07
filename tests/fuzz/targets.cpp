#include "targets.h"

#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "../formats/fixtures.h"
#include "../formats/netcdf_fixtures.h"
#include "../formats/vtk_fixtures.h"
#include "../simulation/mesh_fixtures.h"
#include "cli/scan.h"
#include "formats/meshes/mesh_file.h"
#include "hdf5_outline.h"
#include "lab/report_file.h"
#include "lab/sheet.h"
#include "lab/studies.h"
#include "run/run.h"
#include "scene/loader.h"
#include "scene/quantities.h"
#include "scene/reader.h"
#include "scene/text_editor.h"
#include "scene/writer.h"
#include "support/mapped_file.h"
#include "support/resources.h"
#include "support/text.h"

namespace larmor::fuzz {
namespace {

namespace fs = std::filesystem;
using Seeds = std::vector<std::string>;

constexpr bool sanitized = LARMOR_FUZZ != 0;
const LaunchSettings onOneCore{.backend = BackendChoice::Cpu, .shape = {.threads = 1}};

void require(bool holds, const std::string& what) {
    if (!holds) throw std::logic_error(what);
}

std::string scratchPath(const std::string& name) {
    static const struct Folder {
        fs::path path = fs::temp_directory_path() / fmt::format("larmor-fuzz-{}", getpid());
        Folder() { fs::create_directory(path); }
        ~Folder() {
            std::error_code ignored;
            fs::remove_all(path, ignored);
        }
    } folder;
    return folder.path / name;
}

/// Checks the scene, and takes two steps with two particles of each source.
void runBriefly(Scene scene) {
    buildModel(scene);
    scene.run.steps = {"2"};
    scene.run.duration = {};
    for (Source& source : scene.sources) source.count = {"2"};
    Simulation simulation(scene, onOneCore, Purpose::Numbers);
    simulation.advance(2);
    simulation.warnings();
}

void readFormula(std::string_view bytes) {
    static const Scene blank = readScene(R"(parameters = { B0 = "2 mT", L = 3 }
        field = [{ type = "formula", B = ["0", "B0", "0"], define = ["s = x^2 + y^2"] }])",
                                         "formula");
    Scene scene = blank;
    scene.fields[0].magnetic[2].text = bytes;
    const Model model = buildModel(scene);
    const Program program(model.field, int(model.parameters.size()));
    ProgramCoefficients coefficients(program, model.parameters, {2, 1, 1});
    std::vector<double> timed;
    coefficients.appendTimed(0.25, timed);
    interpret<float>(program.code(), {0.3, -0.7, 1.1}, coefficients.fixed(), timed);
}

Seeds formulas() {
    return {"B0*tanh(z/L)",
            "-x^2 + 2**3^0.5/(1e-3 + s)^-1.5",
            "if(x < 0 && t >= 1 || y != 2, sin(t), cos(x)) + (z > 0 ? erf(y) : sign(x))",
            "diff(diff(exp(-s)*atan2(y, x), x), t)*3 mT",
            "ellipk(0.5*x) - ellipe(y) + cel(x, 1, 2) + min(abs(x), max(floor(y), pow(L, z)))",
            "mu_0*pi*sqrt(log10(2) + ln(asinh(x)))"};
}

void readQuantity(std::string_view bytes) {
    static const Quantities quantities(readScene(R"(parameters = { L = "3 cm" })", "units"));
    const Entry entry{std::string(bytes), {"units"}};
    if (bytes.starts_with("#")) {
        withSeparators(countOf(bytes.substr(1), {}, 0, stepLimit));
        return;
    }
    const double value = quantities.constant(entry);
    require(std::isfinite(value), "a quantity is not finite");
    withPrefix(value, "m");
    quantities.inUnitOf(entry.text, value, 4);
    for (const Dimension& dimension : {dimensions::energy, dimensions::angle, dimensions::magneticField}) {
        try {
            quantities.number(entry, dimension);
        } catch (const InputError&) {
            continue;  // at most one of them is right
        }
    }
}

Seeds quantities() {
    return {"20 nT", "2.5 kV/cm",    "80keV", "1e4 K",  "90 deg", "3 µs",
            "4 R_E", "1 kg*m^2/s^2", "0.9 c", "#1_000", "#1,000", "#1e6"};
}

void readSceneText(std::string_view bytes) {
    const Scene scene = readScene(bytes, "/scene.toml");
    const std::string saved = writeScene(scene);
    try {
        require(writeScene(readScene(saved, "/scene.toml")) == saved, "a saved scene reads back as another:\n" + saved);
    } catch (const InputError& error) {
        require(false, fmt::format("a saved scene does not open: {}\n{}", error.what(), saved));
    }
}

/// Hundreds of times slower than reading, so it has a target apart.
void runSceneText(std::string_view bytes) {
    Scene scene = readScene(bytes, "/scene.toml");
    const auto names = [saved = writeScene(scene)](const char* key) { return saved.find(key) != std::string::npos; };
    // Data files have targets of their own. Under the sanitizers, solving for electrodes can take minutes.
    if (names("path") || (sanitized && names("\nvoltage ="))) return;
    runBriefly(std::move(scene));
}

Seeds scenes() {
    Seeds seeds;
    for (const std::string& name : builtInSceneNames()) {
        Scene scene = loadBuiltInScene(name);
        scene.description = scene.guide = "";
        seeds.push_back(writeScene(scene));
    }
    return seeds;
}

/// The first line is a --set, and the rest a scene's text, into which the change is saved as the window would.
void editSceneText(std::string_view bytes) {
    const std::string assignment(bytes.substr(0, bytes.find('\n'))), text(bytes.substr(assignment.size()));
    const Scene scene = readScene(text, "/scene.toml", {assignment});
    readScene(text, "/scene.toml");
    const std::string saved = editedText(text, scene, "/scene.toml");
    try {
        require(writeScene(readScene(saved, "/scene.toml")) == writeScene(scene),
                "an edited scene reads back as another:\n" + saved);
    } catch (const InputError& error) {
        require(false, fmt::format("an edited scene does not open: {}\n{}", error.what(), saved));
    }
}

Seeds edits() {
    const std::string text = R"(
parameters = { L = { value = "3 cm", min = "1 cm", max = "9 cm" } }  # a slider
run.duration = '1 us'

[[field]]  # the only one
type = "formula"
B = [
  "0",  # x
  "0", """2 mT*z/L""",
]

[[source]]
species = "proton"
count = 2
)";
    Seeds seeds;
    for (const char* assignment : {"parameters.L=4 cm", "run.steps=3", "field.0.B.1=1 mT", "field=[]",
                                   "field.0={type='dipole'}", "source.0.name=beam # 1"})
        seeds.push_back(assignment + text);
    return seeds;
}

/// A --scan if it has a key, and otherwise --ids.
void readList(std::string_view bytes) {
    if (bytes.find('=') == std::string_view::npos) {
        Subset{std::string(bytes)}.among(1000);
        return;
    }
    RunOptions options;
    options.scan = bytes;
    scanOf(options);
}

Seeds lists() {
    return {"0-99,250, 7 - 120", "parameters.B=1:3:0.5 mT,7 mT", "field.0.B=[0, 0, 1],[1, 0, max(1, 2)]"};
}

/// Imports are cached by name, size and time, and the clock is too coarse to tell these files apart.
std::string unusedPath(std::string_view extension = "") {
    static Count used = 0;
    static std::string path;
    if (!path.empty()) fs::remove(path);
    return path = scratchPath(fmt::format("{}{}", ++used, extension));
}

/// As when a file is dropped on the window.
void openDataFile(std::string_view bytes, const std::vector<std::string>& overrides) {
    const std::string path = unusedPath();
    saveWholeFile(path, bytes);
    if (!isDataFile(path)) throw InputError("this is no data file");
    buildModel(loadScene(path, overrides));
}

void readTable(std::string_view bytes) {
    openDataFile(bytes, {});
}

Seeds tables() {
    const std::string spreadsheet =
        "\xEF\xBB\xBFRun 7\r\nr [mm];z [mm];Br [mT];Bz [mT]\r\n"
        "0;0;0;1,5\r\n1;0;0,1;1,5\r\n3;0;NaN;1\r\n;;\r\n0;2;0;1,0D+00\r\n1;2;0,1;1\r\n3;2;0,2;1\r\n";
    const std::string comsol =
        "% Model: coil.mph\n% Dimension: 2\n% Nodes: 4\n% Length unit: mm\n"
        "% x  y  mf.Bx (T)  mf.By (T)\n0 0 1 2\n1 0 1 2\n0 1 1 3\n1 1 1 3\n";
    return {testing::cubeTable([](const Vec3d& at) { return Vec3d{at.y, 1, 2 - at.x}; }, 2),
            spreadsheet,
            comsol,
            "r,phi [deg],Br,Bz\n1,0,1,2\n2,0,1,3\n1,90,0,2\n2,90,0,4\n1,180,1,2\n2,180,1,3\n",
            "x [mm]  ExRe [V/m]  ExIm [V/m]\n----------------\n0 1 0\n1 2 0\n2 4 0\n",
            " 2 1 1 2\n 1 X [CM]\n 2 Y [CM]\n 3 Z [CM]\n 4 BX [GAUSS]\n 0\n0 0 0 1\n0 0 1 2\n",
            "x,y,z,vx (km/s),vy,vz,weight\n0,0,0,1,0,0,2\n1,0,0,0,1e5,0,0.5\n",
            "id,source,status,t,x,y,z,vx,vy,vz,energy\n0,0,alive,0,1,2,3,4,5,6,7\n1,0,absorbed,0,1,2,3,4,5,6,7\n",
            "\"x\"\t\"y\"\t\"z\"\tpx [MeV/c]\tpy [MeV/c]\tpz [MeV/c]\n0\t0\t0\t1\t2\t3\n"};
}

void readEquilibrium(std::string_view bytes) {
    if (!isGeqdsk(bytes)) throw InputError("this is no equilibrium");
    openDataFile(bytes, {});
}

Seeds equilibria() {
    return {testing::Solovev::text(1, 1, "{:16.9E}", 9, 9, 24),
            testing::Solovev::text(6.283, -1, " {:.4g}", 8, 11, 12)};
}

void readCoils(std::string_view bytes) {
    if (!isMakegrid(bytes)) throw InputError("these are no coils");
    openDataFile(bytes, {"field.0.nodes=[5, 4, 5]"});
}

Seeds coils() {
    const std::string squares =
        "periods 2\nbegin filament\nmirror NIL\n"
        "1 0 -1 1e5\n3 0 -1 1e5\n3 0.2 1 1e5\n1 0 1 1e5\n1 0 -1 0 1 first\n"
        "-1 0 -1 1D5\n-3 0 -1 1D5\n-3 -0.2 1 1D5\n-1 0 1 1D5\n-1 0 -1 0 1 first\n";
    return {squares + "4 0 2 500 2 ring\nend\n",
            "&MGRID_NLI\n RMIN = 1.5, RMAX = 2.5\n ZMIN = -0.5 ZMAX = 0.5 /\n** coils_dot_starts_below **\n" + squares +
                "end\n"};
}

/// The seeds are classic netCDF, since netCDF-4 is HDF5's to parse.
void readWout(std::string_view bytes) {
    openDataFile(bytes, {"field.0.nodes=[12, 6, 12]"});
}

Seeds wouts() {
    return {testing::netCdfBytes(testing::TurningEllipse().contents(8)),
            testing::netCdfBytes(testing::TurningEllipse{.turn = 0.3}.contents(5), NC_64BIT_DATA)};
}

Seeds mgrids() {
    return {testing::netCdfBytes(testing::TwoGroups::contents('R', "b", 4, 3, 2)),
            testing::netCdfBytes(testing::TwoGroups::contents('S', "ab", 4, 3, 2), NC_CLASSIC_MODEL)};
}

Seeds vtkGrids() {
    Seeds seeds;
    for (const testing::VtkWriter::Encoding& encoding : {testing::VtkWriter::Encoding(),
                                                         {.format = "binary", .bigEndian = true},
                                                         {.format = "appended", .compressed = true, .float32 = true},
                                                         {.format = "appended", .raw = true, .wideHeaders = true}}) {
        testing::VtkWriter writer(encoding);
        std::string piece = "<PointData>" + writer.array("B [mT]", 3, std::vector(36, 1.5)) + "</PointData>";
        seeds.push_back(writer.file("ImageData", "0 2 0 1 0 1", R"(Origin="0 -1 0" Spacing="1 2 1")", piece));
        piece += "<Coordinates>" + writer.array("x", 1, {0, 1, 3});
        for (const char* axis : {"y", "z"}) piece += writer.array(axis, 1, {1, -1});
        seeds.push_back(writer.file("RectilinearGrid", "0 2 0 1 0 1", "", piece + "</Coordinates>"));
    }
    return seeds;
}

void readOpenPmd(std::string_view bytes) {
    const std::string path = unusedPath();
    saveOutlinedHdf5(path, bytes);
    buildModel(loadScene(path));
}

Seeds openPmdOutlines() {
    const std::string root =
        "openPMD 1.1.0\nbasePath /data/%T/\nmeshesPath f/\nparticlesPath p/\n/data/7\ntime 2\ntimeUnitSI 1e-9\n";
    return {root +
                "/data/7/f/B\ngeometry cartesian\ndataOrder F\naxisLabels x y z\ngridSpacing 1 2 1\n"
                "gridGlobalOffset 0 -1 0\ngridUnitSI 0.01\n/data/7/f/B/x 3 3 4\nposition 0.5 0 0\nunitSI 1e-3\n"
                "/data/7/f/B/z\nvalue 2\nshape 4 3 3\n",
            root +
                "/data/7/f/E\ngeometry thetaMode\ngeometryParameters m=2;imag=+\naxisLabels r z\ngridSpacing 1 1\n"
                "gridGlobalOffset 0 0\n/data/7/f/E/r 3 4 3\nposition 0.5 0\n/data/7/f/E/t 3 4 3\n",
            root +
                "/data/7/p/e\nspeciesType electron\n/data/7/p/e/position/x 3\n/data/7/p/e/positionOffset/z\nvalue 1\n"
                "shape 3\n/data/7/p/e/momentum\nmacroWeighted 1\nweightingPower 1\n/data/7/p/e/momentum/z 3\n"
                "unitSI 1e-23\n/data/7/p/e/weighting 3\n/data/7/p/e/time 3\nunitSI 1e-9\n/data/7/p/e/mass\n"
                "value 9.1e-31\nshape 3\n/data/7/p/e/charge\nvalue -1.6e-19\nshape 3\n",
            "openPMD 2.0.0\nexternalFieldPath /m/%T/\n/m/1\ngridGeometry cylindrical\ngridSpacing 0.1 0 0.1\n"
            "gridSize 3 1 4\ngridOriginOffset 0 0 0\ngridLowerBound 0 1 0\nharmonic 1\nfundamentalFrequency 1e9\n"
            "RFphase 0.1\nfieldScale 2\n/m/1/electricField/z 3 1 4\n/m/1/magneticField/theta 3 1 4\n"};
}

constexpr const char* savedRun = "tests/data/format-1/every-state";

/// Of format 1, whose reader is Larmor's own. Past its checksum, one of format 2 is HDF5's to parse.
Seeds checkpoints() {
    const MappedFile file(fs::path(savedRun) / "run.ckpt");
    return {std::string(file.bytes().substr(0, file.bytes().size() - sizeof(Checksum)))};
}

/// Adds the checksum, which would otherwise stop nearly every input at the door.
void readCheckpoint(std::string_view bytes) {
    fs::remove_all(scratchPath("run"));
    fs::copy(savedRun, scratchPath("run"), fs::copy_options::recursive);
    const Checksum sum = Checksum().add(bytes);
    RunOptions options;
    options.launch = onOneCore;
    options.output = scratchPath("run/out.csv");
    options.tables = scratchPath("run/tables");
    options.checkpoint = scratchPath("run/run.ckpt");
    options.every = 4;
    options.resume = options.measure = options.choice.details = true;
    saveWholeFile(options.checkpoint, std::string(bytes).append(reinterpret_cast<const char*>(&sum), sizeof sum));
    Run(loadScene(scratchPath("run/scene.toml"), {"run.steps=12"}), options).execute("", [](double /*share*/) {});
}

/// The first three bytes are the extension.
void readMesh(std::string_view bytes) {
    const std::string path = unusedPath(bytes.starts_with("obj") ? ".obj" : bytes.starts_with("ply") ? ".ply" : ".stl");
    saveWholeFile(path, bytes.substr(std::min<std::size_t>(3, bytes.size())));
    reportOn(*importMesh(path), {});
}

Seeds meshes() {
    using namespace testing;
    const Triangles cube = cubeMesh();
    return {"stl" + binaryStlOf(cube), "stl" + textStlOf(cube), "obj" + objOf(cube) + "f 1 2 4 8 7 5\n",
            "ply" + plyOf(cube, "ascii"), "ply" + plyOf(cube, "binary_big_endian")};
}

void readResults(std::string_view bytes) {
    const std::array opened{lab::parseReport(bytes, "results.json")};
    lab::csvOf(opened[0]);
    for (const lab::Study* study : lab::allStudies()) {
        for (const lab::Sheet::Line& line : lab::sheetOf(*study, opened[0], opened).lines) lab::cellsOf(line);
    }
}

Seeds results() {
    Seeds seeds;
    for (const lab::Study* study : lab::allStudies()) {
        lab::Report report = lab::recordedReport();
        std::erase_if(report.rows, [&](const lab::Row& row) { return row.study != study->name; });
        report.rows.resize(std::min<std::size_t>(report.rows.size(), 12));
        seeds.push_back(lab::jsonOf(report));
    }
    return seeds;
}

}  // namespace

bool Target::accepts(std::string_view bytes) const {
    try {
        read(bytes);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

std::span<const Target> targets() {
    static constexpr Target all[] = {{"formulas", readFormula, formulas},
                                     {"units", readQuantity, quantities},
                                     {"scenes", readSceneText, scenes},
                                     {"runs", runSceneText, scenes},
                                     {"edits", editSceneText, edits},
                                     {"lists", readList, lists},
                                     {"tables", readTable, tables},
                                     {"geqdsk", readEquilibrium, equilibria},
                                     {"coils", readCoils, coils},
                                     {"wout", readWout, wouts},
                                     {"mgrid", readTable, mgrids},
                                     {"vtk", readTable, vtkGrids},
                                     {"openpmd", readOpenPmd, openPmdOutlines},
                                     {"meshes", readMesh, meshes},
                                     {"checkpoints", readCheckpoint, checkpoints},
                                     {"results", readResults, results}};
    return all;
}

}  // namespace larmor::fuzz
