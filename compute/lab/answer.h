#pragma once

#include "lab/study.h"

namespace larmor::lab {

/// A study's answer, written as sentences with slots for its rows: `<time A>`, `<rate A>`, `<size A>`, `<cores A>`,
/// `<launch A>`, `<each A>` for the time over the size, `<against A B>`, and `<share A B>`. A row is named by its
/// variant, or by `part/variant`. A sentence whose rows are missing or wrong is left out.
class Answer {
public:
    Answer(const Results& rows, std::string part) : results(rows), part_(std::move(part)) {}

    /// Null unless it counts.
    const Row* operator[](const std::string& name) const;

    /// Starts a paragraph.
    void say(const std::string& sentences);

    /// Goes on with it, if it was said.
    void add(const std::string& sentences);

    const Results& results;
    Paragraphs text;

private:
    std::optional<std::string> filled(const std::string& sentences) const;

    std::string part_;
    bool said_ = false;
};

}  // namespace larmor::lab
