#pragma once

#include <QColor>

class QApplication;

namespace larmor::theme {

constexpr QColor window(22, 25, 34);
constexpr QColor card(33, 37, 50);
constexpr QColor field(14, 16, 24);
constexpr QColor border(58, 64, 83);
constexpr QColor text(224, 229, 239);
constexpr QColor quietText(150, 159, 180);
constexpr QColor accent(96, 165, 250);
constexpr QColor contrast(245, 158, 66);
constexpr QColor error(255, 128, 120);

void apply(QApplication& application);

}  // namespace larmor::theme
