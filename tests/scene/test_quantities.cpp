#include <random>

#include "kernel/math/constants.h"
#include "scene/quantities.h"
#include "scene/species.h"
#include "simulation/field_sampler.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// Numbers, units, parameters and species, as physicists type them.
class TestQuantities : public QObject {
    Q_OBJECT

    static double valueOf(const std::string& text, const Dimension& wanted, const std::string& parameters = "") {
        return Quantities(readScene("[parameters]\n" + parameters, "s.toml")).number({text}, wanted);
    }

    static std::string errorOf(const std::string& text, const Dimension& wanted, const std::string& parameters = "") {
        return inputErrorOf([&] { valueOf(text, wanted, parameters); });
    }

    /// At (1, 2, 3) m, of a formula field with that one key.
    static auto fieldOf(const std::string& key, const std::string& parameters = "") {
        const Scene scene = protonScene({"parameters={" + parameters + "}", "field=[{type='formula', " + key + "}]"});
        return FieldSampler(buildModel(scene)).at({1, 2, 3}, 0);
    }

    static constexpr double e = constants::elementaryCharge, c = constants::lightSpeed, u = constants::atomicMass;

private Q_SLOTS:
    void aTextGivesItsValue() {
        namespace d = dimensions;
        for (const auto& [text, wanted, value] :
             std::initializer_list<std::tuple<const char*, Dimension, double>>{{"3*10^4 nT", d::magneticField, 3e-5},
                                                                               {"10^3 G", d::magneticField, 0.1},
                                                                               {"2^-1 mT", d::magneticField, 5e-4},
                                                                               {"1/2 mT", d::magneticField, 5e-4},
                                                                               {"1/2 cm", d::length, 5e-3},
                                                                               {"10^-2 cm", d::length, 1e-4},
                                                                               {"1/2 c", d::speed, c / 2},
                                                                               {"10^8 cm/s", d::speed, 1e6},
                                                                               {"1/10 ns", d::time, 1e-10},
                                                                               {"1/10 ns", d::frequency, 1e8},
                                                                               {"1 kV/2 mm", d::electricField, 5e5},
                                                                               {"5 Gauss", d::magneticField, 5e-4},
                                                                               {"2 Tesla", d::magneticField, 2},
                                                                               {"3 KeV", d::energy, 3e3 * e},
                                                                               {"4 RE", d::length, 4 * 6371e3},
                                                                               {"1 au", d::length, 149597870700.0},
                                                                               {"100 Da", d::mass, 100 * u},
                                                                               {"1e-3 mbar", d::pressure, 0.1},
                                                                               {"2 Pa", d::pressure, 2},
                                                                               {"760 Torr", d::pressure, 101325},
                                                                               {"2 kV / cm", d::electricField, 2e5},
                                                                               {"5 MeV/c", d::momentum, 5e6 * e / c}}) {
            const std::string miss = missOf(valueOf(text, wanted) / value, 1, 1e-14);
            QVERIFY2(miss.empty(), (text + miss).c_str());
        }
    }

    void aUnitNeverBelongsToAnExponentOrToHalfAFraction() {
        std::mt19937 random(15);
        const std::array<std::tuple<const char*, Dimension, double>, 4> units{
            {{"nT", dimensions::magneticField, 1e-9},
             {"kV/cm", dimensions::electricField, 1e5},
             {"µs", dimensions::time, 1e-6},
             {"keV", dimensions::energy, 1e3 * e}}};
        for (int trial = 0; trial < 200; ++trial) {
            const auto& [unit, wanted, size] = units[random() % units.size()];
            const int a = 1 + int(random() % 9), b = 2 + int(random() % 9), n = int(random() % 9) - 4;
            for (const auto& [number, value] : {std::pair(fmt::format("{}*{}^{}", a, b, n), a * std::pow(b, n)),
                                                {fmt::format("{}/{}", a, b), double(a) / b},
                                                {fmt::format("{}/{}^{}", a, b, n), a / std::pow(b, n)}})
                LARMOR_NEAR(valueOf(number + " " + unit, wanted) / size / value, 1, 1e-13);
        }
    }

    void theDimensionChoosesBetweenTwoReadings() {
        LARMOR_NEAR(fieldOf("B=[0, 0, '1 mT * z/2 mm']").magnetic.z, 1.5, 1e-12);
        LARMOR_NEAR(fieldOf("B=[0, 0, '1 T * sin(z/2 mm)']").magnetic.z, std::sin(1500.0), 1e-9);
        LARMOR_NEAR(fieldOf("phi='-1 kV/h*z'", "h='5 mm'").electric.z, 2e5, 1e-6);
        LARMOR_NEAR(valueOf("3 kV/m", dimensions::electricField, "m = '2 u'"), 3e3, 1e-9);
        LARMOR_NEAR(valueOf("36 km/h", dimensions::speed, "h = '5 mm'"), 10, 1e-12);
        const std::string both = errorOf("k", dimensions::length, "k = '1/2 mm'");
        LARMOR_CONTAINS(both, "two readings");
        LARMOR_CONTAINS(both, "(1/2) mm");
        LARMOR_CONTAINS(both, "1/(2 mm)");
    }

    void aWrongDimensionIsRefusedUnlessABareNumberCouldMendIt() {
        LARMOR_CONTAINS(inputErrorOf([] { fieldOf("B=[0, 0, '3 kV/m * x / (1 m)']"); }), "expected a magnetic field");
        LARMOR_NEAR(fieldOf("B=[0, 0, '2 T * x']").magnetic.z, 2, 1e-12);
        LARMOR_NEAR(fieldOf("B=[0, 0, '3 kV/m / 3e8']").magnetic.z, 1e-5, 1e-17);
    }

    void theUsersOwnParameterWins() {
        LARMOR_NEAR(valueOf("2 kV / h", dimensions::electricField, "h = '5 mm'"), 4e5, 1e-6);
        LARMOR_NEAR(valueOf("6 T/Pa", dimensions::magneticField, "Pa = 3"), 2, 1e-12);
        LARMOR_NEAR(valueOf("2*RE", dimensions::length, "RE = '3 m'"), 6, 1e-12);
    }

    void parametersUseEarlierOnes() {
        LARMOR_NEAR(valueOf("field", dimensions::electricField, "gap = '5 mm'\nfield = '1 kV / gap'"), 2e5, 1e-6);
        LARMOR_CONTAINS(errorOf("1", dimensions::none, "b = '2*a'\na = 1"), "only those above it, and a is not");
        LARMOR_CONTAINS(errorOf("1", dimensions::none, "a = 'a + 1'"), "only those above it");
    }

    void aSpeciesHasItsChargeAndMass() {
        // In u, from CODATA and the NIST tables of atomic masses, less or plus their electrons.
        constexpr double electron = 5.48579909e-4;
        for (const auto& [name, charge, mass] :
             std::initializer_list<std::tuple<const char*, int, double>>{{"p", 1, 1.00727647},
                                                                         {"p+", 1, 1.00727647},
                                                                         {"H+", 1, 1.00727647},
                                                                         {"antiproton", -1, 1.00727647},
                                                                         {"e-", -1, electron},
                                                                         {"e+", 1, electron},
                                                                         {"D", 1, 2.01355321},
                                                                         {"T", 1, 3.01550072},
                                                                         {"mu+", 1, 0.11342893},
                                                                         {"H-", -1, 1.00782503 + electron},
                                                                         {"P+", 1, 30.973762 - electron},
                                                                         {"He-3 2+", 2, 3.01602932 - 2 * electron},
                                                                         {"3He2+", 2, 3.01602932 - 2 * electron},
                                                                         {"U238+", 1, 238.0507884 - electron},
                                                                         {"Fe12+", 12, 55.845 - 12 * electron}}) {
            const Species species = findSpecies({name});
            QVERIFY2(std::abs(species.charge / e - charge) < 1e-12 && std::abs(species.mass / u / mass - 1) < 2e-7,
                     name);
        }
        for (const char* isotope : {"He-3", "H-2", "U238"})
            LARMOR_CONTAINS(inputErrorOf([&] { findSpecies({isotope}); }), "needs its charge");
        LARMOR_CONTAINS(inputErrorOf([] { findSpecies({"CO+"}); }), "molecule");
    }

    void aBareChargeOrMassIsWarnedOf() {
        const auto warningsWith = [](const std::string& keys) {
            return warningsOf(protonScene({"source=[{velocity=[1e3, 0, 0], " + keys + "}]"}));
        };
        LARMOR_CONTAINS(warningsWith("charge=1, mass='40 u'"), "so it is 1 C. For an ion, give the charge in e");
        LARMOR_CONTAINS(warningsWith("charge='1 e', mass=40"), "so it is 40 kg");
        QCOMPARE(warningsWith("charge=1.6e-19, mass=6.6e-26"), "");
        QCOMPARE(warningsWith("charge='1 C', mass='40 kg'"), "");
    }

    void aFieldFromAVectorPotentialNeedsNoWarningOfFaraday() {
        QCOMPARE(warningsOf(
                     readScene("field = [{type='laser-pulse'}]\nsource = [{species='electron'}]\nrun.steps = 10", "s")),
                 "");
    }

    void aKeyframeOfNoParameterIsAnError() {
        const auto build = [] { start(protonScene({"keyframe=[{at=0, parameters={Bz='0 nT'}}]"})); };
        LARMOR_CONTAINS(inputErrorOf(build), "no parameter of this name");
    }
};

LARMOR_TEST(TestQuantities, QCoreApplication)
#include "test_quantities.moc"
