#include "engine/document.h"

#include "scene/reader.h"
#include "scene/text_editor.h"
#include "scene/writer.h"
#include "support/text.h"

namespace larmor {
namespace {

std::vector<Entry> countsOf(const Scene& scene) {
    std::vector<Entry> counts(scene.sources.size());
    std::ranges::transform(scene.sources, counts.begin(), &Source::count);
    return counts;
}

void replaceCounts(Scene& scene, const std::vector<Entry>& from, const std::vector<Entry>& to, bool adapts) {
    if (from.empty() || countsOf(scene) != from || scene.view.adaptCount == adapts) return;
    for (std::size_t i = 0; i < to.size(); ++i) scene.sources[i].count = to[i];
    scene.view.adaptCount = adapts;
}

/// Or its file could not be read again.
void checkListLengths(Scene scene) {
    for (const Key& key : keysOf(scene).keys) {
        if (const auto* list = std::get_if<Sections>(&key.value);
            list != nullptr && std::ssize(list->list()) > key.limit)
            throw InputError({.key = key.name},
                             "there are more of these than the limit of " + withSeparators(key.limit));
    }
}

Scene withoutSliders(Scene scene) {
    for (Parameter& parameter : scene.parameters) parameter.value = {};
    for (Source& source : scene.sources) source.count = {};
    for (Field& field : scene.fields) {
        field.settings.clear();
        field.file.erase("scale");
    }
    scene.view = {};
    return scene;
}

}  // namespace

Document::Document(const Request& started, const Scene& asked) : current_(started) {
    take(started.scene);
    noteAdaptation(asked, started.scene);
    markSaved();
    selectFirstField();
}

std::optional<InputError> Document::edit(const std::function<void(Scene&)>& change, Rebuild rebuild,
                                         const std::string& gesture) {
    State before = state();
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
    lightByPreference_ &= before.scene.view.theme == next.view.theme;
    remember(std::move(before), gesture);
    send(gestureHeld_ ? Change::Nudge : Change::Edit);
    Q_EMIT edited();
    if (rebuild == Rebuild::Yes) reload();
    return std::nullopt;
}

void Document::editLaunch(const std::function<void(LaunchSettings&)>& change, Rebuild rebuild) {
    State before = state();
    change(current_.launch);
    if (current_.launch != before.launch) remember(std::move(before), "");
    send(Change::Edit);
    if (rebuild == Rebuild::Yes) reload();
}

void Document::holdGesture(bool held) {
    if (std::exchange(gestureHeld_, held) == held) return;
    gesture_.clear();
    if (current_.change == Change::Nudge) send(Change::Edit);
}

std::string Document::textFor(const std::string& fileName, const std::optional<Pose>& camera) const {
    Scene written = scene();
    replaceCounts(written, adaptedCounts_, typedCounts_, true);
    if (lightByPreference_) written.view.theme = Theme::Auto;
    if (camera) written.view.pose = *camera;
    return origin_.text.empty() ? writeScene(withPathsFrom(written, fileName))
                                : editedText(origin_.text, written, fileName);
}

std::optional<InputError> Document::editText(const std::string& text, const std::string& gesture) {
    State before = state();
    const int last = revision();
    std::optional<InputError> error = edit(
        [&](Scene& next) {
            if (text.size() > sceneBytesLimit) throw InputError("this text is past the limit of 1 MiB");
            next = readScene(text, origin_.fileName);
            replaceCounts(next, typedCounts_, adaptedCounts_, false);
            if (lightByPreference_ && next.view.theme == Theme::Auto) next.view.theme = Theme::Light;
        },
        Rebuild::No, gesture);
    if (error) return error;
    if (revision() == last && text != origin_.text) remember(std::move(before), gesture);
    origin_.text = text;
    reload();
    return std::nullopt;
}

void Document::setOrigin(SceneText origin) {
    origin_ = std::move(origin);
    saved_.text = origin_.text;
}

void Document::open(Scene scene, SceneText origin) {
    const bool staysLight = scene.view.theme == Theme::Auto && current_.scene.view.theme == Theme::Light;
    if (staysLight) scene.view.theme = Theme::Light;
    movable_.reset();
    take(scene);
    replaced_ = {revision() + 1, std::exchange(past_, {}), saved_, std::exchange(origin_, std::move(origin))};
    future_.clear();
    gesture_.clear();
    adaptedCounts_.clear();
    typedCounts_.clear();
    sliderRanges_.clear();
    lightByPreference_ = staysLight;
    markSaved();
    selectFirstField();
    send(Change::NewScene);
    Q_EMIT opened();
    reload();
}

void Document::relaunch() {
    send(Change::Relaunch);
}

void Document::reimport() {
    take(Scene(scene()));
    send(Change::Edit);
    reload();
}

void Document::preferLight() {
    if (scene().view.theme != Theme::Auto) return;
    current_.scene.view.theme = Theme::Light;
    lightByPreference_ = true;
    send(Change::Edit);
    reload();
}

bool Document::noteAdaptation(const Scene& asked, const Scene& running) {
    if (!asked.view.adaptCount || running.title != asked.title || running.fields != asked.fields ||
        running.sources.size() != asked.sources.size())
        return false;
    typedCounts_ = countsOf(asked);
    adaptedCounts_ = countsOf(running);
    return true;
}

void Document::correct(const Request& running) {
    if (running.revision != revision()) return;
    const bool adapted = noteAdaptation(scene(), running.scene);
    if (adapted) {
        replaceCounts(saved_.scene, typedCounts_, adaptedCounts_, false);
    } else if (replaced_.byRevision == revision()) {
        std::tie(past_, saved_, origin_) = std::tuple(replaced_.past, replaced_.saved, replaced_.origin);
    } else if (canUndo() && past_.back().scene == running.scene && past_.back().launch == running.launch) {
        past_.pop_back();
    }
    if (running.scene != scene()) take(running.scene);
    current_.launch = running.launch;
    reload();
}

void Document::remember(State before, const std::string& gesture) {
    constexpr double longestPause = 1;
    constexpr std::size_t mostSteps = 500;
    const bool soon = sinceEdit_.lap() < longestPause || gestureHeld_;
    if (std::exchange(gesture_, gesture) != gesture || gesture.empty() || !soon) past_.push_back(std::move(before));
    if (past_.size() > mostSteps) past_.pop_front();
    future_.clear();
}

void Document::travel(std::deque<State>& from, std::deque<State>& to) {
    if (from.empty()) return;
    State before = state();
    take(from.back().scene);
    to.push_back(std::move(before));
    current_.launch = from.back().launch;
    origin_.text = from.back().text;
    from.pop_back();
    gesture_.clear();
    send(Change::Edit);
    reload();
}

void Document::markSaved() {
    saved_ = state();
    unsaved_ = false;
}

void Document::offerDuration(const Entry& duration) {
    const auto lacksOne = [this] { return scene().run.duration.text.empty() && scene().run.steps.text.empty(); };
    if (origin_.awaitsDuration && lacksOne()) edit([&](Scene& next) { next.run.duration = duration; }, Rebuild::Yes);
    origin_.awaitsDuration &= lacksOne();
}

void Document::markSavedAs(SceneText origin, const std::optional<Pose>& camera) {
    origin.awaitsDuration = origin_.awaitsDuration;
    origin_ = std::move(origin);
    if (camera) current_.scene.view.pose = *camera;
    markSaved();
    Q_EMIT edited();
}

bool Document::modified() const {
    if (origin_.text != saved_.text || unsaved_) return true;
    if (origin_.fromGallery) return withoutSliders(scene()) != withoutSliders(saved_.scene);
    Scene comparable = scene();
    comparable.view.theme = saved_.scene.view.theme;
    comparable.view.follow = saved_.scene.view.follow;
    return comparable != saved_.scene;
}

void Document::selectFirstField() {
    selection_ = {{scene().fields.empty() ? "" : "field"}};
}

void Document::select(const Thing& thing) {
    if (selection_.thing == thing && selection_.chosen) return;
    selection_ = {thing, true};
    Q_EMIT selected();
}

void Document::makeMovable(std::optional<std::size_t> field) {
    if (std::exchange(movable_, field) == field) return;
    try {
        take(Scene(scene()));
        send(Change::Edit);
    } catch (const InputError&) {  // a data file has gone; the next edit will say so
        movable_.reset();
    }
}

void Document::take(const Scene& scene) {
    checkListLengths(scene);
    current_.model = std::make_shared<const Model>(buildModel(scene, movable_));
    current_.scene = scene;
    if (std::ranges::count(thingsOf(scene), selection_.thing) == 0) selection_ = {};
}

void Document::send(Change change) {
    current_.change = change;
    ++current_.revision;
    Q_EMIT requested(current_);
}

void Document::reload() {
    holdGesture(false);  // its control is about to go
    ++layout_;
    Q_EMIT reloaded();
}

}  // namespace larmor
