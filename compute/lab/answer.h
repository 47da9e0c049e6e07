#pragma once

#include "lab/study.h"

// What a study makes of its rows: sentences, and charts that have one each.
namespace larmor::lab {

/// Sentences with slots for rows: `<time A>`, `<rate A>`, `<size A>`, `<cores A>`, `<launch A>`, `<threads A>`,
/// `<block A>`, `<each A>` and `<step A>` for the time over the size and the steps, `<ceiling A>`, `<against A B>`, and
/// `<share A B>`. A row is named `variant` or `part/variant`, which is the last of a sweep unless `@first` follows. A
/// sentence is left out if its rows are missing or wrong, or if it has `<if-faster A B>` and A is not clearly so.
class Answer {
public:
    Answer(const Results& rows, std::string usualPart) : results(rows), part(std::move(usualPart)) {}

    /// Null unless it counts.
    const Row* operator[](const std::string& name) const;

    /// Gives a name to a row that the study has picked out.
    void call(const std::string& name, const Row* row) { called_[name] = row; }

    /// Empty if they are left out.
    std::string filled(const std::string& sentences) const;

    /// Starts a paragraph.
    void say(const std::string& sentences);

    /// Goes on with it, if it was said.
    void add(const std::string& sentences);

    const Results& results;
    std::string part;  ///< of a row whose name gives none
    Paragraphs text;

private:
    std::map<std::string, const Row*> called_;
    bool said_ = false;
};

struct Caption {
    std::string name;
    std::string title;
    std::string finding;  ///< with slots
    std::string note;
};

/// An axis, and what a row gives to it.
struct Quantity {
    Axis axis;
    std::function<double(const Row&)> of;
};

/// Makes a study's charts, each of one part, whose rows its sentence names by their variants alone. The chart that is
/// returned may be added to until the next is made.
class Charts {
public:
    using Names = std::vector<std::string>;

    /// `item` is what the study's size counts.
    Charts(const Study& study, Answer answer, std::string item)
        : study_(study), answer_(std::move(answer)), item_(std::move(item)) {}

    /// A bar for each of these variants.
    Chart& bars(const Caption& caption, const std::string& part, const Names& variants = {});

    /// A line for each of these variants, or else for all: their time, or the rate of `work`, against `x` or the size.
    Chart& lines(const Caption& caption, const std::string& part, const Names& variants = {}, const Quantity& work = {},
                 const Quantity& x = {});

    /// Of the part "block-sizes". Its sentence ends with what the largest block does to this variant.
    Chart& blockSizes(const std::string& lead, const std::string& variant);
    Chart& sectors(const std::string& title, const std::string& finding, std::vector<WarpAccess> accesses);
    Chart& roofline(const std::string& finding, const std::string& part, const Names& variants);

    std::vector<Chart> all;

private:
    Chart& start(ChartKind kind, const Caption& caption, const std::string& part = "", bool sweepsSize = false);

    const Study& study_;
    Answer answer_;
    std::string item_;
};

}  // namespace larmor::lab
