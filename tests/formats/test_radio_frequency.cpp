#include "simulation/field_sampler.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// A TM010 pillbox. The expected values are orbits in its closed form, integrated separately.
class TestRadioFrequency : public QObject {
    Q_OBJECT

    static constexpr double frequency = 3.52e8, k = 2 * constants::pi * frequency / constants::lightSpeed;

    /// `rowOf` is given r, z, Ez and the imaginary part of Bφ.
    static std::string tableOf(std::string text,
                               const std::function<std::string(double, double, double, double)>& rowOf) {
        for (int i = 0; i <= 40; ++i) {
            const double r = 2.4048 / k * i / 40;
            for (int j = 0; j <= 4; ++j)
                text += rowOf(r, 0.015 * j, 5e6 * j0(k * r), 5e6 / constants::lightSpeed * j1(k * r));
        }
        return text;
    }

    static void checkPillbox(const std::string& field) {
        for (const auto& [phase, gain, slope] :
             {std::array{-90.0, 216385.4, -4.263209e-5}, {-60, 244246.4, 3.650339e-6}, {30, -9909.915, 9.222415e-5}}) {
            const auto exitFrom = [&](double x) {
                return endOf(protonScene({fmt::format("parameters={{shift='{} deg'}}", phase),
                                          "field=[{" + field + "}]", "run={duration=1.5e-9}",
                                          fmt::format("source.0={{species='proton', position=[{}, 0, 0], "
                                                      "velocity={{distribution='beam', energy='20 MeV'}}}}",
                                                      x)}))
                    .u;
            };
            const double energy = kineticEnergyPerMass(exitFrom(0), std::pow(constants::lightSpeed, -2)) *
                                  constants::protonMass / constants::elementaryCharge;
            LARMOR_NEAR(energy - 2e7, gain, 300);
            const Vec3d u = exitFrom(0.02);
            LARMOR_NEAR(u.x / u.z, slope, 9e-7);
        }
    }

    void checkTable(const QString& name, const std::string& text, const char* keys = ", frequency='352 MHz'") const {
        files_.write(name, text);
        checkPillbox("path='" + files_.pathOf(name).toStdString() + "', outside='zero', phase='shift'" + keys);
    }

    Shell files_;

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void besselFunctionsMakeACavity() {
        checkPillbox(
            "type='formula', coordinates='cylindrical', induced=false, define=['w = 2*pi*352 MHz', 'E0 = 5 MV/m*(z >= "
            "0)*(z < 6 cm)'], "
            "E=[0, 0, 'E0*besselj(0, w*r/c)*cos(w*t + shift)'], B=[0, '-E0/c*j1(w*r/c)*sin(w*t + shift)', 0]");
    }

    void aTableMayHaveColumnsForEachPart() {
        checkTable("parts.csv",
                   tableOf("r,z,ErRe,ErIm,EzRe,EzIm,BphiRe,BphiIm\n", [](double r, double z, double e, double b) {
                       return fmt::format("{},{},0,0,{},0,0,{}\n", r, z, e, b);
                   }));
    }

    void aTableMayHaveComplexCellsAndItsFrequency() {
        checkTable(
            "comsol.txt",
            tableOf("% r  z  emw.Er (V/m) @ freq=3.52E8  emw.Ez (V/m) @ freq=3.52E8  emw.Bphi (T) @ freq=3.52E8\n",
                    [](double r, double z, double e, double b) {
                        return fmt::format("{}  {}  0  {}+0i  0+{}i\n", r, z, e, b);
                    }),
            "");
    }

    void aMissingMagneticFieldFollowsFromFaraday() {
        checkTable("alone.csv", tableOf("r,z,ErRe,ErIm,EzRe,EzIm\n", [](double r, double z, double e, double /*b*/) {
                       return fmt::format("{},{},0,0,{},0\n", r, z, e);
                   }));
    }

    void aTableOfPotentialsGivesTheirField() {
        std::string text = "x,y,z,V\n";
        for (int i = 0; i < 729; ++i) {
            const int x = i % 9 - 4, y = i / 9 % 9 - 4, z = i / 81 - 4;
            text += fmt::format("{},{},{},{}\n", x, y, z, x * x - y * y + 3 * z);
        }
        files_.write("phi.csv", text);
        const Model model =
            buildModel(protonScene({"field=[{path='" + files_.pathOf("phi.csv").toStdString() + "'}]"}));
        LARMOR_NEAR(FieldSampler(model).at({0.3, -1.2, 0.7}, 0).electric, Vec3d(-0.6, -2.4, -3), 1e-5);
    }
};

LARMOR_TEST(TestRadioFrequency, QCoreApplication)
#include "test_radio_frequency.moc"
