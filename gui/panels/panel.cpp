#include "panels/panel.h"

#include <QAbstractSpinBox>
#include <QScrollBar>
#include <QTimer>

namespace larmor {

Panel::Panel(Document& document) : document_(document) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setMinimumWidth(300);
    connect(&document_, &Document::reloaded, this, &Panel::rebuild);
}

void Panel::rebuild() {
    const int scrolled = verticalScrollBar()->value();
    // A half-typed number would otherwise be entered as its box goes.
    for (QWidget* box : findChildren<QAbstractSpinBox*>()) box->blockSignals(true);
    // One of the old widgets may be in the middle of the signal that led here.
    if (QWidget* old = takeWidget()) old->deleteLater();
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(10, 8, 10, 8);
    column->setSpacing(6);
    build(*column);
    column->addStretch();
    setWidget(page);
    verticalScrollBar()->setValue(scrolled);
}

void Panel::scrollToEnd() {
    // Once the new page has been laid out.
    QTimer::singleShot(0, this, [this] { verticalScrollBar()->setValue(verticalScrollBar()->maximum()); });
}

}  // namespace larmor
