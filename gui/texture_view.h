#pragma once

#include <QOpenGLWidget>
#include <optional>

#include "engine/frame_exchange.h"
#include "view/gl.h"

namespace larmor {

/// Covers its parent with frames that never leave the graphics card. The mouse goes to the parent.
class TextureView : public QOpenGLWidget {
public:
    /// Each repaint calls `paint`, with the context current.
    TextureView(QWidget& parent, std::function<void()> paint);
    ~TextureView() override;

    /// Only from within `paint`.
    void draw(const Frame& frame, const QColor& blank);

protected:
    void initializeGL() override;
    void paintGL() override { paint_(); }

private:
    void releaseGl();

    std::function<void()> paint_;
    std::optional<GlFramebuffer> source_;
};

}  // namespace larmor
