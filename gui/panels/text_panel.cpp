#include "panels/text_panel.h"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QStringListModel>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include "editing/completion.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

class SceneHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString& line) override {
        static const QRegularExpression part(R"re(^\s*\[\[?[\w.]+\]\]?|"""|"(\\.|[^"])*"|'[^']*'|#.*)re");
        const QString fence = R"(""")";
        bool inText = previousBlockState() == 1;
        for (qsizetype at = 0; at < line.size();) {
            const QRegularExpressionMatch found = part.match(line, at);
            if (!inText && !found.hasMatch()) break;
            const qsizetype first = inText ? at : found.capturedStart(), closing = line.indexOf(fence, at);
            at = !inText ? found.capturedEnd() : closing < 0 ? line.size() : closing + 3;
            const bool quoted = inText || line[first] == '"' || line[first] == '\'';
            setFormat(int(first), int(at - first),
                      quoted               ? theme::contrast
                      : line[first] == '#' ? theme::quietText
                                           : theme::accent);
            inText = inText ? closing < 0 : found.captured() == fence;
        }
        setCurrentBlockState(int(inText));
    }
};

/// With its no-break spaces, which toPlainText would change.
QString textIn(const QPlainTextEdit& editor) {
    return editor.document()->toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
}

}  // namespace

TextPanel::TextPanel(Document& document) : document_(document) {
    editor_->setObjectName("text");
    editor_->setFrameShape(QFrame::NoFrame);
    editor_->setTabChangesFocus(true);
    editor_->setUndoRedoEnabled(false);  // the scene's own serves
    QFont font("monospace");
    font.setPixelSize(12);
    editor_->setFont(font);
    editor_->installEventFilter(this);
    auto* highlighter = new SceneHighlighter(editor_->document());
    error_->setMargin(6);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(editor_, 1);
    column->addWidget(error_);

    completer_.setModel(new QStringListModel(&completer_));
    completer_.setWidget(editor_);
    completer_.setCaseSensitivity(Qt::CaseInsensitive);
    completer_.popup()->installEventFilter(this);
    connect(&completer_, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& word) {
        QTextCursor cursor = editor_->textCursor();
        cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor, int(completer_.completionPrefix().size()));
        cursor.insertText(word);
        completer_.popup()->hide();
    });
    pause_.setSingleShot(true);
    pause_.setInterval(400);
    connect(&pause_, &QTimer::timeout, this, [this] { completer_.popup()->isVisible() ? pause_.start() : commit(); });
    connect(editor_->document(), &QTextDocument::contentsChange, this, [this](int /*at*/, int removed, int added) {
        if (changing_ || textIn(*editor_) == shown_) return;
        shown_ = textIn(*editor_);
        typed_ = true;
        pause_.start();
        if (added - removed == 1 || completer_.popup()->isVisible())
            QTimer::singleShot(0, this, [this] { offerCompletions(false); });
    });
    for (const auto signal : {&Document::edited, &Document::reloaded})
        connect(&document, signal, this, &TextPanel::follow);
    connect(&document, &Document::opened, this, [this] {
        typed_ = false;
        report({});
    });
    connect(&document, &Document::reloaded, highlighter, [this, highlighter, light = theme::light]() mutable {
        const QScopedValueRollback changing(changing_, true);
        if (std::exchange(light, theme::light) != theme::light) highlighter->rehighlight();
    });
}

bool TextPanel::eventFilter(QObject* watched, QEvent* event) {
    const auto* keys = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (watched == editor_ && event->type() == QEvent::FocusOut && !completer_.popup()->isVisible()) commit();
    if (event->type() == QEvent::ShortcutOverride && wrong_ &&
        dynamic_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept();
        return true;
    }
    if (keys == nullptr) return false;
    if (watched != editor_ &&
        (keys->key() == Qt::Key_Return || keys->key() == Qt::Key_Enter || keys->key() == Qt::Key_Tab)) {
        Q_EMIT completer_.activated(completer_.popup()->currentIndex().data().toString());
    } else if (keys->key() == Qt::Key_Space && keys->modifiers() == Qt::ControlModifier) {
        offerCompletions(true);
    } else if (keys->key() == Qt::Key_Escape && wrong_ && watched == editor_) {
        report({});
        follow();
    } else {
        return false;
    }
    return true;
}

void TextPanel::offerCompletions(bool asked) {
    const auto [typed, words] =
        completionsAfter(textIn(*editor_).left(editor_->textCursor().position()), document_.scene());
    qobject_cast<QStringListModel*>(completer_.model())->setStringList(words);
    completer_.setCompletionPrefix(typed);
    if (completer_.completionCount() == 0 || (typed.isEmpty() && !asked)) return completer_.popup()->hide();
    completer_.complete({editor_->cursorRect().topLeft(), QSize(200, editor_->cursorRect().height() + 4)});
    completer_.popup()->setCurrentIndex(completer_.completionModel()->index(0, 0));
}

void TextPanel::commit() {
    if (!std::exchange(typed_, false)) return;
    const QScopedValueRollback changing(changing_, true);
    report(document_.editText(textIn(*editor_).replace('\n', newline_).toStdString(), "text"));
}

void TextPanel::report(const std::optional<InputError>& error) {
    wrong_ = error.has_value();
    QList<QTextEdit::ExtraSelection> marks;
    const Place place = error ? error->place() : Place();
    const bool here = place.line > 0 && place.file == document_.origin().fileName;
    if (const QTextBlock line = editor_->document()->findBlockByNumber(place.line - 1); here && line.isValid()) {
        QTextEdit::ExtraSelection& mark = marks.emplace_back(QTextEdit::ExtraSelection{QTextCursor(line), {}});
        mark.cursor.setPosition(line.position() + std::max(0, std::min(place.column - 1, line.length() - 2)));
        mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(theme::error);
        mark.format.setForeground(theme::error);
    }
    editor_->setExtraSelections(marks);
    const std::string words = !error ? ""
                              : here ? "Line " + std::to_string(place.line) + ": " + error->cause()
                                     : error->what();
    error_->report(error ? std::optional(InputError(words + "\nThe last good scene runs on. Esc brings its text back."))
                         : std::nullopt);
    layout()->activate();
    if (wrong_ && editor_->hasFocus()) editor_->ensureCursorVisible();
}

void TextPanel::follow() {
    if (changing_ || wrong_ || typed_ || !isVisible()) return;
    QString next = QString::fromStdString(document_.text());
    newline_ = next.contains("\r\n") ? "\r\n" : next.contains('\r') ? "\r" : "\n";
    next.replace(newline_, "\n");
    // Only what differs is replaced, so that the cursor and the scrolling stay.
    const QString last = textIn(*editor_);
    const auto first = int(std::ranges::mismatch(last, next).in1 - last.begin());
    const auto same = int(std::mismatch(last.rbegin(), last.rend() - first, next.rbegin(), next.rend() - first).first -
                          last.rbegin());
    const QScopedValueRollback changing(changing_, true);
    QTextCursor cursor(editor_->document());
    cursor.setPosition(first);
    cursor.setPosition(int(last.size()) - same, QTextCursor::KeepAnchor);
    cursor.insertText(next.mid(first, next.size() - first - same));
    shown_ = next;
    if (last.isEmpty()) editor_->moveCursor(QTextCursor::Start);
}

}  // namespace larmor
