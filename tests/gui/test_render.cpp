#include <QDir>
#include <QImage>
#include <QStandardPaths>
#include <QXmlStreamReader>
#include <csignal>

#include "gui/probe.h"
#include "media/picture_file.h"
#include "scene/writer.h"
#include "simulation/mesh_fixtures.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

constexpr QRgb firstSource = 0xE69F00;

/// The middle of the pixels that are nearly the first source's colour.
QPointF dotIn(const QImage& picture) {
    QPointF sum;
    int found = 0;
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            const QRgb pixel = picture.pixel(x, y);
            if (std::abs(qRed(pixel) - qRed(firstSource)) + std::abs(qGreen(pixel) - qGreen(firstSource)) +
                    qBlue(pixel) >
                90)
                continue;
            sum += QPointF(x + 0.5, y + 0.5);
            ++found;
        }
    }
    return sum / std::max(found, 1);
}

}  // namespace

/// In the scene s.toml a dot moves along y at 0.5 a second, seen from +x. One unit is 0.4 of the picture's height.
class TestRender : public QObject {
    Q_OBJECT

    static QStringList arguments(const QString& output, const QStringList& more) {
        return QStringList{"render", "s.toml",  "--backend",         onCuda() ? "cuda" : "cpu",
                           "--size", "200x100", "--output=" + output} +
               more;
    }

    Outcome render(const QString& output, const QStringList& more = {}) const {
        return shell_->run("larmor", arguments(output, more));
    }
    QImage picture(const QString& name) const { return QImage(shell_->pathOf(name)); }
    QString files() const {
        return QDir(shell_->pathOf("")).entryList(QDir::AllEntries | QDir::NoDotAndDotDot).join(' ');
    }

    void useFfmpeg(const std::string& script) {
        QDir().mkdir(shell_->pathOf("bin"));
        shell_->write("bin/ffmpeg", "#!/bin/sh\n" + script);
        QFile::setPermissions(shell_->pathOf("bin/ffmpeg"), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        shell_->environment.insert("PATH", shell_->pathOf("bin") + ":" + qgetenv("PATH"));
    }

    std::optional<Shell> shell_;

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void init() {
        shell_.emplace().write(
            "s.toml",
            writeScene(unitScene(
                {"field=[]", "source.0.velocity=[0, 1, 0]", "source.0.position=[0, 0, 0.25]", "source.0.count=300",
                 "run.dt=0.005", "run.steps=100",
                 R"(view={speed=0.5, color="source", show=[], orthographic=true, target=[0, 0, 0], radius=1, azimuth=0, elevation=0})"})));
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY"}) shell_->environment.remove(name);
    }

    void aParticleLandsOnItsPixelAtAnySizeAndScale() {
        shell_->environment.insert("QT_SCALE_FACTOR", "2");
        for (const QString draw : {"points", "density"}) {
            for (const QSize size : {QSize(301, 203), QSize(1920, 1080)}) {
                const Outcome outcome = render(
                    "p.png",
                    {"--size", QString("%1x%2").arg(size.width()).arg(size.height()), "--set", "view.draw=" + draw});
                QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
                QCOMPARE(picture("p.png").size(), size);
                const QPointF expected = QRectF({}, size).center() + 0.4 * size.height() * QPointF(0.5, -0.25);
                LARMOR_NEAR(QLineF(dotIn(picture("p.png")), expected).length(), 0.0, size.width() > 1000 ? 2 : 1);
            }
        }
    }

    void aPictureCanBeTransparentAndCarriesItsScene() {
        const QString title = "-y \"it's\" <b>$(x)</b> 100% é\\\n  #";
        Scene scene = loadSceneOrPicture(shell_->pathOf("s.toml").toStdString());
        scene.title = title.toStdString();
        shell_->write("s.toml", writeScene(scene));
        QCOMPARE(render("p.png", {"--transparent"}).status, 0);
        QCOMPARE(qAlpha(picture("p.png").pixel(3, 3)), 0);
        QVERIFY(qAlpha(picture("p.png").pixel(120, 40)) > 200);
        QCOMPARE(loadSceneOrPicture(shell_->pathOf("p.png").toStdString()).title, scene.title);
        QStringList again = arguments("again.png", {"--transparent"});
        again[1] = "p.png";
        QCOMPARE(shell_->run("larmor", again).status, 0);
        QCOMPARE(picture("again.png"), picture("p.png"));
        QImage(4, 4, QImage::Format_Mono).save(shell_->pathOf("p.png"));
        LARMOR_CONTAINS(shell_->run("larmor", again).errors, "carries no scene");
    }

    void aFigureHasItsSizeAndTextOfSevenPoints() {
        if (QStandardPaths::findExecutable("pdftotext").isEmpty()) QSKIP("pdftotext is not installed");
        QCOMPARE(
            shell_->run("larmor", {"render", "exb-drift", "-o", "f.pdf", "--size", "86x60mm", "--particles", "400"})
                .status,
            0);
        QStringList words;
        for (QXmlStreamReader xml(outputOf("pdftotext", {"-bbox", shell_->pathOf("f.pdf"), "-"})); !xml.atEnd();) {
            if (xml.readNext() != QXmlStreamReader::StartElement) continue;
            const auto number = [&](const char* name) { return xml.attributes().value(name).toDouble(); };
            if (xml.name() == u"page")
                LARMOR_NEAR(std::hypot(number("width") - 86 * 72 / 25.4, number("height") - 60 * 72 / 25.4), 0.0, 1e-3);
            if (xml.name() != u"word") continue;
            constexpr double lineInEms = 1.164;  // DejaVu Sans's ascent and descent
            QVERIFY(number("yMax") - number("yMin") >= 7 * lineInEms);
            words << xml.readElementText();
        }
        QVERIFY2(
            words.contains("electrons") && words.contains("E/B") && words.contains("y") && !words.contains("drift"),
            qPrintable(words.join(' ')));
    }

    void aFigureIsWhiteAt600DpiAndItsWordsStayText() {
        const QStringList figure{"--size",        "5 x 1.5 in",
                                 "--set",         "title=<b>&\x01</b>",
                                 "--set",         "note=[{text='a<b \\omega'}]",
                                 "--set",         "diagnostics.plots=['energy']",
                                 "--set",         "view.show=['plots', 'axes']",
                                 "--supersample", "1"};
        QCOMPARE(render("f.png", figure).status, 0);
        QVERIFY(picture("f.png").width() >= 3000 && picture("f.png").width() < 3002 &&
                picture("f.png").dotsPerMeterY() >= 600 / 0.0254 - 1);
        QCOMPARE(picture("f.png").pixelColor(1, 1), QColor(Qt::white));
        QCOMPARE(render("f.svg", figure + QStringList{"--title", "--font-size", "9"}).status, 0);
        QFile file(shell_->pathOf("f.svg"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        QXmlStreamReader xml(&file);
        QStringList texts;
        double pointsInAUnit = 0;
        while (!xml.atEnd()) {
            if (xml.readNext() != QXmlStreamReader::StartElement) continue;
            if (xml.name() == u"svg") {
                QCOMPARE(xml.attributes().value("width"), u"127mm");
                pointsInAUnit = 5 * 72 / xml.attributes().value("viewBox").split(' ')[2].toDouble();
            }
            if (xml.name() != u"text") continue;
            QVERIFY(xml.attributes().value("font-size").toDouble() * pointsInAUnit >= 9);
            texts << xml.readElementText();
        }
        QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
        for (const char* text : {"<b>&", "a<b ω", "time", "z"}) LARMOR_CONTAINS(texts.join(""), text);
    }

    void aSequenceRunsOnSimulatedTimeAndFollowsItsKeyframes() {
        shell_->environment.insert("PATH", "/nowhere");
        const QString keyframes =
            "keyframe=[{at=0, target=[0, 0, 0], parameters={k=1}}, {at=1, target=[0, -0.5, 0], parameters={k=3}}]";
        const QJsonObject json = render("f-%02d.png", {"--fps", "2", "--seconds", "1.5", "--json", "--set",
                                                       "source.0.position.2=k/4", "--set", keyframes})
                                     .json();
        QCOMPARE(files(), "f-00.png f-01.png f-02.png s.toml");
        QCOMPARE(json["frames"], 3);
        QVERIFY(json["width"] == 200 && json["height"] == 100 && json["ms_per_frame"].toDouble() > 0);
        for (int i = 0; i < 3; ++i)
            LARMOR_NEAR(QLineF(dotIn(picture(QString("f-0%1.png").arg(i))), {100.0 + 20 * i, 40.0 - 10 * i}).length(),
                        0.0, 1);
    }

    void renderingTwiceGivesTheSameFrames() {
        for (const QString draw : {"points", "density"}) {
            for (const QString name : {"a%d.png", "b%d.png"}) {
                QStringList all = arguments(name, {"--particles", "3000", "--fps", "3", "--seconds", "1", "--size",
                                                   "480x270", "--set", "view.draw=" + draw, "--set", "view.glow=true",
                                                   "--set", "view.slice=B", "--set", "view.turntable=20 deg"});
                all[1] = "magnetic-mirror";
                QCOMPARE(shell_->run("larmor", all).status, 0);
            }
            QVERIFY(picture("a1.png") != picture("a2.png"));
            QCOMPARE(picture("a2.png"), picture("b2.png"));
        }
    }

    void videosAreWhatPlayersExpect_data() {
        QTest::addColumn<QString>("facts");
        QTest::newRow("-it's a \"clip\":1 %d.MP4") << "h264 852 480 60 30/1 yuv420p bt709 bt709 bt709 tv";
        QTest::newRow("clip.webm") << "vp9 852 480 60 30/1 yuv420p bt709 bt709 bt709 tv";
        QTest::newRow("clip.gif") << "gif 853 481 60";
    }

    void videosAreWhatPlayersExpect() {
        LARMOR_NEEDS_FFMPEG();
        QFETCH(QString, facts);
        const QString name = QTest::currentDataTag();
        const Outcome outcome =
            render(name, {"--size", "853x481", "--seconds", "2", "--json", "--set", "view.draw=density", "--set",
                          R"(solid=[{shape="box", min=[0, -2, -1], max=[1, -1, 0], look="copper"}])"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const QJsonObject stream = probe(shell_->pathOf(name));
        QStringList found;
        for (const char* key : {"codec_name", "width", "height", "nb_read_frames", "r_frame_rate", "pix_fmt",
                                "color_space", "color_transfer", "color_primaries", "color_range"})
            found << stream[key].toVariant().toString();
        QCOMPARE(found.first(facts.count(' ') + 1).join(' '), facts);
        QCOMPARE(outcome.json()["width"], stream["width"]);
        QCOMPARE(outcome.errors.contains("852×480"), !name.endsWith("gif"));

        // Decoded as its tags say, it has the colours of a PNG.
        const QImage decoded = QImage::fromData(
            outputOf("ffmpeg", {"-i", "file:" + shell_->pathOf(name), "-frames:v", "1", "-f", "apng", "-"}));
        render("p.png", {"--size", "852x480", "--set",
                         R"(solid=[{shape="box", min=[0, -2, -1], max=[1, -1, 0], look="copper"}])"});
        const QColor expected = picture("p.png").pixelColor(140, 340);
        const QColor seen = decoded.pixelColor(140, 340);
        QVERIFY(expected.red() > expected.blue() + 60);
        LARMOR_NEAR(
            std::hypot(seen.red() - expected.red(), seen.green() - expected.green(), seen.blue() - expected.blue()),
            0.0, 5);
    }

    void anFfmpegWithNoX264UsesOpenH264() {
        useFfmpeg(
            R"(case "$*" in *-encoders*) echo ' V....D libopenh264  OpenH264';; *) echo "$*" >arguments; cat >/dev/null;; esac)");
        render("clip.mp4", {"--size", "64x48", "--seconds", "0.1"});
        LARMOR_CONTAINS(shell_->read("arguments"), "-c:v libopenh264");
    }

    void memoryStaysFlatBehindASlowEncoder() {
        useFfmpeg("sleep 2; exec cat >/dev/null");
        QProcess process;
        shell_->start(
            process, "larmor",
            arguments("long.mp4", {"--size", "480x270", "--seconds", "3600", "--progress", "--set", "view.trails=50"}));
        QByteArray said;
        const auto megabytesAt = [&](int frame) {
            while (!said.contains(QString("progress: %1 ").arg(frame).toUtf8()) &&
                   process.state() != QProcess::NotRunning) {
                process.waitForFinished(10);
                said += process.readAllStandardError();
            }
            QFile status(QString("/proc/%1/status").arg(process.processId()));
            return status.open(QIODevice::ReadOnly)
                       ? QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble() / 1000
                       : NAN;
        };
        const double early = megabytesAt(2);
        LARMOR_NEAR(megabytesAt(1000), early, 40);  // the frames between are 500 MB
        process.kill();
        process.waitForFinished();
    }

    void aMissingFfmpegIsReportedFirst() {
        shell_->environment.insert("PATH", "/nowhere");
        const Outcome outcome = render("clip.mp4", {"--particles", "1e12"});
        LARMOR_CONTAINS(outcome.errors, "apt install ffmpeg");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(files(), "s.toml");
    }

    void anEncoderThatDiesKeepsTheOldFile() {
        shell_->write("clip.mp4", "precious");
        for (const char* script : {"head -c 100000 >/dev/null; echo out of luck >&2; exit 1",
                                   "cat >/dev/null; echo out of luck >&2", "echo out of luck >&2; kill -9 $$"}) {
            useFfmpeg(script);
            const Outcome outcome = render("clip.mp4", {"--seconds", "1"});
            LARMOR_CONTAINS(outcome.errors, "ffmpeg stopped: out of luck");
            QCOMPARE(outcome.status, 1);
            QCOMPARE(files() + " " + shell_->read("clip.mp4"), "bin clip.mp4 s.toml precious");
        }
    }

    void aFullDiskIsAnError() {
        LARMOR_NEEDS_FFMPEG();
        for (const QString name : {"full.png", "full.mp4", "full.webm", "full.gif"}) {
            QVERIFY(QFile::link("/dev/full", shell_->pathOf(name)));
            const Outcome outcome = render(name, {"--seconds", "0.2"});
            LARMOR_CONTAINS(outcome.errors, "No space left");
            QCOMPARE(outcome.status, 1);
        }
    }

    void interruptingKeepsTheOldFiles() {
        useFfmpeg("exec cat >/dev/null");
        for (const QString name : {"f0.png", "clip.mp4"}) shell_->write(name, "precious");
        for (const QString name : {"f%d.png", "clip.mp4"}) {
            QProcess process;
            shell_->start(process, "larmor", arguments(name, {"--seconds", "3600", "--progress"}));
            QByteArray said;
            QTRY_VERIFY_WITH_TIMEOUT(said.append(process.readAllStandardError()).contains("progress: 3 "), 60000);
            kill(pid_t(process.processId()), SIGINT);
            QCOMPARE(Shell::finish(process).status, 1);
            QCOMPARE(files(), "bin clip.mp4 f0.png s.toml");
            QCOMPARE(shell_->read("f0.png") + shell_->read("clip.mp4"), "preciousprecious");
        }
    }

    void wrongInputExitsWithTwo() {
        const std::vector<std::pair<QStringList, const char*>> cases{
            {{"-o", "x.avi"}, "must end in"},
            {{"--size", "9000x100"}, "limit"},
            {{"--size", "big"}, "1920x1080"},
            {{"-o", "x.pdf"}, "86x60mm"},
            {{"--size", "86x600mm"}, "340 mm"},
            {{"-o", "x.gif", "--size", "86x60mm"}, "in pixels"},
            {{"--seconds", "-1"}, "--seconds"},
            {{"--fps", "0"}, "--fps"},
            {{"-o", "x.mp4", "--transparent"}, "only a PNG"}};
        for (const auto& [more, message] : cases) {
            const Outcome outcome = render("p.png", more);
            LARMOR_CONTAINS(outcome.errors, message);
            QCOMPARE(outcome.status, 2);
        }
        QCOMPARE(files(), "s.toml");
    }

    void aLoadIsPaintedOnTheFaceThatIsHit() {
        // The beam meets the far side at y = 0.3 and z = −0.3. A diagonal parts that from y = −0.3 and z = 0.3.
        shell_->write("cube.obj", objOf(cubeMesh(1.6)));
        const Outcome outcome =
            render("p.png", {"--seconds=1", "--fps=2", "--set", "wall=[{shape='mesh', path='cube.obj'}]", "--set",
                             "source=[{charge=1, mass=1, power=1, position=[0, 0.3, -0.3], velocity=[-9, 0, 0]}]"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const QColor hit = picture("p.png").pixel(112, 62), spared = picture("p.png").pixel(88, 38);
        QVERIFY2(hit.red() > 200 && hit.red() > hit.blue(), qPrintable(hit.name()));
        QVERIFY2(spared.red() < 120 && spared.blue() > spared.red() + 8, qPrintable(spared.name()));
    }
};

LARMOR_TEST(TestRender, QCoreApplication)
#include "test_render.moc"
