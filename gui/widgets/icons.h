#pragma once

#include <QIcon>

namespace larmor {

enum class Icon {
    Play,
    Pause,
    Step,
    Reset,
    New,
    Aim,
    Open,
    Save,
    Scenes,
    Screenshot,
    Fit,
    Follow,
    Orbit,
    Bars,
    Plots,
    Undo,
    Redo,
    Record,
    Present
};

/// Icons are painted, so they need no image plug-in and are sharp at any scale.
QIcon iconOf(Icon icon);

}  // namespace larmor
