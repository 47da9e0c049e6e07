#include "window_command.h"

#include <fmt/format.h>

#include <QApplication>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSurfaceFormat>
#include <map>
#include <ranges>

#include "lab/studies.h"
#include "lab_page/lab_page.h"
#include "main_window.h"
#include "media/picture_file.h"
#include "scene/loader.h"
#include "support/text.h"
#include "view_widget.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

/// Counts frames from the first one shown, which is where timing starts.
struct FrameCount {
    Count frames = 0;
    double seconds = 0;
    double pushSeconds = 0;
    double drawSeconds = 0;
    double diagnosticsSeconds = 0;
    double firstFrameSeconds = 0;   ///< from the start of the command
    double slowestEditSeconds = 0;  ///< until a frame shows it
};

void report(const EngineStatus& status, const FrameCount& count, bool json) {
    const double timed = std::max(1.0, double(count.frames - 1));
    const double framesPerSecond = count.seconds > 0 ? timed / count.seconds : 0;
    QJsonArray warnings;
    for (const std::string& warning : status.warnings) warnings.append(QString::fromStdString(warning));
    if (!json) {
        fmt::print("{} of {} at {:.1f} frames/s\n", counted(count.frames, "frame"),
                   counted(status.particles, "particle"), framesPerSecond);
        return;
    }
    const QJsonObject result{{"backend", status.cuda ? "cuda" : "cpu"},
                             {"device", QString::fromStdString(status.device)},
                             {"interop", status.interop},
                             {"particles", status.particles},
                             {"draw", QString::fromStdString(drawModeNames[std::size_t(status.draw)])},
                             {"frames", count.frames},
                             {"frames_per_second", framesPerSecond},
                             {"push_ms", 1e3 * count.pushSeconds / timed},
                             {"draw_ms", 1e3 * count.drawSeconds / timed},
                             {"diagnostics_ms", 1e3 * count.diagnosticsSeconds / timed},
                             {"first_frame_ms", 1e3 * count.firstFrameSeconds},
                             {"slowest_edit_ms", 1e3 * count.slowestEditSeconds},
                             {"steps", status.step},
                             {"time", status.time},
                             {"warnings", warnings}};
    fmt::print("{}\n", QJsonDocument(result).toJson(QJsonDocument::Compact).constData());
}

void checkPictureNames(const WindowOptions& options) {
    if (!options.screenshot.empty() && !options.frames && options.lab.empty())
        throw InputError({"--screenshot"}, "this needs --frames or --lab");
    if (!options.screenshot.empty() && !isPictureName(options.screenshot))
        throw InputError({"--screenshot"}, "the name must end in .png");
}

/// Qt gives up by aborting when a display cannot be opened or has no OpenGL.
void exitIfFatal(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    fmt::print(stderr, "{}{}\n", type == QtFatalMsg ? "larmor: cannot show the window: " : "", message.toStdString());
    if (type == QtFatalMsg) std::_Exit(1);
}

}  // namespace

void prepareOpenGl() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

void windowCommand(const WindowOptions& given) {
    const Stopwatch sinceStart;
    WindowOptions options = given;
    // A mistake in any scene should show now, and not in the hall. The first is left open.
    for (const std::string& name : given.lecture | std::views::reverse) {
        options.scene = name;
        options.load(loadSceneOrPicture);
    }
    const Scene scene = options.load(loadSceneOrPicture);
    const lab::Study* study = options.lab.empty() ? nullptr : &lab::studyNamed(options.lab);
    checkPictureNames(options);
    FilePlan files = filesReadBy(scene, options.scene);
    files.writes(options.screenshot, "the screenshot");
    files.check();
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
        throw Error(
            "there is no display for the window. `larmor run` and `larmor render` need none, and xvfb-run provides "
            "one");
    }
    qInstallMessageHandler(exitIfFatal);
    prepareOpenGl();
    std::string name = "larmor";
    std::array<char*, 2> arguments{name.data(), nullptr};
    int argumentCount = 1;
    QApplication application(argumentCount, arguments.data());
    QApplication::setWindowIcon(QIcon(":/icons/larmor.png"));
    QApplication::setDesktopFileName("larmor");
    theme::apply(application);

    const bool isFile = QFileInfo(QString::fromStdString(options.scene)).isFile();
    const std::string origin = isFile                  ? options.scene
                               : options.scene.empty() ? openingScene
                                                       : nearestName(options.scene, builtInSceneNames());
    MainWindow window(scene, options.launch, QString::fromStdString(origin));
    // A counted run keeps the full size on any screen, so that its figures and pictures can be compared.
    if (!options.frames && options.screenshot.empty()) {
        window.resumeSession(options.lecture.empty());
    } else {
        window.resize(1600, 900);
    }
    window.show();
    if (!options.lecture.empty()) window.present(options.lecture, 0, options);

    FrameCount count;
    Stopwatch sinceFirstFrame;
    std::map<int, Stopwatch> unseenEdits;  // by revision
    std::string failure;
    QObject::connect(&window.document(), &Document::requested, &application,
                     [&](const Request& request) { unseenEdits.try_emplace(request.revision); });
    QObject::connect(&window.view(), &ViewWidget::frameShown, &application, [&] {
        if (count.frames == options.frames) return;
        const auto seen = unseenEdits.upper_bound(window.view().status().revision);
        if (seen != unseenEdits.begin())
            count.slowestEditSeconds = std::max(count.slowestEditSeconds, unseenEdits.begin()->second.seconds());
        unseenEdits.erase(unseenEdits.begin(), seen);
        if (++count.frames == 1) {
            sinceFirstFrame.lap();
            count.firstFrameSeconds = sinceStart.seconds();
        } else {
            count.seconds = sinceFirstFrame.seconds();
            count.pushSeconds += window.view().status().pushSeconds;
            count.diagnosticsSeconds += window.view().status().diagnosticsSeconds;
            count.drawSeconds += window.view().status().drawSeconds;
        }
        if (count.frames != options.frames) return;
        window.view().freeze();
        QCoreApplication::exit();
    });
    if (options.frames) {
        QObject::connect(&window.engine(), &Engine::failed, &application, [&](const QString& message) {
            failure = message.toStdString();
            QCoreApplication::exit();
        });
    }
    if (study != nullptr) {
        LabPage& page = window.showLab();
        page.choose(*study);
        page.run({study});
        QObject::connect(&page.job(), &BackgroundJob::runningChanged, &application, [&] {
            if (options.screenshot.empty()) return;
            failure = page.job().error().toStdString();
            QCoreApplication::exit();
        });
    }
    QApplication::exec();
    if (!failure.empty()) throw Error(failure);

    if (!options.screenshot.empty()) {
        window.refresh();
        // Each pass settles one level of nested layouts.
        for (int pass = 0; pass < 4; ++pass) QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        savePicture(window.grab().toImage(), options.screenshot);
    }
    if (options.frames || options.json) report(window.view().status(), count, options.json);
}

}  // namespace larmor
