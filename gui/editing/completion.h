#pragma once

#include <QStringList>

#include "scene/scene.h"

namespace larmor {

struct Completions {
    QString typed;      ///< the start of a word, which one of the others may replace
    QStringList words;  ///< of any start
};

/// The headings, keys or choices that may stand at the end of the start of a scene's text.
Completions completionsAfter(const QString& text, Scene scene);

}  // namespace larmor
