#pragma once

#include <QColor>

namespace larmor {

/// A map from 0 to 1 whose perceived lightness rises evenly. It starts well above black, which means no particles.
QColor mapColor(double place);

/// Okabe and Ito's colours, which colour-blind viewers can tell apart; they repeat after seven.
QColor sourceColor(std::size_t source);

const QColor viewBackground(9, 11, 18);

}  // namespace larmor
