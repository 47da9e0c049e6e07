#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// The expected values are moment solutions of the Boltzmann equation, or exact ones at a constant rate.
class TestGas : public QObject {
    Q_OBJECT

    static constexpr double argon = 6.6335e-26, helium = 6.6465e-27, electronvolt = constants::elementaryCharge;

    static Scene ionsIn(const std::string& gas, double field, const char* velocity = "[0, 0, 0]") {
        return protonScene({fmt::format("field=[{{type='uniform', E=[0, 0, {}]}}]", field),
                            "run={relativistic=false, duration=3e-5}",
                            "collision=[{type='gas', temperature='300 K', " + gas + "}]",
                            fmt::format("source.0={{charge='e', mass={}, count={}, velocity={}}}", argon,
                                        countOf(100'000), velocity)});
    }

    static std::string hardSpheres(double mass, double section) {
        return fmt::format("mass={}, density=1e22, cross_section={}", mass, section);
    }
    static double energyOf(const ParticleRecord& p) { return argon * dot(p.state.u, p.state.u) / (2 * electronvolt); }
    static double speedAlong(const ParticleRecord& p) { return p.state.u.z; }
    static double heightOf(const ParticleRecord& p) { return p.state.x.z; }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void hardSpheresHaveTheirMobility() {
        Simulation simulation = start(ionsIn(hardSpheres(argon, 1e-18), 100));
        const double first = meanOf(recordsAt(simulation, 2e-5), heightOf);
        double energy = 0;
        for (int look = 1; look <= 10; ++look)
            energy += meanOf(recordsAt(simulation, 2e-5 + 3e-5 * look), energyOf) / 10;
        LARMOR_NEAR((meanOf(recordsOf(simulation), heightOf) - first) / 3e-4, 64.587, 0.32 * noise());
        LARMOR_NEAR(energy, 0.040574, 2e-4 * noise());
    }

    void hardSpheresDiffuse() {
        Simulation simulation = start(ionsIn(hardSpheres(argon, 1e-18), 0));
        const double square =
            meanOf(recordsAt(simulation, 4e-4), [](const auto& p) { return dot(p.state.x, p.state.x) / 3; });
        LARMOR_NEAR(square / 8e-4, 0.016924, 3.4e-4 * std::sqrt(noise()));
    }

    void aBeamCoolsInHelium() {
        Simulation simulation = start(ionsIn(hardSpheres(helium, 3e-19), 0, "{distribution='beam', energy='0.5 eV'}"));
        for (const auto& [time, energy, speed] : {std::array{5e-7, 0.3094, 0.7443},
                                                  {1.5e-6, 0.14, 0.4339},
                                                  {3e-6, 0.06431, 0.2042},
                                                  {3e-5, 0.03878, 0.0}}) {
            const std::vector<ParticleRecord> ions = recordsAt(simulation, time);
            LARMOR_NEAR(meanOf(ions, energyOf), energy, 0.012 * energy * noise());
            LARMOR_NEAR(meanOf(ions, speedAlong) / std::sqrt(electronvolt / argon), speed, 0.006 * noise());
        }
    }

    void aConstantRateFollowsWannier() {
        constexpr double drift = 1326.042, kelvin = 1.380649e-23 / argon;
        Simulation simulation = start(ionsIn(fmt::format("mass={}, rate=1e7", helium), 500));
        LARMOR_NEAR(meanOf(recordsAt(simulation, 1e-6), speedAlong), 792.6572, 16);
        double speed = 0, energy = 0, across = 0, along = 0;
        for (int look = 0; look < 10; ++look) {
            const std::vector<ParticleRecord> ions = recordsAt(simulation, 1.1e-5 + 1e-6 * look);
            speed += meanOf(ions, speedAlong) / 10;
            energy += meanOf(ions, energyOf) / 10;
            across += meanOf(ions, [](const auto& p) { return p.state.u.x * p.state.u.x; }) / (10 * kelvin);
            along += meanOf(ions, [](const auto& p) { return std::pow(p.state.u.z - drift, 2); }) / (10 * kelvin);
        }
        LARMOR_NEAR(speed, drift, 6.6);
        LARMOR_NEAR(energy, 0.4392639, 0.0022 * noise());
        LARMOR_NEAR(across, 447.8133, 4.5 * noise());
        LARMOR_NEAR(along, 850.8688, 8.5 * noise());
    }

    void anAcceleratedIonMeetsANarrowResonance() {
        // The centre-of-mass energy gains 500 eV a metre, so ∫nσ dz = nσ₀ √π (4 eV)/(500 eV/m) = 1.
        const Scene scene = protonScene(
            {"field=[{type='uniform', E=[0, 0, 1000]}]", "run={relativistic=false, duration=2e-4}",
             "wall=[{shape='plane', center=[0, 0, 0.5]}]",
             fmt::format(
                 "source.0={{charge='e', mass={}, count=1500, velocity={{distribution='beam', energy='100 eV'}}}}",
                 argon),
             fmt::format(
                 "collision=[{{type='gas', mass={}, temperature='1 K', density=7.052e19, process='charge-exchange', "
                 "cross_section='1e-18*exp(-((energy - 200 eV)/(4 eV))^2)'}}]",
                 argon)});
        LARMOR_NEAR(meanOf(recordsAtEnd(scene), [](const auto& p) { return double(energyOf(p) > 590); }),
                    std::exp(-1.0), 0.04);
    }

    void guidingCentresCarryPedersensCurrent() {
        // Each exchange leaves an ion at rest, on average, and so moves its centre by E/BΩ.
        // It then gyrates with the speed E/B, besides the atom's.
        constexpr double frequency = constants::elementaryCharge / argon, flow = 500, rate = 2e4, time = 3e-3;
        const Scene scene = protonScene(
            {"field=[{type='uniform', E=[500, 0, 0], B=[0, 0, 1]}]",
             fmt::format("run={{duration={}, pusher='guiding-centre'}}", time),
             fmt::format("collision=[{{type='gas', temperature='300 K', mass={}, rate={}, process='charge-exchange'}}]",
                         argon, rate),
             fmt::format("source.0={{charge='e', mass={}, count=1000}}", argon)});
        const std::vector<ParticleRecord> ions = recordsAtEnd(scene);
        const double shift = rate * time * flow / frequency,
                     energy = (1.5 * 300 * 1.380649e-23 + argon * flow * flow / 2) / electronvolt;
        LARMOR_NEAR(meanOf(ions, [](const auto& p) { return p.state.x.x; }), shift, 0.02 * shift);
        LARMOR_NEAR(meanOf(ions, energyOf), energy, 0.07 * energy);
    }

    void exchangeThinsABeamByTheColumnOfGas() {
        // The column of a Gaussian jet is n·√π·w, which is far narrower than the path.
        Scene scene = ionsIn(
            "species='Ar', process='charge-exchange', cross_section=5e-19, density='1e21*exp(-((z - 0.4)/0.001)^2)'", 0,
            "[0, 0, 3e4]");
        const double through = meanOf(recordsAtEnd(scene), [](const auto& p) { return p.state.u.z == 3e4; });
        LARMOR_NEAR(through, std::exp(-0.5 * std::sqrt(constants::pi)), 0.006 * noise());
    }

    void aGasNeedsOneAmount() {
        LARMOR_CONTAINS(
            inputErrorOf([] { buildModel(ionsIn("species='He', pressure=1, density=1e20, cross_section=1e-19", 0)); }),
            "either a pressure or a density");
    }
};

LARMOR_TEST(TestGas, QCoreApplication)
#include "test_gas.moc"
