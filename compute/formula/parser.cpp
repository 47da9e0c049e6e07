#include "formula/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formula/calculus.h"
#include "formula/lexer.h"
#include "physics/constants.h"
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
const std::map<std::string, int> derivedFunctions{{"diff", 2}, {"ellipk", 1}, {"ellipe", 1}};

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
    Parser(std::string_view formula, const Place& place, const Scope& scope, Graph& graph)
        : tokens_(tokenize(formula, place)), place_(place), scope_(scope), graph_(graph) {}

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
        Expression left = signedFactor();
        for (const Token* sign = &next(); accept("*") || accept("/"); sign = &next()) {
            const Expression right = signedFactor();
            const bool divide = sign->text == "/";
            left = {graph_.make(divide ? Op::Divide : Op::Multiply, left.node, right.node),
                    left.dimension * raised(right.dimension, divide ? -1 : 1),
                    left.dimensionKnown && right.dimensionKnown};
        }
        return left;
    }

    Expression signedFactor() {
        const Token& sign = next();
        if (accept("-")) return call(Op::Negate, {nested(&Parser::signedFactor)}, sign);
        if (accept("+")) return nested(&Parser::signedFactor);
        return power();
    }

    Expression power() {
        const Token& first = next();
        const Expression base = primary();
        if (accept("²")) return raise(base, graph_.constant(2));
        if (accept("³")) return raise(base, graph_.constant(3));
        if (!accept("^")) return base;
        const NodeId exponent = nested(&Parser::signedFactor).node;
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
        if (token.kind == Token::Kind::Number) return quantity(token.number);
        return accept("(") ? function(token) : variable(token);
    }

    /// A number and its unit, if any. A unit runs on through "/" and "*" with no space round them, and through a space.
    Expression quantity(double number) {
        Expression result;
        for (bool first = true;; first = false) {
            const bool joined = !first && (next().text == "/" || next().text == "*") && !next().afterSpace;
            const Token& symbol = next(joined ? 1 : 0);
            const std::optional<Unit> unit = findUnit(symbol.text);
            if (symbol.kind != Token::Kind::Name) break;
            if (joined && (symbol.afterSpace || !unit || next(2).text == "(")) break;
            if (!unit) failUnknownUnit(symbol);
            if (scope_.normalized && unit->dimension != dimensions::angle) {
                fail(symbol,
                     fmt::format("a normalized scene has plain numbers, and no unit such as '{}'", symbol.text));
            }
            const double direction = joined && next().text == "/" ? -1 : 1;
            position_ += joined ? 2 : 1;
            const double exponent = direction * unitExponent();
            number *= std::pow(unit->inSi, exponent);
            result = {0, result.dimension * raised(unit->dimension, exponent), true};
        }
        result.node = graph_.constant(number);
        return result;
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
            return {coordinates.at(name.text)};
        }
        if (name.text == "pi" || name.text == "π") return {graph_.constant(constants::pi)};
        if (scope_.normalized && name.text == "c") return {graph_.constant(scope_.lightSpeed)};
        if (const auto found = siConstants.find(name.text); found != siConstants.end()) {
            if (scope_.normalized)
                fail(name, fmt::format("{} is an SI constant, and this scene is normalized", name.text));
            return {graph_.constant(found->second.inSi), found->second.dimension, true};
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
        if (!equalIgnoringCase(nearest, name.text)) {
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
        const Symbol complement = 1 - Symbol{graph_, arguments[0].node};
        return plain(graph_.make(Op::Elliptic, larmor::power(complement, 0.5).id, Graph::one,
                                 nearest == "ellipk" ? Graph::one : complement.id));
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
        const Dimension first = withoutAngle(arguments[0].dimension);
        if (op >= Op::Exp && op <= Op::Erf && op != Op::Atan2 && arguments[0].dimensionKnown &&
            first != dimensions::none) {
            fail(where, fmt::format("{} takes a plain number, but this is {}", where.text, describe(first)));
        }
        Expression result = plain(0);
        if (op == Op::Negate || op == Op::Abs || op == Op::Floor) result = arguments[0];
        if (op == Op::Add || op == Op::Subtract || op == Op::Min || op == Op::Max) {
            result = alike(arguments[0], arguments[1], where);
        }
        if (op == Op::Select) result = alike(arguments[1], arguments[2], where);
        if (op == Op::Asin || op == Op::Acos || op == Op::Atan || op == Op::Atan2) result = {0, dimensions::angle};
        result.node = graph_.make(op, arguments[0].node, arguments[1].node, arguments[2].node);
        return result;
    }

    Expression raise(const Expression& base, NodeId exponent) {
        const NodeId node = graph_.make(Op::Power, base.node, exponent);
        if (!graph_.isConstant(exponent)) return {node};
        return {node, raised(base.dimension, graph_[exponent].value), base.dimensionKnown};
    }

    /// The dimension that two terms share.
    Expression alike(const Expression& a, const Expression& b, const Token& where) const {
        if (a.dimensionKnown && b.dimensionKnown && withoutAngle(a.dimension) != withoutAngle(b.dimension)) {
            fail(where, fmt::format("this combines {} with {}", describe(a.dimension), describe(b.dimension)));
        }
        return a.dimensionKnown || (!b.dimensionKnown && a.dimension != dimensions::none) ? a : b;
    }

    static Expression plain(NodeId node) { return {node, dimensions::none, true}; }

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

    std::vector<Token> tokens_;
    const Place& place_;
    const Scope& scope_;
    Graph& graph_;
    std::size_t position_ = 0;
    int depth_ = 0;
};

}  // namespace

Expression parseFormula(std::string_view formula, const Place& place, const Scope& scope, Graph& graph) {
    if (formula.size() > formulaLengthLimit) {
        throw InputError(place, "this formula is longer than the limit of " + counted(formulaLengthLimit, "byte"));
    }
    return Parser(formula, place, scope, graph).parse();
}

}  // namespace larmor
