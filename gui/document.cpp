#include "document.h"

namespace larmor {

Document::Document(const Request& first) : current_(first), model_(buildModel(first.scene)) {}

std::optional<InputError> Document::edit(const std::function<void(Scene&)>& change, Rebuild rebuild) {
    Scene next = scene();
    change(next);
    if (next == scene()) return std::nullopt;
    try {
        take(next);
    } catch (const InputError& error) {
        return error;
    }
    send(Change::Edit);
    Q_EMIT edited();
    if (rebuild == Rebuild::Yes) reload();
    return std::nullopt;
}

void Document::editLaunch(const std::function<void(LaunchSettings&)>& change, Rebuild rebuild) {
    change(current_.launch);
    send(Change::Edit);
    if (rebuild == Rebuild::Yes) reload();
}

void Document::open(const Scene& scene) {
    take(scene);
    send(Change::NewScene);
    reload();
}

void Document::relaunch() {
    send(Change::Relaunch);
}

void Document::correct(const Request& running) {
    if (running.revision != revision()) return;
    take(running.scene);
    current_.launch = running.launch;
    reload();
}

void Document::take(const Scene& scene) {
    Model next = buildModel(scene);
    requireParticles(next);
    model_ = std::move(next);
    current_.scene = scene;
}

void Document::send(Change change) {
    current_.change = change;
    ++current_.revision;
    Q_EMIT requested(current_);
}

void Document::reload() {
    ++layout_;
    Q_EMIT reloaded();
}

}  // namespace larmor
