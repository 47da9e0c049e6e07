#include <random>

#include "formats/file_scenes.h"
#include "maps/spline.h"
#include "scene/loader.h"
#include "scene/writer.h"

using namespace larmor;
using namespace larmor::testing;

/// Fields on grids, as a scene uses them.
class TestMaps : public QObject, FileScenes {
    Q_OBJECT

    static std::string emptyCube() {
        return cubeTable([](const Vec3d& /*at*/) { return Vec3d{1e-9, 0, 0}; });
    }

private Q_SLOTS:
    void initTestCase() {
        skipUnlessBackendRuns();
        files_.emplace();
    }

    void aSplineIsExactForCubicsEvenBesideAMissingNode() {
        std::mt19937 random(5);
        std::uniform_real_distribution<double> share;
        for (int trial = 0; trial < 30; ++trial) {
            const Vec3d a{share(random), share(random), share(random)};
            const auto cubic = [&](const Vec3d& p) { return Vec3d{std::pow(dot(a, p) - 2, 3), p.x * p.y * p.z, 1}; };
            Grid grid{1 + trial % 3};
            for (int axis = 0; axis < grid.rank; ++axis) grid.nodes[axis] = 9 + int(random() % 4);
            for (int k = 0; k < grid.nodes[2]; ++k) {
                for (int j = 0; j < grid.nodes[1]; ++j) {
                    for (int i = 0; i < grid.nodes[0]; ++i)
                        grid.values.push_back(i == 4 && j + k == 0 && trial % 2 == 1
                                                  ? notANumber<double>()
                                                  : cubic({1.0 * i, 1.0 * j, 1.0 * k}));
                }
            }
            const GridLookup spline{std::make_shared<Grid>(splineThrough(grid))};
            const Vec3d p{6 + (grid.nodes[0] - 7) * share(random), (grid.nodes[1] - 1) * share(random),
                          (grid.nodes[2] - 1) * share(random)};
            LARMOR_NEAR(spline.at(p), cubic(p), 1e-9);
            for (int i = 0; i < grid.rank; ++i) {
                Orders orders{};
                ++orders[i];
                LARMOR_NEAR(spline.at(p, orders).x, 3 * channelOf(a, i) * std::pow(dot(a, p) - 2, 2), 1e-9);
                const int j = int(random() % grid.rank);
                ++orders[j];
                LARMOR_NEAR(spline.at(p, orders).x, 6 * channelOf(a, i) * channelOf(a, j) * (dot(a, p) - 2), 1e-9);
            }
            FieldMap map{.grid = std::make_shared<Grid>(grid)};
            for (int axis = 0; axis < grid.rank; ++axis) map.axes.push_back({Coordinate(axis), 0, 1, grid.nodes[axis]});
            QCOMPARE(std::isnan(cubicOf(map).at({4.5, 0, 0}).x), trial % 2 == 1);
            QVERIFY(std::isnan(spline.at({-0.01, 0, 0}).x));
        }
    }

    void aLinearMapIsASumOfTents() {
        std::mt19937 random(9);
        std::uniform_real_distribution<double> share(-1, 1);
        Grid grid{3, {4, 5, 3}};
        for (int i = 0; i < 60; ++i) grid.values.push_back({share(random), share(random), share(random)});
        const auto tents = [&](const Vec3d& p) {
            const auto tent = [](double at, int node) { return std::max(0.0, 1 - std::abs(at - node)); };
            Vec3d sum{};
            for (int i = 0; i < 60; ++i)
                sum = sum + tent(p.x, i % 4) * tent(p.y, i / 4 % 5) * tent(p.z, i / 20) * grid.values[i];
            return sum;
        };
        const GridLookup lookup{std::make_shared<Grid>(grid)};
        Vec3d p{1, 2, 1};
        for (int step = 0; step < 5000; ++step) {
            const Vec3d next = p + (step % 7 == 0 ? 2 : 0.3) * Vec3d{share(random), share(random), share(random)};
            const Vec3d found = lookup.at(next);
            const double beyond =
                std::max({std::abs(next.x - 1.5) - 1.5, std::abs(next.y - 2) - 2, std::abs(next.z - 1) - 1});
            if (beyond > 2e-3) QVERIFY(std::isnan(found.x));
            if (beyond <= 0) LARMOR_NEAR(found, tents(p = next), 1e-12);
        }
    }

    void aKernelDifferentiatesAMapTwice() {
        for (const bool cubic : {false, true}) {
            // Both kinds of map hold f = xyz exactly, and the spline x³ too. E is (∂f/∂x, ∂²f/∂x², ∂²f/∂y∂z).
            Grid grid{3, {6, 6, 6}};
            for (int i = 0; i < 216; ++i) {
                const Vec3d p = 0.5 * convert<double>(Vec3<int>{i % 6, i / 6 % 6, i / 36});
                grid.values.push_back({0, p.x * p.y * p.z + (cubic ? p.x * p.x * p.x : 0), 0});
            }
            FieldGraph field;
            Graph& graph = field.graph;
            const auto inCells = [&](NodeId axis) { return (2 * Symbol{graph, axis}).id; };
            const NodeId f = graph.sample({std::make_shared<Grid>(cubic ? splineThrough(grid) : grid)},
                                          {inCells(Graph::x), inCells(Graph::y), inCells(Graph::z)}, {1});
            const VectorNode slope = gradient(graph, f);
            field.components = {slope[0], differentiate(graph, slope[0], Graph::x),
                                differentiate(graph, slope[1], Graph::z)};
            LARMOR_CONTAINS(inputErrorOf([&] { differentiate(graph, field.components[1], Graph::x); }),
                            "first and second");

            // From rest, one step of 1 with q/m = 1 leaves u = E.
            const Vec3d p{0.7, 1.3, 2.2};
            Simulation simulation =
                start(unitScene({"source.0.position=[0.7, 1.3, 2.2]", "source.0.velocity=[0, 0, 0]"}));
            const Program program(field, 0);
            const ProgramCoefficients coefficients(program, {}, {1, 1, 1});
            simulation.backend().prepare({.field = program.code(), .float64 = true}, {}, KernelWait::Always);
            simulation.backend().push(
                simulation.store(),
                {.range = {0, 1}, .steps = 1, .dt = 1, .lengthScale = 1, .fixed = coefficients.fixed()});
            LARMOR_NEAR(recordsOf(simulation)[0].state.u,
                        (Vec3d{p.y * p.z + (cubic ? 3 * p.x * p.x : 0), cubic ? 6 * p.x : 0, p.x}), 1e-11);
        }
    }

    void aHardEdgeDoesNotRingAndKeepsItsIntegral() {
        std::mt19937 random(5);
        for (int trial = 0; trial < 50; ++trial) {
            const int first = 4 + int(random() % 8), end = first + 1 + int(random() % 8);
            Grid grid{1, {24, 1, 1}, std::vector<Vec3d>(24)};
            for (int i = 0; i < 24; ++i)
                grid.values[i] = {double(i >= first && i < end), double(std::max(first - i, 0)), 1};
            const FieldMap map = cubicOf({.axes = {{Coordinate::X, 0, 1, 24}}, .grid = std::make_shared<Grid>(grid)});
            double integral = 0;
            for (int i = 0; i < 2300; ++i) {
                const Vec3d value = map.at({0.01 * (i + 0.5), 0, 0});
                QVERIFY(value.x > -1e-14 && value.x < 1 + 1e-14 && value.y > -1e-14);
                integral += 0.01 * value.x;
            }
            LARMOR_NEAR(integral, end - first, 1e-9);
        }
    }

    void cubicAndLinearMapsCoverTheSamePoints() {
        std::mt19937 random(6);
        std::uniform_real_distribution<double> along(-0.5, 8.5);
        Grid grid{3, {9, 9, 9}, std::vector<Vec3d>(729, {1, 2, 3})};
        for (Vec3d& node : grid.values) node = random() % 12 == 0 ? notANumber<double>() : node;
        const FieldMap linear{.axes = {{Coordinate::X, 0, 1, 9}, {Coordinate::Y, 0, 1, 9}, {Coordinate::Z, 0, 1, 9}},
                              .grid = std::make_shared<Grid>(grid)};
        const FieldMap cubic = cubicOf(linear);
        int covered = 0;
        for (int i = 0; i < 3000; ++i) {
            const Vec3d point{along(random), along(random), along(random)};
            QCOMPARE(std::isnan(cubic.at(point).x), std::isnan(linear.at(point).x));
            if (std::isnan(linear.at(point).x)) continue;
            LARMOR_NEAR(cubic.at(point), (Vec3d{1, 2, 3}), 1e-12);
            ++covered;
        }
        QVERIFY(covered > 500 && covered < 2000);
    }

    void aMapGivesTheOrbitOfItsFormula_data() {
        QTest::addColumn<bool>("cubic");
        QTest::addColumn<bool>("single");
        QTest::addColumn<bool>("walled");
        for (int i = 0; i < 8; ++i) QTest::addRow("%d", i) << bool(i & 1) << bool(i & 2) << bool(i & 4);
    }

    void aMapGivesTheOrbitOfItsFormula() {
        QFETCH(bool, cubic);
        QFETCH(bool, single);
        QFETCH(bool, walled);
        const Settings common{"field.0.center=[0.1, -0.05, 0.02]",
                              "field.0.rotation=['20 deg', '-35 deg', '50 deg']",
                              "source.0.velocity=[0.3, 0.2, -0.1]",
                              "run.dt=0.01",
                              "run.steps=150",
                              walled ? "wall=[{shape='sphere', radius=5}]" : "wall=[]"};
        Settings typed = common, mapped = common;
        // A zigzag with a kink at every node is exact only in the right cell.
        const auto zigzag = [](double at) { return std::abs(10 * at - 2 * std::floor(5 * at) - 1); };
        typed.push_back(fmt::format(
            "field.0.B=['(1+t)*(2 + y - x*z)', '(1+t)*(3*x - 1)', '(1+t)*(1 + x*y*z + {})']",
            cubic ? "y^3" : "abs(10*x - 2*floor(5*x) - 1)*abs(10*y - 2*floor(5*y) - 1)*abs(10*z - 2*floor(5*z) - 1)"));
        mapped.insert(mapped.end(), {"field.0.scale=1+t", "field.0.induced=false",
                                     cubic ? "field.0.interpolation=Cubic" : "field.0.interpolation=linear",
                                     single ? "run.precision=float32" : "run.precision=float64"});
        const std::string table = cubeTable(
            [&](const Vec3d& p) {
                return Vec3d{2 + p.y - p.x * p.z, 3 * p.x - 1,
                             1 + p.x * p.y * p.z + (cubic ? p.y * p.y * p.y : zigzag(p.x) * zigzag(p.y) * zigzag(p.z))};
            },
            21);
        const Particle<double> expected = endOf(unitScene(typed)), found = endOf(withFile(table, mapped));
        LARMOR_NEAR(found.x, expected.x, single ? 5e-6 : 1e-13);
        LARMOR_NEAR(found.u, expected.u, single ? 5e-6 : 1e-13);
    }

    void anAxisymmetricMapAddsToOtherFieldsAndHoldsOnItsAxis() {
        std::string table = "r;z;Br;Bphi;Bz;Ez\n";
        for (const int r : {0, 1, 2}) {
            for (const int z : {-1, 0, 2}) table += fmt::format("{};{};{};{};{};{}\n", r, z, -r, 3 * r, 1 + 2 * z, z);
        }
        const Settings common{"source.0.velocity=[0.3, 0.2, 0.1]", "run.dt=0.01", "run.steps=100"};
        Scene mapped = withFile(table, common), typed = unitScene(common);
        mapped.fields.push_back(typed.fields[0]);
        typed.fields.push_back(
            unitScene({"field.0.B=['-x - 3*y', '3*x - y', '1 + 2*z']", "field.0.E=[0, 0, 'z']"}).fields[0]);
        LARMOR_NEAR(magneticAt(mapped, {0, 0, 0.5}), (Vec3d{0, 0, 3}), 1e-12);
        LARMOR_NEAR(endOf(mapped).u, endOf(typed).u, 1e-13);
    }

    void onlyATypedFieldsDivergenceIsWarnedOf() {
        const Settings small{"source.0.velocity=[0.1, 0, 0.01]", "run.dt=0.1", "run.steps=100"};
        Scene scene = withFile(cubeTable([](const Vec3d& at) { return Vec3d{0, 0, 1 + at.z / 2}; }), small);
        QCOMPARE(warningsOf(scene), "");
        scene.fields.push_back(unitScene({"field.0.B.2=z/10"}).fields[0]);
        LARMOR_CONTAINS(warningsOf(scene), "B has a divergence");
    }

    void aParticleThatLeavesIsLostOrSeesNothing() {
        for (const char* walls : {"wall=[]", "wall=[{shape='sphere', radius=9}]"}) {
            Settings settings{"run.dt=0.03", "run.steps=100", "source.0.count=300", walls,
                              "source.0.position={shape='box', min=[-0.9, 0, 0], max=[0.9, 0, 0]}"};
            Simulation simulation = start(withFile(emptyCube(), settings));
            simulation.advance(30);  // the rest begins with some lost
            simulation.advance(70);
            QCOMPARE(simulation.counters().losses.offMap, 300U);
            QCOMPARE(simulation.warnings(), Settings());
            for (Count id = 0; const ParticleRecord& record : recordsOf(simulation)) {
                QCOMPARE(record.status, Status::OffMap);
                LARMOR_NEAR(record.state.x.x, 1.0, 0.016);
                LARMOR_NEAR(record.state.x.x, simulation.birthOf(id++).state.x.x + record.lossTime, 1e-12);
            }
            settings.emplace_back("field.0.outside=zero");
            QVERIFY(recordsAtEnd(withFile(emptyCube(), settings))[0].state.x.x > 2);
        }
        Simulation again = start(withFile(emptyCube(), {"run.dt=0.3", "source.0.respawn=true"}));
        again.advance(31);  // a life is three steps inside, and the next begins where they end
        QCOMPARE(again.counters().respawned, 10U);
        QCOMPARE(again.counters().respawnedOffMap, 10U);
        LARMOR_NEAR(recordsOf(again)[0].state.x.x, 0.3, 1e-12);
        LARMOR_CONTAINS(warningsOf(withFile(emptyCube(), {"source.0.position=[3, 0, 0]"})), "starts off a field's map");
    }

    void aSavedSceneTravelsWithItsFileAndSeesItChange() {
        const Scene scene = withFile(emptyCube(), {"field.0.columns=['x', 'y', 'z', 'Bx', 'By', 'Bz']",
                                                   "field.0.length_unit=mm", "field.0.visible=false"});
        QVERIFY(readScene(writeScene(scene), "again") == scene);
        saveScene(scene, files_->pathOf("s.toml").toStdString());
        const Shell elsewhere;
        elsewhere.write("s.toml", files_->read("s.toml").toStdString());
        const Scene moved = loadScene(elsewhere.pathOf("s.toml").toStdString());
        LARMOR_CONTAINS(errorOf(moved),
                        "field.0.path: " + elsewhere.pathOf(QString::number(written_)) + ": cannot read");
        for (const double strength : {2.0, 30.0}) {
            elsewhere.write(QString::number(written_),
                            cubeTable([&](const Vec3d& /*at*/) { return Vec3d{0, strength, 0}; }));
            LARMOR_NEAR(magneticAt(moved, {1e-3, 0, 0}).y, strength, 1e-12);
        }
    }

    void realFilesGiveTheirCheckValues_data() {
        QTest::addColumn<QList<double>>("point");
        QTest::addColumn<int>("component");
        QTest::addColumn<double>("expected");
        const auto row = [](const char* name, const QList<double>& point, int component, double expected) {
            QTest::addRow("%s %d", name, component) << point << component << expected;
        };
        const auto tokamak = [&](const char* name, double r, double z, double toroidal, double outer, double vertical) {
            row(name, {r, 0, z}, 1, toroidal);
            row(name, {outer, 0, z}, 2, vertical);
        };
        tokamak("diiid_efit_g145419.02100", 1.7461, -0.0088, -1.8327, 2.006, -0.3126);
        tokamak("diiid_efit_g184833.03600", 1.7636, -0.0258, -1.9945, 2.015, 0.2087);
        tokamak("sparc_freegs_dn.geqdsk", 1.8903, 0, 12.4926, 2.155, -2.4539);
        tokamak("sparc_chease.geqdsk", 1.8766, 0, 12.6986, 2.149, -2.3081);
        tokamak("compassu_fiesta_baseline.eqdsk", 0.9087, 0.0147, 5.2151, 1.036, -1.1124);
        tokamak("tcv_spider_g44826.8000", 0.8883, 0.3667, 1.4597, 0.993, -0.2145);
        row("coils.NCSX", {1.6, 0, 0}, 1, 1.55241);
        row("coils.NCSX", {1.6, 0, 0}, 2, 0.23561);
        row("coils.cth_like", {0.75, 0, 0}, 0, 0);  // by stellarator symmetry
        row("comsol_layout_emphatic_measured_5mm.txt", {0, 0, 0}, 1, -0.76663);
        row("example-femm-thetaMode.h5", {0, 0, 2.5}, 2, 1.487675e-3);
        row("plasmapy_data00000255.h5", {0, 0, 2e-5}, 2, 0);  // it has only E
        row("solenoid.h5", {0, 0, 0}, 2, 1);
    }

    void realFilesGiveTheirCheckValues() {
        QFETCH(QList<double>, point);
        QFETCH(int, component);
        QFETCH(double, expected);
        const QString path = asQString(samplePath(QString(QTest::currentDataTag()).split(' ').first()));
        if (path.isEmpty()) QSKIP("the files of other programs are not here");
        const Scene scene = loadScene(path.toStdString());
        const Vec3d b = magneticAt(scene, {point[0], point[1], point[2]});
        LARMOR_NEAR((std::array{b.x, b.y, b.z}[component]), expected, 1e-3 * std::abs(expected) + 1e-9);
        Simulation simulation = start(scene);
        simulation.advance(20);
        QCOMPARE(simulation.lost(), 0);
        QCOMPARE(simulation.warnings(), Settings());
    }
};

LARMOR_TEST(TestMaps, QCoreApplication)
#include "test_maps.moc"
