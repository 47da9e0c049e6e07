#include "media/video_file.h"

#include <fmt/format.h>
#include <cmath>

#include "support/error.h"

namespace larmor {
namespace {

constexpr int patienceMilliseconds = 100;

QStringList words(const char* text) {
    return QString(text).split(' ');
}

/// LGPL builds of ffmpeg have OpenH264 in place of x264. It has no constant quality, so it is given a rate.
QStringList h264Arguments(const ClipFormat& format) {
    QProcess ffmpeg;
    ffmpeg.start("ffmpeg", words("-nostdin -hide_banner -encoders"));
    ffmpeg.closeWriteChannel();
    ffmpeg.waitForFinished();
    const QByteArray encoders = ffmpeg.readAllStandardOutput();
    if (encoders.contains(" libx264 ") || !encoders.contains(" libopenh264 "))
        return words("-c:v libx264 -crf 18 -preset") << (format.live ? "ultrafast" : "medium");
    constexpr double bitsPerPixel = 0.4;
    return words("-c:v libopenh264 -b:v")
           << QString::number(std::llround(bitsPerPixel * format.size.width() * format.size.height() * format.fps));
}

}  // namespace

VideoFile::VideoFile(const std::string& path, const ClipFormat& format) : path_(path), file_(path) {
    const Medium medium = mediumOf(path);
    constexpr int fastestGif = 50;
    if (medium == Medium::Gif && format.fps > fastestGif)
        throw InputError(
            {path}, fmt::format("a GIF has a limit of {} frames a second; players slow a faster one down", fastestGif));
    if (medium == Medium::Gif && !scratch_.emplace().isValid())
        throw Error("cannot make a folder for a GIF's frames: " + scratch_->errorString().toStdString());
    const QString size = QString("%1x%2").arg(format.size.width()).arg(format.size.height());
    start(words("-f rawvideo -pixel_format bgr0") +
          QStringList{"-video_size", size, "-framerate", QString::number(format.fps), "-i", "pipe:0"} +
          encodingArguments(medium, format));
}

VideoFile::~VideoFile() {
    ffmpeg_.kill();
    ffmpeg_.waitForFinished();
}

/// With its protocol, no name can be taken for a flag or an address.
QString VideoFile::destination() const {
    return "file:" + QString::fromStdString(file_.workingPath().string());
}

QStringList VideoFile::encodingArguments(Medium medium, const ClipFormat& format) const {
    if (medium == Medium::Gif) return words("-c:v ffv1") << scratch("frames.mkv");
    // Players assume BT.709 for large pictures, so the colours are converted to it as well as tagged. Newer versions of
    // ffmpeg take the tags from the frames, and older ones from the flags.
    const QStringList colors = words(
        "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv "
        "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv");
    const QStringList codec = medium == Medium::Mp4
                                  ? h264Arguments(format) + words("-movflags +faststart -f mp4")
                                  : words("-c:v libvpx-vp9 -crf 28 -b:v 0 -row-mt 1 -f webm") +
                                        words(format.live ? "-deadline realtime -cpu-used 8" : "-cpu-used 4");
    return colors + codec + QStringList{destination()};
}

void VideoFile::start(const QStringList& arguments) {
    ffmpeg_.setProcessChannelMode(QProcess::MergedChannels);
    ffmpeg_.start("ffmpeg", words("-nostdin -loglevel error -xerror -y") + arguments);
    if (!ffmpeg_.waitForStarted()) fail();
}

void VideoFile::write(const QImage& frame) {
    ffmpeg_.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes());
    // QProcess would otherwise queue the whole clip in memory.
    while (ffmpeg_.bytesToWrite() > 0 && ffmpeg_.state() == QProcess::Running) {
        meanwhile();
        ffmpeg_.waitForBytesWritten(patienceMilliseconds);
    }
    if (ffmpeg_.state() != QProcess::Running) fail();
}

void VideoFile::waitForEnd() {
    ffmpeg_.closeWriteChannel();
    while (ffmpeg_.state() != QProcess::NotRunning && !ffmpeg_.waitForFinished(patienceMilliseconds)) meanwhile();
    // Some versions report a failure to write the file's end, and yet exit with 0.
    if (ffmpeg_.exitStatus() != QProcess::NormalExit || ffmpeg_.exitCode() != 0 || ffmpeg_.bytesAvailable() > 0) fail();
}

void VideoFile::finish() {
    waitForEnd();
    if (scratch_) {
        start({"-i", scratch("frames.mkv"), "-vf", "palettegen", "-update", "1", scratch("palette.png")});
        waitForEnd();
        start({"-i", scratch("frames.mkv"), "-i", scratch("palette.png"), "-lavfi",
               "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle", "-f", "gif", destination()});
        waitForEnd();
    }
    file_.commit();
}

void VideoFile::fail() {
    meanwhile();  // Ctrl-C reaches ffmpeg too, and is then the real cause
    const QString said = QString(ffmpeg_.readAll()).trimmed().section('\n', 0, 2).replace('\n', "; ");
    throw Error(fmt::format("cannot write {}: ffmpeg stopped{}", path_,
                            said.isEmpty() ? " and gave no reason" : ": " + said.toStdString()));
}

}  // namespace larmor
