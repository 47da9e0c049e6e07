#include "formula/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formula/calculus.h"
#include "formula/lexer.h"
#include "formula/readings.h"
#include "formula/vector_nodes.h"
#include "kernel/math/constants.h"
#include "maps/igrf.h"
#include "support/text.h"

namespace larmor {
namespace {

const std::map<std::string, Op> functions{
    {"sin", Op::Sin},     {"cos", Op::Cos},      {"tan", Op::Tan},     {"asin", Op::Asin}, {"acos", Op::Acos},
    {"atan", Op::Atan},   {"atan2", Op::Atan2},  {"sinh", Op::Sinh},   {"cosh", Op::Cosh}, {"tanh", Op::Tanh},
    {"asinh", Op::Asinh}, {"acosh", Op::Acosh},  {"atanh", Op::Atanh}, {"exp", Op::Exp},   {"log", Op::Log},
    {"ln", Op::Log},      {"log10", Op::Log10},  {"sqrt", Op::Sqrt},   {"pow", Op::Power}, {"abs", Op::Abs},
    {"sign", Op::Sign},   {"floor", Op::Floor},  {"erf", Op::Erf},     {"min", Op::Min},   {"max", Op::Max},
    {"if", Op::Select},   {"where", Op::Select}, {"cel", Op::Elliptic}};

/// The functions that are written in terms of others, and how many arguments each takes.
const std::map<std::string, int> derivedFunctions{
    {"diff", 2},    {"ellipk", 1},  {"ellipe", 1},  {"igrf_x", 2}, {"igrf_y", 2},  {"igrf_z", 2},
    {"igrf_ax", 2}, {"igrf_ay", 2}, {"igrf_az", 2}, {"mod", 2},    {"besselj", 2}, {"bessely", 2},
    {"besseli", 2}, {"besselk", 2}, {"j0", 1},      {"j1", 1},     {"y0", 1},      {"y1", 1},
    {"i0", 1},      {"i1", 1},      {"k0", 1},      {"k1", 1}};

const std::map<std::string, NodeId> coordinates{{"x", Graph::x}, {"y", Graph::y}, {"z", Graph::z}, {"t", Graph::time}};

constexpr Unit permeability{constants::vacuumPermeability, {{1, 1, -2, -2, 0, 0}}};
constexpr Unit permittivity{constants::vacuumPermittivity, {{-3, -1, 4, 2, 0, 0}}};
const std::map<std::string, Unit> siConstants{{"c", {constants::lightSpeed, dimensions::speed}},
                                              {"e", {constants::elementaryCharge, dimensions::charge}},
                                              {"m_e", {constants::electronMass, dimensions::mass}},
                                              {"m_p", {constants::protonMass, dimensions::mass}},
                                              {"m_n", {constants::neutronMass, dimensions::mass}},
                                              {"k_B", {constants::boltzmann, {{2, 1, -2, 0, -1, 0}}}},
                                              {"mu_0", permeability},
                                              {"mu0", permeability},
                                              {"epsilon_0", permittivity},
                                              {"eps0", permittivity}};

template <class Map>
void appendKeys(std::vector<std::string>& names, const Map& map) {
    for (const auto& entry : map) names.push_back(entry.first);
}

/// Recursive descent; each method is one level of precedence, loosest first.
class Parser {
public:
    Parser(const std::vector<Token>& tokens, const Place& place, const Scope& scope, Route& route, Graph& graph)
        : tokens_(tokens), place_(place), scope_(scope), route_(route), graph_(graph) {}

    Expression parse() {
        if (next().kind == Token::Kind::End) fail(next(), "this is empty; write 0 for nothing");
        const Expression result = conditional();
        if (next().kind != Token::Kind::End) failUnexpected("an operator");
        return result;
    }

private:
    Expression conditional() {
        const Expression condition = disjunction();
        const Token& mark = next();
        if (!accept("?")) return condition;
        const Expression yes = nested(&Parser::conditional);
        expect(":");
        return call(Op::Select, {condition, yes, nested(&Parser::conditional)}, mark);
    }

    Expression disjunction() {
        Expression left = conjunction();
        while (accept("||")) left = plain(graph_.make(Op::Select, left.node, Graph::one, truth(conjunction())));
        return left;
    }

    Expression conjunction() {
        Expression left = comparison();
        while (accept("&&")) left = plain(graph_.make(Op::Select, left.node, truth(comparison()), Graph::zero));
        return left;
    }

    Expression comparison() {
        Expression left = sum();
        const Token& sign = next();
        if (!acceptComparison()) return left;
        Expression right = sum();
        if (acceptComparison()) fail(sign, "comparisons do not chain; write a < b && b < c");
        alike(left, right, sign);
        if (sign.text[0] == '>') std::swap(left, right);
        if (sign.text == "==") return plain(graph_.make(Op::Equal, left.node, right.node));
        if (sign.text == "!=") {
            return plain(graph_.make(Op::Subtract, Graph::one, graph_.make(Op::Equal, left.node, right.node)));
        }
        return plain(graph_.make(sign.text.size() == 1 ? Op::Less : Op::LessEqual, left.node, right.node));
    }

    Expression sum() {
        Expression left = product();
        for (const Token* sign = &next(); accept("+") || accept("-"); sign = &next()) {
            left = call(sign->text == "+" ? Op::Add : Op::Subtract, {left, product()}, *sign);
        }
        return left;
    }

    Expression product() {
        std::size_t start = position_;
        Expression last = withUnit(factor());
        Expression left = last;
        for (const Token* sign = &next(); accept("*") || accept("/"); sign = &next()) {
            const std::size_t before = std::exchange(start, position_);
            const Op op = sign->text == "/" ? Op::Divide : Op::Multiply;
            const bool fraction = op == Op::Divide && last.literal == dimensions::none;
            const Expression bare = factor();
            const std::size_t end = position_;
            const std::optional<Unit> unit = takeUnit();
            last = unit ? scaled(bare, *unit) : bare;
            if (fraction && unit && bare.literal == dimensions::none &&
                route_.turnsAt(fractionFork(before, start, end))) {
                left = scaled(joined(left, op, bare), *unit);
            } else {
                left = joined(left, op, last);
            }
        }
        return left;
    }

    Expression joined(Expression left, Op op, const Expression& right) {
        left.node = graph_.make(op, left.node, right.node);
        return timesPowerOf(left, right, op == Op::Divide ? -1 : 1);
    }

    /// The arguments are where the numerator, the denominator and the unit start.
    Fork fractionFork(std::size_t over, std::size_t under, std::size_t unit) const {
        return {std::to_string(unit), tokens_[over].offset,
                fmt::format("({0}/{1}) {2} and {0}/({1} {2}); write the one that you mean", textOf(over, under - 1),
                            textOf(under, unit), textOf(unit, position_)),
                false};
    }

    std::string textOf(std::size_t first, std::size_t end) const {
        std::string text;
        for (std::size_t i = first; i < end; ++i)
            text += (i > first && tokens_[i].afterSpace ? " " : "") + tokens_[i].text;
        return text;
    }

    /// A signed power. Any unit after it belongs to all of it, and never to its exponent.
    Expression factor() {
        const Token& sign = next();
        if (accept("-")) return call(Op::Negate, {nested(&Parser::factor)}, sign);
        if (accept("+")) return nested(&Parser::factor);
        return power();
    }

    Expression power() {
        const Token& first = next();
        const Expression base = primary();
        if (accept("²")) return raise(base, graph_.constant(2));
        if (accept("³")) return raise(base, graph_.constant(3));
        if (!accept("^")) return base;
        const NodeId exponent = nested(&Parser::factor).node;
        if (first.text == "e" && !scope_.parameters.contains("e") && !graph_.isConstant(exponent)) {
            fail(first, "e is the elementary charge; for the exponential write exp(...)");
        }
        return raise(base, exponent);
    }

    Expression primary() {
        if (accept("(")) {
            const Expression inside = nested(&Parser::conditional);
            expect(")");
            return inside;
        }
        const Token& token = next();
        if (token.kind != Token::Kind::Number && token.kind != Token::Kind::Name) {
            failUnexpected("a number, a name or '('");
        }
        ++position_;
        if (token.kind == Token::Kind::Number) return {graph_.constant(token.number)};
        return accept("(") ? function(token) : variable(token);
    }

    Expression withUnit(const Expression& value) {
        const std::optional<Unit> unit = takeUnit();
        return unit ? scaled(value, *unit) : value;
    }

    /// What stands before a unit is a count of it, and no longer a number in any SI unit.
    Expression scaled(Expression value, const Unit& unit) {
        if (value.literal == dimensions::none && value.dimension == dimensions::none) value.slack = NoSlack;
        return joined(value, Op::Multiply, Expression::exactly(graph_.constant(unit.inSi), unit.dimension));
    }

    /// The unit, if any, after a number, a power or a bracket. It runs on through "/", "*" and a space.
    std::optional<Unit> takeUnit() {
        const Token& before = tokens_[position_ - 1];
        const auto isName = [](const Token& token) { return token.kind == Token::Kind::Name; };
        // Elsewhere, a name is more likely to follow a forgotten operator.
        if (isName(before) || (before.kind != Token::Kind::Number && (isValue(next().text) || !findUnit(next().text))))
            return std::nullopt;
        std::optional<Unit> total;
        for (;;) {
            const bool operated = total && (next().text == "/" || next().text == "*");
            const Token& symbol = next(operated ? 1 : 0);
            if (!isName(symbol) || (operated && !continuesUnit(symbol))) return total;
            const std::optional<Unit> unit = findUnit(symbol.text);
            if (!unit || (scope_.parameters.contains(symbol.text) && !isReservedUnit(symbol.text)))
                failUnknownUnit(symbol);
            if (scope_.normalized && unit->dimension != dimensions::angle) {
                fail(symbol,
                     fmt::format("a normalized scene has plain numbers, and no unit such as '{}'", symbol.text));
            }
            const double direction = operated && next().text == "/" ? -1 : 1;
            position_ += operated ? 2 : 1;
            const double exponent = direction * unitExponent();
            const Unit soFar = total.value_or(Unit{1});
            total = {soFar.inSi * std::pow(unit->inSi, exponent), soFar.dimension * raised(unit->dimension, exponent)};
        }
    }

    /// Whether the name after the next token, which is "/" or "*", is more of a unit.
    bool continuesUnit(const Token& name) {
        if (!findUnit(name.text) || next(2).text == "(") return false;
        const bool spaced = next().afterSpace || name.afterSpace;
        if (!scope_.parameters.contains(name.text)) return !spaced || !siConstants.contains(name.text);
        if (spaced || !isReservedUnit(name.text)) return false;
        return !route_.turnsAt({name.text, name.offset,
                                fmt::format("{0} as a unit and {0} as your parameter. For the parameter, put spaces "
                                            "round the {1}; for the unit, rename the parameter",
                                            name.text, next().text),
                                true});
    }

    double unitExponent() {
        if (accept("²")) return 2;
        if (accept("³")) return 3;
        if (!accept("^")) return 1;
        const double sign = accept("-") ? -1 : 1;
        if (next().kind != Token::Kind::Number) failUnexpected("the unit's exponent");
        return sign * tokens_[position_++].number;
    }

    Expression variable(const Token& name) {
        if (const auto found = scope_.parameters.find(name.text); found != scope_.parameters.end())
            return found->second;
        if (coordinates.contains(name.text)) {
            if (name.text == "t" && !scope_.allowTime) fail(name, "only a field can depend on t");
            if (name.text != "t" && !scope_.allowPosition) {
                fail(name, fmt::format("only a field of type \"formula\" can depend on {}", name.text));
            }
            if (name.text == "t") return {Graph::time, dimensions::none, AnyTime, dimensions::time};
            return {coordinates.at(name.text), dimensions::none, AnyLength, dimensions::length};
        }
        if (name.text == "pi" || name.text == "π") return {graph_.constant(constants::pi)};
        if (scope_.normalized && name.text == "c") return {graph_.constant(scope_.lightSpeed)};
        if (const auto found = siConstants.find(name.text); found != siConstants.end()) {
            if (scope_.normalized)
                fail(name, fmt::format("{} is an SI constant, and this scene is normalized", name.text));
            return Expression::exactly(graph_.constant(found->second.inSi), found->second.dimension);
        }
        if (functions.contains(name.text)) fail(name, fmt::format("{0} is a function; write {0}(...)", name.text));
        if (name.text == "r")
            fail(name,
                 "unknown name 'r'; write sqrt(x^2+y^2+z^2), or give the field cylindrical or spherical coordinates");
        if (name.text.starts_with("R_") && findUnit(name.text))
            fail(name, fmt::format("{0} is a unit; write (1 {0})", name.text));
        std::vector<std::string> names;
        appendKeys(names, scope_.parameters);
        if (scope_.allowPosition) appendKeys(names, coordinates);
        names.emplace_back("pi");
        if (!scope_.normalized) appendKeys(names, siConstants);
        fail(name, fmt::format("unknown name '{}'{}", name.text, suggestion(name.text, names)));
    }

    Expression function(const Token& name) {
        std::vector<std::string> names;
        appendKeys(names, functions);
        appendKeys(names, derivedFunctions);
        const std::string nearest = nearestName(name.text, names);
        // A parameter such as I0 is likelier than the Bessel function.
        if (!equalIgnoringCase(nearest, name.text) ||
            (nearest != name.text && isValue(name.text) && isdigit(nearest.back()) != 0)) {
            if (isValue(name.text))
                fail(name, fmt::format("{0} is not a function; for a product write {0}*(...)", name.text));
            fail(name, fmt::format("unknown function '{}'; the nearest known one is '{}'", name.text, nearest));
        }
        std::vector<Expression> arguments{nested(&Parser::conditional)};
        while (accept(",")) arguments.push_back(nested(&Parser::conditional));
        expect(")");
        const bool derived = derivedFunctions.contains(nearest);
        const int wanted = derived ? derivedFunctions.at(nearest) : infoOf(functions.at(nearest)).operands;
        if (int(arguments.size()) != wanted)
            fail(name, fmt::format("{} takes {}, not {}", nearest, counted(wanted, "argument"), arguments.size()));
        if (!derived) return call(functions.at(nearest), std::move(arguments), name);
        if (nearest == "diff") return derivative(arguments[0].node, arguments[1].node, name);
        if (nearest.starts_with("igrf")) return igrf(nearest, arguments[0].node, arguments[1].node, name);
        if (nearest == "mod") return modulo(arguments[0], arguments[1], name);
        if (nearest.starts_with("bessel")) return bessel(nearest.back(), arguments[0].node, arguments[1], name);
        if (nearest.size() == 2) return bessel(nearest[0], graph_.constant(nearest[1] - '0'), arguments[0], name);
        const Symbol complement = 1 - Symbol{graph_, arguments[0].node};
        return plain(graph_.make(Op::Elliptic, larmor::power(complement, 0.5).id, Graph::one,
                                 nearest == "ellipk" ? Graph::one : complement.id));
    }

    /// It has the sign of the divisor.
    Expression modulo(const Expression& value, const Expression& divisor, const Token& where) {
        const Symbol a(graph_, value.node), b(graph_, divisor.node);
        Expression result = alike(value, divisor, where);
        result.node = (a - b * (a / b).of(Op::Floor)).id;
        return result;
    }

    Expression bessel(char kind, NodeId order, const Expression& argument, const Token& where) {
        const double n = graph_[order].value;
        if (!graph_.isConstant(order) || n != std::floor(n) || n < 0 || n > 100)
            fail(where, "the order comes first, and must be a whole number from 0 to 100");
        return call(Op(int(Op::BesselJ) + std::string_view("jyik").find(kind)), {argument, plain(order)}, where);
    }

    /// The name ends in the part that is wanted, after an "a" for the vector potential.
    Expression igrf(const std::string& name, NodeId year, NodeId radius, const Token& where) {
        if (!scope_.allowPosition) fail(where, "this depends on the position, which cannot be used here");
        if (!graph_.isConstant(year)) fail(where, "the year must be a number");
        const bool potential = name.starts_with("igrf_a");
        const VectorNode place{Graph::x, Graph::y, Graph::z};
        VectorNode inRadii = place, series{};
        for (NodeId& id : inRadii) id = graph_.make(Op::Divide, id, radius);
        try {
            const GridLookup lookup{igrfIn(graph_[year].value, potential)};
            for (int i = 0; i < 3; ++i) series[i] = graph_.sample(lookup, inRadii, {i});
        } catch (const InputError& error) {
            fail(where, error.cause());
        }
        return {(potential ? cross(graph_, place, series) : series)[name.back() - 'x']};
    }

    Expression derivative(NodeId expression, NodeId variable, const Token& where) {
        if (variable < Graph::x || variable > Graph::time) fail(where, "diff's second argument is x, y, z or t");
        try {
            return {differentiate(graph_, expression, variable)};
        } catch (const InputError& error) {
            fail(where, error.cause());
        }
    }

    Expression call(Op op, std::vector<Expression> arguments, const Token& where) {
        arguments.resize(3);
        if (op == Op::Sqrt) return raise(arguments[0], graph_.constant(0.5));
        if (op == Op::Power) return raise(arguments[0], arguments[1].node);
        if ((op >= Op::Exp && op <= Op::Erf && op != Op::Atan2) || (op >= Op::BesselJ && op <= Op::BesselK)) {
            const Expression& first = arguments[0];
            if (!first.mayBe(dimensions::none))
                fail(where,
                     fmt::format("{} takes a plain number, but this is {}", where.text, describe(first.dimension)));
            if (first.literal != dimensions::angle) route_.noteMeeting(first.literal, dimensions::none);
        }
        Expression result = plain(0);
        if (op == Op::Negate || op == Op::Abs || op == Op::Floor) result = arguments[0];
        if (op == Op::Add || op == Op::Subtract || op == Op::Min || op == Op::Max) {
            result = alike(arguments[0], arguments[1], where);
        }
        if (op == Op::Select) result = alike(arguments[1], arguments[2], where);
        if (op == Op::Asin || op == Op::Acos || op == Op::Atan || op == Op::Atan2)
            result = {0, dimensions::angle, AnyDimension, dimensions::angle};
        result.node = graph_.make(op, arguments[0].node, arguments[1].node, arguments[2].node);
        return result;
    }

    Expression raise(const Expression& base, NodeId exponent) {
        const NodeId node = graph_.make(Op::Power, base.node, exponent);
        if (!graph_.isConstant(exponent)) return {node};
        return timesPowerOf(plain(node), base, graph_[exponent].value);
    }

    /// The dimension that two terms share.
    Expression alike(const Expression& a, const Expression& b, const Token& where) {
        if (!canCombine(a, b))
            fail(where, fmt::format("this combines {} with {}", describe(a.dimension), describe(b.dimension)));
        route_.noteMeeting(a.literal, b.literal);
        return combinationOf(a, b);
    }

    static Expression plain(NodeId node) { return Expression::exactly(node, dimensions::none); }

    NodeId truth(const Expression& value) { return graph_.make(Op::Select, value.node, Graph::one, Graph::zero); }

    Expression nested(Expression (Parser::*level)()) {
        if (++depth_ > formulaNestingLimit) {
            fail(next(), fmt::format("this nests deeper than the limit of {} levels", formulaNestingLimit));
        }
        const Expression result = (this->*level)();
        --depth_;
        return result;
    }

    bool isValue(const std::string& name) const {
        return scope_.parameters.contains(name) || coordinates.contains(name) || name == "pi" || name == "π";
    }

    const Token& next(std::size_t ahead = 0) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }

    bool accept(std::string_view symbol) {
        const bool found = next().kind == Token::Kind::Symbol && next().text == symbol;
        if (found) ++position_;
        return found;
    }

    bool acceptComparison() {
        return accept("<") || accept("<=") || accept(">") || accept(">=") || accept("==") || accept("!=");
    }

    void expect(std::string_view symbol) {
        if (!accept(symbol)) failUnexpected(fmt::format("'{}'", symbol));
    }

    [[noreturn]] void failUnknownUnit(const Token& symbol) const {
        if (isValue(symbol.text) || next(1).text == "(")
            fail(symbol, fmt::format("a '*' is missing before {}", symbol.text));
        fail(symbol, fmt::format("unknown unit '{}'{}", symbol.text, suggestion(symbol.text, unitSymbols())));
    }

    [[noreturn]] void failUnexpected(std::string_view expected) const {
        if (next().kind == Token::Kind::End)
            fail(next(), fmt::format("the formula ends where {} should follow", expected));
        if (next().text == "," && next(1).kind == Token::Kind::Number) {
            fail(next(), "a number has no comma: the decimal mark is a point, and thousands are not separated");
        }
        fail(next(), fmt::format("expected {}, not '{}'", expected, next().text));
    }

    [[noreturn]] void fail(const Token& token, const std::string& cause) const {
        throw formulaError(place_, token.offset, cause);
    }

    const std::vector<Token>& tokens_;
    const Place& place_;
    const Scope& scope_;
    Route& route_;
    Graph& graph_;
    std::size_t position_ = 0;
    int depth_ = 0;
};

}  // namespace

Expression parseFormula(std::string_view formula, const Place& place, const Scope& scope, Graph& graph,
                        const std::optional<Dimension>& wanted) {
    if (formula.size() > formulaLengthLimit) {
        throw InputError(place, "this formula is longer than the limit of " + counted(formulaLengthLimit, "byte"));
    }
    const std::vector<Token> tokens = tokenize(formula, place);
    const auto parse = [&](Route& route, Graph& into) { return Parser(tokens, place, scope, route, into).parse(); };
    return bestReading(parse, wanted, place, graph);
}

}  // namespace larmor
