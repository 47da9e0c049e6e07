#include "editing/entries.h"

#include <fmt/format.h>

#include <QRegularExpression>

#include "support/text.h"

namespace larmor {

std::span<Entry> entriesAt(Scene& scene, const std::string& table, const std::string& key) {
    const KeyTable keys = keysAt(scene, table);
    const Key* found = keys.find(key);
    const auto* entries = found != nullptr && found->refusal.empty() ? std::get_if<Entries>(&found->value) : nullptr;
    return entries != nullptr ? entries->open() : std::span<Entry>();
}

std::optional<Vec3d> vectorAt(Scene& scene, const std::string& table, const std::string& key,
                              const Dimension& dimension) {
    const std::span<Entry> entries = entriesAt(scene, table, key);
    try {
        if (entries.size() == 3 && !entries[0].text.empty()) return Quantities(scene).vector(entries, dimension);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it depends on time
    }
    return std::nullopt;
}

bool isFormula(const Entry& entry) {
    static const QRegularExpression quantity(R"(^\s*[-+]?[\d.]+([eE][-+]?\d+)?\s*([\pL°_]+(/\pL+)?)?\s*$)");
    return !quantity.match(QString::fromStdString(entry.text)).hasMatch();
}

void addLength(Entry& entry, double change, const Quantities& quantities) {
    if (change == 0) return;
    // Sums of round numbers stay round, and 0 stays 0.
    const auto sum = [&](double value) {
        return std::abs(value + change) < 1e-9 * std::abs(change) ? 0 : value + change;
    };
    if (!isFormula(entry)) {
        entry.text = quantities.inUnitOf(entry.text, sum(quantities.number(entry, dimensions::length)), 10);
        return;
    }
    static const QRegularExpression lastTerm(R"( ([-+]) ([\d.]+(?:e[-+]\d+)?)( m)?$)");
    QString text = QString::fromStdString(entry.text);
    const QRegularExpressionMatch term = lastTerm.match(text);
    const double offset = sum((term.captured(1) + term.captured(2)).toDouble());
    entry.text = text.remove(lastTerm).toStdString();
    if (offset != 0)
        entry.text +=
            fmt::format(" {} {:.10g}{}", offset < 0 ? '-' : '+', std::abs(offset), quantities.normalized() ? "" : " m");
}

}  // namespace larmor
