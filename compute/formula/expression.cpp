#include "formula/expression.h"

namespace larmor {
namespace {

Dimension fixedPart(Dimension dimension, unsigned slack) {
    if ((slack & AnyLength) != 0) dimension.powers[0] = 0;
    if ((slack & AnyTime) != 0) dimension.powers[2] = 0;
    return withoutAngle(dimension);
}

bool standsForAnything(const Expression& term) {
    return term.slack == AnyDimension ||
           (term.slack != NoSlack && fixedPart(term.dimension, term.slack) == dimensions::none);
}

}  // namespace

bool Expression::mayBe(const Dimension& wanted) const {
    return standsForAnything(*this) || dimension == dimensions::none || hasUnitsOf(wanted);
}

bool Expression::hasUnitsOf(const Dimension& wanted) const {
    const unsigned open = slack == AnyDimension ? AnyLength : slack;
    return fixedPart(dimension, open) == fixedPart(wanted, open);
}

Expression timesPowerOf(Expression a, const Expression& b, double exponent) {
    return {a.node, a.dimension * raised(b.dimension, exponent), a.slack | b.slack,
            a.literal * raised(b.literal, exponent)};
}

bool canCombine(const Expression& a, const Expression& b) {
    const unsigned open = a.slack | b.slack;
    return standsForAnything(a) || standsForAnything(b) || fixedPart(a.dimension, open) == fixedPart(b.dimension, open);
}

Expression combinationOf(const Expression& a, const Expression& b) {
    Expression sum = a.slack == NoSlack || (b.slack != NoSlack && a.dimension != dimensions::none) ? a : b;
    if (sum.slack != NoSlack) sum.slack = a.slack | b.slack;
    if (sum.literal == dimensions::none) sum.literal = a.literal == dimensions::none ? b.literal : a.literal;
    return sum;
}

}  // namespace larmor
