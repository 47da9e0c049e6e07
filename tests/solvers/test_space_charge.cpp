#include <QStandardPaths>

#include "scene/writer.h"
#include "simulation/field_sampler.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// The expected values solve envelope equations, or come from images.
class TestSpaceCharge : public QObject {
    Q_OBJECT

    static Scene cloudOf(const std::string& source, const std::string& run, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"field=[]", "source.0={" + source + "}", "run={space_charge=true, " + run + "}"});
        return protonScene(more);
    }

    static constexpr const char* ball =
        "species='proton', count=20000, total_charge=1e-10, position={shape='sphere', radius=1e-3}";
    static constexpr const char* beam =
        "species='electron', count=50000, current=0.5, position={shape='disc', radius=2e-3}, "
        "velocity={distribution='beam', energy='100 keV'}";

    /// A ball in its own frame, at γ = 10.
    static Scene bunch(Count count) {
        return cloudOf(fmt::format("species='electron', count={}, total_charge=-1e-11, velocity={{distribution='beam', "
                                   "energy='9*m_e*c^2'}}, "
                                   "position={{shape='density', density='x^2 + y^2 + 100*z^2 < (1 mm)^2', min=[-1e-3, "
                                   "-1e-3, -1e-4], max=[1e-3, 1e-3, 1e-4]}}",
                                   count),
                       "duration=1e-8");
    }

    static double spreadOf(const std::vector<ParticleRecord>& all, double Vec3d::* axis) {
        const double mean = meanOf(all, [&](const auto& p) { return p.state.x.*axis; });
        return std::sqrt(meanOf(all, [&](const auto& p) { return std::pow(p.state.x.*axis - mean, 2); }));
    }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aBallExplodes() {
        for (const char* precision : {"float32", "float64"}) {
            Simulation simulation =
                start(cloudOf(ball, fmt::format("relativistic=false, duration=1.5e-8, precision='{}'", precision)));
            for (const auto& [time, growth, energy] :
                 {std::array{5e-9, 1.847047, 247.2989}, {1.5e-8, 5.276781, 437.0595}}) {
                const std::vector<ParticleRecord> all = recordsAt(simulation, time);
                LARMOR_NEAR(std::sqrt(meanOf(all, [](const auto& p) { return dot(p.state.x, p.state.x); }) / 0.6e-6),
                            growth, 0.01 * growth);
                LARMOR_NEAR(meanOf(all, [](const auto& p) { return dot(p.state.u, p.state.u); }) *
                                constants::protonMass / (2 * constants::elementaryCharge),
                            energy, 0.02 * energy);
            }
        }
    }

    void aSteadyBeamWidens() {
        const std::vector<ParticleRecord> all = recordsAtEnd(cloudOf(beam, "duration=5e-9"));
        for (const auto& [z, growth] : {std::pair(0.2, 1.914787), {0.5, 5.242347}}) {
            std::vector<ParticleRecord> slice = all;
            std::erase_if(slice, [&](const ParticleRecord& p) { return !(std::abs(p.state.x.z - z) < 0.02); });
            // Each is carried along its line to the station.
            const double square = meanOf(slice, [&](const auto& p) {
                const Vec3d there = p.state.x + ((z - p.state.x.z) / p.state.u.z) * p.state.u;
                return there.x * there.x + there.y * there.y;
            });
            LARMOR_NEAR(std::sqrt(2 * square) / 2e-3, growth, 0.01 * growth);
        }
    }

    void aFastBunchHasItsFields() {
        const Model model = Simulation::modelForField(bunch(200'000), 0);
        const FieldValue beside = FieldSampler(model).at({5e-4, 0, 0}, 0);
        LARMOR_NEAR(beside.electric.x, -449377.6, 13400);
        LARMOR_NEAR(beside.magnetic.y, -0.001491449, 4.4e-5);
        LARMOR_NEAR(FieldSampler(model).at({0, 0, 5e-5}, 0).electric.z, -44937.76, 1340);
    }

    void aFastBunchExplodesSlowly() {
        Simulation simulation = start(bunch(20'000));
        const std::vector<ParticleRecord> first = recordsOf(simulation);
        for (const auto& [time, growth] : {std::pair(3e-9, 1.59652), {1e-8, 4.738776}}) {
            const std::vector<ParticleRecord> all = recordsAt(simulation, time);
            for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z})
                LARMOR_NEAR(spreadOf(all, axis) / spreadOf(first, axis), growth, 0.015 * growth);
        }
    }

    void metalPullsOnABunch() {
        // The image of a charge at d in an earthed sphere of radius a is −qa/d, at a²/d.
        for (const auto& [wall, pull] :
             {std::pair("{shape='plane', center=[0.02, 0, 0], normal=[1, 0, 0], voltage=0}", 1 / (0.04 * 0.04)),
              {"{shape='sphere', radius=0.02, center=[0.04, 0, 0], voltage=0}", 0.5 / (0.03 * 0.03)},
              {"{shape='sphere', radius=0.04, center=[-0.02, 0, 0], voltage=0, role='container'}",
               2 / (0.06 * 0.06)}}) {
            const std::vector<ParticleRecord> all =
                recordsAtEnd(cloudOf(ball, "relativistic=false, duration=5e-9", {fmt::format("wall=[{}]", wall)}));
            const double expected = 5e-9 * pull * 1e-10 * constants::elementaryCharge /
                                    (4 * constants::pi * constants::vacuumPermittivity * constants::protonMass);
            LARMOR_NEAR(meanOf(all, [](const auto& p) { return p.state.u.x; }), expected, 0.03 * expected);
        }
    }

    void aSlabBetweenPlatesHasGausssField() {
        const Model model = Simulation::modelForField(
            cloudOf("species='proton', count=50000, total_charge=1e-9, position={shape='box', min=[-0.05, -0.05, 0], "
                    "max=[0.05, 0.05, 0.005]}",
                    "duration=1e-9",
                    {"wall=[{shape='plane', voltage=0}, {shape='plane', center=[0, 0, 0.005], voltage=0}]"}),
            0);
        FieldSampler field(model);
        double rise = 0;
        for (const double x : {-0.02, -0.01, 0.0, 0.01, 0.02})
            rise += (field.at({x, -x, 0.004}, 0).electric.z - field.at({x, -x, 0.001}, 0).electric.z) / 5;
        const double expected = 0.003 * 1e-9 / (0.01 * 0.005) / constants::vacuumPermittivity;
        LARMOR_NEAR(rise, expected, 0.06 * expected);
    }

    void aBeamInAPipeHasItsDepression() {
        // On average its potential is λ/4πε₀ (1/2 + 2 ln(b/a)), which is 0.0892 V at this speed.
        std::vector<ParticleRecord> all =
            recordsAtEnd(cloudOf("species='electron', count=10000, current=5e-5, position={shape='disc', radius=2e-3}, "
                                 "velocity=[0, 0, 1.875e7]",
                                 "relativistic=false, duration=1.6e-8, dt=2e-10",
                                 {"wall=[{shape='cylinder', role='container', radius=0.01, length=0.2, center=[0, 0, "
                                  "0.09999], voltage=0}]"}));
        std::erase_if(all, [](const ParticleRecord& p) { return !(std::abs(p.state.x.z - 0.07) < 0.03); });
        const double lost = meanOf(all, [](const auto& p) { return 1.875e7 * 1.875e7 - dot(p.state.u, p.state.u); });
        LARMOR_NEAR(lost * constants::electronMass / (2 * constants::elementaryCharge), 0.0892, 0.007);
    }

    void aSteadyBeamGainsOnlyItsVoltage() {
        // With few particles, each would push itself along if its field lagged behind it.
        const Scene scene = cloudOf(
            "species='electron', count=2000, current=0.4, position={shape='disc', radius=0.05, center=[0, 0, 1e-6]}, "
            "velocity={distribution='beam', energy='0.1 eV'}",
            "duration=8e-9", {"wall=[{shape='plane', center=[0, 0, 0.005], voltage=100}, {shape='plane', voltage=0}]"});
        Simulation simulation = start(scene);
        simulation.advance(simulation.plan().steps);
        LARMOR_NEAR(simulation.loads()->read(0).meanEnergy, 100.1, 2.0);
    }

    void aBunchAndItsImagePushADistantParticle() {
        constexpr double coulomb = 5e-9 * 1e-10 * constants::elementaryCharge /
                                   (4 * constants::pi * constants::vacuumPermittivity * constants::protonMass);
        const auto pushFrom = [](const Vec3d& apart) { return (coulomb / std::pow(length(apart), 3)) * apart; };
        for (const Vec3d& place : {Vec3d{0, 0.004, 0}, {0.01, 0.02, 0}, {-0.03, 0, 0.06}}) {
            // A sphere round the bunch has no field inside it, and a plane has the field of a mirror image.
            for (const auto& [wall, image] :
                 {std::pair("{shape='sphere', radius=0.5, voltage=0, role='container'}", 0.0),
                  {"{shape='plane', center=[0.02, 0, 0], normal=[1, 0, 0], voltage=0}", -1.0}}) {
                const Vec3d expected = pushFrom(place) + image * pushFrom(place - Vec3d{0.04, 0, 0});
                const Scene scene = cloudOf(ball, "relativistic=false, duration=5e-9",
                                            {fmt::format("wall=[{}]", wall),
                                             fmt::format("source=[{{{}}}, {{species='proton', position=[{}, {}, {}]}}]",
                                                         ball, place.x, place.y, place.z)});
                LARMOR_NEAR(recordsAtEnd(scene).back().state.u, expected, 0.02 * length(expected));
            }
        }
    }

    void aRunIsReproducibleAndResumes() {
        const Shell files;
        files.write("ball.toml", writeScene(cloudOf(ball, "steps=20, dt=2e-10")));
        const auto run = [&](QStringList more) {
            more << "--backend" << (onCuda() ? "cuda" : "cpu");
            return files.run("larmor-cli", QStringList{"run", "ball.toml"} + more).status;
        };
        QCOMPARE(run({"-o", "whole.csv"}), 0);
        QCOMPARE(run({"--steps", "10", "--checkpoint", "half", "--threads", "1", "-o", "resumed.csv"}), 0);
        QCOMPARE(run({"--resume", "--checkpoint", "half", "-o", "resumed.csv"}), 0);
        QVERIFY(files.read("whole.csv") == files.read("resumed.csv"));
        if (!LARMOR_HAS_MPI) return;
        QCOMPARE(files
                     .run(QStandardPaths::findExecutable("mpirun"),
                          {"--oversubscribe", "--allow-run-as-root", "-n", "2",
                           QCoreApplication::applicationDirPath() + "/larmor-cli", "run", "ball.toml", "-o",
                           "ranks.csv", "--backend", onCuda() ? "cuda" : "cpu"})
                     .status,
                 0);
        QVERIFY(files.read("whole.csv") == files.read("ranks.csv"));
    }

    void whatCannotBeTrustedIsSaid() {
        QCOMPARE(warningsOf(cloudOf(ball, "duration=5e-9")), "");
        LARMOR_CONTAINS(warningsOf(cloudOf(ball, "duration=5e-9", {"run.space_charge=false"})),
                        "run.space_charge = true");
        LARMOR_CONTAINS(warningsOf(cloudOf(beam, "duration=5e-9", {"run.space_charge=false"})),
                        "run.space_charge = true");
        QCOMPARE(warningsOf(cloudOf(beam, "duration=5e-9", {"run.space_charge=false", "source.0.current=1e-6"})), "");
        LARMOR_CONTAINS(warningsOf(cloudOf(ball, "duration=1e-9", {"source.0.count=200"})), "too few particles");
        Simulation hot =
            start(cloudOf(ball, "duration=1e-11", {"source.0.velocity={distribution='isotropic', energy='1 GeV'}"}));
        hot.advance(1);
        LARMOR_CONTAINS(hot.warnings().at(0), "one frame of rest");
        LARMOR_CONTAINS(inputErrorOf([] { start(cloudOf(ball, "duration=1e-9, space_charge_nodes=1024")); }),
                        "past the limit");
    }
};

LARMOR_TEST(TestSpaceCharge, QCoreApplication)
#include "test_space_charge.moc"
