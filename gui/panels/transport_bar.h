#pragma once

#include <QToolBar>

#include "engine/engine_status.h"
#include "panels/entry_row.h"

namespace larmor {

/// Play, the time and the speed, under the view.
class TransportBar : public QWidget {
public:
    explicit TransportBar(Document& document);

    /// For the commands that play, step and reset.
    QToolBar& buttons() { return *buttons_; }

    void present(const EngineStatus& status);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void rebuild();
    void addSpeed(QHBoxLayout& line);

    Document& document_;
    QToolBar* buttons_ = new QToolBar;
    QLabel* time_ = new QLabel;
    QWidget* pace_ = nullptr;
    RealSlider* slider_ = nullptr;
    QLabel* speed_ = nullptr;
    double usualSpeed_ = 0;  ///< the slider spans fixed multiples of this
    double stepsPerFrame_ = 1;
};

}  // namespace larmor
