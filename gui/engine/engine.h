#pragma once

#include <QObject>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QPointer>
#include <QThread>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>

#include "engine/frame_exchange.h"
#include "engine/live_scene.h"

namespace larmor {

/// The worker thread and its queue. No call here waits for the simulation, so the controls stay responsive.
class Engine : public QObject {
    Q_OBJECT

public:
    using Task = std::function<void(LiveScene&)>;

    /// Waits until the first scene is ready, and throws if it cannot run.
    explicit Engine(const Request& first);
    ~Engine() override;

    /// Of requests that are still waiting, only the newest is applied.
    void request(Request request);

    /// Runs `task` on the worker, after any waiting request, and then draws a frame.
    void post(Task task);

    /// Posts `work`, and gives `answer` its result or why it failed, on this object's thread, unless `listener` has
    /// gone.
    template <class Result>
    void ask(QObject* listener, const std::function<Result(LiveScene&)>& work,
             const std::function<void(const Result&, const QString& failure)>& answer) {
        post([=, this, alive = QPointer(listener)](LiveScene& live) {
            Result result{};
            QString failure;
            try {
                result = work(live);
            } catch (const std::exception& error) {
                failure = error.what();
            }
            QMetaObject::invokeMethod(this, [=] {
                if (alive) answer(result, failure);
            });
        });
    }

    /// Tells the worker that a frame has been taken.
    void wake();

    /// The first scene as it really started.
    const Request& started() const { return started_; }

    /// Frames are images where OpenGL is software, so that only the worker uses it. Mesa's llvmpipe, as of 22.3, reads
    /// the lists of every context with no lock, and now and then crashes if two threads draw.
    bool givesImages() const { return givesImages_; }

    FrameExchange& frames() { return frames_; }

Q_SIGNALS:
    void frameReady();

    /// The running scene is not the one that was requested.
    void corrected(const larmor::Request& running);

    /// A scene that was opened cannot run.
    void openingFailed(int revision);

    /// `paused` if it was pushing or drawing that failed.
    void failed(const QString& message, bool paused);

private:
    void work(const Request& first, std::promise<void> started);
    void loop(LiveScene& live);
    void apply(LiveScene& live, const Request& request);
    /// Pauses and reports if `task` throws.
    void attempt(LiveScene& live, const Task& task);
    bool somethingWaits() const { return quit_ || request_ || !tasks_.empty(); }

    QOffscreenSurface surface_;
    Request started_;
    bool givesImages_ = false;
    FrameExchange frames_;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<Request> request_;
    std::vector<Task> tasks_;
    bool quit_ = false;
    std::unique_ptr<QThread> thread_;
};

}  // namespace larmor
