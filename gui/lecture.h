#pragma once

#include <QAction>

#include "engine/document.h"
#include "engine/engine.h"
#include "widgets/controls.h"

namespace larmor {

/// A presentation, for as long as it lasts: its place in a list of scenes, its keys, and the bar under the picture.
class Lecture : public QWidget {
public:
    struct Programme {
        std::vector<std::string> scenes;  ///< files, or names in the gallery; empty for the present scene alone
        std::size_t place = 0;
        std::function<bool(const std::string&)> open;  ///< asks nothing, and returns whether it could
    };

    Lecture(Document& document, Engine& engine, Programme programme, QAction& play);

    void present(const EngineStatus& status);

private:
    /// What one press of PageDown shows: the scene's own view, a saved view or a keyframe.
    struct Stop {
        std::string caption;
        PoseModel pose;
        std::optional<double> clipSeconds;
    };

    std::vector<Stop> stops() const;
    void addKeys();
    void addSliders();
    void turnPage(int direction);
    void goTo(std::size_t stop);
    void sendExtras();
    void seek(double time);
    void setPace(double pace);

    Document& document_;
    Engine& engine_;
    Programme programme_;
    std::size_t stop_ = 0;
    int launchedAt_ = 0;  ///< the document's revision
    std::shared_ptr<const DiagnosticsReport> report_;
    double pace_ = 1;
    double time_ = 0, latest_ = 0;  ///< the second is the farthest from the launch that has been shown
    double playbackSpeed_ = 0;      ///< negative in a run backward
    QWidget* sliders_ = nullptr;
    RealSlider* timeline_;
    QLabel *clock_ = new QLabel, *paceText_ = new QLabel, *page_ = new QLabel;
};

}  // namespace larmor
