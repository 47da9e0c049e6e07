#pragma once

#include <QPainter>

namespace larmor {

/// A line of text in which _ and ^ lower and raise a word or a {group}, and \omega is ω. A backslash before any other
/// character gives that character.
class MathText {
public:
    struct Run {
        QString text;
        int level;  ///< −1 in a subscript, and 1 in a superscript

        bool operator==(const Run&) const = default;
    };

    MathText(QStringView text, int size);

    const std::vector<Run>& runs() const { return runs_; }
    QSizeF size() const;
    void paint(QPainter& painter, QPointF topLeft) const;

private:
    QFont fontAt(int level) const;

    int size_;
    std::vector<Run> runs_;
};

}  // namespace larmor
