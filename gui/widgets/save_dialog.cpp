#include "widgets/save_dialog.h"

#include <QFileDialog>

namespace larmor {

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion, const QStringList& suffixes) {
    QStringList kinds;
    for (const QString& suffix : suffixes) kinds << QString("%1 files (*.%2)").arg(suffix.toUpper(), suffix);
    QFileDialog dialog(parent, title, suggestion, kinds.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffixes.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected,
                     [&](const QString& kind) { dialog.setDefaultSuffix(suffixes.value(kinds.indexOf(kind))); });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

}  // namespace larmor
