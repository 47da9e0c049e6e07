#include "lab_page/sheet_view.h"

#include <QSplitter>

#include "lab_page/source_view.h"
#include "plots/chart_view.h"
#include "widgets/controls.h"
#include "widgets/icons.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

QString htmlOf(const std::vector<lab::Sheet::Answer>& answers) {
    static const QRegularExpression figure(
        R"(((?<![\w#&.,-])\d[\d,.]*(?: [pnµm]?s\b|(?: \(.{1,30}?\))? times|%| [GT](?:B|op)/s)))");
    QString html;
    for (const auto& [heading, text] : answers) {
        html += QString("<p style='color:%1; font-weight:bold'>%2</p>")
                    .arg((heading.starts_with("Measured") ? theme::accent : theme::contrast).name(), escaped(heading));
        for (const std::string& paragraph : text) {
            QString words = escaped(paragraph);
            html += "<p style='line-height:112%'>" + words.replace(figure, "<b style='white-space:nowrap'>\\1</b>") +
                    "</p>";
        }
    }
    return html;
}

QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second, const QList<int>& sizes) {
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes(sizes);
    return splitter;
}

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

QTreeWidget* emptyTable() {
    auto* table = new QTreeWidget;
    table->setObjectName("lab.table");
    QTreeWidgetItem* header = table->headerItem();
    for (int column = 0; column < std::ssize(lab::columns); ++column) {
        header->setText(column, QString::fromStdString(lab::columns[column].name));
        header->setToolTip(column, QString::fromStdString(lab::columns[column].meaning));
        header->setTextAlignment(column, alignmentOf(column));
    }
    table->setFrameShape(QFrame::NoFrame);
    table->setUniformRowHeights(true);
    table->setIndentation(14);
    return table;
}

}  // namespace

SheetView::SheetView() : summary_(note()), chart_(new ChartView), source_(new SourceView), table_(emptyTable()) {
    question_->setProperty("role", "title");
    question_->setWordWrap(true);
    caveat_->setObjectName("lab.caveat");
    caveat_->setProperty("role", "caveat");
    caveat_->setWordWrap(true);
    caveat_->setTextFormat(Qt::PlainText);
    save_->setObjectName("lab.save_shown");
    save_->setIcon(iconOf(Icon::Save));
    chart_->setObjectName("lab.chart");
    tabs_->setObjectName("lab.tabs");
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    answer_->setObjectName("lab.answer");
    answer_->setFrameShape(QFrame::NoFrame);
    answer_->setMinimumWidth(200);
    answer_->document()->setDocumentMargin(12);
    pages_->addWidget(scrolling(chart_));
    pages_->addWidget(source_);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 10, 10, 4);
    column->setSpacing(4);
    column->addWidget(question_);
    column->addWidget(summary_);
    column->addWidget(caveat_);
    column->addLayout(row({tabs_, saved_, save_}, 0));
    column->addWidget(split(Qt::Vertical, split(Qt::Horizontal, pages_, answer_, {8600, 4200}), table_, {4900, 2200}),
                      1);

    connect(tabs_, &QTabBar::currentChanged, this, &SheetView::showTab);
    connect(save_, &QPushButton::clicked, this, &SheetView::saveClicked);
    connect(source_, &SourceView::runClicked, this, &SheetView::runClicked);
    connect(table_, &QTreeWidget::currentItemChanged, this, &SheetView::showSource);
    connect(table_, &QTreeWidget::itemClicked, this, &SheetView::showSource);
    connect(chart_, &ChartView::rowClicked, this, [this](const lab::Row* row) {
        const auto line = std::ranges::find(sheet_.lines, row, &lab::Sheet::Line::row);
        if (line == sheet_.lines.end()) return;
        table_->setCurrentItem(items_[line - sheet_.lines.begin()]);
        showSource(table_->currentItem());
    });
}

void SheetView::fillTable() {
    items_.clear();
    table_->clear();
    QTreeWidgetItem* group = nullptr;
    for (const lab::Sheet::Line& line : sheet_.lines) {
        const QString title = QString::fromStdString(lab::titleOf(line));
        if (group == nullptr || group->text(0) != title) {
            group = new QTreeWidgetItem(table_, {title});
            group->setFirstColumnSpanned(true);
            group->setFlags(Qt::ItemIsEnabled);
            group->setForeground(0, line.origin == lab::Origin::Measured ? theme::accent : theme::contrast);
        }
        items_ << addItem(group, line);
    }
    table_->expandAll();
    for (int column = 0; column < table_->columnCount(); ++column) table_->resizeColumnToContents(column);
}

void SheetView::showSource(QTreeWidgetItem* item) {
    if (!items_.contains(item)) return;
    source_->present(*study_, sheet_.lines[items_.indexOf(item)]);
    tabs_->setCurrentIndex(tabs_->count() - 1);
    showTab(tabs_->currentIndex());
}

void SheetView::present(const lab::Study& study, lab::Sheet sheet) {
    const QString shown = study_ == &study && !showsSource() ? tabs_->tabText(tabs_->currentIndex()) : "";
    study_ = &study;
    sheet_ = std::move(sheet);
    question_->setText(QString::fromStdString(study.question));
    summary_->setText(QString::fromStdString(study.summary));
    caveat_->setText(QString::fromStdString(sheet_.caveat));
    caveat_->setVisible(!sheet_.caveat.empty());
    answer_->setHtml(htmlOf(sheet_.answers));
    fillTable();
    source_->clear();
    chart_->clear();

    const QSignalBlocker quiet(tabs_);
    while (tabs_->count() > 0) tabs_->removeTab(0);
    for (const lab::Chart& chart : sheet_.charts) {
        const int index = tabs_->addTab(QString::fromStdString(chart.name));
        if (tabs_->tabText(index) == shown) tabs_->setCurrentIndex(index);
    }
    tabs_->addTab("Source");
    showTab(tabs_->currentIndex());
}

void SheetView::showTab(int index) {
    saved_->clear();
    if (!showsSource()) chart_->present(sheet_.charts[index]);
    pages_->setCurrentIndex(int(showsSource()));
    save_->setText(showsSource() ? "Save as .cu..." : "Save plot...");
    save_->setEnabled(!busy_ && (!showsSource() || source_->canSave()));
}

void SheetView::setBusy(bool busy) {
    busy_ = busy;
    source_->setBusy(busy);
    showTab(tabs_->currentIndex());
}

void SheetView::saveShown() {
    const QString path = showsSource() ? source_->save() : chart_->save(QString::fromStdString(study_->name));
    if (!path.isEmpty()) saved_->setText("Saved");
}

}  // namespace larmor
