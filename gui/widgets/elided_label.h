#pragma once

#include <QLabel>
#include <QPainter>
#include <QStyle>

namespace larmor {

/// One line of plain text, which asks for no width and is drawn shortened to what it gets.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(Qt::TextElideMode mode = Qt::ElideRight) : mode_(mode) {
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const QString shown = fontMetrics().elidedText(text(), mode_, contentsRect().width());
        style()->drawItemText(&painter, contentsRect(), alignment(), palette(), isEnabled(), shown, foregroundRole());
    }

private:
    Qt::TextElideMode mode_;
};

}  // namespace larmor
