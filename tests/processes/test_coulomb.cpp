#include "simulation/observatory.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// The expected values solve the Fokker–Planck equation.
class TestCoulomb : public QObject {
    Q_OBJECT

    static constexpr double electronvolt = constants::elementaryCharge;

    static std::string background(const std::string& species, double density, const char* temperature,
                                  const char* log) {
        return fmt::format("{{type='coulomb', {}, density={}, temperature='{}'{}}}", species, density, temperature,
                           log);
    }

    /// Along z, with no field, or as guiding centres in one along z.
    static Scene beamIn(const std::string& backgrounds, const char* species, const char* energy, Count count,
                        double duration, bool centres) {
        return protonScene(
            {centres ? "field.0.B=[0, 0, 1]" : "field=[]", "collision=[" + backgrounds + "]",
             fmt::format("source.0={{species='{}', count={}, velocity={{distribution='beam', energy='{}'}}}}", species,
                         count, energy),
             fmt::format("run={{relativistic=false, duration={}, pusher='{}'}}", duration,
                         centres ? "guiding-centre" : "auto")});
    }

    static std::string fusionPlasma() {
        const char* log = ", coulomb_log=17";
        return background("species='electron'", 1e20, "10 keV", log) + "," +
               background("species='deuteron'", 5e19, "10 keV", log) + "," +
               background("species='triton'", 5e19, "10 keV", log);
    }

    static double meanEnergy(const std::vector<ParticleRecord>& records, double mass, int power = 1) {
        return meanOf(records, [&](const ParticleRecord& record) {
            return std::pow(mass * dot(record.state.u, record.state.u) / 2 / electronvolt, power);
        });
    }

    static void bothKinds() {
        QTest::addColumn<bool>("centres");
        QTest::newRow("full orbits") << false;
        QTest::newRow("guiding centres") << true;
    }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void alphasSlowDownAndSpread_data() { bothKinds(); }
    void alphasSlowDownAndSpread() {
        QFETCH(bool, centres);
        Simulation simulation = start(beamIn(fusionPlasma(), "alpha", "3.5 MeV", countOf(40'000), 0.05, centres));
        const double speed = length(recordsOf(simulation)[0].state.u);
        for (const auto& [time, energy, spread, along] :
             {std::array{0.05, 2.6651e6, 114100.0, 0.8695}, std::array{0.1, 2.0169e6, 134000.0, 0.7524},
              std::array{0.2, 1.1219e6, 132700.0, 0.5499}, std::array{0.3, 570900.0, 119100.0, 0.3724}}) {
            const std::vector<ParticleRecord> records = recordsAt(simulation, time);
            const double mean = meanEnergy(records, constants::alphaMass);
            LARMOR_NEAR(mean, energy, std::max(0.01 * energy, 4 * spread / std::sqrt(double(records.size()))));
            LARMOR_NEAR(std::sqrt(meanEnergy(records, constants::alphaMass, 2) - mean * mean), spread,
                        (noise() > 1 ? 0.08 : 0.04) * spread);
            LARMOR_NEAR(meanOf(records, [](const ParticleRecord& r) { return r.state.u.z; }) / speed, along, 0.006);
        }
    }

    void theHeatingAddsUpToTheEnergyLost_data() { bothKinds(); }
    void theHeatingAddsUpToTheEnergyLost() {
        QFETCH(bool, centres);
        Scene scene = beamIn(fusionPlasma(), "alpha", "3.5 MeV", countOf(40'000), 1, centres);
        scene.run.stop = {"energy < 100 keV"};
        for (const char* weight : {"heating", "heating_1 + heating_2"})
            scene.tallies.push_back({.name = {fmt::format("of{}", scene.tallies.size())},
                                     .axes = {{.of = {"t"}, .range = {{{"0"}, {"2"}}}, .bins = 1}},
                                     .weight = {weight}});
        Simulation simulation = start(scene);
        simulation.advance(simulation.plan().steps);
        const std::vector<ParticleRecord> records = recordsOf(simulation);
        QCOMPARE(Count(simulation.counters().stopped), std::ssize(records));
        LARMOR_NEAR(meanOf(records, [](const ParticleRecord& r) { return r.lossTime; }), 0.4286,
                    (noise() > 1 ? 0.01 : 0.005) * 0.4286);
        const auto heat = [&](int tally) {
            return simulation.tallies()->read(tally).bins[0] * simulation.plan().dt / electronvolt /
                   double(records.size());
        };
        LARMOR_NEAR(heat(0), 3.5e6 - meanEnergy(records, constants::alphaMass), 0.01 * 3.4e6);
        LARMOR_NEAR(heat(1) / heat(0), 0.1481, 0.006);
    }

    void coldHeavyIonsOnlyTurnElectrons_data() { bothKinds(); }
    void coldHeavyIonsOnlyTurnElectrons() {
        QFETCH(bool, centres);
        Simulation simulation = start(beamIn(background("charge='1 e', mass=6.6e-26", 1e19, "1 eV", ", coulomb_log=15"),
                                             "electron", "1 keV", countOf(100'000), 1.5e-5, centres));
        constexpr double rate = 18326.12;
        const auto cosine = [](const ParticleRecord& r) { return r.state.u.z / length(r.state.u); };
        for (const double time : {1.5e-5, 5e-5, 1e-4}) {
            const std::vector<ParticleRecord> records = recordsAt(simulation, time);
            LARMOR_NEAR(meanOf(records, cosine), std::exp(-rate * time), 0.008 * noise());
            LARMOR_NEAR(meanOf(records, [&](const ParticleRecord& r) { return 1.5 * cosine(r) * cosine(r) - 0.5; }),
                        std::exp(-3 * rate * time), 0.008 * noise());
            LARMOR_NEAR(meanEnergy(records, constants::electronMass), 1000.0, 1.0);
        }
    }

    void protonsComeToTheBackgroundsTemperature() {
        Simulation simulation = start(beamIn(background("species='deuteron'", 1e20, "1 keV", ", coulomb_log=15"),
                                             "proton", "5 keV", countOf(100'000), 0.0005, false));
        std::vector<ParticleRecord> records;
        for (const auto& [time, energy] :
             {std::pair(0.0005, 3995.3), std::pair(0.001, 3129.4), std::pair(0.002, 2209.0), std::pair(0.02, 1500.1)}) {
            records = recordsAt(simulation, time);
            LARMOR_NEAR(meanEnergy(records, constants::protonMass), energy, (noise() > 1 ? 0.05 : 0.015) * energy);
        }
        LARMOR_NEAR(
            meanEnergy(records, constants::protonMass, 2) / std::pow(meanEnergy(records, constants::protonMass), 2),
            1.6669, 0.03 * noise());
    }

    void aMaxwellianGivesNoHeatToItsOwnTemperature() {
        // Also with a logarithm that changes with the speed, and with relativity: ∫ P(u) exp(−K/T) u² du = 0.
        Simulation simulation =
            start(protonScene({"run.relativistic=true", "source.0.species=electron",
                               "collision=[" + background("species='electron'", 1e20, "20 keV", "") + "," +
                                   background("species='C 6+'", 1e18, "20 keV", "") + "]"}));
        Observatory observatory(simulation.model(), simulation.plan());
        for (const int which : {0, 1}) {
            double net = 0, gross = 0;
            for (int i = 0; i < 40'000; ++i) {
                const double u = (i + 0.5) * 2e4;
                const Observation seen = observatory.observe(simulation.model().sources[0], {{}, {u, 0, 0}}, 0);
                const double term =
                    seen.heating[which] * std::exp(-seen[Observable::Energy] / (2e4 * electronvolt)) * u * u;
                net += term;
                gross += std::abs(term);
            }
            LARMOR_NEAR(net / gross, 0.0, 1e-4);
        }
    }

    void theLogarithmIsTheFormularys() {
        // For electrons on ions above 10 eV, the NRL formulary has 24 − ln(√n / T), with n in cm⁻³ and T in eV.
        const auto heatingWith = [&](const char* log) {
            Simulation simulation =
                start(protonScene({"collision=[" + background("species='electron'", 1e20, "10 keV", log) + "]",
                                   "source.0.velocity.0=5e6"}));
            return Observatory(simulation.model(), simulation.plan())
                .observe(simulation.model().sources[0], recordsOf(simulation)[0].state, 0)
                .heating[0];
        };
        LARMOR_NEAR(heatingWith("") / heatingWith(", coulomb_log=1"), 24 - std::log(1e7 / 1e4), 0.5);
    }

    void centresDiffuseAcrossBAsParticlesDo() {
        // Isotropic electrons that only turn, at the rate ν: ⟨x² + y²⟩ = (4/3)(v/Ω)²νt.
        Scene scene = beamIn(background("charge='1 e', mass=6.6e-26", 1e19, "1 eV", ", coulomb_log=15"), "electron",
                             "1 keV", countOf(50'000), 2e-4, true);
        scene.sources[0].velocity = {"isotropic", {{"energy", {{"1 keV"}, {"1 keV"}}}}};
        const double radius2 = 2000 * constants::electronMass / electronvolt;
        const double spread = meanOf(recordsAtEnd(scene), [](const ParticleRecord& r) {
            return r.state.x.x * r.state.x.x + r.state.x.y * r.state.x.y;
        });
        LARMOR_NEAR(spread / (4.0 / 3 * radius2 * 18326.12 * 2e-4), 1.0, 0.02 + 0.015 * noise());
    }

    void aThinLayerOfPlasmaIsNotLeapt() {
        // Far faster than the electrons, a proton loses 4π k²e⁴ n lnΛ / (mₑv²) a metre.
        for (const char* pusher : {"auto", "guiding-centre"}) {
            const std::vector<ParticleRecord> records =
                recordsAtEnd(protonScene({"source.0.velocity=[0, 0, 1e7]", "source.0.count=50",
                                          fmt::format("run={{relativistic=false, duration=1e-4, pusher='{}'}}", pusher),
                                          "collision=[{type='coulomb', species='electron', density='1e23*exp(-(z - "
                                          "617)^2/4)', temperature='1 eV', coulomb_log=10}]"}));
            const double charge2 = electronvolt * electronvolt / (4 * constants::pi * constants::vacuumPermittivity);
            const double loss = 4 * constants::pi * charge2 * charge2 * 10 / constants::electronMass / electronvolt *
                                2e23 * std::sqrt(constants::pi) / 1e14;
            const double first = constants::protonMass * 1e14 / 2 / electronvolt;
            LARMOR_NEAR(meanEnergy(records, constants::protonMass), std::sqrt(first * (first - 2 * loss)), 0.02 * loss);
        }
    }

    void mistakesAreNamed() {
        const auto errorWith = [](const std::string& keys, const std::string& more = "run.seed=1") {
            return inputErrorOf([&] { buildModel(protonScene({"collision=[{type='coulomb', " + keys + "}]", more})); });
        };
        const std::string plasma = "density=1e20, temperature='1 keV'";
        LARMOR_CONTAINS(errorWith(plasma), "give a species");
        LARMOR_CONTAINS(errorWith("species='electron', density=1e20, temperature=1000"), "must carry a unit");
        LARMOR_CONTAINS(errorWith("species='electron', density=-1, temperature='1 eV'"), "collision.0.density");
        LARMOR_CONTAINS(errorWith("species='electron', density='1 kg', temperature='1 eV'"), "collision.0.density");
        LARMOR_CONTAINS(errorWith("species='electron', " + plasma, "run={duration=-1}"), "backward");
        QCOMPARE(errorWith("species='electron', density='1e14 cm^-3', temperature='1e7 K*(1 - x^2)'"), std::string());
    }

    void frictionWithAPlasmaAtRestMovesCentresAlongE() {
        // Braginskii's rate of friction, with the reduced mass. The drift is 0.3 thermal speeds, so it is nearly
        // linear.
        constexpr double mass = constants::protonMass, flow = 9300, frequency = electronvolt / mass;
        const double rate = 1e20 * std::pow(electronvolt, 4) * 10 * std::sqrt(mass / 2) /
                            (3 * std::pow(2 * constants::pi * 10 * electronvolt, 1.5) * mass *
                             std::pow(constants::vacuumPermittivity, 2));
        const std::vector<ParticleRecord> ions = recordsAtEnd(protonScene(
            {fmt::format("field.0.E=[{}, 0, 0]", flow),
             "collision=[" + background("species='proton'", 1e20, "10 eV", ", coulomb_log=10") + "]",
             fmt::format(
                 "source.0={{species='proton', count={}, velocity={{distribution='maxwellian', temperature='10 eV'}}}}",
                 countOf(100'000)),
             fmt::format("run={{relativistic=false, duration={}, pusher='guiding-centre'}}", 2 / rate)}));
        const double shift = 2 * flow / frequency;
        LARMOR_NEAR(meanOf(ions, [](const auto& p) { return p.state.x.x; }), shift, (0.05 + 0.03 * noise()) * shift);
    }
};

LARMOR_TEST(TestCoulomb, QCoreApplication)
#include "test_coulomb.moc"
