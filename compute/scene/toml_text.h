#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "scene/writer.h"

namespace larmor {

/// The text of a TOML file, changed in place. Every byte outside a change stays, and so does every comment inside one.
class TomlText {
public:
    /// Keys in any letter case, and the numbers of items. A lone table counts as a list of one.
    using Path = std::vector<std::string>;

    explicit TomlText(std::string text);

    const std::string& text() const { return text_; }

    /// Null if there is none. It lasts until the next change.
    const toml::node* find(const Path& path) const;

    /// Replaces a value, or adds it to its table, which must be there.
    void set(const Path& path, const Written& value);
    void remove(const Path& path);

    /// Adds a table to the list of `count` at `path`, as its item `index`.
    void insert(const Path& path, std::size_t index, std::size_t count, const Written& table);

    std::vector<std::string> comments() const { return commentsIn({0, text_.size()}); }

private:
    struct Span {
        std::size_t begin, end;
    };

    std::size_t offsetOf(const toml::source_position& position) const;
    Span spanOf(const toml::node& node) const;
    std::size_t lineStart(std::size_t offset) const;
    std::size_t nextLine(std::size_t offset) const;
    std::vector<std::string> commentsIn(Span span) const;

    /// Whether it stands in one piece, as the value of one key.
    bool isValue(const toml::node& node) const;
    std::optional<Span> headingOf(const Path& path) const;

    /// Where the last value ends that belongs to a table or, if not `deep`, that stands right under its heading.
    std::size_t endOf(const toml::node& node, bool deep) const;

    /// In the letter case of the text.
    Path spelled(Path path) const;

    void add(const Path& path, const Written& value);
    void removeValue(Span span, bool inBrackets);
    void append(const std::string& section);
    void insertLines(std::size_t at, const std::string& lines);
    void splice(Span span, const std::string& replacement);
    void parse();

    std::string text_;
    std::string newline_ = "\n";
    std::vector<std::size_t> lineStarts_;
    toml::table document_;
};

}  // namespace larmor
