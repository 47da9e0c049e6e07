#pragma once

#include <QImage>
#include <QOpenGLExtraFunctions>
#include <QSize>
#include <functional>
#include <mutex>
#include <optional>

#include "engine/engine_status.h"

namespace larmor {

/// A texture or an image; see Engine::givesImages.
struct Frame {
    GLuint texture = 0;
    QImage image;
    QSize pixels;
    EngineStatus status;
};

/// Hands finished pictures from the worker to the widget. The worker draws into one of two textures while the widget
/// shows the other, and starts on the next only once the last has been taken.
class FrameExchange {
public:
    // For the worker.
    bool hasRoom() const;
    void waitForOldTexture();
    void publish(Frame frame);
    void clear();

    /// For the widget: calls `draw` with the frame to show, and returns whether it is new. Textures need its context.
    bool show(bool takeNew, const std::function<void(const Frame&)>& draw);

private:
    mutable std::mutex mutex_;
    std::optional<Frame> waiting_;
    Frame shown_;
    GLsync oldTextureRead_ = nullptr;
};

}  // namespace larmor
