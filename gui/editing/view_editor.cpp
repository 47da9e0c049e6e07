#include "editing/view_editor.h"

#include <QMouseEvent>
#include <QPainter>

#include "editing/additions.h"
#include "editing/aimed_orbit.h"
#include "view/palette.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

constexpr double tremble = 4;  // points, in which a press is still a click

void paintArrowHead(QPainter& painter, const QLineF& line) {
    if (line.length() < 2) return;
    const QPointF along = (line.p2() - line.p1()) / line.length(), side(-along.y(), along.x());
    painter.drawPolygon(
        QPolygonF({line.p2() + 6 * along, line.p2() - 6 * along + 4 * side, line.p2() - 6 * along - 4 * side}));
}

void paintHandle(QPainter& painter, const Handle& handle, const QList<QLineF>& lines, bool hot) {
    using enum Handle::Kind;
    if (lines.empty()) return;
    const Palette palette{theme::light};
    const std::array axisColors{palette.either(0xff6e6e, 0xd02828), palette.either(0x5fdc7d, 0x14913c),
                                palette.either(0x64a8ff, 0x1464dc)};
    const QColor color = hot ? palette.text() : handle.axis >= 0 ? axisColors[handle.axis] : theme::contrast;
    const QPointF end = lines.back().p2();
    for (const QPen& pen :
         {QPen(faded(palette.background(), 0.5), 4), QPen(color, handle.kind == Turn && !hot ? 1.3 : 2.2)}) {
        painter.setPen(pen);
        painter.drawLines(lines);
    }
    painter.setBrush(color);
    painter.setPen(palette.background());
    if (handle.kind == Slide) paintArrowHead(painter, lines.back());
    if (handle.kind == Size) painter.drawRect(QRectF(end - QPointF(4.5, 4.5), QSizeF(9, 9)));
    if (handle.kind == Move || handle.kind == Aim) painter.drawEllipse(end, 6, 6);
    painter.setPen(color);
    if (handle.kind == Slide)
        painter.drawText(QRectF(QLineF(end, lines.back().p1()).unitVector().pointAt(-16), QSizeF()),
                         Qt::AlignCenter | Qt::TextDontClip, axisNames[handle.axis].c_str());
}

}  // namespace

ViewEditor::ViewEditor(QWidget& view, const EngineStatus& status, Document& document, Engine& engine)
    : QWidget(&view), view_(view), status_(status), document_(document), engine_(engine) {
    setObjectName("editor");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    view.installEventFilter(this);
    for (const auto signal : {&Document::edited, &Document::reloaded, &Document::selected})
        connect(&document, signal, this, &ViewEditor::followScene);
    connect(&document, &Document::reloaded, this, [this] { drag_.reset(); });
    followScene();
}

void ViewEditor::setAiming(bool aiming) {
    aiming_ = aiming;
    view_.setCursor(aiming ? Qt::CrossCursor : Qt::ArrowCursor);
}

void ViewEditor::followScene() {
    const auto [thing, chosen] = document_.selection();
    const bool inSpace = !document_.scene().view.rz;
    if (!drag_) bodies_ = inSpace ? bodiesOf(document_.scene(), camera_.target) : std::vector<Body>();
    selected_ = chosen && inSpace ? bodyOf(document_.scene(), thing, camera_.target) : std::nullopt;
    // A formula is seldom moved, so it waits until the pointer is on a handle.
    const bool isField = selected_ && thing.list == "field";
    document_.makeMovable(isField && (selected_->reach() > 0 || document_.model().movable == thing.index)
                              ? std::optional(thing.index)
                              : std::nullopt);
    placeHandles();
}

void ViewEditor::followCamera() {
    const Camera last = std::exchange(camera_, status_.camera);
    const auto carry = [&](Body& body) {
        const std::vector<scene::Note>& notes = document_.scene().notes;
        if (body.thing.list == "note" && body.thing.index < notes.size() && notes[body.thing.index].follows)
            body.center = body.center + (camera_.target - last.target);
    };
    std::ranges::for_each(bodies_, carry);
    if (selected_) carry(*selected_);
    if (last != camera_ && (selected_ || pointerInside_)) placeHandles();
}

void ViewEditor::placeHandles() {
    handles_ = selected_ ? handlesOf(document_.scene(), *selected_, camera_, size()) : std::vector<Handle>();
    update();
}

bool ViewEditor::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        resize(view_.size());
        placeHandles();
    }
    if (!isVisible()) return false;
    if (event->type() == QEvent::Leave) hover({});
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr) return false;
    pointer_ = mouse->position();
    try {
        if (event->type() == QEvent::MouseButtonPress) return press(*mouse);
        if (event->type() == QEvent::MouseButtonRelease) return release(*mouse);
        if (mouse->buttons() != Qt::NoButton) return drag(*mouse);
    } catch (const InputError& error) {
        words_ = QString::fromStdString(error.cause());
        update();
        return true;
    }
    hover(pointer_);
    return false;
}

void ViewEditor::hover(std::optional<QPointF> place) {
    const Handle* handle = place && !aiming_ ? handleAt(handles_, *place, camera_, size()) : nullptr;
    const Body* body = place && !aiming_ && handle == nullptr ? bodyAt(bodies_, *place, camera_, size()) : nullptr;
    if (body != nullptr && selected_ && body->thing == selected_->thing) body = nullptr;
    const auto last = std::tuple(pointerInside_, hoveredThing_, hoveredHandle_);
    pointerInside_ = place.has_value();
    hoveredThing_ = body != nullptr ? std::optional(body->thing) : std::nullopt;
    hoveredHandle_ = handle != nullptr ? int(handle - handles_.data()) : -1;
    if (last == std::tuple(pointerInside_, hoveredThing_, hoveredHandle_)) return;
    words_ = QString::fromStdString(handle != nullptr ? handle->name
                                    : body != nullptr ? nameOf(document_.scene(), body->thing)
                                                      : "")
                 .replace('_', ' ');
    if (handle != nullptr && selected_->thing.list == "field") document_.makeMovable(selected_->thing.index);
    update();
}

bool ViewEditor::press(const QMouseEvent& event) {
    pressed_ = pointer_;
    if (event.button() != Qt::LeftButton) return false;
    aimingNow_ = aiming_ || event.modifiers().testFlag(Qt::ControlModifier);
    const Handle* handle = handleAt(handles_, pointer_, camera_, size());
    if (!aimingNow_ && handle == nullptr) return false;
    engine_.post([](LiveScene& live) { live.stage().rig.holdStill(); });
    if (aimingNow_) return true;
    drag_ = {document_.scene(), *selected_, *handle, camera_, size(), pointer_};
    document_.holdGesture(true);
    return true;
}

bool ViewEditor::drag(const QMouseEvent& event) {
    if (aimingNow_) preview();
    if (!drag_ || (pointer_ - pressed_).manhattanLength() == 0) return aimingNow_ || drag_;
    const auto [scene, words] = drag_->to(pointer_, event.modifiers().testFlag(Qt::ShiftModifier));
    const std::optional<InputError> error =
        document_.edit([&next = scene](Scene& own) { own = next; }, Rebuild::No, "drag");
    words_ = QString::fromStdString(error ? error->cause() : words);
    update();
    return true;
}

bool ViewEditor::release(const QMouseEvent& event) {
    if (event.button() != Qt::LeftButton) return false;
    const std::optional<Source> source = aimingNow_ ? aimed() : std::nullopt;
    const bool taken = std::exchange(aimingNow_, false) || drag_;
    drag_.reset();
    orbit_.clear();
    words_.clear();
    document_.holdGesture(false);
    if (source) {
        const std::optional<InputError> error = document_.edit(
            [&](Scene& scene) {
                scene.sources.push_back(*source);
                scene.view.trails = std::max<Count>(scene.view.trails, 1);
            },
            Rebuild::Yes);
        error ? Q_EMIT refused(error->what()) : document_.select({"source", document_.scene().sources.size() - 1});
    }
    followScene();
    if (taken || (pointer_ - pressed_).manhattanLength() >= tremble) return taken;
    const Body* body = bodyAt(bodies_, pointer_, camera_, size());
    const bool found = body != nullptr;
    if (found || selected_) document_.select(found ? Thing(body->thing) : Thing());
    return found;
}

std::optional<Source> ViewEditor::aimed() const {
    constexpr double usualLength = 100;  // points
    const double dragged = QLineF(pressed_, pointer_).length();
    if (dragged < 2 * tremble) return std::nullopt;
    const auto pointAt = [&](QPointF place) {
        return camera_.pointAt(place, size(), camera_.target, camera_.towardEye());
    };
    return aimedSource(document_.scene(), document_.model(), {camera_.target, camera_.radius}, pointAt(pressed_),
                       pointAt(pointer_) - pointAt(pressed_), dragged / usualLength);
}

void ViewEditor::preview() {
    const std::optional<Source> source = aimed();
    words_ = source ? QString::fromStdString(source->velocity.values.at("energy")[0].text) : QString();
    update();
    if (!source || std::exchange(previewing_, true)) return;
    const std::optional<double> speed = status_.particles > 0 ? std::optional(status_.playbackSpeed) : std::nullopt;
    engine_.ask<Polyline>(
        this,
        [source, speed, scene = document_.scene()](LiveScene& /*live*/) { return orbitOf(*source, scene, speed); },
        [this, source](const Polyline& orbit, const QString& /*failure*/) {
            previewing_ = false;
            if (!aimingNow_) return;
            orbit_ = orbit;
            aimed() == source ? update() : preview();
        });
}

void ViewEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const Palette palette{theme::light};
    const auto paintBody = [&](const Body& body, const QColor& color, double width) {
        painter.setPen(QPen(color, width));
        painter.setBrush(color);
        for (const Polyline& curve : body.outline(camera_.radius)) painter.drawLines(linesOf(curve, camera_, size()));
        if (body.thing.list != "source") return;
        const Vec3d tip =
            body.center + (body.aimKey.empty() ? Vec3d{} : (116 / camera_.scale(size())) * unit(body.aim));
        for (const QLineF& line : linesOf({body.center, tip}, camera_, size())) {
            painter.drawEllipse(line.p1(), 2, 2);
            painter.drawLine(line);
            paintArrowHead(painter, line);
        }
    };
    for (const Body& body : bodies_) {
        const bool hot = body.thing == hoveredThing_;
        if (pointerInside_ && (hot || body.thing.list == "source") && !(selected_ && selected_->thing == body.thing))
            paintBody(body, faded(palette.text(), hot ? 0.9 : 0.4), hot ? 1.5 : 1);
    }
    if (selected_) paintBody(*selected_, faded(theme::contrast, 0.8), 1.1);
    for (int i = int(handles_.size()); i-- > 0 && !aimingNow_;)
        paintHandle(painter, handles_[i], linesOf(handles_[i].curve, camera_, size()), i == hoveredHandle_);
    if (aimingNow_) {
        painter.setPen(QPen(palette.text(), 1.3));
        painter.drawLines(linesOf(orbit_, camera_, size()));
        painter.setPen(QPen(theme::contrast, 2));
        painter.setBrush(theme::contrast);
        painter.drawLine(pressed_, pointer_);
        paintArrowHead(painter, {pressed_, pointer_});
    }
    if (words_.isEmpty()) return;
    QRectF label = painter.boundingRect(QRectF(0, 0, 300, 0), Qt::TextWordWrap, words_).adjusted(-6, -3, 6, 3);
    label.moveTopLeft(pointer_ + QPointF(16, 14));
    label.translate(std::min(0.0, width() - label.right()), std::min(0.0, height() - label.bottom()));
    painter.setPen(theme::border);
    painter.setBrush(theme::card);
    painter.drawRoundedRect(label, 4, 4);
    painter.setPen(theme::text);
    painter.drawText(label.adjusted(6, 3, 0, 0), Qt::TextWordWrap, words_);
}

}  // namespace larmor
