#include <random>

#include "kernel/births/birth.h"
#include "kernel/motion/pushers.h"
#include "testing.h"

using namespace larmor;

class TestPhysics : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theThreePushersAreToldApart() {
        const ScaledField<double> field{0.5 * Vec3d{0.3, -0.7, 0.2}, 0.5 * Vec3d{0.5, 0.4, 1.5}};
        const auto kicked = [&](Pusher pusher) { return kickWith<true>(pusher, Vec3d{1, 2, 0.5}, field, 1.0); };
        LARMOR_NEAR(kicked(Pusher::Boris), (Vec3d{1.99198098650585, 0.46302578876353, 0.69253279416111}), 1e-13);
        LARMOR_NEAR(kicked(Pusher::Vay), (Vec3d{1.96033015757393, 0.50064020089809, 0.69305256056920}), 1e-13);
        LARMOR_NEAR(kicked(Pusher::HigueraCary), (Vec3d{2.00299911288530, 0.43464483991608, 0.69642833839395}), 1e-13);
    }

    void everyKickIsUndoneByItsReverse() {
        std::mt19937 random(2);
        std::normal_distribution<double> normal;
        const auto draw = [&] {
            return std::exp(normal(random)) * Vec3d{normal(random), normal(random), normal(random)};
        };
        for (int trial = 0; trial < 3000; ++trial) {
            const auto pusher = Pusher(trial % 3);
            const Vec3d u = draw();
            const ScaledField<double> field{draw(), draw()};
            const Vec3d kicked = kickWith<true>(pusher, u, field, 1.0);
            LARMOR_NEAR(kickWith<true>(pusher, kicked, {-1.0 * field.e, -1.0 * field.b}, 1.0), u, 1e-10);
        }
    }

    void philoxGivesItsAuthorsKnownAnswers() {
        const auto words = [](RandomWords w) { return fmt::format("{:08x} {:08x} {:08x} {:08x}", w.a, w.b, w.c, w.d); };
        QCOMPARE(words(philox({}, 0)), "6627e8d5 e169c58d bc57ac4c 9b00dbd8");
        QCOMPARE(words(philox({~0U, ~0U, ~0U, ~0U}, ~0ULL)), "408f276d 41c83b0e a20bc7c6 6d5451fd");
    }

    void rotationKeepsLengthAndTurnsByTwiceTheArcTangent() {
        std::mt19937 random(1);
        std::normal_distribution<double> normal;
        for (int trial = 0; trial < 1000; ++trial) {
            const Vec3d u{normal(random), normal(random), normal(random)};
            const Vec3d t = std::exp(2 * normal(random)) * Vec3d{normal(random), normal(random), normal(random)};
            // Rodrigues' formula; a positive charge turns clockwise about B.
            const Vec3d axis = (1 / length(t)) * t;
            const double angle = -2 * std::atan(length(t));
            const Vec3d expected =
                std::cos(angle) * u + std::sin(angle) * cross(axis, u) + (1 - std::cos(angle)) * dot(axis, u) * axis;
            LARMOR_NEAR(BorisRotation<double>::about(t)(u), expected, 1e-13);
        }
    }

    void slowParticlesKeepTheirEnergyInFloat32() {
        const double speed = std::sqrt(2 * constants::elementaryCharge / constants::protonMass);  // 1 eV
        const float perMass =
            kineticEnergyPerMass<float>({float(speed), 0, 0}, 1 / (constants::lightSpeed * constants::lightSpeed));
        LARMOR_NEAR(perMass * constants::protonMass / constants::elementaryCharge, 1.0, 1e-6);
    }

    void thermalEnergyHasTheMaxwellJuttnerMean_data() {
        QTest::addColumn<double>("theta");
        for (const double theta : {0.01, 0.3, 1.0, 50.0}) QTest::addRow("%g", theta) << theta;
    }

    void thermalEnergyHasTheMaxwellJuttnerMean() {
        QFETCH(double, theta);
        ParticleRandom random(0, 0, 0);
        constexpr int draws = 100000;
        double sum = 0;
        for (int i = 0; i < draws; ++i) sum += sampleThermalEnergy(theta, random);
        const double meanGamma = std::cyl_bessel_k(1, 1 / theta) / std::cyl_bessel_k(2, 1 / theta) + 3 * theta;
        LARMOR_NEAR(sum / draws * theta / (meanGamma - 1), 1.0, 0.01);
    }

    void conesAreUniformInTheCosine() {
        ParticleRandom random(0, 0, 0);
        const Vec3d axis{2.0 / 7, -3.0 / 7, 6.0 / 7};
        constexpr int draws = 20000;
        Vec3d sum{};
        for (int i = 0; i < draws; ++i) {
            const Vec3d direction = sampleDirection(axis, {0.2, 0.8}, random);
            LARMOR_NEAR(length(direction), 1.0, 1e-14);
            LARMOR_NEAR(dot(direction, axis), 0.5, 0.3);
            sum = sum + direction;
        }
        LARMOR_NEAR((1.0 / draws) * sum, 0.5 * axis, 0.02);
    }

    void ringsAreUniformInArea() {
        ParticleRandom random(0, 0, 0);
        constexpr int draws = 20000;
        int inner = 0;
        for (int i = 0; i < draws; ++i) {
            const Vec3d p = samplePosition({PositionSpec::Shape::Ring, {5, 6, 7}, {0, 0, 2}, {1, 3}}, random);
            const double radius = std::hypot(p.x - 5, p.y - 6);
            LARMOR_NEAR(radius, 2.0, 1);
            LARMOR_NEAR(p.z, 7.0, 1);
            inner += int(radius < 2);
        }
        LARMOR_NEAR(double(inner) / draws, 3.0 / 8, 0.015);
    }

    void particlesPastFourBillionHaveTheirOwnNumbers() {
        QVERIFY(ParticleRandom(0, 0, 7)() != ParticleRandom(0, 0, 7 + (Count(1) << 32))());
        QVERIFY(ParticleLayout({0, Count(5) << 30}, {}).find("status")->offset == std::size_t(160) << 30);
    }
};

LARMOR_TEST(TestPhysics, QCoreApplication)
#include "test_physics.moc"
