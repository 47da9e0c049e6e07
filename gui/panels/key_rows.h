#pragma once

#include <set>

#include "panels/entry_row.h"

// Controls for a scene's keys, made from their declarations. A `path` is as --set takes it, and names the control.
namespace larmor {

/// A key's help and its unit.
QString tipFor(Document& document, const std::string& path);

EntryRow::Access accessTo(const std::string& path);

/// For a key of numbers or formulas.
EntryRow* entryRowFor(Document& document, const std::string& path, const QStringList& labels = {});

/// For a choice, a whole number or a flag, of which any value is right. Only a flag shows its `label`.
QWidget* controlFor(Document& document, const std::string& path, const QString& label = {});

/// A labelled row for a key of any type, with room for its error; or rows for all the keys of a table.
void addKeyRow(QFormLayout& card, Document& document, const std::string& path);

/// The same for each key of the table at `path`, but those `left` out and those that the card's page already has a
/// control for. So a new key needs no code here.
void addKeyRows(QFormLayout& card, Document& document, const std::string& path, const std::set<std::string>& left = {});

/// "minor_radius" as "Minor radius".
QString labelFor(const std::string& key);

}  // namespace larmor
