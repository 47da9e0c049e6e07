#include <QFile>

#include "simulation/field_sampler.h"
#include "simulation/field_slopes.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

class TestIgrf : public QObject {
    Q_OBJECT

    static constexpr double degree = constants::pi / 180;

    static Vec3d outwardAt(double colatitude, double longitude) {
        return {std::sin(colatitude) * std::cos(longitude), std::sin(colatitude) * std::sin(longitude),
                std::cos(colatitude)};
    }

    static Model earthIn(const std::string& date) {
        return buildModel(protonScene({"field=[{type='igrf', date=" + date + "}]"}));
    }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void theFieldIsThatOfPpigrf() {
        QFile file("tests/data/igrf14.csv");
        QVERIFY(file.open(QFile::ReadOnly));
        const QList<QByteArray> rows = file.readAll().trimmed().split('\n').mid(1);
        QCOMPARE(rows.size(), 24);
        for (const QByteArray& row : rows) {
            const QList<QByteArray> cells = row.split(',');
            const auto number = [&](int column) { return cells[column].toDouble(); };
            const double theta = number(2) * degree, phi = number(3) * degree;
            const Vec3d up = outwardAt(theta, phi), south = outwardAt(theta + 90 * degree, phi);
            const Vec3d field =
                1e9 * FieldSampler(earthIn("'" + cells[0].toStdString() + "'")).at(1e3 * number(1) * up, 0).magnetic;
            // Between epochs, ppigrf counts days where this counts years.
            LARMOR_NEAR(field, number(4) * up + number(5) * south + number(6) * cross(up, south),
                        cells[0].startsWith("2027") ? 0.2 : 1e-3);
        }
    }

    void itsDerivativesAreItsSlopes() {
        const Model model = earthIn("1987.3");
        FieldSampler sampler(model);
        const Vec3d point{3e6, -5e6, 4e6};
        for (int axis = 0; axis < 9; ++axis) {
            const char first = "xyz"[axis % 3], second = "xyz"[axis / 3];
            const auto typed = [&](const std::string& formula) {
                return buildModel(protonScene({fmt::format("field=[{{type='formula', B=['{}', 0, 0]}}]", formula)}));
            };
            const std::string once = fmt::format("diff(igrf_y(1987.3, 6371.2 km), {})", first);
            const Model slope = typed(once), bend = typed(fmt::format("diff({}, {})", once, second));
            FieldSampler slopes(slope);
            LARMOR_NEAR(
                slopes.at(point, 0).magnetic.x,
                Slopes::of([&](const Vec3d& at) { return sampler.at(at, 0).magnetic; }, point, 10).along[axis % 3].y,
                1e-19);
            LARMOR_NEAR(
                FieldSampler(bend).at(point, 0).magnetic.x,
                Slopes::of([&](const Vec3d& at) { return slopes.at(at, 0).magnetic; }, point, 10).along[axis / 3].x,
                1e-25);
        }
    }

    void theCutoffAboveRomeIsOtsos() {
        // Antiprotons go up where protons would come down. The place is geodetic: 41.86° N, 12.47° E and 20 km up.
        constexpr double equator = 6378137, eccentricity2 = 0.00669438, latitude = 41.86 * degree;
        const Vec3d up = outwardAt(90 * degree - latitude, 12.47 * degree);
        const double normal = equator / std::sqrt(1 - eccentricity2 * up.z * up.z);
        const Vec3d place = (normal + 2e4) * up - Vec3d{0, 0, normal * eccentricity2 * up.z};
        const std::vector<ParticleRecord> records = recordsAtEnd(protonScene(
            {"field=[{type='igrf', date=2020}]", "run={duration=4}",
             fmt::format(
                 "source.0={{species='antiproton', count=4000, position=[{}, {}, {}], velocity={{distribution='cone', "
                 "rigidity=['5.5 GV', '7 GV'], angle=0, axis=[{}, {}, {}]}}}}",
                 place.x, place.y, place.z, up.x, up.y, up.z),
             fmt::format("wall=[{{shape='sphere', radius='25 R_E'}}, {{shape='sphere', role='obstacle', radius={}}}]",
                         length(place) - 1)}));
        const double allowed = meanOf(records, [](const ParticleRecord& record) { return double(record.wall == 0); });
        // OTSO gives 6.247 GV, in steps of 0.5 MV. Coarser steps sample the chaotic penumbra too thinly to test by.
        LARMOR_NEAR(7 - 1.5 * allowed, 6.247, 0.04);
    }

    void aCentreKeepsToItsFieldLine() {
        // With no gyration and next to no rigidity, it follows B.
        const auto endFrom = [](const Vec3d& x, const char* pitch) {
            return endOf(protonScene({"field=[{type='igrf'}]", "run={duration=5, pusher='guiding-centre'}",
                                      fmt::format("source.0={{species='electron', position=[{}, {}, {}], "
                                                  "velocity={{distribution='pitch', "
                                                  "energy='1 eV', pitch='{}'}}}}",
                                                  x.x, x.y, x.z, pitch)}))
                .x;
        };
        const Vec3d first{1e7, 3e6, 1e6};
        Vec3d along = first;
        const Model model = earthIn("2025");
        FieldSampler sampler(model);
        const double path = 5 * std::sqrt(2 * constants::elementaryCharge / constants::electronMass);
        for (int i = 0; i < 1000; ++i) {
            const Vec3d halfway = along + (path / 2000) * unit(sampler.at(along, 0).magnetic);
            along = along + (path / 1000) * unit(sampler.at(halfway, 0).magnetic);
        }
        LARMOR_NEAR(endFrom(first, "0 deg"), along, 20.0);
    }

    void aRigidityOrAMomentumMayReplaceTheEnergy() {
        const auto sceneWith = [](const std::string& keys) {
            return protonScene({"run.relativistic=true", "source.0.species=alpha",
                                "source.0.velocity={distribution='beam', " + keys + "}"});
        };
        constexpr double u = 2 * constants::elementaryCharge * 3e9 / constants::lightSpeed / constants::alphaMass;
        for (const char* keys : {"rigidity='3 GV'", "momentum='6 GeV/c'", "rigidity='10.00692286 T*m'"}) {
            Simulation simulation = start(sceneWith(keys));
            LARMOR_NEAR(recordsOf(simulation)[0].state.u.z / u, 1.0, 1e-8);
        }
        LARMOR_CONTAINS(inputErrorOf([&] { buildModel(sceneWith("rigidity='3 GV', energy='1 MeV'")); }), "only one of");
        LARMOR_CONTAINS(inputErrorOf([&] { buildModel(sceneWith("energy_spread=0")); }), "velocity.energy");
    }

    void aDateOutsideTheModelIsRefused() {
        LARMOR_CONTAINS(inputErrorOf([] { earthIn("2031"); }), "from 1900 to 2030");
        LARMOR_CONTAINS(inputErrorOf([] { earthIn("'2021-02-30'"); }), "no such day");
    }
};

LARMOR_TEST(TestIgrf, QCoreApplication)
#include "test_igrf.moc"
