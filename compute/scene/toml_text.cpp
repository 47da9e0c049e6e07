#include "scene/toml_text.h"

#include <algorithm>

#include "scene/key_reader.h"
#include "support/text.h"

namespace larmor {
namespace {

bool isItem(const std::string& part) {
    return std::isdigit(static_cast<unsigned char>(part.front())) != 0;
}

TomlText::Path parentOf(TomlText::Path path) {
    path.pop_back();
    return path;
}

TomlText::Path childOf(TomlText::Path path, std::string part) {
    path.push_back(std::move(part));
    return path;
}

}  // namespace

TomlText::TomlText(std::string text) : text_(std::move(text)) {
    parse();
    if (const std::size_t at = text_.find_first_of("\r\n"); at != std::string::npos)
        newline_ = text_.substr(at, lineStarts_[1] - at);
}

void TomlText::parse() {
    document_ = parseToml(text_, "scene");
    lineStarts_ = {0};
    for (std::size_t i = 0; i < text_.size(); ++i) {
        if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) lineStarts_.push_back(i + 1);
    }
}

std::size_t TomlText::offsetOf(const toml::source_position& position) const {
    if (position.line > lineStarts_.size()) return text_.size();
    std::size_t at = lineStarts_[position.line - 1];
    for (unsigned column = 1; column < position.column && at < text_.size(); ++column) {
        for (++at; (text_[at] & 0xC0) == 0x80;) ++at;  // columns count code points
    }
    return at;
}

TomlText::Span TomlText::spanOf(const toml::node& node) const {
    Span span{offsetOf(node.source().begin), offsetOf(node.source().end)};
    // toml++ ends an inline table at its last value.
    if (const toml::table* table = node.as_table(); table != nullptr && table->is_inline())
        span.end = text_.find('}', std::max(span.begin, endOf(node, true))) + 1;
    return span;
}

std::size_t TomlText::lineStart(std::size_t offset) const {
    return *std::prev(std::ranges::upper_bound(lineStarts_, offset));
}

std::size_t TomlText::nextLine(std::size_t offset) const {
    const auto next = std::ranges::upper_bound(lineStarts_, offset);
    return next == lineStarts_.end() ? text_.size() : *next;
}

std::vector<std::string> TomlText::commentsIn(Span span) const {
    std::vector<std::string> comments;
    for (std::size_t at = span.begin; (at = text_.find_first_of("#\"'", at)) < span.end;) {
        const std::size_t first = at;
        if (text_[at] == '#') {
            at = std::min(text_.find_first_of("\r\n", at), text_.size());
            comments.push_back(text_.substr(first, at - first));
            continue;
        }
        const std::string quote(text_.compare(at, 3, std::string(3, text_[at])) == 0 ? 3 : 1, text_[at]);
        for (at += quote.size(); at < text_.size() && text_.compare(at, quote.size(), quote) != 0;)
            at += text_[at] == '\\' && quote[0] == '"' ? 2 : 1;
        at = text_.find_first_not_of(quote[0], at);
    }
    return comments;
}

const toml::node* TomlText::find(const Path& path) const {
    const toml::node* node = &document_;
    for (bool usersName = false; const std::string& part : path) {
        if (isItem(part)) {
            node = node->is_array() ? node->as_array()->get(std::stoul(part)) : part == "0" ? node : nullptr;
        } else if (const toml::table* table = node->as_table()) {
            node = nullptr;
            for (const auto& [key, value] : *table) {
                if (key.str() == part || (node == nullptr && !usersName && equalIgnoringCase(key.str(), part)))
                    node = &value;
            }
        } else {
            node = nullptr;
        }
        if (node == nullptr) break;
        usersName = !usersName && part == "parameters";
    }
    return node;
}

bool TomlText::isValue(const toml::node& node) const {
    if (const toml::table* table = node.as_table())
        return table->is_inline() && text_[offsetOf(node.source().begin)] == '{';
    return !node.is_array_of_tables() || isValue(node.as_array()->front());
}

std::optional<TomlText::Span> TomlText::headingOf(const Path& path) const {
    const toml::node& node = *find(path);
    const std::size_t begin = offsetOf(node.source().begin);
    if (path.empty() || !node.is_table() || text_[begin] != '[') return std::nullopt;
    const Span span{begin, text_.find_first_not_of(']', text_.find(']', begin))};
    // A table that only holds others has the place of the first one's heading.
    const auto names = 1 + std::count(&text_[begin], &text_[std::min(span.end, text_.size())], '.');
    if (names != std::ssize(path) - std::ranges::count_if(path, isItem)) return std::nullopt;
    return Span{begin, std::min(span.end, text_.size())};
}

std::size_t TomlText::endOf(const toml::node& node, bool deep) const {
    std::size_t end = 0;
    const auto include = [&](const toml::node& part) {
        if (isValue(part)) {
            end = std::max(end, spanOf(part).end);
        } else if (const std::size_t begin = offsetOf(part.source().begin); deep || text_[begin] != '[') {
            end = std::max({end, begin + 1, endOf(part, deep)});
        }
    };
    if (const toml::table* table = node.as_table()) {
        for (const auto& [key, value] : *table) include(value);
    } else {
        for (const toml::node& item : *node.as_array()) include(item);
    }
    return end;
}

void TomlText::splice(Span span, const std::string& replacement) {
    std::string kept;
    for (const std::string& comment : commentsIn(span)) kept += comment + newline_;
    text_.replace(span.begin, span.end - span.begin, replacement);
    text_.insert(lineStart(span.begin), kept);
    parse();
}

void TomlText::insertLines(std::size_t at, const std::string& lines) {
    std::string own = lineStart(at) == at ? "" : newline_;
    for (const char c : lines) own += c == '\n' ? newline_ : std::string(1, c);
    splice({at, at}, own);
}

void TomlText::append(const std::string& section) {
    insertLines(text_.size(), section);
}

void TomlText::set(const Path& path, const Written& value) {
    const toml::node* node = find(path);
    if (node != nullptr && isValue(*node)) return splice(spanOf(*node), value.text);
    if (node != nullptr) remove(path);
    add(path, value);
}

TomlText::Path TomlText::spelled(Path path) const {
    for (Path owner; std::string& part : path) {
        const toml::node* node = find(childOf(owner, part));
        if (node == nullptr) break;
        if (!isItem(part)) {
            for (const auto& [key, value] : *find(owner)->as_table()) {
                if (&value == node) part = key.str();
            }
        }
        owner.push_back(part);
    }
    return path;
}

void TomlText::add(const Path& path, const Written& value) {
    if (path.size() == 1 && value.kind == Written::Table) return append(value.under(path[0]));
    // The nearest table that has braces or a heading of its own; any below it were made by dotted keys.
    Path owner = spelled(parentOf(path));
    std::string pair = keyText(path.back()) + " = " + value.text;
    while (!owner.empty() && !isValue(*find(owner)) && !headingOf(owner)) {
        if (!isItem(owner.back())) pair.insert(0, keyText(owner.back()) + ".");
        owner.pop_back();
    }
    const toml::node& table = *find(owner);
    const std::size_t last = endOf(table, false);
    if (!owner.empty() && isValue(table)) {
        const std::size_t at = last > 0 ? last : spanOf(table).begin + 1;
        return splice({at, at}, last > 0 ? ", " + pair : " " + pair + " ");
    }
    const std::optional<Span> heading = headingOf(owner);
    insertLines(last > 0 ? nextLine(last - 1) : heading ? nextLine(heading->begin) : 0, pair + "\n");
}

void TomlText::remove(const Path& path) {
    const toml::node* node = find(path);
    if (node == nullptr) return;
    if (isItem(path.back()) && node == find(parentOf(path))) return remove(parentOf(path));
    if (isValue(*node)) {
        Span span = spanOf(*node);
        bool inBrackets = false;
        for (Path above = parentOf(path); !above.empty(); above.pop_back()) inBrackets |= isValue(*find(above));
        if (!isItem(path.back()))
            span.begin = text_.find_first_not_of(
                " \t", inBrackets ? text_.find_last_of("{,", span.begin - 1) + 1 : lineStart(span.begin));
        return removeValue(span, inBrackets);
    }
    if (node->is_array()) {
        for (std::size_t i = node->as_array()->size(); i-- > 0;) remove(childOf(path, std::to_string(i)));
        return;
    }
    const bool hasHeading = headingOf(path).has_value();
    Path keys;
    for (const auto& [key, value] : *node->as_table()) keys.emplace_back(key.str());
    for (const std::string& key : keys) remove(childOf(path, key));
    if (hasHeading) removeValue(*headingOf(path), false);
}

void TomlText::removeValue(Span span, bool inBrackets) {
    const auto skipBlanks = [&](std::size_t at) { return std::min(text_.find_first_not_of(" \t", at), text_.size()); };
    if (inBrackets) {
        std::size_t next = text_.find_first_not_of(" \t\r\n", span.end);
        while (text_[next] == '#') next = text_.find_first_not_of(" \t\r\n", nextLine(next));
        const std::size_t before = text_.find_last_not_of(" \t", span.begin - 1);
        if (text_[next] == ',') {
            span.end = skipBlanks(next + 1);
        } else if (text_[before] == ',') {
            span.begin = before;
        }
    } else {
        span.end = skipBlanks(span.end);
    }
    // A line that is left blank goes too, and so does the blank one above a heading.
    const bool endsLine = span.end == text_.size() || text_[span.end] == '\r' || text_[span.end] == '\n';
    if (endsLine && skipBlanks(lineStart(span.begin)) == span.begin) {
        const bool isHeading = !inBrackets && text_[span.begin] == '[';
        span = {lineStart(span.begin), nextLine(span.end)};
        if (isHeading && span.begin > 0 && lineStart(span.begin - 1) + newline_.size() == span.begin)
            span.begin -= newline_.size();
    }
    splice(span, "");
}

void TomlText::insert(const Path& path, std::size_t index, std::size_t count, const Written& table) {
    if (find(path) == nullptr) {
        if (path.size() > 1) return add(path, {.text = "[" + table.text + "]"});
        return append(table.under("[" + path[0] + "]"));
    }
    if (const toml::node& lone = *find(path); lone.is_table()) {
        const Span span = isValue(lone) ? spanOf(lone) : headingOf(path).value();
        text_.insert(span.end, "]").insert(span.begin, "[");
        parse();
    }
    const auto item = [&](std::size_t number) { return childOf(path, std::to_string(number)); };
    if (isValue(*find(path))) {
        const std::size_t at = index > 0 ? spanOf(*find(item(index - 1))).end : spanOf(*find(path)).begin + 1;
        return splice({at, at}, index > 0 ? ", " + table.text : table.text + (count > 0 ? ", " : ""));
    }
    std::string heading;
    for (const std::string& part : spelled(path)) heading += isItem(part) ? "" : (heading.empty() ? "" : ".") + part;
    const std::string section = table.under("[" + heading + "]");
    if (index == 0) return insertLines(lineStart(headingOf(item(0)).value().begin), section.substr(1) + "\n");
    insertLines(nextLine(std::max(headingOf(item(index - 1)).value().end, endOf(*find(item(index - 1)), true)) - 1),
                section);
}

}  // namespace larmor
