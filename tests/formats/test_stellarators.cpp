#include <fmt/ranges.h>
#include <random>

#include "formats/file_scenes.h"
#include "formats/netcdf_fixtures.h"
#include "scene/loader.h"
#include "scene/writer.h"
#include "simulation/field_slopes.h"
#include "support/resources.h"

using namespace larmor;
using namespace larmor::testing;

/// VMEC equilibria and mgrid tables, as a scene uses them.
class TestStellarators : public QObject, FileScenes {
    Q_OBJECT

    /// A scene's B and s, on the host.
    struct Gauge {
        explicit Gauge(const Scene& scene) : model(buildModel(scene)) {}

        Vec3d field(const Vec3d& at) { return sampler.at(at, 0).magnetic; }
        double flux(const Vec3d& at) {
            sampler.at(at, 0);
            return sampler.valueOf(placed.psi);
        }

        Model model;
        const PlacedFile& placed = *firstEquilibrium(model.files);
        FieldSampler sampler{model, std::array{placed.psi}};
    };

    static std::string fieldOf(const std::string& path, const std::string& keys = "") {
        return "{path='" + path + "'" + (keys.empty() ? "" : ", " + keys) + "}";
    }
    static Scene sceneOf(const std::vector<std::string>& fields, Settings settings = {}) {
        settings.insert(settings.begin(), fmt::format("field=[{}]", fmt::join(fields, ", ")));
        return protonScene(settings);
    }
    static std::string reportOf(const Scene& scene) {
        return fmt::format("{}", fmt::join(linesOf(buildModel(scene).files.front().file->report), "\n"));
    }

    /// A hoop of 100 MA and a radius of 100 m.
    std::string hoop(const std::string& keys = "") {
        return fieldOf(file("coils.hoop", "periods 1\nbegin filament\nmirror NIL\n100 0 0 1e8 1 hoop\nend\n"),
                       "r=[1, 6], z=[-2, 2], nodes=[8, 4, 8]" + keys);
    }
    /// Near its centre, to second order in the distance.
    static Vec3d hoopField(const Vec3d& at) {
        const Vec3d bend{1.5 * at.x * at.z, 1.5 * at.y * at.z, 0.75 * (at.x * at.x + at.y * at.y) - 1.5 * at.z * at.z};
        return constants::vacuumPermeability * 1e8 / 200 * (Vec3d{0, 0, 1} + 1e-4 * bend);
    }

    double angle() { return std::uniform_real_distribution(0.0, 2 * constants::pi)(random_); }
    Vec3d somewhereOn(const TurningEllipse& plasma, double s) {
        const double theta = angle();
        return plasma.pointAt(s, theta, angle());
    }

    std::mt19937 random_{1};
    const TurningEllipse plasma_;
    std::string wout_;

private Q_SLOTS:
    void initTestCase() {
        skipUnlessBackendRuns();
        files_.emplace();
        wout_ = file("wout.nc", netCdfBytes(plasma_.contents()));
    }

    void theMapsMatchTheClosedFormFromTheAxisToTheEdge() {
        const TurningEllipse lopsided{.turn = 0.3, .lift = 0.25};
        for (const auto& [plasma, path] :
             {std::pair(plasma_, wout_), {lopsided, file("wout4.nc", netCdfBytes(lopsided.contents(), NC_NETCDF4))}}) {
            Gauge gauge(sceneOf({fieldOf(path)}));
            const Stellarator& read = *gauge.placed.file->stellarator;
            QCOMPARE(read.periods, 3);
            QVERIFY(read.field.grid->values.size() < 700'000 && !read.field.coverage);
            const double area = constants::pi * (0.5 * 0.5 - 0.15 * 0.15);
            LARMOR_NEAR(read.volume, 2 * constants::pi * 3 * area, 1e-9);
            for (int i = 0; i <= 500; ++i) {
                const double s = std::pow(i / 500.0, 2), theta = angle(), phi = angle();
                const Vec3d at = plasma.pointAt(s, theta, phi);
                LARMOR_NEAR(read.pointAt(s, theta, phi), at, 1e-12);
                LARMOR_NEAR(gauge.field(at), plasma.field(at), 3e-5);  // of 3 T
                LARMOR_NEAR(gauge.flux(at), s, 1e-4);
            }
        }
    }

    void theGradientOfBHoldsOnTheAxisAndAtTheEdge() {
        Gauge gauge(sceneOf({fieldOf(wout_)}));
        for (int i = 0; i < 300; ++i) {
            const Vec3d at = somewhereOn(plasma_, 0.5 * (i % 3));
            for (const Vec3d& step : {Vec3d{1e-5, 0, 0}, Vec3d{0, 1e-5, 0}, Vec3d{0, 0, 1e-5}}) {
                LARMOR_NEAR(5e4 * (gauge.field(at + step) - gauge.field(at - step)),
                            5e4 * (plasma_.field(at + step) - plasma_.field(at - step)), 3e-3);  // of 3 T/m
            }
        }
    }

    void beyondTheEdgeBGoesOnALittleAndTheFluxEverywhere() {
        Gauge gauge(sceneOf({fieldOf(wout_)}));
        for (int i = 0; i < 300; ++i) {
            const Vec3d near = somewhereOn(plasma_, 1.15);
            LARMOR_NEAR(gauge.field(near), plasma_.field(near), 1e-3);
            LARMOR_NEAR(gauge.flux(near), 1.15, 3e-3);
            const Vec3d far = somewhereOn(plasma_, 2.5 + i * i / 100.0);
            QVERIFY(gauge.flux(far) > 1.1 && std::isfinite(gauge.flux(far)));
            QVERIFY(std::isnan(gauge.field(far).x) && gauge.sampler.wasOffMap());
        }
    }

    void aSlowParticleFollowsItsFieldLine() {
        const Vec3d from = plasma_.pointAt(0.5, 1, 0);
        const Particle<double> end =
            endOf(sceneOf({fieldOf(wout_)},
                          {fmt::format("source.0.position=[{}, {}, {}]", from.x, from.y, from.z), "run.duration=4e-5",
                           "source.0.velocity={distribution='pitch', energy='50 eV', pitch='0 deg'}"}));
        const double phi = std::atan2(end.x.y, end.x.x);
        QVERIFY(phi > 1);
        LARMOR_NEAR(end.x, plasma_.pointAt(0.5, 1 + TurningEllipse::iota * phi, phi), 1e-3);
    }

    void aFluxSourceFillsItsShellByVolume() {
        constexpr double count = 20'000;
        const auto bornIn = [&](const std::string& keys) {
            Simulation simulation =
                start(sceneOf({fieldOf(wout_, "center=[0, 0, 7]")},
                              {"source.0.count=20000", "source.0.position={shape='flux', " + keys + "}"}));
            std::vector<ParticleRecord> records = recordsOf(simulation);
            for (ParticleRecord& record : records) record.state.x.z -= 7;
            return records;
        };
        const auto flux = [&](const ParticleRecord& record) { return norm(plasma_.labelAt(record.state.x)); };
        const std::vector<ParticleRecord> shell = bornIn("psi=0.5");
        for (const ParticleRecord& record : shell) LARMOR_NEAR(flux(record), 0.5, 0.0021);
        // The volume goes as r, so the mean distance outward from the axis is its mean square over the major radius.
        const double meanSquare = 0.5 * (0.5 * 0.5 + 0.15 * 0.15) / 2;
        const auto outward = [&](const ParticleRecord& record) {
            const Vec3d& at = record.state.x;
            return std::hypot(at.x, at.y) - plasma_.axisAt(std::atan2(at.y, at.x)).real();
        };
        LARMOR_NEAR(meanOf(shell, outward), meanSquare / 3, 4 * std::sqrt(meanSquare / count));
        // The volume within a surface goes as s.
        LARMOR_NEAR(meanOf(bornIn("psi=[0, 1], density='1 - psi'"), flux), 1.0 / 3, 4 * std::sqrt(1 / 18.0 / count));
        LARMOR_CONTAINS(errorOf(protonScene({"source.0.position={shape='flux', psi=0.5}"})), "or a VMEC wout file");
        LARMOR_CONTAINS(errorOf(sceneOf({fieldOf(wout_)}, {"wall=[{shape='limiter'}]"})), "has no limiter");
    }

    void aFluxSourceTurnsWithItsFieldAndTakesItsPitchFromIt() {
        Simulation simulation =
            start(sceneOf({fieldOf(wout_, "rotation=['90 deg', 0, 0]")},
                          {"source.0.count=200", "source.0.position={shape='flux', psi=0.3}",
                           "source.0.velocity={distribution='pitch', energy='1 keV', pitch='0 deg'}"}));
        const auto own = [](const Vec3d& v) { return Vec3d{v.x, v.z, -v.y}; };
        for (Count id = 0; const ParticleRecord& record : recordsOf(simulation)) {
            LARMOR_NEAR(norm(plasma_.labelAt(own(record.state.x))), 0.3, 0.0021);
            LARMOR_NEAR(unit(own(record.state.u)), unit(plasma_.field(own(record.state.x))), 1e-5);
            LARMOR_NEAR(simulation.birthOf(id++).state.x, record.state.x, 1e-5);
        }
    }

    void coilsServeOnlyOutsideThePlasma() {
        const std::string coils = hoop();
        for (const Scene& scene : {sceneOf({fieldOf(wout_), coils}), sceneOf({coils, fieldOf(wout_)})}) {
            Gauge gauge(scene);
            QCOMPARE(gauge.model.files.front().field, 0U);
            LARMOR_CONTAINS(fmt::format("{}", fmt::join(linesOf(gauge.placed.file->report), "")), "they are not added");
            for (const double s : {0.0, 0.99, 1.01, 2.0, 6.0}) {
                const Vec3d at = somewhereOn(plasma_, s);
                LARMOR_NEAR(gauge.field(at), s < 1 ? plasma_.field(at) : hoopField(at), 2e-4);
                QVERIFY(!gauge.sampler.wasOffMap());
            }
        }
        const Vec3d at = somewhereOn(plasma_, 0.5);
        LARMOR_NEAR(magneticAt(sceneOf({fieldOf(wout_), hoop(", in_plasma='added'")}), at),
                    plasma_.field(at) + hoopField(at), 2e-4);
    }

    void aParticleOutsideThePlasmaIsNotOffTheMap() {
        const Settings settings{"source.0.position=[5, 0, 0]", "source.0.velocity=[1e6, 0, 0]", "run.duration=2e-7"};
        QCOMPARE(recordsAtEnd(sceneOf({fieldOf(wout_)}, settings))[0].status, Status::OffMap);
        const ParticleRecord end = recordsAtEnd(sceneOf({fieldOf(wout_), hoop()}, settings))[0];
        QCOMPARE(end.status, Status::Alive);
        const double turned = constants::elementaryCharge / constants::protonMass * hoopField({5, 0, 0}).z * 2e-7;
        LARMOR_NEAR(end.state.u, (1e6 * Vec3d{std::cos(turned), -std::sin(turned), 0}), 2e4);
    }

    void aDroppedWoutStartsAnAlphaStudy() {
        const Scene scene = loadScene(wout_, {"source.0.count=50"});
        LARMOR_CONTAINS(writeScene(scene), "guiding-centre");
        QCOMPARE(asQString(scene.walls.at(0).shape.kind), "plasma-edge");
        LARMOR_CONTAINS(scene.guide, "too small");
        Simulation simulation = start(scene);
        // A 3.5 MeV alpha has a rigidity of 0.2694 T m.
        const Population& alphas = simulation.model().sources[0];
        const double rigidity = alphas.mass * length(simulation.birthOf(0).state.u) / alphas.charge;
        const double field = length(plasma_.field(plasma_.pointAt(0, 0, 0))),
                     radius = std::sqrt(0.5 * 0.5 - 0.15 * 0.15);
        LARMOR_NEAR(rigidity / (field * radius), 0.2694 / (5.7 * 1.7), 1e-3);
        simulation.advance(10);
        QCOMPARE(simulation.counters().losses.offMap, 0U);
        LARMOR_CONTAINS(
            loadScene(file("reactor.nc", std::string(resourceText("resources/data/rotating-ellipse.nc")))).description,
            "3.5 MeV");
    }

    void aBrokenWoutNamesItsFault() {
        const auto errorWith = [&](const std::string& name, const NetCdfVariable& variable,
                                   int format = NC_64BIT_DATA) {
            NetCdfContents contents = plasma_.contents();
            contents[name] = variable;
            return errorOf(withFile(netCdfBytes(contents, format)));
        };
        LARMOR_CONTAINS(errorWith("ns", {{}, {11}}),
                        "rmnc: its shape is (12, 4), but the file's counts call for (11, 4)");
        LARMOR_CONTAINS(errorWith("ns", {{}, {2e9}}), "limit of 2,048");
        LARMOR_CONTAINS(errorWith("xm", {{2'000'000'000}}, NC_NETCDF4), "xm: this is past the limit");
        LARMOR_CONTAINS(errorWith("xn", {{4}, {0, 3, 0, 4}}), "xn: value 4 is 4");
        LARMOR_CONTAINS(errorWith("zmns", {{12, 4}}), "zmns: value 1 is 9.97e+36");
        LARMOR_CONTAINS(errorWith("lasym__logical__", {{}, {1}}), "rmns: the file lacks this variable");
        LARMOR_CONTAINS(errorWith("zmns", {{12, 4}, std::vector(48, 0.0)}), "the flux surfaces cross");
        std::string bytes = netCdfBytes(plasma_.contents());
        LARMOR_CONTAINS(errorOf(withFile(bytes.substr(0, 1300))), "it has 1,300 bytes, and the variable");
        const std::string lone = netCdfBytes({{"rmnc", {{}, {1}}}});
        LARMOR_CONTAINS(errorOf(withFile(lone.substr(0, lone.find("rmnc") + 6))), "ends within its NetCDF header");
        LARMOR_CONTAINS(errorOf(withFile(bytes.replace(12, 1, "\x7F"))), "the number at byte 12 is out of range");
        LARMOR_CONTAINS(errorOf(withFile(netCdfBytes(plasma_.contents(), NC_NETCDF4).substr(0, 3000))), "truncated");
        for (const int format : {NC_64BIT_OFFSET, NC_NETCDF4})
            LARMOR_CONTAINS(errorOf(withFile(netCdfBytes({{"rain", {{}, {1}}}}, format))), "no wout or mgrid");
    }

    void theBuiltInEquilibriumIsAVacuumField() {
        Gauge gauge(sceneOf({fieldOf("builtin:rotating-ellipse.nc")}));
        for (int i = 0; i < 50; ++i) {
            const Vec3d at = gauge.placed.file->stellarator->pointAt(0.5, i, 0.3 * i);
            const Slopes slopes = Slopes::of([&](const Vec3d& point) { return gauge.field(point); }, at, 1e-3);
            QVERIFY(std::abs(slopes.divergence()) + length(slopes.curl()) < 0.01 * slopes.size());
        }
    }

    void realEquilibriaHaveTheirKnownValues() {
        struct Known {
            const char* name;
            double s;
            Vec3d at, field;
        };
        for (const auto& [name, s, at, field] :
             {Known{"wout_qa_reactor.nc", 0.5, {11.28620, 3.49123, 2.30982}, {-3.09915, 4.55349, 0.84767}},
              {"wout_qa_reactor.nc", 0.25, {-3.27983, 7.16655, -1.54119}, {-5.69588, -1.24235, -1.94353}},
              {"wout_ncsx.nc", 0.5, {1.54046, 0.47652, 0.20272}, {-0.67677, 1.29425, 0.01093}},
              {"wout_asymmetric.nc", 0.5, {1.05930, 0.32768, 0.03744}, {-0.29663, 0.88792, -0.02796}}}) {
            if (samplePath(name).empty()) QSKIP("no samples");
            Gauge gauge(sceneOf({fieldOf(samplePath(name))}));
            LARMOR_NEAR(gauge.field(at), field, 1e-3 * length(field));
            LARMOR_NEAR(gauge.flux(at), s, 1e-3 * s);
        }
    }

    void theDefaultGridResolvesNcsxAtItsEdge() {
        if (samplePath("wout_ncsx.nc").empty()) QSKIP("no samples");
        const auto missWith = [&](const std::string& keys) {
            Gauge gauge(sceneOf({fieldOf(samplePath("wout_ncsx.nc"), keys)}));
            double miss = 0;
            for (int i = 0; i < 300; ++i) {
                const Vec3d at = gauge.placed.file->stellarator->pointAt(0.98, 2.4 * i, 0.021 * i);
                miss = worseOf(miss, std::abs(gauge.flux(at) - 0.98));
            }
            return miss;
        };
        // The Fourier series gives the surface. These nodes are all that a smoother plasma of its size would get.
        LARMOR_NEAR(missWith(""), 0, missWith("nodes=[57, 109, 87]") / 2);
    }

    void anMgridIsTheSumOfItsGroups() {
        const auto sum = [](double first, double second, const Vec3d& at) {
            return first * TwoGroups::field(0, at) + second * TwoGroups::field(1, at);
        };
        const std::string raw = file("raw.nc", netCdfBytes(TwoGroups::contents('R', "b")));
        const std::string scaled = file("scaled.nc", netCdfBytes(TwoGroups::contents('S', "b"), NC_NETCDF4));
        for (const Vec3d& at : {Vec3d{1.52, 0.01, 0.1}, Vec3d{1.2, -0.01, -0.4}, Vec3d{-0.9, -1.3, 0.33}}) {
            LARMOR_NEAR(magneticAt(sceneOf({fieldOf(raw)}), at), sum(3, -2, at), 1e-4);
            LARMOR_NEAR(magneticAt(sceneOf({fieldOf(scaled)}), at), sum(3, -2, at), 1e-4);
            LARMOR_NEAR(magneticAt(sceneOf({fieldOf(raw, "groups=[2, 0.5]")}), at), sum(6, -1, at), 1e-4);
            LARMOR_NEAR(magneticAt(sceneOf({fieldOf(scaled, "groups=[2, 0.5]")}), at), sum(2, 0.5, at), 1e-4);
        }
        LARMOR_CONTAINS(errorOf(sceneOf({fieldOf(raw, "groups=[1]")})), "the file has 2 groups");
        LARMOR_CONTAINS(reportOf(sceneOf({fieldOf(wout_), fieldOf(raw)})), "they are not added");
        for (const std::string& path : {raw, wout_}) {
            LARMOR_CONTAINS(errorOf(sceneOf({fieldOf(path, "scale='1 + t/(1 s)'")})), "Set induced = false");
            QCOMPARE(errorOf(sceneOf({fieldOf(path, "scale='1 + t/(1 s)', induced=false")})), "");
        }
    }

    void anMgridsPotentialIsUsedWhereItIsGoodEnough() {
        const Vec3d at{-0.9, -1.3, 0.33};
        NetCdfContents contents = TwoGroups::contents('S', "ab");
        const Scene fine = withFile(netCdfBytes(contents), {"field.0.groups=[1, 1]", "field.0.scale=1 + t"});
        LARMOR_CONTAINS(reportOf(fine), "That curl, which has no divergence, is used");
        const FieldValue value = FieldSampler(buildModel(fine)).at(at, 0);
        LARMOR_NEAR(value.magnetic, TwoGroups::field(0, at) + TwoGroups::field(1, at), 3e-4);
        LARMOR_NEAR(value.electric, -1.0 * (TwoGroups::potential(0, at) + TwoGroups::potential(1, at)), 1e-4);
        LARMOR_CONTAINS(reportOf(withFile(netCdfBytes(TwoGroups::contents('S', "ab", 6, 5)))), "B is used");
        std::ranges::fill(contents["az_001"].values, 0);
        LARMOR_NEAR(magneticAt(withFile(netCdfBytes(contents), {"field.0.groups=[1, 0]"}), at), TwoGroups::field(0, at),
                    1e-5);
    }

    void aBrokenMgridNamesItsFault() {
        NetCdfContents contents = TwoGroups::contents('R', "b", 2, 2, 2);
        QCOMPARE(asQString(errorOf(withFile(netCdfBytes(contents)))), "");
        contents["bz_002"].values[5] = NAN;
        LARMOR_CONTAINS(errorOf(withFile(netCdfBytes(contents))), "bz_002: value 6 is nan");
        for (const char* count : {"ir", "jz", "kp"}) contents[count].values = {2000};
        LARMOR_CONTAINS(errorOf(withFile(netCdfBytes(contents))), "limit of 300,000,000 nodes");
        contents["rmax"].values = {1};
        LARMOR_CONTAINS(errorOf(withFile(netCdfBytes(contents))), "rmax: this must be greater than rmin");
    }

    void realMgridsMatchTheSumOverTheirCoils() {
        const std::string coils = samplePath("coils.test_symmetric_even");
        if (coils.empty()) QSKIP("no samples");
        const std::shared_ptr<const FieldFile> source = importField({coils});
        const auto exact = [&](const Vec3d& at) {
            Vec3d sum{};
            for (const CoilGroup& group : source->coils->coils().groups) sum = sum + coilField(group, at);
            return sum;
        };
        for (const char* name : {"mgrid_test_symmetric_even.nc", "mgrid_test_symmetric_even_scaled.nc"}) {
            FieldSampler nodes(buildModel(sceneOf({fieldOf(samplePath(name), "interpolation='linear'")})));
            FieldSampler spline(buildModel(sceneOf({fieldOf(samplePath(name))})));
            // The table is coarse: in this region SciPy's spline of it is out by 0.05% in the median and 2.7% at worst.
            std::vector<double> errors;
            for (int i = 0; i < 100; ++i) {
                const Vec3d node = turnedAboutZ({1.3 + 0.1 * (i % 7), 0, 0.1 * (i % 11 - 5)}, i * constants::pi / 45);
                LARMOR_NEAR(nodes.at(node, 0).magnetic, exact(node), 1e-5 * length(exact(node)));
                const Vec3d at = turnedAboutZ({1.7 + 0.002 * i, 0, 0.3 * std::sin(i)}, angle());
                errors.push_back(length(spline.at(at, 0).magnetic - exact(at)) / length(exact(at)));
                QVERIFY(errors.back() < 0.03);
            }
            std::ranges::sort(errors);
            QVERIFY(errors[50] < 1e-3);
        }
    }
};

LARMOR_TEST(TestStellarators, QCoreApplication)
#include "test_stellarators.moc"
