#include "lab/answer.h"

#include "lab/wording.h"
#include "support/text.h"

namespace larmor::lab {

const Row* Answer::operator[](const std::string& name) const {
    const std::vector<std::string> parts = splitAt(name, '/');
    return results.find(parts.size() > 1 ? parts[0] : part_, parts.back());
}

std::optional<std::string> Answer::filled(const std::string& sentences) const {
    const std::vector<std::string> pieces = splitAt(sentences, '<');
    std::string whole = pieces[0];
    for (const std::string& piece : std::span(pieces).subspan(1)) {
        const std::vector<std::string> words = splitAt(piece.substr(0, piece.find('>')), ' ');
        const Row *row = (*this)[words.at(1)], *other = (*this)[words.back()];
        if (row == nullptr || other == nullptr) return std::nullopt;
        const std::map<std::string, std::string> slots{
            {"time", timeOf(*row)},
            {"rate", rateOf(*row, results.report())},
            {"size", withSeparators(row->size)},
            {"cores", counted(row->threads, "core")},
            {"launch", inWords(row->launch)},
            {"each", withPrefix(row->seconds() / double(std::max<Count>(row->size, 1)), "s")},
            {"against", comparedWith(*row, *other)},
            {"share", Ratio(row->timing, other->timing).text(percent)}};
        whole += slots.at(words[0]) + piece.substr(piece.find('>') + 1);
    }
    return whole;
}

void Answer::say(const std::string& sentences) {
    const std::optional<std::string> whole = filled(sentences);
    said_ = whole.has_value();
    if (whole) text.push_back(*whole);
}

void Answer::add(const std::string& sentences) {
    if (const std::optional<std::string> whole = filled(sentences); whole && said_) text.back() += " " + *whole;
}

}  // namespace larmor::lab
