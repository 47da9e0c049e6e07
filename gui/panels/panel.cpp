#include "panels/panel.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QScrollBar>
#include <QTimer>

namespace larmor {

Panel::Panel(Document& document) : document_(document) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setMinimumWidth(300);
    setFocusPolicy(Qt::NoFocus);
    connect(&document_, &Document::reloaded, this, &Panel::rebuild);
}

void Panel::rebuild() {
    const int scrolled = verticalScrollBar()->value();
    // A half-typed number would otherwise be entered as its box goes.
    for (QWidget* box : findChildren<QAbstractSpinBox*>()) box->blockSignals(true);
    // One of the old widgets may be in the middle of the signal that led here.
    const QString focused =
        isAncestorOf(QApplication::focusWidget()) ? QApplication::focusWidget()->objectName() : QString();
    if (QWidget* old = takeWidget()) old->deleteLater();
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(10, 4, 10, 4);
    column->setSpacing(6);
    build(*column);
    column->addStretch();
    setWidget(page);
    if (auto* again = page->findChild<QWidget*>(focused); again != nullptr && !focused.isEmpty()) again->setFocus();
    verticalScrollBar()->setValue(scrolled);
}

void Panel::scrollToEnd() {
    // Once the new page has been laid out.
    QTimer::singleShot(0, this, [this] { verticalScrollBar()->setValue(verticalScrollBar()->maximum()); });
}

}  // namespace larmor
