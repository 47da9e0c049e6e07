#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <optional>

#include "media/frame_sink.h"
#include "support/output_file.h"

namespace larmor {

/// An MP4, a WebM or a GIF, encoded by ffmpeg.
class VideoFile final : public FrameSink {
public:
    VideoFile(const std::string& path, const ClipFormat& format);
    ~VideoFile() override;

    void write(const QImage& frame) override;
    void finish() override;

private:
    QStringList encodingArguments(Medium medium, const ClipFormat& format) const;
    QString destination() const;
    QString scratch(const char* name) const { return "file:" + scratch_->filePath(name); }
    void start(const QStringList& arguments);
    void waitForEnd();
    [[noreturn]] void fail();

    std::string path_;
    OutputFile file_;
    std::optional<QTemporaryDir> scratch_;  ///< a GIF's frames wait here, until one palette can be chosen for them all
    QProcess ffmpeg_;
};

}  // namespace larmor
