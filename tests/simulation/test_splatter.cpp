#include "simulation/splatter.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

constexpr int side = 128;
constexpr float scale = 16;  // a power of two, so that the host finds the same cells

/// Two clouds, of which a part runs where the field is not finite.
Scene cloudsScene(const std::vector<std::string>& more = {}) {
    const std::string rest = "charge=1, mass=1, position={shape='box', min=[-3, -3, 0], max=[3, 3, 1]}, velocity=";
    std::vector<std::string> overrides{
        "run.dt=0.05", "run.precision=float32", "field.0.B.2=sqrt(2.5 - x)",
        fmt::format("source=[{{count=20011, {0}[1, 0, 0]}}, {{count=7001, {0}[0, 0.5, 0]}}]", rest)};
    overrides.insert(overrides.end(), more.begin(), more.end());
    return unitScene(overrides);
}

/// The steps keep each speed, so the sources' levels are 8 and 4.
std::vector<SplatSpec> viewOf(ColorBy quantity, float middle = side / 2.0F) {
    const Projection above{{}, 1, {scale, 0, 0}, {0, scale, 0}, {}, 0, middle, side / 2.0F, side, side};
    return {{above, {quantity, false, 0, 0.5F, 1, 0, 0}, 16}, {above, {quantity, false, 0, 0.5F, 1, 0, 1}, 16}};
}

struct Viewer {
    explicit Viewer(const Scene& scene) : simulation(start(scene)) {}

    /// Returns whether the steps drew it.
    bool frame(const std::vector<SplatSpec>& view, Count steps = 5) {
        simulation.advance(steps);
        splatter.draw(view, *buffer);
        std::vector<DensityCell> cells(std::size_t(side) * side);
        buffer->copyOut(cells.data(), 0, cells.size() * sizeof(DensityCell));
        compare(cells, view[0]);
        return splatter.drewWhileStepping();
    }

    void compare(const std::vector<DensityCell>& cells, const SplatSpec& view) {
        std::vector<std::array<unsigned, 2>> counts(cells.size());
        const std::vector<ParticleRecord> records = recordsOf(simulation);
        for (Count id = 0; id < std::ssize(records); ++id) {
            const Vec3<float> at = convert<float>(records[id].state.x);
            const float column = at.x * scale + view.projection.middleColumn, row = at.y * scale + side / 2.0F;
            if (records[id].status == Status::Alive && std::min(column, row) >= 0 && std::max(column, row) < side)
                ++counts[int(row) * side + int(column)][simulation.sourceOf(id).spec.index];
        }
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const auto [first, second] = counts[i];
            const auto high = unsigned(cells[i] >> 32);
            QCOMPARE(unsigned(cells[i]), first + second);
            if (view.coloring.quantity == ColorBy::Source) {
                QVERIFY(first + second == 0 || counts[i].at(high & sourceMask) > 0);
            } else {
                LARMOR_NEAR(high, 8.0 * first + 4.0 * second, 1 + 1e-3 * (first + second));
            }
        }
    }

    Simulation simulation;
    std::unique_ptr<Buffer> buffer = simulation.backend().allocate(sizeof(DensityCell) * side * side);
    Splatter splatter{simulation, 1};
};

}  // namespace

/// Every frame is compared with an image that the host makes from the particles.
class TestSplatter : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void theStepsDrawAViewThatHasComeToRest() {
        Viewer viewer(cloudsScene());
        for (const auto& view : {viewOf(ColorBy::Speed), viewOf(ColorBy::Source), viewOf(ColorBy::Source, 10)}) {
            QVERIFY(!viewer.frame(view));
            QVERIFY(!viewer.frame(view));
            QVERIFY(viewer.frame(view));
            QVERIFY(viewer.frame(view, 400));
        }
        QVERIFY(viewer.simulation.lost() > 1000);
    }

    void deferredStepsDrawAViewThatKeepsChanging() {
        Viewer viewer(cloudsScene());
        const auto steps = [&] { viewer.simulation.advance(5); };
        QVERIFY(!viewer.splatter.defer(steps));
        QVERIFY(!viewer.frame(viewOf(ColorBy::Speed)));
        for (int frame = 1; frame <= 4; ++frame) {
            QVERIFY(viewer.splatter.defer(steps));
            QVERIFY(viewer.frame(viewOf(ColorBy::Speed, side / 2.0F + float(frame)), 0));
            QCOMPARE(viewer.simulation.step(), 5 + 5 * frame);
        }
    }

    void drawingLeavesAutomaticStepsAsTheyAre() {
        const Scene scene = cloudsScene({"run.dt=auto", "field.0.B.2=1 + 9/(1 + (x^2 + y^2)/4)"});
        Viewer viewer(scene);
        Simulation plain = start(scene);
        for (int frame = 0; frame < 60; ++frame) {
            QCOMPARE(viewer.frame(viewOf(ColorBy::Speed), 3 + frame % 2), frame >= 2);
            plain.advance(3 + frame % 2);
        }
        QCOMPARE(viewer.simulation.pushes(), plain.pushes());
        const std::vector<ParticleRecord> drawn = recordsOf(viewer.simulation), expected = recordsOf(plain);
        for (std::size_t id = 0; id < drawn.size(); ++id) LARMOR_NEAR(drawn[id].state.x, expected[id].state.x, 1e-4);
    }

    void anImageOfAnotherMomentIsNotUsed() {
        Viewer viewer(cloudsScene());
        const std::vector<SplatSpec> view = viewOf(ColorBy::Speed);
        const auto settle = [&] {
            for (int i = 0; i < 3; ++i) viewer.frame(view);
            viewer.simulation.advance(1);
        };
        settle();
        QVERIFY(viewer.frame(view));
        settle();
        viewer.simulation.restart(cloudsScene({"source.0.count=999"}));
        QVERIFY(!viewer.frame(view, 26));
        settle();
        viewer.splatter.forget();
        QVERIFY(!viewer.frame(view, 0));
        settle();
        viewer.simulation.update(cloudsScene({"source.0.count=999", "wall=[{shape='sphere', radius=3}]"}));
        QVERIFY(!viewer.frame(view));
        QVERIFY(!viewer.frame(view));
    }

    void beamsAreCountedWhole() {
        Viewer viewer(cloudsScene({"source.0.position=[0, 0, 0]", "source.0.count=300007",
                                   "source.1.position={shape='box', min=[0, 0, 0], max=[0.3, 0.3, 0]}"}));
        for (const ColorBy quantity : {ColorBy::Speed, ColorBy::Source}) {
            for (int i = 0; i < 3; ++i) QVERIFY(!viewer.frame(viewOf(quantity), 1));
        }
    }
};

LARMOR_TEST(TestSplatter, QCoreApplication)
#include "test_splatter.moc"
