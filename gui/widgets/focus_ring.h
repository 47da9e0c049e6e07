#pragma once

class QApplication;

namespace larmor {

/// From now on, rings whichever control the Tab key has reached, of any kind and in any window.
void showKeyboardFocus(QApplication& application);

}  // namespace larmor
