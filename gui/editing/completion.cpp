#include "editing/completion.h"

#include <QRegularExpression>

#include "scene/keys.h"

namespace larmor {
namespace {

/// The keys of a new table under `key`, once it has the kinds that `text` chooses.
KeyTable tableUnder(const Key* key, const QString& text) {
    const auto* one = key != nullptr ? std::get_if<Section>(&key->value) : nullptr;
    const auto* several = key != nullptr ? std::get_if<Sections>(&key->value) : nullptr;
    if (one == nullptr && several == nullptr) return {};
    const Section section = one != nullptr ? *one : several->add({"new"});
    for (const Key& own : section.keys().keys) {
        const auto* words = own.selects ? std::get_if<Words>(&own.value) : nullptr;
        const QString chosen =
            QRegularExpression(QString(R"(\b%1\s*=\s*["']([\w-]+))").arg(own.name.c_str())).match(text).captured(1);
        const auto found = std::ranges::find(own.choices, chosen.toStdString());
        if (words != nullptr && found != own.choices.end()) words->set({std::size_t(found - own.choices.begin())});
    }
    return section.keys();
}

}  // namespace

Completions completionsAfter(const QString& text, Scene scene) {
    static const QRegularExpression heading(R"(^\s*\[+([\w.]+)\]+)", QRegularExpression::MultilineOption),
        opening(R"(^\s*\[+(\w*)$)"), inlineTable(R"((\w+)\s*=[\s\[]*\{([^{}]*)$)"), key(R"((?:^|,)\s*(\w*)$)"),
        choice(R"((\w+)\s*=\s*(?:\[[^\]]*)?["']([\w-]*)$)");
    QString line = text.mid(text.lastIndexOf('\n') + 1);
    KeyTable table = keysOf(scene);
    Completions found;
    if (const QRegularExpressionMatch match = opening.match(line); match.hasMatch()) {
        for (const Key& own : table.keys) {
            if (std::holds_alternative<Section>(own.value) || std::holds_alternative<Sections>(own.value))
                found.words << own.name.c_str();
        }
        return {match.captured(1), found.words};
    }
    QRegularExpressionMatch last;
    for (const QRegularExpressionMatch& match : heading.globalMatch(text)) last = match;
    for (const QString& part : last.captured(1).split('.', Qt::SkipEmptyParts))
        table = tableUnder(table.find(part.toStdString()), text.mid(last.capturedEnd()));
    const QRegularExpressionMatch inner = inlineTable.match(line);
    // There the names are the user's own, and only what stands in braces is known.
    const bool amongNames = last.captured(1) == "parameters";
    if (inner.hasMatch()) line = inner.captured(2);
    if (inner.hasMatch() && !amongNames) table = tableUnder(table.find(inner.captured(1).toStdString()), line);
    if (line.contains('#') || (amongNames && !inner.hasMatch())) return {};
    if (line.count('"') % 2 == 1 || line.count('\'') % 2 == 1) {
        const QRegularExpressionMatch match = choice.match(line);
        const Key* own = table.find(match.captured(1).toStdString());
        for (const std::string& word : own != nullptr ? own->choices : std::vector<std::string>())
            found.words << QString::fromStdString(word) + line.at(match.capturedStart(2) - 1);
        return {match.captured(2), found.words};
    }
    const QRegularExpressionMatch match = key.match(line);
    if (!match.hasMatch() || line.count('[') > line.count(']')) return {};
    for (const Key& own : table.keys) {
        if (own.refusal.empty()) found.words << QString::fromStdString(own.name + " = ");
    }
    return {match.captured(1), found.words};
}

}  // namespace larmor
