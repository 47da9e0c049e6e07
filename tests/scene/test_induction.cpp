#include "formats/file_scenes.h"
#include "scene/field_library.h"
#include "simulation/field_slopes.h"

using namespace larmor;
using namespace larmor::testing;

class TestInduction : public QObject, FileScenes {
    Q_OBJECT

    /// |∇ × E + ∂B/∂t| over |∂B/∂t|, by differences.
    static double faradayMiss(const Scene& scene, const Vec3d& point) {
        const Model model = buildModel(scene);
        FieldSampler sampler(model);
        const Vec3d rate = 1e3 * (sampler.at(point, 0.5005).magnetic - sampler.at(point, 0.4995).magnetic);
        const Slopes slopes = Slopes::of([&](const Vec3d& at) { return sampler.at(at, 0.5).electric; }, point, 1e-5);
        return length(slopes.curl() + rate) / length(rate);
    }

    static Vec3d electricAt(const Scene& scene, const Vec3d& point) {
        return FieldSampler(buildModel(scene)).at(point, 0.5).electric;
    }

    static double electronvoltsOf(const Particle<double>& p, double mass, double inverseC2) {
        return mass * kineticEnergyPerMass(p.u, inverseC2) / constants::elementaryCharge;
    }

private Q_SLOTS:
    void initTestCase() {
        skipUnlessBackendRuns();
        files_.emplace();
    }

    void everyMagnetOfTheLibraryObeysFaradaysLaw() {
        int tried = 0;
        for (const FieldModel& model : fieldLibrary()) {
            for (const FieldModel::Setting& setting : model.settings) {
                if (setting.unit != "T" && setting.unit != "A") continue;
                const Scene scene = unitScene({fmt::format("field=[{{type='{}', {}='1 + t', rotation=[0.2, 0.3, 0]}}]",
                                                           model.name, setting.name)});
                const Vec3d point{0.61, 0.27, 0.19};
                QVERIFY2(faradayMiss(scene, point) < 1e-5, (model.name + " " + setting.name).c_str());
                Scene opened = scene;
                opened.fields[0] = asFormula(scene.fields[0], scene);
                LARMOR_NEAR(electricAt(opened, point), electricAt(scene, point), 1e-12);
                ++tried;
            }
        }
        QVERIFY(tried > 10);
    }

    void everyScaledFileObeysFaradaysLaw() {
        const Settings ramp{"field.0.scale=1 + t", "field.0.center=[0.05, 0, 0]"};
        const std::string cube =
            cubeTable([](const Vec3d& p) { return Vec3d{p.y - p.x * p.z, 0.3 + p.x, 2 + p.z * p.z / 2}; });
        std::string axial = "z,Bz\n", round = "r,z,Br,Bphi,Bz\n";
        for (int k = -20; k <= 20; ++k) {
            const double z = 0.05 * k;
            axial += fmt::format("{},{}\n", z, 1 + z * z);
            for (int i = 0; i <= 20; ++i)
                round += fmt::format("{},{},{},{},{}\n", 0.05 * i, z, -0.05 * i * z, 0.02 * i, 1 + z * z);
        }
        for (const std::string& table : {cube, axial, round})
            LARMOR_NEAR(faradayMiss(withFile(table, ramp), {0.41, 0.27, 0.33}), 0, 2e-3);
        for (const char* name : {"double-null.geqdsk", "modular.coils"}) {
            const Scene scene = protonScene({fmt::format("field=[{{path='builtin:{}', scale='1 + t'}}]", name)});
            const Model model = buildModel(scene);
            const FieldFile& file = *model.files[0].file;
            const MapAxis& r = file.equilibrium ? file.equilibrium->r : file.maps[0].axes[0];
            LARMOR_NEAR(faradayMiss(scene, {(r.first + r.last()) / 2, 0.03, 0.02}), 0, 1e-3);
        }
    }

    void aCylindricalTableInducesUnlessItHasAHole() {
        // B is (0.3, 0, 2), and so E is −B × x/2.
        const auto tableFrom = [&](double inner) {
            std::string table = "r,phi [deg],z,Br,Bphi,Bz\n";
            for (int node = 0; node < 5 * 36 * 5; ++node) {
                const int i = node % 5, j = node / 5 % 36, k = node / 180;
                const double phi = j * constants::pi / 18;
                table += fmt::format("{},{},{},{},{},2\n", inner + 0.25 * i, 10 * j, 0.5 * k - 1, 0.3 * std::cos(phi),
                                     -0.3 * std::sin(phi));
            }
            return withFile(table, {"field.0.scale=1 + t"});
        };
        const Vec3d at{0.41, -0.27, 0.33};
        LARMOR_NEAR(electricAt(tableFrom(0), at), -0.5 * cross(Vec3d{0.3, 0, 2}, at), 1e-5);
        LARMOR_CONTAINS(errorOf(tableFrom(1)), "Set induced = false");
    }

    void aScaledTableSaysWhatItAssumes() {
        const Scene scene =
            withFile(cubeTable([](const Vec3d& /*p*/) { return Vec3d{0, 0, 2}; }), {"field.0.scale=1 + t"});
        LARMOR_NEAR(electricAt(scene, {0.5, 0, 0.3}), (Vec3d{0, -0.5, 0}), 1e-12);
        LARMOR_CONTAINS(linesOf(buildModel(scene).files[0].file->report).back(), "circle the point (0, 0, 0)");
    }

    void itIsNeverCountedTwice() {
        const auto electricWith = [](const std::string& more) {
            return electricAt(unitScene({"field=[{type='uniform', B=[0, 0, '1 + t^2']" + more + "}]"}), {2, 0, 0});
        };
        LARMOR_NEAR(electricWith(""), (Vec3d{0, -1, 0}), 1e-12);
        LARMOR_NEAR(electricWith(", induced=false"), Vec3d{}, 0);
        LARMOR_NEAR(electricWith("}, {type='formula', E=['y*t', '-x*t', 0]"), (Vec3d{0, -1, 0}), 1e-12);
        LARMOR_NEAR(electricWith("}, {type='formula', E=[0, '-2*x*t', 0]"), (Vec3d{0, -2, 0}), 1e-12);
        // These have their own reasons.
        LARMOR_NEAR(electricWith("}, {type='formula', E=['x*t', 0, 0]"), (Vec3d{1, -1, 0}), 1e-12);
        LARMOR_NEAR(electricWith("}, {type='formula', B=[0, 0, 't^2'], E=['y*t', '-x*t', 0]"), (Vec3d{0, -2, 0}),
                    1e-12);
        LARMOR_NEAR(electricAt(unitScene({"field=[{type='formula', B=[0, 0, '1 + t']}]"}), {2, 0, 0}), Vec3d{}, 0);
    }

    void aGrowingFieldKeepsTheMagneticMoment() {
        // B grows fourfold in some 100 turns, so the energy does too, and the radius halves.
        const Particle<double> end =
            endOf(protonScene({"field=[{type='uniform', B=[0, 0, '0.1 T*(1 + t/(10 us))']}]", "run.dt=auto",
                               "run.duration=30 us", "source.0.position=[0.04569395, 0, 0]",
                               "source.0.velocity={distribution='beam', energy='1 keV', direction=[0, -1, 0]}"}));
        LARMOR_NEAR(electronvoltsOf(end, 1.67262192595e-27, 0), 4000, 4);
        LARMOR_NEAR(length(end.x), 0.04569395 / 2, 2e-4);
    }

    void aBetatronKeepsItsRadius() {
        // With twice the orbit's field inside it, p = e B r at every moment.
        const double mass = 9.1093837139e-31, inverseC2 = 1 / (constants::lightSpeed * constants::lightSpeed);
        const char* potential = "(0.002 + 5e4*t)*0.5*((2*r)^0.4 + 0.2/r)/1.4";
        const auto speedFor = [&](double field) { return constants::elementaryCharge * field * 0.5 / mass; };
        const Particle<double> end = endOf(protonScene(
            {fmt::format("field=[{{type='formula', coordinates='cylindrical', A=[0, '{}', 0]}}]", potential),
             "run.dt=auto", "run.duration=1 us", "run.relativistic=true", "source.0.species=electron",
             "source.0.position=[0.5, 0, 0]",
             fmt::format("source.0.velocity=[0, {}, 0]", velocity(Vec3d{0, speedFor(0.002), 0}, inverseC2).y)}));
        LARMOR_NEAR(length(end.u) / speedFor(0.052), 1, 1e-3);
        LARMOR_NEAR(length(end.x), 0.5, 5e-4);
    }
};

LARMOR_TEST(TestInduction, QCoreApplication)
#include "test_induction.moc"
