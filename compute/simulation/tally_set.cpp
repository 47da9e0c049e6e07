#include "simulation/tally_set.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace larmor {
namespace {

int slotsOf(const Tally<double>& tally) {
    return 1 + tally.axes[0].bins * tally.axes[1].bins * tally.axes[2].bins;
}

double valueOfKey(unsigned long long key) {
    return key == 0 ? -HUGE_VAL : std::bit_cast<double>(Count(key) < 0 ? key ^ 1ULL << 63 : ~key);
}

/// Ranks add whole numbers of 64 bits with no carry, so each word travels as two halves.
void addUpExactly(std::vector<ExactSum>& sums, const Communicator& ranks) {
    if (ranks.size() == 1) return;
    std::vector<ExactSum::Word> halves;
    for (const ExactSum& sum : sums) {
        for (const ExactSum::Word word : sum.words) halves.insert(halves.end(), {word & 0xFFFF'FFFF, word >> 32});
    }
    ranks.addUp(std::span(halves));
    auto next = halves.begin();
    for (ExactSum& sum : sums) {
        sum = {};
        for (int word = 0; word < ExactSum::size; ++word, next += 2) {
            sum.addAt<false>(word, next[0]);
            sum.addAt<false>(word, next[1] << 32, next[1] >> 32);
        }
    }
}

}  // namespace

double TallyResult::outsideShare() const {
    return std::abs(outside) / std::transform_reduce(bins.begin(), bins.end(), std::abs(outside), std::plus(),
                                                     [](double bin) { return std::abs(bin); });
}

Interval rangeFor(const model::Tally::Axis& axis, const Interval& range, const Interval& found, double narrowest) {
    if (axis.range)
        return axis.logarithmic ? Interval{std::log10(axis.range->low), std::log10(axis.range->high)} : *axis.range;
    if (found.low > found.high) return range;
    const double size = axis.logarithmic ? 1 : std::max(std::abs(found.low), std::abs(found.high));
    const double span = size == 0 ? 1 : std::max(found.high - found.low, narrowest * size);
    const double rounding = 1e-6 * span;
    if (found.low >= range.low - rounding && found.high <= range.high + rounding && range.low < range.high &&
        range.high - range.low < 3 * span)
        return range;
    const double middle = (found.low + found.high) / 2, low = middle - 0.6 * span;
    const bool isMagnitude = axis.like && !axis.logarithmic && found.low >= 0 && infoOf(*axis.like).bounds.low == 0;
    return {isMagnitude ? std::max(low, 0.0) : low, middle + 0.6 * span};
}

TallySet::TallySet(std::shared_ptr<const TallyProgram> program, const Model& model, Backend& backend,
                   const Communicator& ranks, double unit)
    : program_(std::move(program)), backend_(backend), ranks_(ranks), unit_(unit) {
    for (const Population& source : model.sources) coefficients_.push_back(program_->coefficientsFor(source));
    for (const model::Tally& tally : program_->tallies()) {
        Tally<double>& own =
            tallies_.emplace_back(Tally<double>{{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}, tally.wall, slots_});
        std::vector<Interval>& ranges = ranges_.emplace_back();
        for (const model::Tally::Axis& axis : tally.axes) {
            own.axes[ranges.size()].bins = axis.bins;
            ranges.push_back(rangeFor(axis, {}, {1, 0}));
        }
        slots_ += slotsOf(own);
    }
    memory_ = backend.allocate(missesAt(tallies_.size() + 1));
    for (std::size_t i = 0; i < tallies_.size(); ++i) aim(i);
    clear();
}

void TallySet::aim(std::size_t tally) {
    Tally<double>& own = tallies_[tally];
    own.totals = reinterpret_cast<ExactSum*>(memory_->data());
    own.misses = reinterpret_cast<TallyMisses*>(memory_->data() + missesAt(tally));
    for (auto* axis = own.axes; const auto& [low, high] : ranges_[tally]) {
        *axis = {low, low < high ? axis->bins / (high - low) : NAN, axis->bins};
        ++axis;
    }
}

void TallySet::setRanges(std::size_t tally, const std::vector<Interval>& ranges) {
    ranges_[tally] = ranges;
    aim(tally);
    fill(tally, {});
}

void TallySet::clear() {
    backend_.clear(*memory_, missesAt(tallies_.size()));
}

ObserverLaunch TallySet::launchFor(const Population& source, std::span<const double> times) {
    ProgramCoefficients& own = coefficients_[source.spec.index];
    timeTable_.clear();
    for (const double time : program_->code().shape.timedCount > 0 ? times : times.first(0))
        own.appendTimed(time, timeTable_);
    return {own.fixed(), timeTable_, tallies_};
}

TallySet::Contents TallySet::contentsOf(std::size_t tally) const {
    Contents all{std::vector<ExactSum>(slotsOf(tallies_[tally]))};
    memory_->copyOut(all.totals.data(), tallies_[tally].outside * sizeof(ExactSum),
                     all.totals.size() * sizeof(ExactSum));
    addUpExactly(all.totals, ranks_);
    std::vector<TallyMisses> own(1);
    memory_->copyOut(own.data(), missesAt(tally), sizeof(TallyMisses));
    for (const TallyMisses& part : ranks_.gather(own)) {
        all.misses.weightless += part.weightless;
        for (int i = 0; i < 2 * tallyAxisLimit; ++i) all.misses.reach[i] = std::max(all.misses.reach[i], part.reach[i]);
    }
    return all;
}

void TallySet::fill(std::size_t tally, Contents contents) {
    contents.totals.resize(slotsOf(tallies_[tally]));
    memory_->copyIn(contents.totals.data(), tallies_[tally].outside * sizeof(ExactSum),
                    contents.totals.size() * sizeof(ExactSum));
    memory_->copyIn(&contents.misses, missesAt(tally), sizeof(TallyMisses));
}

TallyResult TallySet::read(std::size_t tally) const {
    const auto [totals, misses] = contentsOf(tally);
    TallyResult result{std::vector<double>(totals.size() - 1), unit_ * totals[0].value(), Count(misses.weightless)};
    for (std::size_t axis = 0; axis < ranges_[tally].size(); ++axis)
        result.extent.push_back({-valueOfKey(misses.reach[2 * axis + 1]), valueOfKey(misses.reach[2 * axis])});
    for (int bin = 0; bin < std::ssize(result.bins); ++bin) {
        result.bins[bin] = unit_ * totals[bin + 1].value();
        for (int axis = 0, rest = bin; result.bins[bin] != 0 && axis < std::ssize(result.extent); ++axis) {
            const int bins = tallies_[tally].axes[axis].bins, place = std::exchange(rest, rest / bins) % bins;
            auto& [low, high] = result.extent[axis];
            low = std::min(low, ranges_[tally][axis].at(double(place) / bins));
            high = std::max(high, ranges_[tally][axis].at(double(place + 1) / bins));
        }
    }
    return result;
}

void TallySet::transfer(Archive& archive) {
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
        const std::string group = "tallies/" + std::to_string(i);
        for (std::size_t axis = 0; axis < ranges_[i].size(); ++axis) {
            archive(group + "/low/" + std::to_string(axis), ranges_[i][axis].low);
            archive(group + "/high/" + std::to_string(axis), ranges_[i][axis].high);
        }
        Contents all = contentsOf(i);
        const std::size_t words = all.totals.size() * ExactSum::size;
        archive.transfer({group + "/words", NumberType::Int64, words, 0, words}, all.totals.data());
        archive(group + "/reach", all.misses.reach);
        archive(group + "/weightless", all.misses.weightless);
        if (!archive.restoring()) continue;
        aim(i);
        fill(i, ranks_.leads() ? std::move(all) : Contents());  // only the sum over the ranks counts
    }
}

}  // namespace larmor
