#include "scene/species.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// The means have a standard error of about 0.5%, and are given 2%.
class Newborns {
public:
    explicit Newborns(std::vector<std::string> overrides) {
        overrides.insert(overrides.end(), {"source.0.count=60000", "run.steps=0", "run.dt=1e-3"});
        records_ = recordsAtEnd(unitScene(overrides));
    }

    double place(const std::function<double(const Vec3d&)>& of) const {
        return meanOf(records_, [&](const ParticleRecord& r) { return of(r.state.x); });
    }

    double motion(const std::function<double(const Vec3d&)>& of) const {
        return meanOf(records_, [&](const ParticleRecord& r) { return of(r.state.u); });
    }

private:
    std::vector<ParticleRecord> records_;
};

double squared(const Vec3d& v) {
    return dot(v, v);
}

auto moment(const Vec3d& axis, int order, double about = 0) {
    return [=](const Vec3d& v) { return std::pow(dot(v, axis) - about, order); };
}

constexpr Vec3d alongX{1, 0, 0};
constexpr Vec3d alongY{0, 1, 0};
constexpr Vec3d alongZ{0, 0, 1};

}  // namespace

class TestBirths : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void shapesHaveTheirMoments() {
        const auto shape = [](const std::string& table) { return Newborns({"source.0.position=" + table}); };
        LARMOR_NEAR(shape(R"({shape="box", min=[0, 0, 0], max=[1, 2, 3]})").place(squared) / (14.0 / 3), 1.0, 0.02);
        LARMOR_NEAR(shape(R"({shape="sphere", radius=2})").place(squared) / (3.0 / 5 * 4), 1.0, 0.02);
        LARMOR_NEAR(shape(R"({shape="shell", radius=[1, 2]})").place(squared) / (3.0 / 5 * 31 / 7), 1.0, 0.02);
        LARMOR_NEAR(shape(R"({shape="shell", radius=2})").place(moment(alongX, 2)) / (4.0 / 3), 1.0, 0.02);
        LARMOR_NEAR(shape(R"({shape="ring", radius=[1, 3]})").place(squared) / 5, 1.0, 0.02);
        const auto disc = shape(R"({shape="disc", radius=2, axis=[3, 0, 0], center=[5, 0, 0]})");
        LARMOR_NEAR(disc.place(moment(alongX, 2, 5)), 0.0, 1e-20);
        LARMOR_NEAR(disc.place(moment(alongZ, 2)), 1.0, 0.02);
        const auto gaussian = shape(R"({shape="gaussian", sigma=[1, 2, 0], center=[0, 7, 0]})");
        LARMOR_NEAR(gaussian.place(moment(alongY, 2, 7)) / 4, 1.0, 0.02);
        LARMOR_NEAR(gaussian.place(moment(alongX, 4)) / 3, 1.0, 0.04);
        const auto density = shape(R"({shape="density", density="k*x^2*y", min=[0, 0, 0], max=[1, 1, 1]})");
        LARMOR_NEAR(density.place(moment(alongX, 1)), 3.0 / 4, 0.004);
        LARMOR_NEAR(density.place(moment(alongY, 1)), 2.0 / 3, 0.004);
        // A layer 1/100 of the box thick, at z = 0.3, holds half of them.
        const auto layer =
            shape(R"({shape="density", density="if(abs(z - 0.3) < 0.01, 101, 1) ", min=[-1, -1, -1], max=[1, 1, 1]})");
        LARMOR_NEAR(layer.place(moment(alongZ, 1)), 0.15, 0.01);
    }

    void aBeamHasItsSpreads() {
        const Newborns beam(
            {R"(source.0.velocity={distribution="beam", energy=8, energy_spread=0.5, angle_spread=0.01, direction=[0, 2, 0]})"});
        LARMOR_NEAR(beam.motion(squared) / 2, 8.0, 0.01);
        LARMOR_NEAR(beam.motion([](const Vec3d& u) { return std::pow(squared(u) / 2 - 8, 2); }) / 0.25, 1.0, 0.02);
        LARMOR_NEAR(beam.motion([](const Vec3d& u) { return std::pow(u.x / u.y, 2); }) / 1e-4, 1.0, 0.02);
    }

    void pitchAnglesAreAboutTheLocalFieldAndUniformInTheCosine() {
        const std::vector<ParticleRecord> records = recordsAtEnd(unitScene(
            {R"(field.0.B=["-y", "x", 0])", R"(source.0.position={shape="ring", radius=[1, 2]})",
             "source.0.count=20000",
             R"(source.0.velocity={distribution="pitch", energy=0.5, pitch=["0 deg", "60 deg"]})", "run.steps=0"}));
        const auto cosine = [](const ParticleRecord& r) { return dot(r.state.u, unit(cross(alongZ, r.state.x))); };
        LARMOR_NEAR(meanOf(records, cosine), 0.75, 0.004);
        LARMOR_NEAR(cosine(std::ranges::min(records, {}, cosine)), 0.5, 1e-3);
        const Newborns isotropic({R"(source.0.velocity={distribution="isotropic", energy=0.5})"});
        LARMOR_NEAR(isotropic.motion(moment(alongZ, 2)) * 3, 1.0, 0.02);
    }

    void gasesHaveTheirTemperaturesAndDrifts() {
        const auto gas = [](const std::string& table) {
            return Newborns({"field.0.B=[0, 2, 0]", "source.0.velocity=" + table});
        };
        const auto drifting = gas(R"({distribution="maxwellian", temperature=2, drift=[3, 0, 0]})");
        LARMOR_NEAR(drifting.motion(moment(alongX, 1)), 3.0, 0.02);
        LARMOR_NEAR(drifting.motion(moment(alongX, 2, 3)) / 2, 1.0, 0.02);
        const auto two = gas(R"({distribution="bi-maxwellian", parallel=1, perpendicular=5})");
        LARMOR_NEAR(two.motion(moment(alongY, 2)), 1.0, 0.02);
        LARMOR_NEAR(two.motion(moment(alongZ, 2)) / 5, 1.0, 0.02);
        // Each component follows Student's distribution with 2κ − 1 degrees of freedom.
        const auto kappa = gas(R"({distribution="kappa", temperature=2, kappa=6})");
        LARMOR_NEAR(kappa.motion(squared) / 6, 1.0, 0.02);
        LARMOR_NEAR(kappa.motion(moment(alongX, 4)) / 4, 3 * 4.5 / 3.5, 0.25);
    }

    void aDriftingMaxwellJuttnerGasIsBoosted() {
        const Newborns gas({"run.relativistic=true",
                            R"(source.0.velocity={distribution="maxwell-juttner", temperature=1, drift=[0.6, 0, 0]})"});
        const double enthalpy = std::cyl_bessel_k(3, 1) / std::cyl_bessel_k(2, 1);
        LARMOR_NEAR(gas.motion([](const Vec3d& u) { return velocity(u, 1.0).x; }), 0.6, 0.006);
        LARMOR_NEAR(gas.motion(moment(alongX, 1)) / (0.75 * enthalpy), 1.0, 0.02);
        LARMOR_NEAR(gas.motion([](const Vec3d& u) { return std::sqrt(1 + squared(u)); }) / (1.25 * enthalpy - 0.8), 1.0,
                    0.01);
    }

    void aBirthIsWorkedOutAgainFromItsId() {
        Simulation simulation =
            start(unitScene({R"(source.0.position={shape="density", density="1 + x", min=[0, 0, 0], max=[1, 1, 1]})",
                             R"(source.0.velocity={distribution="pitch", energy=[1, 2], pitch="30 deg"})",
                             R"(field.0.B=["y", 0, 1])", "source.0.count=500"}));
        const std::vector<ParticleRecord> records = recordsOf(simulation);
        for (Count id = 0; id < 500; ++id) {
            LARMOR_NEAR(simulation.birthOf(id).state.x, records[id].state.x, 1e-12);
            LARMOR_NEAR(simulation.birthOf(id).state.u, records[id].state.u, 1e-12);
        }
    }

    void speciesAreKnownByName() {
        // Charges in e, and masses in u from CODATA and IUPAC.
        for (const auto& [name, charge, mass] :
             std::vector<std::tuple<const char*, int, double>>{{"positron", 1, 5.485799e-4},
                                                               {"Deuteron", 1, 2.013553},
                                                               {"triton", 1, 3.015501},
                                                               {"muon", -1, 0.1134289},
                                                               {"He++", 2, 4.001506},
                                                               {"O+", 1, 15.99845},
                                                               {"Fe 12+", 12, 55.83842},
                                                               {"cl-", -1, 35.45055}}) {
            const Species species = findSpecies({name});
            LARMOR_NEAR(species.charge / constants::elementaryCharge, charge, 1e-12);
            LARMOR_NEAR(species.mass / constants::atomicMass / mass, 1.0, 1e-6);
        }
    }

    void impossibleSourcesNameTheKey() {
        const std::vector<std::pair<std::string, const char*>> cases{
            {R"(velocity={distribution="maxwellian", temperature="-1 eV"})", "source.0.velocity.temperature"},
            {R"(velocity={distribution="maxwellian", temperature="1 eV", drift=[3e8, 0, 0]})",
             "source.0.velocity.drift"},
            {R"(velocity={distribution="bi-maxwellian", parallel="1 eV", perpendicular="-1 eV"})",
             "source.0.velocity.perpendicular"},
            {R"(velocity={distribution="kappa", temperature="1 eV", kappa=1.5})", "source.0.velocity.kappa"},
            {R"(velocity={distribution="beam", energy="1 eV", direction=[0, 0, 0]})", "source.0.velocity.direction"},
            {R"(velocity={distribution="beam", energy="1 GeV"})", "source.0.velocity.energy"},
            {R"(velocity={distribution="pitch", energy="1 eV", pitch="190 deg"})", "source.0.velocity.pitch"},
            {R"(position={shape="sphere", radius=-1})", "source.0.position.radius"},
            {R"(position={shape="density", density="x", min=[-1, 0, 0], max=[1, 1, 1]})", "source.0.position.density"},
            {"emit_over=-1", "source.0.emit_over"},
            {"species=Xx+", "source.0.species: unknown species"},
            {"species=He 3+", "source.0.species: He has only 2 electrons"},
            {"species=CO+", "source.0.species: this could be a molecule"},
            {"species=O2+", "source.0.species: this could be a molecule"}};
        for (const auto& [change, message] : cases) {
            const std::string setting = "source.0." + change;
            LARMOR_CONTAINS(inputErrorOf([&] { buildModel(protonScene({setting})); }), message);
        }
    }
};

LARMOR_TEST(TestBirths, QCoreApplication)
#include "test_births.moc"
