#pragma once

#include <QDialog>

#include "engine/document.h"
#include "engine/engine_status.h"

namespace larmor {

/// Sweeps the launch configuration for the document's scene as soon as it is made, plots the sweep, and applies the
/// best.
class TuneDialog : public QDialog {
    Q_OBJECT

public:
    TuneDialog(Document& document, const EngineStatus& status, QWidget* parent);

Q_SIGNALS:
    /// However it ended.
    void measured();
};

}  // namespace larmor
