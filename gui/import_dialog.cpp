#include "import_dialog.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QLabel>

#include "support/error.h"

namespace larmor {

void ImportDialog::show(const std::string& path, double share) {
    if (share == 1 || silent) {
        sinceStart_.reset();
        dialog_.reset();
        return;
    }
    constexpr double patience = 0.3;  // seconds
    if ((sinceStart_ ? *sinceStart_ : sinceStart_.emplace()).seconds() < patience) return;
    if (!dialog_) {
        dialog_.emplace(window_);
        auto* label = new QLabel(path.empty() ? "Solving for the field of the electrodes"
                                              : "Reading " + QFileInfo(QString::fromStdString(path)).fileName());
        label->setTextFormat(Qt::PlainText);
        dialog_->setLabel(label);
        dialog_->setObjectName("import");
        dialog_->setWindowTitle(path.empty() ? "Electrodes" : "Import");
        dialog_->setMinimumWidth(380);
        // No other edit may start inside this one.
        dialog_->setWindowModality(Qt::ApplicationModal);
        dialog_->show();
    }
    dialog_->setValue(int(100 * share));
    QCoreApplication::processEvents();
    if (dialog_->wasCanceled()) throw InputError(path.empty() ? "the solve was cancelled" : "the import was cancelled");
}

}  // namespace larmor
