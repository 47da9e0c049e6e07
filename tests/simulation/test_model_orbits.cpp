#include <complex>

#include "simulation/field_sampler.h"
#include "simulation/observatory.h"
#include "simulation/reference_orbits.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

constexpr double turn = 2 * constants::pi;

Field libraryFieldOf(const QJsonValue& model) {
    const QString name = model["name"].toString();
    const auto number = [&](const char* key) { return model[key].toDouble(); };
    const auto library = [](const char* type, const std::map<std::string, double>& settings) {
        Field field{.type = FieldType::Model, .model = type};
        for (const auto& [key, value] : settings) field.settings[key] = entryOf(value);
        return field;
    };
    if (name == "parabolic_mirror") return library("parabolic-mirror", {{"B0", number("B0")}, {"L", number("L")}});
    if (name == "periodic_mirror")
        return library("magnetic-mirror", {{"B0", number("B0")}, {"L", number("L")}, {"ratio", number("ratio")}});
    if (name == "dipole")
        return library("dipole", {{"B0", -1.25663706127e-6 * model["moment"][2].toDouble() / (2 * turn)}, {"R", 1}});
    if (name == "penning")
        return library("penning-trap", {{"V0", number("V0")}, {"d", number("d")}, {"B0", number("B0")}});
    if (name == "linear_paul")
        return library("paul-trap", {{"V", number("V")}, {"r0", number("r0")}, {"frequency", number("omega") / turn}});
    if (name == "circular_tokamak")
        return library("circular-tokamak", {{"B0", number("B0")}, {"R0", number("R0")}, {"q", number("q")}});
    if (name == "current_loops")
        return library("helmholtz-pair", {{"current", number("ampere_turns")}, {"radius", number("radius")}});
    Field uniform;
    for (int i = 0; i < 3; ++i) {
        uniform.electric[i] = entryOf(model["E"][i].toDouble());
        uniform.magnetic[i] = entryOf(model["B"][i].toDouble());
    }
    return uniform;
}

/// One orbit at even times, and the ways to read numbers off it.
class Path {
public:
    struct Point {
        double t;
        Vec3d x, u, guidingCentre;
    };
    using Quantity = std::function<double(const Point&)>;

    explicit Path(const Scene& scene) : simulation_(start(scene)) {
        FieldSampler sampler(simulation_.model());
        const Population& source = simulation_.model().sources[0];
        const Count steps = simulation_.plan().steps;
        for (const Count every = std::max<Count>(1, steps / 5000);; simulation_.advance(every)) {
            const auto [x, u] = recordsOf(simulation_)[0].state;
            const Vec3d b = sampler.at(x, simulation_.time()).magnetic;
            points.push_back({simulation_.time(), x, u, x + (source.mass / source.charge / dot(b, b)) * cross(u, b)});
            if (simulation_.step() >= steps) break;
        }
    }

    std::vector<Point> points;

    double largest(const Quantity& of) const {
        double found = -HUGE_VAL;
        for (const auto& point : points) found = worseOf(found, of(point));
        return found;
    }

    /// The values of `what` where `of` rises through 0.
    std::vector<double> atRises(const Quantity& of, const Quantity& what = &Point::t) const {
        std::vector<double> values;
        for (std::size_t i = 1; i < points.size(); ++i) {
            const Point& a = points[i - 1];
            const Point& b = points[i];
            if (of(a) < 0 && of(b) >= 0) values.push_back(std::lerp(what(a), what(b), of(a) / (of(a) - of(b))));
        }
        return values;
    }

    /// The mean change of `what` from one rise to the next.
    double perCycle(const Quantity& of, const Quantity& what = &Point::t) const {
        const std::vector<double> values = atRises(of, what);
        return values.size() < 2 ? NAN : (values.back() - values.front()) / double(values.size() - 1);
    }

    /// Of the velocity about z.
    double turnsASecond() const {
        double angle = 0;
        for (std::size_t i = 1; i < points.size(); ++i)
            angle += std::arg(std::complex(points[i].u.x, points[i].u.y) /
                              std::complex(points[i - 1].u.x, points[i - 1].u.y));
        return angle / turn / points.back().t;
    }

    /// The frequencies of the two circles whose sum is x + iy, by Prony's method. The faster comes first.
    std::vector<double> twoCircles(std::size_t stride) const {
        const auto w = [&](std::size_t n) { return std::complex(points[n * stride].x.x, points[n * stride].x.y); };
        const std::complex determinant = w(1) * w(1) - w(0) * w(2);
        const std::complex half = (w(1) * w(2) - w(0) * w(3)) / determinant / 2.0;
        const std::complex root = std::sqrt(half * half - (w(2) * w(2) - w(1) * w(3)) / determinant);
        const auto frequency = [&](std::complex<double> z) { return std::abs(std::arg(z)) / turn / points[stride].t; };
        return {std::max(frequency(half + root), frequency(half - root)),
                std::min(frequency(half + root), frequency(half - root))};
    }

    double xAt(double time) const {
        const auto i = std::size_t(time / points[1].t);
        return std::lerp(points[i].x.x, points[i + 1].x.x, time / points[1].t - double(i));
    }

    Observation atEnd() {
        const Model& model = simulation_.model();
        return Observatory(model, simulation_.plan())
            .observe(model.sources[0], {points.back().x, points.back().u}, points.back().t);
    }

private:
    Simulation simulation_;
};

/// In the order of the file.
std::vector<double> observablesOf(const QString& name, Path& path) {
    using Point = Path::Point;
    const auto x = [](const Point& p) { return p.x.x; };
    const auto z = [](const Point& p) { return p.x.z; };
    const Point end = path.points.back();
    if (name == "gyration_electron_1T")
        return {path.turnsASecond(), (path.largest(x) + path.largest([](const Point& p) { return -p.x.x; })) / 2};
    if (name == "exb_drift_proton") {
        const auto vy = [](const Point& p) { return p.u.y; };
        return {path.perCycle(vy, x) / path.perCycle(vy)};
    }
    if (name == "mirror_bounce") return {path.perCycle(z), path.largest(z)};
    if (name == "loss_cone_trapped_31deg") return {path.largest(z)};
    if (name == "dipole_proton_1MeV") {
        const auto westward = [](const Point& p) { return -std::atan2(p.guidingCentre.y, p.guidingCentre.x); };
        const auto height = [](const Point& p) { return p.guidingCentre.z; };
        return {path.perCycle(height), turn * path.perCycle(height) / path.perCycle(height, westward)};
    }
    if (name == "penning_proton") return {path.twoCircles(20)[0], path.twoCircles(20)[1], 1 / path.perCycle(z)};
    if (name == "paul_stable_q0.4") {
        // Floquet's theorem, over the drive's period of 100 ns.
        return {std::acos((path.xAt(0) + path.xAt(2e-7)) / (2 * path.xAt(1e-7))) / constants::pi};
    }
    if (name == "tokamak_banana") {
        const std::vector<double> times = path.atRises([](const Point& p) { return p.guidingCentre.z; });
        return {times.back(), path.atEnd()[Observable::CanonicalMomentum]};
    }
    if (name == "hyperbolic_electron") return {std::hypot(1, end.u.x / constants::lightSpeed), end.x.x};
    if (name == "force_free_gamma100") return {end.x.x};
    if (name == "helmholtz_electron") return {path.perCycle(x)};
    if (name == "electric_only_proton") return {end.x.y};
    return {path.atEnd()[Observable::ParallelVelocity]};
}

}  // namespace

/// The reference orbits, with their fields taken from the library.
class TestModelOrbits : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void endsWhereItShouldAndHasItsObservables_data() { addReferenceOrbits(); }

    void endsWhereItShouldAndHasItsObservables() {
        QFETCH(const QJsonObject, orbit);
        Scene scene = sceneWithoutFields(orbit);
        scene.fields = {libraryFieldOf(orbit["model"])};
        Path path(scene);
        const Path::Point end = path.points.back();
        const Vec3d exact = vectorOf(orbit["exact"]["position"]);
        const double tolerance = orbit["tolerance"]["position"].toDouble();
        LARMOR_NEAR(end.x, exact, tolerance);
        LARMOR_NEAR(velocity(end.u, buildModel(scene).inverseC2()), vectorOf(orbit["exact"]["velocity"]),
                    orbit["tolerance"]["velocity"].toDouble());
        LARMOR_NEAR(end.x, vectorOf(orbit["drift_kick_drift"]["position"]), 1e-4 * tolerance + 1e-12 * length(exact));

        const std::vector<double> measured = observablesOf(orbit["name"].toString(), path);
        QCOMPARE(std::ssize(measured), orbit["observables"].toArray().size());
        for (int i = 0; i < std::ssize(measured); ++i) {
            const double expected = orbit["observables"][i]["value"].toDouble();
            // The longest step turns a particle by 0.035, which makes frequencies wrong by its square over 12.
            LARMOR_NEAR(measured[i], expected, expected == 0 ? tolerance : 2e-4 * std::abs(expected));
        }
    }
};

LARMOR_TEST(TestModelOrbits, QCoreApplication)
#include "test_model_orbits.moc"
