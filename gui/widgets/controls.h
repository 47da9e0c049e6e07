#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>
#include <functional>
#include <optional>

#include "support/error.h"

namespace larmor {

/// Shows what was wrong with an edit, and takes no room otherwise.
class ErrorLabel : public QLabel {
public:
    ErrorLabel();

    /// The key is left out if it starts with `ownKey`, which the label stands under.
    void report(const std::optional<InputError>& error, const std::string& ownKey = "");

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { fitText(); }

private:
    void fitText();
};

/// A slider over real numbers.
class RealSlider : public QSlider {
public:
    RealSlider(const QString& name, std::function<void(double)> moved);

    /// Does not call `moved`.
    void present(double value, double low, double high, bool logarithmic);

private:
    double low_ = 0;
    double high_ = 1;
    bool logarithmic_ = false;
};

/// As HTML.
QString escaped(const std::string& text);

QLabel* heading(const QString& text);

/// Wrapping plain text in a quiet colour.
QLabel* note(const QString& text = {});

/// The same, on one line beside a control.
QLabel* keyLabel(const QString& text);

/// Lets `contents` fill the room that it has, and scrolls if it needs more.
QScrollArea* scrolling(QWidget* contents);

/// A frame round a form, added to `column`.
QFormLayout* addCard(QVBoxLayout& column);

QPushButton* pushButton(const QString& name, const QString& text, const QString& tip,
                        const std::function<void()>& clicked);

QToolButton* smallButton(const QString& name, const QString& text, const QString& tip,
                         const std::function<void()>& clicked);

/// `chosen` hears only the user's choices.
QComboBox* choiceBox(const QString& name, const std::vector<std::string>& choices, int current,
                     const std::function<void(int)>& chosen);

/// `clicked` hears only the user's clicks.
QCheckBox* checkBox(const QString& name, const QString& text, bool checked, const std::function<void(bool)>& clicked);

QSpinBox* spinBox(const QString& name, int least, int most, int value, const std::function<void(int)>& changed);

/// A row of widgets, of which the one at `stretching` takes the spare width.
QHBoxLayout* row(std::initializer_list<QWidget*> widgets, int stretching);

}  // namespace larmor
