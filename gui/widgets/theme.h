#pragma once

#include <QColor>

class QApplication;

namespace larmor::theme {

// These change with the theme, and only on the main thread.
inline bool light = false;
inline QColor window, card, field, border, text, quietText, accent, contrast, error;

/// Styles the application, in the dark theme.
void apply(QApplication& application);

void choose(bool wantsLight);

}  // namespace larmor::theme
