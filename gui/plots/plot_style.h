#pragma once

#include <QColor>
#include <QFont>
#include <QList>
#include "scene/view_settings.h"

namespace larmor {

struct PlotColors {
    QColor background;
    QColor grid;
    QColor line;
    QColor text;
    QColor quietText;
    QColor error;
    QList<QColor> series;  ///< told apart by colour-blind readers too
    ColorMap map = ColorMap::Ember;

    static PlotColors screen();
    static PlotColors night();
    static PlotColors paper();
};

QFont fontOf(int pixels);

}  // namespace larmor
