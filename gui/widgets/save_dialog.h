#pragma once

#include <QWidget>

namespace larmor {

/// Asks for a file to write. A name typed with no suffix gets the chosen kind's. Empty if the user cancels.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion, const QStringList& suffixes);

}  // namespace larmor
