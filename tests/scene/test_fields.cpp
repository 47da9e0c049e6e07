#include <random>

#include "scene/field_library.h"
#include "scene/writer.h"
#include "simulation/field_sampler.h"
#include "simulation/field_slopes.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// The fields of a scene, and their derivatives by differences.
class Fields {
public:
    explicit Fields(const Scene& scene) : model_(buildModel(scene)), sampler_(model_) {}
    explicit Fields(const std::string& table) : Fields(unitScene({"field.0={" + table + "}"})) {}

    FieldValue at(const Vec3d& point, double time = 0) { return sampler_.at(point, time); }

    Slopes slopes(Vec3d FieldValue::* part, const Vec3d& point, double time = 0) {
        return Slopes::of([&](const Vec3d& near) { return at(near, time).*part; }, point, h);
    }

    Vec3d rate(Vec3d FieldValue::* part, const Vec3d& point, double time) {
        return (0.5 / h) * (at(point, time + h).*part - at(point, time - h).*part);
    }

    Vec3d curlOfPotential(const Vec3d& point) const {
        const VectorNode& nodes = model_.potentials.vector;
        Evaluator values(model_.field.graph, nodes, model_.parameters);
        const auto potential = [&](const Vec3d& near) {
            values.evaluate(near, 0);
            return Vec3d{values[nodes[0]], values[nodes[1]], values[nodes[2]]};
        };
        // Far from a coil A is a small difference of large terms, so the spacing is wide, and Richardson's rule is
        // used.
        const auto curl = [&](double spacing) { return Slopes::of(potential, point, spacing).curl(); };
        return (4.0 / 3) * curl(20 * h) - (1.0 / 3) * curl(40 * h);
    }

private:
    static constexpr double h = 1e-4;
    Model model_;
    FieldSampler sampler_;
};

constexpr auto electric = &FieldValue::electric;
constexpr auto magnetic = &FieldValue::magnetic;

std::vector<Vec3d> scattered(double size) {
    std::mt19937 random(5);
    std::normal_distribution<double> normal(0, size);
    std::vector<Vec3d> points(40);
    for (Vec3d& point : points) point = {normal(random), normal(random), normal(random)};
    return points;
}

std::string typeOf(const std::string& model) {
    return "type=\"" + model + "\"";
}

void addModels() {
    QTest::addColumn<QString>("table");
    for (const FieldModel& model : fieldLibrary()) QTest::newRow(model.name.c_str()) << asQString(typeOf(model.name));
}

Vec3d magneticInSi(const std::string& fields, const Vec3d& point) {
    return Fields(protonScene({"field=[" + fields + "]"})).at(point).magnetic;
}

}  // namespace

class TestFields : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void noModelHasDivergenceOrBreaksFaradaysLaw_data() { addModels(); }

    void noModelHasDivergenceOrBreaksFaradaysLaw() {
        Fields fields(typeOf(QTest::currentDataTag()));
        constexpr double time = 110;  // as the laser pulse passes
        for (const Vec3d& point : scattered(4)) {
            const Slopes b = fields.slopes(magnetic, point, time);
            const Slopes e = fields.slopes(electric, point, time);
            LARMOR_NEAR(b.divergence(), 0.0, 1e-6 * b.size() + 1e-11);
            LARMOR_NEAR(e.curl(), -1.0 * fields.rate(magnetic, point, time), 1e-6 * e.size() + 1e-11);
        }
    }

    void vacuumFieldsHaveNoCurlAndNoCharge() {
        for (const char* model : {"straight-wire", "current-loop", "helmholtz-pair", "solenoid", "cusp", "dipole",
                                  "x-point", "penning-trap", "paul-trap", "point-charge"}) {
            Fields fields(typeOf(model));
            for (const Vec3d& point : scattered(4)) {
                if (std::hypot(point.x, point.y) < 0.6) continue;  // inside the wire
                const Slopes b = fields.slopes(magnetic, point);
                const Slopes e = fields.slopes(electric, point);
                QVERIFY(b.size() + e.size() > 0);
                LARMOR_NEAR(b.curl(), Vec3d{}, 1e-6 * b.size());
                LARMOR_NEAR(e.divergence(), 0.0, 1e-6 * e.size());
            }
        }
    }

    void currentsAreThoseOfTheDescriptions() {
        const auto current = [](const std::string& table, const Vec3d& point) {
            return Fields(table).slopes(magnetic, point).curl();
        };
        LARMOR_NEAR(current(R"(type="gradient-b", B0=2, L=4)", {1, 2, 3}), (Vec3d{0, -0.5, 0}), 1e-8);
        LARMOR_NEAR(current(R"(type="harris-sheet", B0=3, L=2)", {1, 2, 0}), (Vec3d{0, 1.5, 0}), 1e-8);
        LARMOR_NEAR(current(R"(type="straight-wire", current="4*pi", radius=2)", {1, 0, 3}), (Vec3d{0, 0, 1}), 1e-8);
        LARMOR_NEAR(current(R"(type="circular-tokamak", B0=1, R0=10, q=2)", {10, 0, 0}), (Vec3d{0, -0.1, 0}), 1e-8);
    }

    void paraxialFieldsLoseTheirCurlTowardTheAxis() {
        for (const auto& [model, order] :
             {std::pair("magnetic-mirror", 1), {"parabolic-mirror", 1}, {"quadrupole-magnet", 3}}) {
            Fields fields(typeOf(model));
            const auto curlAt = [&](double r) {
                return length(fields.slopes(magnetic, {0.8 * r, 0.6 * r, 2.3}).curl());
            };
            LARMOR_NEAR(std::log2(curlAt(0.2) / curlAt(0.1)), order, 0.02);
        }
    }

    void aPlaneWaveObeysAmperesLaw() {
        Fields fields(R"(type="plane-wave", ellipticity=0.5, wavelength=3)");
        for (const Vec3d& point : scattered(4)) {
            LARMOR_NEAR(fields.slopes(magnetic, point, 1).curl(), fields.rate(electric, point, 1), 1e-7);
            LARMOR_NEAR(fields.slopes(electric, point, 1).divergence(), 0.0, 1e-9);
        }
    }

    void aLaserPulseObeysItToSecondOrder() {
        const auto residual = [](double waist) {
            Fields fields(fmt::format(R"(type="laser-pulse", E0=1, waist={}, duration=1e6, delay=0)", waist));
            double largest = 0;
            for (const Vec3d& share : scattered(0.5)) {
                const Vec3d point{share.x * waist, share.y * waist, share.z * waist * waist / 2};
                for (const double time : {point.z, point.z + 1.5}) {
                    largest = worseOf(largest, std::abs(fields.slopes(electric, point, time).divergence()));
                    largest = worseOf(largest, length(fields.slopes(magnetic, point, time).curl() -
                                                      fields.rate(electric, point, time)));
                }
            }
            return largest;
        };
        // The angle of diffraction is 2/waist, and what is left over is of its fourth power.
        LARMOR_NEAR(residual(20), 0.0, std::pow(0.1, 3));
        QVERIFY(residual(20) / residual(40) > 8);
        LARMOR_NEAR(Fields(R"(type="laser-pulse", E0=3, waist=200, duration=300, delay=7)").at({}, 7).electric,
                    (Vec3d{3, 0, 0}), 2e-3);
    }

    void coilsGiveTheirKnownFields() {
        const std::string loop = R"({type="current-loop", radius=1, current=1000})";
        LARMOR_NEAR(magneticInSi(loop, {}), (Vec3d{0, 0, 6.283185e-4}), 1e-10);
        LARMOR_NEAR(magneticInSi(R"({type="current-loop", radius=1, current=-1000, rotation=["180 deg", 0, 0]})", {}),
                    (Vec3d{0, 0, 6.283185e-4}), 1e-10);
        LARMOR_NEAR(magneticInSi(loop + R"(, {type="current-loop", radius=2, current=1000})", {}).z, 9.424778e-4,
                    1e-10);
        LARMOR_NEAR(magneticInSi(loop + R"(, {type="current-loop", radius=2, current=-2000})", {}).z, 0.0, 1e-17);
        LARMOR_NEAR(magneticInSi(R"({type="solenoid", B0=2, radius=3, length=8})", {}), (Vec3d{0, 0, 1.6}), 1e-12);
        LARMOR_NEAR(magneticInSi(R"({type="straight-wire", current=1e4})", {2, 0, 0}), (Vec3d{0, 1e-3, 0}), 1e-12);
        LARMOR_NEAR(magneticInSi(R"({type="quadrupole-magnet", gradient=10, length=2})", {0.1, 0, 0}), (Vec3d{0, 1, 0}),
                    1e-12);
    }

    void eachVectorPotentialGivesItsB_data() { addModels(); }

    void eachVectorPotentialGivesItsB() {
        const std::string name = QTest::currentDataTag();
        if (name == "plane-wave") return;  // it has none
        Fields fields(typeOf(name) + ", center=[1, 0, 2], rotation=[0.3, 1, 2]");
        for (const Vec3d& point : scattered(4)) {
            const Vec3d expected = fields.at(point).magnetic;
            LARMOR_NEAR(fields.curlOfPotential(point), expected, 1e-6 * length(expected) + 1e-10);
        }
    }

    void aModelIsTheSameAsAFormulaAndInAKernel_data() { addModels(); }

    void aModelIsTheSameAsAFormulaAndInAKernel() {
        Scene scene =
            unitScene({"field.0={" + typeOf(QTest::currentDataTag()) + ", center=[1, 0, 2], rotation=[0.3, 1, 2]}",
                       R"(source.0.position={shape="gaussian", sigma=3})", "source.0.count=20", "run.dt=0.1",
                       "run.steps=1", "run.precision=float32"});
        Fields fields(scene);
        const Simulation births = start(scene);
        const std::vector<ParticleRecord> kicked = recordsAtEnd(scene);
        scene.fields[0] = asFormula(scene.fields[0], scene);
        Fields typed(readScene(writeScene(scene), "opened.toml"));
        for (Count id = 0; id < 20; ++id) {
            const auto [x, u] = births.birthOf(id).state;
            const auto [e, b, g] = fields.at(x + 0.05 * u, 0.05);
            LARMOR_NEAR(kicked[id].state.u, borisKick<false>(u, {0.05 * e, 0.05 * b}, 0.0), 2e-5);
            LARMOR_NEAR(typed.at(x + 0.05 * u, 0.05).electric, e, 1e-12 * length(e));
            LARMOR_NEAR(typed.at(x + 0.05 * u, 0.05).magnetic, b, 1e-12 * length(b));
        }
    }

    void aModelMovesAndTurns() {
        Fields fields(R"(type="gradient-b", B0=1, L=2, center=[0, 5, 0], rotation=["90 deg", 0, "90 deg"])");
        LARMOR_NEAR(fields.at({7, 6, 9}).magnetic, (Vec3d{1.5, 0, 0}), 1e-14);
    }

    void potentialsAreDifferentiated() {
        for (const char* formula :
             {"x*y^3/z", "sqrt(x)*exp(y*z)", "log(1 + x)^y", "sin(x)*cos(y)*tan(z)", "atan2(x, y) + asin(z/9)",
              "acos(x/9)*atan(y)", "sinh(x)*cosh(y)*tanh(z)", "abs(x - 5)*max(y, z) + min(x, y)", "if(x < 1, y^2, z^2)",
              "erf(x*y)", "ellipk(x/9)*ellipe(y/9)"}) {
            Fields fields(fmt::format(R"(type="formula", phi="{0}", B=["{0}", 0, 0])", formula));
            for (const Vec3d& point : {Vec3d{0.7, 1.3, 0.4}, Vec3d{2.1, 0.6, 1.1}}) {
                const auto [alongX, alongY, alongZ] = fields.slopes(magnetic, point).along;
                const Vec3d gradient{alongX.x, alongY.x, alongZ.x};
                LARMOR_NEAR(fields.at(point).electric, -1.0 * gradient, 1e-6 * length(gradient));
            }
        }
        const FieldValue induced = Fields(R"(type="formula", A=["-y*t", "x*t", 0])").at({1, 2, 3}, 4);
        LARMOR_NEAR(induced.magnetic, (Vec3d{0, 0, 8}), 1e-14);
        LARMOR_NEAR(induced.electric, (Vec3d{2, -1, 0}), 1e-14);
    }

    void curvedCoordinatesGiveCartesianFields() {
        Fields spherical(
            R"(type="formula", coordinates="spherical", B=["-2*cos(theta)/r^3", "-sin(theta)/r^3", 0], phi="1/r")");
        Fields cylindrical(R"(type="formula", coordinates="cylindrical", A=[0, "r/2", 0], E=["r", "r", "z"])");
        Fields dipole(R"(type="dipole", B0=1, R=1)");
        std::vector<Vec3d> points = scattered(2);
        points.push_back({0, 0, 2});
        for (const Vec3d& p : points) {
            LARMOR_NEAR(spherical.at(p).magnetic, dipole.at(p).magnetic, 1e-12);
            LARMOR_NEAR(spherical.at(p).electric, std::pow(length(p), -3) * p, 1e-12);
            LARMOR_NEAR(cylindrical.at(p).magnetic, (Vec3d{0, 0, 1}), 1e-12);
            LARMOR_NEAR(cylindrical.at(p).electric, (Vec3d{p.x - p.y, p.y + p.x, p.z}), 1e-12);
        }
    }

    void fieldsThatCannotBeAreWarnedOf() {
        LARMOR_CONTAINS(warningsOf(unitScene({"field.0.B.2=1 + z/10"})), "B has a divergence");
        LARMOR_CONTAINS(warningsOf(unitScene({"field.0.B.2=1 + t/100"})), "B changes in time without the E");
        QCOMPARE(warningsOf(unitScene({"field.0.B.2=1 + t/100", R"(field.0.E=["y/200", "-x/200", 0])"})), "");
    }

    void wrongSettingsNameTheKey() {
        LARMOR_CONTAINS(inputErrorOf([] { Fields(R"(type="current-loop", radius=0)").at({}); }), "field.0.radius");
        LARMOR_CONTAINS(inputErrorOf([] { Fields(R"(type="current-loop", raduis=1)").at({}); }),
                        "the nearest known one is 'radius'");
        LARMOR_CONTAINS(inputErrorOf([] { magneticInSi(R"({type="dipole", R="1 T"})", {}); }),
                        "field.0.R: expected a length");
    }

    void theManualIsMadeFromTheLibrary() {
        QFile file("docs/field-models.md");
        QVERIFY(file.open(QIODevice::ReadOnly));
        QVERIFY2(file.readAll().toStdString() == fieldLibraryManual(),
                 "run larmor-cli info --models > docs/field-models.md");
    }
};

LARMOR_TEST(TestFields, QCoreApplication)
#include "test_fields.moc"
