#include "formula/readings.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "formula/lexer.h"

namespace larmor {
namespace {

constexpr std::size_t forkLimit = 8;

struct Candidate {
    Route route;
    NodeId node;
    int misfit;
};

int misfitOfResult(const Expression& result, const Route& route, const std::optional<Dimension>& wanted) {
    constexpr int impossible = 1000;
    if (wanted && !result.mayBe(*wanted)) return impossible;
    if (result.literal == wanted) return 0;
    if (result.literal == dimensions::none) return 1;
    if (wanted) return result.hasUnitsOf(*wanted) ? 2 : 3;
    // "3 kV/m" is a field though m be a mass. But "2*pi/5 mm" is no likelier a length than its inverse.
    const bool familiar = result.slack == NoSlack && isFamiliar(result.dimension);
    return familiar && std::ranges::all_of(route.forks, &Fork::aboutName) ? 1 : 3;
}

/// Steps to the next route, as an odometer does. False after the last.
bool advance(Route& route) {
    while (!route.forks.empty() && route.forks.back().turned) route.forks.pop_back();
    if (!route.forks.empty()) route.forks.back().turned = true;
    route.misfit = 0;
    return !route.forks.empty();
}

}  // namespace

bool Route::turnsAt(const Fork& fork) {
    const auto known = std::ranges::find(forks, fork.name, &Fork::name);
    if (known != forks.end()) return known->turned;
    forks.push_back(fork);
    return false;
}

void Route::noteMeeting(const Dimension& a, const Dimension& b) {
    if (a != b) misfit += a == dimensions::none || b == dimensions::none ? 2 : 4;
}

Expression bestReading(const std::function<Expression(Route&, Graph&)>& parse, const std::optional<Dimension>& wanted,
                       const Place& place, Graph& graph) {
    std::optional<Graph> scratch;  // most formulas have no fork, and need no copy
    std::vector<Candidate> candidates;
    std::exception_ptr firstError;
    Route route;
    do {
        try {
            const Expression result = parse(route, scratch ? *scratch : graph);
            if (route.forks.empty()) return result;
            candidates.push_back({route, result.node, route.misfit + misfitOfResult(result, route, wanted)});
        } catch (const InputError&) {
            if (!firstError) firstError = std::current_exception();
        }
        if (route.forks.size() > forkLimit) {
            throw formulaError(place, route.forks.back().offset,
                               fmt::format("this formula is past the limit of {} places with two readings: {}",
                                           forkLimit, route.forks.back().bothReadings));
        }
        if (!scratch && !route.forks.empty()) scratch = graph;
    } while (advance(route));
    if (candidates.empty()) std::rethrow_exception(firstError);

    Candidate best = std::ranges::min(candidates, {}, &Candidate::misfit);
    for (const Candidate& other : candidates) {
        if (other.misfit != best.misfit || other.node == best.node) continue;
        const Fork& fork =
            *std::ranges::mismatch(best.route.forks, other.route.forks, {}, &Fork::turned, &Fork::turned).in1;
        throw formulaError(place, fork.offset, "this has two readings: " + fork.bothReadings);
    }
    return parse(best.route, graph);
}

}  // namespace larmor
