#pragma once

#include <QWidget>

#include "editing/handles.h"
#include "engine/document.h"
#include "engine/engine.h"

namespace larmor {

/// Lies over the view. It draws outlines and handles, and takes the clicks and drags that select, move or aim
/// something. No saved picture shows it, and while it is hidden the view has the mouse to itself.
class ViewEditor : public QWidget {
    Q_OBJECT

public:
    /// `status` is that of the picture on screen.
    ViewEditor(QWidget& view, const EngineStatus& status, Document& document, Engine& engine);

    /// While this holds, a drag aims a particle, as one with Ctrl always does.
    void setAiming(bool aiming);

    /// Call for each frame.
    void followCamera();

    const std::vector<Handle>& handles() const { return handles_; }
    const Polyline& previewedOrbit() const { return orbit_; }

Q_SIGNALS:
    void refused(const QString& message);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void followScene();
    void placeHandles();
    void hover(std::optional<QPointF> place);

    // Each returns whether it has taken the event.
    bool press(const QMouseEvent& event);
    bool drag(const QMouseEvent& event);
    bool release(const QMouseEvent& event);

    /// From the press to the pointer; nothing while that is too short to give a direction.
    std::optional<Source> aimed() const;
    void preview();

    QWidget& view_;
    const EngineStatus& status_;
    Document& document_;
    Engine& engine_;
    Camera camera_;
    std::vector<Body> bodies_;
    std::optional<Body> selected_;
    std::vector<Handle> handles_;
    bool pointerInside_ = false;
    std::optional<Thing> hoveredThing_;
    int hoveredHandle_ = -1;
    QPointF pressed_, pointer_;
    std::optional<Drag> drag_;
    QString words_;  ///< beside the pointer
    bool aiming_ = false, aimingNow_ = false, previewing_ = false;
    Polyline orbit_;
};

}  // namespace larmor
