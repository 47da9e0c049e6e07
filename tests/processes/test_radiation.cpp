#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

/// The expected values are exact solutions of Landau and Lifshitz's equation.
class TestRadiation : public QObject {
    Q_OBJECT

    static constexpr double c = constants::lightSpeed;

    static Scene electronIn(const std::string& field, double gamma, double pitch, double duration,
                            const char* radiation = "landau-lifshitz") {
        return protonScene({"field=[" + field + "]",
                            fmt::format("run={{duration={}, radiation='{}'}}", duration, radiation),
                            fmt::format("source.0={{species='electron', velocity={{distribution='beam', "
                                        "energy='{}*m_e*c^2', direction=[{}, 0, {}]}}}}",
                                        gamma - 1, std::sin(pitch), std::cos(pitch))});
    }

    static double gammaOf(const Particle<double>& p) { return std::hypot(1, length(p.u) / c); }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void aGyrationDecays() {
        for (const auto& [field, gamma, degrees, time, expected] : {std::array{2000.0, 1000.0, 60.0, 1e-9, 632.2933},
                                                                    {2000, 1000, 60, 4e-9, 300.6463},
                                                                    {1e8, 2, 45, 2e-16, 1.616329},
                                                                    {1e8, 2, 45, 6e-16, 1.358822}}) {
            const double pitch = degrees * constants::pi / 180;
            const Particle<double> end =
                endOf(electronIn(fmt::format("{{type='uniform', B=[0, 0, {}]}}", field), gamma, pitch, time));
            LARMOR_NEAR(gammaOf(end), expected, 1e-3 * expected);
            LARMOR_NEAR(end.u.z / (c * gammaOf(end)), std::cos(pitch) * std::sqrt(1 - 1 / (gamma * gamma)), 5e-5);
        }
    }

    void aPulseSlowsAnElectronAsDiPiazzaFound() {
        const char* pulse =
            "{type='formula', define=['psi0 = 2*pi*(c*t - z)/(0.8 um) - 140'], "
            "A=['100*m_e*c/e*exp(-psi0^2/800)*sin(psi0)', 0, 0]}";
        const Scene scene = electronIn(pulse, 1000, constants::pi, 9e-14);
        LARMOR_NEAR(gammaOf(endOf(scene)), 160.3365, 0.32);
        LARMOR_CONTAINS(warningsOf(scene), "Quantum effects");
    }

    void itIsMissedOnlyWhereItMatters() {
        LARMOR_CONTAINS(warningsOf(electronIn("{type='uniform', B=[0, 0, 2000]}", 1000, 1, 1e-9, "none")),
                        "run.radiation");
        QCOMPARE(warningsOf(electronIn("{type='uniform', B=[0, 0, 1]}", 10, 1, 1e-8, "none")), "");
        QCOMPARE(warningsOf(electronIn("{type='uniform', B=[0, 0, 2000]}", 1000, 1, 1e-9)), "");
    }
};

LARMOR_TEST(TestRadiation, QCoreApplication)
#include "test_radiation.moc"
