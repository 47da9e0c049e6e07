#pragma once

#include <QWidget>
#include <optional>

#include "engine/engine.h"

namespace larmor {

class TextureView;

/// Shows the engine's newest picture, and turns the mouse into camera moves and picks.
class ViewWidget : public QWidget {
    Q_OBJECT

public:
    explicit ViewWidget(Engine& engine);

    /// What went with the picture on screen.
    const EngineStatus& status() const { return status_; }

    /// The picture on screen, without the handles that lie over it.
    QImage picture();

    /// Keeps the present picture from now on.
    void freeze() { frozen_ = true; }

Q_SIGNALS:
    void frameShown();
    void panned();

    /// The pointer is over a place in the view, or has left it.
    void hovered(std::optional<QPointF> place);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showFrame(const std::function<void(const Frame&, const QColor& blank)>& draw);
    void tellSize();
    void steer(QPointF drag, bool pans);

    Engine& engine_;
    TextureView* textures_ = nullptr;  ///< null if frames come as images
    QImage image_;
    EngineStatus status_;
    QPointF lastMouse_;
    std::optional<QPointF> pressed_;  ///< for as long as the press may yet be a click
    double toldRatio_ = 0;
    bool frozen_ = false;
};

}  // namespace larmor
