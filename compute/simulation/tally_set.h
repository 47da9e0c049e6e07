#pragma once

#include "simulation/communicator.h"
#include "simulation/tally_program.h"
#include "support/archive.h"

namespace larmor {

/// One tally as it stands, summed over the ranks.
struct TallyResult {
    std::vector<double> bins;  ///< with the first axis fastest
    double outside = 0;
    Count weightless = 0;  ///< entries whose weight was not a number, or too large
    /// Of the values along each axis, like a TallySet's ranges. Within the bins, it is known only to a bin. Its ends
    /// are in the wrong order if there was no value.
    std::vector<Interval> extent;

    /// Of all that was entered, by size; not a number if that is nothing.
    double outsideShare() const;
};

/// The bins of a program's tallies, in a back end's memory.
class TallySet {
public:
    /// Results are the sums of the entries, times `unit`.
    TallySet(std::shared_ptr<const TallyProgram> program, const Model& model, Backend& backend,
             const Communicator& ranks, double unit);

    const TallyProgram& program() const { return *program_; }

    /// In the unit that is shown, or as logarithms of that. An axis with no range yet has an empty one, and takes
    /// nothing.
    const std::vector<Interval>& rangesOf(std::size_t tally) const { return ranges_[tally]; }

    /// Empties the tally.
    void setRanges(std::size_t tally, const std::vector<Interval>& ranges);
    void clear();

    /// `times` are those of the mid-steps, or of the snapshot. It holds until the next call.
    ObserverLaunch launchFor(const Population& source, std::span<const double> times);
    int slotCount() const { return slots_; }

    TallyResult read(std::size_t tally) const;

    void transfer(Archive& archive);

private:
    struct Contents {
        std::vector<ExactSum> totals;
        TallyMisses misses{};
    };

    std::size_t missesAt(std::size_t tally) const { return slots_ * sizeof(ExactSum) + tally * sizeof(TallyMisses); }
    Contents contentsOf(std::size_t tally) const;
    void fill(std::size_t tally, Contents contents);
    void aim(std::size_t tally);

    std::shared_ptr<const TallyProgram> program_;
    Backend& backend_;
    const Communicator& ranks_;
    double unit_;
    std::vector<ProgramCoefficients> coefficients_;  ///< for each source
    std::vector<double> timeTable_;
    std::vector<std::vector<Interval>> ranges_;
    std::vector<Tally<double>> tallies_;
    int slots_ = 0;
    std::unique_ptr<Buffer> memory_;  ///< the slots, and then each tally's misses
};

/// `range` if it still suits the extent that was found, or else one with room to spare. An axis's own range stays. A
/// new one is no narrower than that share of its values.
Interval rangeFor(const model::Tally::Axis& axis, const Interval& range, const Interval& found,
                  double narrowest = 1e-4);

}  // namespace larmor
