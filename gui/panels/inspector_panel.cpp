#include "panels/inspector_panel.h"

#include <fmt/format.h>

#include "output/table_file.h"
#include "plots/plot_view.h"
#include "plots/table_figure.h"
#include "support/output_file.h"
#include "support/text.h"
#include "widgets/save_dialog.h"

namespace larmor {
namespace {

struct Fact {
    const char* key;
    const char* label;
};

constexpr std::array facts{Fact{"position", "Position"}, Fact{"velocity", "Velocity"},     Fact{"energy", "Energy"},
                           Fact{"pitch", "Pitch angle"}, Fact{"gyroradius", "Gyroradius"}, Fact{"field", "Field"}};

}  // namespace

InspectorPanel::InspectorPanel(Document& document, Engine& engine) : Panel(document), engine_(engine) {
    rebuild();
}

void InspectorPanel::build(QVBoxLayout& column) {
    column.addWidget(
        hint_ = note("Click a particle in the view to see its state and its past. Its guiding centre is "
                     "drawn in green, and the arrows are the directions of its velocity and of the force on it."));
    column.addWidget(details_ = new QWidget, 1);
    details_->hide();
    auto* inner = new QVBoxLayout(details_);
    inner->setContentsMargins({});
    inner->setSpacing(3);
    title_ = heading("");
    title_->setObjectName("picked.title");
    title_->setTextFormat(Qt::PlainText);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    follow_ = checkBox("picked.follow", "Follow", false,
                       [this](bool on) { engine_.post([on](LiveScene& live) { live.stage().followsPicked = on; }); });
    follow_->setToolTip("Keep the camera on its guiding centre");
    inner->addLayout(row({title_, follow_,
                          smallButton("picked.clear", "×", "Let it go (Esc)",
                                      [this] { engine_.post([](LiveScene& live) { live.stage().pick({}); }); })},
                         0));
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(1);
    grid->setHorizontalSpacing(10);
    values_.clear();
    for (int i = 0; i < std::ssize(facts); ++i) {
        QLabel* value = values_.emplace_back(new QLabel);
        value->setObjectName(QString("picked.") + facts[i].key);
        value->setProperty("role", "prose");
        value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        QLabel* label = note(facts[i].label);
        label->setWordWrap(false);
        // The two vectors have a row each; the rest share.
        const int line = i < 2 ? i : 1 + i / 2;
        const int left = i < 2 ? 0 : 2 * (i % 2);
        grid->addWidget(label, line, left);
        grid->addWidget(value, line, left + 1, 1, i < 2 ? 3 : 1);
        grid->setColumnStretch(left + 1, 1);
    }
    inner->addLayout(grid);
    inner->addLayout(row(
        {choiceBox("picked.plotted", observableNames(), int(plotted_),
                   [this](int chosen) {
                       engine_.post([what = plotted_ = Observable(chosen)](LiveScene& live) { live.plotted = what; });
                   }),
         smallButton("picked.save", "Save orbit", "Save its latest 50,000 steps as CSV", [this] { saveOrbit(); })},
        0));
    inner->addWidget(saved_ = note());
    saved_->hide();
    inner->addWidget(plot_ = new PlotView, 1);
    plot_->setMinimumHeight(125);
}

void InspectorPanel::present(const EngineStatus& status) {
    hint_->setVisible(!status.picked);
    details_->setVisible(bool(status.picked));
    if (!status.picked || !isVisible()) return;
    const PickedReport& picked = *status.picked;
    const auto text = [&](double value, const char* unit) {
        return std::isfinite(value) ? withPrefix(value, status.normalized ? "" : unit) : "–";
    };
    const Observation& seen = picked.now.seen;
    using enum Observable;
    const std::array<std::string, facts.size()> values{
        withPrefix(seen[X], seen[Y], seen[Z], status.normalized ? "" : "m"),
        withPrefix(seen[Vx], seen[Vy], seen[Vz], status.normalized ? "" : "m/s"),
        text(seen[Energy] / document().model().energyUnit(), "eV"),
        std::isfinite(seen[Pitch]) ? fmt::format("{:.1f}°", seen[Pitch] * 180 / constants::pi) : "–",
        text(picked.now.gyroradius(), "m"),
        text(seen[FieldStrength], "T")};
    for (std::size_t i = 0; i < values.size(); ++i) values_[i]->setText(QString::fromStdString(values[i]));
    title_->setText(
        QString::fromStdString(fmt::format("{}{}, {}", picked.lost ? "Lost: " : "No. ", picked.id, picked.source)));
    follow_->setChecked(picked.followed);
    plot_->present(figureOf(picked.history, PlotColors::screen(), PlotUse::Live));
}

void InspectorPanel::saveOrbit() {
    const QString path = askWhereToSave(this, "Save the particle's orbit", "orbit.csv", {"csv"});
    if (path.isEmpty()) return;
    engine_.ask<Count>(
        this,
        [path](LiveScene& live) {
            if (!live.stage().picked()) throw Error("the particles have been launched afresh, so that orbit is gone");
            const Table orbit = live.stage().picked()->orbit();
            saveWholeFile(path.toStdString(), csvOf(orbit));
            return Count(orbit.rows());
        },
        [this, path](Count rows, const QString& failure) {
            saved_->setText(failure.isEmpty() ? QString::fromStdString("Saved " + counted(rows, "row") + " to ") + path
                                              : failure);
            saved_->show();
        });
}

}  // namespace larmor
