#include "panels/parameter_row.h"

#include <fmt/core.h>

#include <charconv>

#include "scene/quantities.h"

namespace larmor {
namespace {

/// `value` in the unit that `typed` is written in: 2.1e-8 after "20 nT" gives "21 nT".
std::string inSameUnit(double value, const std::string& typed, const Quantities& quantities, int digits) {
    double number = 0;
    const std::size_t start = typed.find_first_not_of(" +");
    const std::string unit = std::from_chars(&typed[start], typed.data() + typed.size(), number).ptr;
    try {
        const double one = quantities.constant({"1" + unit});
        const bool proportional =
            one != 0 && std::abs(quantities.constant({"3" + unit}) - 3 * one) <= 1e-12 * std::abs(one);
        if (proportional) return fmt::format("{:.{}g}{}", value / one, digits, unit);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is a formula, which a plain number replaces
    }
    return fmt::format("{:.{}g}", value, digits);
}

}  // namespace

ParameterRow::ParameterRow(Document& document, std::size_t index)
    : document_(document), layout_(document.layout()), index_(index) {
    const Parameter& parameter = document.scene().parameters[index];
    const std::string key = "parameters." + parameter.name.text;
    const QString name = QString::fromStdString(key);
    box_ = new EntryRow(document, key, [index](Scene& scene) { return std::span(&scene.parameters[index].value, 1); });
    slider_ = new RealSlider(name + ".slider", [this](double value) { slideTo(value); });
    auto* error = new ErrorLabel;
    auto* label = new QLabel(QString::fromStdString(parameter.name.text));
    label->setMinimumWidth(26);
    box_->setFixedWidth(100);
    box_->moveErrorTo(error);
    QToolButton* remove = smallButton(name + ".remove", "×", "Remove this parameter", [this, error] {
        const auto failure = document_.edit(
            [&](Scene& scene) { scene.parameters.erase(scene.parameters.begin() + std::ptrdiff_t(index_)); },
            Rebuild::Yes);
        if (failure) error->report(InputError(failure->place().key + " still uses this parameter"));
    });
    if (!parameter.description.empty())
        setToolTip("<p>" + QString::fromStdString(parameter.description).toHtmlEscaped() + "</p>");

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(row({label, slider_, box_, remove}, 1));
    column->addWidget(error);

    const Quantities quantities(document.scene());
    const double value = quantities.parameters()[index];
    // Short of zero, which as a length or a time would make a field singular.
    const double reach = value == 0 ? 1 : std::abs(value);
    low_ = parameter.min.text.empty() ? value - (value > 0 ? 0.9 : 1) * reach : quantities.constant(parameter.min);
    high_ = parameter.max.text.empty() ? value + (value < 0 ? 0.9 : 1) * reach : quantities.constant(parameter.max);
    presentValue();
    connect(&document, &Document::edited, this, &ParameterRow::presentValue);
}

void ParameterRow::presentValue() {
    // The edit may have removed this parameter; the row is then about to go too.
    if (layout_ != document_.layout() || index_ >= document_.model().parameters.size() || slider_->isSliderDown())
        return;
    const double value = document_.model().parameters[index_];
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
    slider_->present(value, low_, high_, low_ > 0 && high_ >= 100 * low_);
}

void ParameterRow::slideTo(double value) {
    // Enough digits to tell the slider's positions apart, however narrow its range.
    const int digits = 4 + int(std::max(0.0, std::log10(std::max(std::abs(low_), std::abs(high_)) / (high_ - low_))));
    const Scene& scene = document_.scene();
    box_->enter(inSameUnit(value, scene.parameters[index_].value.text, Quantities(scene), std::min(digits, 17)));
}

}  // namespace larmor
