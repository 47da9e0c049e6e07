#include "panels/particles_panel.h"

#include <fmt/format.h>

#include <QCheckBox>
#include <QRegularExpression>

#include "formats/openpmd/openpmd.h"
#include "panels/file_rows.h"
#include "panels/form_defaults.h"
#include "panels/key_rows.h"
#include "scene/quantities.h"
#include "support/text.h"

namespace larmor {

ParticlesPanel::ParticlesPanel(Document& document) : Panel(document) {
    rebuild();
    connect(&document, &Document::edited, this, [this] {
        if (this->document().model().counts().size() != weights_.size()) return;  // a reload follows
        if (!settingTotal_ && this->document().model().counts() != presented_)
            weights_ = this->document().model().counts();
        presentCount();
    });
}

void ParticlesPanel::present(const EngineStatus& status) {
    if (std::exchange(capacity_, status.capacity) != status.capacity) presentCount();
}

std::string ParticlesPanel::keyOf(const std::string& name) const {
    return fmt::format("source.{}.{}", source_, name);
}

void ParticlesPanel::build(QVBoxLayout& column) {
    source_ = std::min(source_, document().scene().sources.size() - 1);
    weights_ = document().model().counts();
    addCount(column);
    addSourceChooser(column);
    QFormLayout* card = addCard(column);
    addSpecies(*card);
    sourceCount_ = entryRowFor(document(), keyOf("count"));
    sourceCount_->addTo(*card, "Count");
    card->setRowVisible(sourceCount_, weights_.size() > 1);
    if (document().scene().sources[source_].file.empty()) {
        addForm(column, "position", positionForms(), &Source::position);
        addForm(column, "velocity", velocityForms(), &Source::velocity);
    } else {
        addFile(*addCard(column));
    }
    addEmission(*addCard(column));
    EntryRow* stop = entryRowFor(document(), "run.stop");
    stop->findChild<QLineEdit*>()->setPlaceholderText("never");
    stop->addTo(*addCard(column), "Stop when");
    presentCount();
}

void ParticlesPanel::addFile(QFormLayout& card) {
    const std::string prefix = fmt::format("source.{}", source_);
    card.addRow(fileHeading(document().scene().sources[source_].file));
    for (const FileKey& key : std::span(sourceFileKeys()).subspan(1)) addKeyRow(card, document(), keyOf(key.name));
    addReport(
        card, prefix, [this, index = source_] { return &document().model().sources[index].file->report; }, document());
}

/// A source for each of its species. A table does not say what its particles are, so they are like the present ones.
void ParticlesPanel::addSourcesFromFile(ErrorLabel& error) {
    Source added = document().scene().sources[source_];
    added = {.species = added.species,
             .charge = added.charge,
             .mass = added.mass,
             .count = {},
             .file = askForFile(window(), "Add the particles in")};
    if (added.file.empty()) return;
    const std::string path = entryIn(added.file, "path").text;
    std::vector<Source> sources;
    try {
        for (const std::string& group :
             formatOf(path) == FileFormat::OpenPmd ? openPmdContentsOf(path).species : std::vector<std::string>())
            sources.emplace_back(Source{.name = group, .count = {}, .file = added.file}).file["group"] = {{group}};
    } catch (const InputError& failure) {
        return error.report(failure);
    }
    if (sources.empty()) sources = {added};
    sources.resize(std::min(sources.size(), sourceLimit - document().scene().sources.size()));
    addSources(sources, error);
}

void ParticlesPanel::addSources(const std::vector<Source>& sources, ErrorLabel& error) {
    const std::size_t shown = std::exchange(source_, document().scene().sources.size());
    const auto failure = document().edit(
        [&](Scene& scene) { std::ranges::copy(sources, std::back_inserter(scene.sources)); }, Rebuild::Yes);
    if (!failure) return;
    source_ = shown;
    error.report(failure);
}

void ParticlesPanel::addEmission(QFormLayout& card) {
    EntryRow* time = entryRowFor(document(), keyOf("emit_over"));
    time->findChild<QLineEdit*>()->setPlaceholderText("all at once");
    auto* error = new ErrorLabel;
    time->moveErrorTo(error);
    card.addRow("Emit over", row({time, controlFor(document(), keyOf("respawn"), "Respawn")}, 0));
    card.addRow(error);
}

void ParticlesPanel::addCount(QVBoxLayout& column) {
    QFormLayout* card = addCard(column);
    total_ = new QLineEdit;
    total_->setObjectName("particles.count");
    total_->setFixedWidth(118);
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
    card->addRow(row({new QLabel("Total"), slider_, total_}, 1));
    card->addRow(countError_);
}

void ParticlesPanel::setTotal(Count total) {
    settingTotal_ = true;
    countError_->report(document().edit([&](Scene& scene) { shareOutParticles(scene, total, weights_); }));
    settingTotal_ = false;
}

void ParticlesPanel::presentCount() {
    const Count total = document().model().particles();
    presented_ = document().model().counts();
    if (!total_->isModified()) total_->setText(QString::fromStdString(withSeparators(total)));
    if (!slider_->isSliderDown()) slider_->present(double(total), 1, double(std::max(capacity_, total)), true);
    slider_->setToolTip(QString::fromStdString("From 1 to the " + withSeparators(capacity_) + " that memory holds"));
    sourceCount_->refresh();
}

void ParticlesPanel::addSourceChooser(QVBoxLayout& column) {
    std::vector<std::string> labels;
    for (const Source& source : document().scene().sources) labels.push_back(labelOf(source, labels.size()));
    QComboBox* chooser = choiceBox("source.chooser", labels, int(source_), [this](int chosen) {
        source_ = chosen;
        rebuild();
    });
    auto* error = new ErrorLabel;
    QToolButton* add = smallButton("source.add", "+", "Add a copy of this source", [this, error] {
        Source copy = document().scene().sources[source_];
        copy.name.clear();
        addSources({copy}, *error);
    });
    QToolButton* remove = smallButton("source.remove", "×", "Remove this source", [this, error] {
        error->report(document().edit([&](Scene& scene) { removeSource(scene, source_); }, Rebuild::Yes));
    });
    QToolButton* file = smallButton("source.add.file", "+ file", "Add the particles of a CSV or openPMD file",
                                    [this, error] { addSourcesFromFile(*error); });
    for (QToolButton* button : {add, file}) button->setEnabled(labels.size() < sourceLimit);
    remove->setEnabled(labels.size() > 1);
    column.addLayout(row({heading("Source"), chooser, add, file, remove}, 1));
    column.addWidget(error);
}

void ParticlesPanel::addSpecies(QFormLayout& card) {
    const std::string& current = document().scene().sources[source_].species.text;
    if (!document().model().normalized) {
        std::vector<std::string> names;
        for (const Species& species : namedSpecies()) names.push_back(species.name);
        const auto found =
            std::ranges::find_if(names, [&](const std::string& name) { return equalIgnoringCase(name, current); });
        const int ion = int(names.size());
        const int position = current.empty() ? ion + 1 : int(found - names.begin());
        names.insert(names.end(), {"ion…", "other…"});
        auto* error = new ErrorLabel;
        card.addRow(
            "Species",
            choiceBox(
                QString::fromStdString(keyOf("species")), names, position, [this, error, ion, position](int chosen) {
                    if (chosen == position) return;
                    const Population last = document().model().sources[source_];
                    const bool named = chosen <= ion;
                    error->report(document().edit(
                        [&](Scene& scene) {
                            Source& source = scene.sources[source_];
                            source.species = {chosen < ion ? namedSpecies()[chosen].name
                                              : named      ? "O+"
                                                           : "",
                                              {.key = keyOf("species")}};
                            source.charge = {
                                named ? "" : fmt::format("{:.10g} e", last.charge / constants::elementaryCharge)};
                            source.mass = {named ? "" : fmt::format("{:.10g} u", last.mass / constants::atomicMass)};
                        },
                        Rebuild::Yes));
                }));
        card.addRow(error);
        if (position == ion) {
            auto* box = new EntryRow(document(), keyOf("ion"), accessTo(keyOf("species")));
            box->setToolTip(tipFor(document(), keyOf("species")));
            box->addTo(card, "Ion");
        }
    }
    if (!current.empty()) return;
    entryRowFor(document(), keyOf("charge"))->addTo(card, "Charge");
    entryRowFor(document(), keyOf("mass"))->addTo(card, "Mass");
}

void ParticlesPanel::addForm(QVBoxLayout& column, const std::string& name, const FormFamily& family,
                             Form Source::* member) {
    const FormKind& kind = family.kind((document().scene().sources[source_].*member).kind);
    QFormLayout* card = addCard(column);
    auto* error = new ErrorLabel;
    const auto choose = [this, &family, &kind, member, error](int chosen) {
        if (&family.kinds[chosen] == &kind) return;
        const auto similar = member == &Source::position ? similarPosition : similarVelocity;
        const Form form = similar(family.kinds[chosen], document().model(), document().model().sources[source_]);
        error->report(document().edit([&](Scene& scene) { scene.sources[source_].*member = form; }, Rebuild::Yes));
    };
    card->addRow(labelFor(name), choiceBox(QString::fromStdString(keyOf(name)), kindsFor(family, document().model()),
                                           int(&kind - family.kinds.data()), choose));
    card->addRow(error);
    addFormRows(*card, document(), keyOf(name), kind);
}

}  // namespace larmor
