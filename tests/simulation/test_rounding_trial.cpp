#include "simulation/rounding_trial.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

class TestRoundingTrial : public QObject {
    Q_OBJECT

    static double errorOf(std::vector<std::string> overrides) {
        overrides.insert(overrides.begin(), {"run.dt=0.1", "run.steps=4000", "source.0.count=1000",
                                             "source.0.velocity={distribution='isotropic', energy=0.5}"});
        return float32ErrorOf(unitScene(overrides), launchUnderTest());
    }

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void onlyALongRunOnACardWithSlowFloat64IsTried() {
        QVERIFY(float32WouldPay(1e13, 4e13, 4e13 / 64));
        QVERIFY(!float32WouldPay(1e11, 4e13, 4e13 / 64));
        QVERIFY(!float32WouldPay(1e16, 3.3e13, 1.67e13));
    }

    void aShortGyrationServes() {
        // Each step errs by a few parts in 2²⁴ at the most.
        const double error = errorOf({});
        QVERIFY(error > 0x1p-24 && error < 4000 * 4 * 0x1p-24);
    }

    void whatRoundingWouldSpoilIsRefused() {
        constexpr double tolerance = 1e-3;
        QVERIFY(errorOf({"run.steps=1e9"}) > tolerance);
        // A step of 0.1 at 4,000, where the last place is 2⁻¹², is rounded by up to 0.12%, and the same way each time.
        QVERIFY(errorOf({"field=[]", "source.0.position=[4200, 4200, 4200]"}) > tolerance);
        // A field that comes on after the trial has ended.
        QVERIFY(errorOf({"field.0.B.2=1 + (t > 300)"}) > tolerance);
    }
};

LARMOR_TEST(TestRoundingTrial, QCoreApplication)
#include "test_rounding_trial.moc"
