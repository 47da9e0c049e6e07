#include "media/frame_sink.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <filesystem>

#include "media/picture_file.h"
#include "media/video_file.h"
#include "support/text.h"

namespace larmor {
namespace {

QRegularExpressionMatch numberIn(const std::string& path) {
    return QRegularExpression("%(0[1-9])?d").match(QFileInfo(QString::fromStdString(path)).fileName());
}

/// The frames wait in a folder beside their places, and take their names together.
class PngSequence final : public FrameSink {
public:
    explicit PngSequence(const std::string& path)
        : path_(path), waiting_(QFileInfo(QString::fromStdString(path)).absolutePath() + "/incomplete-XXXXXX") {
        if (!waiting_.isValid())
            throw Error(fmt::format("cannot write {}: {}", path, waiting_.errorString().toStdString()));
    }

    void write(const QImage& frame) override { savePicture(frame, waitingPath(frames_++)); }

    void finish() override {
        const QRegularExpressionMatch number = numberIn(path_);
        for (int i = 0; i < frames_; ++i) {
            const std::string digits = fmt::format("{:0{}}", i, number.captured(1).toInt());
            const QString name = QFileInfo(QString::fromStdString(path_))
                                     .fileName()
                                     .replace(number.capturedStart(), number.capturedLength(), digits.c_str());
            std::filesystem::rename(waitingPath(i), std::filesystem::path(path_).replace_filename(name.toStdString()));
        }
    }

private:
    std::string waitingPath(int frame) const { return waiting_.filePath(QString("%1.png").arg(frame)).toStdString(); }

    std::string path_;
    QTemporaryDir waiting_;
    int frames_ = 0;
};

}  // namespace

Medium mediumOf(const std::string& path) {
    if (isPictureName(path)) return numberIn(path).hasMatch() ? Medium::Sequence : Medium::Picture;
    if (hasExtension(path, ".mp4")) return Medium::Mp4;
    if (hasExtension(path, ".webm")) return Medium::Webm;
    if (hasExtension(path, ".gif")) return Medium::Gif;
    if (hasExtension(path, ".pdf")) return Medium::Pdf;
    if (hasExtension(path, ".svg")) return Medium::Svg;
    throw InputError(
        {path},
        "the name must end in .png, .pdf, .svg, .mp4, .webm or .gif; one such as frame-%04d.png makes a sequence");
}

bool isVideo(Medium medium) {
    return medium >= Medium::Mp4 && !isVector(medium);
}

bool isVector(Medium medium) {
    return medium >= Medium::Pdf;
}

QSize storedSize(Medium medium, QSize size) {
    return medium == Medium::Mp4 || medium == Medium::Webm ? QSize(size.width() / 2 * 2, size.height() / 2 * 2) : size;
}

void requireFfmpeg() {
    if (!QStandardPaths::findExecutable("ffmpeg").isEmpty()) return;
    throw Error(
        "video needs the program ffmpeg, which is not on the PATH. Get it with `sudo apt install ffmpeg`, with "
        "`conda install -c conda-forge ffmpeg`, or from ffmpeg.org. A PNG sequence, such as frame-%04d.png, needs "
        "none");
}

std::unique_ptr<FrameSink> openFrameSink(const std::string& path, const ClipFormat& format) {
    if (mediumOf(path) == Medium::Sequence) return std::make_unique<PngSequence>(path);
    requireFfmpeg();
    return std::make_unique<VideoFile>(path, format);
}

}  // namespace larmor
