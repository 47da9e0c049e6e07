#pragma once

#include <QProgressDialog>
#include <optional>

#include "formats/importer.h"
#include "support/stopwatch.h"

namespace larmor {

/// While it lives, a long import on the window's thread shows its progress and can be cancelled, which is an
/// InputError. The running scene plays on meanwhile.
class ImportDialog {
public:
    explicit ImportDialog(QWidget* window) : window_(window) {}

    bool silent = false;

private:
    void show(const std::string& path, double share);

    QWidget* window_;
    std::optional<Stopwatch> sinceStart_;
    std::optional<QProgressDialog> dialog_;
    ImportWatcher watcher_{std::bind_front(&ImportDialog::show, this)};
};

}  // namespace larmor
