#include "diagnostics/gauge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "diagnostics/census.h"
#include "kernel/walls/wall_hits.h"
#include "support/text.h"

namespace larmor {

std::string shown(double value, const std::string& unit) {
    return std::isfinite(value) ? fmt::format("{:.4g}{}{}", value + 0.0, unit.empty() || unit == "%" ? "" : " ", unit)
                                : "–";
}

std::string shown(const Reading& reading) {
    constexpr double roundOff = 1e-9;
    if (!(reading.error > roundOff * std::abs(reading.measured))) return shown(reading.measured, reading.unit);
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
    const Model& model = simulation.model();
    const auto box = std::ranges::find(model.walls, WallAction::Periodic, &model::Wall::action);
    for (const NodeId id : model.formulas.graph.reachableFrom({&model_.measured, 1})) {
        const auto input = model.formulas.inputAt(id);
        if (isRate() && box != model.walls.end() && input && int(*input) <= int(Observable::Z)) {
            box_ = *box;
            movesAlong_[*input] = true;
        }
    }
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
    mean_.weight = tallies_->read(0).bins[0];
    mean_.sums = {tallies_->read(1).bins[0], model_.theory ? tallies_->read(2).bins[0] : NAN};
    return true;
}

Count Gauge::particlesAtWall() const {
    const Count all = simulation_.model().particles();
    const bool takesAll = measure_.statistic == Statistic::AtWall && simulation_.purpose() == Purpose::Numbers &&
                          all <= measuredParticleLimit;
    return !wall_ || measure_.statistic == Statistic::Lost ? 0
           : takesAll                                      ? all
                                                           : simulation_.scene().diagnostics.tracked;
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

void Gauge::Mean::add(Count id, const Values& values, double share) {
    constexpr unsigned long long goldenRatio = 0x9E3779B97F4A7C15;  // in 64 bits; it spreads any stride evenly
    const std::size_t batch = (id * goldenRatio >> 32) % batchSums.size();
    batchSums[batch] += share * values.measured;
    batchWeights[batch] += share;
    ++seen;
    sums.measured += share * values.measured;
    sums.theory += share * values.theory;
    weight += share;
}

double Gauge::Mean::standardError() const {
    double squares = 0, total = 0, filled = 0;
    for (std::size_t i = 0; i < batchSums.size(); ++i) {
        squares += std::pow(batchSums[i] - batchWeights[i] * sums.measured / weight, 2);
        total += batchWeights[i];
        filled += double(batchWeights[i] > 0);
    }
    return filled > 1 ? std::sqrt(squares * filled / (filled - 1)) / total : 0;
}

void Gauge::Track::addRateTo(Mean& mean, Count id) const {
    if (!(elapsed.upTo(span, 3) > 0)) return;
    const auto under = [&](int taper) {
        const double whole = elapsed.upTo(span, taper);
        return Values{change.upTo(span, taper) / whole, theory.upTo(span, taper) / whole};
    };
    const Values rate = under(3), rougher = under(2);
    mean.add(id, rate, weight * span);
    // A trend that the theory shares is no error.
    const double shared = std::isnan(rate.theory) ? 0 : rougher.theory - rate.theory;
    mean.doubt += weight * span * (rougher.measured - rate.measured - shared);
}

bool Gauge::isKnown(const Values& values) const {
    return std::isfinite(values.measured) && (!model_.theory || std::isfinite(values.theory));
}

void Gauge::add(const Sighting& seen) {
    if (const Values values = evaluate(seen); isKnown(values)) mean_.add(seen.id, values, seen.weight);
}

void Gauge::keepIfLeast(const Values& values) {
    ++mean_.seen;
    if (!std::isfinite(values.measured) || (mean_.weight > 0 && values.measured >= mean_.sums.measured)) return;
    mean_.sums = values;
    mean_.weight = 1;
}

void Gauge::addChange(const Sighting& seen) {
    const Values values = evaluate(seen);
    const Vec3d place{seen.now[Observable::X], seen.now[Observable::Y], seen.now[Observable::Z]};
    const Track fresh{seen.life, seen.time, values.measured, place};
    Track& track = tracks_.try_emplace(seen.id, fresh).first->second;
    if (track.life != seen.life) std::exchange(track, fresh).addRateTo(mean_, seen.id);
    const double interval = seen.time - std::exchange(track.time, seen.time), length = std::abs(interval);
    double change = values.measured - std::exchange(track.measured, values.measured);
    const Vec3d last = std::exchange(track.place, place);
    if (length == 0 || !isKnown({isRate() ? change : length, values.theory})) return;
    if (!isRate()) return mean_.add(seen.id, {length, values.theory}, seen.weight);
    double stride = 0;
    if (box_ && dot(last, last) >= 0) {
        // It has gone the shortest way, which may be through a side.
        const Vec3d move = wrapped(*box_, box_->center + (place - last), Vec3d{}) - box_->center, beyond = last + move;
        Sighting unwrapped = seen;
        std::ranges::copy(std::array{beyond.x, beyond.y, beyond.z}, unwrapped.now.values.begin());
        change += evaluate(unwrapped).measured - values.measured;
        for (int i = 0; i < 3; ++i) {
            if (movesAlong_[i])
                stride = std::max(stride, std::abs(channelOf(move, i)) / (2 * channelOf(box_->half, i)));
        }
    }
    if (model_.isAngle) {
        change = std::remainder(change, 2 * constants::pi);
        stride = std::max(stride, std::abs(change) / (2 * constants::pi));
    }
    if (stride > 0.375) doubtfulWeight_ += seen.weight * length;
    strides2_ += stride * stride;
    ++strides_;
    const double middle = track.span + length / 2;
    track.change.add(middle, interval > 0 ? change : -change);
    track.theory.add(middle, values.theory * length);
    track.elapsed.add(middle, length);
    track.span += length;
    track.weight = seen.weight;
}

std::optional<double> Gauge::stride() const {
    if (!isRate() || !(model_.isAngle || box_)) return std::nullopt;
    return strides_ > 0 ? std::sqrt(strides2_ / strides_) : 0;
}

void Gauge::takeOver(const Gauge& other) {
    tracks_ = other.tracks_;
    mean_ = other.mean_;
    doubtfulWeight_ = other.doubtfulWeight_;
}

void Gauge::beginLook(bool everyParticle) {
    strides2_ = strides_ = 0;
    if (!isOfTheMoment()) return;
    everyParticle_ = everyParticle;
    mean_ = {};
}

void Gauge::see(std::span<const Sighting> alive) {
    for (const Sighting& seen : alive) {
        if (source_ && seen.source != *source_) continue;
        if (measure_.statistic == Statistic::Mean) add(seen);
        if (isRate()) addChange(seen);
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
    measure_.statistic == Statistic::Period ? addChange(hit) : add(hit);
}

void Gauge::transfer(Archive& archive, const std::string& group) {
    archive(group + "/start_step", startStep_);
    archive.table(group + "/last", tracks_, [&](Track& track, const auto& member) {
        member("born_at", track.life);
        member("time", track.time);
        member("measured", track.measured);
        if (box_) member("x", track.place.x), member("y", track.place.y), member("z", track.place.z);
        member("weight", track.weight);
        member("span", track.span);
        member("change_moments", track.change.moments);
        member("theory_moments", track.theory.moments);
        member("time_moments", track.elapsed.moments);
    });
    archive(group + "/measured", mean_.sums.measured);
    archive(group + "/theory", mean_.sums.theory);
    archive(group + "/weight", mean_.weight);
    archive(group + "/doubt", mean_.doubt);
    archive(group + "/doubtful_weight", doubtfulWeight_);
    archive(group + "/seen", mean_.seen);
    archive(group + "/batch_sums", mean_.batchSums);
    archive(group + "/batch_weights", mean_.batchWeights);
}

Reading Gauge::reading() const {
    // Before anything is measured, a theory that asks nothing of a particle can still be given.
    Sighting nobody{source_.value_or(0), 0, 0, simulation_.time(), {}, {}, NAN};
    nobody.now.values.fill(NAN);
    nobody.atBirth = nobody.now;
    nobody.now.values[std::size_t(Observable::Time)] = simulation_.time();
    Mean mean = mean_;
    for (const auto& [id, track] : tracks_) track.addRateTo(mean, id);
    const double theory = mean.weight > 0 ? mean.sums.theory / mean.weight : evaluate(nobody).theory;
    if (measure_.statistic == Statistic::Lost) {
        const LostFraction lost = wall_ ? LostFraction::on(*wall_, simulation_) : LostFraction::of(simulation_);
        return {measure_.name, "%", 100 * lost.value, 100 * theory, 100 * lost.error};
    }
    const double measured = doubtfulWeight_ > mean.weight / 100 ? NAN : mean.sums.measured / mean.weight;
    const double error =
        std::hypot(isSampled() ? mean.standardError() : 0, mean.weight > 0 ? mean.doubt / mean.weight : 0);
    const Count sample = tracks_.empty() ? mean.seen : std::ssize(tracks_);
    const double unit = model_.unitSize;
    return {measure_.name, measure_.unit.text, measured / unit, theory / unit, error / unit, isSampled() ? sample : 0};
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

LostFraction LostFraction::withError(double share, double trials) {
    return {share, std::sqrt(share * (1 - share) * trials + 0.25) / (trials + 1)};
}

LostFraction LostFraction::on(std::size_t wall, Simulation& simulation) {
    const Counters counters = simulation.counters();
    if (counters.hits[wall] == static_cast<unsigned long long>(counters.losses.particles)) return of(simulation);
    const Weights& weights = simulation.weights();
    const double share = weights.weightOf(counters.hits[wall], counters.hitWeights[wall]) / weights.total;
    return withError(std::min(share, 1.0), weights.effectiveCount);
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
