#include "lab_page/row_table.h"

#include <QTreeWidgetItem>

#include "theme.h"

namespace larmor {
namespace {

constexpr int timeColumn = 4;
constexpr int speedUpColumn = 8;

QString plainTip(const std::string& text) {
    return "<qt>" + QString::fromStdString(text).toHtmlEscaped();
}

bool isNumeric(int column) {
    return column >= 2 && column <= speedUpColumn + 1;
}

QTreeWidgetItem* itemOf(const lab::Sheet::Line& line) {
    const lab::Row& row = *line.row;
    QStringList cells;
    for (const std::string& cell : lab::cellsOf(line)) cells << QString::fromStdString(cell);
    if (!row.skipped.empty()) {
        // The reason is too long for a column of times, so it takes the last.
        const QString reason = QString::fromStdString(row.skipped);
        cells[timeColumn] = "not run";
        cells.resize(qsizetype(lab::columnNames.size()));
        cells.back() = reason;
    }
    auto* item = new QTreeWidgetItem(cells);
    for (int column = 0; column < cells.size(); ++column) {
        if (isNumeric(column)) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        if (!row.skipped.empty()) item->setToolTip(column, plainTip(row.skipped));
        item->setForeground(column, row.wrong()                                            ? theme::error
                                    : row.counts() && line.origin == lab::Origin::Measured ? theme::text
                                                                                           : theme::quietText);
    }
    if (row.speedUp > 0) item->setToolTip(speedUpColumn, plainTip("Over: " + row.baseline));
    return item;
}

}  // namespace

RowTable::RowTable() {
    setObjectName("lab.table");
    QStringList names;
    for (const std::string& name : lab::columnNames) names << QString::fromStdString(name);
    setHeaderLabels(names);
    for (int column = 0; column < columnCount(); ++column) {
        if (isNumeric(column)) headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    headerItem()->setToolTip(timeColumn, "The median of the samples");
    headerItem()->setToolTip(timeColumn + 1, "The range between the quartiles, as a share of the median");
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
        group->addChild(lines_.emplace_back(itemOf(line), line).first);
    }
    expandAll();
    for (int column = 0; column + 1 < columnCount(); ++column) resizeColumnToContents(column);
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
