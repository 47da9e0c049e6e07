#include "panels/slider_row.h"

#include "scene/quantities.h"

namespace larmor {
namespace {

/// An end that the value has passed goes as far again beyond it, but not across zero. Opposite ends stay so.
Interval holding(Interval range, double value) {
    const bool symmetric = range.low == -range.high;
    if (value > range.high) range.high = std::min(2 * value - range.high, value > 0 ? HUGE_VAL : value / 2);
    if (value < range.low) range.low = std::max(2 * value - range.low, value < 0 ? -HUGE_VAL : value / 2);
    const double reach = std::max(-range.low, range.high);
    return symmetric ? Interval{-reach, reach} : range;
}

}  // namespace

SliderRow::SliderRow(Document& document, const std::string& key, const QString& label, EntryRow::Access access,
                     const Entry& min, const Entry& max, QWidget* last)
    : document_(document),
      layout_(document.layout()),
      access_(std::move(access)),
      rangeKey_(key + " " + min.text + " " + max.text) {
    box_ = new EntryRow(document, key, access_);
    slider_ = new RealSlider(QString::fromStdString(key) + ".slider", [this](double value) { slideTo(value); });
    connect(slider_, &QSlider::sliderPressed, &document, [&document] { document.holdGesture(true); });
    connect(slider_, &QSlider::sliderReleased, &document, [&document] { document.holdGesture(false); });
    auto* name = new QLabel(label);
    name->setObjectName("name");
    box_->setFixedWidth(100);
    box_->moveErrorTo(error_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    QHBoxLayout* line = row({name, slider_, box_}, 1);
    if (last != nullptr) line->addWidget(last);
    column->addLayout(line);
    column->addWidget(error_);

    const Quantities quantities(document.scene());
    const double now = value().value_or(1);
    // Short of zero, which as a length or a time would make a field singular.
    const double reach = now == 0 ? 1 : std::abs(now);
    range_ = {min.text.empty() ? now - (now > 0 ? 0.9 : 1) * reach : quantities.constant(min),
              max.text.empty() ? now + (now < 0 ? 0.9 : 1) * reach : quantities.constant(max)};
    // The last row's ends stay, unless they suit a value of quite another size.
    if (const auto kept = document.sliderRanges().find(rangeKey_); kept != document.sliderRanges().end()) {
        const auto [low, high] = kept->second;
        const Interval fresh = holding(range_, now);
        if (low <= now && now <= high && high - low < 100 * (fresh.high - fresh.low)) range_ = kept->second;
    }
    presentValue();
    // Queued: an edit that removes this entry is followed at once by the reload that retires this row.
    connect(&document, &Document::edited, this, &SliderRow::presentValue, Qt::QueuedConnection);
}

Entry SliderRow::entry() const {
    Scene scene = document_.scene();
    return access_(scene).front();
}

std::optional<double> SliderRow::value() const {
    try {
        return Quantities(document_.scene()).constant(entry());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void SliderRow::presentValue() {
    if (layout_ != document_.layout() || slider_->isSliderDown()) return;
    box_->refresh();
    const std::optional<double> now = value();
    slider_->setVisible(now.has_value());
    box_->setMaximumWidth(now ? 100 : QWIDGETSIZE_MAX);
    if (!now) return;
    const auto [low, high] = document_.sliderRanges()[rangeKey_] = range_ = holding(range_, *now);
    slider_->present(*now, low, high, low > 0 && high >= 100 * low);
}

void SliderRow::slideTo(double value) {
    const auto [low, high] = range_;
    if (low < 0 && high > 0 && std::abs(value) < 1e-12 * (high - low)) value = 0;  // and not its round-off
    // Enough digits to tell the slider's positions apart, however narrow its range.
    const int digits = 4 + int(std::max(0.0, std::log10(std::max(std::abs(low), std::abs(high)) / (high - low))));
    box_->enter(Quantities(document_.scene()).inUnitOf(entry().text, value, std::min(digits, 17)));
}

void alignNames(const QFormLayout& card) {
    constexpr int widest = 110;
    const QList<QLabel*> names = card.parentWidget()->findChildren<QLabel*>("name");
    int width = 26;
    for (const QLabel* name : names) width = std::max(width, name->sizeHint().width());
    for (QLabel* name : names) name->setMinimumWidth(std::min(width, widest));
}

}  // namespace larmor
