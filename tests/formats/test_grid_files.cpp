#include <fmt/ranges.h>

#include "formats/file_scenes.h"
#include "formats/vtk_fixtures.h"
#include "scene/loader.h"

using namespace larmor;
using namespace larmor::testing;

/// Tables over r, φ and z, and VTK's grids.
class TestGridFiles : public QObject, FileScenes {
    Q_OBJECT

    using Planes = std::vector<double>;

    /// It has two periods.
    static Vec3d quadrupole(const Vec3d& at) { return {at.y, at.x, 1 + at.z}; }

    /// Angles are in degrees, and are written times `unit`.
    static std::string roundTable(const std::string& heading, int from, int to, int step, double unit = 1) {
        std::string text = "z,r," + heading + ",Br,Bphi,Bz\n";
        for (int angle = from; angle <= to; angle += step) {
            for (const double r : {1.0, 1.5, 2.0}) {
                for (const double z : {-1.0, 1.0}) {
                    const double phi = angle * constants::pi / 180;
                    const Vec3d b = turnedAboutZ(quadrupole(turnedAboutZ({r, 0, z}, phi)), -phi);
                    text += fmt::format("{},{},{:.6f},{},{},{}\n", z, r, angle * unit, b.x, b.y, b.z);
                }
            }
        }
        return text;
    }
    static Vec3d atAngle(double degrees) { return turnedAboutZ({1.3, 0, 0.4}, degrees * constants::pi / 180); }

    static Vec3d sloping(const Vec3d& at) { return {1 + at.y, 2 * at.z - at.x, 3 + at.x + 0.5 * at.y}; }

    static std::vector<double> slopingOn(const Planes& xs, const Planes& ys, const Planes& zs) {
        std::vector<double> values;
        for (const double z : zs) {
            for (const double y : ys) {
                for (const double x : xs) {
                    const Vec3d b = sloping({x, y, z});
                    values.insert(values.end(), {b.x, b.y, b.z});
                }
            }
        }
        return values;
    }

    static std::string image(const VtkWriter::Encoding& encoding = {}, const std::string& name = "B") {
        VtkWriter writer(encoding);
        std::string arrays = writer.array("density", 1, std::vector(60, 7.0));
        arrays += writer.array(name, 3, slopingOn({0, 0.5, 1}, {-1, 0, 1, 2}, {-2, -1, 0, 1, 2}));
        return writer.file("ImageData", "2 4 0 3 0 4", R"(Origin="-1 -1 -2" Spacing="0.5 1 1")",
                           "<PointData>\n" + arrays + "</PointData>\n");
    }
    static std::string changed(std::string text, const std::string& from, const std::string& to) {
        return text.replace(text.rfind(from), from.size(), to);
    }

    const Vec3d point_{0.3, 0.7, -0.45};

private Q_SLOTS:
    void initTestCase() { files_.emplace(); }

    void aTableOfWholePeriodsGoesRoundTheAxis() {
        for (const std::string& table : {roundTable("phi [deg]", 0, 355, 5), roundTable("phi", -180, 180, 5),
                                         roundTable("theta", 0, 360, 5, constants::pi / 180),
                                         roundTable("phi (rad)", 0, 175, 5, constants::pi / 180),
                                         roundTable("phi_deg", 20, 200, 5), roundTable("phi", -30, 400, 5)}) {
            FieldSampler sampler(buildModel(withFile(table)));
            for (const double angle : {0.0, 1.0, 19.0, 93.0, 179.0, 181.0, 277.0, 358.0})
                LARMOR_NEAR(sampler.at(atAngle(angle), 0).magnetic, quadrupole(atAngle(angle)), 1e-5);
        }
    }

    void aSectorEndsWhereItsTableDoes() {
        const std::string table = roundTable("phi", -30, 30, 5);
        for (const double angle : {-28.0, 1.0, 29.0})
            LARMOR_NEAR(magneticAt(withFile(table), atAngle(angle)), quadrupole(atAngle(angle)), 1e-4);
        for (const double angle : {-31.0, 31.0, 180.0})
            QVERIFY(std::isnan(magneticAt(withFile(table), atAngle(angle)).x));
        LARMOR_CONTAINS(errorOf(withFile(table, {"field.0.periods=2"})), "less than one of 2 periods");
        QVERIFY(std::isnan(magneticAt(withFile(roundTable("phi", 0, 180, 5), {"field.0.periods=1"}), atAngle(200)).x));
        LARMOR_NEAR(magneticAt(withFile(roundTable("phi", 0, 220, 5), {"field.0.periods=2"}), atAngle(300)),
                    quadrupole(atAngle(300)), 1e-5);
    }

    void anImageIsTheSameInEveryEncoding() {
        LARMOR_NEAR(magneticAt(withFile(image()), point_), sloping(point_), 1e-12);
        for (int bits = 0; bits < 48; ++bits) {
            const VtkWriter::Encoding encoding{bits < 16 ? "binary" : "appended",
                                               bits >= 32,
                                               (bits & 1) != 0,
                                               (bits & 2) != 0,
                                               (bits & 4) != 0,
                                               (bits & 8) != 0};
            LARMOR_NEAR(magneticAt(withFile(image(encoding)), point_), sloping(point_), 1e-12);
        }
        QVERIFY(!loadScene(file("dropped.vti", image())).sources.empty());
    }

    void arraysAreKnownByTheirNames() {
        const auto fieldOf = [&](const std::string& name, const Settings& settings = {}) {
            return FieldSampler(buildModel(withFile(image({}, name), settings))).at(point_, 0);
        };
        const Vec3d expected = sloping(point_);
        LARMOR_NEAR(fieldOf("B [mT]").magnetic, 1e-3 * expected, 1e-12);
        LARMOR_NEAR(fieldOf("Magnetic Field").magnetic, expected, 1e-12);
        LARMOR_NEAR(fieldOf("H").magnetic, constants::vacuumPermeability * expected, 1e-15);
        LARMOR_NEAR(fieldOf("electric_field (kV/m)").electric, 1e3 * expected, 1e-9);
        LARMOR_NEAR(fieldOf("vectors", {"field.0.B_unit=mT"}).magnetic, 1e-3 * expected, 1e-12);
        const FieldValue renamed = fieldOf("vectors", {"field.0.columns=['Bz', 'E']"});
        LARMOR_NEAR(renamed.electric, expected, 1e-12);
        LARMOR_NEAR(renamed.magnetic, (Vec3d{0, 0, 7}), 1e-12);
        LARMOR_NEAR(magneticAt(withFile(image(), {"field.0.length_unit=cm"}), 0.01 * point_), expected, 1e-12);
    }

    void aRectilinearGridMayBeUnevenFallingFlatOrOfCells() {
        const auto grid = [](const std::string& data, const std::vector<double>& values,
                             const std::array<Planes, 3>& axes) {
            VtkWriter writer({.format = "appended", .raw = true, .compressed = true});
            std::string piece = fmt::format("<{0}>{1}</{0}><Coordinates>", data, writer.array("B", 3, values));
            for (const Planes& planes : axes) piece += writer.array("", 1, planes);
            return writer.file(
                "RectilinearGrid",
                fmt::format("0 {} 0 {} 0 {}", axes[0].size() - 1, axes[1].size() - 1, axes[2].size() - 1), "",
                piece + "</Coordinates>");
        };
        const Planes xs{0, 0.25, 1}, ys{2, 1, 0, -2}, zs{-2, 0, 1};
        for (const std::string& text :
             {grid("PointData", slopingOn(xs, ys, zs), {xs, ys, zs}),
              grid("CellData", slopingOn({0.125, 0.625}, {1.5, 0.5, -1}, {-1, 0.5}), {xs, ys, zs})})
            LARMOR_NEAR(magneticAt(withFile(text), point_), sloping(point_), 1e-12);
        LARMOR_NEAR(magneticAt(withFile(grid("PointData", slopingOn(xs, {5}, zs), {xs, {5}, zs})), point_),
                    sloping({point_.x, 5, point_.z}), 1e-12);
        LARMOR_CONTAINS(errorOf(withFile(grid("PointData", slopingOn(xs, ys, zs), {xs, ys, {0, 1, 1}}))),
                        "along z must be finite, and rise or fall");
    }

    void aBrokenGridNamesItsFault() {
        const std::string text = image(), packed = image({.format = "appended", .raw = true, .compressed = true});
        for (const auto& [broken, cause] :
             {std::pair(text.substr(0, text.size() - 200), "the XML is damaged or cut short"),
              {changed(text, "2 4 0 3 0 4", "2 4 0 3 0 5"), "line 9, column 2"},
              {changed(text, "2 4 0 3 0 4", "2 4 0 3 0 5"), "ends after 180 of its 216 numbers"},
              {changed(text, "2 4 0 3 0 4", "0 999 0 999 0 999"), "limit of 300,000,000 nodes"},
              {changed(text, "Origin", R"(Direction="0 1 0 1 0 0 0 0 1" Origin)"), "give the field a rotation"},
              {changed(text, "</Piece>", "</Piece><Piece/>"), "several pieces"},
              {changed(image({}, "flow"), "Components=\"3", "Components=\"9"), "no array is named as a field"},
              {packed.substr(0, packed.size() - 100), "its data is damaged or cut short"},
              {std::string(packed).replace(packed.size() - 35, 4, "oops"), "block 9 of its compressed data"},
              {changed(packed, "2 4 0 3 0 4", "0 599 0 599 0 599"), "it has 1440 bytes, but the grid calls for"},
              {changed(packed, "ZLib", "LZ4"), "save with zlib"},
              {"<VTKFile type=\"PolyData\">", "no image or rectilinear grid"}})
            LARMOR_CONTAINS(errorOf(withFile(broken)), cause);
    }
};

LARMOR_TEST(TestGridFiles, QCoreApplication)
#include "test_grid_files.moc"
