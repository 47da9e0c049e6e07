#include "formula/program.h"

#include <algorithm>
#include <utility>

#include "formula/calculus.h"
#include "formula/centre_formulas.h"
#include "formula/outlook.h"
#include "formula/rate_bounds.h"
#include "support/error.h"
#include "support/text.h"

namespace larmor {
namespace {

/// These follow the scene's parameters.
enum HiddenParameter { Kick = SpeciesParameters, LengthScale, HalfStep, InverseC2, Angle, RoundOff };

std::vector<double> withHiddenParameters(std::span<const double> parameters,
                                         const ProgramCoefficients::Scales& scales) {
    std::vector<double> all(parameters.begin(), parameters.end());
    all.insert(all.end(), {scales.charge, scales.mass, scales.chargeToMass * scales.dt / 2, scales.length,
                           scales.dt / 2, scales.inverseC2, scales.angle, scales.roundOff});
    return all;
}

/// Adds one instruction for all of the `nodes` that read the same grid at the same point as `first`.
void addSample(ProgramCode& code, const Graph& graph, NodeId first, std::span<const NodeId> nodes,
               std::vector<int>& valueOf) {
    const Node& node = graph[first];
    const GridLookup& lookup = graph.grids()[std::size_t(node.value)];
    ProgramCode::Sample sample{int(std::ranges::find(code.grids, lookup) - code.grids.begin())};
    if (sample.grid == std::ssize(code.grids)) code.grids.push_back(lookup);
    const std::size_t index = code.instructions.size();
    for (const NodeId id : nodes) {
        if (graph[id].op != Op::Sample || graph[id].value != node.value || graph[id].operands != node.operands)
            continue;
        valueOf[id] = code.firstResult() + int(index + sample.terms.size());
        sample.terms.push_back(graph[id].term);
    }
    const auto [a, b, c] = node.operands;
    code.instructions.push_back({Op::Sample, {valueOf[a], valueOf[b], valueOf[c]}, int(code.samples.size())});
    code.instructions.resize(index + sample.terms.size(), {Op::Constant});
    code.samples.push_back(std::move(sample));
}

}  // namespace

int ProgramCode::stepCost() const {
    constexpr int moverCost = 30;
    int cost = moverCost + timedCount;
    for (const auto& [op, operands, sample] : instructions)
        cost += op == Op::Sample ? grids[samples[sample].grid].cost() : infoOf(op).cost;
    return cost;
}

Program::Program(FieldGraph field, int parameterCount, const ProcessNodes& processes, Kind kind, Traits traits)
    : graph_(std::move(field.graph)) {
    const auto hidden = [&](HiddenParameter which) { return Symbol(graph_, graph_.parameter(parameterCount + which)); };
    const Symbol dt = 2 * hidden(HalfStep), now = Symbol(graph_, Graph::time) + dt * Symbol(graph_, Graph::delay);
    const bool bounds = kind == Kind::Outlook || kind == Kind::Glance;
    const auto timed = [&](NodeId id) {
        if (bounds) id = withBearings(graph_, substitute(graph_, id, field.smooth));
        return kind != Kind::Step && graph_[id].usesTime ? substitute(graph_, id, {{Graph::time, now.id}}) : id;
    };
    std::vector<ScaledSum> sums;
    const auto add = [&](std::span<const NodeId> nodes, NodeId factor = Graph::one) {
        for (const NodeId id : nodes) sums.push_back({{timed(id), factor}});
    };
    // A centre's are of a whole dt, and its push is in the launch's unit of length.
    const Symbol forB = dt.like(kind == Kind::Centre ? 2 : 1),
                 forE = kind == Kind::Centre ? 2 * dt / hidden(LengthScale) : forB;
    add(std::span(field.components).first<3>(), (forE * hidden(Kick)).id);
    add(std::span(field.components).last<3>(), (forB * hidden(Kick)).id);
    for (int i = 0; i < 3; ++i) sums[i].push_back({timed(field.gravity[i]), (forE * hidden(HalfStep)).id});
    if (kind == Kind::Centre) {
        add({&traits.axialFlux, 1}, (forB * hidden(Kick) / hidden(LengthScale) / hidden(LengthScale)).id);
        compile(writeCentreField(graph_, factorSums(graph_, sums, hidden(LengthScale).id)));
        code_.electric = code_.outputs.size() > sizeof(MagneticShape<NodeId>) / sizeof(NodeId);
        return;
    }
    if (bounds) add(processes.profiles);
    if (bounds) add(field.edges);
    const std::size_t watched = sums.size();
    if (kind == Kind::Glance) add({&traits.flux, 1});
    // A glance's Passage holds three speeds; see writeGlance.
    const auto addAtSpeed = [&](NodeId id, NodeId speed, NodeId factor) {
        if (kind == Kind::Glance)
            id = substitute(graph_, id, {{Graph::ux, speed}, {Graph::uy, Graph::zero}, {Graph::uz, Graph::zero}});
        add({&id, 1}, factor);
    };
    for (const NodeId input : processes.inputs) {
        if (kind != Kind::Outlook) addAtSpeed(input, Graph::uy, Graph::one);
    }
    if (bounds) addAtSpeed(processes.rate, Graph::uz, abs(dt).id);
    const std::vector<NodeId> outputs = factorSums(graph_, sums, hidden(LengthScale).id);
    code_.electric = named<ScaledField<NodeId>>(outputs).e != Vec3<NodeId>{};
    if (!bounds) {
        compile(outputs);
        if (kind == Kind::Step) checkSize();
        return;
    }
    const OutlookSettings settings{(dt / hidden(LengthScale)).id,
                                   traits.relativistic ? hidden(InverseC2).id : Graph::zero, hidden(Angle).id,
                                   hidden(RoundOff).id, outputs.back()};
    if (kind == Kind::Outlook) {
        compile(nodesOf(writeOutlook(graph_, std::span(outputs).first(watched), settings)));
        return;
    }
    const auto [reach, detail, none] =
        writeGlance(graph_, std::span(outputs).first(watched), settings, traits.roughMaps);
    std::vector<NodeId> all{reach, detail};
    all.insert(all.end(), outputs.begin() + std::ptrdiff_t(watched), outputs.end() - 1);
    compile(all);
}

Program::Program(Graph graph, int parameterCount, std::span<const NodeId> outputs) : graph_(std::move(graph)) {
    std::vector<ScaledSum> sums;
    for (const NodeId node : outputs) sums.push_back({{node}});
    compile(factorSums(graph_, sums, graph_.parameter(parameterCount + LengthScale)));
    checkSize();
}

void Program::checkSize() const {
    if (coefficients_.size() > coefficientLimit)
        throw InputError("the fields need more than the limit of " + counted(coefficientLimit, "distinct coefficient"));
}

void Program::compile(std::span<const NodeId> outputs) {
    // The coefficients are the nodes free of position that an output or an instruction reads.
    std::vector<NodeId> varying;
    coefficients_.assign(outputs.begin(), outputs.end());
    for (const NodeId id : graph_.reachableFrom(outputs)) {
        const Node& node = graph_[id];
        code_.readsDelay |= id == Graph::delay;
        code_.readsMomentum |= id >= Graph::ux && id <= Graph::uz;
        if (!node.usesPosition || node.op == Op::Input) continue;
        varying.push_back(id);
        coefficients_.insert(coefficients_.end(), node.operands.begin(),
                             node.operands.begin() + infoOf(node.op).operands);
    }
    std::vector<bool> seen(graph_.size());
    std::erase_if(coefficients_, [&](NodeId id) {
        const bool drop = graph_[id].usesPosition || seen[id];
        seen[id] = true;
        return drop;
    });
    const auto timed = std::ranges::stable_partition(coefficients_, [&](NodeId id) { return !graph_[id].usesTime; });
    code_.timedCount = int(timed.size());
    code_.fixedCount = int(coefficients_.size()) - code_.timedCount;

    std::vector<int> valueOf(graph_.size());
    int values = 0;
    for (NodeId input = Graph::x; input < Graph::time; ++input) valueOf[input] = values++;
    for (const NodeId id : coefficients_) valueOf[id] = values++;
    for (const NodeId id : varying) {
        const auto [a, b, c] = graph_[id].operands;
        if (graph_[id].op != Op::Sample) {
            valueOf[id] = code_.firstResult() + int(code_.instructions.size());
            code_.instructions.push_back({graph_[id].op, {valueOf[a], valueOf[b], valueOf[c]}});
        } else if (valueOf[id] == 0) {
            addSample(code_, graph_, id, varying, valueOf);
        }
    }
    for (const NodeId id : outputs) code_.outputs.push_back(valueOf[id]);
}

ProgramCoefficients::ProgramCoefficients(const Program& program, std::span<const double> parameters,
                                         const Scales& scales)
    : scales_(scales),
      evaluator_(program.graph_, program.coefficients_, withHiddenParameters(parameters, scales)),
      steady_(program.coefficients_.begin(), program.coefficients_.begin() + program.code_.fixedCount),
      timed_(program.coefficients_.begin() + program.code_.fixedCount, program.coefficients_.end()) {
    for (const NodeId id : steady_) fixed_.push_back(evaluator_[id]);
}

void ProgramCoefficients::setParameters(std::span<const double> parameters) {
    evaluator_.setParameters(withHiddenParameters(parameters, scales_));
    std::ranges::transform(steady_, fixed_.begin(), [&](NodeId id) { return evaluator_[id]; });
}

void ProgramCoefficients::appendTimed(double time, std::vector<double>& table) {
    evaluator_.evaluate({}, time);
    for (const NodeId id : timed_) table.push_back(evaluator_[id]);
}

bool ProgramCode::hasEdge() const {
    return std::ranges::any_of(grids, &GridLookup::hasEdge);
}

template <class Real>
Interpreter<Real>::Interpreter(const ProgramCode& code, std::span<const double> fixed)
    : code_(code), values_(code.firstResult() + code.instructions.size()), outputs_(code.outputs.size()) {
    std::ranges::copy(fixed, values_.begin() + ProgramCode::firstFixed);
}

template <class Real>
const Real* Interpreter<Real>::at(const Vec3<Real>& scaledPosition, const Real* timed,
                                  const Passage<Real>& passage) const {
    const auto& [u, delay, span] = passage;
    std::ranges::copy(std::array{scaledPosition.x, scaledPosition.y, scaledPosition.z, u.x, u.y, u.z, delay, span},
                      values_.begin());
    if (timed != nullptr) std::copy_n(timed, code_.timedCount, values_.begin() + code_.firstTimed());
    offMap_ = false;
    for (Real* next = values_.data() + code_.firstResult(); const auto& [op, operands, index] : code_.instructions) {
        const Real a = values_[operands[0]], b = values_[operands[1]], c = values_[operands[2]];
        if (op == Op::Sample) {
            const auto& [grid, terms] = code_.samples[index];
            Vec3d found{};
            for (std::size_t i = 0; i < terms.size(); ++i) {
                if (i == 0 || terms[i].orders != terms[i - 1].orders)
                    found = code_.grids[grid].at({a, b, c}, terms[i].orders);
                next[i] = Real(channelOf(found, terms[i].channel));
            }
            offMap_ |= isnan(*next) && code_.grids[grid].hasEdge();
        } else if (op != Op::Constant) {
            *next = applyOp(op, a, b, c);
        }
        ++next;
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) outputs_[i] = values_[code_.outputs[i]];
    return outputs_.data();
}

template <class Real>
bool Interpreter<Real>::isOffMap(const Vec3<Real>& scaledPosition, const Real* timed,
                                 const Passage<Real>& passage) const {
    at(scaledPosition, timed, passage);
    return offMap_;
}

template class Interpreter<float>;
template class Interpreter<double>;

}  // namespace larmor
