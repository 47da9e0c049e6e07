#include <QApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QScopeGuard>
#include <random>

#include "engine/playback.h"
#include "stage/stage.h"
#include "testing.h"
#include "view/grid_painter.h"
#include "view/renderer.h"
#include "window_command.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

constexpr QSize pictureSize(401, 299);

/// Seen from +x with no perspective, one unit is 0.4 × 299 pixels.
const Camera fromFront{{}, 1, 0, 0, true};

QImage pictureOf(const Scene& scene, const Camera& camera, const ColorScale& colors) {
    Simulation simulation(scene, launchUnderTest(), Purpose::Pictures, SharedBuffer::make);
    Stage stage(simulation);
    stage.follow();
    stage.rig.camera = camera;
    Picture picture = stage.picture({pictureSize});
    picture.scenery.camera.orthographic = camera.orthographic;
    picture.colors = colors;
    return Renderer(simulation).photograph(picture, 1);
}

const Palette dark;

double distance(const QColor& a, const QColor& b) {
    return std::hypot(a.red() - b.red(), a.green() - b.green(), a.blue() - b.blue());
}

/// The middle of the pixels near `color`.
QPointF placeOf(const QImage& picture, const QColor& color) {
    QPointF sum;
    int found = 0;
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            if (distance(picture.pixelColor(x, y), color) > 30) continue;
            sum += QPointF(x + 0.5, y + 0.5);
            ++found;
        }
    }
    return found > 0 ? sum / found : QPointF(-1, -1);
}

/// CIE L*, from sRGB.
double lightnessOf(const QColor& color) {
    const auto linear = [](double value) {
        return value < 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    };
    return 116 * std::cbrt(0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) +
                           0.0722 * linear(color.blueF())) -
           16;
}

}  // namespace

class TestView : public QObject {
    Q_OBJECT

    QOffscreenSurface surface_;
    QOpenGLContext context_;

public:
    static void initMain() { prepareOpenGl(); }

private Q_SLOTS:
    void initTestCase() {
        skipUnlessBackendRuns();
        surface_.create();
        QVERIFY(context_.create() && context_.makeCurrent(&surface_));
    }

    void aParticleLandsOnItsPixelInItsColor_data() {
        QTest::addColumn<QString>("draw");
        QTest::addColumn<QString>("precision");
        QTest::addColumn<double>("offset");
        QTest::addColumn<bool>("copying");
        for (const char* draw : {"points", "density"}) {
            QTest::addRow("%s, float32", draw) << draw << "float32" << 0.0 << false;
            QTest::addRow("%s, copying", draw) << draw << "float32" << 0.0 << true;
            QTest::addRow("%s, float64, far out", draw) << draw << "float64" << -123456789.0 << false;
        }
    }

    void aParticleLandsOnItsPixelInItsColor() {
        QFETCH(QString, draw);
        QFETCH(QString, precision);
        QFETCH(double, offset);
        QFETCH(bool, copying);
        if (copying) qputenv("LARMOR_NO_INTEROP", "1");
        const auto restore = qScopeGuard([] { qunsetenv("LARMOR_NO_INTEROP"); });
        // Speed 3 and energy 9, at one radius in front of the target.
        Scene scene =
            unitScene({"view.draw=" + draw.toStdString(), "run.precision=" + precision.toStdString(), "view.show=[]",
                       "source.0.mass=2", "source.0.count=300", "source.0.velocity=[1, -2, 2]",
                       fmt::format("source.0.position=[1, {}, 0.25]", offset + 0.5)});
        Camera camera = fromFront;
        camera.target.y = offset;
        const auto miss = [&](const ColorScale& colors, const QColor& color, double magnification) {
            const QPointF expected = QPointF(200.5, 149.5) + magnification * 119.6 * QPointF(0.5, -0.25);
            return QLineF(placeOf(pictureOf(scene, camera, colors), color), expected).length();
        };
        LARMOR_NEAR(miss({ColorBy::Speed, false, 0, 12}, dark.mapped(0.25), 1), 0.0, 1.5);
        LARMOR_NEAR(miss({ColorBy::Energy, true, 1, 27}, dark.mapped(2.0 / 3), 1), 0.0, 1.5);
        camera.orthographic = false;  // the eye is five radii away
        scene.sources.insert(scene.sources.begin(), 2, unitScene({"source.0.count=0"}).sources[0]);
        LARMOR_NEAR(miss({ColorBy::Source}, dark.source(2), 5.0 / 4), 0.0, 1.5);
    }

    void aSolidHidesWhatIsBehindIt_data() { aParticleLandsOnItsPixelInItsColor_data(); }

    void aSolidHidesWhatIsBehindIt() {
        QFETCH(QString, draw);
        QFETCH(QString, precision);
        QFETCH(bool, copying);
        if (copying) qputenv("LARMOR_NO_INTEROP", "1");
        const auto restore = qScopeGuard([] { qunsetenv("LARMOR_NO_INTEROP"); });
        const auto shows = [&](const std::string& surface, double x, double z) {
            const Scene scene = unitScene(
                {"view.draw=" + draw.toStdString(), "run.precision=" + precision.toStdString(), "view.show=[]",
                 "source.0.count=300", surface, fmt::format("source.0.position=[{}, 0.3, {}]", x, z)});
            Camera camera = fromFront;
            camera.orthographic = false;
            return placeOf(pictureOf(scene, camera, {ColorBy::Source}), dark.source(0)).x() > 0;
        };
        const std::string ball = R"(solid=[{shape="sphere", radius=0.3, center=[0, 0.3, 0.5]}])";
        QVERIFY(shows(ball, 0.35, 0.5));
        QVERIFY(!shows(ball, -0.35, 0.5));
        QVERIFY(shows(ball, -0.35, -0.5));
        // The near side of a container is glass.
        QVERIFY(shows(R"(wall=[{shape="torus", radius=0.5, minor_radius=0.3, axis=[1, 0, 0]}])", 0, 0.4));
        QVERIFY(!shows(R"(field=[{type="current-loop", radius=9, center=[0.5, 9.3, 0], rotation=[0, "90 deg", 0]}])",
                       -0.5, 0));
    }

    void aCutAndTheFoldMoveParticlesAsTheySay_data() {
        QTest::addColumn<QString>("draw");
        QTest::addColumn<QString>("precision");
        for (const char* draw : {"points", "density"}) {
            for (const char* precision : {"float32", "float64"})
                QTest::addRow("%s, %s", draw, precision) << draw << precision;
        }
    }

    void aCutAndTheFoldMoveParticlesAsTheySay() {
        QFETCH(QString, draw);
        QFETCH(QString, precision);
        const auto placeWith = [&](std::vector<std::string> more, const Camera& camera) {
            more.insert(more.end(), {"view.draw=" + draw.toStdString(), "run.precision=" + precision.toStdString(),
                                     "view.show=[]", "source.0.count=300", "source.0.position=[-0.3, 0.4, 0.25]"});
            return placeOf(pictureOf(unitScene(more), camera, {ColorBy::Source}), dark.source(0));
        };
        QVERIFY(placeWith({"view.cut=x", "view.cut_at=-0.4"}, fromFront).x() < 0);
        // The ball would hide it.
        const std::string ball = "solid=[{shape='sphere', radius=0.2, center=[0.3, 0.4, 0.25]}]";
        QVERIFY(placeWith({ball}, fromFront).x() < 0 && placeWith({ball, "view.cut=x"}, fromFront).x() > 0);
        const QPointF folded = placeWith(
            {"view.rz=true"}, {.azimuth = -constants::pi / 2, .elevation = 0, .orthographic = true, .folded = true});
        LARMOR_NEAR(QLineF(folded, QPointF(200.5, 149.5) + 119.6 * QPointF(0.5, -0.25)).length(), 0.0, 1.5);
    }

    void aCloudRespectsWeights_data() {
        QTest::addColumn<QString>("draw");
        for (const char* draw : {"points", "density"}) QTest::newRow(draw) << draw;
    }

    void aCloudRespectsWeights() {
        QFETCH(QString, draw);
        const Shell files;
        const auto pictureOfRows = [&](const QString& name, const QString& rows) {
            files.write(name, ("x,y,z,vx,vy,vz" + rows).toStdString());
            return pictureOf(
                unitScene({"view.draw=" + draw.toStdString(), "view.show=[]",
                           fmt::format("source=[{{charge=1, mass=1, path='{}'}}]", files.pathOf(name).toStdString())}),
                fromFront, {ColorBy::Speed, false, 0, 1});
        };
        // On the left, a few slow ones outweigh many fast ones by 3 to 1. Those on the right weigh nothing.
        const QImage weighted =
            pictureOfRows("weighted.csv", ",weight\n" + QString("0,-0.5,0,0,0,0,27\n0,0.5,0,0,0,0,0\n").repeated(10) +
                                              QString("0,-0.5,0,1,0,0,1\n").repeated(90));
        const QImage counted = pictureOfRows(
            "counted.csv", "\n" + QString("0,-0.5,0,0,0,0\n").repeated(270) + QString("0,-0.5,0,1,0,0\n").repeated(90));
        LARMOR_NEAR(weighted.pixelColor(140, 149).hueF(), counted.pixelColor(140, 149).hueF(), 0.01);
        QCOMPARE(weighted.pixelColor(260, 149), dark.background());
    }

    void theDensityImageCountsEveryParticle() {
        Simulation simulation(
            unitScene({"source.0.count=100003", R"(source.0.position={shape="box", min=[0, -1, 0], max=[0, 1, 0.1]})"}),
            launchUnderTest(), Purpose::Pictures);
        const Projection projection = fromFront.projection(pictureSize, 1);
        std::vector<DensityCell> cells(std::size_t(projection.width) * projection.height);
        const std::unique_ptr<Buffer> image = simulation.backend().allocate(cells.size() * sizeof(DensityCell));
        const Population& source = simulation.model().sources[0];
        simulation.backend().clearImage(*image, int(cells.size()));
        // Two levels of colour: only the dither can make their mean a third.
        simulation.backend().splat(
            simulation.store(), source.spec.range,
            {projection, ColorScale{ColorBy::Speed, false, 0, 3}.coloringFor(simulation.model(), source), 1}, *image);
        image->copyOut(cells.data(), 0, cells.size() * sizeof(DensityCell));
        const DensityCell total = std::accumulate(cells.begin(), cells.end(), DensityCell(0));
        QCOMPARE(unsigned(total), 100003U);
        LARMOR_NEAR(double(total >> 32) / 100003, 1.0 / 3, 1e-3);
        QCOMPARE(occupiedCells(simulation.backend().histogram(*image, int(cells.size()))),
                 double(cells.size() - std::ranges::count(cells, 0)));
    }

    void cudaSharesItsBufferWithNvidiaOpenGl() {
        const OpenedBackend opened = openBackend(launchUnderTest());
        const SharedBuffer buffer(*opened.backend, 1 << 20);
        const bool nvidia = QByteArray(reinterpret_cast<const char*>(gl().glGetString(GL_VENDOR))).contains("NVIDIA");
        QCOMPARE(buffer.interop(), onCuda() && nvidia);
        QCOMPARE(buffer.whyCopying().empty(), buffer.interop());
    }

    void theOverlayAndTheParticlesShareOneProjection() {
        std::mt19937 random(5);
        std::uniform_real_distribution<double> uniform(-0.5, 0.5);
        for (int trial = 0; trial < 500; ++trial) {
            Camera camera{{uniform(random), 3, 1}, 2, 6 * uniform(random), 3 * uniform(random), trial % 2 == 0};
            if (trial % 3 == 0) camera.frame = {0.2 + 0.2 * uniform(random), 0.1, 0.6, 0.7 + 0.2 * uniform(random)};
            const Vec3d point = camera.target + Vec3d{uniform(random), uniform(random), uniform(random)};
            const QPointF pixel = camera.project(point, pictureSize);
            const int cell = camera.projection(pictureSize, 1).cellOf(camera.projection(pictureSize, 1).spotOf(point));
            LARMOR_NEAR(cell % pictureSize.width() + 0.5, pixel.x(), 0.501);
            LARMOR_NEAR(pictureSize.height() - int(cell / pictureSize.width()) - 0.5, pixel.y(), 0.501);
            LARMOR_NEAR(camera.pointAt(pixel, pictureSize, point, camera.towardEye() + camera.up()), point, 1e-12);
            // Panning carries what was at the target along with the mouse.
            const Vec3d held = camera.target;
            camera.pan({30, -20}, pictureSize);
            LARMOR_NEAR(
                QLineF(camera.project(held, pictureSize), camera.frameOn(pictureSize).center() + QPointF(30, -20))
                    .length(),
                0.0, 1e-9);
        }
    }

    void axesReachTheEndsOfABeamLineThatIsSeenWhole() {
        const Box beam{{0, -1, -1}, {2, 1, 1}}, screen{{40, -1, -1}, {40, 1, 1}};
        Camera camera{.target = {20, 0, 0}, .radius = 8, .azimuth = 0.2, .elevation = 0.1};
        const Box whole = axesRound(beam, screen, camera, 1);
        QVERIFY(whole.low.x == 0 && whole.high.x == 40);
        camera.azimuth = 1.5;
        const Box sideOn = axesRound(beam, screen, camera, 1);
        QVERIFY(sideOn.low.x == 12 && sideOn.high.x == 28);
    }

    void everyColorMapBrightensEvenly() {
        for (std::size_t kind = 0; kind < 2 * colorMapNames.size(); ++kind) {
            const Palette palette{kind % 2 == 1, ColorMap(kind / 2)};
            for (int i = 0; i < 20; ++i)
                LARMOR_NEAR(lightnessOf(palette.mapped((i + 1) / 20.0)) - lightnessOf(palette.mapped(i / 20.0)), 2.6,
                            1);
        }
    }

    void exposureIgnoresAFewHotCells() {
        DensityHistogram histogram{};
        histogram[densityBin(64)] = 10000;
        histogram[densityBin(1U << 30)] = 10;
        LARMOR_NEAR(Exposure::from(histogram).white, 70.0, 8);
        QVERIFY(Exposure::from({}).knee > 0);
    }

    void playbackKeepsItsSpeedUnlessItCannot() {
        Playback playback;
        playback.record(1000, 0.001);
        Count steps = 0;
        for (int frame = 0; frame < 1000; ++frame) steps += playback.stepsDue(0.01, 12.34);
        QCOMPARE(steps, 123);
        QVERIFY(!playback.behind());
        LARMOR_NEAR(double(playback.stepsDue(0.01, 1e30)), 25000.0, 1);
        QVERIFY(playback.behind());
        QCOMPARE(playback.stepsDue(0.01, 100), 1);
    }
};

LARMOR_TEST(TestView, QApplication)
#include "test_view.moc"
