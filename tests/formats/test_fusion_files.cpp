#include <fmt/ranges.h>
#include <complex>
#include <random>

#include "diagnostics/diagnostics.h"
#include "formats/file_scenes.h"
#include "scene/field_report.h"
#include "scene/loader.h"
#include "simulation/field_slopes.h"

using namespace larmor;
using namespace larmor::testing;

/// Equilibria and coils, as a scene uses them.
class TestFusionFiles : public QObject, FileScenes {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        skipUnlessBackendRuns();
        files_.emplace();
    }

    void anEquilibriumIsTheSameInEveryConvention() {
        std::string typed =
            "\xEF\xBB\xBFmy shot\r\n\r\n" +
            QString::fromStdString(Solovev::text()).replace("E", "D").replace("\n", "\r\n\r\n").toStdString();
        const Vec3d expected = Solovev::field(2.3, 0.2);
        for (const std::string& text : {Solovev::text(), Solovev::text(-1), Solovev::text(2 * constants::pi),
                                        Solovev::text(1, 1, "{:.10E}"), typed})
            LARMOR_NEAR(magneticAt(withFile(text), {2.3, 0, 0.2}), expected, 1e-5);
        const Vec3d reversed{-expected.x, expected.y, -expected.z};
        LARMOR_NEAR(magneticAt(withFile(Solovev::text(1, -1)), {2.3, 0, 0.2}), reversed, 1e-5);
        LARMOR_NEAR(magneticAt(withFile(Solovev::text(), {"field.0.Ip_sign=clockwise"}), {2.3, 0, 0.2}), reversed,
                    1e-5);
        LARMOR_NEAR(magneticAt(withFile(Solovev::text(), {"field.0.Bt_sign=clockwise"}), {2.3, 0, 0.2}),
                    -1.0 * reversed, 1e-5);
        LARMOR_NEAR(magneticAt(withFile(Solovev::text(), {"field.0.psi_unit=Wb"}), {2.3, 0, 0.2}).z,
                    expected.z / (2 * constants::pi), 1e-5);
    }

    void theReportSaysWhatTheSceneMakesOfAFile() {
        const auto reportWith = [&](const std::string& text, const Settings& settings) {
            const Scene scene = withFile(text, settings);
            return fmt::format("{}", fmt::join(reportOf(buildModel(scene).files.at(0), scene).facts, " "));
        };
        const std::string table = cubeTable([](const Vec3d& /*at*/) { return Vec3d{0, 3, 4}; });
        QVERIFY(reportWith(table, {"field.0.scale=k"}).find("scale") == std::string::npos);
        LARMOR_CONTAINS(reportWith(table, {"field.0.scale=-2*k"}),
                        "by -2, which reverses it. B at its peak is then 10 T.");
        LARMOR_CONTAINS(reportWith(table, {"field.0.scale=3 + t"}), "by 3 at t = 0. B at its peak is then 15 T.");
        LARMOR_CONTAINS(reportWith(table, {"field.0.center=[1, 0, 0]"}), "moved to (1, 0, 0) m");
        LARMOR_CONTAINS(reportWith(Solovev::text(), {"field.0.scale=2.5"}),
                        fmt::format("B on the axis is then {:.3g} T.", 2.5 * std::abs(Solovev::field(2, 0).y)));
    }

    void coilsThatBulgeFarBeyondTheirPlasmaAreMappedFinely() {
        constexpr int rings = 24, corners = 16;
        std::string coils = fmt::format("periods {}\nbegin filament\n", rings);
        for (int ring = 0; ring < rings; ++ring) {
            for (int i = 0; i <= corners; ++i) {
                const double angle = 2 * constants::pi * (i % corners) / corners;
                const auto [x, y, z] = turnedAboutZ({11 + 10 * std::cos(angle), 0, 10 * std::sin(angle)},
                                                    2 * constants::pi * ring / rings);
                coils += fmt::format("{} {} {} {}\n", x, y, z, i < corners ? "1e6" : "0 1 rings");
            }
        }
        const Model model = buildModel(withFile(coils + "end", {}, protonScene));
        FieldSampler sampler(model);
        // By Ampère's law. The ripple between so many rings is under 1e-8 here.
        double miss = 0;
        for (int i = 0; i < 50; ++i) {
            const double r = 3.5 + 0.02 * i, exact = 2e-7 * rings * 1e6 / r;
            miss = worseOf(miss, std::abs(length(sampler.at({r, 0, 0.1}, 0).magnetic) / exact - 1));
        }
        LARMOR_NEAR(miss, 0, 3e-5);
    }

    void aBrokenEquilibriumNamesItsLine() {
        const QString whole = QString::fromStdString(Solovev::text());
        const auto errorIn = [&](const QString& text) { return errorOf(withFile(text.toStdString())); };
        LARMOR_CONTAINS(errorIn(whole.split('\n').first(100).join('\n')),
                        "line 100, column 81: the file ends after 335 of the 1,353 numbers of ψ");
        LARMOR_CONTAINS(errorIn(QString(whole).replace("  33  41", "  33  40")), "the grid is not 33 × 40");
        LARMOR_CONTAINS(errorIn(QString(whole).replace("  33  41", " 99999 99999")), "limit");
        LARMOR_CONTAINS(errorIn(QString(whole).replace(" 4.000000000E+00", " 4.0000ooooOE+00")),
                        "line 6, column 2: expected a finite number");
        LARMOR_CONTAINS(errorIn(QString(whole).replace(" 2.400000000E+00", " 2.40000000E+300")),
                        "value 2 of the header is past the limit");
        // A flat ψ sends the search for the axis to a point that is not a number.
        LARMOR_CONTAINS(errorIn(asQString(Solovev::text(0))), "no magnetic axis");
        const Profile& diamond = *profileOf({{1, 0}, {2, 1}, {3, 0}, {2, -1}});
        QVERIFY(!(diamond.signedDistance<double>(NAN, 0) < 0) && !(diamond.signedDistance<double>(2, NAN) < 0));
        LARMOR_CONTAINS(errorOf(withFile(whole.toStdString(), {"field.0.B_unit=mT"})),
                        "field.0.B_unit: this key does not apply");
        LARMOR_CONTAINS(errorOf(unitScene({"wall=[{shape='limiter'}]"})), "needs a field from a G-EQDSK file");
    }

    void aProfileKnowsItsInsideAndNeverOverstatesItsDistance() {
        std::mt19937 random(3);
        std::uniform_real_distribution<float> share;
        for (const int corners : {4, 37, 555}) {
            // A star, whose points on the axes lie on the edges and the diagonals of cells.
            Outline outline;
            for (int i = 0; i < corners; ++i) {
                const std::complex<double> corner =
                    std::polar(corners == 4 ? 1 : 0.9 + 0.1 * share(random), 2 * constants::pi * i / corners);
                outline.push_back({float(2 + corner.real()), float(corner.imag())});
            }
            const Profile& profile = *profileOf(outline);
            for (int trial = 0; trial < 2000; ++trial) {
                const auto point = 2.0F + std::polar(0.65F + 0.4F * share(random), 7 * share(random));
                double winding = 0, nearest = HUGE_VAL;
                for (int i = 0; i < corners; ++i) {
                    const auto offset = [&](const PlanePoint& c) {
                        return std::complex<double>(c.r - point.real(), c.z - point.imag());
                    };
                    const std::complex<double> a = offset(outline[i]), b = offset(outline[(i + 1) % corners]);
                    winding += std::arg(b / a);
                    nearest = std::min(nearest, std::abs(a + std::clamp((-a / (b - a)).real(), 0.0, 1.0) * (b - a)));
                }
                const double exact = winding > 1 ? -nearest : nearest;
                for (const double found : {profile.signedDistance<double>(point.real(), point.imag()),
                                           double(profile.signedDistance(point.real(), point.imag()))}) {
                    QVERIFY(found * exact >= 0 && std::abs(found) < nearest + 1e-6);
                    if (nearest < 0.005 && profile.holds(point.real(), point.imag())) LARMOR_NEAR(found, exact, 1e-6);
                }
            }
        }
    }

    void toroidalMomentumIsKeptToSecondOrder() {
        std::vector<Scene> scenes{withFile(Solovev::text(), {}, protonScene)};
        if (const QString real = asQString(samplePath("diiid_efit_g145419.02100")); !real.isEmpty())
            scenes.push_back(protonScene({"field=[{path='" + real.toStdString() + "'}]"}));
        for (Scene scene : scenes) {
            scene.sources =
                protonScene({"source.0.species=deuteron", "source.0.position=[2.15, 0, 0]", "source.0.count=8",
                             "source.0.velocity={distribution='pitch', energy='80 keV', pitch='105 deg'}"})
                    .sources;
            std::vector<double> errors;
            for (const int steps : {20'000, 40'000, 80'000}) {
                scene.run.dt = {fmt::format("{}", 4e-5 / steps)};
                Simulation simulation = start(scene);
                Observatory observatory(simulation.model(), simulation.plan());
                const auto observe = [&](const Particle<double>& p) {
                    return observatory.observe(simulation.sourceOf(0), p, 0);
                };
                double squares = 0;
                bool bounced = false;
                for (int part = 0; part < 500; ++part) {
                    simulation.advance(steps / 500);
                    for (Count id = 0; const ParticleRecord& record : recordsOf(simulation)) {
                        const Observation now = observe(record.state), born = observe(simulation.birthOf(id++).state);
                        squares +=
                            std::pow(now[Observable::CanonicalMomentum] - born[Observable::CanonicalMomentum], 2);
                        bounced |= now[Observable::ParallelVelocity] > 5e5;
                    }
                }
                QVERIFY(bounced);
                errors.push_back(std::sqrt(squares / 4000) / (2.15 * constants::deuteronMass * 2.77e6));
            }
            qInfo("errors, as shares of m·v·R: %.3g, %.3g, %.3g", errors[0], errors[1], errors[2]);
            QVERIFY(errors[0] < 1e-3);
            LARMOR_NEAR(errors[0] / errors[1], 4.0, 0.5);
            LARMOR_NEAR(errors[1] / errors[2], 4.0, 0.5);
        }
    }

    void aFluxSourceFillsItsShellByVolume() {
        const Scene scene =
            withFile(Solovev::text(), {"source.0.count=20000", "field.0.center=[0, 0, 5]",
                                       "source.0.position={shape='flux', psi=[0.2, 0.8], density='psi^2'}"});
        std::mt19937 random(3);
        std::uniform_real_distribution<double> across(-3, 3);
        double total = 0, fluxSum = 0, radiusSum = 0;
        for (int i = 0; i < 500'000; ++i) {
            const Vec3d at{across(random), across(random), across(random) / 3};
            const double flux = Solovev::flux(at), weight = flux > 0.2 && flux < 0.8 ? flux * flux : 0;
            total += weight;
            fluxSum += weight * flux;
            radiusSum += weight * std::hypot(at.x, at.y);
        }
        Simulation simulation = start(scene);
        const std::vector<ParticleRecord> records = recordsOf(simulation);
        const auto fluxOf = [](const ParticleRecord& record) { return Solovev::flux(record.state.x - Vec3d{0, 0, 5}); };
        QVERIFY(std::ranges::all_of(
            records, [&](const ParticleRecord& record) { return std::abs(fluxOf(record) - 0.5) < 0.3001; }));
        LARMOR_NEAR(meanOf(records, fluxOf), fluxSum / total, 0.004);
        LARMOR_NEAR(meanOf(records, [](const ParticleRecord& r) { return std::hypot(r.state.x.x, r.state.x.y); }),
                    radiusSum / total, 0.008);
    }

    void theLimiterStopsOrTurnsStraightPaths() {
        const auto diamond = [](const Vec3d& x) { return std::abs(std::hypot(x.x, x.y) - 2) + std::abs(x.z); };
        for (const char* precision : {"run.precision=float32", "run.precision=float64"}) {
            Settings settings{"source.0.charge=0",
                              "source.0.count=500",
                              "source.0.position=[2, 0, 0.1]",
                              "run.dt=0.21",
                              "run.steps=100",
                              "source.0.velocity={distribution='isotropic', energy=0.5}",
                              "wall=[{shape='limiter'}]",
                              precision};
            for (const ParticleRecord& record : recordsAtEnd(withFile(Solovev::text(), settings))) {
                QCOMPARE(record.wall, 0);
                LARMOR_NEAR(diamond(record.state.x), 0.8, 1e-5);
                LARMOR_NEAR(record.state.x, (Vec3d{2, 0, 0.1} + record.lossTime * record.state.u), 1e-5);
            }
            settings.emplace_back("wall.0.action=reflect");
            Simulation simulation = start(withFile(Solovev::text(), settings));
            simulation.advance(100);
            for (Count id = 0; const ParticleRecord& record : recordsOf(simulation)) {
                QVERIFY(record.status == Status::Alive && diamond(record.state.x) < 0.80001);
                LARMOR_NEAR(cross(record.state.x, record.state.u).z, 2 * simulation.birthOf(id++).state.u.y, 2e-3);
            }
        }
    }

    void coilsGiveTheFieldsOfTheory() {
        const std::string head = "! two loops\nPERIODS 4\nbegin filament\nmirror NIL\n";
        const std::string coils =
            head + "1 0 0.5 1D6 1 ring\n1 1 0 2e6\n-1 1 0 2e6\n-1 -1 0 2e6\n1 -1 0 2e6\n1 1 0 0 2 square\nend\n";
        const double mu0 = constants::vacuumPermeability, z = 0.21;
        const double ring = mu0 * 1e6 / 2 / std::pow(1 + std::pow(z - 0.5, 2), 1.5);
        const double square = 2 * mu0 * 2e6 / constants::pi / ((1 + z * z) * std::sqrt(2 + z * z));
        const Scene scene = withFile(coils, {"field.0.interpolation=cubic", "field.0.groups=[3, '-k']"});
        LARMOR_NEAR(magneticAt(scene, {0, 0, z}), (Vec3d{0, 0, 3 * ring - square}), 1e-5);

        const Model model = buildModel(scene);
        FieldSampler sampler(model);
        for (const Vec3d& at : {Vec3d{0.3, 0.2, 0}, Vec3d{0.001, 0, 0.4}, Vec3d{0.9, 0.1, 0.45}}) {
            const Slopes slopes = Slopes::of([&](const Vec3d& p) { return sampler.at(p, 0).magnetic; }, at, 1e-6);
            LARMOR_NEAR(slopes.divergence() / slopes.size(), 0, 1e-7);
        }

        // Off the axis, in each period, against the library's elliptic integrals.
        const Scene ringOnly = withFile(coils, {"field.0.interpolation=cubic", "field.0.groups=[1, 0]"}, protonScene);
        const Scene loop = protonScene({"field=[{type='current-loop', current=1e6, radius=1, center=[0, 0, 0.5]}]"});
        for (const Vec3d& at : {Vec3d{0.3, 0.2, 0}, Vec3d{-0.4, 0.1, 1}, Vec3d{-0.2, -0.5, -1}, Vec3d{0.5, -0.01, 0.2}})
            LARMOR_NEAR(magneticAt(ringOnly, at), magneticAt(loop, at), 2e-5);

        LARMOR_CONTAINS(errorOf(withFile(coils, {"field.0.groups=[1]"})), "the file has 2 groups");
        LARMOR_CONTAINS(errorOf(withFile(head + "1 1 0 2e6\n-1 1 0 2e6\n")),
                        "line 6, column 11: the file ends inside a coil");
        LARMOR_CONTAINS(errorOf(withFile(head + "1,5 1,5 0 2e6\n")),
                        "line 5, column 1: a coils file has decimal points");
    }

    void groupsCountInTheOrderOfTheirFirstAppearance() {
        const Scene scene = withFile("periods 1\nbegin filament\n1 0 1 1e6 7 upper\n1 0 -1 1e6 0 lower\nend",
                                     {"field.0.groups=[1, 0]"});
        LARMOR_NEAR(magneticAt(scene, {0, 0, 1}).z, constants::vacuumPermeability * 1e6 / 2, 3e-3);
    }

    void saddleCoilsCoverThePlasmaAndTheirSumHasThePeriods() {
        // Four square loops face the axis from R = 3 m. Each is a group.
        std::string coils = "periods 4\nbegin filament\n";
        for (int i = 0; i < 4; ++i) {
            const double c = std::cos(i * constants::pi / 2), s = std::sin(i * constants::pi / 2);
            for (int corner = 0; const auto& [y, z] : {std::pair(1, 1), {-1, 1}, {-1, -1}, {1, -1}, {1, 1}})
                coils += fmt::format("{} {} {} {}\n", 3 * c - y * s, 3 * s + y * c, z,
                                     ++corner < 5 ? "1e6" : fmt::format("0 {} C", i + 1));
        }
        const auto factsOf = [&](const Settings& settings) {
            return fmt::format(
                "{}", fmt::join(linesOf(buildModel(withFile(coils + "end", settings)).files.at(0).file->report), " "));
        };
        LARMOR_CONTAINS(factsOf({}), "in each of 4 periods");
        LARMOR_CONTAINS(factsOf({"field.0.groups=[1, -1, 1, -1]"}), "lacks the 4 periods");
        const double distance = 1.5, square = distance * distance;
        const double onAxis =
            2 * constants::vacuumPermeability * 1e6 / constants::pi / ((1 + square) * std::sqrt(2 + square));
        LARMOR_NEAR(magneticAt(withFile(coils + "end", {"field.0.groups=[1, 0, 0, 0]"}), {1.5, 0, 0}),
                    (Vec3d{onAxis, 0, 0}), 0.01 * onAxis);
    }

    void aBoundaryNeedOnlyRoughlyFollowTheFlux() {
        QStringList lines = asQString(Solovev::text(1, 1, "{:16.9E}", 33, 41, 4)).split('\n');
        lines[lines.size() - 5] = "2.4 0 2 0.9 1.5";
        lines[lines.size() - 4] = "0 2 -0.5 2.4 0";
        const Scene scene = withFile(lines.join('\n').toStdString(), {"field.0.psi_unit=Wb/rad"});
        LARMOR_NEAR(magneticAt(scene, {2.3, 0, 0.2}), Solovev::field(2.3, 0.2), 1e-5);
    }

    void coilsThatLackTheirPeriodsAreMappedAllRound() {
        const std::string coils =
            "periods 2\nbegin filament\n1.5 1 0 1e6\n-0.5 1 0 1e6\n-0.5 -1 0 1e6\n1.5 -1 0 1e6\n1.5 1 0 0 1 A\nend";
        const Scene scene = withFile(
            coils, {"field.0.interpolation=cubic", "field.0.center=[-1, 0, 0]", "field.0.rotation=[0, 0, '180 deg']"});
        const double middle = std::sqrt(2.0) * constants::vacuumPermeability * 1e6 / constants::pi;
        LARMOR_NEAR(magneticAt(scene, {-1.5, 0, 0}), (Vec3d{0, 0, middle}), 1e-4);
    }

    void theGallerysStellaratorHasNestedSurfaces() {
        Simulation simulation =
            start(loadBuiltInScene("stellarator", {"parameters.pitch_angle=0", "source.0.count=1", "source.1.count=1",
                                                   "source.0.position=[2.12, 0, 0]", "source.1.position=[2.3, 0, 0]"}));
        std::array<Interval, 2> sizes{{{1, 0}, {1, 0}}};
        simulation.logHits(2, [&](std::span<const Hit> hits) {
            for (const Hit& hit : hits) {
                const double size = std::hypot(hit.state.x.x - 2.04, 2 * hit.state.x.z);
                sizes[hit.id] = {std::min(sizes[hit.id].low, size), std::max(sizes[hit.id].high, size)};
            }
        });
        simulation.advance(simulation.plan().steps / 2);
        QVERIFY(simulation.lost() == 0 && simulation.counters().hits[0] > 40);
        QVERIFY(sizes[0].high < sizes[1].low && sizes[1].high < 1.3 * sizes[1].low);
    }
};

LARMOR_TEST(TestFusionFiles, QCoreApplication)
#include "test_fusion_files.moc"
