#include "panels/sliders_panel.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include "panels/slider_row.h"
#include "scene/quantities.h"
#include "support/text.h"

namespace larmor {

SlidersPanel::SlidersPanel(Document& document, std::function<void()> resized)
    : Panel(document), resized_(std::move(resized)) {
    setObjectName("sliders");
    rebuild();
    connect(&document, &Document::edited, this, [this] {
        const std::vector<Count> counts = this->document().model().counts();
        if (counts.size() != weights_.size()) return;  // a reload follows
        if (!settingTotal_ && counts != presented_) weights_ = counts;
        presentCount();
    });
}

bool SlidersPanel::event(QEvent* event) {
    if (event->type() == QEvent::Show) QCoreApplication::postEvent(this, new QEvent(QEvent::LayoutRequest));
    if (event->type() == QEvent::LayoutRequest && isVisible()) {
        const int height = widget()->sizeHint().height();
        if (std::exchange(needed_, height) != height) resized_();
    }
    return Panel::event(event);
}

void SlidersPanel::present(const EngineStatus& status) {
    if (std::exchange(capacity_, status.capacity) != status.capacity) presentCount();
}

void SlidersPanel::build(QVBoxLayout& column) {
    weights_ = document().model().counts();
    auto* definition = new QLineEdit;
    definition->setObjectName("parameters.new");
    definition->setPlaceholderText(document().model().normalized ? "Add a slider, as in L = 2"
                                                                 : "Add a slider, as in L = 2 km");
    definition->setEnabled(document().scene().parameters.size() < parameterLimit);
    auto* error = new ErrorLabel;
    connect(definition, &QLineEdit::returnPressed, [this, definition, error] {
        const QString text = definition->text();
        const QString value = text.contains('=') ? text.section('=', 1).trimmed() : "1";
        const Parameter added{{text.section('=', 0, 0).trimmed().toStdString()}, {value.toStdString()}};
        error->report(document().edit([&](Scene& scene) { scene.parameters.push_back(added); }, Rebuild::Yes));
    });
    QFormLayout* card = addCard(column);
    card->setVerticalSpacing(2);
    for (std::size_t i = 0; i < document().scene().parameters.size(); ++i) card->addRow(parameterRow(i));
    alignNames(*card);
    card->addRow(definition);
    card->addRow(error);
    addCount(*card);
    presentCount();
}

QWidget* SlidersPanel::parameterRow(std::size_t index) {
    const Parameter& parameter = document().scene().parameters[index];
    const std::string key = "parameters." + parameter.name.text;
    QToolButton* remove = smallButton(QString::fromStdString(key) + ".remove", "×", "Remove this parameter", [] {});
    auto* slider = new SliderRow(
        document(), key, QString::fromStdString(parameter.name.text),
        [index](Scene& scene) { return std::span(&scene.parameters[index].value, 1); }, parameter.min, parameter.max,
        remove);
    connect(remove, &QToolButton::clicked, this, [this, index, slider] {
        const auto failure = document().edit(
            [&](Scene& scene) { scene.parameters.erase(scene.parameters.begin() + std::ptrdiff_t(index)); },
            Rebuild::Yes);
        if (!failure) return;
        const std::string& user = failure->place().key;
        slider->error().report(InputError((user.empty() ? "a formula" : user) + " still uses this parameter"));
    });
    if (!parameter.description.empty()) slider->setToolTip("<p>" + escaped(parameter.description) + "</p>");
    return slider;
}

void SlidersPanel::addCount(QFormLayout& card) {
    total_ = new QLineEdit;
    total_->setObjectName("particles.count");
    total_->setFixedWidth(128);
    total_->setAlignment(Qt::AlignRight);
    total_->setToolTip("The total, shared among the sources. 1e6 is a million.");
    slider_ = new RealSlider("particles.slider", [this](double count) {
        setTotal(
            std::min(std::llround(roundedToDigits(count, 2)), std::max(capacity_, document().model().particles())));
    });
    countError_ = new ErrorLabel;
    connect(total_, &QLineEdit::editingFinished, this, [this, box = total_, layout = document().layout()] {
        if (box != total_ || layout != document().layout() || !box->isModified()) return;
        box->setModified(false);
        static const QRegularExpression thousands(R"((?<=\d)[,_ ](?=\d{3}(?!\d)))");
        try {
            setTotal(
                Quantities(document().scene()).count({box->text().remove(thousands).toStdString()}, particleLimit));
        } catch (const InputError& error) {
            countError_->report(error);
        }
    });
    card.addRow(row({new QLabel("Particles"), slider_, total_}, 1));
    card.addRow(countError_);
    for (QWidget* control : std::initializer_list<QWidget*>{slider_, total_}) control->setEnabled(!weights_.empty());
}

void SlidersPanel::setTotal(Count total) {
    settingTotal_ = true;
    countError_->report(
        document().edit([&](Scene& scene) { shareOutParticles(scene, total, weights_); }, Rebuild::No, "count"));
    settingTotal_ = false;
}

void SlidersPanel::presentCount() {
    const Count total = document().model().particles();
    presented_ = document().model().counts();
    if (!total_->isModified()) total_->setText(QString::fromStdString(withSeparators(total)));
    if (!slider_->isSliderDown()) slider_->present(double(total), 1, double(std::max(capacity_, total)), true);
    slider_->setToolTip(QString::fromStdString("From 1 to the " + withSeparators(capacity_) + " that memory holds"));
}

}  // namespace larmor
