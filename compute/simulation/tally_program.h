#pragma once

#include "backend/backend.h"
#include "simulation/observatory.h"

namespace larmor {

/// Some tallies, and a condition to stop on, compiled for a back end's observer.
class TallyProgram {
public:
    TallyProgram(const Model& model, const Plan& plan, const Observatory& observatory, ParticleFormulas formulas,
                 std::vector<model::Tally> tallies, NodeId stop = Graph::zero);

    const ObserverCode& code() const { return code_; }
    double lengthScale() const { return lengthScale_; }
    const std::vector<model::Tally>& tallies() const { return tallies_; }

    ProgramCoefficients coefficientsFor(const Population& source) const {
        return {program_, parameters_[source.spec.index], {lengthScale_}};
    }

    /// Whether float32 gives nearly the same for these particles, as it may not for m² or energy³.
    bool survivesFloat32(const Model& model, std::span<const Probe> probes, double time) const;

private:
    std::vector<model::Tally> tallies_;
    double lengthScale_;
    std::vector<std::vector<double>> parameters_;  ///< for each source
    Program program_;
    ObserverCode code_;
};

}  // namespace larmor
