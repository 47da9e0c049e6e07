#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "support/number_type.h"

namespace larmor {

/// Saves named lists of numbers, or restores them, so that one function lists a class's state for both. A name that was
/// not saved leaves its value alone, so a new column or counter needs no new format.
class Archive {
public:
    /// A stretch of a list.
    struct Part {
        std::string name;  ///< with slashes between groups
        NumberType type;
        std::size_t size;  ///< of the whole list
        std::size_t first, count;
    };

    Archive() = default;
    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;
    virtual ~Archive() = default;

    virtual bool restoring() const = 0;

    /// Nothing while saving, or if there is no such list.
    virtual std::optional<std::size_t> savedSize(const std::string& name) const = 0;

    virtual void transfer(const Part& part, void* items) = 0;

    /// While restoring, throws unless the values so far could have been saved by a run.
    virtual void expect(bool plausible) const = 0;

    void operator()(const std::string& name, std::string& text) { list(name, NumberType::UInt8, text); }

    /// A number, or a range of a fixed length. Whole numbers are saved in 64 bits.
    template <class Value>
    void operator()(const std::string& name, Value& value) {
        std::vector<Stored<Value>> items;
        forEachNumber(value, [&](auto& number) { items.push_back(Stored<Value>(number)); });
        transfer({name, typeOf<Value>, items.size(), 0, items.size()}, items.data());
        auto next = items.begin();
        forEachNumber(value, [&]<class Number>(Number& number) { number = Number(*next++); });
    }

    /// A list for each member that `describe(row, member)` passes to `member(name, value)`. Rows are restored over
    /// copies of `blank`.
    template <class Rows, class Describe>
    void table(const std::string& group, Rows& rows, const Describe& describe,
               const typename Rows::value_type& blank = {}) {
        constexpr std::size_t mostRows = 10'000'000;
        std::size_t count = rows.size();
        (*this)(group + "/rows", count);
        expect(count <= mostRows);
        std::tuple<Columns<std::int64_t>, Columns<double>> columns;
        if (restoring()) {
            auto trial = blank;
            describe(trial, [&]<class Value>(const std::string& name, Value& value) {
                if (!savedSize(group + "/" + name)) return;
                auto& items = std::get<Columns<Stored<Value>>>(columns)[name].items;
                list(group + "/" + name, typeOf<Value>, items);
                std::size_t width = 0;
                forEachNumber(value, [&](auto& /*number*/) { ++width; });
                expect(items.size() == count * width);
            });
            rows.assign(count, blank);
        }
        for (auto& row : rows) {
            describe(row, [&]<class Value>(const std::string& name, Value& value) {
                auto& [items, next] = std::get<Columns<Stored<Value>>>(columns)[name];
                forEachNumber(value, [&, &items = items, &next = next]<class Number>(Number& number) {
                    if (!restoring()) items.push_back(Stored<Value>(number));
                    if (next < items.size()) number = Number(items[next++]);
                });
            });
        }
        if (restoring()) return;
        const std::string prefix = group + "/";
        for (auto& [name, column] : std::get<0>(columns)) list(prefix + name, NumberType::Int64, column.items);
        for (auto& [name, column] : std::get<1>(columns)) list(prefix + name, NumberType::Float64, column.items);
    }

    /// The same, for rows that are found by a particle's id.
    template <class Id, class Row, class Describe>
    void table(const std::string& group, std::map<Id, Row>& byId, const Describe& describe) {
        std::vector<std::pair<Id, Row>> rows(byId.begin(), byId.end());
        table(group, rows, [&](std::pair<Id, Row>& row, const auto& member) {
            member("id", row.first);
            describe(row.second, member);
        });
        byId = {rows.begin(), rows.end()};
    }

private:
    template <class Item>
    struct Column {
        std::vector<Item> items;
        std::size_t next = 0;
    };

    template <class Item>
    using Columns = std::map<std::string, Column<Item>>;

    template <class Value>
    static constexpr bool isReal = std::is_floating_point_v<Value> || requires(Value& range) {
        requires std::is_same_v<decltype(*std::begin(range)), double&>;
    };

    template <class Value>
    using Stored = std::conditional_t<isReal<Value>, double, std::int64_t>;

    template <class Value>
    static constexpr NumberType typeOf = isReal<Value> ? NumberType::Float64 : NumberType::Int64;

    template <class Value, class Visit>
    static void forEachNumber(Value& value, const Visit& visit) {
        if constexpr (std::is_arithmetic_v<Value>) {
            visit(value);
        } else {
            for (auto& number : value) visit(number);
        }
    }

    /// Of any length.
    template <class Items>
    void list(const std::string& name, NumberType type, Items& items) {
        items.resize(savedSize(name).value_or(items.size()));
        transfer({name, type, items.size(), 0, items.size()}, items.data());
    }
};

}  // namespace larmor
