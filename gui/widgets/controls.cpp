#include "widgets/controls.h"

#include <algorithm>
#include <cmath>

namespace larmor {

ErrorLabel::ErrorLabel() {
    setObjectName("error");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    hide();
}

void ErrorLabel::report(const std::optional<InputError>& error, const std::string& ownKey) {
    setVisible(error.has_value());
    if (!error) return clear();
    const Place& place = error->place();
    const bool own = place.key.empty() || (!ownKey.empty() && place.key.starts_with(ownKey));
    const QString where = !own               ? QString::fromStdString(place.key + ": ")
                          : place.column > 1 ? QString("Column %1: ").arg(place.column)
                                             : "";
    setText(where + QString::fromStdString(error->cause()));
    fitText();
}

/// QFormLayout gives a wrapping label one line if it was hidden at first.
void ErrorLabel::fitText() {
    setMinimumHeight(fontMetrics().boundingRect(contentsRect(), Qt::TextWordWrap, text()).height());
}

RealSlider::RealSlider(const QString& name, std::function<void(double)> moved) : QSlider(Qt::Horizontal) {
    setObjectName(name);
    setRange(0, 1000);
    setSingleStep(5);
    setPageStep(100);
    connect(this, &QSlider::valueChanged, [this, report = std::move(moved)](int position) {
        const double share = double(position) / maximum();
        report(logarithmic_ ? low_ * std::pow(high_ / low_, share) : std::lerp(low_, high_, share));
    });
}

void RealSlider::present(double value, double low, double high, bool logarithmic) {
    low_ = low;
    high_ = high;
    logarithmic_ = logarithmic;
    const double share = logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    const QSignalBlocker quiet(this);
    setValue(std::isfinite(share) ? int(std::lround(std::clamp(share, 0.0, 1.0) * maximum())) : 0);
}

QString escaped(const std::string& text) {
    return QString::fromStdString(text).toHtmlEscaped();
}

QLabel* heading(const QString& text) {
    auto* label = new QLabel(text);
    label->setProperty("role", "heading");
    return label;
}

QLabel* note(const QString& text) {
    auto* label = new QLabel(text);
    label->setProperty("role", "note");
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    return label;
}

QLabel* keyLabel(const QString& text) {
    QLabel* label = note(text);
    label->setWordWrap(false);
    return label;
}

QScrollArea* scrolling(QWidget* contents) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setWidget(contents);
    return area;
}

QFormLayout* addCard(QVBoxLayout& column) {
    auto* card = new QFrame;
    card->setProperty("role", "card");
    column.addWidget(card);
    auto* form = new QFormLayout(card);
    form->setContentsMargins(8, 6, 8, 6);
    form->setVerticalSpacing(4);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

QPushButton* pushButton(const QString& name, const QString& text, const QString& tip,
                        const std::function<void()>& clicked) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(tip);
    QObject::connect(button, &QPushButton::clicked, clicked);
    return button;
}

QToolButton* smallButton(const QString& name, const QString& text, const QString& tip,
                         const std::function<void()>& clicked) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setToolTip(tip);
    button->setProperty("role", "small");
    QObject::connect(button, &QToolButton::clicked, clicked);
    return button;
}

QComboBox* choiceBox(const QString& name, const std::vector<std::string>& choices, int current,
                     const std::function<void(int)>& chosen) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    for (const std::string& choice : choices) box->addItem(QString::fromStdString(choice));
    box->setCurrentIndex(current);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    std::size_t longest = 1;
    for (const std::string& choice : choices) longest = std::max(longest, choice.size());
    box->setMinimumContentsLength(int(std::min<std::size_t>(longest, 7)));
    box->setMinimumWidth(56);  // a narrow panel then squeezes it, and needs no scroll bar
    QObject::connect(box, &QComboBox::activated, chosen);
    return box;
}

QCheckBox* checkBox(const QString& name, const QString& text, bool checked, const std::function<void(bool)>& clicked) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setChecked(checked);
    QObject::connect(box, &QCheckBox::clicked, clicked);
    return box;
}

QSpinBox* spinBox(const QString& name, int least, int most, int value, const std::function<void(int)>& changed) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    QObject::connect(box, &QSpinBox::valueChanged, changed);
    return box;
}

QHBoxLayout* row(std::initializer_list<QWidget*> widgets, int stretching) {
    auto* layout = new QHBoxLayout;
    layout->setSpacing(6);
    for (QWidget* widget : widgets) layout->addWidget(widget, layout->count() == stretching ? 1 : 0);
    return layout;
}

}  // namespace larmor
