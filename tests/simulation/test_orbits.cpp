#include "simulation/reference_orbits.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

VectorEntry formulasOf(const QJsonValue& list) {
    return {
        {{list[0].toString().toStdString()}, {list[1].toString().toStdString()}, {list[2].toString().toStdString()}}};
}

/// Biot–Savart, a formula for each of 16 points on a loop. Near the axis the sum converges like 0.16ⁿ.
std::vector<Field> loopsOf(const QJsonValue& model) {
    constexpr int points = 16;
    const double radius = model["radius"].toDouble();
    std::vector<Field> fields;
    for (const QJsonValue height : model["z"].toArray()) {
        for (int i = 0; i < points; ++i) {
            const double cosine = std::cos(2 * constants::pi * i / points);
            const double sine = std::sin(2 * constants::pi * i / points);
            const std::string dx = fmt::format("(x-({}))", radius * cosine);
            const std::string dy = fmt::format("(y-({}))", radius * sine);
            const std::string dz = fmt::format("(z-({}))", height.toDouble());
            const std::string factor = fmt::format(
                "*mu_0*{}/({}^2+{}^2+{}^2)^1.5", model["ampere_turns"].toDouble() * radius / (2 * points), dx, dy, dz);
            fields.push_back({.type = FieldType::Formula,
                              .magnetic = {{{fmt::format("{}*{}{}", cosine, dz, factor)},
                                            {fmt::format("{}*{}{}", sine, dz, factor)},
                                            {fmt::format("-({}*{}+{}*{}){}", sine, dy, cosine, dx, factor)}}}});
        }
    }
    return fields;
}

Scene sceneOf(const QJsonObject& orbit, int refinement) {
    Scene scene = sceneWithoutFields(orbit, refinement);
    scene.fields = orbit.contains("B")
                       ? std::vector<Field>{{FieldType::Formula, formulasOf(orbit["E"]), formulasOf(orbit["B"])}}
                       : loopsOf(orbit["model"]);
    return scene;
}

}  // namespace

/// The reference orbits, with their fields typed as formulas.
class TestOrbits : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void endsWhereItShould_data() { addReferenceOrbits(); }

    void endsWhereItShould() {
        QFETCH(const QJsonObject, orbit);
        const Scene scene = sceneOf(orbit, 1);
        const Particle<double> end = endOf(scene);
        const Vec3d v = velocity(end.u, buildModel(scene).inverseC2());
        const Vec3d exact = vectorOf(orbit["exact"]["position"]);
        const double positionTolerance = orbit["tolerance"]["position"].toDouble();
        const double velocityTolerance = orbit["tolerance"]["velocity"].toDouble();
        LARMOR_NEAR(end.x, exact, positionTolerance);
        LARMOR_NEAR(v, vectorOf(orbit["exact"]["velocity"]), velocityTolerance);

        // Far closer to another implementation of the same scheme.
        LARMOR_NEAR(end.x, vectorOf(orbit["drift_kick_drift"]["position"]),
                    1e-4 * positionTolerance + 1e-12 * length(exact));
        LARMOR_NEAR(v, vectorOf(orbit["drift_kick_drift"]["velocity"]), 1e-4 * velocityTolerance + 1e-12 * length(v));

        if (orbit["name"] == "electric_only_proton") return;  // exact at any dt
        const double ratio = length(end.x - exact) / length(endOf(sceneOf(orbit, 2)).x - exact);
        LARMOR_NEAR(ratio, 4.0, 0.2);
    }

    void float32FollowsTheShortOrbits_data() { addReferenceOrbits(); }

    void float32FollowsTheShortOrbits() {
        QFETCH(const QJsonObject, orbit);
        Scene scene = sceneOf(orbit, 1);
        scene.run.steps = {"1000"};
        const Particle<double> precise = endOf(scene);
        scene.run.precision = Precision::Float32;
        LARMOR_NEAR(endOf(scene).x, precise.x, 2e-4 * length(precise.x));
    }
};

LARMOR_TEST(TestOrbits, QCoreApplication)
#include "test_orbits.moc"
