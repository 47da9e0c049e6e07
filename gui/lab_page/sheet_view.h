#pragma once

#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QTextBrowser>
#include <QTreeWidget>

#include "lab/sheet.h"

namespace larmor {

class ChartView;
class SourceView;

/// One study's question, plots, answer, table and source.
class SheetView : public QWidget {
    Q_OBJECT

public:
    SheetView();

    /// The reports that the sheet points into must last until the next call.
    void present(const lab::Study& study, lab::Sheet sheet);

    /// Saves the plot or the program that is showing. Throws if it cannot.
    void saveShown();

    /// Nothing can be saved while a job runs: its end would replace the sheet under the open file dialog.
    void setBusy(bool busy);

Q_SIGNALS:
    void saveClicked();
    void runClicked(const larmor::lab::OwnKernel& kernel);

private:
    /// Under a heading for each part and machine.
    void fillTable();
    void showSource(QTreeWidgetItem* item);
    void showTab(int index);
    bool showsSource() const { return tabs_->currentIndex() == std::ssize(sheet_.charts); }

    const lab::Study* study_ = nullptr;
    lab::Sheet sheet_;
    bool busy_ = false;
    QLabel* question_ = new QLabel;
    QLabel* summary_;
    QLabel* caveat_ = new QLabel;
    QLabel* saved_ = new QLabel;
    QPushButton* save_ = new QPushButton;
    QTabBar* tabs_ = new QTabBar;
    QStackedWidget* pages_ = new QStackedWidget;
    ChartView* chart_;
    SourceView* source_;
    QTextBrowser* answer_ = new QTextBrowser;
    QTreeWidget* table_;
    QList<QTreeWidgetItem*> items_;  ///< one for each line of the sheet
};

}  // namespace larmor
