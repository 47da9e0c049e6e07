#include "diagnostics/gauge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "diagnostics/census.h"
#include "support/text.h"

namespace larmor {

std::string shown(double value, const std::string& unit) {
    return std::isfinite(value) ? fmt::format("{:.4g}{}{}", value + 0.0, unit.empty() || unit == "%" ? "" : " ", unit)
                                : "–";
}

std::string shown(const Reading& reading) {
    if (!(reading.error > 0) || !std::isfinite(reading.measured)) return shown(reading.measured, reading.unit);
    return fmt::format("{} ± {}", shown(reading.measured, ""), shown(roundedToDigits(reading.error, 2), reading.unit));
}

Gauge::Gauge(Simulation& simulation, const Observatory& observatory, std::size_t index)
    : simulation_(simulation),
      measure_(simulation.scene().measures[index]),
      model_(simulation.model().measures[index]),
      source_(indexOf(measure_.source)),
      wall_(indexOf(measure_.wall)),
      startStep_(simulation.step()),
      inputs_(simulation.model().parameters),
      evaluator_(simulation.model().formulas.graph, std::array{model_.measured, model_.theory.value_or(Graph::zero)},
                 std::vector<double>(inputs_.size() + ParticleFormulas::InputCount)) {
    const std::array values{model_.measured, model_.theory.value_or(Graph::zero)};
    const auto usesPast = [&](NodeId value) { return simulation.model().formulas.usesPast(value); };
    if (measure_.statistic != Statistic::Mean || std::ranges::any_of(values, usesPast)) return;
    ParticleFormulas formulas = simulation.model().formulas;
    const NodeId number = formulas.nodeOf(ParticleFormulas::SourceNumber);
    const NodeId counts =
        source_ ? formulas.graph.make(Op::Equal, number, formulas.graph.constant(double(*source_))) : Graph::one;
    const std::vector<model::Tally> tallies = talliesOfMeans(values, counts, formulas.graph);
    const auto program =
        std::make_shared<TallyProgram>(simulation.model(), simulation.plan(), observatory, formulas, tallies);
    if (simulation.float64() ||
        program->survivesFloat32(simulation.model(), simulation.sample(WatchList::size), simulation.time()))
        tallies_.emplace(simulation.makeTallies(program));
}

bool Gauge::tallyEveryParticle() {
    if (!tallies_) return false;
    simulation_.takeSnapshot(*tallies_);
    everyParticle_ = true;
    weight_ = tallies_->read(0).bins[0];
    sums_ = {tallies_->read(1).bins[0], model_.theory ? tallies_->read(2).bins[0] : NAN};
    return true;
}

Count Gauge::particlesAtWall() const {
    const Count all = simulation_.model().particles();
    const bool takesAll = measure_.statistic == Statistic::AtWall && simulation_.purpose() == Purpose::Numbers &&
                          all <= measuredParticleLimit;
    return !wall_ ? 0 : takesAll ? all : simulation_.scene().diagnostics.tracked;
}

Gauge::Values Gauge::evaluate(const Sighting& seen) const {
    const Population& source = simulation_.model().sources[seen.source];
    inputs_.resize(simulation_.scene().parameters.size());
    inputs_.insert(inputs_.end(), seen.now.values.begin(), seen.now.values.end());
    inputs_.insert(inputs_.end(), {source.charge, source.mass, double(seen.source)});
    inputs_.insert(inputs_.end(), seen.now.heating.begin(), seen.now.heating.end());
    inputs_.push_back(seen.age);
    inputs_.insert(inputs_.end(), seen.atBirth.values.begin(), seen.atBirth.values.end());
    evaluator_.setParameters(inputs_);
    return {evaluator_[model_.measured], model_.theory ? evaluator_[*model_.theory] : NAN};
}

void Gauge::add(Count id, const Values& values, double weight) {
    if (!std::isfinite(values.measured) || (model_.theory && !std::isfinite(values.theory))) return;
    constexpr unsigned long long goldenRatio = 0x9E3779B97F4A7C15;  // in 64 bits; it spreads any stride evenly
    const std::size_t batch = (id * goldenRatio >> 32) % batchSums_.size();
    batchSums_[batch] += weight * values.measured;
    batchWeights_[batch] += weight;
    ++seen_;
    sums_.measured += weight * values.measured;
    sums_.theory += weight * values.theory;
    weight_ += weight;
}

void Gauge::keepIfLeast(const Values& values) {
    ++seen_;
    if (!std::isfinite(values.measured) || (weight_ > 0 && values.measured >= sums_.measured)) return;
    sums_ = values;
    weight_ = 1;
}

void Gauge::addChange(const Sighting& seen) {
    const Values values = evaluate(seen);
    const Last now{seen.life, seen.time, values.measured};
    const Last last = std::exchange(last_.try_emplace(seen.id, now).first->second, now);
    const double interval = now.time - last.time;
    if (last.life != now.life || interval == 0) return;
    if (measure_.statistic == Statistic::Period) return add(seen.id, {std::abs(interval), values.theory}, seen.weight);
    double change = now.measured - last.measured;
    if (model_.isAngle) change = std::remainder(change, 2 * constants::pi);
    if (model_.isAngle && std::abs(change) > 0.75 * constants::pi) doubtfulWeight_ += seen.weight * std::abs(interval);
    add(seen.id, {change / interval, values.theory}, seen.weight * std::abs(interval));
}

void Gauge::beginLook(bool everyParticle) {
    if (!isOfTheMoment()) return;
    everyParticle_ = everyParticle;
    sums_ = {};
    batchSums_ = batchWeights_ = {};
    weight_ = 0;
    seen_ = 0;
}

void Gauge::see(std::span<const Sighting> alive) {
    for (const Sighting& seen : alive) {
        if (source_ && seen.source != *source_) continue;
        if (measure_.statistic == Statistic::Mean) add(seen.id, evaluate(seen), seen.weight);
        if (measure_.statistic == Statistic::Rate) addChange(seen);
        if (measure_.statistic == Statistic::Least) keepIfLeast(evaluate(seen));
    }
}

bool Gauge::wants(const Hit& hit) const {
    // What a particle does at a wall may rest on all of its flight, so that must have been in the present fields.
    const bool counts = measure_.statistic == Statistic::Period ||
                        (measure_.statistic == Statistic::AtWall && hit.life.number >= startStep_);
    if (!counts || std::size_t(hit.wall) != wall_) return false;
    const Population& source = simulation_.sourceOf(hit.id);
    return source_.value_or(source.spec.index) == source.spec.index &&
           sampleOf(simulation_.model(), source, particlesAtWall()).contains(hit.id);
}

void Gauge::seeHit(const Sighting& hit) {
    measure_.statistic == Statistic::Period ? addChange(hit) : add(hit.id, evaluate(hit), hit.weight);
}

void Gauge::transfer(Archive& archive, const std::string& group) {
    archive(group + "/start_step", startStep_);
    archive.table(group + "/last", last_, [](Last& last, const auto& member) {
        member("born_at", last.life);
        member("time", last.time);
        member("measured", last.measured);
    });
    archive(group + "/measured", sums_.measured);
    archive(group + "/theory", sums_.theory);
    archive(group + "/weight", weight_);
    archive(group + "/doubtful_weight", doubtfulWeight_);
    archive(group + "/seen", seen_);
    archive(group + "/batch_sums", batchSums_);
    archive(group + "/batch_weights", batchWeights_);
}

Reading Gauge::reading() const {
    // Before anything is measured, a theory that asks nothing of a particle can still be given.
    Sighting nobody{source_.value_or(0), 0, 0, simulation_.time(), {}, {}, NAN};
    nobody.now.values.fill(NAN);
    nobody.atBirth = nobody.now;
    nobody.now.values[std::size_t(Observable::Time)] = simulation_.time();
    const double theory = weight_ > 0 ? sums_.theory / weight_ : evaluate(nobody).theory;
    if (measure_.statistic == Statistic::Lost) {
        const LostFraction lost = LostFraction::of(simulation_);
        return {measure_.name, "%", 100 * lost.value, 100 * theory, 100 * lost.error};
    }
    const double measured = doubtfulWeight_ > weight_ / 100 ? NAN : sums_.measured / weight_;
    Reading reading{measure_.name, measure_.unit.text, measured / model_.unitSize, theory / model_.unitSize};
    if (isSampled()) {
        reading.error = standardError() / model_.unitSize;
        reading.sample = last_.empty() ? seen_ : std::ssize(last_);
    }
    return reading;
}

bool Gauge::isSampled() const {
    const Model& model = simulation_.model();
    const bool ofHits = measure_.statistic == Statistic::AtWall || measure_.statistic == Statistic::Period;
    const Count size = ofHits ? particlesAtWall() : WatchList::size;
    return !everyParticle_ && std::ranges::any_of(model.sources, [&](const Population& source) {
        return source_.value_or(source.spec.index) == source.spec.index &&
               sampleOf(model, source, size).count < source.spec.range.count;
    });
}

double Gauge::standardError() const {
    double squares = 0, weight = 0, filled = 0;
    for (std::size_t i = 0; i < batchSums_.size(); ++i) {
        squares += std::pow(batchSums_[i] - batchWeights_[i] * sums_.measured / weight_, 2);
        weight += batchWeights_[i];
        filled += double(batchWeights_[i] > 0);
    }
    return filled > 1 ? std::sqrt(squares * filled / (filled - 1)) / weight : 0;
}

LostFraction LostFraction::withError(double share, double trials) {
    return {share, std::sqrt(share * (1 - share) * trials + 0.25) / (trials + 1)};
}

LostFraction LostFraction::of(Simulation& simulation) {
    const Losses losses = simulation.counters().losses;
    const Weights& weights = simulation.weights();
    // The weights were rounded one by one.
    const double share = Count(losses.particles) == simulation.model().particles()
                             ? 1
                             : weights.weightOf(losses.particles, losses.weight) / weights.total;
    if (weights.quanta == 0 || share <= 0 || share >= 1) return withError(std::min(share, 1.0), weights.effectiveCount);
    // The variance is Σw²(lost − p)²/(Σw)². It matters whether the heavy particles or the light ones are lost.
    const double lostSquares = std::min(double(losses.squares) / Weights::allSquares, 1.0);
    const double variance = std::lerp(share * share, (1 - share) * (1 - share), lostSquares) / weights.effectiveCount;
    return withError(share, share * (1 - share) / variance);
}

}  // namespace larmor
