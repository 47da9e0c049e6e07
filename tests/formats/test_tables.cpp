#include <algorithm>
#include <random>

#include "formats/tables/tables.h"
#include "formats/text_lines.h"
#include "kernel/math/constants.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

using Values = std::vector<double>;

/// Linear, so that resampling is exact, and oblique, so that swapped axes show.
Vec3d fieldAt(const Vec3d& at) {
    return {1 + 2 * at.x - 3 * at.y + 5 * at.z, -2 + 7 * at.x + at.y - at.z, 0.5 - at.x + 4 * at.y + 9 * at.z};
}

/// In the order of x fastest. Takes the coordinates in metres, and writes them in `length`.
std::string rowsOf(const Values& xs, const Values& ys, const Values& zs, const char* format, double length = 1,
                   double field = 1) {
    std::string text;
    for (const double z : zs) {
        for (const double y : ys) {
            for (const double x : xs) {
                const Vec3d b = (1 / field) * fieldAt({x, y, z});
                text += fmt::format(fmt::runtime(format), x / length, y / length, z / length, b.x, b.y, b.z);
            }
        }
    }
    return text;
}

constexpr const char* csvRow = "{},{},{},{},{},{}\n";
constexpr const char* spacedRow = "  {}  {}  {}  {}  {}  {} \n";
constexpr const char* csvHeadings = "x,y,z,Bx,By,Bz\n";

std::string smallRows(const char* format, double length = 1, double field = 1) {
    return rowsOf({-0.25, 0, 0.25}, {0, 0.5}, {1, 2}, format, length, field);
}

MapFile readMap(const std::string& text, const ImportOptions& options = {}) {
    return readFieldTable(text, "map.txt", options, {});
}

ParticleList readList(const std::string& text, const ImportOptions& options = {}) {
    return readParticleTable(text, "list.csv", options, {});
}

/// From `fieldAt`, over the nodes of a map along x, y and z. NaN if a node is missing.
double worstMiss(const FieldMap& map) {
    double worst = 0;
    for (std::size_t node = 0; node < map.grid->values.size(); ++node) {
        std::array<double, 3> at{};
        std::size_t rest = node;
        for (const MapAxis& axis : map.axes) {
            at[int(axis.along)] = axis.first + axis.step * double(rest % axis.nodes);
            rest /= axis.nodes;
        }
        const double miss = length(map.grid->values[node] - fieldAt({at[0], at[1], at[2]}));
        worst = worseOf(worst, miss);
    }
    return worst;
}

std::string wordsOf(const ImportReport& report) {
    std::string text = report.format + '\n';
    for (const std::string& fact : report.facts) text += fact + '\n';
    for (const auto& [sentence, key] : report.assumptions) text += fmt::format("{} <{}>\n", sentence, key);
    return text;
}

/// The table as some program or spreadsheet might have saved it.
std::string inRandomDialect(const std::vector<std::array<double, 6>>& rows, std::mt19937& random) {
    const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
    const auto toss = [&] { return random() % 2 == 0; };
    const std::string separator = pick({",", ", ", ";", "\t", " ", "   "}), ending = pick({"\n", "\r\n", "\r"});
    const std::string quote = pick({"", "", "\""}), exponent = pick({"e", "E", "D"});
    const std::string unitForm = pick({"{} ({})", "{}[{}]", "{}_{}"}), trailing = toss() ? separator : "";
    const bool comma = (separator[0] != ',' || !quote.empty()) && toss(), lower = toss();
    const std::string emptyRow = separator + separator;
    std::array order{0, 1, 2, 3, 4, 5};
    std::ranges::shuffle(order, random);
    const auto lineOf = [&](const std::function<std::string(int)>& cell) {
        std::string line;
        for (const int column : order)
            line += fmt::format("{1}{0}{2}{0}", quote, line.empty() ? "" : separator, cell(column));
        return line + trailing + ending;
    };
    std::string text = pick({"", "\xEF\xBB\xBF"}) + pick({"", "Scan in x and y, run 7" + ending, "# I = 5 A" + ending});
    text += lineOf([&](int column) {
        const char* name = (lower ? std::array{"x", "y", "z", "bx", "b_y", "bz"}
                                  : std::array{"X", "Y", "Z", "Bx", "B_y", "BZ"})[column];
        return fmt::format(fmt::runtime(unitForm), name, column < 3 ? "mm" : "mT");
    });
    for (const auto& row : rows) {
        if (random() % 10 == 0) text += pick({"", "# a pause", emptyRow}) + ending;
        text += lineOf([&](int column) {
            std::string cell = fmt::format("{:.14e}", row[column] * 1e3);
            if (comma) std::ranges::replace(cell, '.', ',');
            return cell.replace(cell.find('e'), 1, exponent);
        });
    }
    return text;
}

constexpr const char* ownOutput =
    "id,source,status,t,x,y,z,vx,vy,vz,energy,wall,weight\n"
    "0,0,alive,0,1,2,3,4,5,6,9,,2\n1,0,alive,0,2,2,3,4,5,6,9,,3\n2,1,alive,0,3,2,3,4,5,6,9,,4\n"
    "0,0,non-finite,1,nan,inf,3,4,5,6,9,,2\n1,0,alive,1,7,8,9,-1,-2,-3,9,,3\n2,1,absorbed,1,3,2,3,4,5,6,9,0,4\n";

}  // namespace

class TestTables : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void linesEndInAnyWay() {
        const std::string longLine(700, 'b'), text = "\xEF\xBB\xBFx\r\n" + longLine + "\r\rc\nd";
        TextLines lines(text);
        for (const std::string& expected : std::vector<std::string>{"x", longLine, "", "c", "d"})
            QVERIFY(lines.next() == expected);
        QVERIFY(!lines.next());
        QCOMPARE(lines.number(), 5);
    }

    void numbersAreReadAsFortranWritesThem() {
        const std::vector<std::tuple<std::string_view, double, std::string_view>> cases{
            {"+1.5D+02x", 150, "x"},
            {"0. 1", 0, " 1"},
            {".5", 0.5, ""},
            {"1.0-100", 1e-100, ""},
            {"1.0E+00-2.0E+00", 1, "-2.0E+00"},
            {"1.0-100.5", 1, "-100.5"},
            {"2.5-3.5", 2.5, "-3.5"},
            {"1e-999", 0, ""},
            {"-1d999", -INFINITY, ""},
            {"2deg", 2, "deg"}};
        for (auto [text, value, rest] : cases) {
            QVERIFY(takeReal(text) == value);
            QVERIFY(text == rest);
        }
        for (const std::string_view text : {"", "+", "+-1", " 1", ".", "e5"}) {
            std::string_view rest = text;
            QVERIFY(!takeReal(rest) && rest == text);
        }
    }

    void anyOrderAndDialectGiveTheSameMap() {
        std::mt19937 random(11);
        std::uniform_real_distribution<double> uniform(0.1, 1);
        for (int trial = 0; trial < 300; ++trial) {
            const std::array nodes{2 + int(random() % 4), 2 + int(random() % 4), 2 + int(random() % 4)};
            const Vec3d first{-uniform(random), uniform(random), 0},
                step{uniform(random), uniform(random), uniform(random)};
            const double noise = trial % 2 == 0 ? 0 : 1e-7;
            std::vector<std::array<double, 6>> rows;
            for (int i = 0; i < nodes[0] * nodes[1] * nodes[2]; ++i) {
                const int ix = i % nodes[0], iy = i / nodes[0] % nodes[1], iz = i / nodes[0] / nodes[1];
                const Vec3d at = first + Vec3d{ix * step.x, iy * step.y, iz * step.z}, b = fieldAt(at);
                rows.push_back({at.x + noise * uniform(random), at.y, at.z - noise * uniform(random), b.x, b.y, b.z});
            }
            std::ranges::shuffle(rows, random);
            const std::string text = inRandomDialect(rows, random);
            MapFile file;
            const std::string error = inputErrorOf([&] { file = readMap(text); });
            QVERIFY2(error.empty() && tableKindOf(text) == TableKind::Field, (error + text).c_str());
            QVERIFY(file.maps.at(0).grid->nodes == nodes && file.report.assumptions.empty());
            LARMOR_NEAR(worstMiss(file.maps[0]), 0, 1e-11 + 30 * noise);
        }
    }

    void solversExportsAreRead() {
        const std::string opera = " 2 2 3 2\n 1 X [CM]\n 2 Y [CM]\n 3 Z [CM]\n";
        const std::vector<std::pair<std::string, const char*>> cases{
            {"% Model: a.mph\n% Nodes: 99\n% Description: B, x component, B, y component\n% Length unit: mm\n"
             "% x   y   z   mf.Bx (T) @ t=0   mf.By (T) @ t=0   mf.Bz (T) @ t=0\n" +
                 smallRows(spacedRow, 1e-3),
             "header counts 99 nodes"},
            {"% Model,a.mph\n% Length unit,cm\n% x,y,z,es.Ex (kV/m),es.Ey (kV/m),es.Ez (kV/m)\n" +
                 smallRows(csvRow, 1e-2, 1e3),
             "COMSOL"},
            {" x [mm] y [mm] z [mm] Hx [A/m] Hy [A/m] Hz [A/m]\n-----\n" +
                 smallRows(spacedRow, 1e-3, constants::vacuumPermeability),
             "μ0"},
            {"x [m] y [m] z [m] BxRe [V.s/m^2] BxIm [T] ByRe [T] ByIm [T] BzRe [T] BzIm [T]\n-----\n" +
                 smallRows("{} {} {} {} 1 {} 2 {} 3\n"),
             "Im Bx, Im By and Im Bz"},
            {opera + " 4 BX [GAUSS]\n 5 BY [GAUSS]\n 6 BZ [GAUSS]\n 0\n" + smallRows(spacedRow, 1e-2, 1e-4), "Opera"},
            {opera + " 4 HX [OERSTED]\n 5 HY [OERSTED]\n 6 HZ [OERSTED]\n 0\n" + smallRows(spacedRow, 1e-2, 1e-4),
             "μ0"},
            {opera + " 4 BX [FLUXU]\n 5 BY [FLUXU]\n 6 BZ [1]\n 0\n" + smallRows(spacedRow, 1e-2),
             "T is assumed. <B_unit>"},
            {"x;y;z;Bx;By;Bz\ninch;inch;inch;kG;kG;kG\n" + smallRows("{};{};{};{};{};{}\n", 0.0254, 0.1), "is kG"},
            {"x [mm],y [mm],z [mm],Bx [MT],By [MT],Bz [MT]\n" + smallRows(csvRow, 1e-3, 1e-3), "is mT"},
            {"X (MM),Y (MM),Z (MM),EX_KV_M,EY_V_PER_MM,EZ (KV/M)\n" + smallRows(csvRow, 1e-3, 1e3), "CSV"},
            {"x,y,z,Bx,By,Bz,Bx_err,note\n" + smallRows("{},{},{},{},{},{},0,\"a, b\"\n"),
             "Ignored columns: 'Bx_err' and 'note'"},
            {csvHeadings + smallRows(csvRow) + smallRows(csvRow), "m is assumed. <length_unit>"}};
        for (const auto& [text, said] : cases) {
            QCOMPARE(tableKindOf(text), TableKind::Field);
            const MapFile file = readMap(text);
            LARMOR_CONTAINS(wordsOf(file.report), said);
            QVERIFY((file.maps.at(0).grid->nodes == std::array{3, 2, 2}));
            LARMOR_NEAR(worstMiss(file.maps[0]), 0, 1e-7);
        }
    }

    void theSceneOverridesHeadingsAndUnits() {
        const ImportOptions units{.lengthUnit = 1e-3, .magneticUnit = 1e-4};
        LARMOR_NEAR(
            worstMiss(readMap("x [kg],y [m],z,Bx [what],By,Bz\n" + smallRows(csvRow, 1e-3, 1e-4), units).maps[0]), 0,
            1e-12);
        const ImportOptions columns{.columns = {"-", "x [cm]", "y [cm]", "z [cm]", "Bx", "By", "Bz"}};
        for (const char* headings : {"", "n a b c d e f\n"})
            LARMOR_NEAR(worstMiss(readMap(headings + smallRows("7 {} {} {} {} {} {}\n", 1e-2), columns).maps[0]), 0,
                        1e-12);
    }

    void anAxisymmetricTableMayHoldBothFieldsAndLackNodes() {
        const MapFile file = readMap("z,r,Br,Btheta,Ez\n0,0,1,2,3\n0,1,NaN,2,4\n0,2,1,2,\n5,0,6,7,8\n5,1,1,1,1\n");
        const FieldMap &e = file.maps.at(0), &b = file.maps.at(1);
        QVERIFY(e.electric && !b.electric && b.cylindrical);
        QVERIFY(b.axes[0].along == Coordinate::R && b.axes[0].nodes == 3 && b.axes[1].step == 5);
        LARMOR_NEAR(b.grid->values[3], (Vec3d{6, 7, 0}), 0);
        LARMOR_NEAR(e.grid->values[1], (Vec3d{0, 0, 4}), 0);
        QVERIFY(std::isnan(b.grid->values[1].z) && std::isnan(e.grid->values[2].x) && std::isnan(b.grid->values[5].y));
        LARMOR_CONTAINS(wordsOf(file.report), "lacks Er and Ephi");
    }

    void flatRoundedAndUnevenAxesAreRebuilt() {
        const MapFile flat =
            readMap(csvHeadings + rowsOf({0, 1}, {0}, {0, 1}, csvRow) + rowsOf({2}, {1e-9}, {0, 1}, csvRow));
        QVERIFY(flat.maps[0].grid->rank == 2 && flat.maps[0].axes[1].along == Coordinate::Z);
        LARMOR_CONTAINS(wordsOf(flat.report), "the same along y");

        Values sevenths(15);
        for (int i = 0; i < 15; ++i) sevenths[i] = i / 7.0;
        const MapFile rounded = readMap(csvHeadings + rowsOf(sevenths, {0, 1}, {0, 1}, "{:.2f},{},{},{},{},{}\n"));
        QCOMPARE(rounded.maps[0].axes[0].nodes, 15);
        LARMOR_NEAR(worstMiss(rounded.maps[0]), 0, 1e-12);

        const MapFile uneven = readMap(csvHeadings + rowsOf({0, 0.001, 1, 2}, {0, 1}, {-3, 0, 1, 1.7}, csvRow));
        QCOMPARE(uneven.maps[0].axes[0].nodes, 2001);
        LARMOR_NEAR(worstMiss(uneven.maps[0]), 0, 1e-11);
        LARMOR_CONTAINS(wordsOf(uneven.report), "resampled linearly");
    }

    void wrongFieldTablesAreRefused() {
        std::string scattered = csvHeadings;
        for (int i = 0; i < 2000; ++i)
            scattered += rowsOf({std::sin(i)}, {std::sin(2.1 * i)}, {double(i % 900)}, csvRow);
        const std::vector<std::pair<std::string, const char*>> cases{
            {"", "no rows"},
            {csvHeadings, "no rows of numbers follow"},
            {smallRows(csvRow),
             "line 1, column 1: no heading that Larmor knows names these 6 columns; list them in `columns`"},
            {std::string("\x01x\0,\0", 5), "binary data"},
            {scattered, "regular grid"},
            {"x,y,Bz\n0,0,1\n1,1",
             "line 3, column 4: this row has 2 cells, but the headings name 3 columns; the file seems to be cut"},
            {"x,Bz\n0,1\n1,2e-", "cut short"},
            {"3 1 1\n1 X [MM]\n2 BZ [TESLA]\n0\n0 1\n1 1\n", "line 6, column 1: the table ends after 2 rows of the 3"},
            {"% Nodes: 9\n% x y Bz\n0 0 1\n1 0 1\n2 0 1\n0 1 1\n", "cut short"},
            {"x,Bz\n0,1\n1,2\n\n0,3\n", "line 5, column 3: this row gives another field at the same point as line 2"},
            {"x,Bz\n0,1\n1,a\x1B"
             "c\n",
             "line 3, column 3: 'a?c' under 'Bz' is not a number"},
            {"x,Bz\n0,1\nnan,2\n", "line 3, column 1"},
            {"x,Bz\n#DIV/0!,1\n1,2\n2,3\n", "line 2, column 1: '#DIV/0!'"},
            {"x;Bz\n0;1\n1;2\n\"#N/A\";3\n", "line 4, column 2: '#N/A'"},
            {"x,Bz\n0,1\n1,2\u2009000\n", "typeset space"},
            {"x,Bz\n0,1\n1,inf\n", "not finite"},
            {"x,Bz\n0,nan\n1,nan\n", "every row"},
            {"x,Bz\n0,1\n", "one point"},
            {"x;Bz\n0;1.5\n1;2,5\n", "ambiguous"},
            {"x,Bz\n0,1,5\n1,2,5\n", "decimal commas"},
            {"r,z,Bz\n0,0,1\n-1,0,1\n", "line 3, column 1: r is negative"},
            {"r,phi [mm],z,Bz\n1,0,0,1\n1,1,0,1\n", "not one of angle"},
            {"r,z,Bx\n0,0,1\n1,0,1\n", "does not go with"},
            {"x,y,normB\n0,0,1\n1,0,1\n", "no column is a component"},
            {"x,Bz,B_z\n0,0,1\n1,0,1\n", "same quantity"},
            {"x,Bz [kg]\n0,1\n1,1\n", "line 1, column 3: the unit 'kg' of 'Bz [kg]' is not one of magnetic field"},
            {"x_furlong,Bz\n0,1\n1,1\n", "is unknown; correct it, or give the unit in `length_unit`"},
            {"X,EZ [MV/M]\n0,1\n1,1\n", "ambiguous"}};
        for (const auto& wrong : cases) LARMOR_CONTAINS(inputErrorOf([&] { readMap(wrong.first); }), wrong.second);
        LARMOR_CONTAINS(wordsOf(readMap("x\tBz\n0\t1,250\n1\t900\n").report), "thousands. <decimal>");
    }

    void aDamagedTableIsReadOrRefused() {
        std::mt19937 random(3);
        constexpr std::string_view letters = ",;\t \n\"[(-.e09%@_";
        int refused = 0;
        for (int trial = 0; trial < 1000; ++trial) {
            std::string text = "x [mm],y,z_m,Bx (T),By,Bz\n" + smallRows(csvRow);
            for (int i = 0; i < 2; ++i)
                text[random() % (trial % 2 == 0 ? 40 : text.size())] = letters[random() % letters.size()];
            tableKindOf(text);
            if (!inputErrorOf([&] { readMap(text); }).empty()) ++refused;
        }
        QVERIFY(refused > 0);
    }

    void progressMayCancel() {
        const auto cancel = [](double) { throw InputError("cancelled"); };
        LARMOR_CONTAINS(inputErrorOf([&] { readFieldTable(csvHeadings + smallRows(csvRow), "", {}, cancel); }),
                        "cancelled");
    }

    void particlesComeInSiUnits() {
        QCOMPARE(readList("id,t,x,vx\n7,0,1,1\n3,0,2,1\n7,1,3,1\n5,1,4,1\n3,1,5,1\n").states.size(), 3U);
        const ParticleList list = readList("id;x [mm];y [mm];px [MeV/c];py [kg m/s];w\n5;1,5;2;3;4;0,5\n2;0;0;0;0;0\n");
        QVERIFY(list.motion == ParticleList::Motion::Momentum && list.weights == (Values{0.5, 0}));
        LARMOR_NEAR(list.states[0].x, (Vec3d{1.5e-3, 2e-3, 0}), 1e-18);
        LARMOR_NEAR(list.states[0].u.x, 3e6 * constants::elementaryCharge / constants::lightSpeed, 1e-35);
        QCOMPARE(list.states[0].u.y, 4);
        QCOMPARE(readList("x vx\n1 2\n", {.velocityUnit = 1e3}).states[0].u.x, 2e3);
    }

    void ourOwnOutputGivesOneSnapshotOfOneSource() {
        const ParticleList last = readList(ownOutput, {.group = "0"});
        QVERIFY(last.weights == Values{3});
        LARMOR_NEAR(last.states.at(0).u, (Vec3d{-1, -2, -3}), 0);
        LARMOR_CONTAINS(wordsOf(last.report), "2 snapshots; the last is used. <snapshot>");
        LARMOR_CONTAINS(wordsOf(last.report), "Left out 1 row");
        QVERIFY(readList(ownOutput, {.snapshot = 0, .group = "0"}).weights == (Values{2, 3}));
    }

    void wrongParticleTablesAreRefused() {
        const auto errorOf = [](const char* text, const ImportOptions& options = {}) {
            return inputErrorOf([&] { readList(text, options); });
        };
        LARMOR_CONTAINS(errorOf(ownOutput), "sources '0' and '1'; pick one with `group`");
        LARMOR_CONTAINS(errorOf(ownOutput, {.group = "7"}), "no row has the source '7'");
        LARMOR_CONTAINS(errorOf(ownOutput, {.group = "1"}), "no particle is alive");
        LARMOR_CONTAINS(errorOf(ownOutput, {.snapshot = 2}), "no snapshot 2");
        LARMOR_CONTAINS(errorOf("x,y,z\n1,2,3\n"), "vx, vy, vz");
        LARMOR_CONTAINS(errorOf("x,vx\n1,2\n1,nan\n"), "line 3, column 3");
        LARMOR_CONTAINS(errorOf("x,vx,w\n1,2,-1\n"), "negative");
        LARMOR_CONTAINS(errorOf("x,vx,w\n1,2,0\n"), "every weight is 0");
    }

    void otherFilesAreNoTables() {
        QCOMPARE(tableKindOf(ownOutput), TableKind::Particles);
        QCOMPARE(tableKindOf(smallRows(spacedRow)), TableKind::Field);
        const std::string reals = " 1.700000000E+00 3.200000000E+00 1.695500000E+00 8.400000000E-01 0.000000000E+00\n";
        for (const std::string& text :
             std::vector<std::string>{"", "Some words.\n", std::string("\x89HDF\r\n\x1A\n\0\0\n1 2 3\n", 17),
                                      "# x, y, z, Bx\n[[field]]\npoints = [\n  1, 2, 3,\n]\n",
                                      "columns = [\"x\", \"y\", \"z\", \"Bx\", \"By\"]\n",
                                      fmt::format("  EFIT 01/02/2003 #12345   3  65  65\n{0}{0}", reals),
                                      "periods 3\nbegin filament\nmirror NIL\n1 0 0 5\n0 1 0 5\n1 0 0 0 1 coil\nend\n"})
            QVERIFY2(tableKindOf(text) == TableKind::None, text.c_str());
    }
};

LARMOR_TEST(TestTables, QCoreApplication)
#include "test_tables.moc"
