#pragma once

#include "engine/engine.h"
#include "panels/panel.h"

namespace larmor {

/// How the scene is shown: trails, field lines, colours, labels and the camera.
class ViewPanel : public Panel {
public:
    /// `status` is that of the picture on screen.
    ViewPanel(Document& document, Engine& engine, const EngineStatus& status);

private:
    void build(QVBoxLayout& column) override;
    void addParticles(QFormLayout& card);
    void addFields(QFormLayout& card);
    void addCamera(QFormLayout& card);
    void addSavedViews(QFormLayout& card);

    QWidget* control(const std::string& key, const QString& label = {});
    QWidget* slider(const std::string& key, const QString& label, const Entry& min, const Entry& max);

    Engine& engine_;
    const EngineStatus& status_;
};

/// A tick for each thing that a picture can show beside the particles. Their names start with `prefix`.
QLayout* annotationBoxes(Document& document, const QString& prefix, Rebuild rebuild);

/// Looks along an axis, with no perspective.
void lookAlong(Axis axis, Document& document, Engine& engine);

}  // namespace larmor
