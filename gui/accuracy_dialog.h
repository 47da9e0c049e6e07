#pragma once

#include <QDialog>

#include "engine/document.h"

namespace larmor {

/// Checks the scene as it really runs, in the background, and shows the verdict.
class AccuracyDialog : public QDialog {
public:
    AccuracyDialog(const Document& document, const EngineStatus& status, QWidget* parent);
};

}  // namespace larmor
