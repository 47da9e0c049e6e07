#include "media/recorder.h"

#include <QPainter>

namespace larmor {

Recorder::Recorder(const std::string& path, QSize size)
    : size_(storedSize(mediumOf(path), size)), sink_(openFrameSink(path, {size_, fps, true})) {}

void Recorder::catchUp() {
    constexpr double longestPause = 2;
    owed_ += std::min(clock_.seconds(), longestPause) * fps;
    for (; owed_ >= 1; --owed_, ++frames_) sink_->write(last_);
}

void Recorder::add(const QImage& frame, const QColor& background) {
    if (!last_.isNull()) catchUp();
    // The window may have been resized since the first frame.
    last_ = QImage(size_, QImage::Format_RGB32);
    last_.fill(background);
    const bool fits = frame.width() <= size_.width() + 1 && frame.height() <= size_.height() + 1;
    QRect area({}, fits ? frame.size() : frame.size().scaled(size_, Qt::KeepAspectRatio));
    area.translate((size_.width() - area.width()) / 2, (size_.height() - area.height()) / 2);
    QPainter painter(&last_);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(area, frame);
    // The time spent encoding is left out, or a slow encoder would owe ever more frames.
    clock_.lap();
}

void Recorder::finish() {
    if (last_.isNull()) return;
    owed_ = std::max(owed_, 1.0);
    catchUp();
    sink_->finish();
}

}  // namespace larmor
