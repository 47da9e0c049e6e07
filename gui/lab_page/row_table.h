#pragma once

#include <QTreeWidget>

#include "lab/sheet.h"

namespace larmor {

/// A sheet's rows, under a heading for each part and machine.
class RowTable : public QTreeWidget {
    Q_OBJECT

public:
    RowTable();

    void present(const std::vector<lab::Sheet::Line>& lines);
    void choose(const lab::Row* row);

Q_SIGNALS:
    void chosen(const larmor::lab::Sheet::Line& line);

private:
    void announce(QTreeWidgetItem* item);

    std::vector<std::pair<QTreeWidgetItem*, lab::Sheet::Line>> lines_;
};

}  // namespace larmor
