#pragma once

#include <QImage>
#include <functional>
#include <memory>

namespace larmor {

enum class Medium { Picture, Sequence, Mp4, Webm, Gif, Pdf, Svg };

/// By the file's name. A PNG's name with %04d in it makes a sequence. Throws for any other kind.
Medium mediumOf(const std::string& path);

bool isVideo(Medium medium);
bool isVector(Medium medium);

/// The size that a medium can store: H.264 and VP9 need even sides.
QSize storedSize(Medium medium, QSize size);

/// Throws, with how to get it, unless ffmpeg can be found.
void requireFfmpeg();

struct ClipFormat {
    QSize size;
    int fps;
    bool live = false;  ///< the encoder must keep up with the window
};

/// Takes the frames of a clip. Until `finish` returns, any earlier file of its name stays, and destroying it leaves
/// nothing.
class FrameSink {
public:
    FrameSink() = default;
    FrameSink(const FrameSink&) = delete;
    FrameSink& operator=(const FrameSink&) = delete;
    virtual ~FrameSink() = default;

    virtual void write(const QImage& frame) = 0;
    virtual void finish() = 0;

    /// Called while waiting for an encoder. It may throw to give up.
    std::function<void()> meanwhile = [] {};
};

/// For a sequence or a video.
std::unique_ptr<FrameSink> openFrameSink(const std::string& path, const ClipFormat& format);

}  // namespace larmor
