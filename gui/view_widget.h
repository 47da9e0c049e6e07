#pragma once

#include <QOpenGLWidget>
#include <optional>

#include "engine/engine.h"
#include "view/gl.h"

namespace larmor {

/// Shows the engine's newest picture, and turns the mouse into camera moves and picks.
class ViewWidget : public QOpenGLWidget {
    Q_OBJECT

public:
    explicit ViewWidget(Engine& engine);
    ~ViewWidget() override;

    /// What went with the picture on screen.
    const EngineStatus& status() const { return status_; }

    /// Keeps the present picture from now on.
    void freeze() { frozen_ = true; }

Q_SIGNALS:
    void frameShown();
    void panned();

    /// The pointer is over a place in the view, or has left it.
    void hovered(std::optional<QPointF> place);

protected:
    void initializeGL() override;
    void resizeGL(int width, int height) override;
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QSize pixels() const { return size() * devicePixelRatioF(); }
    void releaseGl();
    void tellSize();
    void steer(QPointF drag, bool pans);

    Engine& engine_;
    std::optional<GlFramebuffer> source_;
    EngineStatus status_;
    QPointF lastMouse_;
    std::optional<QPointF> pressed_;  ///< for as long as the press may yet be a click
    double toldRatio_ = 0;
    bool frozen_ = false;
};

}  // namespace larmor
