#include "lab_page/row_table.h"

#include <QTreeWidgetItem>

#include "widgets/theme.h"

namespace larmor {
namespace {

Qt::Alignment alignmentOf(int column) {
    constexpr int sizeColumn = 2;
    return Qt::AlignVCenter |
           (column >= sizeColumn && column + 1 < std::ssize(lab::columns) ? Qt::AlignRight : Qt::AlignLeft);
}

QTreeWidgetItem* addItem(QTreeWidgetItem* group, const lab::Sheet::Line& line) {
    const lab::Row& row = *line.row;
    QStringList cells;
    for (const std::string& cell : lab::cellsOf(line)) cells << QString::fromStdString(cell);
    // A reason is too long for any column.
    if (!row.skipped.empty()) cells = QStringList{cells.join("  ·  ")};
    auto* item = new QTreeWidgetItem(group, cells);
    item->setFirstColumnSpanned(!row.skipped.empty());
    for (int column = 0; column < cells.size(); ++column) {
        item->setTextAlignment(column, alignmentOf(column));
        item->setForeground(column, row.wrong()                                            ? theme::error
                                    : row.counts() && line.origin == lab::Origin::Measured ? theme::text
                                                                                           : theme::quietText);
    }
    return item;
}

}  // namespace

RowTable::RowTable() {
    setObjectName("lab.table");
    for (int column = 0; column < std::ssize(lab::columns); ++column) {
        headerItem()->setText(column, QString::fromStdString(lab::columns[column].name));
        headerItem()->setToolTip(column, QString::fromStdString(lab::columns[column].meaning));
        headerItem()->setTextAlignment(column, alignmentOf(column));
    }
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setIndentation(14);
    connect(this, &QTreeWidget::currentItemChanged, this, &RowTable::announce);
    connect(this, &QTreeWidget::itemClicked, this, &RowTable::announce);
}

void RowTable::present(const std::vector<lab::Sheet::Line>& lines) {
    lines_.clear();
    clear();
    QTreeWidgetItem* group = nullptr;
    for (const lab::Sheet::Line& line : lines) {
        const QString title = QString::fromStdString(lab::titleOf(line));
        if (group == nullptr || group->text(0) != title) {
            group = new QTreeWidgetItem(this, {title});
            group->setFirstColumnSpanned(true);
            group->setFlags(Qt::ItemIsEnabled);
            group->setForeground(0, line.origin == lab::Origin::Measured ? theme::accent : theme::contrast);
        }
        lines_.emplace_back(addItem(group, line), line);
    }
    expandAll();
    for (int column = 0; column < columnCount(); ++column) resizeColumnToContents(column);
}

void RowTable::choose(const lab::Row* row) {
    for (const auto& [item, line] : lines_) {
        if (line.row != row) continue;
        setCurrentItem(item);
        announce(item);
    }
}

void RowTable::announce(QTreeWidgetItem* item) {
    for (const auto& [known, line] : lines_) {
        if (known == item) Q_EMIT chosen(line);
    }
}

}  // namespace larmor
