#pragma once

#include "panels/entry_row.h"
#include "scene/file_keys.h"

namespace larmor {

/// Empty if the user cancels.
FileKeys askForFile(QWidget* parent, const QString& title);

/// A file's path.
QLabel* fileHeading(const FileKeys& keys);

/// What was understood and assumed, kept up to date.
void addReport(QFormLayout& card, const std::string& prefix, const std::function<const ImportReport*()>& report,
               Document& document);

}  // namespace larmor
