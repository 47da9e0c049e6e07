#include "engine/frame_exchange.h"

#include "view/gl.h"

namespace larmor {

bool FrameExchange::hasRoom() const {
    const std::scoped_lock lock(mutex_);
    return !waiting_;
}

void FrameExchange::waitForOldTexture() {
    const std::scoped_lock lock(mutex_);
    if (oldTextureRead_ == nullptr) return;
    gl().glWaitSync(oldTextureRead_, 0, GL_TIMEOUT_IGNORED);
    gl().glDeleteSync(std::exchange(oldTextureRead_, nullptr));
}

void FrameExchange::publish(Frame frame) {
    const std::scoped_lock lock(mutex_);
    waiting_ = std::move(frame);
}

void FrameExchange::clear() {
    waitForOldTexture();
    const std::scoped_lock lock(mutex_);
    waiting_.reset();
    shown_.texture = 0;
}

bool FrameExchange::show(bool takeNew, const std::function<void(const Frame&)>& draw) {
    std::unique_lock lock(mutex_);
    const bool fresh = takeNew && waiting_.has_value();
    if (fresh && shown_.texture != 0) {
        // Every read of the last frame's texture was issued before this.
        oldTextureRead_ = gl().glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        gl().glFlush();
    }
    if (fresh) shown_ = *std::exchange(waiting_, std::nullopt);
    const Frame frame = shown_;
    lock.unlock();
    draw(frame);
    return fresh;
}

}  // namespace larmor
