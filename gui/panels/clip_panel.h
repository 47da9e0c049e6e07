#pragma once

#include "engine/engine.h"
#include "panels/panel.h"

namespace larmor {

/// The keyframes of the scene's clip.
class ClipPanel : public Panel {
public:
    /// `status` is that of the picture on screen.
    ClipPanel(Document& document, Engine& engine, const EngineStatus& status, std::function<void()> showExport);

    /// Keeps the camera and the sliders as they are now, a few seconds after the last keyframe.
    void addKeyframe();

private:
    void build(QVBoxLayout& column) override;
    void addKeyframeCard(QVBoxLayout& column, std::size_t index);
    void capture(Keyframe& keyframe, double at) const;

    Engine& engine_;
    const EngineStatus& status_;
    std::function<void()> showExport_;
};

}  // namespace larmor
