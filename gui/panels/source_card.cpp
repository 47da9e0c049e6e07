#include "panels/source_card.h"

#include <fmt/format.h>

#include "panels/file_rows.h"
#include "panels/key_rows.h"
#include "support/text.h"

namespace larmor {
namespace {

/// The named species, then any ion, and then any charge and mass.
void addSpecies(QFormLayout& card, Document& document, std::size_t index) {
    const std::string key = fmt::format("source.{}.species", index);
    const std::string& current = document.scene().sources[index].species.text;
    std::vector<std::string> names;
    for (const Species& species : namedSpecies()) names.push_back(species.name);
    const auto found =
        std::ranges::find_if(names, [&](const std::string& name) { return equalIgnoringCase(name, current); });
    const int ion = int(names.size());
    const int position = current.empty() ? ion + 1 : int(found - names.begin());
    names.insert(names.end(), {"ion…", "other…"});
    auto* error = new ErrorLabel;
    const auto choose = [=, &document](int chosen) {
        if (chosen == position) return;
        const Population last = document.model().sources[index];
        const bool named = chosen <= ion;
        error->report(document.edit(
            [&](Scene& scene) {
                Source& source = scene.sources[index];
                source.species = {chosen < ion ? namedSpecies()[chosen].name : named ? "O+" : "", {.key = key}};
                source.charge = {named ? "" : fmt::format("{:.10g} e", last.charge / constants::elementaryCharge)};
                source.mass = {named ? "" : fmt::format("{:.10g} u", last.mass / constants::atomicMass)};
            },
            Rebuild::Yes));
    };
    card.addRow(keyLabel("Species"), choiceBox(QString::fromStdString(key), names, position, choose));
    card.addRow(error);
    if (position != ion) return;
    auto* box = new EntryRow(document, fmt::format("source.{}.ion", index), accessTo(key));
    box->setToolTip(tipFor(document, key));
    box->addTo(card, "Ion");
}

}  // namespace

std::set<std::string> addSourceRows(QFormLayout& card, Document& document, std::size_t index) {
    const Source& source = document.scene().sources[index];
    std::set<std::string> left{"species", "path"};
    if (!source.file.empty())
        addReport(
            card, fmt::format("source.{}", index),
            [&document, index] { return &document.model().sources[index].file->report; }, document);
    if (!document.model().normalized) addSpecies(card, document, index);
    if (!source.species.text.empty()) left.insert({"charge", "mass"});
    return left;
}

}  // namespace larmor
