#include "simulation/field_sampler.h"
#include "testing.h"
#include "tracing/equipotentials.h"

using namespace larmor;
using namespace larmor::testing;

/// The expected values are from closed forms, series, and published capacitances.
class TestElectrodes : public QObject {
    Q_OBJECT

    static Scene among(const std::string& walls, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"field=[]", "wall=[" + walls + "]"});
        return protonScene(more);
    }

    static double potentialAt(const Model& model, const Vec3d& point, double time = 0) {
        FieldSampler sampler(model, {&model.potentials.electric, 1});
        sampler.at(point, time);
        return sampler.valueOf(model.potentials.electric);
    }

    static double capacitanceIn(const Model& model) {
        return model.electrodes ? model.electrodes->capacitanceOf(0).value_or(0) : 0;
    }

    static std::string tube(double center, const std::string& voltage) {
        return fmt::format(
            "{{shape='tube', radius=0.01, length=0.08, thickness=2e-4, center=[0, 0, {}], voltage='{}'}},", center,
            voltage);
    }

    static Scene spheres(const char* voltage = "-10 kV") {
        return among(fmt::format("{{shape='sphere', radius=0.02, voltage='{}'}}, {{shape='sphere', radius=0.1, "
                                 "voltage=0, role='container'}}",
                                 voltage),
                     {"source.0={species='deuteron', position=[0.02, 0.04, 0.04]}", "run.duration=2e-7"});
    }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aParticleFallsBetweenSpheres() {
        const Model model = buildModel(spheres());
        LARMOR_NEAR(potentialAt(model, {0.06, 0, 0}), -1666.667, 3.3);
        LARMOR_NEAR(capacitanceIn(model), 2.781625e-12, 1.4e-14);
        // The field is smooth right up to the metal, in every direction.
        ParticleRandom random(1, 0, 0);
        for (int i = 0; i < 200; ++i) {
            const double r = i % 2 == 0 ? 0.02001 : 0.02 + 0.08 * random();
            const Vec3d out = unit(Vec3d{random() - 0.5, random() - 0.5, random() - 0.5});
            LARMOR_NEAR(FieldSampler(model).at(r * out, 0).electric, (-250 / (r * r)) * out, 1.25 / (r * r));
        }
        const ParticleRecord end = recordsAtEnd(spheres())[0];
        LARMOR_NEAR(end.lossTime, 1.354665e-7, 6.7e-10);
        LARMOR_NEAR(model.sources[0].mass * dot(end.state.u, end.state.u) / (2 * constants::elementaryCharge), 8333.333,
                    41);
    }

    void twoTubesMakeALens() {
        const std::string walls = tube(-0.0405, "100") + tube(0.0405, "500") + "{shape='plane', center=[0, 0, 0.045]}";
        const Model model = buildModel(among(walls));
        for (const auto& [z, potential] : {std::pair(-0.01, 128.161), {0.005, 415.1862}, {0.02, 497.3857}})
            LARMOR_NEAR(potentialAt(model, {0, 0, z}), potential, 0.8);
        for (const auto& [height, focus] : {std::pair(1e-4, 0.04907381), {2.5e-3, 0.04789036}}) {
            const auto [x, u] = endOf(among(
                walls, {"run.duration=6e-8", fmt::format("source.0={{species='electron', position=[{}, 0, -0.045], "
                                                         "velocity={{distribution='beam', energy='100 eV'}}}}",
                                                         height)}));
            LARMOR_NEAR(x.z - x.x * u.z / u.x, focus, 0.01 * focus);
            if (height < 1e-3) LARMOR_NEAR(-height * u.z / u.x, 0.0782252, 7.8e-4);
        }
    }

    void aCubeInOpenSpaceIsTheSameAsABoxOrAMesh() {
        const Shell files;
        std::string mesh;
        for (int i = 0; i < 8; ++i)
            mesh += fmt::format("v {} {} {}\n", (i & 1) - 0.5, ((i >> 1) & 1) - 0.5, (i >> 2) - 0.5);
        files.write("cube.obj", mesh + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n");
        for (const std::string& shape : {std::string("shape='box', min=[-0.5, -0.5, -0.5], max=[0.5, 0.5, 0.5]"),
                                         "shape='mesh', path='" + files.pathOf("cube.obj").toStdString() + "'"}) {
            const Model model = buildModel(among("{voltage=1, " + shape + "}", {"source.0.position=[2, 0, 0]"}));
            LARMOR_NEAR(capacitanceIn(model), 7.351036e-11, 3.6e-13);
            LARMOR_NEAR(potentialAt(model, {1, 0, 0}), 0.63405, 0.0031);
            LARMOR_NEAR(potentialAt(model, {0.75, 0.75, 0.75}), 0.51701, 0.0025);
            LARMOR_NEAR(potentialAt(model, {0, 6, 8}), 0.0660678, 3.3e-4);
        }
    }

    void roundRodsHaveTheirMultipoles() {
        std::string walls = "{shape='cylinder', radius=0.016, length=0.064, role='container', voltage=0}";
        for (const auto& [x, y] : {std::pair(8, 0), {-8, 0}, {0, 8}, {0, -8}})
            walls +=
                fmt::format(", {{shape='cylinder', radius=0.004, length=0.06, center=[{}e-3, {}e-3, 0], voltage={}}}",
                            x, y, x != 0 ? 1 : -1);
        const Model model = buildModel(among(walls));
        for (const auto& [n, expected, tolerance] :
             {std::array{2.0, 0.992142, 1e-3}, {6, 0.010417, 3e-4}, {10, -0.00212, 5e-4}}) {
            double sum = 0;
            for (int i = 0; i < 64; ++i) {
                const double angle = i * constants::pi / 32;
                sum +=
                    potentialAt(model, {0.0036 * std::cos(angle), 0.0036 * std::sin(angle), 0}) * std::cos(n * angle);
            }
            LARMOR_NEAR(sum / 32 / std::pow(0.9, n), expected, tolerance);
        }
    }

    void aThinDiscHasItsCapacitance() {
        const Model model = buildModel(
            among("{shape='plane', radius=0.1, normal=[1, 2, 2], voltage=1}", {"source.0.position=[1, 0, 0]"}));
        LARMOR_NEAR(capacitanceIn(model) / constants::vacuumPermittivity, 0.8, 0.002);
        LARMOR_NEAR(potentialAt(model, (0.1 / 3) * Vec3d{1, 2, 2}), 0.5, 0.001);
    }

    void aSphereSeesItsImageInAnEndlessPlane() {
        const Model model =
            buildModel(among("{shape='sphere', radius=1, center=[0, 0, 2], voltage=1}, {shape='plane', voltage=0}",
                             {"source.0.position=[3, 0, 1]"}));
        double sum = 0;
        for (int n = 1; n < 30; ++n) sum += std::sqrt(3.0) / std::sinh(n * std::acosh(2.0));
        LARMOR_NEAR(capacitanceIn(model) / (4 * constants::pi * constants::vacuumPermittivity), sum, 0.002 * sum);
    }

    void idealGridsAccelerateExactly() {
        const Particle<double> end = endOf(
            among("{shape='plane', voltage=1000}, {shape='plane', center=[0, 0, 0.01], voltage=0, action='count'}",
                  {"source.0={species='proton', position=[0, 0, 0.005]}", "run.duration=1e-6"}));
        const double speed = std::sqrt(1000 * constants::elementaryCharge / constants::protonMass);
        LARMOR_NEAR(end.x.z, 0.01 + speed * (1e-6 - 0.01 / speed), 1e-5);
    }

    void particlesReachMetalOfEveryShape() {
        for (const char* shape :
             {"shape='plane', radius=0.5", "shape='box', min=[-0.5, -0.5, -0.5], max=[0.5, 0.5, 0.5]",
              "shape='tube', radius=0.3, length=0.5", "shape='torus', radius=0.3, minor_radius=0.1"}) {
            const Scene scene = among(fmt::format("{{{}, voltage=-1000}}, {{shape='sphere', radius=3}}", shape),
                                      {"run={duration=1e-4}",
                                       "source.0={species='proton', count=200, position={shape='disc', radius=0.6, "
                                       "center=[0, 0, -1]}, velocity={distribution='beam', energy='1 keV'}}"});
            const Model model = buildModel(scene);
            Simulation simulation = start(scene);
            const std::vector<ParticleRecord> first = recordsOf(simulation), last = recordsAt(simulation, 1e-4);
            for (std::size_t i = 0; i < first.size(); ++i) {
                QVERIFY2(last[i].status == Status::Absorbed, shape);
                const double energy =
                    constants::protonMass * dot(last[i].state.u, last[i].state.u) / (2 * constants::elementaryCharge);
                LARMOR_NEAR(energy + potentialAt(model, last[i].state.x), 1000 + potentialAt(model, first[i].state.x),
                            3);
            }
        }
    }

    void aVoltageSolvesNothingAgain() {
        const Model steady = buildModel(spheres()), swinging = buildModel(spheres("600 V + 1200 V*cos(pi*t/(1 us))"));
        QVERIFY(steady.electrodes && swinging.electrodes && steady.electrodes->solved == swinging.electrodes->solved);
        LARMOR_NEAR(potentialAt(swinging, {0.06, 0, 0}, 0), 300, 0.6);
        LARMOR_NEAR(potentialAt(swinging, {0.06, 0, 0}, 1e-6), -100, 0.2);
    }

    void aLongDriftDoesNotCoarsenAGap() {
        const Model model = buildModel(
            among(tube(-0.0405, "100") +
                  "{shape='tube', radius=0.01, length=1, thickness=2e-4, center=[0, 0, 0.5005], voltage=500}"));
        LARMOR_NEAR(potentialAt(model, {0, 0, 0.005}), 415.1862, 0.8);
    }

    void equipotentialsAreSpheres() {
        const larmor::Patch patch{{-0.11, 0, -0.11}, {0.22, 0, 0}, {0, 0, 0.22}};
        const std::vector<FieldLine> lines =
            traceContours(sampleElectrodePotential(buildModel(spheres()), 0, patch, 200), patch, 200, 2500);
        QCOMPARE(lines.size(), 4);
        for (const FieldLine& line : lines) {
            QVERIFY(line.front() == line.back());
            for (const Vec3d& point : line)
                LARMOR_NEAR(std::remainder(250 * (1 / length(point) - 10) - 1250, 2500), 0, 15);
        }
    }

    void sizesThatRoundingWouldLoseAreRefused() {
        for (const char* shape :
             {"shape='sphere', radius={}", "shape='cylinder', role='obstacle', radius={}, length=0.01",
              "shape='cylinder', role='obstacle', radius=0.01, length={}", "shape='plane', radius={}",
              "shape='tube', radius={}, length=0.01, thickness=1e-4",
              "shape='tube', radius=0.01, length=0.01, thickness={}",
              "shape='box', role='obstacle', min=[0, 0, 0], max=[0.01, 0.01, {}]"}) {
            for (const char* size : {"1e-320", "1e-20", "1e20", "1e308"}) {
                const std::string wall = "{" + fmt::format(fmt::runtime(shape), size) + ", voltage=1}";
                LARMOR_CONTAINS(inputErrorOf([&] { buildModel(among(tube(-0.1, "0") + wall)); }), "a factor of 1e9");
            }
        }
        LARMOR_CONTAINS(inputErrorOf([] { buildModel(among(tube(0, "0") + tube(1e20, "1"))); }), "a factor of 1e9");
    }

    void electrodesThatTouchNeedOneVoltage() {
        LARMOR_CONTAINS(inputErrorOf([] { buildModel(among(tube(-0.04, "100") + tube(0.04, "500"))); }), "touch");
        LARMOR_NEAR(potentialAt(buildModel(among(tube(-0.04, "100") + tube(0.04, "100"))), {}), 100, 0.05);
    }
};

LARMOR_TEST(TestElectrodes, QCoreApplication)
#include "test_electrodes.moc"
