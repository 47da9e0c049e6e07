#include <QPaintEngine>
#include <random>

#include "scene/loader.h"
#include "scene/things.h"
#include "simulation/field_sampler.h"
#include "stage/stage.h"
#include "testing.h"
#include "view/grid_painter.h"
#include "view/math_text.h"
#include "view/note_painter.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

Picture pictureAfter(const Scene& scene, Count steps, const Canvas& canvas = {{800, 600}}) {
    Simulation simulation(scene, {.backend = BackendChoice::Cpu}, Purpose::Pictures);
    Stage stage(simulation);
    stage.follow();
    stage.reset();
    stage.advance(steps);
    stage.observe(0, true);
    return stage.picture(canvas);
}

/// Keeps the text that is painted on it.
class TextRecorder : public QPaintDevice, public QPaintEngine {
public:
    TextRecorder() : QPaintEngine(AllFeatures) {}

    QStringList texts;

    QPaintEngine* paintEngine() const override { return const_cast<TextRecorder*>(this); }
    int metric(PaintDeviceMetric what) const override {
        return what == PdmDevicePixelRatio ? 1 : what == PdmDevicePixelRatioScaled ? int(devicePixelRatioFScale()) : 96;
    }
    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    void updateState(const QPaintEngineState& /*state*/) override {}
    void drawPixmap(const QRectF& /*to*/, const QPixmap& /*pixmap*/, const QRectF& /*from*/) override {}
    void drawPolygon(const QPointF* /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override {}
    void drawPath(const QPainterPath& /*path*/) override {}
    void drawTextItem(const QPointF& /*place*/, const QTextItem& item) override { texts << item.text(); }
    Type type() const override { return User; }
};

}  // namespace

class TestNotes : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void textHasSubscriptsAndGreekLetters() {
        using Runs = std::vector<MathText::Run>;
        const auto runsOf = [](const QString& text) { return MathText(text, 15).runs(); };
        QVERIFY(runsOf("v_E = E/B^2") == Runs({{"v", 0}, {"E", -1}, {" = E/B", 0}, {"2", 1}}));
        QVERIFY(runsOf(R"(\Omega_{ci} \omega t)") == Runs({{"Ω", 0}, {"ci", -1}, {" ωt", 0}}));
        QVERIFY(runsOf(R"(v_{\nabla B}v_\perp)") == Runs({{"v", 0}, {"∇B", -1}, {"v", 0}, {"⊥", -1}}));
        QVERIFY(runsOf(R"(a\_b <i> \sigma\tau \what)") == Runs({{R"(a_b <i> στ\what)", 0}}));
        QVERIFY(runsOf("x_") == Runs({{"x", 0}, {"_", 0}}));
    }

    void aNoteFollowsItsFormulasAndItsField() {
        const Scene scene =
            unitScene({"run.dt=0.25", "field.0.E=[0, 'x*t', 0]", "view.target=[0, 0, 5]",
                       "note=[{of='E', at=['k + t', 0, 0], full=4}, {at=['cos(t)', 'sin(t)', 0], over=[0, 'pi*t']}, "
                       "{vector=[0, 0, '-3*k'], at=[1, 0, 0], follows=true}, {visible=false}]"});
        const std::vector<Note> notes = pictureAfter(scene, 4).overlay.notes;
        QCOMPARE(notes.size(), 3U);
        QCOMPARE(notes[0].text, "E");
        LARMOR_NEAR(*notes[0].arrow, (Vec3d{0, 0.5, 0}), 1e-12);
        LARMOR_NEAR(notes[1].path[notes[1].path.size() / 2], (Vec3d{0, 1, 0}), 1e-12);
        LARMOR_NEAR(notes[1].at, (Vec3d{-1, 0, 0}), 1e-12);
        LARMOR_NEAR(notes[2].at + *notes[2].arrow, (Vec3d{1, 0, 4}), 1e-12);
    }

    void aWrongNoteIsRefusedAndOneOfASourceGoesWithIt() {
        const auto errorOf = [](const std::string& key) {
            try {
                buildModel(protonScene({key}));
            } catch (const InputError& error) {
                return QString(error.what());
            }
            return QString();
        };
        LARMOR_CONTAINS(errorOf("note=[{at=['2 s', 0, 0]}]"), "note.0.at");
        LARMOR_CONTAINS(errorOf("note=[{of='B', vector=[1, 0, 0]}]"), "not both");
        LARMOR_CONTAINS(errorOf("note=[{source=1}]"), "no source 1");
        LARMOR_CONTAINS(errorOf("solid=[{shape='sphere', radius=1, arc=['90 deg', '0 deg']}]"), "smaller angle");
        Scene scene = loadBuiltInScene("grad-b-drift");
        remove(scene, {"source", 0});
        QCOMPARE(scene.notes.size(), 3U);
        QCOMPARE(scene.notes.back().source.text, "0");
    }

    void aFieldAlongTheViewIsADotOrACross() {
        for (const int sign : {1, -1}) {
            const Overlay overlay =
                pictureAfter(unitScene({fmt::format("field.0.B.2={}", sign), "note=[{of='B'}, {vector=[0, 1, 0]}]",
                                        "view={target=[0, 0, 0], azimuth='-90 deg', elevation='90 deg'}"}),
                             0)
                    .overlay;
            std::vector<QRectF> taken;
            const std::vector<PlacedNote> placed = placeArrows(overlay, taken);
            QCOMPARE(placed[0].toward, sign);
            QVERIFY(placed[1].toward == 0 && placed[1].arrow.dy() < -20 && std::abs(placed[1].arrow.dx()) < 1e-6);
        }
    }

    void labelsKeepClearOfEachOtherAndOfTheAxes() {
        std::mt19937 random(19);
        std::uniform_real_distribution<double> uniform(-1, 1);
        const auto anywhere = [&] { return Vec3d{uniform(random), uniform(random), uniform(random)}; };
        for (int trial = 0; trial < 60; ++trial) {
            Overlay overlay{
                {.canvas = {{800, 600}}}, {{}, 1.5, 3 * uniform(random), uniform(random)}, {{-1, -1, -1}, {1, 1, 1}}};
            const Vec3d crowded = anywhere();
            for (int i = 0; i < 8; ++i)
                overlay.notes.push_back({"v_{drift}",
                                         {},
                                         i < 4 ? crowded : anywhere(),
                                         i % 2 == 0 ? std::optional(unit(anywhere())) : std::nullopt});
            std::vector<QRectF> taken;
            reserveAxes(overlay, taken);
            std::vector<PlacedNote> all = placeArrows(overlay, taken);
            placeLabels(all, overlay, taken);
            for (const PlacedNote& placed : all) {
                QVERIFY(QRectF(0, 0, 800, 600).contains(placed.label) && isClear(placed.label, taken));
                taken.push_back(placed.label);
            }
        }
    }

    void aFiguresAxesEncloseItsSubjectAndKeepTheirNames() {
        std::mt19937 random(7);
        std::uniform_real_distribution<double> uniform(-1, 1);
        for (int trial = 0; trial < 30; ++trial) {
            const Scene scene = protonScene(
                {"solid=[{shape='box', min=[-1, -2, -0.7], max=[1.3, 2, 1]}]", "view.radius=2.7",
                 "view.target=[0, 0, 0]",
                 fmt::format("view.azimuth={} deg", 90 * (trial % 4) + 45 + 25 * uniform(random)),
                 fmt::format("view.elevation={} deg", 25 + 20 * uniform(random)), "view.show=['axes', 'color-bar']"});
            const Canvas canvas = Canvas::forFigure({86 + 30 * uniform(random), 60}, 7, false, 1);
            const Overlay overlay = pictureAfter(scene, 0, canvas).overlay;
            Box both = overlay.axes;
            for (const Vec3d& corner : {Vec3d{-1, -2, -0.7}, Vec3d{1.3, 2, 1}}) both.include(0.9999 * corner);
            QVERIFY(both == overlay.axes);
            TextRecorder recorder;
            QPainter painter(&recorder);
            for (const QRectF& label : overlay.paintMarks(painter, overlay.words.layOut()))
                QVERIFY(QRectF({}, canvas.points()).contains(label));
            for (const char* name : {"x (m)", "y (m)", "z (m)"})
                QVERIFY2(recorder.texts.contains(name), qPrintable(recorder.texts.join('|')));
        }
    }

    void aCoilFollowsItsCurrentAndItsSizeInTime() {
        const Scene scene = unitScene({"run.dt=0.5", "field=[{type='current-loop', current='1 - t', radius='2 + t'}]"});
        QCOMPARE(pictureAfter(scene, 0).scenery.solids.at(0).sense, 1);
        const model::Solid later = pictureAfter(scene, 4).scenery.solids.at(0);
        QVERIFY(later.sense == -1 && later.shape.radius == 4);
    }

    /// By the right-hand rule, the current runs anticlockwise round the B in the coil's middle.
    void aFilesCoilsShowTheSenseOfTheirCurrent() {
        const Shell files;
        std::string coils = "periods 1\nbegin filament\nmirror NIL\n";
        for (int i = 0; i <= 40; ++i)
            coils += fmt::format("{} 0 {} {}\n", 2 + std::cos(i * constants::pi / 20), std::sin(i * constants::pi / 20),
                                 i < 40 ? "-1000" : "0 1 loop");
        files.write("coils.one", coils + "end\n");
        for (const char* scales : {"scale=1", "scale=-1", "groups=[-2]"}) {
            const Scene scene = protonScene(
                {fmt::format("field=[{{type='file', path='{}', r=[1.6, 2.4], z=[-0.4, 0.4], nodes=[8, 32, 8], {}}}]",
                             files.pathOf("coils.one").toStdString(), scales),
                 "source.0.position=[2, 0, 0]"});
            const DrawnFile drawn = pictureAfter(scene, 0).scenery.files.at(0);
            const Curve& coil = drawn.placed.file->curves.at(0);
            const Vec3d middle{2, 0, 0}, turn = cross(coil.points[0] - middle, coil.points[1] - middle);
            QVERIFY(drawn.sense * coil.current * dot(turn, FieldSampler(buildModel(scene)).at(middle, 0).magnetic) > 0);
        }
    }
};

LARMOR_TEST(TestNotes, QGuiApplication)
#include "test_notes.moc"
