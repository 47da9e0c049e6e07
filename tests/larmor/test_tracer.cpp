#include <larmor/tracer.h>

#include <cmath>
#include <stdexcept>

#include "test_class.h"

using namespace larmor;

namespace {

/// A proton at 0.6 c in 2 T, and another that flies along B into a wall.
constexpr const char* twoProtons = R"(run = { dt = 1e-12, steps = 10_000 }
    field = [{ type = "uniform", B = [0, 0, 2] }]
    source = [{ species = "proton", velocity = ["0.6 c", 0, 0] }, { species = "proton", velocity = [0, 0, 1e8] }]
    wall = [{ shape = "plane", center = [0, 0, 0.5], normal = [0, 0, 1] }])";

TracerOptions options(const std::vector<std::string>& set = {}) {
    return {.backend = qEnvironmentVariable("LARMOR_TEST_BACKEND", "cpu").toStdString(), .set = set};
}

}  // namespace

/// Links the shared library alone, as another program would.
class TestTracer : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        if (options().backend == "cuda" && Tracer::fromText(twoProtons).backend() != "cuda")
            QSKIP("CUDA is unavailable");
    }

    void particlesFollowTheory() {
        Tracer tracer = Tracer::fromText(twoProtons, options());
        QCOMPARE(tracer.backend(), options().backend);
        tracer.advance(3000);
        QCOMPARE(tracer.lost(), 0);
        tracer.run();
        QCOMPARE(tracer.step(), 10'000);
        QCOMPARE(tracer.time(), tracer.dt() * 10'000);
        QCOMPARE(tracer.lost(), 1);
        QCOMPARE(tracer.warnings().size(), 0U);

        const std::vector<TracedParticle> all = tracer.particles(0, tracer.count());
        const double speed = 0.6 * 299'792'458, frequency = 9.5788331430e7 * 2 / 1.25, angle = frequency * 1e-8;
        QVERIFY(std::abs(all[0].position[0] - speed / frequency * std::sin(angle)) < 1e-7);
        QVERIFY(std::abs(all[0].velocity[1] + speed * std::sin(angle)) < 1);
        QVERIFY(std::abs(all[0].energy - 0.25 * 938.27208943e6) < 1);
        QCOMPARE(all[0].status, "alive");
        QCOMPARE(all[1].status, "absorbed");
        QVERIFY(all[1].id == 1 && all[1].source == 1 && all[1].weight == 1);
        QVERIFY(std::abs(all[1].time - 5e-9) < 1e-15);
        QCOMPARE(tracer.particles(1, 1)[0].position, all[1].position);
    }

    void aBuiltInSceneOpensWithChanges() {
        const Tracer tracer = Tracer::open("crossed-fields", options({"source.0.count=5", "field.0.B=[0, '2*t', 0]"}));
        QCOMPARE(tracer.count(), 5);
        QCOMPARE(tracer.fieldAt({1, 2, 3}, 4).magnetic, (std::array{0.0, 8.0, 0.0}));
    }

    void wrongInputIsAnInvalidArgument() {
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Tracer::open("no such scene"));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Tracer::fromText("[run]\nstep = 1"));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Tracer::fromText(twoProtons, {.backend = "gpu"}));
        Tracer tracer = Tracer::fromText(twoProtons, options());
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tracer.advance(-1));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tracer.particles(1, 2));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tracer.particles(-1, 1));
    }

    void keysAndArraysGoInAndColumnsComeOut() {
        Tracer tracer = Tracer::fromText(R"(units = "normalized"
            parameters = { k = 0 }
            run = { dt = 0.001, steps = 1000 }
            field = [{ type = "uniform", B = [0, 0, "k"] }]
            source = [{ charge = 1, mass = 1 }])",
                                         options());
        tracer.setParticles(0, {{0, 0, 0}, {0, 0, 1}}, {{1, 0, 0}, {2, 0, 0}});
        tracer.addMap({{-9, 9}, {-9, 9}, {-9, 0, 9}}, {}, Vectors(12, {0, 0, 1}));
        tracer.advance(500);
        tracer.set({"parameters.k=1"});
        tracer.run();
        QVERIFY(std::abs(tracer.column("vx").at(1) - 2 * std::cos(1.5)) < 1e-5);

        const LiveArray old = tracer.liveColumn("ux");
        QVERIFY(old.count == 2 && old.itemBytes == 8 && (old.device < 0) == (tracer.backend() == "cpu"));
        tracer.restart({"parameters.k=2"});
        tracer.run();
        QVERIFY(std::abs(tracer.column("x").at(0) - std::sin(3) / 3) < 1e-5);
        QVERIFY(old.device >= 0 || std::abs(*static_cast<const double*>(old.data.get()) - std::cos(1.5)) < 1e-5);
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tracer.set({"parameters.k=1 +"}));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tracer.addMap({{0, 1}, {0, 1}}, {}, Vectors(5)));
        QCOMPARE(tracer.step(), 1000);
    }
};

LARMOR_TEST(TestTracer, QCoreApplication)
#include "test_tracer.moc"
