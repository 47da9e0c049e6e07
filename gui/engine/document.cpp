#include "engine/document.h"

namespace larmor {

Document::Document(const Request& first) : saved_(first.scene), current_(first), model_(buildModel(first.scene)) {}

std::optional<InputError> Document::edit(const std::function<void(Scene&)>& change, Rebuild rebuild,
                                         const std::string& gesture) {
    Request before = current_;
    Scene next = scene();
    try {
        change(next);
        if (next == scene()) return std::nullopt;
        take(next);
    } catch (const InputError& error) {
        return error;
    } catch (const std::exception& error) {
        return InputError(causeOf(error));
    }
    remember(std::move(before), gesture);
    send(Change::Edit);
    Q_EMIT edited();
    if (rebuild == Rebuild::Yes) reload();
    return std::nullopt;
}

void Document::editLaunch(const std::function<void(LaunchSettings&)>& change, Rebuild rebuild) {
    Request before = current_;
    change(current_.launch);
    if (current_.launch != before.launch) remember(std::move(before), "");
    send(Change::Edit);
    if (rebuild == Rebuild::Yes) reload();
}

void Document::open(const Scene& scene) {
    take(scene);
    replaced_ = {revision() + 1, past_, std::exchange(saved_, scene)};
    forgetHistory();
    send(Change::NewScene);
    reload();
}

void Document::relaunch() {
    send(Change::Relaunch);
}

void Document::correct(const Request& running) {
    if (running.revision != revision()) return;
    if (replaced_.byRevision == revision()) {
        const bool adapted =
            scene().view.adaptCount && running.scene.title == scene().title && running.scene.fields == scene().fields;
        saved_ = adapted ? running.scene : replaced_.saved;
        if (!adapted) past_ = replaced_.past;
    } else if (canUndo() && past_.back().scene == running.scene && past_.back().launch == running.launch) {
        past_.pop_back();
    }
    if (running.scene != scene()) take(running.scene);
    current_.launch = running.launch;
    reload();
}

void Document::remember(Request before, const std::string& gesture) {
    constexpr double longestPause = 1;
    constexpr std::size_t mostSteps = 500;
    const bool soon = sinceEdit_.lap() < longestPause;
    if (std::exchange(gesture_, gesture) != gesture || gesture.empty() || !soon) past_.push_back(std::move(before));
    if (past_.size() > mostSteps) past_.pop_front();
    future_.clear();
}

void Document::travel(std::deque<Request>& from, std::deque<Request>& to) {
    if (from.empty()) return;
    Request before = current_;
    take(from.back().scene);
    to.push_back(std::move(before));
    current_.launch = from.back().launch;
    from.pop_back();
    gesture_.clear();
    send(Change::Edit);
    reload();
}

void Document::forgetHistory() {
    past_.clear();
    future_.clear();
    gesture_.clear();
}

bool Document::modified() const {
    Scene comparable = scene();
    comparable.view.theme = saved_.view.theme;
    comparable.view.follow = saved_.view.follow;
    return comparable != saved_;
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
