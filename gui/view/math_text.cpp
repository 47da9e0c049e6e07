#include "view/math_text.h"

#include <QRegularExpression>

#include "view/lettering.h"

namespace larmor {
namespace {

/// Empty if there is none of that name.
QString symbolNamed(const QString& name) {
    // In Unicode's order, which has a final sigma.
    static const QStringList greek = QString(
                                         "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi "
                                         "omicron pi rho varsigma sigma tau upsilon phi chi psi omega")
                                         .split(' ');
    static const QStringList others{"nabla",   "times",  "cdot", "perp", "parallel",
                                    "partial", "approx", "pm",   "odot", "otimes"};
    if (others.contains(name)) return QStringView(u"∇×·⊥∥∂≈±⊙⊗")[others.indexOf(name)];
    if (!greek.contains(name.toLower())) return {};
    const QString letter(QChar(int(u'α' + greek.indexOf(name.toLower()))));
    return name[0].isUpper() ? letter.toUpper() : letter;
}

QString withSymbols(const QString& text) {
    static const QRegularExpression escape(R"(\\(?:([A-Za-z]+) ?|(.)))");
    QString plain;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : escape.globalMatch(text)) {
        const QString symbol = match.captured(2) + symbolNamed(match.captured(1));
        plain += text.mid(done, match.capturedStart() - done) + (symbol.isEmpty() ? match.captured() : symbol);
        done = match.capturedEnd();
    }
    return plain + text.mid(done);
}

}  // namespace

MathText::MathText(QStringView text, int size) : size_(size) {
    static const QRegularExpression piece(
        R"(([_^])(?:\{([^}]*)\}|(\\[A-Za-z]+|[-+−]?[\pL\pN]+|[^\s\\]))|(?:\\.|[^_^])+|.)");
    const QString line = text.left(200).toString().simplified();
    for (const QRegularExpressionMatch& match : piece.globalMatch(line)) {
        const int level = int(match.captured(1) == "^") - int(match.captured(1) == "_");
        runs_.push_back({withSymbols(level == 0 ? match.captured() : match.captured(2) + match.captured(3)), level});
    }
}

QFont MathText::fontAt(int level) const {
    return pictureFont(level == 0 ? size_ : Canvas::smallestType);
}

QSizeF MathText::size() const {
    double width = 0;
    for (const auto& [text, level] : runs_) width += QFontMetricsF(fontAt(level)).horizontalAdvance(text);
    return {width, size_ + 5.0};
}

void MathText::paint(QPainter& painter, QPointF topLeft) const {
    for (const auto& [text, level] : runs_) {
        painter.setFont(fontAt(level));
        painter.drawText(topLeft + QPointF(0, size_ - 1 - (level > 0 ? 5 : 3.5 * level)), text);
        topLeft.rx() += QFontMetricsF(fontAt(level)).horizontalAdvance(text);
    }
}

}  // namespace larmor
