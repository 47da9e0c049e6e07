#pragma once

#include "panels/entry_row.h"
#include "scene/forms.h"

// Controls for a scene's keys, made from their declarations. A `path` is as --set takes it, and names the control.
namespace larmor {

/// A key's help and its unit.
QString tipFor(Document& document, const std::string& path);

EntryRow::Access accessTo(const std::string& path);

/// For a key of numbers or formulas.
EntryRow* entryRowFor(Document& document, const std::string& path, const QStringList& labels = {});

/// For a choice, a whole number or a flag, of which any value is right. Only a flag shows its `label`.
QWidget* controlFor(Document& document, const std::string& path, const QString& label = {});

/// A labelled row for a key of any of those types, or a list, with room for its error.
void addKeyRow(QFormLayout& card, Document& document, const std::string& path);

/// One for each key of a form of that kind.
void addFormRows(QFormLayout& card, Document& document, const std::string& path, const FormKind& kind);

/// "minor_radius" as "Minor radius".
QString labelFor(const std::string& key);

}  // namespace larmor
