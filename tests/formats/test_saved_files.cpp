#include <zlib.h>

#include <QStringEncoder>

#include "formats/file_scenes.h"
#include "scene/loader.h"
#include "scene/writer.h"

using namespace larmor;
using namespace larmor::testing;

/// Tables and scenes as people and their programs save them.
class TestSavedFiles : public QObject, FileScenes {
    Q_OBJECT

    static std::string encoded(const QString& text, QStringConverter::Encoding encoding, bool mark = false) {
        QStringEncoder encoder(encoding, mark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
        return QByteArray(encoder(text)).toStdString();
    }

    std::string gzipped(const std::string& text) const {
        const std::string path = file("packed", "");
        gzFile packed = gzopen(path.c_str(), "wb");
        gzwrite(packed, text.data(), text.size());
        gzclose(packed);
        return readBytes(path);
    }

    static std::string readBytes(const std::string& path) {
        QFile saved(QString::fromStdString(path));
        return saved.open(QIODevice::ReadOnly) ? saved.readAll().toStdString() : "";
    }

    /// B = (x, 2y, −3z) T/m in mm and mT, on the corners of a cube.
    static QString rows(const char* format = "{1},{2},{3},{4},{5},{6}\n") {
        std::string text;
        for (int i = 0; i < 8; ++i) {
            const int x = 10 * (i % 2), y = 10 * (i / 2 % 2), z = 10 * (i / 4);
            text += fmt::format(fmt::runtime(format), i + 1, x, y, z, x, 2 * y, -3 * z);
        }
        return QString::fromStdString(text);
    }

private Q_SLOTS:
    void initTestCase() { files_.emplace(); }

    void aTableIsTheSameHoweverItIsSaved() {
        using enum QStringConverter::Encoding;
        const QString headings = "x [mm],y [mm],z [mm],Bx [mT],By [mT],Bz [mT]\n", clean = headings + rows();
        const QString names = "x,y,z,Bx,By,Bz\n", units = "mm,mm,mm,mT,mT,mT\n";
        const QString spaced = rows("{1} {2} {3} {4} {5} {6}\n");
        const QString windows = QString(clean).replace(',', '\t').replace("\n", "\r\n");
        const auto utf8 = [](const QString& text) { return text.toStdString(); };
        for (const auto& [how, text] : std::initializer_list<std::pair<const char*, std::string>>{
                 {"clean", utf8(clean)},
                 {"capitals", utf8(clean.toUpper())},
                 {"gzip", gzipped(utf8(clean))},
                 {"UTF-16", encoded(windows, Utf16LE, true)},
                 {"UTF-16 with no mark", encoded(windows, Utf16BE)},
                 {"Latin-1",
                  encoded(QString(headings).replace("x [mm]", "x [µm]") + rows("{1}e3,{2},{3},{4},{5},{6}\n"), Latin1)},
                 {"no-break spaces", utf8(QString(clean).replace(' ', QChar::Nbsp))},
                 {"typeset minus", utf8(QString(clean).replace('-', "−"))},
                 {"a summary", utf8(clean + "\nPeak field: 37.4 mT\n8 points in 0.2 s\n")},
                 {"counts", utf8("2 2 2\n" + clean)},
                 {"units above", utf8(units + names + rows())},
                 {"units below", utf8(names + "[mm],[mm],[mm],[mT],[mT],[mT]\n" + rows())},
                 {"units in comments", utf8("# x y z Bx By Bz\n# mm mm mm mT mT mT\n" + spaced)},
                 {"units after spaces", utf8("x mm  y mm  z mm  Bx mT  By mT  Bz mT\n" + spaced)},
                 {"R's row names", utf8(R"("x [mm]" "y [mm]" "z [mm]" "Bx [mT]" "By [mT]" "Bz [mT]")"
                                        "\n" +
                                        rows("\"{0}\" {1} {2} {3} {4} {5} {6}\n"))},
                 {"CST, by its unit", utf8("x [mm]  y [mm]  z [mm]  x [V.s/m^2]  y [V.s/m^2]  z [V.s/m^2]\n------\n" +
                                           rows("{1} {2} {3} {4}e-3 {5}e-3 {6}e-3\n"))},
                 {"COMSOL's parameters", utf8("% Length unit: mm\n% x  y  z  mf.Bx (mT) @ t=0, I=5  mf.By (mT) @ t=0, "
                                              "I=5  mf.Bz (mT) @ t=0, I=5\n" +
                                              spaced)}}) {
            const Scene scene = withFile(text);
            const std::string error = errorOf(scene);
            QVERIFY2(error.empty(), (how + error).c_str());
            const std::string miss = missOf(magneticAt(scene, {0.001, 0.002, 0.003}), {0.001, 0.004, -0.009}, 1e-12);
            QVERIFY2(miss.empty(), (how + miss).c_str());
        }
        LARMOR_CONTAINS(errorOf(withFile(gzipped(utf8(clean)).substr(0, 60))), "damaged or cut short");
    }

    void aSceneIsTheSameHoweverItIsSaved() {
        using enum QStringConverter::Encoding;
        const QString clean =
            "title = \"5 µT\"\n# für Protonen\n[[source]]\nspecies = \"proton\"\n[run]\ndt = \"1 µs\"\n";
        const auto read = [&](const std::string& text) { return writeScene(loadScene(file("s.toml", text))); };
        const std::string expected = read(clean.toStdString());
        LARMOR_CONTAINS(expected, "5 µT");
        for (const std::string& text :
             {encoded(clean, Latin1), encoded(clean, Utf16LE, true), encoded(clean, Utf8, true),
              QString(clean).replace('\n', '\r').toStdString(), QString(clean).replace(" =", "\u00A0=").toStdString()})
            QCOMPARE(read(text), expected);
        LARMOR_CONTAINS(inputErrorOf([&] { read("title = “mine”"); }), "type the straight one");
        LARMOR_CONTAINS(inputErrorOf([&] { read("[[field]]\nB = [0, 0, 0.5 T]"); }), "write \"0.5 T\"");
    }

    void aForeignFileIsNamed() {
        using namespace std::string_literals;
        for (const auto& [text, name] : {std::pair("SDDS1\n&column name=x, type=double &end\n"s, "an SDDS file"),
                                         {"CDF\1\0\0\0\0"s, "a NetCDF file"},
                                         {"Notes on the magnet.\n"s, "not a kind of file"}})
            LARMOR_CONTAINS(inputErrorOf([&] { loadScene(file("foreign", text)); }), name);
    }

    void anEnergyIsNoWeightAndUnitsInACommentHold() {
        const auto sceneOf = [&](const std::string& text) {
            return protonScene({"source=[{species='proton', path='" + file(QString::number(++written_), text) + "'}]"});
        };
        QCOMPARE(start(sceneOf("x,vx,W [eV]\n0,1e5,52\n0,2e5,209\n")).weights().total, 2.0);
        QCOMPARE(start(sceneOf("x,vx,w\n0,1e5,52\n0,2e5,209\n")).weights().total, 261.0);
        LARMOR_NEAR(start(sceneOf("# x vx weight\n# mm km/s -\n1.5 2 1\n")).birthOf(0).state.x.x, 1.5e-3, 1e-15);
    }

    void aTableOnTheAxisHasItsParaxialField() {
        std::string table = "z,Bz\n";
        for (int i = -50; i <= 50; ++i) table += fmt::format("{},{}\n", 0.1 * i, std::exp(-0.01 * i * i));
        const double z = 0.53, onAxis = std::exp(-z * z), slope = -2 * z * onAxis;
        const Vec3d expected{-0.003 * slope / 2, 0.004 * slope / 2, onAxis};
        LARMOR_NEAR(magneticAt(withFile(table, {"field.0.interpolation=cubic"}), {0.003, -0.004, z}), expected, 3e-5);
        LARMOR_NEAR(magneticAt(withFile(table), {0.003, -0.004, z}).x, expected.x, 3e-5);
        QCOMPARE(magneticAt(withFile(table, {"field.0.off_axis=same"}), {0.003, -0.004, z}).x, 0.0);
    }

    void cellsThatStartBesideTheAxisCoverIt() {
        std::string table = "r,z,Br,Bphi,Bz\n";
        for (int i = 0; i < 8; ++i) {
            const double r = 0.5 + i % 4;
            table += fmt::format("{},{},{},{},7\n", r, i / 4, 5 * r, r);
        }
        LARMOR_NEAR(magneticAt(withFile(table), {0.1, 0, 0.5}), (Vec3d{0.5, 0.1, 7}), 1e-12);
    }

    void realBeamsAndTablesGiveTheirCheckValues() {
        if (samplePath("astra_particles.h5").empty()) QSKIP("the files of other programs are not here");
        for (const auto& [name, count, energy] :
             {std::tuple("astra_particles.h5", 992, 499789.3), {"gpt_particles.txt", 11, 0.136995}}) {
            Simulation simulation = start(loadScene(samplePath(name)));
            QCOMPARE(simulation.model().particles(), count);
            const double restEnergy = simulation.model().sources[0].mass * std::pow(constants::lightSpeed, 2);
            const double mean = meanOf(recordsOf(simulation), [&](const ParticleRecord& record) {
                const double square = dot(record.state.u, record.state.u) / std::pow(constants::lightSpeed, 2);
                return restEnergy * square / (1 + std::sqrt(1 + square)) / constants::elementaryCharge;
            });
            LARMOR_NEAR(mean / energy, 1, 3e-6);
        }
        const auto field = [](const char* name, const char* keys) {
            return fmt::format("field=[{{path='{}', {}}}]", samplePath(name), keys);
        };
        const Scene quadrupole =
            protonScene({field("geant4_quadrupole.TABLE", "columns=['x', 'y', 'z', 'Bx', 'By', 'Bz']")});
        LARMOR_NEAR(magneticAt(quadrupole, {-0.002, 0.009, 0.007}), (Vec3d{-0.0129, -0.8217, -0.8925}), 1e-9);
        const Model gun = buildModel(protonScene({field("superfish_OUTSF7.TXT", "type='file'")}));
        LARMOR_NEAR(FieldSampler(gun).at({0, 0, 0.5}, 0).electric.z, 30.27391e6, 1);
        const Vec3d focused =
            endOf(protonScene({field("astra_solenoid_on_axis.dat", "columns=['z', 'Bz'], scale=4"),
                               "source=[{species='electron', position=[1e-3, 0, -0.2999], "
                               "velocity={distribution='beam', energy='500 keV', direction=[0, 0, 1]}}]",
                               "run={dt='1 ps', steps=2300}"}))
                .x;
        LARMOR_NEAR(std::hypot(focused.x, focused.y), 0.231e-3, 2e-6);
    }
};

LARMOR_TEST(TestSavedFiles, QCoreApplication)
#include "test_saved_files.moc"
