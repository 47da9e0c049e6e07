#include "export/render_command.h"

#include <fmt/format.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include "export/film.h"
#include "export/headless_gl.h"
#include "media/frame_sink.h"
#include "media/picture_file.h"
#include "stage/page.h"
#include "support/interrupt.h"
#include "support/output_file.h"
#include "support/progress_bar.h"
#include "support/text.h"
#include "view/pose.h"

namespace larmor {
namespace {

/// In millimetres; nothing unless this is to be a figure.
std::optional<QSizeF> figureSizeOf(const RenderOptions& options, Medium medium) {
    static const QRegularExpression lengths(R"(^\s*([\d.]+)\s*(mm|cm|in)?\s*[x×]\s*([\d.]+)\s*(mm|cm|in)\s*$)",
                                            QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = lengths.match(QString::fromStdString(options.size));
    if (!match.hasMatch() && !isVector(medium)) {
        if (options.fontSize)
            throw InputError({"--font-size"}, "this is for a figure, whose size is given as in 86x60mm");
        return std::nullopt;
    }
    if (medium != Medium::Picture && !isVector(medium))
        throw InputError({"--size"}, "a clip's size is in pixels, as in 1920x1080");
    if (options.size.empty()) return usualFigureSize;
    if (!match.hasMatch()) throw InputError({"--size"}, "a PDF or an SVG has a size in mm, cm or in, as in 86x60mm");
    const auto side = [&](int number) {
        const QString unit = match.captured(match.hasCaptured(number + 1) ? number + 1 : 4).toLower();
        return match.captured(number).toDouble() * (unit == "mm" ? 1 : unit == "cm" ? 10 : 25.4);
    };
    checkFigureSize({side(1), side(3)}, {"--size"});
    return QSizeF(side(1), side(3));
}

Scene sceneToRender(const RenderOptions& options, bool figure) {
    Scene scene = options.load(loadSceneOrPicture);
    if (figure && std::ranges::none_of(options.overrides, [](const std::string& set) {
            return QString::fromStdString(set).startsWith("view.show", Qt::CaseInsensitive);
        }))
        scene.view.show = shownInFigure(scene.view.show, options.title);
    if (options.title) scene.view.show.insert(Annotation::Title);
    if (!options.size.empty() && !figure) {
        const QStringList sides = QString::fromStdString(options.size).split(QRegularExpression("[xX×]"));
        if (sides.size() != 2)
            throw InputError({"--size"}, "expected a width and a height, as in 1920x1080 or 86x60mm");
        scene.video.width = countOf(sides[0].toStdString(), {"--size"}, smallestSide, sideLimit);
        scene.video.height = countOf(sides[1].toStdString(), {"--size"}, smallestSide, sideLimit);
        checkPictureSize(scene.video.width, scene.video.height, {"--size"});
    }
    scene.video.fps = options.fps.value_or(scene.video.fps);
    if (!options.seconds.empty()) scene.video.seconds = {options.seconds, {"--seconds"}};
    scene.view.adaptCount = false;
    return scene;
}

void printResult(const RenderOptions& options, Film& film, QSize size, Count frames, double secondsAFrame) {
    Simulation& simulation = film.simulation();
    simulation.review();
    QJsonArray warnings;
    for (const std::string& warning : simulation.warnings()) {
        fmt::print(stderr, "warning: {}\n", warning);
        warnings.append(QString::fromStdString(warning));
    }
    if (!options.json) {
        fmt::print("{}: {} of {}×{}, at {} a frame\n", options.output, counted(frames, "frame"), size.width(),
                   size.height(), withPrefix(secondsAFrame, "s"));
        return;
    }
    const QJsonObject result{{"frames", frames},
                             {"width", size.width()},
                             {"height", size.height()},
                             {"ms_per_frame", 1e3 * secondsAFrame},
                             {"backend", QString::fromStdString(simulation.backend().name())},
                             {"interop", film.renderer().particles().interop()},
                             {"particles", simulation.model().particles()},
                             {"draw", QString::fromStdString(drawModeNames[std::size_t(film.renderer().mode())])},
                             {"steps", simulation.step()},
                             {"time", simulation.time()},
                             {"warnings", warnings}};
    fmt::print("{}\n", QJsonDocument(result).toJson(QJsonDocument::Compact).constData());
}

/// The scene that gives this picture again.
Scene sceneOfPicture(Film& film, const Scene& scene) {
    Scene shown = withCamera(scene, film.camera());
    shown.parameters = film.simulation().scene().parameters;
    return shown;
}

void render(const RenderOptions& options, const Scene& scene, Medium medium, QSize size, std::optional<QSizeF> figure) {
    const bool single = medium == Medium::Picture || figure, still = single && options.seconds.empty();
    const Count frames =
        still ? 1 : std::max<Count>(1, std::llround(buildModel(scene).view.clipSeconds * double(scene.video.fps)));
    const HeadlessGl openGl;
    catchInterrupts();
    // Opened first, so that a name that cannot be written is refused at once.
    std::unique_ptr<FrameSink> sink;
    std::optional<OutputFile> picture;
    if (single) {
        picture.emplace(options.output);
    } else {
        sink = openFrameSink(options.output, {size, int(scene.video.fps)});
        sink->meanwhile = stopIfInterrupted;
    }
    ProgressBar bar;
    Count done = 0;
    const auto progress = [&](double shareOfSteps) {
        stopIfInterrupted();
        if (!options.progress) bar.show(done == 0 ? shareOfSteps : double(done) / double(frames));
    };
    Scene filmed = scene;
    if (still) filmed.keyframes.clear();
    const auto samples = int(options.supersample.value_or(still ? 2 : 1));
    const Canvas canvas = figure ? Canvas::forFigure(*figure, double(options.fontSize.value_or(usualFontSize)),
                                                     options.transparent, samples)
                                 : Canvas::forExport(size, options.transparent, samples);
    Film film(filmed, options.launch, canvas, progress);
    if (!film.simulation().whyNotCuda().empty())
        fmt::print(stderr, "note: running on the CPU, because {}\n", film.simulation().whyNotCuda());
    constexpr double manySteps = 1e6;
    if (const double steps = film.simulation().model().view.clipStart / std::abs(film.simulation().plan().dt);
        steps > manySteps)
        fmt::print(stderr, "note: video.start is a simulated time, {:.3g} steps away\n", steps);
    Stopwatch stopwatch;
    film.windUp(still);
    double seconds = 0;
    while (done < frames) {
        if (figure && done + 1 == frames) {
            const Picture last = film.picture(done++);
            picture->write(figureFileOf(film.renderer(), last, medium, *figure, sceneOfPicture(film, scene)));
            picture->commit();
            seconds += stopwatch.seconds();
            break;
        }
        const QImage& image = film.frame(done);
        // The first frame of a clip pays for building the shaders and buffers.
        if (++done > 1 || frames == 1) seconds += stopwatch.seconds();
        progress(1);
        if (sink) sink->write(image);
        if (!sink && done == frames) {
            const Scene shown = sceneOfPicture(film, scene);
            picture->write(pngOf(options.transparent ? image : image.convertToFormat(QImage::Format_RGB32), &shown));
            picture->commit();
        }
        if (options.progress) fmt::print(stderr, "progress: {} of {}\n", done, frames);
        stopwatch.lap();
    }
    if (sink) sink->finish();
    printResult(options, film, canvas.pixels, frames, seconds / double(std::max<Count>(1, frames - 1)));
}

}  // namespace

void renderCommand(const RenderOptions& options) {
    const Medium medium = mediumOf(options.output);
    const std::optional<QSizeF> figure = figureSizeOf(options, medium);
    const Scene scene = sceneToRender(options, figure.has_value());
    FilePlan files = filesReadBy(scene, options.scene);
    files.writes(options.output, "the output");
    files.check();
    if (options.transparent && isVideo(medium))
        throw InputError({"--transparent"}, "only a PNG, a sequence of them or a figure can be transparent");
    const QSize wanted(int(scene.video.width), int(scene.video.height));
    const QSize size = storedSize(medium, wanted);
    if (size != wanted)
        fmt::print(stderr, "note: this kind of video needs even sides, so it is {}×{}\n", size.width(), size.height());
    try {
        render(options, scene, medium, size, figure);
    } catch (const Interrupted&) {
        throw Error("interrupted, so nothing was written");
    }
}

}  // namespace larmor
