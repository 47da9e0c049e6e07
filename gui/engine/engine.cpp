#include "engine/engine.h"

#include <thread>

#include "support/error.h"
#include "view/gl.h"

namespace larmor {

Engine::Engine(const Request& first) {
    surface_.create();
    std::promise<void> started;
    std::future<void> ready = started.get_future();
    thread_.reset(QThread::create(&Engine::work, this, first, std::move(started)));
    thread_->start();
    try {
        ready.get();
    } catch (...) {
        thread_->wait();
        throw;
    }
}

Engine::~Engine() {
    {
        const std::scoped_lock lock(mutex_);
        quit_ = true;
    }
    wake_.notify_one();
    thread_->wait();
}

void Engine::request(Request request) {
    const std::scoped_lock lock(mutex_);
    if (request_) request.change = std::max(request.change, request_->change);
    request_ = std::move(request);
    wake_.notify_one();
}

void Engine::post(Task task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    wake_.notify_one();
}

void Engine::wake() {
    const std::scoped_lock lock(mutex_);
    wake_.notify_one();
}

void Engine::work(const Request& first, std::promise<void> started) {
    QOpenGLContext context;
    context.setShareContext(QOpenGLContext::globalShareContext());
    std::optional<LiveScene> live;
    try {
        if (!context.create() || !context.makeCurrent(&surface_) || context.format().version() < std::pair(3, 3)) {
            throw Error("the window needs OpenGL 3.3, which this display does not offer; `larmor run` needs none");
        }
        live.emplace(first);
    } catch (...) {
        started.set_exception(std::current_exception());
        return;
    }
    started_ = live->running();
    givesImages_ = isSoftwareOpenGl();
    started.set_value();
    loop(*live);
    frames_.clear();
}

void Engine::apply(LiveScene& live, const Request& request) {
    try {
        live.apply(request);
    } catch (const std::exception& error) {
        Q_EMIT failed(causeOf(error), false);
        if (request.change == Change::NewScene) Q_EMIT openingFailed(request.revision);
    }
    const Request running = live.running();
    if (running.scene != request.scene || running.launch != request.launch) Q_EMIT corrected(running);
}

void Engine::attempt(LiveScene& live, const Task& task) {
    try {
        task(live);
    } catch (const std::exception& error) {
        live.setPlaying(false);
        Q_EMIT failed(causeOf(error), true);
    }
}

void Engine::loop(LiveScene& live) {
    // Where nothing waits for the screen's refresh, this keeps an idle scene from taking a whole core.
    constexpr std::chrono::microseconds shortestFrame(1'000'000 / 240);
    bool stale = true;
    const auto wantsFrame = [&] { return (stale || live.moving()) && live.hasSize() && frames_.hasRoom(); };
    const auto interrupted = [&] {
        const std::scoped_lock lock(mutex_);
        return somethingWaits();
    };
    while (true) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [&] { return quit_ || (somethingWaits() && frames_.hasRoom()) || wantsFrame(); });
        if (quit_) return;
        stale = stale || somethingWaits();
        const std::optional<Request> request = std::exchange(request_, std::nullopt);
        const std::vector<Task> tasks = std::exchange(tasks_, {});
        lock.unlock();

        const auto frameStart = std::chrono::steady_clock::now();
        if (request) apply(live, *request);
        for (const Task& task : tasks) attempt(live, task);
        if (!wantsFrame()) continue;
        stale = false;
        attempt(live, [&](LiveScene& scene) {
            frames_.waitForOldTexture();
            frames_.publish(scene.nextFrame(interrupted, givesImages_));
            Q_EMIT frameReady();
        });
        std::this_thread::sleep_until(frameStart + shortestFrame);
    }
}

}  // namespace larmor
