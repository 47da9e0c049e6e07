#pragma once

#include "media/frame_sink.h"
#include "support/stopwatch.h"

namespace larmor {

/// Films the window's view in real time. A frame that stays on screen is repeated, but a long pause is cut short.
class Recorder {
public:
    Recorder(const std::string& path, QSize size);

    /// Whether enough time has passed for another frame.
    bool wantsFrame() const { return last_.isNull() || owed_ + clock_.seconds() * fps >= 1; }

    void add(const QImage& frame, const QColor& background);
    void finish();

    double seconds() const { return double(frames_) / fps; }

private:
    static constexpr int fps = 30;

    void catchUp();

    QSize size_;
    std::unique_ptr<FrameSink> sink_;
    QImage last_;
    Stopwatch clock_;
    double owed_ = 0;
    int frames_ = 0;
};

}  // namespace larmor
