#pragma once

#include <QLabel>
#include <QWidget>
#include <functional>

#include "engine/document.h"
#include "engine/engine.h"

namespace larmor {

class PlotView;

/// The scene's live plots, side by side. It hides while the scene has none.
class DiagnosticsStrip : public QWidget {
public:
    /// Runs an action, and shows its error if it has one.
    using Attempt = std::function<void(const std::function<void()>&)>;

    DiagnosticsStrip(Document& document, Engine& engine, Attempt attempt);

    void present(const EngineStatus& status);

    /// Keeps it hidden, whatever plots the scene has.
    void setSuppressed(bool suppressed);

private:
    struct Pane {
        std::string kind;
        PlotView* plot;
        QLabel* note;
    };

    void rebuild();
    QWidget* makePane(std::size_t index);
    QLayout* axisChoosers(const QString& name, bool section);
    void edit(const std::function<void(DiagnosticsSettings&)>& change);
    void save(const std::string& kind);
    void highlight(const Pane& pane, std::optional<QRectF> box);

    Document& document_;
    Engine& engine_;
    bool suppressed_ = false;
    bool highlights_ = false;
    Attempt attempt_;
    QWidget* page_ = nullptr;
    std::vector<Pane> panes_;
    std::shared_ptr<const DiagnosticsReport> shown_;
};

}  // namespace larmor
