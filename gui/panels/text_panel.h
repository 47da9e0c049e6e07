#pragma once

#include <QCompleter>
#include <QPlainTextEdit>
#include <QTimer>

#include "engine/document.h"
#include "widgets/controls.h"

namespace larmor {

/// The scene as its file has it. What is typed acts after a pause, and edits made elsewhere show here.
class TextPanel : public QWidget {
public:
    explicit TextPanel(Document& document);

    /// Takes what has been typed now.
    void commit();

    /// Whether it holds typing that the scene could not take.
    bool isWrong() const { return wrong_; }

protected:
    void showEvent(QShowEvent* /*event*/) override { follow(); }
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    void report(const std::optional<InputError>& error);
    void offerCompletions(bool asked);

    Document& document_;
    QPlainTextEdit* editor_ = new QPlainTextEdit;
    ErrorLabel* error_ = new ErrorLabel;
    QCompleter completer_;
    QTimer pause_;
    QString shown_;  ///< to tell typing from colouring
    QString newline_ = "\n";
    bool changing_ = false;
    bool typed_ = false;  ///< since the last commit
    bool wrong_ = false;
};

}  // namespace larmor
