#include "panels/guide_panel.h"

#include <fmt/format.h>
#include <QGridLayout>

#include "support/text.h"
#include "widgets/theme.h"

namespace larmor {
namespace {

/// To the error's first digit, where that fits a narrow column.
QString measuredText(const Reading& reading) {
    const double size = std::abs(reading.measured);
    if (!(reading.error > 1e-3 * size) || !(size < 1e4 && reading.error >= 1e-3))
        return QString::fromStdString(shown(reading.measured, reading.unit));
    const int decimals = std::max(-int(std::floor(std::log10(reading.error))), 0);
    return QString::fromStdString(fmt::format("{:.{}f}±{:.{}f}{}{}", reading.measured, decimals, reading.error,
                                              decimals, reading.unit.empty() || reading.unit == "%" ? "" : " ",
                                              reading.unit));
}

}  // namespace

GuidePanel::GuidePanel(Document& document) : Panel(document) {
    setObjectName("Guide");
    connect(&document, &Document::edited, this, [this] {
        if (this->document().scene().guide != guide_) rebuild();
    });
    rebuild();
}

void GuidePanel::build(QVBoxLayout& column) {
    values_.clear();
    const Scene& scene = document().scene();
    if (!scene.measures.empty()) {
        auto* card = new QFrame;
        card->setProperty("role", "card");
        column.addWidget(card);
        auto* grid = new QGridLayout(card);
        grid->setContentsMargins(8, 4, 8, 4);
        grid->setVerticalSpacing(2);
        grid->setColumnStretch(0, 1);
        grid->addWidget(note("Measured"), 0, 1, Qt::AlignRight);
        grid->addWidget(note("Theory"), 0, 2, Qt::AlignRight);
        for (std::size_t i = 0; i < scene.measures.size(); ++i) {
            const QString name = QString("measure.%1").arg(i);
            const int line = int(i) + 1;
            grid->addWidget(note(QString::fromStdString(scene.measures[i].name)), line, 0);
            const auto value = [&](int place, const QString& part) {
                QLabel* label = heading("–");
                label->setObjectName(name + part);
                label->setTextFormat(Qt::PlainText);
                label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
                label->setFixedWidth(place == 1 ? 126 : 90);  // so that changing digits lay nothing out again
                grid->addWidget(label, line, place);
                return label;
            };
            values_.emplace_back(value(1, ".measured"), value(2, ".theory"));
            values_.back().first->setStyleSheet("color: " + theme::accent.name());
            values_.back().second->setToolTip(escaped(scene.measures[i].theory.text));
        }
    }
    sample_ = note("");
    sample_->setObjectName("measure.sample");
    column.addWidget(sample_);
    sample_->hide();
    stale_ = note("The fields have changed since the launch. Press Reset to compare with theory.");
    stale_->setObjectName("measure.stale");
    stale_->setProperty("role", "caveat");
    column.addWidget(stale_);
    stale_->hide();
    guide_ = scene.guide;
    const QString guide = QString::fromStdString(scene.guide).trimmed();
    for (const QString& paragraph : guide.split("\n\n", Qt::SkipEmptyParts)) {
        QLabel* text = note(paragraph);
        text->setProperty("role", "prose");
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column.addWidget(text);
    }
    if (const bool empty = guide.isEmpty() && scene.measures.empty(); empty || parentWidget() != nullptr)
        setHidden(empty);
}

void GuidePanel::present(const EngineStatus& status) {
    const Scene& scene = document().scene();
    if (status.revision == document().revision() && std::exchange(generation_, status.generation) != status.generation)
        atLaunch_ = {scene.parameters, scene.fields};
    // What has been lost stays lost, so these measures remember the earlier fields.
    const bool remembers = std::ranges::any_of(scene.measures, [](const Measure& measure) {
        return (measure.statistic == Statistic::Lost || measure.statistic == Statistic::Least) &&
               !measure.theory.text.empty();
    });
    stale_->setVisible(remembers && status.step > 0 && atLaunch_ != std::pair(scene.parameters, scene.fields));
    if (!status.diagnostics || status.diagnostics->readings.size() != values_.size()) return;
    Count sample = 0;
    for (std::size_t i = 0; i < values_.size(); ++i) {
        const Reading& reading = status.diagnostics->readings[i];
        sample = std::max(sample, reading.sample);
        values_[i].first->setToolTip(escaped(
            shown(reading) + (reading.sample > 0 ? ", from a sample of " + withSeparators(reading.sample) : "")));
        values_[i].first->setText(measuredText(reading));
        values_[i].second->setText(QString::fromStdString(shown(reading.theory, reading.unit)));
    }
    if (sample == 0) return;
    sample_->setText(QString::fromStdString("Measured on a sample of up to " + counted(sample, "particle") + "."));
    sample_->show();
}

}  // namespace larmor
