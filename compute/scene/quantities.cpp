#include "scene/quantities.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "formula/evaluator.h"
#include "formula/lexer.h"
#include "kernel/math/constants.h"
#include "support/text.h"

namespace larmor {

void checkDimension(const Expression& expression, const Dimension& wanted, const Place& place) {
    if (!expression.mayBe(wanted)) {
        throw InputError(place,
                         fmt::format("expected {}, but this is {}", describe(wanted), describe(expression.dimension)));
    }
}

void checkName(const Entry& entry) {
    const auto& [name, place] = entry;
    const std::vector<Token> tokens = tokenize(name, place);
    if (tokens[0].kind != Token::Kind::Name || tokens[0].text != name) {
        throw InputError(place, "a parameter's name is letters, digits and underscores, and starts with a letter");
    }
    if (name == "x" || name == "y" || name == "z" || name == "t") {
        throw InputError(place, "x, y, z and t are the coordinates, and cannot name a parameter");
    }
}

Quantities::Quantities(const Scene& scene) {
    scope_.normalized = scene.units == Units::Normalized;
    if (!normalized()) scope_.lightSpeed = constants::lightSpeed;
    if (!scene.lightSpeed.text.empty()) {
        if (!normalized()) throw InputError(scene.lightSpeed.place, "only a normalized scene can set c");
        scope_.lightSpeed = positive(scene.lightSpeed, dimensions::speed);
    }
    for (const Parameter& parameter : scene.parameters) {
        try {
            define(parameter);
        } catch (const InputError& error) {
            for (const Parameter& later : scene.parameters) {
                if (error.cause().starts_with(fmt::format("unknown name '{}'", later.name.text)) &&
                    !scope_.parameters.contains(later.name.text))
                    throw InputError(
                        error.place(),
                        fmt::format("a parameter can use only those above it, and {} is not", later.name.text));
            }
            throw;
        }
    }
}

void Quantities::define(const Parameter& parameter) {
    const auto& [name, place] = parameter.name;
    checkName(parameter.name);
    if (scope_.parameters.contains(name)) throw InputError(place, "there is already a parameter of this name");

    auto [value, expression] = evaluate(parameter.value, scope_);
    for (const Entry* end : {&parameter.min, &parameter.max}) {
        if (end->text.empty() || expression.slack != NoSlack) continue;
        checkDimension(evaluate(*end, withoutParameters()).expression, expression.dimension, end->place);
    }
    const double min = parameter.min.text.empty() ? -HUGE_VAL : constant(parameter.min);
    const double max = parameter.max.text.empty() ? HUGE_VAL : constant(parameter.max);
    if (min >= max) throw InputError(parameter.max.place, "max must be greater than min");

    expression.node = graph_.parameter(int(parameters_.size()));
    scope_.parameters[name] = expression;
    parameters_.push_back(value);
}

Quantities Quantities::atTime(double time) const {
    Quantities timed = *this;
    timed.scope_.allowTime = true;
    timed.time_ = time;
    return timed;
}

Scope Quantities::withoutParameters() const {
    return {.normalized = scope_.normalized, .lightSpeed = scope_.lightSpeed};
}

Quantities::Value Quantities::evaluate(const Entry& entry, const Scope& scope,
                                       const std::optional<Dimension>& wanted) const {
    Graph graph = graph_;
    const Expression expression = parseFormula(entry.text, entry.place, scope, graph, wanted);
    Evaluator values(graph, {&expression.node, 1}, parameters_);
    if (scope.allowTime) values.evaluate({}, time_);
    const double value = values[expression.node];
    if (!std::isfinite(value)) throw InputError(entry.place, "this is not a finite number");
    return {value, expression};
}

double Quantities::constant(const Entry& entry) const {
    return evaluate(entry, withoutParameters()).number;
}

double Quantities::number(const Entry& entry, const Dimension& dimension) const {
    const auto [value, expression] = evaluate(entry, scope_, dimension);
    if (dimension == dimensions::energy && expression.dimension == dimensions::temperature) {
        return constants::boltzmann * value;
    }
    checkDimension(expression, dimension, entry.place);
    const bool needsUnit = dimension == dimensions::energy || dimension == dimensions::angle;
    if (needsUnit && !normalized() && value != 0 && expression.dimension != dimension) {
        throw InputError(entry.place, fmt::format("this must carry a unit, as in \"{}\"",
                                                  dimension == dimensions::angle ? "30 deg" : "1 keV"));
    }
    return value;
}

Dimension Quantities::dimensionOf(const Entry& entry, const Dimension& usual) const {
    return evaluate(entry, scope_, usual).expression.dimension;
}

double Quantities::positive(const Entry& entry, const Dimension& dimension) const {
    const double value = number(entry, dimension);
    if (value <= 0) throw InputError(entry.place, "this must be greater than 0");
    return value;
}

Vec3d Quantities::vector(std::span<const Entry> entries, const Dimension& dimension) const {
    return {number(entries[0], dimension), number(entries[1], dimension), number(entries[2], dimension)};
}

Count Quantities::count(const Entry& entry, Count limit) const {
    const double value = number(entry, dimensions::none);
    if (value > double(limit)) throw InputError(entry.place, "this is past the limit of " + withSeparators(limit));
    // A formula may move with a slider, so it is rounded; a plain 2.5 is a slip.
    if (value < 0 || (plainNumber(entry.text) && value != std::round(value))) {
        throw InputError(entry.place, "expected a whole number, 0 or more");
    }
    return std::llround(value);
}

std::string Quantities::inUnitOf(const std::string& typed, double value, int digits) const {
    double number = 0;
    const std::size_t start = typed.find_first_not_of(" +");
    const std::string unit = std::from_chars(&typed[start], typed.data() + typed.size(), number).ptr;
    try {
        const double one = constant({"1" + unit});
        const bool proportional = one != 0 && std::abs(constant({"3" + unit}) - 3 * one) <= 1e-12 * std::abs(one);
        if (proportional) return fmt::format("{:.{}g}{}", value / one, digits, unit);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is a formula, which a plain number replaces
    }
    return fmt::format("{:.{}g}", value, digits);
}

}  // namespace larmor
